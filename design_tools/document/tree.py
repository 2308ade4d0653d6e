"""Making the document that results from an edit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from operator import attrgetter, indexOf, is_not
from typing import Any, TypeVar

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace

from design_tools.document.addressing import Chain
from design_tools.document.addressing import Found as Found
from design_tools.document.addressing import Parent as Parent
from design_tools.document.addressing import every_layer as every_layer
from design_tools.document.addressing import find as find
from design_tools.document.addressing import find_all as find_all
from design_tools.document.addressing import is_glob as is_glob
from design_tools.document.addressing import layers_of as layers_of
from design_tools.document.components import expanded, showing, with_ids
from design_tools.document.document import Document, Page
from design_tools.document.keys import extended, whole
from design_tools.document.layers import Container, Frame, Group, Instance, Layer, descendants, keys_of, new_id
from design_tools.document.memo import Memo
from design_tools.document.node import Node
from design_tools.document.siblings import first_difference
from design_tools.errors import DesignError
from design_tools.limits import MAX_NESTING, within

Kind = TypeVar("Kind", bound=Layer)
AnyNode = TypeVar("AnyNode", bound=Node)
Part = TypeVar("Part", bound=Node)
Holder = TypeVar("Holder", bound=Parent)
Layers = tuple[Layer, ...]
PLAIN = frozenset({str, int, float, bool, type(None)})  # most of a node's values, which a walk need not enter

# Several steps of one edit compare the same lists. An entry holds both, so that their ids are not used again.
recent_stretches: LRUCache[tuple[int, int], tuple[Layers, Layers, Layers, Layers]] = LRUCache(16)
KEYS = Memo[AbstractSet[str]]("keys")


def as_kind(layer: Layer, kind: type[Kind]) -> Kind:
    if not isinstance(layer, kind):
        raise DesignError(f"{layer.name!r} is a {layer.type} layer, and this needs a {kind.type} layer")
    return layer


def changed_stretch(old: Layers, new: Layers) -> tuple[Layers, Layers]:
    """Both lists without the start and the end that they share."""
    if (kept := recent_stretches.get(key := (id(old), id(new)))) is None:
        start = first_difference(old, new, shorter := min(len(old), len(new)))
        end = first_difference(reversed(old), reversed(new), shorter - start)
        kept = recent_stretches[key] = old[start : len(old) - end], new[start : len(new) - end], old, new
    return kept[0], kept[1]


def spliced(siblings: Layers, start: int, end: int, new: Sequence[Layer]) -> Layers:
    """With `new` in place of a stretch, which `changed_stretch` then need not look for."""
    result = siblings[:start] + (added := tuple(new)) + siblings[end:]
    recent_stretches[id(siblings), id(result)] = siblings[start:end], added, siblings, result
    return result


def differing_keys(old: Layers, new: Layers) -> tuple[frozenset[str], frozenset[str]]:
    """The keys in the parts of two lists that differ, at any depth."""
    old, new = changed_stretch(old, new)
    if len(old) == len(new) == 1 and isinstance(old[0], Container) and isinstance(new[0], Container):
        gone, come = differing_keys(old[0].children, new[0].children)
        return gone | {old[0].id, old[0].name}, come | {new[0].id, new[0].name}
    return keys_of(old), keys_of(new)


def keys_after(parent: Parent, children: Layers) -> AbstractSet[str] | None:
    """The keys that `parent` has with these children, if that is quicker than to index them all again."""
    if 2 * len(changed_stretch(parent.children, children)[1]) > len(children) > 1:
        return None
    gone, gained = differing_keys(parent.children, children)
    if not (lost := gone - gained):
        return parent.keys if gone == gained else extended(parent.keys, gained)
    namesakes = tuple([layer for layer in children if layer.name in lost or layer.id in lost or layer.keys])
    kept = whole(parent.keys) - (lost - keys_of(namesakes))
    return kept | gained if gained else kept


def holding(doc: Document, parent: Holder, children: tuple[Layer, ...]) -> Holder:
    """`parent` with new children, which for an instance means new overrides."""
    result: Any
    if isinstance(parent, Instance):
        result = showing(parent, children, doc.components)
    else:
        result = replace(parent, children=children)
        if KEYS.get(parent) is not None and (keys := keys_after(parent, children)) is not None:
            KEYS.keep(result, keys)
    held: Holder = result
    return held


def alone(layer: Layer) -> Layer:
    return replace(layer, children=()) if isinstance(layer, Container) else layer


def opened(doc: Document, layer: Group | Frame) -> Group | Frame:
    return expanded(layer, doc.components) if isinstance(layer, Instance) else layer


def with_children(doc: Document, page: Page, chain: Sequence[Group | Frame], children: Iterable[Layer]) -> Document:
    """Gives the innermost of `chain`, or else the page, new children, and rebuilds the way up."""
    layers = tuple(children)
    for depth in reversed(range(len(chain))):
        siblings = (chain[depth - 1] if depth else page).children
        stored = siblings[at := position_of(siblings, chain[depth])]
        parent = stored if isinstance(stored, Instance) else chain[depth]
        layers = spliced(siblings, at, at + 1, [holding(doc, parent, layers)])
    return doc.with_page(holding(doc, page, layers))


def position_of(siblings: tuple[Layer, ...], layer: Layer) -> int:
    if siblings[-1].id == layer.id:  # what has just been added
        return len(siblings) - 1
    return indexOf(map(attrgetter("id"), siblings), layer.id)


def swapped(siblings: tuple[Layer, ...], old: Layer, new: Sequence[Layer]) -> tuple[Layer, ...]:
    at = position_of(siblings, old)
    return spliced(siblings, at, at + 1, new)


def splice(doc: Document, found: Found, new: Sequence[Layer]) -> Document:
    """Puts any number of layers in one layer's place. `found` must come from this same `doc`."""
    return with_children(doc, found.page, found.ancestors, swapped(found.parent.children, found.layer, new))


