"""How layers move, and how long pages last. The still design is the state that all of it starts from."""

from typing import Literal

from design_tools.document.color import Color
from design_tools.document.geometry import Point
from design_tools.document.node import Node

Kind = Literal["entrance", "emphasis", "exit", "keyframes"]
Unit = Literal["line", "word", "letter"]
Transition = Literal["cut", "fade", "push left", "push right", "push up", "push down", "wipe"]
Property = Literal[
    "x", "y",  # from the resting place, in shorter sides of the page, so that they suit every size
    "off_x", "off_y",  # 1 or -1 is just off the page
    "scale", "scale_x", "scale_y", "rotation", "opacity",
    "cut_top", "cut_right", "cut_bottom", "cut_left",  # the share that is hidden from that side
    "sink",  # the share that has gone down behind its own lower edge
    "zoom", "focus_x", "focus_y",  # of a photo inside its box; the focus is the point that stays put
]  # fmt: skip


class Curve(Node, frozen=True, kw_only=True):
    of: Property
    keys: tuple[Point, ...]  # a share of the animation's duration, and the value then
    easing: str = "linear"  # from each key to the next


class ColorCurve(Node, frozen=True, kw_only=True):
    keys: tuple[tuple[float, Color | None], ...]  # None is the layer's own colour
    easing: str = "linear"


class Animation(Node, frozen=True, kw_only=True):
    """It holds its first values until it starts, and its last ones once it ends."""

    effect: str
    kind: Kind
    start: float = 0  # seconds into the scene
    duration: float | None = None  # of one round; None lasts to the end of the scene
    repeat: int = 1  # 0 goes on to the end of the scene
    curves: tuple[Curve, ...] = ()
    colors: ColorCurve | None = None
    origin: Point = (0.5, 0.5)  # what it turns and grows about, in the layer's box
    by: Unit | None = None  # each of a text's parts moves by itself
    stagger: float | None = None  # seconds between those parts; None suits their number
    group: str | None = None  # the id of the group that it was given to, if another size took that apart


class Timing(Node, frozen=True, kw_only=True):
    duration: float | None = None  # None is long enough to read
    transition: Transition = "fade"  # from the scene before, during this one's first moments
    transition_duration: float = 0.4
