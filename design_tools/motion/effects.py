"""The effects that have names. A layer stores their curves, so retuning one here changes no finished design."""

from typing import Literal

from msgspec.structs import replace

from design_tools.document.geometry import Point
from design_tools.document.motion import Animation, Curve, Kind, Property
from design_tools.errors import DesignError, unknown

Direction = Literal["up", "down", "left", "right"]  # the way that it travels
WAYS: dict[Direction, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
LAST_SHOWN: dict[Direction, Property] = {
    "up": "cut_top",
    "down": "cut_bottom",
    "left": "cut_left",
    "right": "cut_right",
}
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
SYNONYMS = {
    "rise": "float in",
    "rise in": "float in",
    "fade up": "float in",
    "fly in": "slide in",
    "fly out": "slide out",
}
SYNONYMS |= {"typewriter": "type in", "scale in": "zoom in", "scale out": "zoom out", "bounce in": "drop in"}
DRIFT = 0.06  # of the page's shorter side


def through(of: Property, *values: float, easing: str = "ease-in-out", until: float = 1) -> Curve:
    keys = tuple((round(until * at / (len(values) - 1), 4), value) for at, value in enumerate(values))
    return Curve(of=of, keys=keys, easing=easing)


def effect(kind: Kind, duration: float | None, *curves: Curve, repeat: int = 1) -> Animation:
    return Animation(effect="", kind=kind, duration=duration, curves=curves, repeat=repeat)


def entrances(direction: Direction | None) -> dict[str, Animation]:
    def arriving(duration: float, *curves: Curve) -> Animation:
        return effect("entrance", duration, *curves)

    (x, y), (slide_x, slide_y) = WAYS[direction or "up"], WAYS[direction or "right"]
    appear = through("opacity", 0, 1, easing="ease-out", until=0.5)
    drift = through("x" if x else "y", -DRIFT * (x or y), 0, easing="settle")
    slide = through("off_x" if slide_x else "off_y", -(slide_x or slide_y), 0, easing="settle")
    grow = arriving(0.7, through("scale_x" if x else "scale_y", 0, 1, easing="settle"))
    spin = through("rotation", -120, 0, easing="settle"), through("scale", 0.3, 1, easing="settle")
    return {
        "fade in": arriving(0.6, through("opacity", 0, 1, easing="ease-out"), *[drift] * bool(direction)),
        "float in": arriving(0.7, appear, drift),
        "slide in": arriving(0.8, slide),
        "zoom in": arriving(0.7, appear, through("scale", 0.8, 1, easing="settle")),
        "pop in": arriving(0.5, appear, through("scale", 0.4, 1, easing="overshoot")),
        "wipe in": arriving(0.7, through(LAST_SHOWN[direction or "right"], 1, 0, easing="glide")),
        "reveal in": arriving(0.7, through("sink", 1, 0, easing="settle")),
        "grow in": replace(grow, origin=(0.5 - x / 2, 0.5 - y / 2)),
        "spin in": arriving(0.8, appear, *spin),
        "drop in": arriving(0.9, through("off_y", -1, 0, easing="bounce")),
        "type in": replace(arriving(0.01), by="letter"),
    }


def exit_from(entrance: Animation) -> Animation:
    """The entrance backwards, but quicker, and gathering speed."""
    curves = (
        Curve(of=curve.of, keys=tuple((1 - at, value) for at, value in reversed(curve.keys)), easing="leave")
        for curve in entrance.curves
    )
    return replace(entrance, kind="exit", duration=round(0.65 * (entrance.duration or 0), 2), curves=tuple(curves))


def emphases(direction: Direction | None) -> dict[str, Animation]:
    x, y = WAYS[direction or "right"]
    pan = through("focus_x" if x else "focus_y", -(x or y) / 2, (x or y) / 2, easing="linear")
    return {
        "pulse": effect("emphasis", 0.7, through("scale", 1, 1.07, 1)),
        "shake": effect("emphasis", 0.5, through("x", 0, -0.015, 0.015, -0.01, 0.006, 0)),
        "wiggle": effect("emphasis", 0.7, through("rotation", 0, -6, 5, -3, 1.5, 0)),
        "bounce": effect("emphasis", 0.8, through("y", 0, -0.04, 0, -0.012, 0)),
        "blink": effect("emphasis", 1, through("opacity", 1, 0, 1)),
        "bob": effect("emphasis", 3, through("y", 0, -0.015, 0), repeat=0),
        "spin": effect("emphasis", 12, through("rotation", 0, -360 if x < 0 else 360, easing="linear"), repeat=0),
        "ken burns": effect("emphasis", None, through("zoom", 1, 1.12, easing="linear")),
        "pull back": effect("emphasis", None, through("zoom", 1.15, 1, easing="ease-out")),
        "pan": effect("emphasis", None, through("zoom", 1.12, 1.12), pan),
    }


def effects(direction: Direction | None = None) -> dict[str, Animation]:
    backwards = entrances(OPPOSITE[direction] if direction else None)
    exits = {name.replace(" in", " out"): exit_from(one) for name, one in backwards.items()}
    return entrances(direction) | emphases(direction) | exits


def effect_named(words: str) -> Animation:
    """Such as "fade in", "slide in left" (travelling that way) or "slide in from left"."""
    spoken = " ".join(words.lower().replace("-", " ").replace("_", " ").split())
    name, direction = spoken, None
    for way, opposite in OPPOSITE.items() if spoken not in SYNONYMS else ():
        side = {"up": "top", "down": "bottom"}.get(way, way)
        endings = {f" from the {side}": opposite, f" from {side}": opposite, f" to {side}": way, f" {way}": way}
        if ending := next((ending for ending in endings if spoken.endswith(ending)), None):
            name, direction = spoken.removesuffix(ending), endings[ending]
    known, name = effects(direction), SYNONYMS.get(name, name)
    if not (found := known.get(name) or known.get(f"{name} in")):
        nearest = str(unknown("effect", words, known)).partition("; choose")[0].rstrip("?")
        raise DesignError(
            f"{nearest}; effects are {', '.join(entrances(None))}, each also 'out'; {', '.join(emphases(None))}"
        )
    return replace(found, effect=spoken)
