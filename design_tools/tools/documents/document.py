"""Starting, opening, listing and removing documents."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import Field

from design_tools.clients.kits import carrying, kit_entry, kit_named
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import WHITE
from design_tools.document.document import Document, Page
from design_tools.document.gradients import parse_paint
from design_tools.document.outline import outline
from design_tools.document.paint import visible
from design_tools.document.presets import FAMILIES, find_preset, page_size
from design_tools.document.summary import caption, clipped, one_page
from design_tools.document.units import CSS_DPI, is_physical, parse_length, parse_sides
from design_tools.editing.canvas import require_bleed, require_room
from design_tools.formats.catalogue import reader_for
from design_tools.layout.listing import entries
from design_tools.registry import tool
from design_tools.settling import settle
from design_tools.storage.shelf import BRAND_KITS, TEMPLATES
from design_tools.tools.arguments import Brief
from design_tools.tools.documents.describe import Start

Line = Annotated[str, Field(max_length=500)]
DOCUMENTS_LISTED = 20


def started(ctx: Context, document: Document) -> dict[str, Any]:
    page = document.pages[0]
    about = {"doc": ctx.create(document), "size": [round(page.width, 1), round(page.height, 1)]}
    return about | ({"pages": len(document.pages)} if len(document.pages) > 1 else {})


@tool(
    {"brief": "A poster for a jazz night. Copy: 'Blue Hour', 'Friday 8 pm'", "preset": "a4"},
    words="new blank canvas, begin from scratch",
    kind="edit",
)
def create_document(
    ctx: Context,
    brief: Brief,
    width: float | str | None = None,
    height: float | str | None = None,
    preset: str | None = None,
    bleed: float | str = 0,
    margins: float | str = 0,
    background: str | None = None,
    title: str = "",
    dpi: Annotated[float, Field(ge=10, le=2400)] = CSS_DPI,
    private: bool = False,
    client: str = "",
) -> Reply:
    """Start a design; replies with skills. `brief` is the whole request with its exact copy, readable without this
    chat. Give `width` and `height` (px, '210mm') or a `preset` (instagram-story, slide, a5-landscape...). `private`
    keeps it from learning. A `client` (or one that the brief names) brings its rules and kit."""
    wide, tall, safe_area = page_size(preset, width, height, dpi)
    page = Page(
        width=wide,
        height=tall,
        bleed=require_bleed(parse_length(bleed, dpi), dpi),
        margins=parse_sides(margins, dpi),
        safe_area=safe_area,
        background=visible(parse_paint("#0000" if background == "none" else background)) if background else WHITE,
    )
    is_print = page.bleed or is_physical(find_preset(preset).width if preset and width is None else width)
    document = Document(title=title[:500], private=private, dpi=dpi, pages=(require_room(page),))
    document = carrying(document, kit := kit_named(ctx, client))
    reply = started(ctx, replace(document, medium="print") if is_print else document) | kit_entry(kit)
    return Reply(reply | ({"safe_area": safe_area} if any(safe_area) else {}))


@tool(
    {"path": "photo.jpg", "brief": "Brighten this photo"},
    words="load import psd svg pdf client file, edit existing, Photoshop Illustrator Word report PowerPoint deck",
    kind="edit",
)
def open_document(ctx: Context, path: str, brief: Brief, private: bool = False, client: str = "") -> Reply:
    """Open an image, SVG, PSD, PDF, AI, PPTX, Markdown or DOCX; the file is never changed. `brief` is the whole
    request with its exact copy. Replies with skills, and what was `flattened`."""
    source = ctx.workspace.existing(path)
    imported = reader_for(source)(source.read_bytes(), source, ctx.workspace)
    document = imported.document
    document = replace(document, title=document.title or source.stem, private=private or document.private)
    document = settle(ctx, Document(), document)
    for note in imported.notes:
        ctx.note(note)
    reply = started(ctx, document) | one_page("layers", entries(document, outline(document, document.pages)), 0, 1_500)
    if lost := one_page("flattened", (clipped(line, 200) for line in imported.flattened), 0, 4_000)["flattened"]:
        more = len(imported.flattened) - len(lost)
        reply["flattened"] = [*lost, f"and {more} more"] if more else lost
    return Reply(reply | kit_entry(kit_named(ctx, client)))


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


@tool({}, words="recent my designs earlier work templates brand kits saved, files projects, find one I made")
def list_documents(ctx: Context, offset: Start = 0) -> dict[str, Any]:
    """List documents, last changed first, and the saved templates and brand kits."""
    ids, listed = ctx.store.ids(), []
    for key in ids[offset : offset + DOCUMENTS_LISTED]:
        document = ctx.store.load(head := ctx.store.head(key))
        page = document.pages[0]
        # This reply may be logged under another document's episode, so it says nothing of a private one's content.
        about = {"doc": key} | ({"private": True} if document.private else {"title": caption(document)})
        sizes = {"size": [round(page.width), round(page.height)], "pages": len(document.pages)}
        listed.append(about | sizes | {"changed": moment(head.created)})
    more = {"next": offset + DOCUMENTS_LISTED} if len(ids) > offset + DOCUMENTS_LISTED else {}
    shelves = {"templates": TEMPLATES.names(ctx), "brand_kits": BRAND_KITS.names(ctx)}
    return {"documents": listed} | more | {k: one_page(k, names, 0, 4_000)[k] for k, names in shelves.items() if names}


@tool({"title": "Variant B"}, words="save as copy variant fork alternative, whole design, save a copy", kind="edit")
def duplicate_document(ctx: Context, doc: Document, title: Line | None = None) -> Reply:
    """Copy a document, without its history. The rest of a batch works on the copy."""
    return Reply(started(ctx, tree.changed(doc, title=title)))


@tool({}, words="remove trash discard design", kind="destroy")
def delete_document(ctx: Context, doc: Document) -> Reply:
    """Delete a document and its history; this cannot be undone. Exported files stay."""
    draft = ctx.draft()
    draft.deleted, ctx.current = True, None
    return Reply({"deleted": draft.id})


@tool(
    {"title": "Blue Hour poster", "language": "en"},
    words="properties author keywords private confidential, title, copyright, subject",
)
def set_metadata(
    doc: Document,
    *,
    title: Line | None = None,
    author: Line | None = None,
    subject: Line | None = None,
    keywords: Annotated[list[Line], Field(max_length=100)] | None = None,
    language: Annotated[str, Field(pattern=r"^([A-Za-z]{2,8}(-\w{1,8}){0,4})?$")] | None = None,
    medium: Literal["screen", "print"] | None = None,
    private: bool | None = None,
) -> Document:
    """Set a document's properties. `medium` decides the checks and the export resolution. A `private` document is
    never sent out for learning."""
    words = None if keywords is None else tuple(keywords)
    return tree.changed(
        doc,
        title=title,
        author=author,
        subject=subject,
        keywords=words,
        language=language,
        medium=medium,
        private=private,
    )


@tool({"family": "social"}, words="sizes dimensions formats paper banner ad instagram")
def list_presets(family: Literal["social", "display", "screen", "print"] | None = None) -> dict[str, Any]:
    """List the named page sizes. Any of them takes '-landscape' or '-portrait'."""
    return {
        kind: {
            name: f"{size.width}x{size.height}"
            + f", safe area {' '.join(map(str, size.safe_area))}" * any(size.safe_area)
            for name, size in presets.items()
        }
        for kind, presets in FAMILIES.items()
        if family in (None, kind)
    }
