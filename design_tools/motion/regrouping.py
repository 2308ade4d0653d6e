"""Another size of a design may take a group apart. Its parts carry its motion, and are put together again to play."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, union
from design_tools.document.layers import Group, Layer
from design_tools.document.motion import Animation
from design_tools.layout.placed import Placed


def bequeathed(*groups: Layer) -> tuple[Animation, ...]:
    """What a part takes from the groups that held it, outermost first."""
    return tuple(replace(one, group=one.group or group.id) for group in groups for one in group.motion)


def former_group(placed: Placed) -> str | None:
    return next((one.group for one in placed.layer.motion if one.group), None)


def regrouped(layers: tuple[Placed, ...]) -> Iterator[Placed]:
    for group, neighbours in groupby(layers, former_group):
        if group is None:
            yield from neighbours
            continue
        parts = list(neighbours)
        shared = tuple(replace(one, group=None) for one in parts[0].layer.motion if one.group == group)
        for at, part in enumerate(parts):
            own = tuple(one for one in part.layer.motion if one.group != group)
            parts[at] = replace(part, layer=replace(part.layer, motion=own))
        whole = Group(id=group, name=parts[0].layer.name, motion=shared)
        yield Placed(whole, union(part.bounds for part in parts), IDENTITY, tuple(regrouped(tuple(parts))))