def substitute(
    doc: Document, matches: Sequence[Found], change: Callable[[Found], Sequence[Layer]], past_locks: bool = False
) -> Document:
    """Splices many layers in one pass, inner ones first. Locked layers refuse."""
    for found in () if past_locks else matches:
        require_unlocked(found)
    if len(matches) == 1:
        return splice(doc, matches[0], change(matches[0]))
    chosen = {found.layer.id: found for found in matches}
    on_the_way = {key for found in matches for key in (found.page.id, *found.ids[:-1])}

    def rebuilt(layers: tuple[Layer, ...]) -> Iterator[Layer]:
        for layer in layers:
            if layer.id in on_the_way and isinstance(layer, Container):
                layer = holding(doc, layer, tuple(rebuilt(opened(doc, layer).children)))
            yield from change(chosen[layer.id]._replace(layer=layer)) if layer.id in chosen else (layer,)

    pages, masters = (
        tuple(holding(doc, page, tuple(rebuilt(page.children))) if page.id in on_the_way else page for page in kind)
        for kind in (doc.pages, doc.masters)
    )
    return replace(doc, pages=pages, masters=masters)


def edit(doc: Document, references: str | Sequence[str], change: Callable[[Layer], Layer]) -> Document:
    """Applies `change` to each layer named. Locked layers refuse."""
    return substitute(doc, find_all(doc, references), lambda found: [change(found.layer)])


def edit_as(
    doc: Document, references: str | Sequence[str], kind: type[Kind], change: Callable[[Kind], Layer]
) -> Document:
    return edit(doc, references, lambda layer: change(as_kind(layer, kind)))


def update(doc: Document, references: str | Sequence[str], **fields: Any) -> Document:
    """Sets the fields that are not None."""
    return edit(doc, references, lambda layer: changed(layer, **fields))


def changed(node: AnyNode, **fields: Any) -> AnyNode:
    """`node` with the fields that are not None."""
    given = {name: value for name, value in fields.items() if value is not None}
    for name in given.keys() - set(node.__struct_fields__):
        raise DesignError(f"a {type(node).__name__.lower()} layer has no {name}")
    return replace(node, **given)


def require_unlocked(found: Found) -> None:
    for layer in (*found.ancestors, found.layer):
        if layer.locked:
            raise DesignError(f"{layer.name!r} is locked; unlock it with lock_layer")


def require_whole(found: Found) -> None:
    if found.page.is_component and not found.ancestors:
        raise DesignError(f"{found.layer.name!r} is a component; use place_instance, or remove it with delete_page")


def in_drawing_order(doc: Document, matches: Sequence[Found]) -> list[Found]:
    parents = {parent.id: parent for found in matches for parent in (found.page, *found.ancestors)}
    order = {layer.id: at for parent in parents.values() for at, layer in enumerate(parent.children)}
    order |= {page.id: at for at, page in enumerate(doc.pages + doc.masters)}
    return sorted(matches, key=lambda found: [order[key] for key in (found.page.id, *found.ids)])


