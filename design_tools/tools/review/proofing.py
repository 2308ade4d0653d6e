"""Checking a design before it goes to press."""

from typing import Annotated, Any

import numpy as np
from msgspec.structs import replace
from PIL import Image
from pydantic import Field

from design_tools.checks.assets import missing_assets
from design_tools.checks.findings import Finding, report
from design_tools.checks.preflight import Limits, Preflight, colors_of
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.layers import BaseLayer
from design_tools.document.press import REGISTRATION, packaged_press
from design_tools.document.units import parse_length
from design_tools.formats.raster_writer import on_color
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.pixels.lab import to_lab
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, page_picture
from design_tools.tools.arguments import Distance, PageRef
from design_tools.tools.delivery.files import press_from

OUT_OF_GAMUT = 10  # CIE76 colour difference
MARKER = (0, 255, 0)  # which no press can print


@tool({}, words="print ready press check dpi total area coverage tac safe zone printer, printer accept reject")
def preflight(
    ctx: Context,
    doc: Document,
    *,
    min_ppi: Annotated[float, Field(ge=10, le=2400)] = 250,
    ink_limit: Annotated[float, Field(ge=100, le=400)] = 300,
    bleed: Distance | None = None,
    safe_margin: Distance | None = None,
    icc: str | None = None,
    offset: Annotated[int, Field(ge=0)] = 0,
) -> dict[str, Any]:
    """Check every page for print: picture resolution, total ink, hairlines, missing bleed, text near the trim and
    white overprint. `bleed` and `safe_margin` default to 3mm; `icc` is the printer's profile."""
    usual = parse_length("3mm", doc.dpi)
    lengths = (usual if length is None else length for length in (bleed, safe_margin))
    limits = Limits(press_from(ctx, icc) or packaged_press(), min_ppi, ink_limit, *lengths)
    findings, spots = list[Finding](), set[str | None]()
    for done, page in enumerate(doc.pages):
        ctx.progress(done, len(doc.pages))
        if missing := missing_assets(doc, page):
            findings += missing
            continue
        check = Preflight(doc, page, limits)
        findings += check.findings()
        spots |= {color.spot for here in check.layers for color in colors_of(here)}
        spots |= {color.spot for color in tree.parts(page.background, Color)}
    named = sorted(spot for spot in spots if spot and spot != REGISTRATION)[:30]
    return report(doc, findings, offset) | ({"spot_colors": named} if named else {})


@tool(
    {},
    words="cmyk print preview simulate press gamut warning overprint how will it look, printed colours, on paper",
    kind="read",
)
def soft_proof(
    ctx: Context,
    doc: Document,
    *,
    page: PageRef | None = None,
    icc: str | None = None,
    mark_gamut: bool = False,
    max_size: Annotated[int, Field(ge=16, le=MAX_PICTURE_SIDE)] = 1024,
) -> Reply:
    """Show a page in the colours that the press can print (coated paper, or the printer's `icc`), with overprints.
    `mark_gamut` paints green whatever will shift."""
    press, sheet = press_from(ctx, icc) or packaged_press(), doc.page(page)

    def on_this_press(color: Color) -> Color:
        red, green, blue = press.rgb(color.cmyk) if color.cmyk and not color.spot else color.rgb
        return replace(color, red=red, green=green, blue=blue)

    masters = tuple(master for master in doc.masters if master.id == sheet.master or master.is_component)
    view = replace(doc, pages=(sheet,), masters=masters)
    view = tree.rewrite(view, BaseLayer, lambda layer: replace(layer, blend="multiply") if layer.overprint else layer)
    view = tree.rewrite(view, Color, on_this_press) if icc else view
    doc = replace(doc.with_page(view.pages[0]), masters=view.masters)
    screen = on_color(page_picture(doc, view.pages[0], max_size))
    printed = press.proofed(press.separated(screen))
    before, after = (to_lab(np.asarray(picture, np.float32) / 255) for picture in (screen, printed))
    shifted = np.linalg.norm(before - after, axis=2) > OUT_OF_GAMUT
    if mark_gamut:
        printed.paste(MARKER, mask=Image.fromarray(shifted))
    return Reply({"press": press.name, "out_of_gamut": f"{shifted.mean():.0%}"}, [encode_preview(printed)])
