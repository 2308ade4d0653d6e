"""Naming what a file left unnamed."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from design_tools.document.layers import Container, Layer, Shape, Text, descendants
from design_tools.limits import MAX_NESTING, within

LONGEST = 80
MADE_UP = re.compile(r"(path|rectangle|ellipse|image|group|frame)( \d+)?")  # as `described` names what has no words


def described(layer: Layer) -> str:
    if isinstance(layer, Text):
        return " ".join(layer.text.split()[:4])[:32]
    if isinstance(layer, Shape):
        return layer.form if isinstance(layer.form, str) else "path"
    return layer.type


def with_names(layers: tuple[Layer, ...], in_use: Iterable[str] = ()) -> tuple[Layer, ...]:
    """Every layer gets a name that no other on its page has. The file's own names are the last to be changed."""
    reserved = {layer.name for layer in descendants(layers)}
    taken = set(in_use)
    counts = Counter[str]()

    def named(layer: Layer, depth: int) -> Layer:
        within(depth, MAX_NESTING, "levels of nesting")
        name = stem = " ".join((layer.name or described(layer)).split())[:LONGEST] or layer.type
        while name in taken or (name in reserved and name != layer.name):
            counts[stem] += 1
            name = f"{stem} {counts[stem] + 1}"
        taken.add(name)
        if isinstance(layer, Container):
            return replace(layer, name=name, children=tuple(named(child, depth + 1) for child in layer.children))
        return replace(layer, name=name)

    return tuple(named(layer, 1) for layer in layers)


def losses(layers: tuple[Layer, ...], reasons: dict[str, str]) -> list[str]:
    """`reasons`, by layer id, as the lines of `flattened`."""
    return [f"{layer.name}: {reasons[layer.id]}" for layer in descendants(layers) if layer.id in reasons]
