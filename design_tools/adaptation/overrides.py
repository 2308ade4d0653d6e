"""Changes made on one size, which outlast changes to its source."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.arrangement import Anchor
from design_tools.document.document import Page
from design_tools.document.layers import Container, Layer, Text, descendants
from design_tools.document.linking import Adaptation, Link
from design_tools.text.spans import restyled, scaled_type, with_copy

NESTED = ("style", "paragraph")
REHOMED = "parent"  # the override of a layer that was moved into or out of a group
UNTRACKED = ("id", "link", "children")
# These change how much room a layer needs, so the size is laid out again around them.
SHAPING = ("text", "visible", "picture", "role", "style.font", "style.weight", "style.case", "style.letter_spacing")


def linked_id(page: Page, source_id: str) -> str:
    return hashlib.sha256(f"{page.id}/{source_id}".encode()).hexdigest()[:12]


def followers(page: Page) -> dict[str, Layer]:
    """A size's own layers, by the id of the layer that each follows. A duplicate of one follows nothing."""
    linked = ((layer.link.source, layer) for layer in descendants(page.children) if layer.link)
    return {source: layer for source, layer in linked if layer.id == linked_id(page, source)}


def linked(page: Page, layer: Layer) -> Layer:
    anchor: Anchor | None = layer.anchor
    if anchor and anchor.target:
        layer = replace(layer, anchor=replace(anchor, target=linked_id(page, anchor.target)))
    if isinstance(layer, Container):
        layer = replace(layer, children=tuple(linked(page, child) for child in layer.children))
    return replace(layer, id=linked_id(page, layer.id), link=Link(source=layer.id))


def value_at(layer: Layer, field: str) -> Any:
    outer, _, inner = field.partition(".")
    value = getattr(layer, outer, None)
    return getattr(value, inner, None) if inner else value


def differences(old: Layer, new: Layer) -> Iterator[str]:
    for field in new.__struct_fields__:
        if field not in UNTRACKED and getattr(old, field, None) != getattr(new, field):
            if field in NESTED:
                paths = (f"{field}.{inner}" for inner in getattr(new, field).__struct_fields__)
                yield from (path for path in paths if value_at(old, path) != value_at(new, path))
            else:
                yield field


def with_fields(layer: Layer, own: Layer, fields: tuple[str, ...]) -> Layer:
    """`layer` with these fields as `own` has them."""
    if type(layer) is not type(own):
        return own if fields else layer
    for field in (field for field in fields if field != REHOMED):
        outer, _, inner = field.partition(".")
        value = value_at(own, field)
        if isinstance(layer, Text) and field == "text":
            layer = layer if layer.text.split() == value.split() else with_copy(layer, value)
        elif isinstance(layer, Text) and outer == "style":
            layer = restyled(layer, **{inner: value})
        elif isinstance(layer, Text) and isinstance(own, Text) and field == "spans":
            continue
        else:
            layer = replace(layer, **{outer: replace(getattr(layer, outer), **{inner: value}) if inner else value})
    if isinstance(layer, Text) and isinstance(own, Text) and "spans" in fields:
        styled = scaled_type(own, layer.style.size / own.style.size)
        layer = replace(layer, spans=with_copy(styled, layer.text).spans)
    return layer


def recorded(old: Page, new: Page, old_source: Page, source: Page) -> Page:
    """`new` with a note of what the edit changed on it. A change made to the source as well is no override."""
    before, after, state = followers(old), followers(new), new.adaptation or Adaptation()
    shared = {found.layer.id: found.layer for found in tree.layers_of(source)} if source is not old_source else {}
    was = {found.layer.id: found.layer for found in tree.layers_of(old_source)} if shared else {}
    old_homes, homes = ({found.layer.id: found.parent.id for found in tree.layers_of(one)} for one in (old, new))
    noted: dict[str, Link] = {}
    for key, layer in after.items():
        moved = [REHOMED] * (old_homes.get(layer.id) != homes[layer.id])
        if key in before and (moved or before[key] != layer) and layer.link and layer.link == before[key].link:
            fields = {*differences(before[key], layer), *moved}
            fields -= set(differences(was[key], shared[key])) if key in was and key in shared else set()
            if len(fields) > 1 and any(field == "text" or field.startswith("style.") for field in fields):
                fields.discard("spans")
            noted[layer.id] = replace(layer.link, overrides=tuple(sorted({*layer.link.overrides, *fields})))
    kept = [key for key in before if key in after]
    overrides = {*state.overrides, *["order"] * (kept != [key for key in after if key in before])}
    if new.background != old.background and source.background == old_source.background:
        overrides.add("background")
    removed = (*state.removed, *(key for key in before if key not in after and (not shared or key in shared)))
    page = replace(new, adaptation=replace(state, overrides=tuple(sorted(overrides)), removed=removed))
    return replace(
        page, children=mapped(page.children, lambda one: replace(one, link=noted[one.id]) if one.id in noted else one)
    )


