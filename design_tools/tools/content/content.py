"""Icons, buttons and codes, and what all ready-made content shares."""

from typing import Annotated, Any, Literal, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.content import codes
from design_tools.content.frames import mean_color, put_back
from design_tools.content.icons import icon_outline, search_icons
from design_tools.content.look import Look, label_color, look_at
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.arrangement import Stack
from design_tools.document.color import WHITE, Color, contrast_ratio
from design_tools.document.document import Document
from design_tools.document.layers import Frame, Layer, Shape, Text
from design_tools.document.luminance import AA
from design_tools.document.paint import stroke_of, visible
from design_tools.document.type_styles import ParagraphStyle
from design_tools.editing.codes import add_code
from design_tools.editing.placement import add_in_proportion, add_layer
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, Copy, PaintArg, SidesArg, Size
from design_tools.tools.placement import Placement
from design_tools.tools.text.text_arguments import FontArg, Weight


class ContentOptions(Placement, total=False):
    size: Size
    font: FontArg
    color: ColorArg


def reserve(
    doc: Document, frame: Frame, options: ContentOptions, accent: Color | None = None
) -> tuple[Document, Frame, Look]:
    """Adds an empty frame, and finds out its name and the look that suits its place."""
    doc = add_layer(doc, frame, options)
    found = tree.find(doc, frame.id)
    here = on_page(doc, found)
    look = look_at(
        doc, found.page.id, here.bounds, options.get("size"), options.get("font"), options.get("color"), accent
    )
    return doc, tree.as_kind(found.layer, Frame), look


@tool({"query": "coffee"}, words="search symbol pictogram glyph lucide")
def find_icons(query: str) -> dict[str, Any]:
    """Search the 1,900 Lucide line icons by name and meaning, best first. There are no brand logos."""
    return {"icons": search_icons(query)[:24]}


@tool(
    {"icon": "coffee", "x": 40, "y": 40, "size": 48, "color": "white"},
    words="symbol pictogram glyph lucide, little picture of phone, mail, pin, heart, tick, cart, clock, calendar, "
    "social, clip art",
)
def add_icon(
    doc: Document,
    icon: str,
    *,
    size: Size = 48,
    color: PaintArg | None = None,
    line_width: Annotated[float, Field(ge=0.25, le=4)] = 2,
    **place: Unpack[Placement],
) -> Document:
    """Add a Lucide icon, such as 'map-pin', as a filled shape. `line_width` is in 24ths of its size."""
    shape = Shape(name="icon", form=icon_outline(icon, line_width), fill=color, alt=icon)
    doc, _ = add_in_proportion(doc, shape, (size, size), place)
    if color:
        return doc
    found = tree.find(doc, shape.id)
    look = look_at(doc, found.page.id, on_page(doc, found).bounds)
    return tree.update(doc, shape.id, fill=look.ink)


@tool(
    {"text": "Book now", "x": 400, "y": 520, "icon": "arrow-right"},
    words="call to action cta pill tag chip badge, shop now, sign up, learn more",
)
def add_button(
    doc: Document,
    text: Copy,
    *,
    fill: PaintArg | None = None,
    stroke: ColorArg | None = None,
    weight: Weight = 600,
    radius: SidesArg | None = None,
    padding: SidesArg | None = None,
    icon: str | None = None,
    icon_first: bool = False,
    **options: Unpack[ContentOptions],
) -> Document:
    """Add a pill that hugs its text layer, '<name> label', in a legible colour. `stroke` alone gives an outline."""
    flow = Stack(direction="row", align="center", justify="center")
    doc, frame, look = reserve(doc, Frame(name="button", role="cta", flow=flow), options)
    fill, size = visible(fill or (None if stroke else look.accent)), look.size
    outlined = stroke if stroke and contrast_ratio(stroke, look.ground) >= AA else look.ink
    color = options.get("color") or (label_color(mean_color(fill, look.ground), look) if fill else outlined)
    style = look.style(weight=weight, fill=color)
    parts: list[Layer] = [
        Text(name=f"{frame.name} label", text=text, style=style, paragraph=ParagraphStyle(align="center"))
    ]
    if icon:
        side = size * 1.1
        mark = Shape(name=f"{frame.name} icon", form=icon_outline(icon, 2.25), width=side, height=side, fill=color)
        parts.insert(0 if icon_first else 1, mark)
    # A given side centres the label instead, however tight it is.
    across, down = size * (0.4 if "width" in options else 1.4), 0 if "height" in options else size * 0.7
    border = stroke_of(stroke, max(look.hairline, size / 12))
    button = replace(
        frame,
        children=tuple(parts),
        flow=replace(flow, gap=size * 0.45),
        padding=padding or (down, across, down, across),
        radius=radius or (size * 10,) * 4,
        fill=fill,
        stroke=border and replace(border, align="inside"),
    )
    return put_back(doc, button)


@tool({"data": "https://example.com/tickets", "x": 440, "y": 20, "width": 140}, words="scan link url wifi vcard")
def add_qr_code(
    ctx: Context,
    doc: Document,
    data: str,
    *,
    color: ColorArg | None = None,
    background: ColorArg = WHITE,
    correction: Literal["L", "M", "Q", "H"] = "M",
    **place: Unpack[Placement],
) -> Document:
    """Add a vector QR code; its box includes the quiet zone. merge_data fills a {{Column}} in `data`."""
    return add_code(ctx, doc, {"kind": "qr", "data": data, "correction": correction}, color, background, place)


@tool({"data": "200123456789", "x": 20, "y": 20, "width": 240}, words="ean upc isbn gtin retail product sku scan")
def add_barcode(
    ctx: Context,
    doc: Document,
    data: str,
    *,
    format: codes.BarcodeFormat | None = None,
    caption: bool = True,
    color: ColorArg | None = None,
    background: ColorArg = WHITE,
    **place: Unpack[Placement],
) -> Document:
    """Add a vector barcode with its quiet zones and check digit: EAN-13 for 12 or 13 digits, or else Code 128."""
    is_retail = data.isascii() and data.isdecimal() and len(data) in (12, 13)
    if not format and is_retail and codes.with_check_digit(data[:11], "upca") == data:
        raise DesignError(f"{data} is a whole UPC-A, or an EAN-13 without its check digit; give format: upca or ean13")
    format = format or ("ean13" if is_retail else "code128")
    recipe = {"kind": "barcode", "data": data, "format": format, "caption": caption}
    if format in codes.DIGITS and not codes.MERGE_FIELD.search(data):
        recipe["data"] = codes.with_check_digit(data, format)
        if recipe["data"] != data:
            ctx.note(f"the {format} barcode reads {recipe['data']}")
    return add_code(ctx, doc, recipe, color, background, place)
