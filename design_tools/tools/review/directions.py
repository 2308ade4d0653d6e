"""Offering a client unlike directions, and going on with the one that they pick."""

from typing import Annotated, Any

from pydantic import Field

from design_tools.checks.design import check_page
from design_tools.checks.for_client import ForClient
from design_tools.context import Context, Reply
from design_tools.directions.advice import compared
from design_tools.directions.choosing import carried_on, drawn_options, option_named, options_of, with_direction
from design_tools.directions.likeness import Aspect
from design_tools.directions.sheet import sheet_of
from design_tools.document.document import Document
from design_tools.editing.pages import number_of
from design_tools.errors import DesignError
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.outcome import Choice
from design_tools.registry import Call, tool
from design_tools.render.previews import encode_preview, page_picture
from design_tools.settling import settle
from design_tools.tools.arguments import Copy, Name, PageRef
from design_tools.tools.delivery.files import export
from design_tools.tools.documents.document import started

Sentence = Annotated[Copy, Field(max_length=300)]
TWO: list[Call] = [
    ("add_direction", {"name": "River", "idea": "A photograph sets the mood", "page": 1}),
    ("add_direction", {"name": "Moon", "idea": "A full moon, and nothing else"}),
    ("add_ellipse", {"page": "Moon", "width": 300, "height": 300, "at": "center", "fill": "gold"}),
]


@tool({"name": "Moon", "idea": "A full moon, and nothing else"}, words="option concept route, offer a choice")
def add_direction(doc: Document, name: Name, idea: Sentence, page: PageRef | None = None) -> Document:
    """Start one of two to four directions for a client to choose from: a blank page called `name`, to `draw` on, or an
    existing `page`. `idea` is one sentence, shown on the sheet. The same `name` again rewords it."""
    if not idea.strip():
        raise DesignError("idea: say in one sentence what this direction is about")
    own = None if page is None else doc.pages[number_of(doc, page) - 1]
    return with_direction(doc, name, " ".join(idea.split()), own)


@tool({}, after=TWO, words="options concepts too similar alike, distinct enough", kind="read")
def compare_directions(ctx: Context, doc: Document, shared: list[Aspect] | None = None) -> Reply:
    """See the directions side by side, and learn what is `too_alike` in idea, layout, type or colour, among them and
    with this user's recent work. `shared` aspects are fixed by the brief; by default, those of the brand kit."""
    options = drawn_options(doc)
    scores, too_alike, local = compared(ctx, doc, options, shared)
    ctx.unlogged += local
    data: dict[str, Any] = {"too_alike": too_alike, "likeness": scores}
    client = ForClient(ctx, doc, "")
    found = {one.page.name: client.findings(one.page, check_page(doc, one.page, "")) for one in options}
    if failing := [name for name, findings in found.items() if any(one.severity == "error" for one in findings)]:
        ctx.note(f"check_design finds errors on {', '.join(map(repr, failing))}")
    sheet = sheet_of(doc, options)
    return Reply(data, [encode_preview(page_picture(sheet, sheet.pages[0], MAX_PICTURE_SIDE))])


@tool({"path": "directions.pdf"}, after=TWO, words="options concepts board, for the client to choose", kind="destroy")
def export_directions(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    title: Sentence = "",
    note: Sentence | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write the directions on one sheet, lettered from A, each with its idea, colours and typefaces, in any format of
    `export`. `note` is the line under the `title`."""
    sheet = settle(ctx, Document(), sheet_of(doc, drawn_options(doc), title, note))
    return export(ctx, sheet, path, overwrite=overwrite)


@tool({"name": "Moon"}, after=TWO, words="client chose option concept, go with, carry on", kind="edit")
def pick_direction(
    ctx: Context, doc: Document, name: str, comment: Annotated[str, Field(max_length=4000)] = ""
) -> Reply:
    """Carry on the direction that the user chose, by name or letter, as a new document, which the rest of a batch
    works on. It is logged as their preference, with their `comment`, so never choose for them."""
    source, chosen = ctx.draft().id, option_named(drawn_options(doc), name)
    reply = started(ctx, carried_on(doc, chosen))
    others = [option.page.id for option in options_of(doc) if option.letter != chosen.letter]
    ctx.choices.append(Choice(source, reply["doc"], chosen.label, chosen.page.id, others, comment))
    return Reply(reply | {"picked": chosen.label})
