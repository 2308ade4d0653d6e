"""Paints, shapes and effects as Photoshop's descriptors. Each function gives None for what Photoshop does not have."""

import math
from typing import Any

import skia
from psd_tools.psd import vector
from psd_tools.psd.descriptor import DescriptorBlock, DescriptorBlock2

from design_tools.document import effects as fx
from design_tools.document.color import WHITE, Color
from design_tools.document.geometry import Box, Matrix, Point
from design_tools.document.layers import Shape
from design_tools.document.paint import Gradient, Paint, Stop, Stroke
from design_tools.formats.exporting import ray_of
from design_tools.formats.psd.descriptors import (
    BEVELS,
    BLENDS,
    MULTIPLE,
    POSITIONS,
    SIGMA_PER_SIZE,
    Amount,
    Choice,
    Settings,
    degrees,
    described,
    percent,
    pixels,
)
from design_tools.formats.psd.read_effects import WIDEST
from design_tools.formats.psd.read_paints import WHOLE, half_line
from design_tools.formats.psd.read_shapes import CONTINUES, CORNERS
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.layout.placed import Placed
from design_tools.render.extent import outline_reach
from design_tools.render.paths import layer_path
from design_tools.vector.outlines import between, segments_of, tight_box, transformed

FARTHEST_POINT = 15  # canvas sizes; a path's coordinates are fixed-point numbers
MOST_OF_A_KIND = 10
SOFT_KINDS = {
    fx.DropShadow: "DrSh",
    fx.InnerShadow: "IrSh",
    fx.OuterGlow: "OrGl",
    fx.InnerGlow: "IrGl",
    fx.Satin: "ChFX",
}


def color_of(color: Color) -> Settings:
    return {"class": "RGBC", "Rd": float(color.red), "Grn": float(color.green), "Bl": float(color.blue)}


def ramp_of(stops: tuple[Stop, ...]) -> Settings:
    places = [({"Lctn": round(min(max(at, 0), 1) * WHOLE), "Mdpn": 50}, color) for at, color in stops]
    return {
        "class": "Grdn",
        "Nm": "Custom",
        "GrdF": Choice("GrdF", "CstS"),
        "Intr": 0.0,
        "Clrs": [
            {"class": "Clrt", "Clr": color_of(color), "Type": Choice("Clry", "UsrS"), **at} for at, color in places
        ],
        "Trns": [{"class": "TrnS", "Opct": percent(color.alpha), **at} for at, color in places],
    }


def paint_settings(paint: Paint, box: Box, matrix: Matrix, extent: Box, widest: float = 10) -> Settings | None:
    """`extent` is the layer on the canvas, which Photoshop aligns a gradient with. A colour's alpha is left out."""
    if isinstance(paint, Color):
        return {"Clr": color_of(paint)}
    if not (isinstance(paint, Gradient) and extent.area and (ray := ray_of(paint, box, matrix))):
        return None
    is_linear = paint.kind == "linear"
    x, y = between(*ray, 0.5) if is_linear else ray.start
    angle = math.degrees(math.atan2(y - ray.end[1], ray.end[0] - x))
    zoom = math.dist((x, y), ray.end) / math.hypot(*half_line(extent, angle))
    if not 0.1 <= zoom <= widest:
        return None
    across, down = (x - extent.center[0]) / extent.width, (y - extent.center[1]) / extent.height
    return {
        "Grad": ramp_of(paint.stops),
        "Angl": degrees(angle),
        "Type": Choice("GrdT", "Lnr" if is_linear else "Rdl"),
        "Rvrs": False,
        "Dthr": False,
        "Algn": True,
        "Scl": percent(zoom),
        "Ofst": {"class": "Pnt", "Hrzn": percent(across), "Vrtc": percent(down)},
    }


def alpha_of(paint: Paint | None) -> float:
    return paint.alpha if isinstance(paint, Color) else 1


def path_setting(path: skia.Path, canvas: Box) -> Any:
    contours: list[list[list[Point]]] = []  # each knot is its handle in, its anchor and its handle out
    closed = set[int]()
    for verb, points in segments_of(path):
        if verb == "M":
            contours.append([points * 3])
        elif verb == "Z":
            closed.add(len(contours) - 1)
            if len(knots := contours[-1]) > 1 and knots[0][1] == knots[-1][1]:
                knots[0][0] = knots.pop()[0]
        else:
            last, end = contours[-1][-1], points[-1]
            curve = [between(last[1], points[0], 2 / 3), between(end, points[0], 2 / 3)] if verb == "Q" else points[:-1]
            last[2], handle = curve or (last[1], end)
            contours[-1].append([handle, end, end])
    records: Any = [vector.PathFillRule(), vector.InitialFillRule(0)]
    rule = 1 if path.getFillType() == skia.PathFillType.kEvenOdd else 2
    for number, knots in enumerate(contours):
        kinds: Any = (
            (vector.ClosedPath, vector.ClosedKnotUnlinked)
            if number in closed
            else (vector.OpenPath, vector.OpenKnotUnlinked)
        )
        items = [kinds[1](*((y / canvas.height, x / canvas.width) for x, y in knot)) for knot in knots]
        records.append(kinds[0](items, CONTINUES if number else 1, rule))
    return vector.VectorMaskSetting(path=vector.Path(records))


