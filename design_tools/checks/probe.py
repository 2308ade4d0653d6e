"""Measuring how text shows, with the real renderer.

The glyphs are swapped for slabs of their paint. One rendering then gives the ink's true colour at every pixel, through
any opacity, blend mode, mask or layer above, and however thin the strokes. One without them gives the backdrop.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace

from design_tools.checks.echoes import is_same_lettering
from design_tools.checks.excerpts import excerpt
from design_tools.checks.lettering import Lettering, run_ink
from design_tools.checks.measures import Loss, Values, loss_of, luminance, median_by_glyph, ratio, spread, worst
from design_tools.checks.scene import Scene, draws, reach
from design_tools.checks.stacking import bearing_on, flat_inside, is_plain, lid_over, likely_covers, may_cover
from design_tools.document.color import BLACK, WHITE, Color, contrast_ratio
from design_tools.document.geometry import IDENTITY, Box, Outline, Point, around
from design_tools.document.layers import BaseLayer, Frame, Group, Image, Shape
from design_tools.document.luminance import AA
from design_tools.document.paint import Paint, is_opaque_color
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.render.cache import remembered
from design_tools.render.page import render_page
from design_tools.render.surface import Pixels
from design_tools.text.block import GlyphRun

HALO = 0.07  # how far from a glyph, in ems, a shadow or glow is sampled
BURIED = 0.4  # of the ink
THINNEST_OUTLINE = 0.012  # in ems
EDGE = 20  # levels between neighbouring pixels


class Reading(NamedTuple):
    contrast: float = 21  # of the worst letters
    backdrop: tuple[float, float] = (1, 1)  # its darkest and lightest luminance
    clipped: Loss = Loss()
    covered: Loss = Loss()
    cover: str | None = None  # the id of the layer that hides the most
    cover_is_cut_out: bool = False
    is_buried: bool = False  # so much is hidden that no more was measured
    ground: str | None = None  # the id of the layer that the faintest letters lie on
    on_edges: float = 0  # the share of the letters that an edge in the artwork comes near


def read(scene: Scene, text: Lettering) -> Reading:
    if text.order not in scene.readings:
        scene.readings[text.order] = measure(scene, text)
    reading: Reading = scene.readings[text.order]
    return reading


def measure(scene: Scene, text: Lettering) -> Reading:
    area = text.ink.grown(text.size * (text.rim + 1.5 * HALO)).overlap(scene.page.bleed_box)
    if not area.area:
        return Reading()

    def kept(kind: str, orders: list[int], make: Callable[[], Reading]) -> Reading:
        return remembered((kind, text.layer.id, scene.page.bleed, scene.signature(orders)), make, lambda _: 0)

    if lid := lid_over(scene, text):
        return Reading(covered=Loss(1, 1, 1), cover=lid.layer.id, is_buried=True)
    for covers in likely_covers(scene, text):
        reading = kept("losses", covers, lambda some=covers: Probe(scene, text, area, some).losses()[0])  # type: ignore[misc]
        if reading.covered.share > BURIED:
            return reading._replace(is_buried=True)
    orders = bearing_on(scene, text, area)
    return kept("reading", orders, lambda: flat_reading(scene, text, orders) or Probe(scene, text, area, orders).read())


def flat_reading(scene: Scene, text: Lettering, orders: list[int]) -> Reading | None:
    """Solid type on one solid colour, as most type is, needs no rendering."""
    ground, backdrop = None, scene.page.background
    fills = {run.style.fill for run in text.runs if not run.face.is_color}
    if text.block.decorations or any(run.style.stroke for run in text.runs):
        return None
    for order in orders:
        here = scene.items[order]
        if not is_plain(here.layer) or here.layer.effects:
            return None
        if (other := scene.text_at.get(order)) and not other.block.decorations:
            if other is not text and other.ink.overlap(text.ink).area:
                return None
        elif draws(here) or (isinstance(here.layer, Frame) and here.layer.clip):
            if order > text.order or not is_slab_under(scene, here, text):
                return None
            if fill := getattr(here.layer, "fill", None):
                ground, backdrop = here.layer.id, fill
            if not is_opaque_color(backdrop):
                return None
    solids = [fill for fill in fills if isinstance(fill, Color) and fill.alpha == 1]
    if len(solids) < len(fills) or not (isinstance(backdrop, Color) and backdrop.alpha == 1):
        return None
    contrast = min((contrast_ratio(fill, backdrop) for fill in solids), default=21)
    return Reading(contrast, (backdrop.luminance,) * 2, ground=ground) if len(solids) < 2 or contrast >= AA else None


def is_slab_under(scene: Scene, here: OnPage, text: Lettering) -> bool:
    clearance = scene.clearance(text) * text.size / here.matrix.scale
    return bool((inside := flat_inside(here)) and inside.contains(text.ink_in(here).grown(clearance)))


class Probe:
    def __init__(self, scene: Scene, text: Lettering, area: Box, orders: list[int], fine: bool = False) -> None:
        self.scene, self.text, self.orders = scene, text, orders
        self.region, self.scale = text.window(area, fine)
        self.em = text.size * self.scale  # in pixels
        self.labels = text.labels(self.region, self.scale)
        self.inked = np.flatnonzero(self.labels)
        self.glyphs = self.labels.ravel()[self.inked]

    def render(self, stand_in: Placed, last: int | None = None, bare: bool = False, copies: bool = True) -> Pixels:
        """The region's pixels in a row, with the text replaced, up to the layer at `last`. `bare` unfades parents."""
        orders = (order for order in self.orders if copies or self.scene.faces.get(order) is not self.text)
        wanted = (self.scene.items[order] for order in orders if last is None or order <= last)
        page = excerpt(self.scene.placed, wanted, self.text.here, stand_in, bare)
        return render_page(page, self.scale, self.region).reshape(-1, 4)

    def backdrop(self, copies: bool = True) -> Pixels:
        """All but the glyphs, and perhaps without the copies that are their shadow."""
        return self.render(self.slabs(lambda run: None, effects=()), copies=copies)

    def slabs(self, paint_of: Callable[[GlyphRun], Paint | None], **overrides: Any) -> Placed:
        """A stand-in for the text: its highlights, and a slab of paint over each run."""
        text, placed = self.text, self.text.here.placed
        areas: dict[Paint, list[Point]] = {}
        for run in text.runs:
            if (paint := paint_of(run)) and not run.face.is_color:
                box = run_ink(run).grown(1.5 / self.scale / text.here.matrix.scale)
                areas.setdefault(paint, []).extend(run.matrix.point(*corner) for corner in box.corners)
        highlights = [(m.paint, m.box.corners) for m in text.block.decorations if m.box.height > 0.3 * text.block.size]
        shapes = tuple(slab(paint, corners, placed.box) for paint, corners in (*highlights, *areas.items()))
        shared = {field: getattr(text.layer, field) for field in BaseLayer.__struct_fields__}
        group = Group(**shared | overrides, children=tuple(shape.layer for shape in shapes))
        return Placed(group, placed.box, placed.matrix, shapes)

    def read(self) -> Reading:
        if not self.inked.size:
            return Reading()
        reading, shows = self.losses()
        if not shows.any():
            return reading
        backdrop = self.backdrop(copies=False)
        behind, reading = backdrop[self.inked], reading._replace(on_edges=self.on_edges(backdrop))
        # On a transparent page the backdrop is whatever the design is later put on.
        judged = shows & (behind[:, 3] >= 128)
        if judged.sum() < 0.1 * judged.size:
            return reading
        under = luminance(behind)
        fill = luminance(self.render(self.slabs(lambda run: run.style.fill))[self.inked])
        ratios = ratio(fill, under)
        if any(outline_of(run) for run in self.text.runs):
            edge = luminance(self.render(self.slabs(outline_of, effects=()))[self.inked])
            ratios = np.maximum(ratios, np.maximum(ratio(edge, under), ratio(edge, fill)))
        copies = self.scene.copies_of(self.text)
        if copies:
            ratios = np.maximum(ratios, ratio(fill, luminance(self.backdrop()[self.inked])))
        if copies or any(one.layer.effects for one in (self.text.here, *self.text.here.ancestors)):
            ratios = np.maximum(ratios, self.against_halo(fill, under))
        dark, light = np.percentile(under[judged], (2, 98))
        contrast = worst(self.glyphs[judged], ratios[judged])
        ground = self.ground_at(self.inked[judged & (ratios <= 1.05 * contrast)]) if contrast < AA else None
        return reading._replace(contrast=contrast, backdrop=(dark, light), ground=ground)

    def on_edges(self, backdrop: Pixels) -> float:
        edges = spread(backdrop.reshape(*self.labels.shape, 4)) > EDGE
        if not edges.any():
            return 0
        near = self.text.labels(self.region, self.scale, self.text.rim + self.scene.clearance(self.text))
        return np.count_nonzero(np.bincount(near[edges.any(axis=2)])[1:]) / max(1, int(near.max()))

    def ground_at(self, pixels: npt.NDArray[np.intp]) -> str | None:
        """The topmost layer that fills most of these pixels."""
        if not pixels.size:
            return None
        row, column = divmod(int(pixels[pixels.size // 2]), self.labels.shape[1])
        spot = Box(self.region.x + column / self.scale, self.region.y + row / self.scale, 0, 0).grown(1 / self.scale)
        layers = (self.scene.items[order] for order in reversed(self.orders))
        near = (here for here in layers if draws(here) and not here.placed.text and reach(here).overlap(spot).area)
        return next((here.layer.id for here in islice(near, 6) if self.alone(here)[pixels, 3].mean() > 110), None)

    def against_halo(self, fill: Values, under: Values) -> Values:
        """What shadows, glows and outline effects do for each glyph: they are what the eye sees next to it."""
        drawn, best = self.render(self.text.here.placed), np.ones_like(fill)
        pixel = 1 / self.em
        inner = self.text.labels(self.region, self.scale, 0.35 * pixel)
        for distance in (1.1 * pixel, HALO + pixel):
            outer = self.text.labels(self.region, self.scale, distance)
            if (ring := np.flatnonzero((outer > 0) & (inner == 0))).size:
                medians = median_by_glyph(outer.ravel()[ring], luminance(drawn[ring]))
                halo = medians[np.minimum(self.glyphs, len(medians) - 1)]
                best = np.fmax(best, np.fmax(ratio(fill, halo), ratio(halo, under)))
        return best

    def shown(self, last: int | None) -> npt.NDArray[np.bool_]:
        """Which ink pixels reach the eye: those where it matters whether the text is black or white."""
        plain = {"opacity": 1, "fill_opacity": 1, "blend": "normal", "effects": (), "filters": ()}
        dark, light = (
            self.render(self.slabs(lambda run, c=color: c, **plain), last, bare=True)[self.inked, :3].astype(np.int16)  # type: ignore[misc]
            for color in (BLACK, WHITE)
        )
        return np.asarray(np.abs(light - dark).max(axis=1) > 40)

    def losses(self) -> tuple[Reading, npt.NDArray[np.bool_]]:
        text, items = self.text, self.scene.items
        above = [order for order in self.orders if order > text.order and may_cover(items[order], text)]
        layers = [text.layer, *(parent.layer for parent in text.here.ancestors)]
        cut = any(layer.masks or layer.clipped or (isinstance(layer, Frame) and layer.clip) for layer in layers)
        unclipped = self.shown(text.order) if cut else np.ones(self.inked.size, bool)
        shows = self.shown(None) & unclipped if above else unclipped
        reading = Reading(clipped=self.loss(~unclipped), covered=self.loss(unclipped & ~shows))
        if reading.covered.share and above:
            hidden = self.inked[unclipped & ~shows]
            order = above[0]
            if len(above) > 1:
                order = max(above[-24:], key=lambda order: int(self.alone(items[order])[hidden, 3].sum()))
            if reading.covered.share > 0.15 and is_cut_out(items[order]):
                face = self.alone(items[order])[:, 3].reshape(self.labels.shape) > 127
                if is_same_lettering(self.labels > 0, face, self.em):
                    return Reading(), np.zeros_like(shows)  # the text is only the shadow of what is read
            reading = reading._replace(cover=items[order].layer.id, cover_is_cut_out=is_subject(items[order], text))
        return reading, shows

    def alone(self, here: OnPage) -> Pixels:
        """One layer, without whatever it holds."""
        alone = replace(here.placed, layer=replace(here.layer, clipped=False), matrix=here.matrix, children=())
        page = PlacedPage(replace(self.scene.page, background=None), (alone,))
        return render_page(page, self.scale, self.region).reshape(-1, 4)

    def loss(self, lost: npt.NDArray[np.bool_]) -> Loss:
        return loss_of(self.glyphs, lost)


def slab(paint: Paint, corners: Sequence[Point], box: Box) -> Placed:
    """Quadrilaterals in a shape with the text's box, so that a gradient falls on them as on the glyphs."""
    outline = Outline(verbs="MLLLZ" * (len(corners) // 4), points=tuple(corners), width=box.width, height=box.height)
    # The renderer skips what lies outside a shape's box and its children, and glyphs on a path lie outside theirs.
    extent = Placed(Shape(id="extent"), around(corners), IDENTITY)
    return Placed(Shape(id="slab", form=outline, fill=paint), box, IDENTITY, (extent,))


def outline_of(run: GlyphRun) -> Paint | None:
    stroke = run.style.stroke
    needed = THINNEST_OUTLINE * run.size if run.style.fill else 0
    return stroke.paint if stroke and stroke.width >= needed else None


def is_subject(cover: OnPage, text: Lettering) -> bool:
    """True of a cut-out, and of a part of a drawing, which may well be a plain ellipse."""
    own = {id(parent.placed) for parent in text.here.ancestors}
    groups = (parent.placed.children for parent in cover.ancestors if id(parent.placed) not in own)
    return is_cut_out(cover) or any(len(parts) > 2 and not any(part.text for part in parts) for parts in groups)


def is_cut_out(here: OnPage) -> bool:
    """True of a masked or see-through picture and of drawn artwork, as against a box."""
    layer = here.layer
    if isinstance(layer, Image):
        return bool(layer.masks) or bool(picture_pixels(layer.picture, 64, 64)[..., 3].min() < 128)
    return isinstance(layer, Shape) and isinstance(layer.form, Outline) and len(layer.form.points) > 12
