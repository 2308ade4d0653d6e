"""How many layers a document comes to, and how deep they lie, counted without expanding its instances."""

from typing import NamedTuple

from design_tools.document.components import source_of
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Group, Instance, Layer
from design_tools.document.memo import KeyedMemo
from design_tools.document.tree import changed_stretch

HOLDERS = frozenset({Group, Frame, Instance})  # quicker to test than isinstance, for each of thousands of siblings


class Census(NamedTuple):
    layers: int
    depth: int


COUNTS = KeyedMemo[Census]()


def census(doc: Document, before: Document | None = None) -> Census:
    """Its components must be known not to hold themselves. What it shares with `before` is not counted again."""
    earlier = {page.id: page for page in before.pages + before.masters} if before else {}
    counts = [inside(page, doc.components, earlier.get(page.id)) for page in doc.pages + doc.masters]
    return Census(sum(count.layers for count in counts), max((count.depth for count in counts), default=0))


def inside(parent: Page | Layer, components: tuple[Frame, ...], earlier: Page | Layer | None = None) -> Census:
    parent = source_of(parent, components) if isinstance(parent, Instance) else parent
    if not isinstance(parent, Page | Container):
        return Census(0, 0)
    if count := COUNTS.get(parent, components):
        return count
    if isinstance(earlier, Page | Container) and (was := COUNTS.get(earlier, components)):
        old, new = changed_stretch(earlier.children, parent.children)
        lost, gained = among(old, components), among(new, components, old)
        if gained.depth >= lost.depth or lost.depth < was.depth:
            count = Census(was.layers - lost.layers + gained.layers, max(was.depth, gained.depth))
    return COUNTS.keep(parent, components, count or among(parent.children, components))


def among(layers: tuple[Layer, ...], components: tuple[Frame, ...], old: tuple[Layer, ...] = ()) -> Census:
    earlier = {layer.id: layer for layer in old}
    inner = [inside(layer, components, earlier.get(layer.id)) for layer in layers if type(layer) in HOLDERS]
    return Census(len(layers) + sum(one.layers for one in inner), max((one.depth + 1 for one in inner), default=0))
