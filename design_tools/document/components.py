"""Instances: a component's layers under ids of their own, with whatever each instance overrides."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from design_tools.document.layers import MADE, Container, Frame, Instance, Layer, Override, descendants
from design_tools.document.memo import KeyedMemo
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.errors import DesignError
from design_tools.limits import MAX_LAYERS, within

UNSET = Frame()
MAX_COMPONENT_NESTING = 24
EXPANDED = KeyedMemo[Frame]()


def with_ids(layers: tuple[Layer, ...], ids: Mapping[str, str]) -> tuple[Layer, ...]:
    """Changes ids wherever they occur, so that references between the layers follow."""
    made = [(old, *old.partition(MADE)) for old in ids if MADE in old and MADE not in ids[old]]
    new = {**ids, **{old: ids.get(owner, ids[old]) + mark + part for old, owner, mark, part in made}}
    new |= {f"#{old}": f"#{key}" for old, key in new.items()}
    pieces = msgspec.json.encode(layers).decode().split('"')
    return msgspec.json.decode('"'.join(map(new.get, pieces, pieces)), type=tuple[Layer, ...])


def source_of(instance: Instance, components: tuple[Frame, ...]) -> Frame:
    for component in components:
        if component.id == instance.component:
            return component
    raise DesignError(f"{instance.name!r} needs its component; ungroup the instance to detach it first")


def part_ids(instance: Instance, component: Frame) -> dict[str, str]:
    return {part.id: f"{instance.id}.{part.id}" for part in descendants(component.children)}


def expanded(instance: Instance, components: tuple[Frame, ...]) -> Frame:
    """The ordinary frame that an instance stands for."""
    component = source_of(instance, components)
    if (frame := EXPANDED.get(instance, component)) is None:
        own = {name: getattr(instance, name) for name in Frame.__struct_fields__}
        own = {name: value for name, value in own.items() if value != getattr(UNSET, name) or name in ("x", "y")}
        parts = overridden(component.children, {override.layer.id: override for override in instance.overrides})
        frame = replace(component, **own, children=with_ids(parts, part_ids(instance, component)))
        EXPANDED.keep(instance, component, frame)
    return frame


def overridden(layers: tuple[Layer, ...], overrides: dict[str, Override]) -> tuple[Layer, ...]:
    def apply(layer: Layer) -> Layer:
        if (override := overrides.get(layer.id)) and type(override.layer) is type(layer):
            for path in override.fields:
                layer = copied(override.layer, layer, path)
        return replace(layer, children=overridden(layer.children, overrides)) if isinstance(layer, Container) else layer

    return tuple(map(apply, layers))


def copied(source: Any, target: Any, path: str) -> Any:
    name, _, rest = path.partition(".")
    value = getattr(source, name)
    return replace(target, **{name: copied(value, getattr(target, name), rest) if rest else value})


def differences(one: Any, other: Any) -> Iterator[str]:
    """Type is compared setting by setting, so that a recoloured label still follows the component's font."""
    for name in one.__struct_fields__:
        if name != "children" and (value := getattr(one, name)) != getattr(other, name):
            if isinstance(value, TextStyle | ParagraphStyle):
                yield from (f"{name}.{inner}" for inner in differences(value, getattr(other, name)))
            else:
                yield name


def showing(instance: Instance, children: tuple[Layer, ...], components: tuple[Frame, ...]) -> Instance:
    """The instance that expands to these edited layers."""
    component = source_of(instance, components)
    own_ids = {own: part for part, own in part_ids(instance, component).items()}
    edited, parts = list(descendants(with_ids(children, own_ids))), list(descendants(component.children))
    if [(layer.id, layer.type) for layer in edited] != [(part.id, part.type) for part in parts]:
        raise DesignError(
            f"{instance.name!r} is an instance, so its layers cannot be added, removed or reordered; "
            f"edit its component {component.name!r}, or ungroup it"
        )
    overrides = (
        Override(layer=replace(layer, children=()) if isinstance(layer, Container) else layer, fields=fields)
        for layer, part in zip(edited, parts, strict=True)
        if (fields := tuple(differences(layer, part)))
    )
    return replace(instance, overrides=tuple(overrides))


def require_finite(components: tuple[Frame, ...]) -> None:
    """Refuses components that hold themselves, or that multiply or nest past the limits."""
    known: dict[str, tuple[int, int]] = {}

    def size_and_depth(layer: Layer, outer: tuple[str, ...]) -> tuple[int, int]:
        if isinstance(layer, Instance):
            layer = source_of(layer, components)
        if layer.id in outer:
            raise DesignError(f"component {layer.name!r} cannot hold an instance of itself")
        if isinstance(layer, Container) and layer.id not in known:
            within(len(outer), MAX_COMPONENT_NESTING, "levels of nesting in a component")
            inner = [size_and_depth(child, (*outer, layer.id)) for child in layer.children]
            known[layer.id] = 1 + sum(size for size, _ in inner), 1 + max((depth for _, depth in inner), default=0)
        return known.get(layer.id, (1, 0))

    for component in components:
        size, depth = size_and_depth(component, ())
        within(size, MAX_LAYERS, "layers")
        within(depth, MAX_COMPONENT_NESTING, "levels of nesting in a component")
