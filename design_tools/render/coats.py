"""Turning a layer's effects into coats of paint, in Photoshop's order."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.document import effects as fx
from design_tools.document.color import WHITE, Color
from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Image, Shape, Text
from design_tools.document.paint import Gradient, Paint
from design_tools.layout.placed import Placed
from design_tools.pixels.adjusting import LEVELS, looked_up, ramp
from design_tools.pixels.planes import Floats, alpha_of, edge_distance, masked, shifted, softened, times, to_bytes
from design_tools.render.extent import body_box, outline_reach
from design_tools.render.masks import mask_coverage
from design_tools.render.paints import fill_paint
from design_tools.render.paths import layer_path
from design_tools.render.surface import Patch, Pixels, Plane, canvas_on, skia_matrix, stencil_of
from design_tools.render.traced_outlines import Side, Tracing

ORDER = (
    fx.LongShadow, fx.DropShadow, fx.OuterGlow,
    fx.Overlay, fx.Satin, fx.InnerGlow, fx.InnerShadow, fx.OutlineEffect, fx.Bevel,
)  # fmt: skip
WIDEST_MASK_FILTER = 128  # Skia caps a mask filter's sigma a little above this
WIDEST_KERNEL = 24  # a sigma, in pixels


class Coat(NamedTuple):
    """An outside coat shows where the layer does not, and an inside coat where it does."""

    side: Side
    pixels: Pixels
    blend: fx.BlendMode
    opacity: float
    erases: bool = False  # it paints nothing, and brings the backdrop back as far as it is opaque


def as_stacked(effects: tuple[fx.Effect, ...]) -> list[fx.Effect]:
    """Bottom first within each kind. The widest outline goes lowest, so that all of them show."""
    return sorted(effects, key=lambda one: -one.width if isinstance(one, fx.OutlineEffect) and not one.traced else 0)


def flat_color(placed: Placed) -> Color | None:
    """The colour of a shape that is nothing more than its path in one colour."""
    layer = placed.layer
    return layer.fill if isinstance(layer, Shape) and not layer.stroke and isinstance(layer.fill, Color) else None


def grown_box(placed: Placed, by: float) -> Placed | None:
    """A rectangle or a circle, offset exactly. None for any other layer."""
    layer, (_, _, width, height) = placed.layer, placed.box
    if not isinstance(layer, Shape) or min(width, height) <= max(0, -2 * by):
        return None
    if layer.form != "rectangle" and (layer.form != "ellipse" or width != height):
        return None
    a, b, c, d = (max(0, min(corner, max(width, height)) + by) for corner in layer.radius)
    return Placed(replace(layer, radius=(a, b, c, d)), placed.box.grown(by), placed.matrix)


def blurred_path(placed: Placed, matrix: Matrix, color: Color, sigma: float, shape: tuple[int, ...]) -> Pixels:
    pixels, paint, path = np.zeros((*shape[:2], 4), np.uint8), fill_paint(color, placed.box), skia.Path()
    if sigma > 0:
        paint.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, sigma))
    layer_path(placed).transform(skia_matrix(matrix), path)
    canvas_on(pixels).drawPath(path, paint)
    return pixels


class Silhouette:
    """A layer's finished pixels, as the source of its effects."""

    def __init__(self, placed: Placed, matrix: Matrix, body: Pixels) -> None:
        self.placed, self.matrix, self.scale, self.body = placed, matrix, matrix.scale, body

    @cached_property
    def alpha(self) -> Plane:
        return alpha_of(self.body)

    @cached_property
    def distance(self) -> Floats:
        area = body_box(self.placed, self.matrix).area
        return edge_distance(self.alpha, 3 if max(area, self.alpha.size / 4) < 4e5 else 2 if area < 3e6 else 1)

    @cached_property
    def filled(self) -> "Silhouette":
        """Opaque wherever it is not clear, but for its outermost pixels. A shape's own edge is already that."""
        import cv2

        inner = cv2.erode((self.alpha > 0) * np.uint8(255), np.ones((3, 3), np.uint8))
        if isinstance(self.placed.layer, Shape) or not ((inner > 0) & (self.alpha < 64)).any():
            return self
        return Silhouette(self.placed, self.matrix, np.dstack([np.maximum(inner, self.alpha)] * 4))

    @cached_property
    def tracing(self) -> Tracing:
        """A shape is traced by its path, however little of it is filled."""
        import cv2

        layer, shape = self.placed.layer, self.alpha
        if isinstance(layer, Shape) and not (layer.filters or layer.distortion):
            path = alpha_of(blurred_path(self.placed, self.matrix, WHITE, 0, shape.shape))
            if (shape[cv2.erode(path, np.ones((3, 3), np.uint8)) == 255] < 255).any():
                shown = mask_coverage(self.placed, self.matrix, Patch(self.body, 0, 0).box)
                shape = np.maximum(shape, times(path, shown))
        is_picture = isinstance(layer, Image) or (isinstance(layer, Text) and layer.saved)
        return Tracing(self.alpha, shape, self.scale, self.scale if is_picture else 1)

    def grown(self, by: float) -> Plane:
        return to_bytes(by * self.scale + 0.5 - self.distance) if by else self.alpha

    def painted(self, coverage: Plane | None, paint: Paint, box: Box | None = None) -> Pixels:
        pixels = np.zeros_like(self.body)
        canvas, brush = canvas_on(pixels), fill_paint(paint, box or self.placed.box, 1, self.scale)
        if coverage is not None and isinstance(paint, Color):
            canvas.drawImage(stencil_of(coverage), 0, 0, paint=brush)
            return pixels
        canvas.setMatrix(skia_matrix(self.matrix))
        canvas.drawPaint(brush)
        return pixels if coverage is None else masked(pixels, coverage)

    def coats(self, kinds: Collection[type] = ORDER) -> Iterator[Coat]:
        listed = as_stacked(self.placed.layer.effects)
        for kind in (kind for kind in ORDER if kind in kinds):
            for effect in (one for one in listed if type(one) is kind):
                if isinstance(effect, fx.Bevel):
                    yield from self.bevel(effect)
                elif isinstance(effect, fx.OutlineEffect) and effect.traced:
                    yield from self.traced(effect)
                else:
                    yield from (Coat(side, paint, effect.blend, effect.opacity) for side, paint in self.paints(effect))

    def paints(self, effect: fx.Effect) -> Iterator[tuple[Side, Pixels]]:
        match effect:
            case fx.DropShadow():
                yield "outside", self.beyond_outline(effect, self.drop_shadow(effect))
            case fx.OuterGlow():
                yield (
                    "outside",
                    self.beyond_outline(effect, self.tinted(effect, self.soft(effect, self.growth(effect)))),
                )
            case fx.InnerShadow():
                yield "inside", self.tinted(effect, ~self.soft(effect, -effect.spread, effect.dx, effect.dy))
            case fx.InnerGlow():
                yield "inside", self.tinted(effect, ~self.soft(effect, -effect.spread))
            case fx.Satin():
                yield "inside", self.satin(effect)
            case fx.Overlay():
                yield "inside", self.painted(None, effect.paint)
            case fx.LongShadow():
                yield "outside", self.painted(self.swept(effect), effect.color)
            case fx.OutlineEffect() if effect.width > 0:
                outer = effect.outer_width
                box = self.placed.box.grown(outer)
                whole = self.filled if effect.from_faintest else self
                if outer:
                    yield "outside", self.painted(whole.grown(outer), effect.paint, box)
                if outer < effect.width:
                    band = ~self.grown(outer - effect.width)
                    band = band if whole is self else np.maximum(band, (whole.alpha > self.alpha) * np.uint8(255))
                    yield "inside", self.painted(band, effect.paint, box)

    def traced(self, outline: fx.OutlineEffect) -> Iterator[Coat]:
        paint = outline.paint
        for side, band in self.tracing.bands(outline) if outline.width > 0 else ():
            if outline.knocks_out:
                yield Coat(side, np.dstack([band] * 4), "normal", 1, erases=True)
            if outline.across and isinstance(paint, Gradient):
                pixels = masked(looked_up(self.tracing.depth(outline), to_bytes(ramp(paint.stops, LEVELS))), band)
            else:
                pixels = self.painted(band, paint, self.placed.box.grown(outline.outer_width))
            yield Coat(side, pixels, outline.blend, outline.opacity)

    def beyond_outline(self, effect: fx.SoftEffect, pixels: Pixels) -> Pixels:
        """In Photoshop, a shadow does not show through an outline, however faint that is."""
        reach = 0 if effect.outlined else outline_reach(self.placed)
        return masked(pixels, ~self.grown(reach)) if reach else pixels

    def growth(self, effect: fx.SoftEffect) -> float:
        return effect.spread + effect.outlined * outline_reach(self.placed)

    def soft(self, effect: fx.SoftEffect, growth: float = 0, dx: float = 0, dy: float = 0) -> Plane:
        return shifted(softened(self.grown(growth), effect.blur * self.scale), dx * self.scale, dy * self.scale)

    def tinted(self, effect: fx.SoftEffect, falloff: Plane) -> Pixels:
        if not isinstance(effect, fx.Glow):
            return self.painted(contoured(falloff, effect), effect.color)
        falloff = contoured(times(falloff, effect.intensity), effect)
        if isinstance(effect, fx.InnerGlow) and effect.source == "center":
            falloff = ~falloff
        if not effect.stops:
            return self.painted(falloff, effect.color)
        return looked_up(falloff, to_bytes(ramp(effect.stops, 1 - LEVELS) * np.minimum(1, 16 * LEVELS)[:, None]))

    def drop_shadow(self, shadow: fx.DropShadow) -> Pixels:
        layer, fill, sigma = self.placed.layer, flat_color(self.placed), shadow.blur * self.scale
        changed = layer.filters or layer.masks or layer.distortion or shadow.contour
        placed = self.placed if not (growth := self.growth(shadow)) else grown_box(self.placed, growth)
        if changed or not placed or not fill or fill.alpha < 1 or sigma > WIDEST_MASK_FILTER:
            return self.tinted(shadow, self.soft(shadow, growth, shadow.dx, shadow.dy))
        offset = Matrix(e=shadow.dx * self.scale, f=shadow.dy * self.scale)
        return blurred_path(placed, offset @ self.matrix, shadow.color, sigma, self.body.shape)

    def satin(self, satin: fx.Satin) -> Pixels:
        one, other = (contoured(self.soft(satin, 0, way * satin.dx, way * satin.dy), satin) for way in (1, -1))
        difference = np.maximum(one, other) - np.minimum(one, other)
        return self.painted(~difference if satin.invert else difference, satin.color)

    def swept(self, shadow: fx.LongShadow) -> Plane:
        """The shape dragged along a line, by doubling the length covered at each step."""
        length, turn = shadow.length * self.scale, math.radians(shadow.angle)
        trail, covered = self.grown(outline_reach(self.placed)).astype(np.float32), 0.0
        while covered < min(length, 2 * max(trail.shape)):
            step = min(max(covered, 1), length - covered)
            moved = shifted(to_bytes(trail / 255), step * math.cos(turn), step * math.sin(turn))
            trail, covered = np.maximum(trail, moved - np.float32(shadow.fade * 255 * step / length)), covered + step
        return to_bytes(trail / 255)

    def bevel(self, bevel: fx.Bevel) -> Iterator[Coat]:
        import cv2

        size = max(bevel.size * self.scale, 1e-3)
        low, high = {"inner": (0, size), "outer": (-size, 0)}.get(bevel.style, (-size / 2, size / 2))
        if bevel.technique == "smooth":  # the slope is the shape's own edge, blurred
            height, blur = self.alpha * np.float32(1.15 * max(-low, high) / 255), 0.42 * max(-low, high)
        else:
            height, blur = np.clip(-self.distance, low - (low == 0), high + (high == 0)), 0.8
        rounding = min(math.hypot(blur, bevel.soften * self.scale), 100)
        height = rounded(height * bevel.depth, rounding)
        across, down = (cv2.Sobel(height, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        turn, rise = math.radians(bevel.angle), math.radians(bevel.altitude)
        level = math.sin(rise)
        facing = (down * math.sin(turn) - across * math.cos(turn)) * math.cos(rise)
        steepness = np.hypot(np.hypot(across, down), 1)
        sides: dict[Side, bool] = {"outside": bevel.style != "inner", "inside": bevel.style != "outer"}
        for side in (side for side, shown in sides.items() if shown):
            lit = (level + (-facing if (side, bevel.style) == ("outside", "pillow") else facing)) / steepness
            shade, shine = to_bytes(1 - lit / max(level, 0.01)), to_bytes((lit - level) / max(1 - level, 0.01))
            yield Coat(side, self.painted(shade, bevel.shadow), bevel.blend, bevel.opacity)
            yield Coat(side, self.painted(shine, bevel.highlight), bevel.highlight_blend, bevel.opacity)


def rounded(height: Floats, sigma: float) -> Floats:
    """A Gaussian blur. A wide one is four box blurs, whose cost does not grow with their width."""
    import cv2

    if sigma <= WIDEST_KERNEL:
        return np.asarray(cv2.GaussianBlur(height, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE))
    side = int(math.sqrt(3) * sigma) | 1
    result = np.pad(height, 2 * side, "edge")
    for _ in range(4):
        result = np.asarray(cv2.blur(result, (side, side)))
    return result[2 * side : -2 * side, 2 * side : -2 * side]


def contoured(falloff: Plane, effect: fx.SoftEffect) -> Plane:
    if not effect.contour:
        return falloff
    inputs, outputs = zip(*effect.contour, strict=True)
    table = to_bytes(np.interp(LEVELS, inputs, outputs))
    table[0] = 0
    return table[falloff]
