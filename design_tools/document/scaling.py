"""Making a layer larger or smaller with every length in it."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from design_tools.document.arrangement import Anchor, Columns, Grid, Stack
from design_tools.document.effects import Bevel, Reflection
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.geometry import Outline, scaling
from design_tools.document.layers import BaseLayer, Group, Image, Instance, Shape, Text, descendants
from design_tools.document.node import Node
from design_tools.document.paint import Gradient, Pattern, Picture
from design_tools.document.type_styles import Highlight, ParagraphStyle, TabStop, TextStyle, with_cut_held

Scaled = TypeVar("Scaled", bound=Node)

# A field of one of these names holds pixels, in whatever node it is, unless the node's `lengths` lists its own.
LENGTHS = frozenset(
    [
        *("x", "y", "width", "height", "dx", "dy", "padding", "gap", "radius", "size", "min_size", "max_size"),
        *("blur", "spread", "distance", "length", "feather", "dash", "dash_offset"),
        *("gutter", "space_after"),
    ]
)
OWN_LENGTHS: dict[type, tuple[str, ...]] = {
    Anchor: ("gap", "dx", "dy"),
    Stack: ("gap",),
    Grid: ("tracks", "gap", "row_gap", "row_height"),
    Columns: ("gutter",),
    Reflection: ("gap",),
    Bevel: ("size", "soften"),
    ParagraphStyle: ("space_before", "space_after", "indent", "inset"),
    TabStop: ("at",),
    Highlight: (),
}
RELATIVE = Gradient, Outline, Picture  # these follow the layer's box


def scaled(node: Scaled, factor: float) -> Scaled:
    """A layer, or any part of one, magnified about its parent's origin: position, size, type, strokes, radii,
    padding, gaps and effects. Ids are kept, and percentages and "fill" stay as they are."""
    result: Scaled = visit(node, factor, False)
    return result


def visit(value: Any, factor: float, is_length: bool) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)([visit(part, factor, is_length) for part in value])
    if not isinstance(value, Node) or isinstance(value, RELATIVE):
        return value * factor if is_length and isinstance(value, int | float) else value
    if isinstance(value, Pattern | FilterGraph):
        return replace(value, matrix=scaling(factor, factor) @ value.matrix)
    if isinstance(value, TextStyle):
        value = with_cut_held(value, factor)
    if isinstance(value, BaseLayer) and is_magnified_whole(value):
        position = {name: visit(getattr(value, name), factor, True) for name in ("x", "y", "anchor")}
        return replace(value, **position, matrix=scaling(factor, factor) @ value.matrix)
    if isinstance(value, BaseLayer):
        value = with_size(value)
        value = replace(value, matrix=value.matrix._replace(e=value.matrix.e * factor, f=value.matrix.f * factor))
    lengths = OWN_LENGTHS.get(type(value), getattr(value, "lengths", LENGTHS))
    fields = msgspec.structs.asdict(value)
    return replace(value, **{name: visit(part, factor, name in lengths) for name, part in fields.items() if part})


def is_magnified_whole(layer: BaseLayer) -> bool:
    """Its lengths are not its own to change; or it is a logo, whose type would be drawn otherwise at another size."""
    if isinstance(layer, Group) and layer.role == "logo":
        return any(isinstance(part, Text) for part in descendants(layer.children))
    return isinstance(layer, Instance) or (isinstance(layer, Text) and layer.saved is not None)


def with_size(layer: BaseLayer) -> BaseLayer:
    """Writes down a size that was left to the outline or the picture."""
    if isinstance(layer, Shape) and isinstance(layer.form, Outline):
        width = layer.form.width if layer.width is None else layer.width
        return replace(layer, width=width, height=layer.form.height if layer.height is None else layer.height)
    if isinstance(layer, Image) and layer.width is None and layer.height is None:
        return replace(layer, width=layer.picture.width * layer.crop.width)
    return layer
