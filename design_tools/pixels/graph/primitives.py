"""One primitive's pixels over an area."""

import math
from typing import NamedTuple, assert_never

import numpy as np
import skia

from design_tools.document import filter_graph as fe
from design_tools.document.geometry import Box, Matrix, Point, translation
from design_tools.document.paint import ImageFill
from design_tools.limits import MAX_LENGTH
from design_tools.pixels.graph.levels import color_rows, transfer_table
from design_tools.pixels.graph.lighting import lit
from design_tools.pixels.graph.neighbours import blurred, convolved, displaced, morphed, warped
from design_tools.pixels.graph.plan import MOST_OCTAVES, Plan, carried, is_level, joined
from design_tools.pixels.graph.results import CLEAR, TO_LINEAR, TO_SRGB, Result, laid, recolored, stacked, through
from design_tools.pixels.planes import alpha_of
from design_tools.render.paints import fill_paint
from design_tools.render.surface import Patch, Pixels, blank, canvas_on, image_of, skia_matrix, skia_rect, stencil_of

OPERATORS = {"in": "SrcIn", "out": "SrcOut", "atop": "SrcATop", "xor": "Xor", "lighter": "Plus"}


class Task(NamedTuple):
    plan: Plan
    number: int
    area: Box  # whole pixels

    def result(self, pixels: Pixels, is_linear: bool | None) -> Result:
        return Result(Patch(pixels, int(self.area.x), int(self.area.y)), is_linear)

    def in_pixels(self, lengths: Point) -> Point:
        a, b, c, d = self.plan.matrix[:4]
        return lengths[0] * math.hypot(a, b), lengths[1] * math.hypot(c, d)

    def edge(self, name: fe.Input) -> Box:
        """The whole pixels of a subregion, as far as the filter's region lets it reach."""
        subregions = self.plan.subregions
        return Box(*self.plan.matrix.box(subregions[name].overlap(subregions["SourceGraphic"])).whole_pixels())

    def painted(self, paint: skia.Paint, box: Box | None = None) -> Pixels:
        canvas = canvas_on(pixels := blank(self.area).pixels)
        canvas.setMatrix(skia_matrix(translation(-self.area.x, -self.area.y) @ self.plan.matrix))
        if box:
            canvas.drawRect(skia_rect(box), paint)
        else:
            canvas.drawPaint(paint)
        return pixels


def performed(task: Task, inputs: list[Result]) -> Result:
    """The result may reach beyond the task's area."""
    plan, area, step = task.plan, task.area, task.plan.graph.primitives[task.number - 1]
    linear, first = step.color_interpolation_filters == "linearRGB", inputs[0] if inputs else CLEAR
    match step:
        case fe.FeFlood():
            return task.result(task.painted(fill_paint(step.flood_color, area)), False)
        case fe.FeImage():
            box = plan.subregions[task.number]
            paint = fill_paint(ImageFill(picture=step.picture, fit="stretch"), box, 1, plan.matrix.scale)
            return task.result(task.painted(paint, box), False)
        case fe.FeTurbulence():
            return task.result(task.painted(skia.Paint(Shader=noise(step, plan.subregions[task.number]))), linear)
        case fe.FeColorMatrix():
            return each_pixel(task, first, skia.ColorFilters.Matrix(color_rows(step)), linear)
        case fe.FeComponentTransfer():
            tables = skia.TableColorFilter.MakeARGB(*map(transfer_table, (step.a, step.r, step.g, step.b)))
            return each_pixel(task, first, tables, linear)
        case fe.FeMerge():
            return stacked(inputs, area, linear)
        case fe.FeBlend() | fe.FeComposite():
            return combined(task, step, first, inputs[1], linear)
        case fe.FeOffset():
            return shifted(first, step, plan.matrix)
        case fe.FeGaussianBlur():
            around = surround(task, first, step)
            pixels = blurred(first.over(around, linear), task.in_pixels(step.std_deviation))
            return task._replace(area=around).result(pixels, None if first.is_linear is None else linear)
        case fe.FeDropShadow():
            return stacked([shadow_of(task, first, step), first], area, linear)
        case fe.FeMorphology():  # the darkest and the lightest are the same pixels in either space
            around = surround(task, first, step)
            pixels = morphed(first.over(around), step, task.in_pixels(step.radius))
            return task._replace(area=around).result(pixels, first.is_linear)
        case fe.FeDisplacementMap():
            guide = task.result(inputs[1].over(area, linear), linear).patch
            return task.result(displaced(first.patch, guide, step, plan.matrix), first.is_linear)
        case fe.FeConvolveMatrix():
            around = task.edge(step.inputs[0])
            around = around if step.edge_mode == "wrap" else around.overlap(carried(area, step, plan.matrix))
            return task._replace(area=around).result(convolved(first.over(around, linear), step), linear)
        case fe.FeDiffuseLighting() | fe.FeSpecularLighting():
            around = area.grown(1).overlap(task.edge(task.number))
            surface = np.pad(first.over(around), ((1, 1), (1, 1), (0, 0)), "edge")  # the edge is not a cliff
            around = around.grown(1)
            pixels = lit(surface, step, translation(-around.x, -around.y) @ plan.matrix)
            return task._replace(area=around).result(pixels, linear)
        case fe.FeTile():
            return tiled(task, first, task.edge(step.inputs[0]))
        case _:
            assert_never(step)


