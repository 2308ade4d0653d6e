"""Closing the seam between shapes that touch.

Two smoothed edges that each cover half of a pixel cover only three quarters of it together, so the backdrop shows.
The pixels along a shared edge are therefore painted solid before either shape is drawn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import skia

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Matrix, Outline, Point
from design_tools.document.layers import Frame, Image, Shape
from design_tools.document.memo import memoized
from design_tools.document.paint import Gradient, ImageFill, Paint
from design_tools.drawing.lowering import lower
from design_tools.drawing.tree import Group
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.placed import Placed
from design_tools.render.images import picture_box, shown_box
from design_tools.render.paints import fill_paint
from design_tools.render.paths import layer_path
from design_tools.render.surface import is_opaque, skia_matrix

MOST_SIBLINGS, MOST_IN_A_GROUP, MOST_EDGES = 2_000, 32, 64
NEAR = 0.02  # in the layers' units: edges that are closer than this touch
THINNEST = 1.5  # pixels; a seam's pixels would thicken anything thinner


class Tile(NamedTuple):
    """A filled outline or a picture, with no stroke to hide its edge."""

    placed: Placed
    paint: Paint
    matrix: Matrix  # to the space that it shares with its neighbours

    def holds(self, points: Sequence[Point]) -> list[bool]:
        path, inward = layer_path(self.placed), self.matrix.inverse()
        return [path.contains(*inward.point(x, y)) for x, y in points]

    @property
    def is_opaque(self) -> bool:
        """Asked last, since it reads the picture."""
        return not isinstance(self.paint, ImageFill) or is_opaque(picture_pixels(self.paint.picture, 64, 64))


class Edge(NamedTuple):
    line: Hashable  # the same for all edges on one straight line, or on one curve
    start: float  # along that line
    end: float
    points: tuple[Point, ...]  # from start to end
    tile: Tile


class Seam(NamedTuple):
    points: tuple[Point, ...]
    lower: Tile
    thinnest: float  # of the two tiles
    loose: tuple[bool, ...] = ()  # for each end, that no other seam meets it

    @property
    def ends(self) -> list[Point]:
        return [(round(x, 1), round(y, 1)) for x, y in (self.points[0], self.points[-1])]


def paint_of(placed: Placed) -> Paint | None:
    layer = placed.layer
    if not isinstance(layer, Shape | Frame | Image) or layer.stroke or not placed.box.area:
        return None
    if isinstance(layer, Image):
        is_full = shown_box(layer, placed.box).area > 0.9999 * placed.box.area
        return ImageFill(picture=layer.picture, fit="stretch") if is_full and not layer.retouch else None
    if isinstance(fill := layer.fill, Gradient):
        return fill if all(stop.color.alpha == 1 for stop in fill.stops) else None
    return fill if isinstance(fill, Color) and fill.alpha == 1 else None


def tiles_in(group: Group, parent: Matrix) -> Iterator[Tile]:
    if group.opacity < 1 or group.blend != "normal" or group.is_reworked or group.masks:
        return
    matrix = parent @ group.placed.matrix
    if paint := paint_of(group.placed):
        yield Tile(group.placed, paint, matrix)
    elif not group.clip and len(group.children) <= MOST_IN_A_GROUP:
        for child in group.children:
            yield from tiles_in(child, matrix)


def sides_of(placed: Placed) -> Iterator[list[Point]]:
    """The straight and curved pieces of a layer's outline, each with its control points."""
    layer, (x, y, width, height) = placed.layer, placed.box
    if isinstance(layer, Shape) and isinstance(layer.form, Outline):
        first = last = (0.0, 0.0)
        for verb, points in layer.form.segments(width, height) if len(layer.form.verbs) <= MOST_EDGES else ():
            yield [last, *(points if verb in "LQC" else [first])]  # a fill closes every subpath
            first = points[0] if verb == "M" else first
            last = points[-1] if points else first
        yield [last, first]
    elif isinstance(layer, Frame | Image) or (isinstance(layer, Shape) and layer.form == "rectangle"):
        right, bottom = x + width, y + height
        top_left, top_right, bottom_right, bottom_left = layer.radius
        for at, before, after in ((y, top_left, top_right), (bottom, bottom_left, bottom_right)):
            yield [(x + before, at), (right - after, at)] if before + after < width else []
        for at, before, after in ((x, top_left, bottom_left), (right, top_right, bottom_right)):
            yield [(at, y + before), (at, bottom - after)] if before + after < height else []


