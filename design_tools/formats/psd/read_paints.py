"""Photoshop's colours, gradients and patterns as paints in page space."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Point, rotation, scaling, translation
from design_tools.document.paint import Gradient, Paint, Pattern, Stop
from design_tools.formats.psd.descriptors import Settings
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.source import Entry, plane_of, samples_of
from design_tools.formats.psd.spaces import MODES, Space
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.shapes import paint_in
from design_tools.layout.placed import Placed
from design_tools.limits import MAX_PIXELS, within
from design_tools.pixels.adjusting import LEVELS, looked_up, ramp
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import Values
from design_tools.render.surface import to_pillow

WHOLE = 4096  # a gradient's length, and its full smoothness
SAMPLES, MOST_STOPS, TOLERANCE = 32, 256, 2.5
DIAMOND_SIDE = 2_000  # pixels at most
MIXED_IN = {"Lnr": "srgb-linear", "Perc": "oklab", "Smoo": "oklab"}


def paint_of(job: Opening, entry: Entry, settings: Settings, box: Box) -> Paint:
    """`box` is what a gradient is aligned with."""
    kind = settings.get("PntT") or ("GrFl" if "Grad" in settings else "Ptrn" if "Ptrn" in settings else "SClr")
    if kind == "GrFl":
        if "Clrs" not in settings["Grad"]:
            job.lose(entry, "a noise gradient is only approximated")
        gradient = gradient_of(job.space, settings, box if settings.get("Algn", True) else job.room)
        if settings["Type"] != "Dmnd":
            return gradient
        job.lose(entry, "a diamond gradient became a picture")
        return diamond_of(gradient, box)
    return pattern_of(job, entry, settings) if kind == "Ptrn" else job.space.color(settings["Clr"])


def fitted(paint: Paint, placed: Placed) -> Paint:
    """A paint in page space, for this layer's box."""
    box = placed.box
    to_page = placed.matrix @ translation(box.x, box.y)
    if isinstance(paint, Gradient) and paint.kind == "conic":
        x, y = to_page.inverse().point(*paint.end)
        return replace(paint, end=(x / (box.width or 1), y / (box.height or 1)))
    return paint_in(paint, box.width, box.height, to_page)


def half_line(box: Box, angle: float) -> Point:
    """From a box's centre to its edge, at an angle that runs anticlockwise."""
    dx, dy = math.cos(math.radians(angle)), -math.sin(math.radians(angle))
    length = 0.5 / max(abs(dx) / max(1, box.width), abs(dy) / max(1, box.height))
    return dx * length, dy * length


def gradient_of(space: Space, settings: Settings, box: Box) -> Gradient:
    angle, kind, offset = settings.get("Angl", 0), settings["Type"], settings.get("Ofst", {})
    x = box.x + box.width * (0.5 + offset.get("Hrzn", 0) / 100)
    y = box.y + box.height * (0.5 + offset.get("Vrtc", 0) / 100)
    dx, dy = (side * max(1, settings.get("Scl", 100)) / 100 for side in half_line(box, angle))
    # Photoshop puts a gradient's ends on whole pixels.
    start, middle, end = (
        (math.floor(x + n * dx + 1e-3) + 0.5, math.floor(y + n * dy + 1e-3) + 0.5) for n in (-1, 0, 1)
    )
    if middle == end:
        start, middle, end = ((x + n * dx, y + n * dy) for n in (-1, 0, 1))
    method = settings.get("gradientsInterpolationMethod", settings.get("gs99"))
    stops = stops_of(space, settings["Grad"], method, settings.get("Rvrs", False))
    if kind == "Angl":
        return Gradient(kind="conic", stops=stops, end=middle, angle=90 - angle)
    if kind == "Dmnd":
        return Gradient(kind="linear", stops=stops, start=middle, end=end)
    if kind == "Rdl":
        return Gradient(kind="radial", stops=stops, start=middle, end=middle, radius=math.dist(middle, end))
    if kind == "Rflc":
        start = 2 * middle[0] - end[0], 2 * middle[1] - end[1]
        halves = enumerate((reversed_stops(stops), stops))
        stops = tuple(Stop((half + at) / 2, color) for half, some in halves for at, color in some)
    return Gradient(kind="linear", stops=stops, start=start, end=end)


def diamond_of(ray: Gradient, box: Box) -> Pattern:
    """`ray` runs from the diamond's centre to one of its corners."""
    x, y, width, height = box.grown(2).whole_pixels()
    step = math.ceil(max(width, height) / DIAMOND_SIDE)
    across, down = (at + step * (np.arange(math.ceil(side / step)) + 0.5) for at, side in ((x, width), (y, height)))
    centre = complex(*ray.start)
    turned = (across + 1j * down[:, None] - centre) / (complex(*ray.end) - centre)
    pixels = looked_up(to_bytes(np.abs(turned.real) + np.abs(turned.imag)), to_bytes(ramp(ray.stops, LEVELS)))
    picture, matrix = store_picture(to_pillow(pixels)), translation(x, y) @ scaling(step, step)
    return Pattern(width=picture.width, height=picture.height, picture=picture, matrix=matrix)


def reversed_stops(stops: tuple[Stop, ...]) -> tuple[Stop, ...]:
    return tuple(Stop(1 - at, color) for at, color in reversed(stops))


