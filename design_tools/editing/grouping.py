"""Putting layers into a group and taking them out, without moving them."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY
from design_tools.document.layers import Frame, Group, Layer, Shape
from design_tools.document.tree import Found
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed
from design_tools.layout.repositioning import (
    carried_together,
    has_flow,
    is_in_flow,
    kept_out_of_flow,
    parent_matrix,
    resting,
)
from design_tools.limits import MAX_NESTING, within


def chosen(doc: Document, layers: list[str]) -> list[Found]:
    matches = tree.in_drawing_order(doc, outermost(tree.find_all(doc, layers)))
    for found in matches:
        tree.require_whole(found)
    return matches


def uniquely_named(layers: list[Layer], neighbours: tuple[Layer, ...]) -> list[Layer]:
    taken, result = {layer.name for layer in neighbours}, []
    for layer in layers:
        taken.add(name := tree.unique_name(layer.name, taken))
        result.append(replace(layer, name=name))
    return result


def gathered(doc: Document, matches: list[Found], name: str) -> tuple[Document, Group]:
    """The document with these layers in a new group, which takes the topmost one's place."""
    top = matches[-1]
    if any(found.page.id != top.page.id for found in matches):
        raise DesignError("these layers are on different pages; group those of one page")
    inward, spots = parent_matrix(resting(doc, top)).inverse(), [resting(doc, found) for found in matches]
    members = carried_together(
        doc,
        (
            (found.layer, here.placed, IDENTITY if found.parent is top.parent else inward @ parent_matrix(here))
            for found, here in zip(matches, spots, strict=True)
        ),
    )
    if not has_flow(top.parent):  # a group shares its parent's space, so ties to the parent still hold
        members = [
            found.layer if found.parent is top.parent and not (found.layer.anchor and found.layer.anchor.target) else m
            for found, m in zip(matches, members, strict=True)
        ]
    group = Group(name=name, children=tuple(uniquely_named(members, ())))
    within(len(top.ancestors) + tree.depth_of(group), MAX_NESTING, "levels of nesting")
    standing = group if any(map(is_in_flow, matches)) else kept_out_of_flow(group, top.parent)
    after = tree.substitute(doc, matches, lambda found: [standing] if found.layer.id == top.layer.id else [])
    if sum(layer.name == name for layer in tree.find(after, group.id).parent.children) > 1:
        tree.require_free_name(top.parent, name)
    return after, group


def contents(doc: Document, group: Group | Frame, placed: Placed) -> list[Layer]:
    pairs = list(zip(group.children, placed.children, strict=True))
    if isinstance(group, Frame) and (group.fill or group.stroke):
        width, height = placed.box[2:]
        plate = Shape(name=group.name, width=width, height=height, bleeds=group.bleeds, radius=group.radius)
        plate = replace(plate, fill=group.fill, stroke=group.stroke, effects=group.effects)
        pairs.insert(0, (plate, Placed(plate, placed.box, IDENTITY)))
    elif group.effects:
        raise DesignError(f"{group.name!r} has effects that its layers would lose; use remove_effect first")
    if isinstance(group, Group) and placed.matrix == IDENTITY:
        layers = list(group.children)
    else:
        layers = carried_together(doc, ((layer, at, placed.matrix) for layer, at in pairs))
    return [
        replace(
            layer,
            visible=layer.visible and group.visible,
            opacity=layer.opacity * group.opacity * group.fill_opacity,
            blend=group.blend if layer.blend == "normal" else layer.blend,
            bleeds=layer.bleeds or group.bleeds,
        )
        for layer in layers
    ]
