"""Arrowheads and other markers, which become ordinary shapes."""

import cmath
import math
from dataclasses import replace
from typing import NamedTuple

import skia

from design_tools.document.geometry import Box, Matrix, rotation, scaling, translation
from design_tools.document.layers import Group, Layer
from design_tools.formats.svg import values
from design_tools.formats.svg.masking import cut_to_viewport
from design_tools.formats.svg.scope import Measure, Scope
from design_tools.formats.svg.source import Element
from design_tools.vector.outlines import segments_of


class Vertex(NamedTuple):
    at: complex
    arriving: complex = 0
    leaving: complex = 0

    @property
    def degrees(self) -> float:
        first, second = cmath.phase(self.arriving or self.leaving), cmath.phase(self.leaving or self.arriving)
        return math.degrees(first + math.remainder(second - first, math.tau) / 2)


def vertices(path: skia.Path) -> list[Vertex]:
    found, start = list[Vertex](), 0j
    for verb, points in segments_of(path):
        if verb == "M":
            found.append(Vertex(start := complex(*points[0])))
            continue
        pen, ahead = found[-1].at, [complex(*point) for point in points] or [start]
        leaving = next((point - pen for point in ahead if point != pen), 0j)
        arriving = next((ahead[-1] - point for point in reversed([pen, *ahead]) if point != ahead[-1]), 0j)
        found[-1] = found[-1]._replace(leaving=leaving)
        found.append(Vertex(ahead[-1], arriving))
    return found


def markers_on(path: skia.Path, scope: Scope, measure: Measure) -> list[Layer]:
    layers = []
    for place, which in (("start", slice(1)), ("mid", slice(1, -1)), ("end", slice(-1, None))):
        marker = scope.target(scope.style.get(f"marker-{place}"))
        if marker is not None and marker.tag == "marker" and marker not in scope.entered:
            inner = replace(scope.at(marker), context=(scope, measure))
            width = scope.length(scope.style.get("stroke-width"), 1)
            layers += [one_marker(marker, inner, vertex, width, place) for vertex in vertices(path)[which]]
    return [layer for layer in layers if layer]


def one_marker(marker: Element, scope: Scope, vertex: Vertex, stroke_width: float, place: str) -> Layer | None:
    get = marker.get
    port = Box(0, 0, scope.x(get("markerWidth"), 3), scope.y(get("markerHeight"), 3))
    zoom = 1 if get("markerUnits") == "userSpaceOnUse" else stroke_width
    if min(port.width, port.height, zoom) <= 0:
        return None
    view = values.view_box(get("viewBox")) or port
    degrees = vertex.degrees if get("orient", "").startswith("auto") else values.angle(get("orient")) or 0
    if get("orient") == "auto-start-reverse" and place == "start":
        degrees += 180
    size = scaling(zoom, zoom) @ Matrix(*values.fitted(view, port, get("preserveAspectRatio"))[:4])
    tip = translation(-scope.x(get("refX")), -scope.y(get("refY")))
    scope = scope.moved(translation(vertex.at.real, vertex.at.imag) @ rotation(degrees) @ size @ tip)
    children = tuple(layer for child in marker if (layer := scope.job.build(child, scope)))
    return cut_to_viewport(Group(name="marker", children=children), marker, view, scope) if children else None
