"""Filling a template's pages from one record."""

import json
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from design_tools.content.codes import rebuilt
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.components import with_ids
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Image, Instance, Layer, Text, descendants, new_id
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Picture
from design_tools.editing.remeasuring import is_measured, remeasured
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.layout.text_edges import kept_in_place
from design_tools.production.records import FIELD, Record
from design_tools.text.spans import Replacement, replace_ranges


def code_data(layer: Layer) -> str | None:
    """What a QR code or barcode holds."""
    recipe = json.loads(layer.recipe) if isinstance(layer, Frame) and "{{" in layer.recipe else {}
    return str(recipe["data"]) if recipe.get("kind") in ("qr", "barcode") else None


def fields_in(layers: tuple[Layer, ...]) -> Iterator[str]:
    for layer in layers:
        yield from FIELD.findall(layer.text if isinstance(layer, Text) else code_data(layer) or "")
        if isinstance(layer, Container) and code_data(layer) is None:
            yield from fields_in(layer.children)


def detached(doc: Document, page: Page, bound: set[str]) -> Page:
    """A page that holds its fields itself, where its master or a component held them."""
    laid_out = {here.layer.id: here.placed for here in lay_out(doc, page).walk(hidden=True)}

    def whole(layer: Layer) -> Layer:
        if isinstance(layer, Instance):
            inner = tree.with_fresh_ids(tuple(child.layer for child in laid_out[layer.id].children))
            return replace(laid_out[layer.id].layer, children=inner) if any(fields_in(inner)) else layer
        return replace(layer, children=tuple(map(whole, layer.children))) if isinstance(layer, Container) else layer

    children = page.children
    master = next((sheet for sheet in doc.masters if sheet.id == page.master), None)
    if master and (any(fields_in(master.children)) or bound & master.keys):
        shown = tuple(laid_out[layer.id].layer for layer in master.children)
        page, children = replace(page, master=None), (*shown, *children)
    return replace(page, children=tuple(map(whole, children)), linked_to=None, adaptation=None)


def replacements(text: str, record: Record) -> Iterator[Replacement]:
    """A line that holds only empty fields goes altogether, as in an address."""
    start, kept_before = 0, False
    for line in text.split("\n"):
        end = start + len(line)
        if FIELD.search(line) and not record.filled(line).strip(" ,"):
            yield (start - 1, end, "") if kept_before else (start, min(end + 1, len(text)), "")
        else:
            kept_before = True
            yield from ((field.start(), field.end(), record.value(field)) for field in FIELD.finditer(text, start, end))
        start = end + 1


class Template:
    def __init__(self, doc: Document, images: dict[str, str], picture_at: Callable[[str], Picture]) -> None:
        """`images` gives, by layer id, the path of each record's picture, with fields in it."""
        self.doc, self.images, self.picture_at = doc, images, picture_at
        self.pages = tuple(detached(doc, page, set(images)) for page in doc.pages)
        layers = [layer for page in self.pages for layer in descendants(page.children)]
        self.fields = [field for page in self.pages for field in fields_in(page.children)]
        self.fields += [field for path in images.values() for field in FIELD.findall(path)]
        self.texts = {layer.id for layer in layers if isinstance(layer, Text) and FIELD.search(layer.text)}
        self.codes = {layer.id: data for layer in layers if (data := code_data(layer))}
        self.varying = self.texts | self.codes.keys() | images.keys()
        self.is_measured = any(map(is_measured, layers))
        self.layer_count = len(layers)
        if not self.fields:
            raise DesignError("nothing to fill: put {{Column}} in a text layer or a QR code, or pass images")

    def filled(self, layer: Layer, record: Record) -> Layer:
        if isinstance(layer, Text) and layer.id in self.texts:
            new = replace_ranges(replace(layer, saved=None), replacements(layer.text, record))
            return kept_in_place(layer, new, self.doc.fonts)
        if isinstance(layer, Frame) and (data := self.codes.get(layer.id)):
            is_blank = not any(map(record.value, FIELD.finditer(data)))
            return replace(layer, visible=False) if is_blank else rebuilt(layer, record.filled(data))
        if isinstance(layer, Image) and (path := self.images.get(layer.id)):
            if not all(map(record.value, FIELD.finditer(path))):
                return replace(layer, visible=False)
            masks = tuple(mask for mask in layer.masks if not mask.on_picture)
            picture = self.picture_at(record.filled(path))
            return replace(layer, picture=picture, crop=WHOLE, masks=masks, retouch=(), alt="")
        if isinstance(layer, Container) and not layer.keys.isdisjoint(self.varying):
            return replace(layer, children=tuple(self.filled(child, record) for child in layer.children))
        return layer

    def remeasured(self, ctx: Context, page: Page) -> Page:
        """A filled page, with its automatic tones and crops worked out for its own pictures."""
        if not self.is_measured or not (swapped := [layer for layer in self.images if layer in page.keys]):
            return page
        masters = tuple(master for master in self.doc.masters if master.id == page.master)
        return remeasured(ctx, replace(self.doc, pages=(page,), masters=masters), swapped).pages[0]

    def pages_for(self, record: Record) -> list[Page]:
        """With the template's own ids."""
        try:
            return [replace(p, children=tuple(self.filled(layer, record) for layer in p.children)) for p in self.pages]
        except DesignError as error:
            raise DesignError(f"row {record.row}: {error}") from None


def with_own_ids(pages: list[Page]) -> list[Page]:
    """One record's pages, able to live beside the others'. Threads between them hold."""
    ids = {layer.id: new_id() for page in pages for layer in descendants(page.children)}
    result: list[Page] = []
    for page in pages:
        if result:  # layers that came from a master have the same ids on every page
            ids |= {layer.id: new_id() for layer in descendants(page.children) if not is_head(layer)}
        result.append(replace(page, id=new_id(), children=with_ids(page.children, ids)))
    return result


def is_head(layer: Layer) -> bool:
    return isinstance(layer, Text) and layer.flow.story == layer.id
