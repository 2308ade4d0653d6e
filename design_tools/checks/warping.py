"""Where glyphs lie once their layer, or a group around it, is warped."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import skia

from design_tools.document.distortions import Distortion
from design_tools.document.geometry import Box, Matrix
from design_tools.layout.placed import OnPage
from design_tools.render.distortion import distorted
from design_tools.render.glyphs import run_font
from design_tools.text.block import GlyphRun, TextBlock
from design_tools.text.caches import kept_by_length
from design_tools.vector.contours import Points, along, contours_of, cubic_of

STEPS = np.linspace(0, 1, 7)[1:]  # straight edges are divided too, since they bend


class Bend(NamedTuple):
    distortion: Distortion
    box: Box
    matrix: Matrix  # the warped layer's space to the page's


class WarpedGlyph(NamedTuple):
    run: GlyphRun
    rings: list[Points]  # on the page

    def box(self, matrix: Matrix) -> Box:
        points = mapped(matrix, np.concatenate(self.rings))
        return Box(*map(float, (points.real.min(), points.imag.min(), np.ptp(points.real), np.ptp(points.imag))))

    def path(self) -> skia.Path:
        path = skia.Path()
        for ring in self.rings:
            path.addPoly([(point.real, point.imag) for point in ring.tolist()], True)
        return path


def bends_of(layers: Iterable[OnPage]) -> tuple[Bend, ...]:
    return tuple(Bend(one.layer.distortion, one.placed.box, one.matrix) for one in layers if one.layer.distortion)


def mapped(matrix: Matrix, points: Points) -> Points:
    a, b, c, d, e, f = matrix
    return points.real * complex(a, b) + points.imag * complex(c, d) + complex(e, f)


def rings_of(run: GlyphRun, glyph: int) -> list[Points]:
    """An emoji has no outline, so its square stands for it."""
    outline = (
        skia.Path.Rect((0, -0.9 * run.size, run.size, run.size)) if run.face.is_color else run_font(run).getPath(glyph)
    )
    contours = contours_of(outline) if outline else []
    return [np.concatenate([along(cubic_of(*pair), STEPS) for pair in contour.pairs()]) for contour in contours]


@kept_by_length(lambda glyphs: 20 * len(glyphs))
def warped_glyphs(block: TextBlock, matrix: Matrix, bends: tuple[Bend, ...]) -> list[WarpedGlyph]:
    """`bends` are outermost first."""
    shapes: dict[Hashable, list[Points]] = {}
    flat = []
    for run in block.runs:
        for glyph, position in zip(run.glyphs, run.positions, strict=True):
            if (key := (run.face, run.size, glyph)) not in shapes:
                shapes[key] = rings_of(run, glyph)
            if rings := [mapped(matrix @ run.matrix, ring + complex(*position)) for ring in shapes[key]]:
                flat.append(WarpedGlyph(run, rings))
    if not (rings := [ring for one in flat for ring in one.rings]):
        return []
    points = np.concatenate(rings)
    for bend in reversed(bends):
        local = mapped(bend.matrix.inverse(), points)
        xs, ys = distorted(bend.distortion, bend.box, local.real, local.imag)
        points = mapped(bend.matrix, xs + 1j * ys)
    bent = iter(np.split(points, np.cumsum([len(ring) for ring in rings])))
    return [WarpedGlyph(one.run, [next(bent) for _ in one.rings]) for one in flat]
