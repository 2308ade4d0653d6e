"""Putting layers into groups and frames, and taking them out, without moving them."""

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY
from design_tools.document.layers import Container, Frame, Instance, Layer
from design_tools.document.tree import Found
from design_tools.editing.grouping import chosen, contents, gathered, uniquely_named
from design_tools.errors import DesignError
from design_tools.layout.pages import arranged
from design_tools.layout.repositioning import (
    carried_together,
    has_flow,
    is_in_flow,
    kept_out_of_flow,
    parent_matrix,
    resting,
)
from design_tools.limits import MAX_NESTING, within
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef, LayerRefs, Name, PageRef


@tool(
    {"layers": ["card", "dot"], "name": "badge"},
    words="combine together bundle, treat as one, move together, keep together",
)
def group_layers(doc: Document, layers: LayerRefs, name: Name | None = None) -> Document:
    """Gather layers into a group, where the topmost of them was."""
    matches = chosen(doc, layers)
    return gathered(doc, matches, name or tree.unique_name("group", matches[-1].page.keys))[0]


@tool({"layer": "row"}, words="release break apart detach instance, separate parts, split up group")
def ungroup(ctx: Context, doc: Document, layer: LayerRef) -> Document:
    """Replace a group or frame by its layers, where they are. An instance is detached, and becomes a plain frame."""

    def release(found: Found) -> list[Layer]:
        tree.require_whole(found)
        if isinstance(group := found.layer, Instance):
            frame = tree.opened(doc, group)
            return [replace(frame, children=tree.with_fresh_ids(frame.children))]
        if not isinstance(group, Container):
            raise DesignError(f"{group.name!r} is a {group.type} layer, and this needs a group or a frame")
        if group.masks or group.filters or group.distortion or group.clipped:
            raise DesignError(f"{group.name!r} has a mask, filter or warp that its layers would lose; remove it first")
        if isinstance(group, Frame) and group.clip:
            ctx.note(f"{group.name!r} no longer clips its layers")
        layers = contents(doc, group, resting(doc, found).placed)
        if is_in_flow(found):
            ctx.note(f"the layers of {group.name!r} are now laid out by {found.parent.name!r}")
        else:
            layers = [kept_out_of_flow(one, found.parent) for one in layers]
        return uniquely_named(layers, tuple(one for one in found.parent.children if one.id != group.id))

    return tree.substitute(doc, outermost(tree.find_all(doc, layer)), release)


@tool({"layers": ["headline"], "parent": "row"}, words="reparent nest take out another page, put inside container")
def move_into(
    doc: Document, layers: LayerRefs, parent: LayerRef | None = None, page: PageRef | None = None
) -> Document:
    """Move layers to the top of a frame or group, or with no `parent` out onto a page or master. They stay where they
    look, unless a stack or grid lays them out."""
    matches = chosen(doc, layers)
    sheet, chain = tree.destination(doc, parent, matches[0].page.id if parent is None and page is None else page)
    if any(found.layer.id == outer.id for found in matches for outer in chain):
        raise DesignError(f"{parent!r} cannot be moved into itself")
    inward = arranged(doc, sheet).at([outer.id for outer in chain]).matrix.inverse() if chain else IDENTITY
    spots = [resting(doc, found) for found in matches]
    moves = ((f.layer, here.placed, inward @ parent_matrix(here)) for f, here in zip(matches, spots, strict=True))
    moved = carried_together(doc, moves)
    if chain and has_flow(chain[-1]):
        moved = [replace(found.layer, anchor=None, item=None) for found in matches]
    elif not chain:  # from page to page, what kept to the margins or filled the page still does
        moved = [
            one if found.ancestors or (found.layer.anchor and found.layer.anchor.target) else found.layer
            for found, one in zip(matches, moved, strict=True)
        ]
    within(len(chain) + max(map(tree.depth_of, moved)), MAX_NESTING, "levels of nesting")
    after = tree.substitute(doc, matches, lambda _: ())
    sheet, chain = tree.destination(after, chain[-1].id if chain else None, sheet.id)
    siblings = (chain[-1] if chain else sheet).children
    return tree.with_children(after, sheet, chain, (*siblings, *uniquely_named(moved, siblings)))
