"""How a value gets from one key to the next."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from design_tools.errors import DesignError, unknown

BEZIERS = {
    "ease": (0.25, 0.1, 0.25, 1),
    "ease-in": (0.42, 0, 1, 1),
    "ease-out": (0, 0, 0.58, 1),
    "ease-in-out": (0.42, 0, 0.58, 1),
    "settle": (0.2, 0.9, 0.3, 1),  # arrives quickly and lands softly
    "glide": (0.65, 0, 0.3, 1),
    "leave": (0.55, 0, 0.85, 0.35),
    "overshoot": (0.3, 1.5, 0.6, 1),
}
NUMBER = r"\s*(-?\d*\.?\d+)\s*"
HALVINGS = 20


def cubic(first: float, second: float, at: float) -> float:
    return 3 * (1 - at) * at * ((1 - at) * first + at * second) + at**3


def bezier(x1: float, y1: float, x2: float, y2: float, share: float) -> float:
    at, step = 0.5, 0.25
    for _ in range(HALVINGS):
        at, step = at + (step if cubic(x1, x2, at) < share else -step), step / 2
    return cubic(y1, y2, at)


def bounce(share: float) -> float:
    """A fall, and three bounces that are each half as long as the one before."""
    time = share * 2.75
    if time <= 1:
        return time * time
    middle, half = (1.5, 0.5) if time < 2 else (2.25, 0.25) if time < 2.5 else (2.625, 0.125)
    return 1 - half * half + (time - middle) ** 2


OTHERS: dict[str, Callable[[float], float]] = {"linear": float, "bounce": bounce, "step": lambda share: share // 1}


@lru_cache(256)
def easing_named(name: str) -> Callable[[float], float]:
    if name in OTHERS:
        return OTHERS[name]
    if name in BEZIERS:
        return partial(bezier, *BEZIERS[name])
    if not (match := re.fullmatch(rf"cubic-bezier\({NUMBER},{NUMBER},{NUMBER},{NUMBER}\)", name)):
        raise unknown("easing", name, [*OTHERS, *BEZIERS, "cubic-bezier(x1, y1, x2, y2)"])
    x1, y1, x2, y2 = map(float, match.groups())
    if not (0 <= x1 <= 1 and 0 <= x2 <= 1 and max(abs(y1), abs(y2)) <= 10):
        raise DesignError("in a cubic-bezier, x1 and x2 lie from 0 to 1, and y1 and y2 from -10 to 10")
    return partial(bezier, x1, y1, x2, y2)
