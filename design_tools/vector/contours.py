"""Paths as lists of knots, which is how they are edited. Points are complex numbers."""

import cmath
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import skia

from design_tools.limits import within
from design_tools.vector.outlines import segments_of

MAX_KNOTS = 50_000
SAME = 1e-3  # points this near are one point
Points = npt.NDArray[np.complex128]
Cubic = tuple[complex, complex, complex, complex]


class Knot(NamedTuple):
    """An anchor point. Its handles are measured from it, and are 0 at a plain corner."""

    at: complex
    before: complex = 0
    after: complex = 0


class Contour(NamedTuple):
    knots: list[Knot]
    closed: bool

    def pairs(self) -> list[tuple[Knot, Knot]]:
        return list(pairwise(self.knots + self.knots[: self.closed]))

    def backwards(self) -> "Contour":
        return Contour([Knot(at, after, before) for at, before, after in reversed(self.knots)], self.closed)


def cubic_of(start: Knot, end: Knot) -> Cubic:
    if not start.after and not end.before:  # evenly spaced handles give a line an even speed
        third = (end.at - start.at) / 3
        return start.at, start.at + third, end.at - third, end.at
    return start.at, start.at + start.after, end.at + end.before, end.at


def along(cubic: Cubic, t: npt.NDArray[np.float64]) -> Points:
    a, b, c, d = cubic
    return np.asarray((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d, complex)


def divided(start: Knot, end: Knot, t: float) -> tuple[Knot, Knot, Knot]:
    """The same curve with a knot part of the way along it."""
    if not start.after and not end.before:
        return start, Knot(start.at + (end.at - start.at) * t), end
    first, middle, last = (one + (other - one) * t for one, other in pairwise(cubic_of(start, end)))
    left, right = first + (middle - first) * t, middle + (last - middle) * t
    at = left + (right - left) * t
    return start._replace(after=first - start.at), Knot(at, left - at, right - at), end._replace(before=last - end.at)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0


def turn(arriving: complex, leaving: complex) -> float:
    """The change of direction in radians, from 0 to pi."""
    return abs(cmath.phase(leaving * arriving.conjugate())) if arriving and leaving else 0


def contours_of(path: skia.Path) -> list[Contour]:
    within(path.countVerbs(), MAX_KNOTS, "points in the path")
    contours: list[Contour] = []
    for verb, pairs in segments_of(path):
        points = [complex(*pair) for pair in pairs]
        if verb == "M":
            contours.append(Contour([Knot(points[0])], False))
            continue
        knots = contours[-1].knots
        start = knots[-1].at
        if verb == "Z":
            if len(knots) > 1 and abs(start - knots[0].at) < SAME:
                knots[0] = knots[0]._replace(before=knots.pop().before)
            contours[-1] = Contour(knots, True)
        elif any(abs(point - start) >= SAME for point in points):
            end, reach = points[-1], {"L": 0, "Q": 2 / 3, "C": 1}[verb]
            knots[-1] = knots[-1]._replace(after=(points[0] - start) * reach)
            knots.append(Knot(end, before=(points[-2] - end) * reach if reach else 0))
    return [contour for contour in contours if len(contour.knots) > 1]


def path_of(contours: Iterable[Contour], like: skia.Path | None = None) -> skia.Path:
    """`like` gives the fill rule."""
    path = skia.Path()
    for contour in contours:
        path.moveTo(contour.knots[0].at.real, contour.knots[0].at.imag)
        for index, (start, end) in enumerate(contour.pairs(), 1):
            if start.after or end.before:
                path.cubicTo(*(value for point in cubic_of(start, end)[1:] for value in (point.real, point.imag)))
            elif index < len(contour.knots):
                path.lineTo(end.at.real, end.at.imag)
        if contour.closed:
            path.close()
    if like is not None:
        path.setFillType(like.getFillType())
    return path


def polygon(points: Iterable[complex], closed: bool = True) -> Contour:
    return Contour([Knot(complex(point)) for point in points], closed)


def flattened(contour: Contour, steps: int = 24) -> Points:
    """Points along the contour, its knots among them. A closed one ends where it began."""
    t = np.linspace(0, 1, steps + 1)[1:]
    pieces = [along(cubic_of(a, b), t) if a.after or b.before else np.array([b.at]) for a, b in contour.pairs()]
    return np.concatenate([np.array([contour.knots[0].at]), *pieces])


def distances(points: Points) -> npt.NDArray[np.float64]:
    """How far along the line each point is."""
    return np.concatenate([[0.0], np.cumsum(np.abs(np.diff(points)))])


def points_at(points: Points, lengths: npt.NDArray[np.float64]) -> Points:
    return np.asarray(np.interp(lengths, distances(points), points), complex)


def evenly(points: Points, spacing: float, most: int) -> Points:
    """The line as points about `spacing` apart, or further if that would take more than `most`."""
    length = distances(points)[-1]
    return points_at(points, np.linspace(0, length, round(min(most, length / max(spacing, SAME))) + 2))


def signed_area(points: Points) -> float:
    """Positive when the points run clockwise on the page."""
    return float((points.conjugate() * np.roll(points, -1)).imag.sum() / 2)
