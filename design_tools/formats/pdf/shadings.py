"""Gradients as PDF shadings."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from design_tools.document.color import mixed
from design_tools.document.geometry import Box, Point, rotation, translation
from design_tools.document.gradients import GradientGeometry, gradient_geometry
from design_tools.document.paint import Gradient, Stop
from design_tools.formats.pdf.inks import Blend, Inks
from design_tools.formats.pdf.objects import PdfFile, Raw, concat

STEPS = 12  # a straight line between two screen colours is a curve in inks
MAX_CYCLES, WEDGES = 500, 360


def gradient_fill(inks: Inks, gradient: Gradient, box: Box, area: Box) -> str:
    """Operators that flood the current clip, which lies within `area`. The gradient is laid out in `box`."""
    file, stops = inks.file, padded(gradient.stops)
    shape = gradient_geometry(gradient, box.width, box.height)
    matrix = translation(box.x, box.y) @ shape.matrix
    if gradient.kind == "conic":
        matrix = matrix @ translation(*shape.end) @ rotation((gradient.angle or 0) - 90)
    elif shape.start == shape.end and shape.start_radius == shape.radius:  # no length: the last colour, as in Skia
        stops, shape = padded(stops[-1:]), shape._replace(end=(shape.end[0] + 1, shape.end[1]), radius=1e6)
    corners = matrix.inverse().box(area).corners

    def flood(stops: list[Stop], blend: Blend) -> str:
        places = [stop.at for stop in stops]
        if gradient.kind == "conic":
            reach = 1.01 * max(math.hypot(*corner) for corner in corners) + 1
            name = file.named("Shading", (repr(blend), *places, reach), lambda: fan(file, places, blend, reach))
        else:
            name = file.shared("Shading", ramp(file, gradient, shape, corners, places, blend))
        return f"{concat(matrix)}{name} sh\n"

    mask = ""
    if any(stop.color.alpha < 1 for stop in stops):
        mask = file.soft_mask(flood(stops, Blend("DeviceGray", [(stop.color.alpha,) for stop in stops])), area)
    if inks.press:
        stops = subdivided(stops)
    colors = flood(stops, inks.blend([stop.color for stop in stops]))
    # Poppler ignores a mask on shaded triangles unless they are in a group.
    return f"{mask}{file.group(colors, area)} Do\n" if mask and gradient.kind == "conic" else mask + colors


def padded(stops: Sequence[Stop]) -> list[Stop]:
    """Stops that run from exactly 0 to exactly 1, in order."""
    result = [Stop(0, stops[0].color)]
    for at, color in (*stops, Stop(1, stops[-1].color)):
        result.append(Stop(min(1, max(result[-1].at, at)), color))
    return result


def subdivided(stops: list[Stop]) -> list[Stop]:
    """Steps between screen colours. Between inks the blend is made in inks, so that no other ink creeps in."""
    result = stops[:1]
    for (low, one), (high, other) in pairwise(stops):
        if low < high and one.rgb != other.rgb and not (one.cmyk or other.cmyk or one.spot or other.spot):
            shares = [step / STEPS for step in range(1, STEPS)]
            result += [Stop(low + (high - low) * share, mixed(one, other, share)) for share in shares]
        result.append(Stop(high, other))
    return result


def stitched(functions: Sequence[Any], edges: Sequence[float], directions: Sequence[int]) -> dict[str, Any]:
    about = {"FunctionType": 3, "Domain": [edges[0], edges[-1]], "Bounds": edges[1:-1]}
    return about | {"Functions": functions, "Encode": directions}


def ramp(
    file: PdfFile,
    gradient: Gradient,
    shape: GradientGeometry,
    corners: Sequence[Point],
    places: list[float],
    blend: Blend,
) -> dict[str, Any]:
    # A hard stop at either end needs a sliver of its own, for the padding beyond it to take its colour from.
    last = len(places) - 1
    places = [0 if at == 0 else 1 if at == last else min(max(place, 1e-4), 1 - 1e-4) for at, place in enumerate(places)]
    spans = [at for at in range(last) if places[at + 1] - places[at] > 2e-6]
    pieces = [
        {"FunctionType": 2, "Domain": [0, 1], "C0": blend.colors[at], "C1": blend.colors[at + 1], "N": 1}
        for at in spans
    ]
    function = stitched(pieces, [*(places[at] for at in spans), 1], [0, 1] * len(spans))
    first, final = (0, 1) if gradient.spread == "pad" else cycles(gradient, shape, corners)
    if (first, final) != (0, 1):
        turns = [(1, 0) if gradient.spread == "reflect" and turn % 2 else (0, 1) for turn in range(first, final)]
        function = stitched([file.add(function)] * len(turns), range(first, final + 1), sum(turns, ()))
    start, end = (*shape.start, shape.start_radius), (*shape.end, shape.radius)
    ends = [[a + (b - a) * at for a, b in zip(start, end, strict=True)] for at in (first, final)]
    is_linear = gradient.kind == "linear"
    coords = [*ends[0][:2], *ends[1][:2]] if is_linear else [*ends[0], *ends[1]]
    about = {"ShadingType": 2 if is_linear else 3, "ColorSpace": blend.space, "Coords": coords}
    return about | {"Domain": [first, final], "Function": function, "Extend": [True, True]}


def cycles(gradient: Gradient, shape: GradientGeometry, corners: Sequence[Point]) -> tuple[int, int]:
    """The first and last repeats that are needed to cover the corners."""
    (x, y), length = shape.start, math.dist(shape.start, shape.end)
    if gradient.kind == "linear":
        dx, dy = shape.end[0] - x, shape.end[1] - y
        along = [((px - x) * dx + (py - y) * dy) / length**2 for px, py in corners]
    else:
        growth = max(shape.radius - shape.start_radius - length, 1e-6)
        along = [0, max(math.dist(corner, shape.start) for corner in corners) / growth]
    return max(-MAX_CYCLES, min(0, math.floor(min(along)))), min(MAX_CYCLES, max(1, math.ceil(max(along))))


def fan(file: PdfFile, places: list[float], blend: Blend, reach: float) -> Raw:
    """A conic gradient, which PDF lacks, as thin shaded triangles around the origin."""
    colors, rows = np.array(blend.colors), list[list[float]]()
    for at, (low, high) in enumerate(pairwise(places)):
        for one, other in pairwise(np.linspace(0, 1, math.ceil((high - low) * WEDGES) + 1)):
            for radius, share in ((0, (one + other) / 2), (0.5, one), (0.5, other)):
                angle = math.tau * (low + (high - low) * share)
                color = colors[at] + (colors[at + 1] - colors[at]) * share
                rows.append([0.5 + radius * math.cos(angle), 0.5 + radius * math.sin(angle), *color])
    packed = np.round(np.array(rows) * 65535).astype(">u2").view(np.uint8)
    about = {"ShadingType": 4, "ColorSpace": blend.space, "Decode": [-reach, reach] * 2 + [0, 1] * colors.shape[1]}
    bits = {"BitsPerCoordinate": 16, "BitsPerComponent": 16, "BitsPerFlag": 8}
    return file.stream(about | bits, np.insert(packed, 0, 0, axis=1).tobytes())
