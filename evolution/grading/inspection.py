"""What the engine sees in a document: its pictures, its words and its errors."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from math import ceil
from typing import Any

import msgspec

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Container, Layer, Text
from design_tools.errors import DesignError
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.outcome import Outcome
from design_tools.storage.store import Store
from evolution.faults import Void
from server.service import Service

WHOLE_PAGES, ON_A_SHEET, MOST_SHEETS = 4, 24, 4
LAYERS_SHOWN = 60


class Inspection(msgspec.Struct):
    pictures: list[bytes]
    copy: list[str]  # every text that shows, whole
    layers: list[dict[str, Any]]  # without their names, which would give a skill away
    errors: list[dict[str, Any]]


async def inspect(service: Service, doc: str, brief: str) -> Inspection:
    async def look(tool: str, **arguments: Any) -> Outcome:
        try:
            return await service.workers.call(service.settings, tool, {"doc": doc} | arguments)
        except DesignError as error:
            raise Void(str(error)) from error

    with closing((store := Store(service.settings.home)).db):
        document = store.load(store.head(doc))
    pictures = [(await look(tool, **arguments)).pictures[0] for tool, arguments in views(len(document.pages))]
    texts, everything = [(await look("find_layers", **which)).data["layers"] for which in ({"type": "text"}, {})]
    listed = [layer for layer in (*texts, *(one for one in everything if "text" not in one)) if "hidden" not in layer]
    layers = [{key: layer[key] for key in ("type", "box", "text") if key in layer} for layer in listed[:LAYERS_SHOWN]]
    findings = (await look("check_design", brief=brief)).data["findings"]
    used = {page.master for page in document.pages}
    sheets = (*document.pages, *(master for master in document.masters if master.id in used))
    copy = [text for sheet in sheets for text in shown_text(document, sheet.children)]
    return Inspection(pictures, copy, layers, [finding for finding in findings if finding["severity"] == "error"])


def views(pages: int) -> list[tuple[str, dict[str, Any]]]:
    """Each page at full size. A long document has its first so, and all on sheets; past 96, an even spread."""
    whole = range(1, (pages if pages <= WHOLE_PAGES else 1) + 1)
    spread = range(1, pages + 1, ceil(pages / (ON_A_SHEET * MOST_SHEETS))) if pages > WHOLE_PAGES else range(0)
    sheets = [list(spread[start : start + ON_A_SHEET]) for start in range(0, len(spread), ON_A_SHEET)]
    return [
        *(("preview", {"page": page, "max_size": MAX_PICTURE_SIDE}) for page in whole),
        *(("preview_contact_sheet", {"pages": sheet}) for sheet in sheets),
    ]


def shown_text(document: Document, layers: Iterable[Layer]) -> Iterator[str]:
    for layer in layers:
        if layer.visible and layer.opacity:
            if isinstance(layer, Text) and layer.text.strip():
                yield layer.text
            elif isinstance(layer, Container):
                yield from shown_text(document, tree.opened(document, layer).children)
