"""Copying and removing layers without breaking what refers to them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.components import source_of
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Instance, Layer, Text, descendants
from design_tools.document.tree import Found

Item = TypeVar("Item")


def unlinked(layer: Layer) -> Layer:
    if isinstance(layer, Container):
        layer = replace(layer, children=tuple(map(unlinked, layer.children)))
    return replace(layer, link=None)


def copies_of(layers: Iterable[Layer]) -> tuple[Layer, ...]:
    """With fresh ids, and no longer tied to another size of the design."""
    return tree.with_fresh_ids(tuple(map(unlinked, layers)))


def without(doc: Document, matches: Sequence[Found]) -> Document:
    for found in matches:
        tree.require_whole(found)
    return with_stories_kept(tree.substitute(doc, matches, lambda _: ()), [found.layer for found in matches])


def with_stories_kept(doc: Document, removed: Sequence[Layer]) -> Document:
    """A thread's first frame holds its copy, so when that frame goes the next one takes the copy over."""
    for head in descendants(tuple(removed)):
        if isinstance(head, Text) and head.flow.story == head.id:
            rest = [f for f in tree.every_layer(doc) if isinstance(f.layer, Text) and f.layer.flow.story == head.id]
            frames = sorted((tree.as_kind(found.layer, Text) for found in rest), key=lambda text: text.flow.order)
            for order, frame in enumerate(frames):
                moved = replace(frame, flow=replace(frame.flow, story=frames[0].id, order=order))
                if not order:
                    moved = replace(moved, text=head.text, style=head.style, spans=head.spans, paragraph=head.paragraph)
                doc = tree.splice(doc, tree.find(doc, frame.id), [moved])
    return doc


def joined(own: tuple[Item, ...], more: Iterable[Item], key: str) -> tuple[Item, ...]:
    """`own`, and those of `more` that it has nothing of the same name for."""
    names = {getattr(item, key) for item in own}
    return (*own, *(item for item in more if getattr(item, key) not in names))


def with_resources_of(source: Document, target: Document, layers: tuple[Layer, ...]) -> Document:
    """`target` with the fonts, swatches, styles and components that copied layers need."""
    needed: dict[str, Page] = {}
    waiting = list(descendants(layers))
    while waiting:
        if isinstance(layer := waiting.pop(), Instance) and layer.component not in needed:
            component = source_of(layer, source.components)
            needed[component.id] = tree.find(source, component.id).page
            waiting += descendants(component.children)
    known = {component.id for component in target.components}
    names = {sheet.name for sheet in target.pages + target.masters}
    sheets = [
        replace(
            sheet, name=(name := tree.unique_name(sheet.name, names)), children=(replace(sheet.children[0], name=name),)
        )
        for key, sheet in needed.items()
        if key not in known
    ]
    styles = {layer.style_name for layer in descendants(layers)}
    return replace(
        target,
        private=target.private or source.private,
        fonts=tuple(dict.fromkeys(target.fonts + source.fonts)),
        swatches=joined(target.swatches, source.swatches, "swatch"),
        styles=joined(target.styles, (style for style in source.styles if style.name in styles), "name"),
        masters=(*target.masters, *sheets),
    )