def unique_name(wanted: str, taken: AbstractSet[str]) -> str:
    """`wanted`, or it with a number. The number is found by halving, since thousands may share a name."""
    if wanted not in taken:
        return wanted
    used, free = 1, 2
    while f"{wanted} {free}" in taken:
        used, free = free, free * 2
    while free - used > 1:
        middle = (used + free) // 2
        used, free = (middle, free) if f"{wanted} {middle}" in taken else (used, middle)
    return f"{wanted} {free}"


def destination(doc: Document, parent: str | None, page: int | str | None) -> tuple[Page, Chain]:
    """The page, and the frames and groups down to `parent`, for a layer that is being added."""
    if parent is None:
        sheet = doc.page(page)
        return sheet, (as_kind(sheet.children[0], Frame),) if sheet.is_component else ()
    found = find(doc, parent, page)
    if not isinstance(found.layer, Container):
        raise DesignError(f"{parent!r} is a {found.layer.type} layer; a parent must be a frame or a group")
    require_unlocked(found)
    return found.page, (*found.ancestors, found.layer)


def require_free_name(parent: Parent, name: str) -> None:
    if name in parent.keys and name in map(attrgetter("name"), parent.children):
        raise DesignError(f"there is already a layer named {name!r} here; choose another name, or edit that one")


def depth_of(layer: Layer) -> int:
    return 1 + max(map(depth_of, layer.children), default=0) if isinstance(layer, Container) else 0


def insert(doc: Document, layer: Layer, parent: str | None = None, page: int | str | None = None) -> Document:
    """Adds a layer on top of a page, frame or group. A name that its siblings already use is refused."""
    sheet, chain = destination(doc, parent, page)
    within(len(chain) + depth_of(layer), MAX_NESTING, "levels of nesting")
    if not layer.name:
        layer = replace(layer, name=unique_name(layer.type, sheet.keys))
    require_free_name(holder := chain[-1] if chain else sheet, layer.name)
    top = len(holder.children)
    return with_children(doc, sheet, chain, spliced(holder.children, top, top, [layer]))


def with_fresh_ids(layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """Copies that can live beside the originals. Their references to each other follow them."""
    return with_ids(layers, {layer.id: new_id() for layer in descendants(layers)})


def rewrite(node: AnyNode, kind: type[Part], change: Callable[[Part], Node]) -> AnyNode:
    """Applies `change` to every part of one kind, at any depth. Untouched branches keep their identity."""

    def visit(value: Any) -> Any:
        old = fields_of(value)
        new = [part if type(part) in PLAIN or part == () else visit(part) for part in old]
        if any(map(is_not, old, new)):
            if isinstance(value, Node):
                value = type(value)(**dict(zip(value.__struct_fields__, new, strict=True)))
            else:
                value = getattr(value, "_make", tuple)(new)
        return change(value) if isinstance(value, kind) else value

    result: AnyNode = visit(node)
    return result


def parts(value: object, kind: type[Part]) -> Iterator[Part]:
    """Every part of one kind, at any depth."""
    if isinstance(value, kind):
        yield value
    for part in fields_of(value):
        if type(part) not in PLAIN and part != ():
            yield from parts(part, kind)


def fields_of(value: object) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else msgspec.structs.astuple(value) if isinstance(value, Node) else ()


def changed_layers(before: Document, after: Document) -> Iterator[Found]:
    """Layers that are new or different, parents first, at a cost that follows the change."""

    def compare(page: Page, chain: Chain, old: tuple[Layer, ...]) -> Iterator[Found]:
        old, new = changed_stretch(old, (chain[-1] if chain else page).children)
        kept = set(map(id, old))
        groups = {layer.id: layer for layer in old if isinstance(layer, Container)}
        for layer in new:
            if id(layer) not in kept:
                yield Found(page, chain, layer)
                if isinstance(layer, Container):
                    inner = opened(before, groups[layer.id]).children if layer.id in groups else ()
                    yield from compare(page, (*chain, opened(after, layer)), inner)

    earlier = {page.id: page.children for page in before.pages + before.masters}
    for page in after.pages + after.masters:
        if page.children is not earlier.get(page.id):
            yield from compare(page, (), earlier.get(page.id, ()))