def shape_blocks(shape: Shape, placed: Placed, matrix: Matrix, canvas: Box) -> dict[str, Any] | None:
    path, stroke = transformed(layer_path(placed), matrix), shape.stroke
    extent, reach = tight_box(path), FARTHEST_POINT * min(canvas.width, canvas.height)
    fill = paint_settings(shape.fill, placed.box, matrix, extent) if shape.fill else {"Clr": color_of(WHITE)}
    if not fill or path.isEmpty() or not Box(0, 0, 0, 0).grown(reach).contains(extent):
        return None
    key, outline = "GdFl" if "Grad" in fill else "SoCo", path_setting(path, canvas)
    origin = origin_blocks(shape, extent, matrix)
    if not stroke:
        return {key: described(fill, DescriptorBlock), "vmsk": outline, **origin} if shape.fill else None
    paint = paint_settings(stroke.paint, placed.box, matrix, extent)
    if not (paint and keeps_angles(matrix) and stroke.width > 0) or stroke.behind_fill or alpha_of(shape.fill) < 1:
        return None
    content = described(fill, vector.VectorStrokeContentSetting)
    content.key, content.version = key.encode(), 16
    style = stroke_settings(stroke, paint, matrix.scale) | {"fillEnabled": bool(shape.fill)}
    return {"vscg": content, "vsms": outline, **origin, "vstk": described(style, DescriptorBlock)}


def origin_blocks(shape: Shape, extent: Box, matrix: Matrix) -> dict[str, Any]:
    """What makes a rectangle or an ellipse a live shape, whose corners Photoshop can still change."""
    if (
        not isinstance(shape.form, str)
        or matrix.b
        or matrix.c
        or min(matrix.a, matrix.d) <= 0
        or not keeps_angles(matrix)
    ):
        return {}
    sides = {"Top": extent.y, "Left": extent.x, "Btom": extent.bottom, "Rght": extent.right}
    origin: Settings = {
        "keyOriginType": 5 if shape.form == "ellipse" else 1,
        "keyOriginResolution": 72.0,
        "keyOriginShapeBBox": {"class": "unitRect", "unitValueQuadVersion": 1}
        | {k: pixels(v) for k, v in sides.items()},
        "keyOriginIndex": 0,
    }
    if shape.form == "rectangle" and any(shape.radius):
        most = min(extent.width, extent.height) / 2
        radii = {name: pixels(min(radius * matrix.a, most)) for name, radius in zip(CORNERS, shape.radius, strict=True)}
        origin |= {"keyOriginType": 2, "keyOriginRRectRadii": {"class": "radii", "unitValueQuadVersion": 1, **radii}}
    return {"vogk": described({"keyDescriptorList": [origin]}, DescriptorBlock2)}


def stroke_settings(stroke: Stroke, paint: Settings, zoom: float) -> Settings:
    return {
        "class": "strokeStyle",
        "strokeStyleVersion": 2,
        "strokeEnabled": True,
        "strokeStyleLineWidth": pixels(stroke.width * zoom),
        "strokeStyleLineDashOffset": Amount(b"#Pnt", stroke.dash_offset / stroke.width),
        "strokeStyleMiterLimit": float(stroke.miter_limit),
        "strokeStyleLineCapType": Choice("strokeStyleLineCapType", f"strokeStyle{stroke.cap.title()}Cap"),
        "strokeStyleLineJoinType": Choice("strokeStyleLineJoinType", f"strokeStyle{stroke.join.title()}Join"),
        "strokeStyleLineAlignment": Choice("strokeStyleLineAlignment", f"strokeStyleAlign{stroke.align.title()}"),
        "strokeStyleScaleLock": False,
        "strokeStyleStrokeAdjust": False,
        "strokeStyleLineDashSet": [Amount(b"#Nne", length / stroke.width) for length in stroke.dash],
        "strokeStyleBlendMode": blend_choice("normal"),
        "strokeStyleOpacity": percent(alpha_of(stroke.paint)),
        "strokeStyleContent": paint | {"class": "gradientLayer" if "Grad" in paint else "solidColorLayer"},
        "strokeStyleResolution": 72.0,
    }


def blend_choice(mode: fx.BlendMode) -> Choice:
    return Choice("BlnM", BLENDS[mode][1])


def contour_settings(points: tuple[Point, ...] = ()) -> Settings:
    curve = [{"class": "CrPt", "Hrzn": 255.0 * x, "Vrtc": 255.0 * y} for x, y in points or ((0, 0), (1, 1))]
    return {"class": "ShpC", "Nm": "Custom" if points else "Linear", "Crv": curve}


