"""The outlines of ready-made shapes."""

import cmath
import math
from typing import Literal

import numpy as np
import skia

from design_tools.document.color import BLACK
from design_tools.document.geometry import Box, Matrix, scaling, translation
from design_tools.document.paint import Stroke
from design_tools.render.paths import rounded_path
from design_tools.render.surface import skia_rect
from design_tools.vector.booleans import combined, stroked, united
from design_tools.vector.contours import Contour, Knot, along, distances, divided, path_of, polygon, unit
from design_tools.vector.curves import STEPS, smoothed
from design_tools.vector.outlines import tight_box, transformed

Side = Literal["top", "right", "bottom", "left"]


def filling(path: skia.Path, width: float, height: float) -> skia.Path:
    """The path stretched to touch every side of a box."""
    box = tight_box(path)
    return transformed(path, scaling(width / box.width, height / box.height) @ translation(-box.x, -box.y))


def round_the_clock(radii: list[float]) -> Contour:
    """Evenly spaced points at these distances from 0, 0, clockwise from the top."""
    return polygon(cmath.rect(radius, math.tau * (n / len(radii) - 0.25)) for n, radius in enumerate(radii))


def regular_polygon(sides: int) -> skia.Path:
    """It stands on a side."""
    tilt = cmath.rect(1, 0 if sides % 2 else math.pi / sides)
    return path_of([polygon(knot.at * tilt for knot in round_the_clock([100] * sides).knots)])


def star(points: int, inner: float) -> skia.Path:
    return path_of([round_the_clock([100, 100 * inner] * points)])


def blob(lobes: int, variation: float, seed: int) -> skia.Path:
    radii = 100 * (1 - 0.7 * variation * np.random.default_rng(seed).random(lobes))
    return path_of([smoothed(round_the_clock(radii.tolist()))])


def arc(box: Box, start: float, sweep: float, hole: float | None) -> skia.Path:
    """Degrees run clockwise from the top. With a `hole`, as a share of the radius, it is a closed sector."""
    path, whole = skia.Path(), abs(sweep) >= 360

    def follow(oval: Box, first: float, angle: float) -> None:
        for half in range(2):  # Skia draws nothing for a full turn
            path.arcTo(skia_rect(oval), first - 90 + half * angle / 2, angle / 2, whole and not half)
        if whole:
            path.close()

    follow(box, start, sweep)
    if hole:
        dx, dy = box.width * (1 - hole) / 2, box.height * (1 - hole) / 2
        follow(box.inset((dy, dx, dy, dx)), start + sweep, -sweep)
    elif hole == 0 and not whole:
        path.lineTo(*box.center)
    if hole is not None:
        path.close()
    return path


def wave(width: float, height: float, cycles: float, swing: float, zigzag: bool, solid: Side | None) -> skia.Path:
    """A cosine, `swing` from crest to trough. It is the edge of a band if the top or the bottom is `solid`."""
    half = width / cycles / 2
    handle = 0 if zigzag else half * 0.3642  # the cubic that is nearest to half a cosine
    knots = [Knot(complex(n * half, swing * (n % 2)), -handle, handle) for n in range(math.ceil(cycles * 2) + 1)]
    if knots[-1].at.real > width * 1.0001:
        xs = along((knots[-2].at, knots[-2].at + handle, knots[-1].at - handle, knots[-1].at), STEPS).real
        t = (width - knots[-2].at.real) / half if zigzag else float(np.interp(width, xs, STEPS))
        knots[-2:] = divided(knots[-2], knots[-1], t)[:2]
    knots[0], knots[-1] = knots[0]._replace(before=0), knots[-1]._replace(after=0)
    if not solid:
        return path_of([Contour(knots, False)])
    band = path_of([Contour([*knots, Knot(complex(width, height)), Knot(complex(0, height))], True)])
    return band if solid == "bottom" else transformed(band, Matrix(d=-1, f=height))


