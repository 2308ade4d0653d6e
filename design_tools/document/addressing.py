"""Finding layers by name, id, path or glob."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from design_tools.document.components import expanded
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Group, Instance, Layer, descendants, is_drawing
from design_tools.errors import DesignError, unknown

Parent = Page | Group | Frame
Chain = tuple[Group | Frame, ...]  # outermost first


class Found(NamedTuple):
    page: Page
    ancestors: Chain  # an instance appears here as the frame that it stands for
    layer: Layer

    @property
    def parent(self) -> Parent:
        return self.ancestors[-1] if self.ancestors else self.page

    @property
    def path(self) -> str:
        return "/".join([self.page.name, *(group.name for group in self.ancestors), self.layer.name])

    @property
    def ids(self) -> list[str]:
        return [layer.id for layer in (*self.ancestors, self.layer)]

    @property
    def drawings_around(self) -> int:
        return sum(map(is_drawing, self.ancestors))


def every_layer(doc: Document, key: str | None = None) -> Iterator[Found]:
    """All layers of all pages, masters and components, or those with this name or id."""
    for page in doc.pages + doc.masters:
        if key is None or key in page.keys:
            yield from layers_of(page, key)


def layers_of(page: Page, key: str | None = None, ancestors: Chain = ()) -> Iterator[Found]:
    layers: Sequence[Layer] = (ancestors[-1] if ancestors else page).children
    if layers and layers[-1].id == key:  # what has just been added
        layers = layers[-1:]
    elif key is not None:
        layers = [layer for layer in layers if layer.name == key or layer.id == key or key in layer.keys]
    for layer in layers:
        if key is None or key in (layer.name, layer.id):
            yield Found(page, ancestors, layer)
        if isinstance(layer, Container) and (key is None or key in layer.keys):
            yield from layers_of(page, key, (*ancestors, layer))


def instance_parts(doc: Document, layers: Iterator[Found]) -> Iterator[Found]:
    for page, ancestors, layer in layers:
        if isinstance(layer, Instance):
            parts = list(layers_of(page, None, (*ancestors, expanded(layer, doc.components))))
            yield from parts
            yield from instance_parts(doc, iter(parts))


def overridden_parts(doc: Document, field: str) -> Iterator[Found]:
    """The parts of instances that have their own value of a field, which an edit to every layer would miss."""
    sources = {part.id: part for component in doc.components for part in descendants(component.children)}
    for found in instance_parts(doc, every_layer(doc)) if sources else ():
        if getattr(found.layer, field, None) != getattr(sources[found.layer.id.rpartition(".")[2]], field, None):
            yield found


def is_glob(reference: str) -> bool:
    return "*" in reference or "?" in reference


def fits(name: str, pattern: str) -> bool:
    # Brackets are common in imported names, so only * and ? are special.
    return name == pattern or (is_glob(pattern) and fnmatchcase(name, pattern.replace("[", "[[]")))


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
    matches = [found for found in matches if not found.page.is_component] or matches
    if not matches:
        raise unknown("layer", references, (found.layer.name for found in every_layer(doc)))
    is_one_name = len(matches) > 1 and (exact or not is_glob(references))
    if is_one_name:  # the ids in a drawing yield to the names outside it
        fewest = min(found.drawings_around for found in matches)
        matches = [found for found in matches if found.drawings_around == fewest]
    if is_one_name and len(matches) > 1:
        paths = Counter(found.path for found in matches)
        choices = ", ".join(repr(found.path if paths[found.path] == 1 else found.layer.id) for found in matches[:4])
        raise DesignError(
            f"{len(matches)} layers are named {references!r}; use a path or id ({choices}), or '*/{references}' for all"
        )
    return matches


def matching_path(doc: Document, reference: str) -> list[Found]:
    *outer, last = reference.split("/")

    def matches(found: Found) -> bool:
        holders: list[Parent] = [found.page, *found.ancestors]
        steps = iter(holders)
        return (found.layer.id == last or fits(found.layer.name, last)) and all(
            any(part == step.id or fits(step.name, part) for step in steps) for part in outer
        )

    if own := list(filter(matches, every_layer(doc, None if is_glob(last) else last))):
        # A whole path beats one that skips levels, or a frame's child could shadow a layer of the same name.
        return [found for found in own if found.path == reference] or own
    if doc.components and (parts := list(filter(matches, instance_parts(doc, every_layer(doc))))):
        return parts
    masters = (page.master for page in doc.pages if outer and page.master and outer[0] in (page.name, page.id))
    return [found for master in masters for found in matching_path(doc, "/".join([master, *outer[1:], last]))]


def find(doc: Document, reference: str, page: int | str | None = None) -> Found:
    if page is not None and not matching_path(doc, scoped := f"{doc.page(page).id}/{reference}"):
        raise unknown("layer", reference, (found.layer.name for found in layers_of(doc.page(page))))
    first, *others = find_all(doc, reference if page is None else scoped)
    if others:
        raise DesignError(f"{reference!r} matches {len(others) + 1} layers, and this needs one")
    return first


def outermost(matches: Sequence[Found]) -> list[Found]:
    """Without those that lie inside another of them."""
    ids = {found.layer.id for found in matches}
    return [found for found in matches if not any(group.id in ids for group in found.ancestors)]


def short_reference(doc: Document, found: Found) -> str:
    """The name, the path or the id: the first that means this layer only."""
    for reference in (found.layer.name, found.path):
        try:
            if find(doc, reference).layer.id == found.layer.id:
                return reference
        except DesignError:
            continue
    return found.layer.id
