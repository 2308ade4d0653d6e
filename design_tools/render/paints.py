"""Fills and strokes."""

import skia

from design_tools.document.color import Color
from design_tools.document.geometry import Box, rotation, translation
from design_tools.document.gradients import gradient_geometry
from design_tools.document.paint import Gradient, ImageFill, Mesh, Paint, Pattern, Stroke
from design_tools.render.paths import outline_path
from design_tools.render.picture_paints import image_shader, mesh_shader
from design_tools.render.surface import skia_matrix, skia_rect

PRINT_SCALE = 4
SPREADS = {"pad": skia.TileMode.kClamp, "repeat": skia.TileMode.kRepeat, "reflect": skia.TileMode.kMirror}
CAPS = {"butt": skia.Paint.kButt_Cap, "round": skia.Paint.kRound_Cap, "square": skia.Paint.kSquare_Cap}
JOINS = {"miter": skia.Paint.kMiter_Join, "round": skia.Paint.kRound_Join, "bevel": skia.Paint.kBevel_Join}


def skia_color(color: Color) -> int:
    return round(color.alpha * 255) << 24 | color.red << 16 | color.green << 8 | color.blue


def gradient_shader(gradient: Gradient, box: Box) -> skia.Shader | None:
    start, end, start_radius, radius, matrix = gradient_geometry(gradient, box.width, box.height)
    matrix = translation(box.x, box.y) @ matrix
    stops = [skia_color(stop.color) for stop in gradient.stops], [stop.at for stop in gradient.stops]
    if gradient.kind == "conic":
        turned = matrix @ translation(*end) @ rotation((gradient.angle or 0) - 90)
        return skia.GradientShader.MakeSweep(0, 0, *stops, localMatrix=skia_matrix(turned))
    rest = *stops, SPREADS[gradient.spread], 0, skia_matrix(matrix)
    if gradient.kind == "linear":
        return skia.GradientShader.MakeLinear([start, end], *rest)
    return skia.GradientShader.MakeTwoPointConical(start, start_radius, end, radius, *rest)


def pattern_shader(pattern: Pattern, box: Box, scale: float) -> skia.Shader:
    tile, recorder = Box(0, 0, pattern.width, pattern.height), skia.PictureRecorder()
    scale *= pattern.matrix.scale
    canvas = recorder.beginRecording(skia_rect(tile))
    if pattern.background:
        canvas.drawColor(skia_color(pattern.background))
    if pattern.picture:
        canvas.drawPaint(fill_paint(ImageFill(picture=pattern.picture, fit="stretch"), tile, 1, scale))
    for mark in pattern.marks:
        own = Box(0, 0, mark.outline.width, mark.outline.height)
        canvas.setMatrix(skia_matrix(mark.matrix))
        draw_path(canvas, outline_path(mark.outline, own.width, own.height), own, mark.fill, mark.stroke, mark.opacity)
    matrix, repeat = skia_matrix(translation(box.x, box.y) @ pattern.matrix), SPREADS["repeat"]
    return recorder.finishRecordingAsPicture().makeShader(repeat, repeat, skia.FilterMode.kLinear, matrix)


def fill_paint(paint: Paint, box: Box, opacity: float = 1, scale: float = PRINT_SCALE) -> skia.Paint:
    """`scale` is the device's pixels to the unit, and decides how finely a picture is read."""
    match paint:
        case Color():
            result = skia.Paint(AntiAlias=True, Color=skia_color(paint))
            result.setAlphaf(result.getAlphaf() * opacity)
            return result
        case Gradient():
            # Skia has no shader for a gradient without extent, which CSS shows as its last colour.
            shader = gradient_shader(paint, box) or skia.Shaders.Color(skia_color(paint.stops[-1].color))
        case Pattern():
            shader = pattern_shader(paint, box, scale)
        case ImageFill():
            shader = image_shader(paint, box, scale)
        case Mesh():
            shader = mesh_shader(paint, box)
    # `setShader` would copy it by serialising it, which is slow and can lose where a gradient's stops are.
    return skia.Paint(AntiAlias=True, Shader=shader, Alphaf=opacity)


def paint_on(canvas: skia.Canvas, paint: Paint, box: Box, opacity: float) -> skia.Paint:
    if isinstance(paint, Color | Gradient):
        return fill_paint(paint, box, opacity)
    return fill_paint(paint, box, opacity, max(canvas.getTotalMatrix().mapRadius(1), 1e-3))


def stroke_paint(stroke: Stroke, box: Box, opacity: float = 1) -> skia.Paint:
    """Inside and outside strokes are twice as wide, for the caller to clip."""
    result = fill_paint(stroke.paint, box, opacity)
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
    canvas.drawPath(path, stroke_paint(stroke, box, opacity))
    canvas.restore()