def spiral(turns: float, inner: float) -> skia.Path:
    """Archimedean: its coils are evenly spaced. It winds outwards, clockwise."""
    steps, growth = math.ceil(turns * 8) + 1, 100 * (1 - inner) / (turns * math.tau)
    knots = []
    for angle in np.linspace(0, turns * math.tau, steps + 1).tolist():
        radius, heading = 100 * inner + growth * angle, cmath.rect(1, angle)
        handle = (growth + 1j * radius) * heading * 4 / 3 * math.tan(turns * math.tau / steps / 4)
        knots.append(Knot(radius * heading, -handle, handle))
    return path_of([Contour(knots, False)])


def speech_bubble(width: float, height: float, side: Side, place: float, radius: float | None) -> skia.Path:
    """The tail lies inside the box, `place` of the way along one side."""
    across, deep = (width, height) if side in ("top", "bottom") else (height, width)
    tail = min(across, deep) * 0.2
    body = Box(0, 0, across, deep - tail)
    corner = min(across, body.height) * 0.22 if radius is None else radius
    middle = min(max(across * place, tail * 1.5), across - tail * 1.5)
    lean = (place > 0.55) - (place < 0.45)
    tip, root = complex(middle + lean * tail * 0.7, deep), complex(middle, body.height)
    sides = [root + side * tail * 0.55 for side in (-1, 1)]
    pointer = polygon(
        [complex(across / 2, body.height / 2), sides[0] - 1j * tail, sides[0], tip, sides[1], sides[1] - 1j * tail]
    )
    turned = {
        "bottom": Matrix(),
        "top": Matrix(d=-1, f=deep),
        "right": Matrix(0, 1, 1, 0),
        "left": Matrix(0, 1, -1, 0, deep),
    }
    return transformed(combined(rounded_path(body, (corner,) * 4), path_of([pointer]), "unite"), turned[side])


def ribbon(width: float, height: float, style: str) -> skia.Path:
    notch, w, h = min(height * 0.35, width / 6), width, height
    if style == "bookmark":
        return path_of([polygon([0, w, w + h * 1j, w / 2 + (h - min(w * 0.35, h / 3)) * 1j, h * 1j])])
    if style != "folded":
        end, middle = (notch, 0) if style == "pointed" else (0, notch)
        left = [end + h * 1j, middle + h * 0.5j, end]
        return path_of([polygon([*left, *(w - point.conjugate() for point in reversed(left))])])
    # The tails hang behind the panel, and a gap shows each fold in a single colour.
    drop, wing, gap = h * 0.2, min(h * 0.8, w / 6), min(h, w / 5) * 0.04
    low, fold = (h - drop + gap) * 1j, wing * 1.45
    tail = [drop * 1j, wing - gap + drop * 1j, wing - gap + low, fold + h * 1j, h * 1j, notch + (h + drop) * 0.5j]
    crease = [wing + gap * 2.5 + low, fold + low, fold + (h - gap * 1.3) * 1j]
    panel = [wing, w - wing, w - wing + (h - drop) * 1j, wing + (h - drop) * 1j]
    mirrored = ([w - point.conjugate() for point in part] for part in (tail, crease))
    return path_of(map(polygon, [panel, tail, crease, *mirrored]))


def arrow(start: complex, end: complex, thickness: float, bend: float, both_ends: bool) -> skia.Path:
    """The shaft and its heads as one area. `bend` bows it to the left by that share of its length."""
    control = (start + end) / 2 - 2j * bend * (end - start)
    pull = 2 / 3 if bend else 0
    shaft = Contour([Knot(start, 0, (control - start) * pull), Knot(end, (control - end) * pull)], False)
    size, heads = min(thickness * 3 + 5, abs(end - start) / (3 if both_ends else 2)), []
    for _ in range(1 + both_ends):
        tail, tip = shaft.knots
        lengths = distances(along((tail.at, tail.at + tail.after, tip.at + tip.before, tip.at), STEPS))
        t = float(np.interp(lengths[-1] - size * 0.9, lengths, STEPS)) if bend else 1 - size * 0.9 / lengths[-1]
        tail, neck, _tip = divided(tail, tip, t)
        heading = unit(tip.at - neck.at)
        barb = 1j * heading * max(size * 0.5, thickness)
        heads.append(path_of([polygon([tip.at, tip.at - heading * size + barb, tip.at - heading * size - barb])]))
        shaft = Contour([tail, neck], False).backwards()
    return united([stroked(path_of([shaft]), Stroke(paint=BLACK, width=thickness)), *heads])
