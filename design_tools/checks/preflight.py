"""What would go wrong on a press."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.checks.die_bleed import shortfalls
from design_tools.checks.findings import Finding, Fix, Severity
from design_tools.checks.remedies import more_pages
from design_tools.document import tree
from design_tools.document.color import WHITE, Color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, Outline
from design_tools.document.layers import Adjustment, Frame, Image, Layer, Shape
from design_tools.document.paint import ImageFill, Paint, Picture, Stroke
from design_tools.document.press import REGISTRATION, Inks, Press, is_neutral
from design_tools.formats.raster_reader import picture_pixels
from design_tools.formats.raster_writer import on_color
from design_tools.layout.overflow import overflow_of
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, Placed
from design_tools.production.records import FIELD
from design_tools.production.refitting import letters
from design_tools.render.images import magnification, picture_box, shown_box
from design_tools.render.paths import layer_path
from design_tools.render.surface import to_pillow
from design_tools.vector.outlines import tight_box, transformed

THINNEST_POINTS, SMALLEST_MIXED_POINTS = 0.25, 7
INK_TOLERANCE = 3  # a profile's own limit is met only to within its rounding
TOUCH = 0.75  # pixels
FOLD = re.compile("creas|fold|score|perf|rill", re.IGNORECASE)  # in the name of a spot colour that is not a cut


class Limits(NamedTuple):
    press: Press
    ppi: float
    ink: float
    bleed: float
    quiet: float  # how far text keeps from a cut


def paints_of(here: OnPage) -> list[Paint]:
    layer = here.layer
    styles = {run.style for run in here.placed.text.runs} if here.placed.text else ()
    fills = [style.fill for style in styles] + [layer.fill if isinstance(layer, Shape | Frame) else None]
    return [paint for paint in (*fills, *(stroke.paint for stroke in strokes_of(here))) if paint]


def strokes_of(here: OnPage) -> list[Stroke]:
    own = [here.layer.stroke] if isinstance(here.layer, Shape | Frame | Image) else []
    own += {run.style.stroke for run in here.placed.text.runs} if here.placed.text else ()
    return [stroke for stroke in own if stroke and stroke.width]


def colors_of(here: OnPage) -> list[Color]:
    return [color for paint in paints_of(here) for color in tree.parts(paint, Color) if color.alpha]


def overprints(here: OnPage) -> bool:
    return any(step.layer.overprint for step in (*here.ancestors, here))


def is_die_line(layer: Layer) -> bool:
    stroke = layer.stroke if isinstance(layer, Shape) and layer.overprint and not layer.fill else None
    return bool(stroke and isinstance(stroke.paint, Color) and stroke.paint.spot)


@lru_cache(4096)
def inks_of(color: Color, press: Press) -> Inks:
    if color.spot:
        return 0, 0, 0, 0
    return color.cmyk or (press.black_only if is_neutral(color.rgb) else press.inks)(color.rgb)


def coverage(color: Color, press: Press) -> float:
    return 100 * color.tint if color.spot else sum(inks_of(color, press))


@lru_cache(256)
def heaviest_ink(picture: Picture, press: Press) -> float:
    """The total that all but one pixel in a hundred stay within."""
    inks = press.separated(on_color(to_pillow(picture_pixels(picture, 160, 160))))
    return float(np.percentile(np.asarray(inks).sum(axis=2), 99)) / 2.55


class Preflight:
    def __init__(self, doc: Document, page: Page, limits: Limits) -> None:
        self.doc, self.page, self.limits = doc, page, limits
        self.layers = [
            here
            for here in lay_out(doc, page).walk()
            if shown(here).overlap(page.bleed_box.grown(1)).area or not here.bounds.area
        ]
        self.dies = [transformed(layer_path(h.placed), h.matrix) for h in self.layers if is_die_line(h.layer)]

    def finding(self, rule: str, severity: Severity, here: OnPage | None, message: str, *fixes: Fix) -> Finding:
        return Finding(rule, severity, here.layer.id if here else None, message, fixes, self.page.id)

    def mm(self, length: float) -> str:
        return f"{length * 25.4 / self.doc.dpi:.1f}".removesuffix(".0") + "mm"

    def findings(self) -> Iterator[Finding]:
        yield from (at_trim := list(self.bleed()))
        yield from (found for found in self.die_bleed() if all(found.layer != other.layer for other in at_trim))
        for color in set(tree.parts(self.page.background, Color)):
            if (total := coverage(color, self.limits.press)) > self.limits.ink + INK_TOLERANCE:
                yield self.finding(
                    "ink-limit", "error", None, f"the background is {total:.0f}% ink, over {self.limits.ink:g}%"
                )
        for index, here in enumerate(self.layers):
            yield from self.resolution(here)
            yield from self.ink(here, self.layers[:index] if overprints(here) or here.layer.blend == "multiply" else [])
            yield from self.hairlines(here)
            if (block := here.placed.text) and (block.overflow or block.missing):
                message = overflow_of(here.placed) or f"no font has {block.missing[:20]!r}"
                yield self.finding("text-incomplete", "error", here, message, *[more_pages(here)] * bool(block.overset))
            if block and block.runs:
                yield from self.text(here)

    def resolution(self, here: OnPage) -> Iterator[Finding]:
        layer, box, (zoom_x, zoom_y) = here.layer, here.placed.box, magnification(here.matrix)
        fills = [Image(picture=p.picture, fit=p.fit) for p in paints_of(here) if isinstance(p, ImageFill)]
        for image in ([layer] if isinstance(layer, Image) else fills) if box.area and zoom_x and zoom_y else ():
            whole, picture = picture_box(image, box), image.picture
            ppi = self.doc.dpi * min(picture.width / (whole.width * zoom_x), picture.height / (whole.height * zoom_y))
            if round(ppi) < self.limits.ppi:
                needed = math.ceil(picture.width * self.limits.ppi / ppi)
                message = (
                    f"{ppi:.0f} ppi, under {self.limits.ppi:g}; use a picture {needed} px wide, or print it smaller"
                )
                yield self.finding("resolution", "error" if ppi < self.limits.ppi * 0.6 else "warning", here, message)

    def ink(self, here: OnPage, below: list[OnPage]) -> Iterator[Finding]:
        press, limit, layer = self.limits.press, self.limits.ink, here.layer
        colors = [color for color in colors_of(here) if color.spot != REGISTRATION and not is_die_line(layer)]
        totals = [coverage(color, press) for color in colors]
        totals += [heaviest_ink(layer.picture, press)] if isinstance(layer, Image) else []
        if colors and (overprints(here) or layer.blend == "multiply"):
            grounds = [c for other in below if other.bounds.overlap(here.bounds).area for c in colors_of(other)]
            grounds += tree.parts(self.page.background, Color)
            totals += [layered(top, ground, press, overprints(here)) for top in colors for ground in set(grounds)]
        if (total := max(totals, default=0)) > limit + INK_TOLERANCE:
            message = f"{total:.0f}% ink, over {limit:g}%; use a lighter cmyk(), or export with the printer's icc"
            yield self.finding("ink-limit", "error", here, message)
        if overprints(here) and any(not coverage(color, press) for color in colors):
            owner = next(step.layer.id for step in (*here.ancestors, here) if step.layer.overprint)
            fix = "set_overprint", {"layers": [owner], "overprint": False}
            yield self.finding("white-overprint", "error", here, "white that overprints does not print at all", fix)

    def hairlines(self, here: OnPage) -> Iterator[Finding]:
        layer, points = here.layer, min(magnification(here.matrix)) * 72 / self.doc.dpi
        widths = [stroke.width * points for stroke in strokes_of(here)]
        is_rule = isinstance(layer, Shape) and layer.fill and not (widths or isinstance(layer.form, Outline))
        thinnest = min(here.placed.box[2:]) * points if is_rule else min(widths, default=1)
        if 0 < thinnest < THINNEST_POINTS - 0.005 and not is_die_line(layer):
            width = math.ceil(100 * THINNEST_POINTS / points) / 100
            side = "width" if not is_rule or here.placed.box.width < here.placed.box.height else "height"
            fix = "resize_layer" if is_rule else "set_stroke", {"layer": layer.id, side: width}
            yield self.finding("hairline", "warning", here, f"a {thinnest:.2f}pt line may not print; use 0.25pt", fix)

    def text(self, here: OnPage) -> Iterator[Finding]:
        block, ink = here.placed.text, here.matrix.box(letters(here.placed))
        assert block
        room = min(ink.x, ink.y, self.page.width - ink.right, self.page.height - ink.bottom)
        if not any(step.layer.role == "decoration" for step in (*here.ancestors, here)):
            if room < self.limits.quiet - 0.1:
                where = f"{self.mm(room)} from the trim" if room >= 0 else f"cut off by {self.mm(-room)}"
                message = f"{where}; keep text {self.mm(self.limits.quiet)} inside"
                yield self.finding("text-near-trim", "error" if room < 0 else "warning", here, message)
            elif any(self.is_cut(die, ink) for die in self.dies):
                message = f"within {self.mm(self.limits.quiet / 2)} of the die line"
                yield self.finding("text-near-trim", "warning", here, message)
        if field := FIELD.search(" ".join(line.text for line in block.lines)):
            yield self.finding("merge-field", "warning", here, f"{field[0][:40]} is not filled in; use merge_data")
        for run in block.runs:
            points, fill = run.size * here.matrix.scale * 72 / self.doc.dpi, run.style.fill
            is_small = points < SMALLEST_MIXED_POINTS - 0.05
            inks = inks_of(fill, self.limits.press) if is_small and isinstance(fill, Color) else ()
            if (plates := sum(ink > 15 for ink in inks)) > 2:
                message = f"{points:.1f}pt text in {plates} inks blurs if the plates shift; use black or one ink"
                yield self.finding("small-text-inks", "warning", here, message)
                return

    def is_cut(self, die: skia.Path, ink: Box) -> bool:
        near = ink.grown(self.limits.quiet / 2)
        return len({die.contains(*corner) for corner in near.corners}) > 1

    def bleed(self) -> Iterator[Finding]:
        page, needed = self.page, self.limits.bleed
        short = [(here, reach) for here in self.layers if (reach := self.least_reach(here)) is not None]
        if page.bleed < needed - 0.1 and (short or page.background not in (None, WHITE)):
            message = f"ink runs to the edge, and the bleed is {self.mm(page.bleed)}; printers want {self.mm(needed)}"
            fix = "set_bleed", {"bleed": self.mm(needed)}
            yield self.finding("missing-bleed", "warning" if page.bleed else "error", None, message, fix)
        for here, reach in short:
            if reach < min(page.bleed or needed, needed) - 0.1 and not (here.layer.bleeds and not page.bleed):
                message = f"it meets the trim but runs only {self.mm(max(0, reach))} past it, so a white edge may show"
                fixes = (
                    []
                    if here.matrix.b or here.matrix.c
                    else [("resize_layer", {"layer": here.layer.id, "bleed": True})]
                )
                yield self.finding("missing-bleed", "error", here, message, *fixes)

    def die_bleed(self) -> Iterator[Finding]:
        lines = [here for here in self.layers if is_die_line(here.layer)]
        cuts = [
            die for here, die in zip(lines, self.dies, strict=True) if not FOLD.search(colors_of(here)[0].spot or "")
        ]
        if not (cuts and (needed := self.limits.bleed)):
            return
        art = lay_out(self.doc, self.page)
        art, blamed = replace(art, children=without_die_lines(art.children)), set[str]()
        inked = [
            (h, shown(h))
            for h in reversed(self.layers)
            if (isinstance(h.layer, Image) or paints_of(h)) and not is_die_line(h.layer)
        ]
        for at, reach in (one for die in cuts for one in shortfalls(art, die, cuts, needed, self.doc.dpi / 25.4)):
            here = next((h for h, box in inked if box.grown(TOUCH).contains(Box(*at, 0, 0))), None)
            if here and here.layer.id not in blamed:
                blamed.add(here.layer.id)
                where = f"runs only {self.mm(reach)} past" if reach else "stops on"
                message = f"it {where} the die line, so an edge may show; run it {self.mm(needed)} past"
                yield self.finding("missing-bleed", "error", here, message, *spreading(here, needed))

    def least_reach(self, here: OnPage) -> float | None:
        """How far a layer runs past the trim edge that it clears least, of those that it meets."""
        layer = here.layer
        is_inked = isinstance(layer, Image) or (
            not here.placed.text and any(p != self.page.background for p in paints_of(here))
        )
        if (
            not is_inked
            or is_die_line(layer)
            or isinstance(layer, Adjustment)
            or not self.page.trim_box.overlap(box := shown(here)).area
        ):
            return None
        if any(color.spot == REGISTRATION for color in colors_of(here)):
            return None
        reaches = -box.x, -box.y, box.right - self.page.width, box.bottom - self.page.height
        is_square = isinstance(layer, Image | Frame) or layer_path(here.placed).isRect(None)
        # A curve that only crosses the trim ends in the bleed by design.
        met = [reach for reach in reaches if reach > -TOUCH and (is_square or reach < TOUCH)]
        return min(met, default=None)


def without_die_lines(layers: tuple[Placed, ...]) -> tuple[Placed, ...]:
    kept = (placed for placed in layers if not is_die_line(placed.layer))
    return tuple(replace(one, children=without_die_lines(one.children)) if one.children else one for one in kept)


def spreading(here: OnPage, by: float) -> Iterator[Fix]:
    """A stroke in its own colour grows a plain shape of any form, and moves nothing."""
    layer = here.layer
    fill = layer.fill if isinstance(layer, Shape) and not layer.stroke and layer.opacity == 1 else None
    if isinstance(fill, Color) and fill.alpha == 1 and not (fill.cmyk or fill.spot):
        width = math.ceil(2 * by / here.matrix.scale)
        yield "set_stroke", {"layer": layer.id, "color": fill.hex, "width": width, "align": "center"}


def shown(here: OnPage) -> Box:
    """A layer's box on the page, without what its frames cut off."""
    layer, box = here.layer, here.placed.box
    if isinstance(layer, Shape):
        bounds = tight_box(transformed(layer_path(here.placed), here.matrix))
    else:
        bounds = here.matrix.box(shown_box(layer, box) if isinstance(layer, Image) and box.area else box)
    for outer in here.ancestors:
        if isinstance(outer.layer, Frame) and outer.layer.clip:
            bounds = bounds.overlap(outer.bounds)
    return bounds


def layered(top: Color, ground: Color, press: Press, is_overprint: bool) -> float:
    """The total ink where one colour overprints or multiplies another."""
    pairs = zip(inks_of(top, press), inks_of(ground, press), strict=True)
    process = sum((a or b) if is_overprint else a + b - a * b / 100 for a, b in pairs)
    return process + sum({color.spot: 100 * color.tint for color in (ground, top) if color.spot}.values())
