"""Copies of one layer, each in its own pose."""

from collections.abc import Sequence

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.census import inside
from design_tools.document.document import Document
from design_tools.document.geometry import Point, rotation, translation
from design_tools.document.layers import Group
from design_tools.document.scaling import scaled
from design_tools.document.transfer import copies_of
from design_tools.document.tree import Found
from design_tools.layout.place import place, scope_of
from design_tools.layout.repositioning import carried, pinned, resting
from design_tools.limits import MAX_LAYERS, MAX_NESTING, within

Pose = tuple[Point, float, float]  # the copy's centre in the parent's space, its turn and its scale


def repeated(doc: Document, found: Found, poses: Sequence[Pose], name: str | None) -> Document:
    """Puts a group of copies in the layer's place. The first is the layer itself."""
    tree.require_whole(found)
    within(len(poses) * (1 + inside(found.layer, doc.components).layers), MAX_LAYERS, "layers")
    within(len(found.ancestors) + 1 + tree.depth_of(found.layer), MAX_NESTING, "levels of nesting")
    source = replace(pinned(doc, found.layer, resting(doc, found).placed), item=None)
    taken, copies = set(found.page.keys), []
    for index, (centre, turn, size) in enumerate(poses):
        copy = source if size == 1 else scaled(source, size)
        placed = place(copy, None, None, scope_of(doc))
        x, y = placed.bounds.center
        copy = carried(copy, placed, translation(*centre) @ rotation(turn) @ translation(-x, -y))
        if index:
            taken.add(own := tree.unique_name(source.name, taken))
            (copy,) = copies_of([replace(copy, name=own)])
        copies.append(copy)
    tree.require_free_name(found.parent, name := name or tree.unique_name(f"{source.name} copies", taken))
    group = Group(name=name, children=tuple(copies), item=found.layer.item, role=found.layer.role)
    return tree.substitute(doc, [found], lambda _: [group])
