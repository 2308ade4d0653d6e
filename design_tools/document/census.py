"""How many layers a document comes to, and how deep they lie, counted without expanding its instances."""

from typing import NamedTuple

from design_tools.document.components import source_of
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Group, Instance, Layer

HOLDERS = frozenset({Group, Frame, Instance})  # quicker to test than isinstance, for each of thousands of siblings


class Census(NamedTuple):
    layers: int
    depth: int


def census(doc: Document) -> Census:
    """Its components must be known not to hold themselves."""
    counts = [inside(page, doc.components) for page in doc.pages + doc.masters]
    return Census(sum(count.layers for count in counts), max((count.depth for count in counts), default=0))


def inside(parent: Page | Layer, components: tuple[Frame, ...]) -> Census:
    parent = source_of(parent, components) if isinstance(parent, Instance) else parent
    if not isinstance(parent, Page | Container):
        return Census(0, 0)
    kept: tuple[tuple[Frame, ...], Census] | None = parent.__dict__.get("census")
    if kept is None or kept[0] != components:
        inner = [inside(child, components) for child in parent.children if type(child) in HOLDERS]
        layers = len(parent.children) + sum(count.layers for count in inner)
        kept = components, Census(layers, max((count.depth + 1 for count in inner), default=0))
        parent.__dict__["census"] = kept
    return kept[1]
