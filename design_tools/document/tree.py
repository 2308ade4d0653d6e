"""Finding layers by name, path or glob, and making the document that results from an edit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Group, Layer, descendants, new_id
from design_tools.document.node import Node
from design_tools.errors import DesignError, unknown
from design_tools.limits import MAX_NESTING, within

Parent = Page | Group | Frame
Kind = TypeVar("Kind", bound=Layer)
AnyNode = TypeVar("AnyNode", bound=Node)
Part = TypeVar("Part", bound=Node)


class Found(NamedTuple):
    page: Page
    ancestors: tuple[Group | Frame, ...]  # outermost first
    layer: Layer

    @property
    def parent(self) -> Parent:
        return self.ancestors[-1] if self.ancestors else self.page

    @property
    def path(self) -> str:
        return "/".join([self.page.name, *(group.name for group in self.ancestors), self.layer.name])


def every_layer(doc: Document, key: str | None = None) -> Iterator[Found]:
    """All layers of all pages and masters, or those with this name or id."""
    for page in doc.pages + doc.masters:
        yield from layers_of(page, key)


def layers_of(page: Page, key: str | None = None, ancestors: tuple[Group | Frame, ...] = ()) -> Iterator[Found]:
    for layer in (ancestors[-1] if ancestors else page).children:
        if key is None or layer.name == key or layer.id == key:
            yield Found(page, ancestors, layer)
        if isinstance(layer, Container) and (key is None or key in layer.keys):
            yield from layers_of(page, key, (*ancestors, layer))


def is_glob(reference: str) -> bool:
    return "*" in reference or "?" in reference


def find_all(doc: Document, references: str | Sequence[str]) -> list[Found]:
    """The layers that names, paths or globs stand for. A path may skip levels: `story/headline`."""
    if not isinstance(references, str):
        if not references:
            raise DesignError("name at least one layer")
        return list({found.layer.id: found for one in references for found in find_all(doc, one)}.values())
    exact = list(every_layer(doc, references))
    matches = exact or matching_path(doc, references)
    # A linked page follows its source, so a bare name means the source's layer.
    matches = [found for found in matches if not found.page.linked_to] or matches
    if not matches:
        raise unknown("layer", references, (found.layer.name for found in every_layer(doc)))
    if len(matches) > 1 and (exact or not is_glob(references)):
        paths = ", ".join(repr(found.path) for found in matches[:4])
        raise DesignError(f"{len(matches)} layers are named {references!r}; use a path ({paths}) or '*/{references}'")
    return matches


def matching_path(doc: Document, reference: str) -> list[Found]:
    *outer, last = reference.split("/")

    def lies_under(found: Found) -> bool:
        names = iter([found.page.name, *(group.name for group in found.ancestors)])
        return all(any(name == part or fnmatchcase(name, part) for name in names) for part in outer)

    if is_glob(last):
        return [found for found in every_layer(doc) if fnmatchcase(found.layer.name, last) and lies_under(found)]
    return [found for found in every_layer(doc, last) if lies_under(found)]


def find(doc: Document, reference: str) -> Found:
    first, *others = find_all(doc, reference)
    if others:
        raise DesignError(f"{reference!r} matches {len(others) + 1} layers, and this needs one")
    return first


def as_kind(layer: Layer, kind: type[Kind]) -> Kind:
    if not isinstance(layer, kind):
        raise DesignError(f"{layer.name!r} is a {layer.type} layer, and this needs a {kind.type} layer")
    return layer


def with_children(doc: Document, page: Page, chain: Sequence[Group | Frame], children: Iterable[Layer]) -> Document:
    """Gives the innermost of `chain`, or else the page, new children, and rebuilds the way up."""
    layers = tuple(children)
    for depth in reversed(range(len(chain))):
        siblings = (chain[depth - 1] if depth else page).children
        layers = swapped(siblings, chain[depth], [replace(chain[depth], children=layers)])
    return doc.with_page(replace(page, children=layers))


def position_of(siblings: tuple[Layer, ...], layer: Layer) -> int:
    return [sibling.id for sibling in siblings].index(layer.id)


def swapped(siblings: tuple[Layer, ...], old: Layer, new: Sequence[Layer]) -> tuple[Layer, ...]:
    at = position_of(siblings, old)
    return (*siblings[:at], *new, *siblings[at + 1 :])


def splice(doc: Document, found: Found, new: Sequence[Layer]) -> Document:
    """Puts any number of layers in one layer's place. `found` must come from this same `doc`."""
    return with_children(doc, found.page, found.ancestors, swapped(found.parent.children, found.layer, new))


