"""Fitting few curves to many points, after Schneider's method."""

import math

import numpy as np

from design_tools.vector.contours import Contour, Knot, Points, along, distances, flattened, points_at, turn, unit

CORNER = math.radians(33)
MAX_SAMPLES = 3_000  # between the given points of one contour


def simplified(contour: Contour, tolerance: float) -> Contour:
    """Within `tolerance` of the contour, and never with more knots."""
    fewer = fitted(flattened(contour, 12), contour.closed, tolerance)
    return fewer if 1 < len(fewer.knots) < len(contour.knots) else contour


def fitted(points: Points, closed: bool, tolerance: float) -> Contour:
    """Curves that keep the line's corners. A closed line's last point repeats its first."""
    given = distances(points)
    length = float(given[-1])
    if not length:
        return Contour([Knot(complex(points[0]))], closed)
    places = np.union1d(given, np.linspace(0, length, min(MAX_SAMPLES, round(length / tolerance / 2) + 2)))
    reach = min(5 * tolerance, length / 16)

    def at(lengths: np.ndarray) -> Points:
        return points_at(points, lengths % length if closed else lengths)

    dense = points_at(points, places)
    arriving, leaving = dense - at(places - reach), at(places + reach) - dense
    turns = np.abs(np.angle(leaving * arriving.conjugate())) * (np.abs(arriving * leaving) > 0)
    near = np.searchsorted(places, [places - reach, places + reach])
    corners = {int(i) for i in np.flatnonzero(turns > CORNER) if near[0, i] + turns[slice(*near[:, i])].argmax() == i}
    last = len(dense) - 1
    if not closed or turns[0] > CORNER:
        corners |= {0, last}

    def tangent(index: int, side: Points) -> complex:
        return unit(complex(side[index] if index in corners else arriving[index] + leaving[index]))

    stops = sorted(corners | {0, last})
    waiting, knots = list(zip(stops[-2::-1], stops[:0:-1], strict=True)), [Knot(complex(dense[0]))]
    while waiting:
        start, end = waiting.pop()
        run = dense[start : end + 1]
        after, before, worst = fit_one(run, tangent(start, leaving), -tangent(end, arriving), tolerance)
        if worst:
            waiting += [(start + worst, end), (start, start + worst)]
        else:
            knots[-1:] = [knots[-1]._replace(after=after), Knot(complex(dense[end]), before)]
    if closed:
        knots[0] = knots[0]._replace(before=knots.pop().before)
        if len(knots) > 3 and not any((*knots[0][1:], knots[1].before, knots[-1].after)):
            knots = knots[turn(knots[0].at - knots[-1].at, knots[1].at - knots[0].at) < 1e-3 :]
    return Contour(knots, closed)


def fit_one(run: Points, leaving: complex, entering: complex, tolerance: float) -> tuple[complex, complex, int]:
    """The handles of one curve through the run, and 0; or else the index to split it at."""
    start, end, lengths = complex(run[0]), complex(run[-1]), distances(run)
    chord = end - start
    flat = (run - start) * (unit(chord) or 1).conjugate()
    off_chord = np.abs(flat - np.clip(flat.real, 0, abs(chord)))
    if len(run) < 3 or off_chord.max() <= tolerance * 0.7:
        return 0, 0, 0
    t = lengths / lengths[-1]
    for _ in range(8):
        basis = np.stack([3 * t * (1 - t) ** 2 * leaving, 3 * t**2 * (1 - t) * entering], 1)
        rest = run - along((start, start, end, end), t)
        sizes = np.linalg.lstsq((basis.conjugate().T @ basis).real, (basis.conjugate().T @ rest).real)[0]
        if not 0 < sizes.min() <= sizes.max() < lengths[-1]:
            sizes = np.full(2, abs(chord) / 3)
        after, before = leaving * float(sizes[0]), entering * float(sizes[1])
        cubic = start, start + after, end + before, end
        misses = run - along(cubic, t)
        if np.abs(misses).max() <= tolerance:
            return after, before, 0
        speed = (along(cubic, t + 1e-4) - along(cubic, t - 1e-4)) / 2e-4
        t = np.maximum.accumulate(np.clip(t + (misses * speed.conjugate()).real / (np.abs(speed) ** 2 + 1e-9), 0, 1))
    return 0, 0, int(np.clip(off_chord.argmax(), 1, len(run) - 2))
