"""Changing the parts of an instance or a template."""

from collections.abc import Callable

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Image, Instance, Layer, Text
from design_tools.document.masks import WHOLE
from design_tools.document.outline import outline
from design_tools.document.paint import Paint, visible
from design_tools.editing.remeasuring import remeasured
from design_tools.errors import unknown
from design_tools.formats.picture_files import picture_at
from design_tools.text.spans import restyled, with_copy


def filled_in(
    ctx: Context, doc: Document, prefix: str, text: dict[str, str] | None, images: dict[str, str] | None
) -> Document:
    def with_text(copy: str) -> Callable[[Text], Layer]:
        return lambda layer: with_copy(layer, copy)

    def with_picture(path: str) -> Callable[[Image], Layer]:
        def swap(layer: Image) -> Layer:
            masks = tuple(mask for mask in layer.masks if not mask.on_picture)
            return replace(layer, picture=picture_at(ctx, path), crop=WHOLE, focus=(0.5, 0.5), retouch=(), masks=masks)

        return swap

    for part, copy in (text or {}).items():
        doc = tree.edit_as(doc, prefix + part, Text, with_text(copy))
    for part, path in (images or {}).items():
        doc = tree.edit_as(doc, prefix + part, Image, with_picture(path))
        doc = remeasured(ctx, doc, [found.layer.id for found in tree.find_all(doc, prefix + part)])
    return doc


def require_parts(doc: Document, instance: Instance, names: list[str]) -> None:
    parts = [found for found in outline(doc, [tree.find(doc, instance.id).page]) if instance.id in found.ids[:-1]]
    known = [found.layer.name for found in parts]
    for name in names:
        if name.rpartition("/")[2] not in known and not tree.is_glob(name):
            raise unknown("part", name, known)


def painted(paint: Paint) -> Callable[[Layer], Layer]:
    def paint_it(layer: Layer) -> Layer:
        if isinstance(layer, Text):
            return restyled(layer, fill=visible(paint))
        return tree.changed(layer, fill=paint)

    return paint_it