def mapped(layers: tuple[Layer, ...], change: Callable[[Layer], Layer | None]) -> tuple[Layer, ...]:
    """Changes layers at any depth, children first. None removes one."""

    def inside(layer: Layer) -> Layer:
        if isinstance(layer, Container) and (children := mapped(layer.children, change)) != layer.children:
            return replace(layer, children=children)
        return layer

    return tuple(changed for layer in layers if (changed := change(inside(layer))))


def shaping_overrides(page: Page) -> dict[str, tuple[Layer, tuple[str, ...]]]:
    fields = {key: (layer, layer.link.overrides if layer.link else ()) for key, layer in followers(page).items()}
    shaping = {key: (layer, tuple(f for f in own if f in SHAPING)) for key, (layer, own) in fields.items()}
    return {key: entry for key, entry in shaping.items() if entry[1]}


def as_seen_by(page: Page, source: Page) -> Page:
    """The source with this size's own copy and without what was deleted from it."""
    own, removed = shaping_overrides(page), page.adaptation.removed if page.adaptation else ()
    if not own and not removed:
        return source

    present = followers(page).keys()

    def seen(layer: Layer) -> Layer:
        # A frame's backing can be deleted from a size, or a group undone there, while what it held stays.
        if layer.id in removed and layer.keys.isdisjoint(present):
            return replace(layer, visible=False)
        same_kind = layer.id in own and type(own[layer.id][0]) is type(layer)
        return with_fields(layer, *own[layer.id]) if same_kind else layer

    return replace(source, children=mapped(source.children, seen))


def merged(page: Page, made: tuple[Layer, ...], source: Page) -> tuple[Layer, ...]:
    """Newly made layers, with the size's overrides and its own additions."""
    state, old = page.adaptation or Adaptation(), {layer.id: layer for layer in followers(page).values()}
    fresh = {layer.id: layer for layer in descendants(made)}
    gone = {linked_id(page, key) for key in state.removed}
    rehomed = {key for key, layer in old.items() if layer.link and REHOMED in layer.link.overrides}

    def updated(new: Layer) -> Layer:
        was = old.get(new.id)
        result = replace(with_fields(new, was, was.link.overrides), link=was.link) if was and was.link else new
        if isinstance(result, Container) and isinstance(new, Container):
            return replace(result, children=weave(was.children if isinstance(was, Container) else (), new.children))
        return result

    def left_over(layer: Layer) -> Layer | None:
        """What becomes of a layer that the new layout does not have at this place."""
        if layer.id not in old or not (link := layer.link):
            return replace(layer, children=weave(layer.children, ())) if isinstance(layer, Container) else layer
        if layer.id in fresh:
            return updated(fresh[layer.id]) if layer.id in rehomed else None
        # One that no longer fits is hidden, so that its overrides are there when it fits again.
        found = next(tree.layers_of(source, link.source), None) if link.overrides else None
        hidden = found and linked(page, found.layer)
        if not hidden or not hidden.keys.isdisjoint(fresh):
            return None
        return replace(with_fields(hidden, layer, link.overrides), visible=False, link=link, anchor=None)

    def weave(current: tuple[Layer, ...], new: tuple[Layer, ...]) -> tuple[Layer, ...]:
        placed = {layer.id: updated(layer) for layer in new if layer.id not in gone and layer.id not in rehomed}
        kept = {layer.id: result for layer in current if (result := placed.get(layer.id) or left_over(layer))}
        order, other = (list(kept), list(placed)) if "order" in state.overrides else (list(placed), list(kept))
        for index, key in enumerate(other):
            if key not in order:
                on_top = index == len(other) - 1 and key in kept
                order.insert(len(order) if on_top else order.index(other[index - 1]) + 1 if index else 0, key)
        layers = kept | placed
        return tuple(layers[key] for key in order)

    return weave(page.children, made)
