"""Colours, fills, lines and shadows."""

import colorsys
import math
import re

from msgspec.structs import replace
from PIL import ImageOps

from design_tools.document.color import BLACK, WHITE, Color, literal_color
from design_tools.document.effects import DropShadow, Effect
from design_tools.document.geometry import Box
from design_tools.document.paint import Gradient, ImageFill, Paint, Pattern, Picture, Stop, Stroke
from design_tools.errors import DesignError
from design_tools.formats.pptx.terms import PER_DEGREE, WHOLE
from design_tools.formats.pptx_import.parts import Element, Part, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import PIXEL, Scope
from design_tools.formats.raster_decoding import decode
from design_tools.formats.raster_import import import_picture, store_picture

FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
GAMMA = 2.3  # tints and shades are mixed in linear light
DASHES = {"dot": (1, 3), "dash": (4, 3), "lgdash": (8, 3), "sysdot": (1, 1), "sysdash": (3, 1)}  # in line widths
SHORT_NAMES = {"dk": "dark", "lt": "light", "med": "medium"}


def color_in(scope: Scope, holder: Element | None, given: Color = BLACK) -> Color:
    """`given` is what a theme's style calls `phClr`."""
    if holder is None or (element := next((one for one in holder if one.tag.endswith("Clr")), None)) is None:
        return given
    return color_of(scope, element, given)


def color_of(scope: Scope, element: Element, given: Color) -> Color:
    color = base_color(scope, element, given)
    for change in element:
        color = changed(color, change.tag, number([change], "val") / WHOLE)
    return color


def base_color(scope: Scope, element: Element, given: Color) -> Color:
    value = element.get("val", "")
    match element.tag:
        case "schemeClr" if value != "phClr":
            slot = scope.color_map.get(value, value)
            scheme = first([scope.theme], "clrScheme")
            own = next((one[0] for one in ([] if scheme is None else scheme) if one.tag == slot and len(one)), None)
            color = given if own is None or own.tag == "schemeClr" else base_color(scope, own, given)
            named = [one for one in scope.source.blank.swatches if one.rgb == color.rgb]
            return next((one for one in named if one.swatch == slot), named[0] if named else color)
        case "srgbClr":
            return literal_color(f"#{value.lower()}")
        case "sysClr":
            return literal_color("#" + element.get("lastClr", "fff" if value == "window" else "000").lower())
        case "prstClr":
            return literal_color(re.sub("^(dk|lt|med)(?=[A-Z])", lambda short: SHORT_NAMES[short[0]], value).lower())
        case "scrgbClr":
            return with_channels(BLACK, [max(0, number([element], name) / WHOLE) ** (1 / GAMMA) for name in "rgb"])
        case "hslClr":
            hue, light, strength = (number([element], name) for name in ("hue", "lum", "sat"))
            return with_channels(BLACK, [*colorsys.hls_to_rgb(hue / PER_DEGREE / 360, light / WHOLE, strength / WHOLE)])
    return given


def unit(value: float) -> float:
    return min(max(value, 0), 1)


def with_channels(color: Color, channels: list[float]) -> Color:
    red, green, blue = (round(255 * unit(channel)) for channel in channels)
    return Color(red=red, green=green, blue=blue, alpha=color.alpha)


def changed(color: Color, how: str, amount: float) -> Color:
    def applied(old: float) -> float:
        return old * amount if how.endswith("Mod") else old + amount if how.endswith("Off") else amount

    channels = [level / 255 for level in color.rgb]
    if how.startswith("alpha"):
        return replace(color, alpha=unit(applied(color.alpha)))
    if how in ("tint", "shade"):
        white = (1 - unit(amount)) * (how == "tint")
        return with_channels(color, [(level**GAMMA * unit(amount) + white) ** (1 / GAMMA) for level in channels])
    hue, light, strength = colorsys.rgb_to_hls(*channels)
    if how.startswith("lum"):
        light = unit(applied(light))
    elif how.startswith("sat"):
        strength = unit(applied(strength))
    elif how == "hueOff":
        hue += amount * WHOLE / PER_DEGREE / 360
    else:
        return color
    return with_channels(color, [*colorsys.hls_to_rgb(hue, light, strength)])


def picture_in(scope: Scope, fill: Element | None, given: Color = BLACK) -> Picture | None:
    blip, pictures = first([fill], "blip"), scope.source.pictures
    if blip is None or not (part := scope.part.package.owner(blip).linked(blip, "embed")):
        scope.lose("a picture that is linked or missing is left out")
        return None
    if first([blip], "lum[@bright]", "lum[@contrast]", "clrChange", "biLevel") is not None:
        scope.lose("a picture's brightness, contrast or transparent colour is left out")
    tones = tuple(color_of(scope, one, given) for one in blip.iterfind("duotone/*"))
    key = part.path, tones or ((BLACK, WHITE) if blip.find("grayscl") is not None else ())
    try:
        if key not in pictures:
            pictures[key] = toned(part, *key[1]) if key[1] else import_picture(part.data, part.path)
    except DesignError:
        scope.lose(f"a .{part.path.rpartition('.')[2]} picture that cannot be read is left out")
    return pictures.get(key)


