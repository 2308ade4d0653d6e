"""Putting a new layer where the caller asked."""

from itertools import takewhile
from typing import Any, TypedDict

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.addressing import Chain
from design_tools.document.arrangement import Anchor
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, Point
from design_tools.document.layers import Group, Layer, Role, Text
from design_tools.document.units import Offset
from design_tools.layout.pages import on_page
from design_tools.layout.repositioning import is_in_flow, kept_out_of_flow


class Place(TypedDict, total=False):
    """A tool's `Placement` arguments, once they are parsed."""

    name: str
    x: Offset
    y: Offset
    width: Offset | str
    height: Offset | str
    parent: str
    page: int | str
    at: Point
    below: str
    gap: float
    bleed: bool
    rotation: float
    opacity: float
    role: Role


def placed_fields(given: dict[str, Any]) -> dict[str, Any]:
    own = {
        key: given[key] for key in ("name", "x", "y", "width", "height", "rotation", "opacity", "role") if key in given
    }
    return {key: None if key != "name" and value == "hug" else value for key, value in own.items()}


def page_for(doc: Document, place: Place) -> Page:
    """The page that a new layer will be on."""
    parent, page = place.get("parent"), place.get("page")
    return tree.find(doc, beside, page).page if (beside := parent or place.get("below")) else doc.page(page)


def add_layer(doc: Document, layer: Layer, place: Place) -> Document:
    """Puts a new layer on top. What the caller gave overrules the layer's own name, position and size."""
    layer = replace(layer, **placed_fields(dict(place)))
    parent, page, gap, at = place.get("parent"), place.get("page"), place.get("gap", 0), place.get("at")
    if "below" in place:
        target = tree.find(doc, f"{parent}/{place['below']}" if parent else place["below"], page)
        if parent and is_in_flow(target) and tree.find(doc, parent, page).layer.id == target.parent.id:
            return next_in_flow(doc, layer, target, "name" in place)
        across = None if "x" in place else at[0] if at else 0
        layer = replace(layer, anchor=Anchor(target=target.layer.id, side="below", gap=gap, x=across))
        # A stack would not make room for an anchored child, so the layer goes outside it.
        free = list(takewhile(lambda group: isinstance(group, Group) or not group.flow, target.ancestors))
        parent, page = parent or (free[-1].id if free else None), target.page.id
    elif at:
        layer = replace(
            layer, anchor=Anchor(gap=gap, x=None if "x" in place else at[0], y=None if "y" in place else at[1])
        )
    sheet, chain = tree.destination(doc, parent, page)
    spans_page = "fill" in (layer.width, layer.height) and not (layer.anchor and any(sheet.insets))
    if place.get("bleed", spans_page and not chain and not isinstance(layer, Text)):
        layer = replace(layer, bleeds=True)
    if "x" in place and "y" in place and chain:
        layer = kept_out_of_flow(layer, chain[-1])
    if chain and isinstance(chain[-1], Group):
        layer = measured_from_frame(layer, chain, place)
    if layer.name and "name" not in place:
        layer = replace(layer, name=tree.unique_name(layer.name, sheet.keys))
    return tree.insert(doc, layer, parent, page)


def next_in_flow(doc: Document, layer: Layer, target: tree.Found, is_named: bool) -> Document:
    """Inside a stack, `below` one of its layers means after it."""
    name = layer.name if is_named else tree.unique_name(layer.name or layer.type, target.page.keys)
    tree.require_free_name(target.parent, name)
    return tree.substitute(doc, [target], lambda _: [target.layer, replace(layer, name=name)])


def measured_from_frame(layer: Layer, chain: Chain, place: Place) -> Layer:
    """A group has no space of its own, so having been moved must not change what x and y mean in it."""
    groups = list(takewhile(lambda parent: isinstance(parent, Group), reversed(chain)))
    for axis in {"x", "y"} & place.keys():
        own, *outer = (getattr(one, axis) for one in (layer, *groups))
        if all(isinstance(offset, int | float) for offset in (own, *outer)):
            layer = replace(layer, **{axis: own - sum(outer)})
    return layer


def own_box(doc: Document, found: tree.Found) -> Box:
    """A size in pixels is known without laying out the page."""
    width, height = found.layer.width, found.layer.height
    is_free = not (is_in_flow(found) or any(one.bleeds for one in (*found.ancestors, found.layer)))
    if is_free and isinstance(width, int | float) and isinstance(height, int | float):
        return Box(0, 0, width, height)
    return on_page(doc, found).placed.box


def add_in_proportion(doc: Document, layer: Layer, natural: Point, place: Place) -> tuple[Document, Box]:
    """Adds a layer that keeps its natural proportions if it is given only one side. Also returns its box."""
    doc = add_layer(doc, replace(layer, width=natural[0], height=natural[1]), place)
    box = own_box(doc, tree.find(doc, layer.id))
    if "height" not in place:
        box = box._replace(height=box.width * natural[1] / natural[0])
        return tree.update(doc, layer.id, height=box.height), box
    if "width" not in place:
        box = box._replace(width=box.height * natural[0] / natural[1])
        return tree.update(doc, layer.id, width=box.width), box
    return doc, box