def effect_settings(effect: fx.Effect, placed: Placed, matrix: Matrix, extent: Box) -> Settings | None:
    own: Settings | None = None
    if isinstance(effect, fx.SoftEffect):
        own = soft_settings(effect, outline_reach(placed), matrix.scale)
    elif isinstance(effect, fx.Bevel):
        own = bevel_settings(effect, matrix.scale)
    elif isinstance(effect, fx.Overlay | fx.OutlineEffect):
        reach = getattr(effect, "outer_width", 0)
        if not (
            own := paint_settings(
                effect.paint, placed.box.grown(reach), matrix, extent.grown(reach * matrix.scale), 1.5
            )
        ):
            return None
        own |= {"class": "GrFl" if "Grad" in own else "SoFi", "Opct": percent(effect.opacity * alpha_of(effect.paint))}
        if isinstance(effect, fx.OutlineEffect):
            kinds = {
                "Styl": Choice("FStl", POSITIONS[effect.position]),
                "PntT": Choice("FrFl", "GrFl" if "Grad" in own else "SClr"),
            }
            own |= {"class": "FrFX", "Sz": pixels(effect.width * matrix.scale), **kinds}
            own["overprint"] = not effect.knocks_out
            if effect.across and "Grad" in own:
                own["Type"] = Choice("GrdT", "shapeburst")
    if not own or any(own[key].value > WIDEST for key in ("blur", "Sz") if key in own):
        return None
    return {"enab": True, "present": True, "showInDialog": True, "Md": blend_choice(effect.blend)} | own


def soft_settings(effect: fx.SoftEffect, outline: float, zoom: float) -> Settings | None:
    spread = effect.spread + outline * (effect.outlined and isinstance(effect, fx.DropShadow | fx.OuterGlow))
    if spread < 0:
        return None
    size = effect.blur / SIGMA_PER_SIZE + spread
    own = {
        "class": SOFT_KINDS[type(effect)],
        "Clr": color_of(effect.color),
        "Opct": percent(effect.opacity * effect.color.alpha),
        "Ckmt": pixels(100 * spread / (size or 1)),
        "blur": pixels(size * zoom),
        "AntA": False,
        "MpgS" if isinstance(effect, fx.Satin) else "TrnS": contour_settings(effect.contour),
    }
    if isinstance(effect, fx.Glow):
        own |= {"GlwT": Choice("BETE", "SfBL"), "Inpr": percent(1 / max(1, effect.intensity))}
        if effect.stops:
            own["Grad"] = ramp_of(effect.stops)
            del own["Clr"]
    if isinstance(effect, fx.InnerGlow):
        own["glwS"] = Choice("IGSr", "SrcC" if effect.source == "center" else "SrcE")
    if isinstance(effect, fx.DropShadow | fx.InnerShadow | fx.Satin):
        angle, distance = math.degrees(math.atan2(effect.dy, -effect.dx)), math.hypot(effect.dx, effect.dy)
        own |= {"uglg": False, "lagl": degrees(angle), "Dstn": pixels(distance * zoom)}
        own |= {"Invr": effect.invert} if isinstance(effect, fx.Satin) else {"layerConceals": True}
    return own


def bevel_settings(bevel: fx.Bevel, zoom: float) -> Settings:
    return {
        "class": "ebbl",
        "hglM": blend_choice(bevel.highlight_blend),
        "hglC": color_of(bevel.highlight),
        "hglO": percent(bevel.opacity * bevel.highlight.alpha),
        "sdwM": blend_choice(bevel.blend),
        "sdwC": color_of(bevel.shadow),
        "sdwO": percent(bevel.opacity * bevel.shadow.alpha),
        "bvlT": Choice("bvlT", "SfBL" if bevel.technique == "smooth" else "PrBL"),
        "bvlS": Choice("BESl", BEVELS[bevel.style]),
        "bvlD": Choice("BESs", "In" if bevel.depth >= 0 else "Out"),
        "uglg": False,
        "lagl": degrees(bevel.angle),
        "Lald": degrees(bevel.altitude),
        "srgR": percent(abs(bevel.depth)),
        "blur": pixels(bevel.size * zoom),
        "Sftn": pixels(bevel.soften * zoom / SIGMA_PER_SIZE),
        "TrnS": contour_settings(),
    }


def style_blocks(effects: list[Settings]) -> dict[str, Any] | None:
    """Photoshop lists the effects of a kind from the top down, and has only one of some kinds."""
    style: Settings = {"Scl": percent(1), "masterFXSwitch": True}
    for kind in dict.fromkeys(effect["class"] for effect in effects):
        some = [effect for effect in reversed(effects) if effect["class"] == kind]
        if len(some) > (MOST_OF_A_KIND if kind in MULTIPLE else 1):
            return None
        style |= {kind: some[0]} if len(some) == 1 else {MULTIPLE[kind]: some}
    block = described(style, DescriptorBlock2)
    block.version = 0
    return {"lmfx" if style.keys() & MULTIPLE.values() else "lfx2": block} if effects else {}
