"""Reading a document's structure."""

import json
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field

from design_tools.document import tree
from design_tools.document.addressing import fits, is_glob
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Instance, Role, Text
from design_tools.document.outline import outline
from design_tools.document.summary import ITEMS_SHOWN, PAGE_CHARACTERS, clipped, one_page, summary
from design_tools.document.tree import Found
from design_tools.layout.listing import entries, page_entry
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, LayerRef, PageRef, PointArg

Start = Annotated[int, Field(ge=0, le=10**9)]
PAGES_LISTED, TEXT_IN_FULL = 24, 1_200


@tool({}, words="list layers structure tree outline inspect, what is in it, contents, overview, all layers")
def describe_document(
    doc: Document,
    page: PageRef | None = None,
    depth: Annotated[int, Field(ge=1)] | None = None,
    offset: Start = 0,
) -> dict[str, Any]:
    """List pages and layers, bottom first, with page boxes [x, y, width, height]. Pass a reply's `next` as `offset`."""
    sheets = doc.pages + doc.masters if page is None else (doc.page(page),)
    head: dict[str, Any] = {}
    if not offset:
        shown = doc.pages if page is None else sheets
        named = {
            "masters": [sheet.name for sheet in doc.masters if not sheet.is_component],
            "components": [component.name for component in doc.components],
            "styles": [style.name for style in doc.styles],
            "swatches": [f"{color.swatch} {color.hex}" for color in doc.swatches],
        }
        facts = {"title": clipped(doc.title, 200), "private": doc.private, "brand": doc.brand and doc.brand.name}
        head = {"pages": one_page("pages", (page_entry(doc, s) for s in shown[:PAGES_LISTED]), 0, 4_000)["pages"]}
        head |= {"page_count": len(doc.pages)} if len(head["pages"]) < len(shown) else {}
        head |= {key: one_page(key, names, 0, 800)[key] for key, names in named.items() if names}
        head |= {key: value for key, value in facts.items() if value}
    layers = entries(doc, islice(outline(doc, sheets, depth), offset, None))
    listed = one_page("layers", layers, offset, PAGE_CHARACTERS - len(json.dumps(head)))
    return head | listed | ({"total": sum(1 for _ in outline(doc, sheets, depth))} if "next" in listed else {})


@tool({"layer": "headline"}, words="inspect properties settings details what font colour, position size of one element")
def describe_layer(doc: Document, layer: LayerRef, offset: Start = 0) -> dict[str, Any]:
    """Give every setting of one layer that is not a default. Long text continues from `offset`."""
    found = tree.find(doc, layer)
    own, here = found.layer, on_page(doc, found)
    items = ITEMS_SHOWN
    while len(json.dumps(settings := summary(tree.alone(own), items))) > PAGE_CHARACTERS // 4 and items:
        items //= 2
    about: dict[str, Any] = {
        "path": clipped(found.path, 300),
        "type": own.type,
        "box": [round(v, 2) for v in here.bounds],
    } | settings
    if own.anchor and own.anchor.target:
        target = next(tree.every_layer(doc, own.anchor.target), None)
        about["anchor"]["target"] = clipped(target.layer.name, 200) if target else own.anchor.target
    if isinstance(own, Instance):
        about["component"] = doc.page(tree.find(doc, own.component).page.id).name
        about["overrides"] = summary(tuple(f"{one.layer.name}: {' '.join(one.fields)}" for one in own.overrides))
    if isinstance(own, Container):
        about["children"] = one_page("", (child.name for child in tree.opened(doc, own).children), 0, 3_000)[""]
    if isinstance(own, Text):
        about["text"] = own.text[offset : offset + TEXT_IN_FULL]
        about |= {"next": offset + TEXT_IN_FULL} if len(own.text) > offset + TEXT_IN_FULL else {}
        about["style"] = {"font": clipped(own.style.font, 200), "size": own.style.size} | about.get("style", {})
        if block := here.placed.text:
            about["set"] = {"lines": len(block.lines), "size": round(block.size, 1), "overflow": block.overflow}
    return about


@tool({"type": "text", "text": "jazz"}, words="search select query where which layer at point")
def find_layers(
    doc: Document,
    *,
    name: str | None = None,
    type: Literal["text", "shape", "image", "group", "frame", "instance", "adjustment"] | None = None,
    text: str | None = None,
    font: str | None = None,
    color: ColorArg | None = None,
    role: Role | None = None,
    at: PointArg | None = None,
    page: PageRef | None = None,
    offset: Start = 0,
) -> dict[str, Any]:
    """List the layers that meet every condition given. `name`, `text` and `font` match any part, in any case. `at` is
    a point [x, y] that their box covers."""

    def has(wanted: str | None, *values: str) -> bool:
        pattern = (wanted or "").casefold()
        return not wanted or any(fits(v.casefold(), pattern if is_glob(pattern) else f"*{pattern}*") for v in values)

    def meets(found: Found) -> bool:
        layer = found.layer
        copy = [layer.text] if isinstance(layer, Text) else []
        fonts = [run.style.font for run in layer.runs()] if font and isinstance(layer, Text) else []
        return (
            type in (None, layer.type)
            and role in (None, layer.role)
            and has(name, layer.name)
            and (not text or any(text.casefold() in words.casefold() for words in copy))
            and has(font, *fonts)
            and (color is None or any(used.rgb == color.rgb for used in tree.parts(tree.alone(layer), Color)))
            and (at is None or on_page(doc, found).bounds.contains(Box(*at, 0, 0)))
        )

    matches = list(filter(meets, outline(doc, doc.pages + doc.masters if page is None else [doc.page(page)])))
    return {"total": len(matches)} | one_page("layers", entries(doc, matches[offset:]), offset)
