"""What a layer's animations say at one moment."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from design_tools.document.color import Color, mixed
from design_tools.document.motion import Animation, ColorCurve, Curve
from design_tools.motion.easing import easing_named

Value = TypeVar("Value")
FACTORS = ("scale", "scale_x", "scale_y", "opacity", "zoom")  # these rest at 1 and multiply; the others add


class Moment(NamedTuple):
    seconds: float  # into the scene
    length: float  # of the scene


class Tint(NamedTuple):
    """Part of the way from one colour to another. None is the layer's own."""

    old: Color | None
    new: Color | None
    share: float

    def of(self, own: Color) -> Color:
        old, new = (replace(one, alpha=one.alpha * own.alpha) if one else own for one in (self.old, self.new))
        return mixed(old, new, min(1, max(0, self.share)))


def end_of(animation: Animation) -> float | None:
    """None if it goes on for as long as the scene does."""
    return animation.start + animation.duration * animation.repeat if animation.duration and animation.repeat else None


def progress(animation: Animation, now: Moment) -> float:
    """The share of its current round that has gone by."""
    available = max(now.length - animation.start, 0.01)
    duration = animation.duration or available
    if animation.kind == "emphasis" and not animation.repeat and available >= 0.75 * duration:
        duration = available / round(available / duration)  # whole rounds, so that a loop has no jump
    rounds = (now.seconds - animation.start) / duration + 1e-9
    return 0 if rounds <= 2e-9 else 1 if 0 < animation.repeat <= rounds else rounds % 1


def between(keys: Sequence[tuple[float, Value]], easing: str, share: float) -> tuple[Value, Value, float]:
    after = bisect_right(keys, share, key=lambda key: key[0])
    (start, old), (end, new) = keys[max(0, after - 1)], keys[min(after, len(keys) - 1)]
    return old, new, easing_named(easing)((share - start) / (end - start)) if start < share < end else 0


def value_of(curve: Curve, share: float) -> float:
    old, new, eased = between(curve.keys, curve.easing, share)
    return old + (new - old) * eased


def tint_of(curve: ColorCurve, share: float) -> Tint:
    return Tint(*between(curve.keys, curve.easing, share))


def in_force(motion: Sequence[Animation], now: Moment) -> Iterator[tuple[Animation, float]]:
    """With the progress of each. Of a layer's entrances and exits, only the latest to have started counts."""
    passages = [one for one in motion if one.kind in ("entrance", "exit")]
    for one in motion:
        turns = [other.start for other in passages if other.kind != one.kind] if one in passages else []
        is_over = any(one.start < start <= now.seconds for start in turns)
        if not is_over and not (now.seconds < one.start and any(start < one.start for start in turns)):
            yield one, progress(one, now)


def is_absent(animation: Animation, share: float) -> bool:
    return (animation.kind, share) in (("entrance", 0), ("exit", 1))
