"""Areas: what a layer covers, and their unions, differences and offsets."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.document.color import BLACK
from design_tools.document.geometry import Box, Matrix, scaling, translation, union
from design_tools.document.layers import Frame, Image, Shape
from design_tools.document.paint import Stroke
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed
from design_tools.limits import within
from design_tools.render.glyphs import decoration_path, run_path
from design_tools.render.paints import stroke_paint
from design_tools.render.paths import layer_path
from design_tools.render.surface import skia_matrix
from design_tools.vector.contours import Contour, contours_of, divided, evenly, flattened, path_of, polygon
from design_tools.vector.outlines import tight_box, transformed

Operation = Literal["unite", "subtract", "intersect", "exclude"]
Join = Literal["miter", "round", "bevel"]
OPERATIONS = {
    "unite": (skia.kUnion_PathOp, np.logical_or),
    "subtract": (skia.kDifference_PathOp, np.greater),
    "intersect": (skia.kIntersect_PathOp, np.logical_and),
    "exclude": (skia.kXOR_PathOp, np.logical_xor),
}
MAX_SEGMENTS = 20_000
PROOF_SIDE = 192


def combined(one: skia.Path, other: skia.Path, operation: Operation) -> skia.Path:
    """Skia now and then fails on curves that touch, even silently, so each answer is checked against pixels."""
    within(one.countVerbs() + other.countVerbs(), MAX_SEGMENTS, "points to combine; use simplify_path first")
    box = union(tight_box(path) for path in (one, other) if not path.isEmpty())
    if not box.area:
        return skia.Path()
    code, logic = OPERATIONS[operation]
    first, second = coverage(one, box), coverage(other, box)
    certain = np.isin(first, (0, 255)) & np.isin(second, (0, 255))
    expected = logic(first > 0, second > 0)[certain] * 255
    for a, b, matrix in attempts(one, other, box):
        try:
            result = transformed(skia.Op(a, b, code), matrix.inverse())
        except RuntimeError:
            continue
        if (np.abs(coverage(result, box)[certain] - expected) > 160).sum() < 2:
            return result
    raise DesignError("these outlines are too tangled to combine; use simplify_path, or move one slightly")


def attempts(one: skia.Path, other: skia.Path, box: Box) -> Iterator[tuple[skia.Path, skia.Path, Matrix]]:
    """The operands at other sizes, where rounding falls differently; then with curves cut up; then as polygons."""
    fineness = min(96, 4 * MAX_SEGMENTS // (one.countVerbs() + other.countVerbs()))
    for side, recast in (
        (1024, None),
        (777, None),
        (1024, cut_up),
        (3001, cut_up),
        (1024, polygonal),
        (1931, polygonal),
    ):
        zoom = side / max(box.width, box.height)
        matrix = scaling(zoom, zoom) @ translation(-box.x, -box.y)
        a, b = transformed(one, matrix), transformed(other, matrix)
        if recast:
            a, b = (path_of([recast(contour, fineness) for contour in contours_of(path)], path) for path in (a, b))
        yield a, b, matrix


def cut_up(contour: Contour, _: int) -> Contour:
    knots = [contour.knots[0]]
    for _start, end in contour.pairs():
        knots[-1:] = divided(knots[-1], end, 0.43)
    return Contour(knots, False)  # it ends where it began, and an area is filled as if closed


def polygonal(contour: Contour, steps: int) -> Contour:
    return polygon(flattened(contour, steps).round(3))


def coverage(path: skia.Path, box: Box) -> np.ndarray:
    pixels = np.zeros((PROOF_SIDE, PROOF_SIDE), np.uint8)
    canvas = skia.Canvas(pixels, colorType=skia.kAlpha_8_ColorType)
    canvas.concat(skia_matrix(scaling(PROOF_SIDE / box.width, PROOF_SIDE / box.height) @ translation(-box.x, -box.y)))
    canvas.drawPath(path, skia.Paint(AntiAlias=True))
    return pixels


def united(paths: Sequence[skia.Path]) -> skia.Path:
    """One area without overlaps."""
    if len(paths) < 2:
        return combined(paths[0], skia.Path(), "unite") if paths else skia.Path()
    middle = len(paths) // 2
    return combined(united(paths[:middle]), united(paths[middle:]), "unite")


def stroked(path: skia.Path, stroke: Stroke) -> skia.Path:
    """What the stroke paints, as contours that may overlap. An inside or outside one is not yet cut to its side."""
    area, box = skia.Path(), tight_box(path)
    if stroke.width > 0:
        fineness = max(4, 1000 / max(box.width, box.height, stroke.width))
        stroke_paint(replace(stroke, paint=BLACK), box).getFillPath(path, area, None, fineness)
    return area


def stroke_area(path: skia.Path, stroke: Stroke) -> skia.Path:
    if stroke.align == "center":
        return united([stroked(path, stroke)])
    return combined(stroked(path, stroke), path, "intersect" if stroke.align == "inside" else "subtract")


def offset(area: skia.Path, distance: float, join: Join = "round") -> skia.Path:
    """The area grown on every side, or shrunk by a negative distance."""
    clean = united([area])
    edge = stroked(clean, Stroke(paint=BLACK, width=2 * abs(distance), join=join, miter_limit=10))
    result = combined(clean, edge, "unite" if distance > 0 else "subtract")
    if not distance or result.isEmpty():
        return result
    rim = np.concatenate([evenly(flattened(contour), abs(distance) / 8, 2_000) for contour in contours_of(clean)])

    def is_wanted(contour: Contour) -> bool:
        # A stroke that is wider than a curve's radius folds over, and leaves false outlines too near the old one.
        is_true = np.abs(evenly(flattened(contour), 0, 24)[:, None] - rim).min(1).max() > 0.99 * abs(distance)
        # A hole that has all but closed would be a speck in print, and a snag for a cutter.
        return bool(is_true) and max(tight_box(path_of([contour]))[2:]) > distance / 2

    return path_of(filter(is_wanted, contours_of(result)), result)


def is_line(placed: Placed) -> bool:
    """True of an open path with no fill, which has only its stroke to offer as an area."""
    layer = placed.layer
    return isinstance(layer, Shape) and not layer.fill and not all(c.closed for c in contours_of(layer_path(placed)))


def silhouette(placed: Placed) -> skia.Path:
    """In local space: the inside of a closed shape, or all that a line, text or group paints. Masks are ignored."""
    if isinstance(placed.layer, Shape) and not is_line(placed):
        return layer_path(placed)
    return painted_area(placed)


def painted_area(placed: Placed) -> skia.Path:
    layer, own = placed.layer, layer_path(placed)
    areas = [transformed(painted_area(child), child.matrix) for child in placed.children if child.layer.visible]
    if isinstance(layer, Frame) and layer.clip:
        areas = [combined(united(areas), own, "intersect")]
    if isinstance(layer, Image) or (isinstance(layer, Shape | Frame) and layer.fill):
        areas.append(own)
    if isinstance(layer, Shape | Frame | Image) and layer.stroke:
        areas.append(stroke_area(own, layer.stroke))
    if placed.text:
        areas += [transformed(run_path(run), run.matrix) for run in placed.text.runs]
        areas += [decoration_path(mark) for mark in placed.text.decorations]
    return united(areas)
