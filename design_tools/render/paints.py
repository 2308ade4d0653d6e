"""Fills and strokes."""

import skia

from design_tools.document.color import Color
from design_tools.document.geometry import Box, rotation, translation
from design_tools.document.gradients import gradient_geometry
from design_tools.document.paint import Gradient, Paint, Stroke
from design_tools.render.surface import skia_matrix

SPREADS = {"pad": skia.TileMode.kClamp, "repeat": skia.TileMode.kRepeat, "reflect": skia.TileMode.kMirror}
CAPS = {"butt": skia.Paint.kButt_Cap, "round": skia.Paint.kRound_Cap, "square": skia.Paint.kSquare_Cap}
JOINS = {"miter": skia.Paint.kMiter_Join, "round": skia.Paint.kRound_Join, "bevel": skia.Paint.kBevel_Join}


def skia_color(color: Color) -> int:
    return round(color.alpha * 255) << 24 | color.red << 16 | color.green << 8 | color.blue


def gradient_shader(gradient: Gradient, box: Box) -> skia.Shader:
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


def fill_paint(paint: Paint, box: Box, opacity: float = 1) -> skia.Paint:
    result = skia.Paint(AntiAlias=True)
    if isinstance(paint, Color):
        result.setColor(skia_color(paint))
    else:
        result.setShader(gradient_shader(paint, box))
    result.setAlphaf(result.getAlphaf() * opacity)
    return result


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
        canvas.drawPath(path, fill_paint(fill, box, opacity))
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
