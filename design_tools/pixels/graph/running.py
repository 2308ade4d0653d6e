"""A whole graph, at the size of the pixels that are asked for."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import skia

from design_tools.document import filter_graph as fe
from design_tools.document.filter_graph import SOURCES, FilterGraph, Input
from design_tools.document.geometry import Box, Matrix, scaling, translation
from design_tools.pixels.graph.neighbours import warped
from design_tools.pixels.graph.plan import Plan, afford, areas_for, is_level, joined, plan_of, work_of
from design_tools.pixels.graph.primitives import Task, performed
from design_tools.pixels.graph.results import CLEAR, Result
from design_tools.pixels.stage import Stage
from design_tools.render.cache import remembered
from design_tools.render.surface import Patch, Pixels, blank, canvas_on, cropped, skia_matrix, skia_rect

LARGEST_KEPT = 4_000_000  # pixels
LARGEST_SURROUND = 24_000_000  # pixels; if a small view needs more than this, it is drawn coarsely and enlarged
LONGEST_SIDE = 32_000  # OpenCV's limit
AXIAL = fe.FeMorphology, fe.FeConvolveMatrix, fe.FeTile, fe.Lighting


class Content(NamedTuple):
    """What is filtered. Each function takes the matrix from the layer's space to the pixels."""

    ink: Callable[[Matrix], Box]
    drawn: Callable[[Matrix, Box], Pixels]  # over an area whose corner is 0, 0


def graph_over(pixels: Pixels, graph: FilterGraph, stage: Stage) -> Pixels:
    """For pixels that cannot be drawn again, such as an adjustment layer's backdrop."""
    area, back = Patch(pixels, 0, 0).box, stage.matrix.inverse()
    content = Content(lambda to: (to @ back).box(area), lambda to, size: warped(pixels, to @ back, size))
    return graph_pixels(graph, content, stage, area)


def graph_pixels(graph: FilterGraph, content: Content, stage: Stage, area: Box) -> Pixels:
    """Primitives that work along the filter's axes are drawn upright, and their result is then turned."""
    space = stage.matrix @ graph.matrix
    if space.scale < 1e-9:
        return blank(area).pixels
    upright = scaling(math.hypot(*space[:2]), math.hypot(*space[2:4])) @ graph.matrix.inverse()
    matrix = stage.matrix if suits(graph, space) else upright
    while True:
        plan, onward = plan_of(graph, stage.box, matrix, content.ink(matrix)), stage.matrix @ matrix.inverse()
        wanted = area if matrix is stage.matrix else Box(*onward.inverse().box(area).grown(1).whole_pixels())
        whole = joined((areas := areas_for(plan, wanted)).values())
        if whole.area <= max(LARGEST_SURROUND, 4 * area.area) and max(whole[2:]) <= max(LONGEST_SIDE, *area[2:]):
            break
        matrix = scaling(0.5, 0.5) @ matrix
    afford(work_of(plan, areas), "at this size, a filter")
    result = run(
        plan, areas, lambda box: content.drawn(translation(-box.x, -box.y) @ matrix, box.moved(-box.x, -box.y))
    )
    if matrix is stage.matrix:
        return result.over(area, False)
    return warped(result.over(box := result.patch.box, False), onward @ translation(box.x, box.y), area)


def suits(graph: FilterGraph, space: Matrix) -> bool:
    """Whether the primitives can work on the pixels as they lie, which keeps edges crisp."""
    a, b, c, d = space[:4]
    if is_level(space) and min(a, d) > 0:
        return True
    keeps_angles = min(abs(a - d) + abs(b + c), abs(a + d) + abs(b - c)) < space.scale / 100
    return keeps_angles and not any(isinstance(one, AXIAL) or len(set(one.spread)) > 1 for one in graph.primitives)


def run(plan: Plan, areas: dict[Input, Box], draw: Callable[[Box], Pixels]) -> Result:
    """Results that owe nothing to the layer, such as noise, are kept, so that editing the layer does not redo them."""
    steps, results = plan.graph.primitives, dict[Input, Result]()
    if (area := joined(areas[name] for name in SOURCES if name in areas)).area:
        source = cut(Result(Patch(draw(area), int(area.x), int(area.y)), False), plan, "SourceGraphic", area)
        results["SourceGraphic"] = source
        if "SourceAlpha" in areas:
            shape = (source.over(area).view("<u4") & np.uint32(0xFF000000)).view(np.uint8)
            results["SourceAlpha"] = Result(Patch(shape, int(area.x), int(area.y)))
    last_read = {name: number for number, step in enumerate(steps, 1) for name in step.inputs}
    keys: dict[Input, object] = {}
    for number, step in enumerate(steps, 1):
        if number not in areas:
            continue
        task = Task(plan, number, areas[number])
        make = partial(performed, task, [results.get(name, CLEAR) for name in step.inputs])
        if len(step.inputs) < 2 and all(name in keys for name in step.inputs) and task.area.area <= LARGEST_KEPT:
            edges = plan.subregions[number], plan.subregions["SourceGraphic"]
            keys[number] = step, plan.matrix, task.area, edges, *(keys[name] for name in step.inputs)
            make = partial(remembered, keys[number], make, lambda kept: kept.patch.pixels.nbytes)
        results[number] = cut(make(), plan, number, task.area)
        for name in step.inputs:
            if last_read[name] == number:
                results.pop(name, None)
    return results.get(len(steps), CLEAR)


def cut(result: Result, plan: Plan, name: Input, area: Box) -> Result:
    """To its area, which on level pixels lies within its subregion already."""
    patch, edge = cropped(result.patch, area), plan.subregions[name].overlap(plan.subregions["SourceGraphic"])
    if not patch.pixels.size:
        return CLEAR
    if plan.graph.region and not is_level(plan.matrix) and not edge.contains(plan.matrix.inverse().box(patch.box)):
        patch, outside = patch._replace(pixels=patch.pixels.copy()), skia.Path.Rect(skia_rect(edge))
        outside.toggleInverseFillType()
        canvas = canvas_on(patch.pixels)
        canvas.setMatrix(skia_matrix(translation(-patch.x, -patch.y) @ plan.matrix))
        canvas.drawPath(outside, skia.Paint(AntiAlias=True, BlendMode=skia.BlendMode.kClear))
    return Result(patch, result.is_linear)
