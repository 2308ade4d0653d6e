"""Getting a design ready for the press and the cutter."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import ink_color
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES
from design_tools.document.paint import Stroke
from design_tools.document.units import parse_length
from design_tools.editing.paths import without_holes
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.limits import MAX_PAGES
from design_tools.production.imposing import Scheme
from design_tools.production.sheets import sheets_of
from design_tools.registry import tool
from design_tools.render.paths import rounded_path
from design_tools.tools.arguments import Distance, LayerRef, LayerRefs, Length, Name, PageRef, SidesArg
from design_tools.vector import booleans
from design_tools.vector.contours import contours_of
from design_tools.vector.outlines import shape_of, transformed

DIE_WEIGHT = "0.5pt"


@tool(
    {"sheet": "a3"},
    words="n-up step and repeat gang imposition crop marks business cards saddle stitch, several per sheet, many on "
    "one A4, 2-up 4-up 8-up SRA3",
    kind="edit",
)
def impose_sheet(
    ctx: Context,
    doc: Document,
    sheet: str = "a4",
    *,
    scheme: Scheme = "single",
    copies: Annotated[int, Field(ge=1, le=MAX_PAGES)] | None = None,
    gap: Distance | None = None,
    margin: Distance | None = None,
    marks: bool = True,
) -> Reply:
    """Make a new doc with as many pages as fit on each sheet (a preset, or '320x450mm'), with crop marks. A lone
    design fills its sheet. `gap` defaults to twice the bleed; 0 shares cuts. 'duplex' backs each odd page with the
    next, for turning left to right; 'booklet' orders spreads for folding."""
    sheets, about = sheets_of(doc, sheet, scheme, copies, gap, margin, marks)
    if scheme == "booklet" and (blanks := -len(doc.pages) % 4):
        ctx.note(f"a booklet has its pages in fours, so it ends with {blanks} blank")
    return Reply({"doc": ctx.create(sheets)} | about)


@tool({"layer": "dot", "offset": "2mm"}, words="cut contour sticker label kiss cut dieline cutter crease fold")
def add_die_line(
    ctx: Context,
    doc: Document,
    layer: LayerRef | None = None,
    *,
    offset: Length = 0,
    radius: SidesArg = NO_SIDES,
    spot: Name = "CutContour",
    name: Name | None = None,
    page: PageRef | None = None,
) -> Document:
    """Add a cutter's line on top, as an overprinting spot colour: around a layer's silhouette, or else the trim with
    corners of `radius`. `offset` moves it outwards. `spot` is the name that the printer asks for."""
    found = tree.find(doc, layer, page) if layer else None
    sheet = found.page if found else doc.page(page)
    if found:
        here = on_page(doc, found)
        area = transformed(booleans.silhouette(here.placed), here.matrix)
    else:
        area = rounded_path(sheet.trim_box, radius)
    area = booleans.offset(area, offset) if offset else area
    if (area := without_holes(area) if found else area).isEmpty():
        raise DesignError("nothing is left to cut around; choose another layer, or a smaller inward offset")
    if (pieces := len(contours_of(area))) > 1:
        ctx.note(f"the cut makes {pieces} separate pieces; a larger offset joins them")
    known = next((swatch for swatch in doc.swatches if swatch.spot == spot), None)
    ink = known or replace(ink_color((0, 100, 0, 0)), spot=spot)
    stroke = Stroke(paint=ink, width=parse_length(DIE_WEIGHT, doc.dpi), join="round")
    name = name or tree.unique_name("die line", sheet.keys)
    return tree.insert(doc, shape_of(area, name=name, stroke=stroke, overprint=True, role="decoration"), None, sheet.id)


@tool({"layers": ["headline"]}, words="knockout trapping varnish foil spot uv plate ink on top")
def set_overprint(doc: Document, layers: LayerRefs, overprint: bool = True) -> Document:
    """Print layers on top of the inks below them instead of knocking those out. soft_proof shows the result. Black
    text up to 24pt overprints already."""
    return tree.update(doc, layers, overprint=overprint)
