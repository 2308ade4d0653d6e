"""Layers and pages as a reply lists them, with their resolved boxes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Text
from design_tools.document.outline import outline
from design_tools.document.summary import clipped, summary
from design_tools.document.tree import Found
from design_tools.layout.pages import lay_out

TEXT_SHOWN = 300


def entries(doc: Document, layers: Iterable[Found]) -> Iterator[dict[str, Any]]:
    for page_id, on_one_page in groupby(layers, key=lambda found: found.page.id):
        page = doc.page(page_id)
        boxes = {here.layer.id: here.bounds for here in lay_out(doc, page).walk(hidden=True)}
        uses = Counter(found.layer.name for found in outline(doc, [page]))
        for found in on_one_page:
            layer = found.layer
            about: dict[str, Any] = {"name": clipped(layer.name, 200), "type": layer.type}
            about["box"] = boxes[layer.id].rounded()
            extras = {
                "id": (uses[layer.name] > 1 or not 0 < len(layer.name) <= 200) and layer.id,
                "page": len(doc.pages + doc.masters) > 1 and clipped(page.name, 60),
                "in": found.ancestors and clipped(found.parent.name, 60),
                "depth": len(found.ancestors) > 1 and len(found.ancestors),
                "layers": isinstance(layer, Container) and len(tree.opened(doc, layer).children),
                "role": layer.role,
                "motion": [clipped(one.effect, 30) for one in layer.motion[:6]],
                "hidden": not layer.visible,
                "locked": layer.locked,
            }
            about |= {key: value for key, value in extras.items() if value}
            if isinstance(layer, Text):
                font = f"{layer.style.size:.4g}px {clipped(layer.style.font, 60)}"
                about |= {"text": clipped(layer.text, TEXT_SHOWN), "font": font}
            yield about


def page_entry(doc: Document, page: Page) -> dict[str, Any]:
    extras = {
        "bleed": page.bleed,
        "margins": any(page.margins) and page.margins,
        "safe_area": any(page.safe_area) and page.safe_area,
        "master": page.master and doc.page(page.master).name,
        "size_of": page.linked_to and next((p.name for p in doc.pages if p.id == page.linked_to), None),
        "columns": page.columns,
        "guides": page.guides,
        "baseline_grid": page.baseline_grid,
    }
    about = {"name": clipped(page.name, 60), "size": [round(page.width, 1), round(page.height, 1)]}
    return about | {"background": summary(page.background, 3)} | {k: summary(v) for k, v in extras.items() if v}