def stops_of(space: Space, gradient: Settings, method: str | None = None, backwards: bool = False) -> tuple[Stop, ...]:
    """As few plain stops as follow Photoshop's smoothing, midpoints and separate opacity stops."""
    if "Clrs" not in gradient:
        return (Stop(0, Color(red=96, green=96, blue=96)), Stop(1, Color(red=160, green=160, blue=160)))
    tints, fades = (
        sorted(stops, key=lambda stop: stop["Lctn"])
        for stops in (gradient["Clrs"], gradient.get("Trns") or [{"Lctn": 0, "Opct": 100}])
    )
    within(len(tints) + len(fades), MOST_STOPS, "stops in a gradient")
    corners = sorted({0, WHOLE, *(min(max(stop["Lctn"], 0), WHOLE) for stop in tints + fades)})
    steps = max(4, SAMPLES // len(corners) * 2)
    at = np.concatenate([np.linspace(low + 1e-3, high - 1e-3, steps + 1) for low, high in pairwise(corners)])
    smoothness = gradient.get("Intr", WHOLE) / WHOLE
    values = np.array([space.values(stop.get("Clr") or {"Gry": 100 * (stop["Type"] == "FrgC")}) for stop in tints])
    mixing = MIXED_IN.get(method or "") if space.mode == "RGB" and not space.is_linear else None
    rows = along(tints, converted(values, "srgb", mixing), at, smoothness)
    alphas = along(fades, np.array([[stop["Opct"] / 100] for stop in fades]), at, smoothness)[:, 0].clip(0, 1)
    colors = space.colors(converted(rows, mixing, "srgb"))
    table = np.column_stack([[color.rgb for color in colors], 255 * alphas])
    kept = [0, *bends(at, table, 0, len(at) - 1), len(at) - 1]
    stops = tuple(
        Stop(round(float(at[n]) / WHOLE, 4), replace(colors[n], alpha=round(float(alphas[n]), 3))) for n in kept
    )
    return reversed_stops(stops) if backwards else stops


def converted(rows: Values, source: str | None, target: str | None) -> Values:
    if not (source and target):
        return rows
    import coloraide

    return np.array([coloraide.Color(source, row).convert(target).coords(nans=False) for row in rows.tolist()])


def along(stops: list[Settings], values: Values, at: Values, smoothness: float) -> Values:
    """Straight lines between the stops, bent towards a Catmull-Rom curve."""
    if len(stops) == 1:
        return np.repeat(values, len(at), 0)
    places = np.array([stop["Lctn"] for stop in stops], float)
    piece = np.clip(np.searchsorted(places, at) - 1, 0, len(stops) - 2)
    middle = np.clip([stop.get("Mdpn", 50) / 100 for stop in stops], 0.01, 0.99)[piece + 1]
    t = np.clip((at - places[piece]) / np.maximum(np.diff(places), 1e-6)[piece], 0, 1)
    t = np.where(t < middle, t / middle / 2, 1 - (1 - t) / (1 - middle) / 2)[:, None]
    padded = np.concatenate([values[:1], values, values[-1:]])
    before, start, end, after = (padded[piece + n] for n in range(4))
    bend = t * (1 - t) * ((1 - t) * (start - before - (end - start)) - t * (after - end - (end - start))) / 2
    return np.asarray(start + t * (end - start) + smoothness * bend)


def bends(at: Values, table: Values, first: int, last: int) -> Iterator[int]:
    share = (at[first:last, None] - at[first]) / (at[last] - at[first])
    misses = np.abs(table[first] + share * (table[last] - table[first]) - table[first:last]).max(1)
    if misses.max() > TOLERANCE:
        worst = first + int(misses.argmax())
        yield from (*bends(at, table, first, worst), worst, *bends(at, table, worst, last))


def pattern_of(job: Opening, entry: Entry, settings: Settings) -> Pattern:
    picture = store_picture(tile_of(job.patterns[settings["Ptrn"]["Idnt"]], job.space))
    phase, zoom = settings.get("phase", {}), max(1, settings.get("Scl", 100)) / 100
    x, y = entry.value("fxrp", (0, 0)) if settings.get("Algn", settings.get("Lnkd", True)) else (0, 0)
    origin = translation(x + phase.get("Hrzn", 0), y + phase.get("Vrtc", 0))
    matrix = origin @ rotation(-settings.get("Angl", 0)) @ scaling(zoom, zoom)
    return Pattern(width=picture.width, height=picture.height, picture=picture, matrix=matrix)


def tile_of(pattern: Any, document: Space) -> Pillow.Image:
    top, left, bottom, right = pattern.data.rectangle
    within((right - left) * (bottom - top), MAX_PIXELS, "pixels in a pattern")
    written = [channel for channel in pattern.data.channels if channel.is_written]
    planes = [plane_of(samples_of(one.get_data(), right - left, bottom - top, one.depth)) for one in written]
    mode, palette = MODES.get(pattern.image_mode, "L"), np.array(pattern.color_table or [], np.uint8).T.tobytes()
    space = document if mode == document.mode != "P" else Space(mode, palette=palette)
    image = space.image(planes[: space.channels])
    if len(planes) > space.channels:
        image.putalpha(Pillow.fromarray(planes[-1]))
    return image