def edit(doc: Document, references: str | Sequence[str], change: Callable[[Layer], Layer]) -> Document:
    """Applies `change` to each layer named. Locked layers refuse."""
    for index, match in enumerate(find_all(doc, references)):
        found = find(doc, match.layer.id) if index else match
        require_unlocked(found)
        doc = splice(doc, found, [change(found.layer)])
    return doc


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


def unique_name(wanted: str, taken: frozenset[str] | set[str]) -> str:
    return next(name for n in range(1, len(taken) + 2) if (name := wanted if n == 1 else f"{wanted} {n}") not in taken)


def insert(doc: Document, layer: Layer, parent: str | None = None, page: int | str | None = None) -> Document:
    """Adds a layer on top of a page, frame or group. A name that its siblings already use is refused."""
    sheet, chain = doc.page(page), list[Group | Frame]()
    if parent is not None:
        found = find(doc, parent if page is None else f"{sheet.name}/{parent}")
        if not isinstance(found.layer, Container):
            raise DesignError(f"{parent!r} is a {found.layer.type} layer; a parent must be a frame or a group")
        require_unlocked(found)
        sheet, chain = found.page, [*found.ancestors, found.layer]
        within(len(chain), MAX_NESTING, "levels of nesting")
    siblings = (chain[-1] if chain else sheet).children
    if not layer.name:
        layer = replace(layer, name=unique_name(layer.type, sheet.keys))
    elif layer.name in [sibling.name for sibling in siblings]:
        raise DesignError(f"there is already a layer named {layer.name!r} here; choose another name, or edit that one")
    return with_children(doc, sheet, chain, (*siblings, layer))


def with_fresh_ids(layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """Copies that can live beside the originals. Their references to each other follow them."""
    ids = {layer.id.encode(): new_id().encode() for layer in descendants(layers)}
    pieces = msgspec.json.encode(layers).split(b'"')
    return msgspec.json.decode(b'"'.join(ids.get(piece, piece) for piece in pieces), type=tuple[Layer, ...])


def rewrite(node: AnyNode, kind: type[Part], change: Callable[[Part], Node]) -> AnyNode:
    """Applies `change` to every part of one kind, at any depth. Untouched branches keep their identity."""

    def visit(value: Any) -> Any:
        if not isinstance(value, Node | tuple):
            return value
        old = msgspec.structs.astuple(value) if isinstance(value, Node) else value
        new = [visit(part) for part in old]
        if any(one is not other for one, other in zip(old, new, strict=True)):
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
    for part in (
        msgspec.structs.astuple(value) if isinstance(value, Node) else value if isinstance(value, tuple) else ()
    ):
        if isinstance(part, Node | tuple):
            yield from parts(part, kind)


def changed_layers(before: Document, after: Document) -> Iterator[Found]:
    """Layers that are new or different, parents first, at a cost that follows the change."""

    def compare(page: Page, chain: tuple[Group | Frame, ...], old: tuple[Layer, ...]) -> Iterator[Found]:
        kept = set(map(id, old))
        fresh = [layer for layer in (chain[-1] if chain else page).children if id(layer) not in kept]
        groups = {layer.id: layer.children for layer in old if isinstance(layer, Container)} if fresh else {}
        for layer in fresh:
            yield Found(page, chain, layer)
            if isinstance(layer, Container):
                yield from compare(page, (*chain, layer), groups.get(layer.id, ()))

    earlier = {page.id: page.children for page in before.pages + before.masters}
    for page in after.pages + after.masters:
        if page.children is not earlier.get(page.id):
            yield from compare(page, (), earlier.get(page.id, ()))
