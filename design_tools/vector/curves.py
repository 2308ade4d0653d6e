"""Reshaping contours: smoothing, roughening, rounding, joining and blending."""

import math

import numpy as np

from design_tools.limits import within
from design_tools.vector.contours import (
    MAX_KNOTS,
    SAME,
    Contour,
    Knot,
    Points,
    along,
    cubic_of,
    distances,
    divided,
    flattened,
    points_at,
    polygon,
    signed_area,
    turn,
    unit,
)

SHARP = math.radians(4)  # a smaller change of direction is no corner
STEPS = np.linspace(0, 1, 33)


def arc_handle(angle: float) -> float:
    """The length of the handles, as a share of the chord, of a circular arc that turns by `angle`."""
    return 1 / (3 * math.cos(angle / 4) ** 2)


def neighbours(contour: Contour, index: int) -> tuple[Knot, Knot] | None:
    """The knots on either side, or None at the end of an open contour."""
    knots = contour.knots
    return (knots[index - 1], knots[(index + 1) % len(knots)]) if contour.closed or 0 < index < len(knots) - 1 else None


def directions(previous: Knot, knot: Knot, following: Knot) -> tuple[complex, complex]:
    """The way that the path arrives at a knot, and the way that it leaves."""
    arriving = -knot.before or knot.at - previous.at - previous.after
    return unit(arriving), unit(knot.after or following.at + following.before - knot.at)


def smooth_knot(contour: Contour, index: int, amount: float = 1) -> Knot:
    knot, sides = contour.knots[index], neighbours(contour, index)
    if not sides or (knot.before and knot.after and turn(-knot.before, knot.after) < SHARP):
        return knot
    arriving, leaving = knot.at - sides[0].at, sides[1].at - knot.at
    tangent = unit(unit(arriving) + unit(leaving)) * arc_handle(min(turn(arriving, leaving), math.pi / 2)) * amount
    return Knot(knot.at, -tangent * abs(arriving), tangent * abs(leaving))


def smoothed(contour: Contour, amount: float = 1) -> Contour:
    """A curve through the same knots, without corners."""
    return Contour([smooth_knot(contour, index, amount) for index in range(len(contour.knots))], contour.closed)


def roughened(contour: Contour, amount: float, spacing: float, random: np.random.Generator) -> Contour:
    points = flattened(contour)
    length = distances(points)[-1]
    within(count := max(4, round(length / spacing)), MAX_KNOTS, "points; use a larger spacing")
    even = points_at(points, np.linspace(0, length, count + 1))
    moved = even + amount * np.exp(1j * np.angle(np.gradient(even) * 1j)) * random.uniform(-1, 1, len(even))
    return polygon(moved[:-1] if contour.closed else [even[0], *moved[1:-1], even[-1]], contour.closed)


def rounded(contour: Contour, radius: float) -> Contour:
    """Each corner as a circular arc, smaller where its sides are too short."""
    knots, pairs = contour.knots, contour.pairs()
    lengths = [distances(along(cubic_of(*pair), STEPS)) for pair in pairs]
    wanted = [0.0] * len(knots)
    for index, knot in enumerate(knots):
        sides = neighbours(contour, index)
        if sides and (angle := turn(*directions(sides[0], knot, sides[1]))) > SHARP:
            wanted[index] = radius * math.tan(min(angle, 3.1) / 2)
    cuts = list(wanted)
    for index, length in enumerate(lengths):
        ends = index, (index + 1) % len(knots)
        if (needed := sum(wanted[end] for end in ends)) > (room := length[-1] * 0.9999):
            for corner in ends:
                cuts[corner] = min(cuts[corner], wanted[corner] * room / needed)
    pieces = []
    for index, ((start, end), length) in enumerate(zip(pairs, lengths, strict=True)):
        first, last = np.interp([cuts[index], length[-1] - cuts[(index + 1) % len(knots)]], length, STEPS).tolist()
        start, end, _ = divided(start, end, last)
        pieces.append(divided(start, end, first / last if last else 0)[1:])
    result = [] if contour.closed else [pieces[0][0]]
    for index in range(0 if contour.closed else 1, len(pieces)):
        (earlier, arrival), (departure, later) = pieces[index - 1], pieces[index]
        if not cuts[index]:
            result.append(Knot(departure.at, arrival.before, departure.after))
            continue
        inward, outward = directions(earlier, arrival, later)[0], directions(earlier, departure, later)[1]
        reach = abs(departure.at - arrival.at) * arc_handle(turn(inward, outward))
        result += [arrival._replace(after=inward * reach), departure._replace(before=-outward * reach)]
    return Contour(result if contour.closed else [*result, pieces[-1][1]], contour.closed)


def joined(contours: list[Contour], close: bool) -> Contour:
    """Open contours as one, by their nearest ends. Ends that do not meet are bridged by a line."""
    whole, *waiting = contours
    while waiting:
        _, index, own, other = min(
            (abs(whole.knots[own].at - contour.knots[other].at), index, own, other)
            for index, contour in enumerate(waiting)
            for own in (-1, 0)
            for other in (-1, 0)
        )
        added = waiting.pop(index)
        added = added.backwards() if own == other else added
        head, tail = (whole.knots, added.knots) if own else (added.knots, whole.knots)
        whole = Contour([*head[:-1], *seam(head[-1], tail[0]), *tail[1:]], False)
    if not close:
        return whole
    *bridge, first = seam(whole.knots[-1], whole.knots[0])
    return Contour([first, *whole.knots[1:-1], *bridge], True)


def seam(end: Knot, start: Knot) -> list[Knot]:
    meet = abs(end.at - start.at) < 10 * SAME
    return [Knot(start.at, end.before, start.after)] if meet else [end._replace(after=0), start._replace(before=0)]


def matched(one: Contour, other: Contour) -> tuple[Points, Points]:
    """Both contours as the same number of points, paired so that going from one to the other twists least."""
    first, second = flattened(one), flattened(other)
    shift = 0.0
    if one.closed and other.closed:
        second = second if signed_area(first) * signed_area(second) >= 0 else second[::-1]
        even = np.arange(360) / 360
        a, b = (points_at(points, even * distances(points)[-1]) for points in (first, second))
        likeness = np.fft.ifft(np.fft.fft(b - b.mean()) * np.fft.fft(a - a.mean()).conjugate()).real
        shift = float(even[likeness.argmax()])
    own, others = distances(first), distances(second)
    shares = np.union1d(own / own[-1], (others / others[-1] - shift) % 1)
    shares = np.union1d(shares, [1])
    shifted = (shares + shift) % 1 if shift else shares
    return points_at(first, shares * own[-1]), points_at(second, shifted * others[-1])
