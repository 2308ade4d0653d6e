"""Making one shape out of several layers."""

import skia
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Group, Layer, Shape, new_id
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import OnPage
from design_tools.layout.repositioning import keep_followers
from design_tools.limits import within
from design_tools.render.paths import layer_path
from design_tools.vector.booleans import Operation, combined, is_line, silhouette, united
from design_tools.vector.outlines import tight_box, transformed
from design_tools.vector.reshaping import as_shape, baked, require_vector

MAX_OPERANDS = 2_000


class Operands:
    """Layers on one page, seen from the first, whose place and look the result takes."""

    def __init__(self, doc: Document, layers: list[str], least: int = 2) -> None:
        self.doc, self.found = doc, tree.find_all(doc, layers)
        within(len(self.found), MAX_OPERANDS, "layers to combine")
        ids = {found.layer.id for found in self.found}
        if len(ids) < least:
            raise DesignError("name at least two layers")
        for found in self.found:
            if found.page.id != self.found[0].page.id:
                raise DesignError("the layers must be on one page")
            if outer := next((group for group in found.ancestors if group.id in ids), None):
                raise DesignError(f"{found.layer.name!r} is inside {outer.name!r}; name only one of them")
        self.places = [on_page(doc, found) for found in self.found]
        for here in self.places:
            require_vector(here.placed)
        self.first = self.places[0].placed

    def seen(self, here: OnPage, path: skia.Path) -> skia.Path:
        return path if here is self.places[0] else transformed(path, self.places[0].matrix.inverse() @ here.matrix)

    def areas(self) -> list[skia.Path]:
        return [self.seen(here, silhouette(here.placed)) for here in self.places]

    def outlines(self) -> list[skia.Path]:
        """As `areas`, but a line stays a line."""
        return [
            self.seen(here, (layer_path if is_line(here.placed) else silhouette)(here.placed)) for here in self.places
        ]

    def shape(self, area: skia.Path, like: OnPage | None = None) -> Shape:
        shape, model = baked(self.first, area), (like or self.places[0]).placed
        own = as_shape(model)
        if is_line(model):  # its stroke has become the area
            return replace(shape, fill=own.stroke and own.stroke.paint, stroke=None)
        return replace(shape, fill=own.fill, stroke=own.stroke, opacity=own.opacity) if like else shape

    def replaced_by(self, result: Layer, name: str | None) -> Document:
        first = self.found[0]
        gone = {found.layer.id for found in self.found}
        if name:
            tree.require_free_name(
                replace(first.parent, children=tuple(c for c in first.parent.children if c.id not in gone)), name
            )
        result = replace(result, id=first.layer.id, name=name or first.layer.name)
        after = tree.substitute(self.doc, self.found, lambda found: [result] if found.layer.id == result.id else [])
        return keep_followers(self.doc, after)

    def grouped(self, shapes: list[Shape], name: str | None) -> Document:
        stem = name or self.first.layer.name
        children = tuple(
            replace(shape, id=new_id(), name=f"{stem} {n}", link=None) for n, shape in enumerate(shapes, 1)
        )
        return self.replaced_by(Group(children=children), name)


def boolean(doc: Document, layers: list[str], operation: Operation, name: str | None) -> Document:
    operands = Operands(doc, layers, 1 if operation == "unite" else 2)
    result, *others = operands.areas()
    for other in [united(others)] if operation in ("unite", "subtract") else others:
        result = combined(result, other, operation)
    if not tight_box(result).area:
        raise DesignError("nothing would be left; check how the layers overlap, and which is named first")
    return operands.replaced_by(operands.shape(result), name)
