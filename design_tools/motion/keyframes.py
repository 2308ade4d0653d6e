"""A caller's keyframes as one animation."""

from collections.abc import Mapping, Sequence
from typing import Any

from design_tools.document.motion import Animation, ColorCurve, Curve, Property
from design_tools.errors import DesignError
from design_tools.motion.values import FACTORS

PLAIN: tuple[Property, ...] = "scale", "rotation", "opacity", "zoom"


def from_keyframes(keyframes: Sequence[Mapping[str, Any]], easing: str, unit: float) -> Animation:
    """`unit` is the page's shorter side. A property starts from rest unless the first keyframe gives it."""
    ordered = sorted(keyframes, key=lambda keyframe: keyframe["time"])
    if all(len(keyframe) == 1 for keyframe in ordered):
        raise DesignError("keyframes: give a value with a time, such as {time: 1, x: 40}")
    start = ordered[0]["time"] if ordered[0]["time"] < ordered[-1]["time"] else 0
    duration = max(ordered[-1]["time"] - start, 0.01)

    def keys(name: str, rest: Any) -> list[tuple[float, Any]]:
        given = [((one["time"] - start) / duration, one[name]) for one in ordered if name in one]
        return [(0, rest), *given] if given and given[0][0] else given

    values = {name: keys(name, float(name in FACTORS)) for name in PLAIN}
    values["x"], values["y"] = ([(at, value / unit) for at, value in keys(name, 0)] for name in "xy")
    values["focus_x"], values["focus_y"] = (
        [(at, point[axis] - 0.5) for at, point in keys("focus", (0.5, 0.5))] for axis in (0, 1)
    )
    curves = tuple(Curve(of=name, keys=tuple(given), easing=easing) for name, given in values.items() if given)
    colors = ColorCurve(keys=tuple(given), easing=easing) if (given := keys("color", None)) else None
    return Animation(effect="keyframes", kind="keyframes", start=start, duration=duration, curves=curves, colors=colors)
