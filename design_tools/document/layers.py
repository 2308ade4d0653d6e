"""The kinds of layer."""

import json
import secrets
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any, ClassVar, Literal

from msgspec import field

from design_tools.document.arrangement import Anchor, Flow, Item
from design_tools.document.distortions import Distortion
from design_tools.document.effects import BlendMode, Effect
from design_tools.document.filters import Filter
from design_tools.document.geometry import IDENTITY, NO_SIDES, Box, Matrix, Outline, Point, Sides
from design_tools.document.linking import Link
from design_tools.document.masks import Mask
from design_tools.document.motion import Animation
from design_tools.document.node import Node
from design_tools.document.paint import Paint, Picture, Stroke
from design_tools.document.retouch import Retouch
from design_tools.document.type_styles import ParagraphStyle, Span, TextFlow, TextStyle
from design_tools.document.units import Extent, Offset

Role = Literal["headline", "subhead", "body", "detail", "legal", "cta", "logo", "image", "background", "decoration"]
MADE = "~"  # follows a block's id in those of what a story makes for it: later parts, repeated headers and rules
NO_KEYS = frozenset[str]()


def new_id() -> str:
    return secrets.token_hex(6)


class BaseLayer(Node, frozen=True, kw_only=True, tag=str.lower):
    """Local space maps to the parent's by `matrix`, then flips, skew and rotation about the centre, then x and y."""

    type: ClassVar[str]

    id: str = field(default_factory=new_id)
    name: str = ""
    x: Offset = 0
    y: Offset = 0
    width: Extent = None
    height: Extent = None
    rotation: float = 0
    skew: Point = (0, 0)
    flip_x: bool = False
    flip_y: bool = False
    matrix: Matrix = IDENTITY
    anchor: Anchor | None = None
    item: Item | None = None
    bleeds: bool = False  # each edge that lies on the page's edge runs on to the bleed

    visible: bool = True
    locked: bool = False
    opacity: float = 1
    blend: BlendMode = "normal"
    clipped: bool = False  # shows only on the nearest unclipped sibling below
    filters: tuple[Filter, ...] = ()
    masks: tuple[Mask, ...] = ()
    effects: tuple[Effect, ...] = ()
    fill_opacity: float = 1  # fades the layer but not its effects
    distortion: Distortion | None = None
    overprint: bool = False
    motion: tuple[Animation, ...] = ()

    role: Role | None = None
    alt: str = ""
    href: str = ""  # where a click on it leads: a URL, or "#" and the id of a page
    style_name: str | None = None
    link: Link | None = None

    @cached_property
    def keys(self) -> AbstractSet[str]:
        """Every name and id inside, so that a search can skip whole branches."""
        return NO_KEYS


class Shape(BaseLayer, frozen=True, kw_only=True):
    type = "shape"

    form: Literal["rectangle", "ellipse"] | Outline = "rectangle"
    radius: Sides = NO_SIDES
    fill: Paint | None = None
    stroke: Stroke | None = None


class Text(BaseLayer, frozen=True, kw_only=True):
    type = "text"

    text: str
    style: TextStyle = TextStyle()
    spans: tuple[Span, ...] = ()  # in order, never overlapping
    paragraph: ParagraphStyle = ParagraphStyle()
    vertical_align: Literal["top", "center", "bottom"] = "top"
    min_size: float | None = None  # the text shrinks this far to fit its box
    flow: TextFlow = TextFlow()
    folio: bool = False  # on a master, {page} and {pages} show each page's number and the total
    saved: "Image | None" = None  # another program's pixels of this text, shown until it is edited

    def runs(self) -> Iterator[Span]:
        """The whole text as styled ranges."""
        at = 0
        for span in self.spans:
            if span.start > at:
                yield Span(at, span.start, self.style)
            yield span
            at = span.end
        if at < len(self.text):
            yield Span(at, len(self.text), self.style)


class Image(BaseLayer, frozen=True, kw_only=True):
    type = "image"

    picture: Picture
    fit: Literal["cover", "contain", "stretch"] = "cover"
    focus: Point = (0.5, 0.5)  # in the picture's unit square
    crop: Box = Box(0, 0, 1, 1)
    framing: Literal["subject", "tight"] | None = None  # the focus and crop were found, and are again for a new picture
    radius: Sides = NO_SIDES
    stroke: Stroke | None = None
    smooth: bool = True
    retouch: tuple[Retouch, ...] = ()


class Adjustment(BaseLayer, frozen=True, kw_only=True):
    """Its filters act on everything below it in its parent."""

    type = "adjustment"


class Container(BaseLayer, frozen=True, kw_only=True):
    children: tuple["Layer", ...] = ()  # bottom first
    isolated: bool = False  # children blend with each other only

    @cached_property
    def keys(self) -> AbstractSet[str]:
        return keys_of(self.children)


class Viewport(Node, frozen=True, kw_only=True):
    """The box that a drawing was fitted to, which starts at 0, 0 in its group's space."""

    width: float
    height: float
    view: Box  # the same box in the coordinates that it was drawn in


class Group(Container, frozen=True, kw_only=True):
    """Has no size of its own: its box is the union of its children's."""

    type = "group"

    viewport: Viewport | None = None  # only a drawing has one; the names inside it are its own, not the caller's


class Frame(Container, frozen=True, kw_only=True):
    type = "frame"

    flow: Flow | None = None
    padding: Sides = NO_SIDES
    radius: Sides = NO_SIDES
    fill: Paint | None = None
    stroke: Stroke | None = None
    clip: bool = False
    recipe: str = ""  # JSON that the children were made from, as for a table, a chart or a QR code

    @property
    def is_code(self) -> bool:
        """True of a QR code or a barcode, which must not be recoloured."""
        return bool(self.recipe) and json.loads(self.recipe).get("kind") in ("qr", "barcode")


class Override(Node, frozen=True, kw_only=True):
    layer: "Layer"  # one of the component's layers, as this instance has it
    fields: tuple[str, ...]  # which of its values count, such as "text" or "style.fill"


class Instance(Frame, frozen=True, kw_only=True):
    """Takes its children, and every field that it leaves unset, from a component. Layout turns it into a Frame."""

    type = "instance"

    component: str  # the id of the component's frame
    overrides: tuple[Override, ...] = ()


Layer = Shape | Text | Image | Adjustment | Group | Frame | Instance


def is_drawing(layer: Layer) -> bool:
    return isinstance(layer, Group) and layer.viewport is not None


def keys_of(layers: tuple[Layer, ...]) -> frozenset[str]:
    inner = filter(None, [layer.keys for layer in layers])
    return frozenset([layer.id for layer in layers]).union([layer.name for layer in layers], *inner)


def descendants(layers: tuple[Layer, ...]) -> Iterator[Layer]:
    """Every layer at any depth, in drawing order."""
    for layer in layers:
        yield layer
        if isinstance(layer, Container):
            yield from descendants(layer.children)


def recipe_of(layer: Layer) -> dict[str, Any]:
    return json.loads(layer.recipe) if isinstance(layer, Frame) and layer.recipe else {}