def surround(task: Task, source: Result, step: fe.Primitive) -> Box:
    """The area, with as much of the source as can reach it."""
    near = carried(task.area, step, task.plan.matrix, -1).overlap(source.patch.box)
    return Box(*joined([task.area, near]).whole_pixels())


def noise(step: fe.FeTurbulence, subregion: Box) -> skia.Shader:
    shaders = skia.PerlinNoiseShader
    make = shaders.MakeFractalNoise if step.type == "fractalNoise" else shaders.MakeTurbulence
    tile = (
        skia.ISize(*(min(round(side), MAX_LENGTH) for side in subregion[2:])) if step.stitch_tiles == "stitch" else None
    )
    return make(*step.base_frequency, int(min(step.num_octaves, MOST_OCTAVES)), step.seed, tile)


def each_pixel(task: Task, source: Result, change: skia.ColorFilter, linear: bool) -> Result:
    """The changes of space are made in the same pass, so that nothing is rounded between them."""
    if source.is_linear not in (None, linear):
        change = skia.ColorFilters.Compose(change, TO_LINEAR if linear else TO_SRGB)
    change = skia.ColorFilters.Compose(TO_SRGB, change) if linear else change
    return task.result(recolored(source.over(task.area), change), False)


def combined(task: Task, step: fe.FeBlend | fe.FeComposite, top: Result, bottom: Result, linear: bool) -> Result:
    way, area = step.mode if isinstance(step, fe.FeBlend) else step.operator, task.area
    if way in ("normal", "over"):
        return stacked([bottom, top], area, linear)
    space = None if way in ("in", "out") else linear  # these mix no colours
    above, below = top.over(area, space), bottom.over(area, space)
    if isinstance(step, fe.FeComposite) and way == "arithmetic":
        factors, under = (step.k1, step.k2, step.k3, step.k4), skia.ImageFilters.Image(image_of(below))
        return task.result(through(above, skia.ImageFilters.Arithmetic(*factors, True, under)), linear)
    mode = getattr(skia.BlendMode, "k" + OPERATORS.get(way, way.title().replace("-", "")))
    return task.result(laid(above, below.copy(), BlendMode=mode), top.is_linear if space is None else linear)


def shifted(source: Result, step: fe.Primitive, matrix: Matrix) -> Result:
    """By whole pixels if they are level, as in Chromium, so that edges stay crisp."""
    (pixels, x, y), (dx, dy) = source.patch, Matrix(*matrix[:4]).point(*step.shift)
    if not is_level(matrix):
        pixels = warped(pixels, translation(dx % 1, dy % 1), Box(0, 0, pixels.shape[1] + 1, len(pixels) + 1))
        dx, dy = dx // 1, dy // 1
    return Result(Patch(pixels, x + math.ceil(dx - 0.5), y + math.ceil(dy - 0.5)), source.is_linear)


def shadow_of(task: Task, source: Result, step: fe.FeDropShadow) -> Result:
    dx, dy = Matrix(*task.plan.matrix[:4]).point(*step.shift)
    blur = fe.FeGaussianBlur(std_deviation=step.std_deviation)
    around = surround(task._replace(area=task.area.moved(-dx, -dy)), source, blur)
    shape = blurred(alpha_of(source.over(around)), task.in_pixels(step.std_deviation))
    shape = warped(shape, translation(around.x + dx - task.area.x, around.y + dy - task.area.y), task.area)
    pixels = blank(task.area).pixels
    canvas_on(pixels).drawImage(stencil_of(shape), 0, 0, paint=fill_paint(step.flood_color, around))
    return task.result(pixels, False)


def tiled(task: Task, source: Result, tile: Box) -> Result:
    if not tile.area:
        return CLEAR
    (x, y, width, height), (left, top, wide, tall), patch = task.area.rounded(), tile.rounded(), source.patch
    rows = (np.arange(y, y + height) - top) % tall + top - patch.y + 1
    columns = (np.arange(x, x + width) - left) % wide + left - patch.x + 1
    framed = np.pad(patch.pixels, ((1, 1), (1, 1), (0, 0)))  # where the tile has no pixels, the clear frame is read
    return task.result(framed.take(rows, 0, mode="clip").take(columns, 1, mode="clip"), source.is_linear)