def edge_of(side: list[Point], tile: Tile) -> Edge:
    a, b, c, d, e, f = tile.matrix
    points = [(a * x + c * y + e, b * x + d * y + f) for x, y in side]
    (x0, y0), (x1, y1) = points[0], points[-1]
    if (round(x1 - x0, 2), y1 - y0) < (0, 0):
        points, x0, y0, x1, y1 = points[::-1], x1, y1, x0, y0
    if len(points) > 2:
        return Edge(tuple((round(x, 1), round(y, 1)) for x, y in points), 0, 1, tuple(points), tile)
    length = math.hypot(x1 - x0, y1 - y0) or 1
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    # The odd offset keeps round coordinates away from the borders between one line and the next.
    line = round(math.atan2(dy, dx), 3), round((x0 * dy - y0 * dx) / NEAR + 0.137)
    return Edge(line, x0 * dx + y0 * dy, x1 * dx + y1 * dy, tuple(points), tile)


@memoized
def edges_of(placed: Placed) -> list[Edge]:
    """In its parent's space."""
    tiles = tiles_in(lower(placed), IDENTITY)
    return [edge_of(side, tile) for tile in tiles for side in sides_of(tile.placed) if len(set(side)) > 1]


def seams_between(groups: Sequence[Group]) -> dict[int, list[Seam]]:
    """By the place in `groups` of the lower of the two."""
    lines, seams = defaultdict[Hashable, list[tuple[Edge, int]]](list), defaultdict[int, list[Seam]](list)
    for at, group in enumerate(groups if len(groups) > 1 else ()):
        for edge in edges_of(group.placed):
            lines[edge.line].append((edge, at))
    for edges in (edges for edges in lines.values() if len(edges) > 1):
        reaching: list[tuple[Edge, int]] = []
        for edge, at in sorted(edges, key=lambda pair: pair[0].start):
            reaching = [pair for pair in reaching[-MOST_IN_A_GROUP:] if pair[0].end > edge.start + NEAR]
            for other, other_at in reaching:
                if other_at != at and (seam := seam_of(other, edge, other_at < at)):
                    seams[min(at, other_at)].append(seam)
            reaching.append((edge, at))
    meeting = Counter(end for some in seams.values() for seam in some for end in seam.ends)
    return {
        at: [seam._replace(loose=tuple(meeting[end] == 1 for end in seam.ends)) for seam in some]
        for at, some in seams.items()
    }


def seam_of(first: Edge, second: Edge, is_first_lower: bool) -> Seam | None:
    """None unless their tiles lie on opposite sides of what the edges share."""
    points = (*second.points[:-1], (first if first.end < second.end else second).points[-1])
    chord = points
    while len(chord) > 2:  # de Casteljau's steps leave the tangent at the middle
        chord = tuple(((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in pairwise(chord))
    (x0, y0), (x1, y1) = chord
    x, y, dx, dy = (x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0
    step = 5 * NEAR / (math.hypot(dx, dy) or 1)
    probes = (x - dy * step, y + dx * step), (x + dy * step, y - dx * step)
    one, other = first.tile.holds(probes), second.tile.holds(probes)
    if one[0] == one[1] or other != one[::-1] or not (first.tile.is_opaque and second.tile.is_opaque):
        return None
    thinnest = min(min(edge.tile.placed.box[2:]) * edge.tile.matrix.scale for edge in (first, second))
    return Seam(points, (first if is_first_lower else second).tile, thinnest)


def close_seams(canvas: skia.Canvas, seams: list[Seam], parent: Matrix) -> None:
    """Paints just the pixels that each seam passes through, in the paint of its lower tile."""
    for points, (placed, paint, matrix), thinnest, loose in seams:
        if thinnest * parent.scale < THINNEST:
            continue
        onto_device, inward, path = parent @ matrix, matrix.inverse(), skia.Path()
        first, *rest = (inward.point(*point) for point in points)
        path.moveTo(*first)
        (path.lineTo, path.quadTo, path.cubicTo)[len(rest) - 1](*(value for point in rest for value in point))
        (x0, y0), (x1, y1) = parent.point(*points[0]), parent.point(*points[-1])
        across = (abs(x1 - x0) + abs(y1 - y0)) / math.hypot(x1 - x0, y1 - y0) if len(rest) == 1 else math.sqrt(2)
        if any(loose):  # such an end is on the outline of the two, where a solid pixel would stick out
            measure, trim = skia.PathMeasure(path, False, onto_device.scale), (across - 0.51) / onto_device.scale
            measure.getSegment(trim * loose[0], measure.getLength() - trim * loose[1], path := skia.Path(), True)
        box = picture_box(placed.layer, placed.box) if isinstance(placed.layer, Image) else placed.box
        pen = fill_paint(paint, box, 1, onto_device.scale)
        pen.setAntiAlias(False)
        pen.setStyle(skia.Paint.kStroke_Style)
        pen.setStrokeWidth(across / onto_device.scale)
        canvas.setMatrix(skia_matrix(onto_device))
        canvas.drawPath(path, pen)
