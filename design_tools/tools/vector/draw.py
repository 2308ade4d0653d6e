"""Drawing in SVG, and reading it back."""

from typing import Annotated, Any, Unpack, cast

from pydantic import Field
from typing_extensions import TypedDict

from design_tools.checks.design import check_page
from design_tools.checks.findings import report
from design_tools.checks.for_client import ForClient
from design_tools.checks.lettering import Lettering
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.addressing import short_reference
from design_tools.document.document import Document
from design_tools.document.layers import Text, descendants
from design_tools.editing.drawings import Drawn, draw_parts, draw_whole, space_of
from design_tools.editing.importing import flattened_entry
from design_tools.editing.placement import Place
from design_tools.formats.rebuilding.names import losses
from design_tools.formats.svg.inline import InlineSvg, onto_port
from design_tools.layout.pages import lay_out
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, page_picture
from design_tools.settling import settle
from design_tools.tools.arguments import ExtentArg, LayerRef, Name, OffsetArg, PageRef, PositionArg

INKS_SHOWN, PREVIEW_SIDE = 60, 1200


class Where(TypedDict, total=False):
    name: Name
    page: PageRef
    parent: LayerRef
    x: OffsetArg
    y: OffsetArg
    width: ExtentArg
    height: ExtentArg
    at: PositionArg


@tool(
    {
        "svg": '<circle id="sun" cx="90" cy="90" r="60" fill="gold"/><text x="40" y="200" font-size="32">Dawn</text>',
        "name": "art",
    },
    words="illustration artwork picture scene, inline markup, whole design in one go, redraw replace part",
    kind="edit",
)
def draw(
    ctx: Context,
    doc: Document,
    svg: Annotated[str, Field(min_length=1)],
    *,
    patch: bool = False,
    look: bool = True,
    brief: str = "",
    **place: Unpack[Where],
) -> Reply:
    """Draw inline SVG, text included, as editable layers named by their ids. It fills the page unless placed. The
    same `name` replaces a drawing; with `patch`, each element replaces only the part that has its id. <text
    inline-size="400"> wraps, and data-max-lines="1" shrinks it to fit. Replies with each text's `ink` box, and
    (`look`) a preview and findings."""
    markup = InlineSvg(svg, doc, ctx.workspace)
    drawn = (draw_parts if patch else draw_whole)(ctx, doc, markup, cast(Place, place))
    for note in markup.job.notes:
        ctx.note(note)
    doc = ctx.draft().document = settle(ctx, doc, drawn.doc)
    data = inks(doc, drawn) | flattened_entry(losses(drawn.layers, markup.job.reasons))
    if not look:
        return Reply(data)
    page, client = doc.page(drawn.page), ForClient(ctx, doc, brief)
    data |= report(doc, client.findings(page, check_page(doc, page, brief)), 0, client.fix_for)
    return Reply(data, [encode_preview(page_picture(doc, page, PREVIEW_SIDE))])


def inks(doc: Document, drawn: Drawn) -> dict[str, Any]:
    """Where the new text's glyphs are on the page; and in the drawing's own coordinates, if those differ."""
    new = {layer.id for layer in descendants(drawn.layers) if isinstance(layer, Text)}
    page = doc.page(drawn.page)
    texts = [here for here in lay_out(doc, page).walk() if here.layer.id in new]
    boxes = {
        short_reference(doc, tree.find(doc, here.layer.id)): Lettering(here, here.layer, block, 0).ink
        for here in texts[:INKS_SHOWN]
        if isinstance(here.layer, Text) and (block := here.placed.text)
    }
    space = space_of(doc, page, tree.find(doc, drawn.drawing) if drawn.drawing else None)
    inward = (space.to_page @ onto_port(space.viewport)).inverse()
    on_page = {name: box.rounded() for name, box in boxes.items()}
    as_drawn = {name: [round(side, 1) for side in inward.box(box)] for name, box in boxes.items()}
    differs = any(abs(a - b) > 1 for name in boxes for a, b in zip(on_page[name], as_drawn[name], strict=True))
    entries = {"ink": on_page, "ink_in_viewbox": differs and as_drawn, "more_ink": len(texts[INKS_SHOWN:])}
    return {key: value for key, value in entries.items() if value}


@tool({"layer": "card"}, words="get source markup code of a drawing or layer, inspect path data coordinates")
def read_svg(doc: Document, layer: LayerRef) -> dict[str, Any]:
    """A layer as it is now, as SVG in its drawing's coordinates, to edit and give back to `draw`. A part that is pixels
    or too long is a <use> of its layer, which `draw` keeps as it is."""
    from design_tools.editing.reading_back import read_back  # brings in the writer, which drawing does not need

    markup, referred = read_back(doc, tree.find(doc, layer))
    return {"svg": markup} | ({"not_shown": referred[:20]} if referred else {})
