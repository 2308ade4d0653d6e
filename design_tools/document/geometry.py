"""Boxes, matrices and outlines."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import add
from typing import NamedTuple

from design_tools.document.node import Node

Point = tuple[float, float]
Sides = tuple[float, float, float, float]  # top, right, bottom, left; or corners, clockwise from the top left
NO_SIDES: Sides = (0, 0, 0, 0)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        return (self.x, self.y), (self.right, self.y), (self.right, self.bottom), (self.x, self.bottom)

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def inset(self, sides: Sides) -> "Box":
        top, right, bottom, left = sides
        return Box(self.x + left, self.y + top, self.width - left - right, self.height - top - bottom)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def overlap(self, other: "Box") -> "Box":
        """The shared part, with no area if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Box(x, y, max(0, min(self.right, other.right) - x), max(0, min(self.bottom, other.bottom) - y))

    def contains(self, other: "Box") -> bool:
        return self.x <= other.x and self.y <= other.y and other.right <= self.right and other.bottom <= self.bottom

    def rounded(self) -> list[int]:
        return [round(value) for value in self]

    def whole_pixels(self) -> tuple[int, int, int, int]:
        """The smallest box of whole pixels around this one."""
        x, y = math.floor(self.x + 1e-6), math.floor(self.y + 1e-6)
        return x, y, math.ceil(self.right - 1e-6) - x, math.ceil(self.bottom - 1e-6) - y


def around(points: Iterable[Point]) -> Box:
    xs, ys = zip(*(list(points) or [(0.0, 0.0)]), strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def union(boxes: Iterable[Box]) -> Box:
    values = list(chain.from_iterable(boxes)) or [0.0] * 4
    xs, ys, widths, heights = (values[side::4] for side in range(4))
    x, y = min(xs), min(ys)
    return Box(x, y, max(map(add, xs, widths)) - x, max(map(add, ys, heights)) - y)


class Matrix(NamedTuple):
    """SVG's `matrix(a b c d e f)`. `outer @ inner` applies `inner` first."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, inner: "Matrix") -> "Matrix":
        a, b, c, d, e, f = self
        g, h, i, j, k, m = inner
        return Matrix(a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f)

    def point(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, box: Box) -> Box:
        a, b, c, d, e, f = self
        if b == 0 and c == 0 and a > 0 and d > 0:
            return Box(box.x * a + e, box.y * d + f, box.width * a, box.height * d)
        return around(self.point(*corner) for corner in box.corners)

    def inverse(self) -> "Matrix":
        a, b, c, d, e, f = self
        det = a * d - b * c or 1e-12
        return Matrix(d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)

    @property
    def scale(self) -> float:
        """The mean magnification."""
        return math.sqrt(abs(self.a * self.d - self.b * self.c))


IDENTITY = Matrix()


def translation(dx: float, dy: float) -> Matrix:
    return Matrix(1, 0, 0, 1, dx, dy)


def scaling(sx: float, sy: float) -> Matrix:
    return Matrix(sx, 0, 0, sy)


def rotation(degrees: float) -> Matrix:
    """Clockwise on the page."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return Matrix(cos, sin, -sin, cos)


POINTS_OF_VERB = {"M": 1, "L": 1, "Q": 2, "C": 3, "Z": 0}


class Outline(Node, frozen=True, kw_only=True, tag=True):
    """A path with absolute M, L, Q, C and Z verbs, drawn for a box of this size and stretched to any other."""

    verbs: str
    points: tuple[Point, ...]
    width: float
    height: float
    even_odd: bool = False

    def segments(self, width: float, height: float) -> Iterator[tuple[str, list[Point]]]:
        sx, sy = width / self.width if self.width else 1, height / self.height if self.height else 1
        points = ((x * sx, y * sy) for x, y in self.points)
        for verb in self.verbs:
            yield verb, [next(points) for _ in range(POINTS_OF_VERB[verb])]