def toned(part: Part, dark: Color, light: Color) -> Picture:
    image = decode(part.data, part.path, 1)
    result = ImageOps.colorize(image.convert("L"), dark.rgb, light.rgb)
    if image.mode == "RGBA":
        result.putalpha(image.getchannel("A"))
    return store_picture(result)


def paint_of(scope: Scope, fill: Element | None, box: Box, given: Color = BLACK) -> Paint | None:
    match "noFill" if fill is None else fill.tag:
        case "solidFill":
            return color_in(scope, fill, given)
        case "gradFill":
            return gradient_of(scope, fill, box, given)
        case "blipFill" if picture := picture_in(scope, fill, given):
            if (tile := first([fill], "tile")) is not None:
                across, down = (abs(number([tile], side, WHOLE)) / WHOLE or 1 for side in ("sx", "sy"))
                return Pattern(width=picture.width * across, height=picture.height * down, picture=picture)
            is_cropped = bool(getattr(first([fill], "srcRect"), "attrib", None))
            return ImageFill(picture=picture, fit="cover" if is_cropped else "stretch")
        case "pattFill":
            scope.lose("a hatched fill is its background colour")
            return color_in(scope, first([fill], "bgClr"), WHITE)
    return None


def gradient_of(scope: Scope, fill: Element, box: Box, given: Color) -> Paint | None:
    found = (Stop(unit(number([one], "pos") / WHOLE), color_in(scope, one, given)) for one in fill.iterfind("gsLst/gs"))
    if len(stops := tuple(sorted(found, key=lambda stop: stop.at))) < 2:
        return stops[0].color if stops else None
    if fill.find("path") is not None:
        left, top, right, bottom = (number([fill.find("path/fillToRect")], side) / WHOLE for side in "ltrb")
        middle = (left + 1 - right) / 2, (top + 1 - bottom) / 2
        return Gradient(kind="radial", stops=stops, start=middle, end=middle, reach="farthest-corner", circle=True)
    angle = math.radians(number([line := fill.find("lin")], "ang") / PER_DEGREE)
    if is_on([line], "scaled"):
        angle = math.atan2(math.sin(angle) * box.width, math.cos(angle) * box.height)
    return Gradient(kind="linear", stops=stops, angle=(math.degrees(angle) + 90) % 360)


def fill_of(scope: Scope, lineage: list[Element], box: Box) -> Paint | None:
    own = first(lineage, *(f"spPr/{kind}" for kind in FILLS))
    if own is not None and own.tag == "grpFill":
        own = first(lineage[0].iterancestors("grpSp"), *(f"grpSpPr/{kind}" for kind in FILLS[:-1]))
    if is_on(lineage, "useBgFill"):
        return ground_of(scope, box)
    reference = first(lineage, "style/fillRef")
    return paint_of(
        scope, scope.theme_style(reference, "fill") if own is None else own, box, color_in(scope, reference)
    )


def ground_of(scope: Scope, box: Box) -> Paint:
    for sheet in scope.sheets:
        if (ground := sheet.root.find("cSld/bg")) is not None:
            reference, own = ground.find("bgRef"), first([ground.find("bgPr")], *FILLS)
            fill = scope.theme_style(reference, "fill") if own is None else own
            return paint_of(scope, fill, box, color_in(scope, reference)) or WHITE
    return WHITE


def stroke_of(scope: Scope, lines: list[Element | None], box: Box, given: Color = BLACK) -> Stroke | None:
    """`lines` are a line's settings and those that it inherits."""
    if not (paint := paint_of(scope, first(lines, *FILLS), box, given)):
        return None
    width, cap = max(number(lines, "w", PIXEL) / PIXEL, 0.25), setting(lines, "cap")
    name = setting([first(lines, "prstDash")], "val").lower()
    lengths: list[float] = [n for word in re.findall("(?:sys|lg)?(?:dash|dot)", name) for n in DASHES.get(word, (1, 3))]
    if (custom := first(lines, "custDash")) is not None:
        lengths = [number([dash], key) / WHOLE for dash in custom for key in ("d", "sp")]
    caps = cap in ("rnd", "sq")  # PowerPoint counts a dash's caps in its length
    return Stroke(
        paint=paint,
        width=width,
        cap="round" if cap == "rnd" else "square" if cap == "sq" else "butt",
        join="miter" if first(lines, "miter") is not None else "round",
        dash=tuple(max(0.01, length + (caps if at % 2 else -caps)) * width for at, length in enumerate(lengths)),
    )


def effects_of(scope: Scope, lineage: list[Element]) -> tuple[Effect, ...]:
    reference = first(lineage, "style/effectRef")
    listed = first([*(one.find("spPr") for one in lineage), scope.theme_style(reference, "effect")], "effectLst")
    if first(lineage, "spPr/sp3d/*", "spPr/scene3d") is not None:
        scope.lose("3-D is left out")
    effects: list[Effect] = []
    for one in () if listed is None else listed:
        if one.tag != "outerShdw":
            scope.lose(f"the effect {one.tag} is left out")
            continue
        reach, angle = number([one], "dist") / PIXEL, math.radians(number([one], "dir") / PER_DEGREE)
        color, blur = color_in(scope, one, color_in(scope, reference)), number([one], "blurRad") / PIXEL / 2
        effects.append(DropShadow(dx=reach * math.cos(angle), dy=reach * math.sin(angle), blur=blur, color=color))
    return tuple(effects)
