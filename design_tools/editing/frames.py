"""Turning a group into a frame, and changing how a frame lays out its layers."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.arrangement import Flow, Item, Stack
from design_tools.document.document import Document
from design_tools.document.geometry import Sides, translation
from design_tools.document.layers import BaseLayer, Container, Frame, Group, Layer
from design_tools.document.tree import Found
from design_tools.errors import DesignError
from design_tools.layout.place import flows
from design_tools.layout.repositioning import carried_together, pinned, resting


def as_frame(doc: Document, found: Found) -> Frame:
    """A frame as it is, or a free frame that looks like the group."""
    if isinstance(group := found.layer, Frame):
        return group
    if not isinstance(group, Group):
        raise DesignError(f"{group.name!r} is a {group.type} layer; use a frame, or group_layers first")
    placed = resting(doc, found).placed
    inward = translation(-placed.box.x, -placed.box.y)
    pairs = zip(group.children, placed.children, strict=True)
    children = tuple(carried_together(doc, ((child, at, inward) for child, at in pairs)))
    spot = pinned(doc, group, placed)
    own = {name: getattr(spot, name) for name in BaseLayer.__struct_fields__}
    own |= {"anchor": group.anchor, "matrix": group.matrix @ inward.inverse()}
    frame = Frame(**own, children=children, isolated=group.isolated)
    shift = frame.matrix
    return replace(frame, x=own["x"] + shift.e, y=own["y"] + shift.f, matrix=shift._replace(e=0, f=0))


def with_flow(doc: Document, found: Found, flow: Flow | None, padding: Sides | None) -> Frame:
    frame, placed = as_frame(doc, found), resting(doc, found).placed
    pairs = list(zip(frame.children, placed.children, strict=False))
    if flow and not frame.flow:  # loose layers line up in the order in which they are read
        across = isinstance(flow, Stack) and flow.direction == "row"
        pairs.sort(key=lambda p: (p[0].role != "background", p[1].bounds.x if across else p[1].bounds.y, p[1].bounds.x))
        behind = Item(absolute=True)
        children = (replace(c, item=behind) if c.role == "background" else replace(c, anchor=None) for c, _ in pairs)
        frame = replace(frame, children=tuple(children))
    elif frame.flow and not flow:
        frame = replace(frame, children=tuple(pinned(doc, c, at) if flows(c) else c for c, at in pairs))
    return tree.changed(replace(frame, flow=flow), padding=padding)


def flow_of(doc: Document, layer: Layer) -> Flow | None:
    return frame.flow if isinstance(layer, Container) and isinstance(frame := tree.opened(doc, layer), Frame) else None
