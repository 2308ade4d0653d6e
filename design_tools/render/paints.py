"""Fills and strokes."""

import math

import skia

from design_tools.document.color import Color
from design_tools.document.geometry import Box, scaling, translation
from design_tools.document.paint import Gradient, ImageFill, Mesh, Paint, Pattern, Stroke
from design_tools.render.gradients import gradient_shader
from design_tools.render.paths import outline_path
from design_tools.render.picture_paints import image_shader, mesh_shader
from design_tools.render.surface import skia_color, skia_matrix, skia_rect

PRINT_SCALE = 4
CAPS = {"butt": skia.Paint.kButt_Cap, "round": skia.Paint.kRound_Cap, "square": skia.Paint.kSquare_Cap}
JOINS = {"miter": skia.Paint.kMiter_Join, "round": skia.Paint.kRound_Join, "bevel": skia.Paint.kBevel_Join}


def pattern_shader(pattern: Pattern, box: Box, scale: float) -> skia.Shader:
    tile, recorder = Box(0, 0, pattern.width, pattern.height), skia.PictureRecorder()
    scale *= pattern.matrix.scale
    # Recorded near the device's scale, which its own paints are smoothed for. A power of two scales exactly.
    zoom = 2.0 ** round(math.log2(max(scale, 1e-3)))
    enlarged = scaling(zoom, zoom)
    canvas = recorder.beginRecording(skia_rect(enlarged.box(tile)))
    canvas.setMatrix(skia_matrix(enlarged))
    if pattern.background:
        canvas.drawColor(skia_color(pattern.background))
    if pattern.picture:
        canvas.drawPaint(fill_paint(ImageFill(picture=pattern.picture, fit="stretch"), tile, 1, scale))
    for mark in pattern.marks:
        own = Box(0, 0, mark.outline.width, mark.outline.height)
        canvas.setMatrix(skia_matrix(enlarged @ mark.matrix))
        draw_path(canvas, outline_path(mark.outline, own.width, own.height), own, mark.fill, mark.stroke, mark.opacity)
    matrix, repeat = translation(box.x, box.y) @ pattern.matrix @ enlarged.inverse(), skia.TileMode.kRepeat
    return recorder.finishRecordingAsPicture().makeShader(repeat, repeat, skia.FilterMode.kLinear, skia_matrix(matrix))


def fill_paint(paint: Paint, box: Box, opacity: float = 1, scale: float = PRINT_SCALE) -> skia.Paint:
    """`scale` is the device's pixels to the unit, and decides how finely pictures and edges are drawn."""
    match paint:
        case Color():
            result = skia.Paint(AntiAlias=True, Color=skia_color(paint))
            result.setAlphaf(result.getAlphaf() * opacity)
            return result
        case Gradient():
            # Skia has no shader for a gradient without extent, which CSS shows as its last colour.
            shader = gradient_shader(paint, box, max(scale, 1e-3))
            shader = shader or skia.Shaders.Color(skia_color(paint.stops[-1].color))
        case Pattern():
            shader = pattern_shader(paint, box, scale)
        case ImageFill():
            shader = image_shader(paint, box, scale)
        case Mesh():
            shader = mesh_shader(paint, box)
    # `setShader` would copy it by serialising it, which is slow and can lose where a gradient's stops are.
    return skia.Paint(AntiAlias=True, Shader=shader, Alphaf=opacity)


def paint_on(canvas: skia.Canvas, paint: Paint, box: Box, opacity: float) -> skia.Paint:
    if isinstance(paint, Color):
        return fill_paint(paint, box, opacity)
    return fill_paint(paint, box, opacity, scale_of(canvas))


def scale_of(canvas: skia.Canvas) -> float:
    return max(float(canvas.getTotalMatrix().mapRadius(1)), 1e-3)


def stroke_paint(stroke: Stroke, box: Box, opacity: float = 1, scale: float = PRINT_SCALE) -> skia.Paint:
    """Inside and outside strokes are twice as wide, for the caller to clip."""
    result = fill_paint(stroke.paint, box, opacity, scale)
    result.setStyle(skia.Paint.kStroke_Style)
    result.setStrokeWidth(stroke.width * (1 if stroke.align == "center" else 2))
    result.setStrokeCap(CAPS[stroke.cap])
    result.setStrokeJoin(JOINS[stroke.join])
    result.setStrokeMiter(stroke.miter_limit)
    if any(stroke.dash):
        result.setPathEffect(skia.DashPathEffect.Make(stroke.dash * 2, stroke.dash_offset))
    return result


def draw_path(
    canvas: skia.Canvas, path: skia.Path, box: Box, fill: Paint | None, stroke: Stroke | None, opacity: float = 1
) -> None:
    if stroke and stroke.behind_fill:
        draw_stroke(canvas, path, box, stroke, opacity)
    if fill:
        canvas.drawPath(path, paint_on(canvas, fill, box, opacity))
    if stroke and not stroke.behind_fill:
        draw_stroke(canvas, path, box, stroke, opacity)


def draw_stroke(canvas: skia.Canvas, path: skia.Path, box: Box, stroke: Stroke, opacity: float) -> None:
    if stroke.width <= 0:
        return
    canvas.save()
    if stroke.align != "center":
        canvas.clipPath(path, skia.ClipOp.kIntersect if stroke.align == "inside" else skia.ClipOp.kDifference, True)
    scale = PRINT_SCALE if isinstance(stroke.paint, Color) else scale_of(canvas)
    canvas.drawPath(path, stroke_paint(stroke, box, opacity, scale))
    canvas.restore()
