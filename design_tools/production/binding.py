"""What a template needs for a merge: fixed picture boxes, fonts and page names."""

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Image, Text, descendants
from design_tools.layout.pages import on_page
from design_tools.production.merging import Template
from design_tools.production.records import FIELD, Record
from design_tools.text.embedding import fonts_for


def bound_images(ctx: Context, doc: Document, images: dict[str, str]) -> tuple[Document, dict[str, str]]:
    """The template with those layers' boxes fixed, and each one's path by its id."""
    paths = {}
    for reference, column in images.items():
        for found in tree.find_all(doc, reference):
            box, layer = on_page(doc, found).placed.box, tree.as_kind(found.layer, Image)
            if layer.width is None or layer.height is None:
                doc = tree.splice(doc, tree.find(doc, layer.id), [replace(layer, width=box.width, height=box.height)])
            if layer.retouch or any(mask.on_picture for mask in layer.masks):
                ctx.note(f"the cut-out or retouching of {layer.name!r} fits only its own picture; the rows have none")
            paths[layer.id] = column if FIELD.search(column) else f"{{{{{column}}}}}"
    return doc, paths


def with_fonts(ctx: Context, doc: Document, template: Template, records: list[Record]) -> Document:
    """With installed fonts for any script in the table that the packaged ones lack."""
    letters = "".join({letter for record in records for value in record.values.values() for letter in value})
    layers = (layer for page in template.pages for layer in descendants(page.children) if layer.id in template.texts)
    samples = [replace(layer, text=layer.text + letters) for layer in layers if isinstance(layer, Text)]
    return replace(doc, fonts=fonts_for(ctx, doc.fonts, samples))


def page_names(template: Template, records: list[Record], pattern: str | None) -> list[str]:
    names, uses = [], dict[str, int]()
    for number, record in enumerate(records, 1):
        stem = " ".join(record.filled(pattern or "").translate(dict.fromkeys(b"/*?", " ")).split())[:100]
        for page in template.pages:
            name = wanted = (stem or f"page {number}") + f" {page.name}" * (len(template.pages) > 1)
            while name in uses:
                uses[wanted] += 1
                name = f"{wanted} ({uses[wanted]})"
            uses[name] = 1
            names.append(name)
    return names
