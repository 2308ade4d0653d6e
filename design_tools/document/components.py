"""Instances: a component's layers under ids of their own, with whatever each instance overrides."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from design_tools.document.layers import Container, Frame, Instance, Layer, Override, descendants
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.errors import DesignError
from design_tools.limits import MAX_LAYERS, MAX_NESTING, within

UNSET = Frame()


def with_ids(layers: tuple[Layer, ...], ids: Mapping[str, str]) -> tuple[Layer, ...]:
    """Changes ids wherever they occur, so that references between the layers follow."""
    swaps = {old.encode(): new.encode() for old, new in ids.items()}
    pieces = msgspec.json.encode(layers).split(b'"')
    return msgspec.json.decode(b'"'.join(swaps.get(piece, piece) for piece in pieces), type=tuple[Layer, ...])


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
    kept: tuple[Frame, Frame] | None = instance.__dict__.get("expanded")
    if kept is None or kept[0] is not component:
        own = {name: getattr(instance, name) for name in Frame.__struct_fields__}
        own = {name: value for name, value in own.items() if value != getattr(UNSET, name) or name in ("x", "y")}
        parts = overridden(component.children, {override.layer.id: override for override in instance.overrides})
        frame = replace(component, **own, children=with_ids(parts, part_ids(instance, component)))
        kept = instance.__dict__["expanded"] = component, frame
    return kept[1]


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
    """Refuses components that hold themselves, or that multiply past the limits."""
    sizes: dict[str, int] = {}

    def size_of(component: Frame, outer: tuple[str, ...]) -> int:
        if component.id in outer:
            raise DesignError(f"component {component.name!r} cannot hold an instance of itself")
        within(len(outer), MAX_NESTING // 8, "components inside one another")
        if component.id not in sizes:
            sizes[component.id] = sum(
                size_of(source_of(part, components), (*outer, component.id)) + 1 if isinstance(part, Instance) else 1
                for part in descendants(component.children)
            )
        return sizes[component.id]

    for component in components:
        within(size_of(component, ()), MAX_LAYERS, "layers")
