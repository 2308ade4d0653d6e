"""Removing vector artwork under a region, and the other places where a document repeats what was there."""

import re
from collections.abc import Sequence

import skia
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Outline
from design_tools.document.layers import BaseLayer, Frame, Shape
from design_tools.layout.placed import OnPage
from design_tools.redaction.words import source_id
from design_tools.render.paths import layer_path
from design_tools.render.surface import skia_rect
from design_tools.vector.booleans import combined, is_line, painted_area
from design_tools.vector.outlines import outline_in, transformed


def redact_shapes(doc: Document, covered: Sequence[OnPage], region: Box) -> tuple[Document, int]:
    """Cuts the region out of paths, such as a signature, a code or outlined type, and empties shapes inside it."""
    changes = dict[str, dict[str, object]]()
    for here in covered:
        if not (isinstance(shape := here.layer, Shape) and here.matrix.scale):
            continue
        hole = transformed(skia.Path.Rect(skia_rect(region)), here.matrix.inverse())
        if region.contains(here.bounds):
            changes[source_id(shape.id)] = {"form": "rectangle", "fill": None, "stroke": None}
        elif isinstance(shape.form, Outline) and here.placed.box.area:
            is_stroke = is_line(here.placed) and shape.stroke
            area = painted_area(here.placed) if is_stroke else layer_path(here.placed)
            if combined(area, hole, "intersect").isEmpty():
                continue
            paint = {"fill": shape.stroke.paint, "stroke": None} if is_stroke and shape.stroke else {}
            changes[source_id(shape.id)] = {
                "form": outline_in(combined(area, hole, "subtract"), here.placed.box),
                **paint,
            }
    return tree.rewrite(doc, Shape, lambda old: replace(old, **changes[old.id]) if old.id in changes else old), len(
        changes
    )


def forget(doc: Document, covered: Sequence[OnPage], words: Sequence[str]) -> Document:
    """Clears the data that tables and codes were made from, and the words from the names and alt text around them."""
    ids = {source_id(one.layer.id) for here in covered for one in (here, *here.ancestors)}
    # Imported layers are named after their text, which may be cut short.
    bare = sorted({word.strip(".,;:!?") for word in words} - {""})
    patterns = [re.escape(word[:8]) + (r"\S*" if len(word) > 8 else r"(?![a-z])") for word in bare]
    secret = re.compile(rf"(?<![a-z])(?:{'|'.join(patterns) or '(?!)'})", re.IGNORECASE)

    def cleared(layer: BaseLayer) -> BaseLayer:
        if layer.id not in ids:
            return layer
        name = secret.sub(f"redacted-{layer.id[:4]}", layer.name)
        layer = replace(
            layer,
            name=name,
            alt=secret.sub("redacted", layer.alt),
            href="" if secret.search(layer.href) else layer.href,
        )
        return replace(layer, recipe="") if isinstance(layer, Frame) else layer

    return tree.rewrite(doc, BaseLayer, cleared)
