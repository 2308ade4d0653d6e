"""Starting, opening and describing documents."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.color import WHITE
from design_tools.document.document import Document, Page
from design_tools.document.gradients import parse_paint
from design_tools.document.layers import Text
from design_tools.document.presets import Preset, find_preset
from design_tools.document.units import CSS_DPI, is_physical, parse_length, parse_sides
from design_tools.errors import DesignError
from design_tools.formats.catalogue import reader_for
from design_tools.layout.pages import lay_out
from design_tools.registry import tool
from design_tools.settling import settle
from design_tools.tools.arguments import Brief, PageRef
from design_tools.tools.placement import visible


@tool({"brief": "A poster for a jazz night. Copy: 'Blue Hour', 'Friday 8 pm'", "preset": "a4"}, kind="edit")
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
) -> Reply:
    """Start a design; the reply has the skills that fit. `brief` is the whole request with its exact copy, readable
    without this chat. Give `width` and `height` (px, '210mm') or a `preset` (instagram-post, instagram-story, a4,
    a5-landscape...). A `private` document is never sent out for learning."""
    if not preset and (width is None or height is None):
        raise DesignError("give a preset, or both width and height")
    size = find_preset(preset) if preset else Preset("", "")
    sides = size.width if width is None else width, size.height if height is None else height
    wide, tall, beyond = (parse_length(value, dpi) for value in (*sides, bleed))
    if min(wide, tall) < 1 or beyond < 0:
        raise DesignError("width and height must be at least 1px, and bleed cannot be negative")
    page = Page(
        width=wide,
        height=tall,
        bleed=beyond,
        margins=parse_sides(margins, dpi),
        safe_area=size.safe_area,
        background=visible(parse_paint("#0000" if background == "none" else background)) if background else WHITE,
    )
    document = Document(title=title, private=private, dpi=dpi, pages=(page,))
    if is_physical(sides[0]) or beyond:
        document = replace(document, medium="print")
    return Reply({"doc": ctx.create(document), "size": [round(wide, 1), round(tall, 1)]})


@tool({"path": "photo.jpg", "brief": "Brighten this photo"}, words="load import psd svg pdf client file", kind="edit")
def open_document(ctx: Context, path: str, brief: Brief, private: bool = False) -> Reply:
    """Open an image, SVG, PSD or PDF as an editable document; the file itself is never changed. `brief` is the whole
    request with its exact copy. The reply has the skills that fit, and lists in `flattened` what lost editability."""
    source = ctx.workspace.existing(path)
    imported = reader_for(source)(source.read_bytes(), source, ctx.workspace)
    document = replace(imported.document, title=source.stem, private=private)
    page = document.pages[0]
    data = {"doc": ctx.create(settle(ctx, Document(), document)), "size": [round(page.width, 1), round(page.height, 1)]}
    for note in imported.notes:
        ctx.note(note)
    return Reply(data | ({"flattened": imported.flattened} if imported.flattened else {}))


@tool({}, words="list layers structure tree outline inspect")
def describe_document(
    doc: Document, page: PageRef | None = None, offset: Annotated[int, Field(ge=0)] = 0
) -> dict[str, Any]:
    """List the pages and layers, bottom first, with their boxes as [x, y, width, height]. A long list continues
    from `offset`."""
    layers: list[dict[str, Any]] = []
    for sheet in doc.some_pages(None if page is None else [page]):
        for here in lay_out(doc, sheet).walk(hidden=True):
            about: dict[str, Any] = {"name": here.layer.name, "type": here.layer.type, "box": here.bounds.rounded()}
            if isinstance(here.layer, Text):
                about["text"] = here.layer.text
            layers.append(about)
    pages = [{"name": sheet.name, "size": [round(sheet.width), round(sheet.height)]} for sheet in doc.pages]
    return {"pages": pages, "layers": layers[offset : offset + 100]}
