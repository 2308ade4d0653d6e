"""Working out the fields that keep a layer where it looks, or put it somewhere else."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.addressing import Chain
from design_tools.document.arrangement import Item
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Matrix, Point
from design_tools.document.layers import Adjustment, Container, Frame, Group, Layer, descendants
from design_tools.document.tree import Found, Parent
from design_tools.errors import DesignError
from design_tools.layout.pages import arranged
from design_tools.layout.place import flows, own_matrix, place, scope_of
from design_tools.layout.placed import OnPage, Placed
from design_tools.limits import MAX_LENGTH


def resting(doc: Document, found: Found) -> OnPage:
    """Where layout puts a layer, before bleed and text flow."""
    return arranged(doc, found.page).at(found.ids)


def parent_matrix(here: OnPage) -> Matrix:
    return here.ancestors[-1].matrix if here.ancestors else IDENTITY


def has_flow(parent: Parent) -> bool:
    return isinstance(parent, Frame) and parent.flow is not None


def is_in_flow(found: Found) -> bool:
    return has_flow(found.parent) and flows(replace(found.layer, visible=True))


def offset_of(placed: Placed) -> Point:
    """The x and y that would put it where it is."""
    own = own_matrix(placed.layer, placed.box)
    return placed.matrix.e - own.e, placed.matrix.f - own.f


def with_fixed_size(doc: Document, layer: Layer, placed: Placed) -> Layer:
    """No longer sized by its parent. What only hugged its content still does."""
    if isinstance(layer, Group):
        pairs = zip(layer.children, placed.children, strict=True)
        return replace(
            layer,
            children=tuple(
                pinned(doc, child, at) if leans_on_parent(child) else with_fixed_size(doc, child, at)
                for child, at in pairs
            ),
        )
    if isinstance(layer, Adjustment):
        return layer
    for side, length in (("width", placed.box.width), ("height", placed.box.height)):
        own = getattr(layer, side)
        if own is None:
            natural = place(layer, None, None, scope_of(doc)).box
            if math.isclose(getattr(natural, side), length, abs_tol=1e-6):
                continue
        if own != length:
            layer = replace(layer, **{side: length})
    return layer


def leans_on_parent(layer: Layer) -> bool:
    if layer.anchor and (layer.anchor.target is None or "fill" in (layer.width, layer.height)):
        return True
    return not (isinstance(layer.x, int | float) and isinstance(layer.y, int | float))


def pinned(doc: Document, layer: Layer, placed: Placed) -> Layer:
    """The layer just as it is placed, with no anchor and nothing left to its parent."""
    x, y = offset_of(placed)
    return replace(with_fixed_size(doc, layer, placed), x=x, y=y, anchor=None)


def kept_out_of_flow(layer: Layer, parent: Parent) -> Layer:
    if layer.anchor or not has_flow(parent):
        return layer
    return replace(layer, item=replace(layer.item or Item(), absolute=True))


def released(doc: Document, found: Found) -> Layer:
    """Without its anchor, and where it was."""
    return kept_out_of_flow(pinned(doc, found.layer, resting(doc, found).placed), found.parent)


def carried(layer: Layer, placed: Placed, change: Matrix) -> Layer:
    """A pinned layer, after `change` is applied in its parent's space."""
    x, y = offset_of(placed)
    if all(math.isclose(a, b, abs_tol=1e-9) for a, b in zip(change[:4], IDENTITY, strict=False)):
        return replace(layer, x=x + change.e, y=y + change.f)
    whole = change @ placed.matrix
    upright = replace(layer, rotation=0, skew=(0, 0), flip_x=False, flip_y=False, matrix=IDENTITY)
    if abs(whole.a - whole.d) + abs(whole.b + whole.c) + abs(whole.scale - 1) < 1e-9:  # only turned
        upright = replace(upright, rotation=math.degrees(math.atan2(whole.b, whole.a)))
        own = own_matrix(upright, placed.box)
        return replace(upright, x=whole.e - own.e, y=whole.f - own.f)
    return replace(upright, x=whole.e, y=whole.f, matrix=whole._replace(e=0, f=0))


def carried_together(doc: Document, members: Iterable[tuple[Layer, Placed, Matrix]]) -> list[Layer]:
    """Layers for a new parent. Those that were anchored to each other stay so, unless they are turned or scaled."""
    moves = list(members)
    change_of = {inner.id: change for layer, _, change in moves for inner in descendants((layer,))}
    result = []
    for layer, placed, change in moves:
        moved = carried(pinned(doc, layer, placed), placed, change)
        together = layer.anchor and change_of.get(layer.anchor.target or "") == change and change[:4] == IDENTITY[:4]
        result.append(replace(moved, anchor=layer.anchor if together else None, item=None))
    return result


def require_free(found: Found) -> None:
    if is_in_flow(found):
        raise DesignError(
            f"{found.layer.name!r} is positioned by its frame {found.parent.name!r}; move the frame, "
            "use reorder_layer, or free it with set_layout_item absolute: true"
        )


def shifted(doc: Document, found: Found, dx: float | None, dy: float | None, keep_anchor: bool = False) -> Layer:
    """Moved by a distance on the page. Unless the anchor is kept, it lets go of each axis that is not None."""
    require_free(found)
    here, layer = resting(doc, found), found.layer
    steps = parent_matrix(here).inverse()._replace(e=0, f=0).point(dx or 0, dy or 0)
    moving = [given is not None or abs(step) > 1e-9 for given, step in zip((dx, dy), steps, strict=True)]
    if layer.anchor and not keep_anchor and any(m and h for m, h in zip(moving, layer.anchor.holds, strict=True)):
        anchor = replace(layer.anchor, **{axis: None for axis, moves in zip("xy", moving, strict=True) if moves})
        lasts = any(anchor.holds) and not any(m and h for m, h in zip(moving, anchor.holds, strict=True))
        anchor = replace(anchor, dx=anchor.dx * anchor.holds[0], dy=anchor.dy * anchor.holds[1])
        layer = replace(released(doc, found), anchor=anchor if lasts else None)
    held = layer.anchor.holds if layer.anchor else (False, False)
    for axis, start, step, moves, is_held in zip("xy", offset_of(here.placed), steps, moving, held, strict=True):
        if abs(start + step) > MAX_LENGTH * 10:
            raise DesignError(f"{layer.name!r} would be too far from the page")
        if layer.anchor and is_held:
            nudge: dict[str, Any] = {f"d{axis}": getattr(layer.anchor, f"d{axis}") + step}
            layer = replace(layer, anchor=replace(layer.anchor, **nudge))
        elif moves:
            layer = replace(layer, **{axis: start + step - (getattr(layer.anchor, f"d{axis}", 0))})
    return layer


def keep_followers(before: Document, after: Document) -> Document:
    """Layers whose anchor's target has gone, or is out of their reach, stay where they were."""
    earlier = {page.id: page for page in before.pages + before.masters}
    orphans: list[Found] = []
    for page in after.pages + after.masters:
        if (old := earlier.get(page.id)) and old.children is not page.children and has_lost_layers(old, page):
            orphans += orphans_in(page, ())
    for orphan in orphans:
        if was := next(tree.every_layer(before, orphan.layer.id), None):
            now, placed = tree.find(after, orphan.layer.id), resting(before, was).placed
            spot = pinned(before, was.layer, placed)
            kept = replace(now.layer, x=spot.x, y=spot.y, width=spot.width, height=spot.height, anchor=None)
            after = tree.splice(after, now, [kept_out_of_flow(kept, now.parent)])
    return after


def orphans_in(page: Page, chain: Chain) -> Iterator[Found]:
    parent = chain[-1] if chain else page
    for layer in [layer for layer in parent.children if layer.anchor or layer.keys]:
        if (target := layer.anchor and layer.anchor.target) and (target not in parent.keys or target in layer.keys):
            yield Found(page, chain, layer)
        if isinstance(layer, Container):
            yield from orphans_in(page, (*chain, layer))


def has_lost_layers(old: Parent, new: Parent) -> bool:
    """Whether any layer has left its parent, at a cost that follows the change."""
    gone, come = tree.changed_stretch(old.children, new.children)
    now = {layer.id: layer for layer in come}
    for layer in gone:
        if (same := now.get(layer.id)) is None:
            return True
        if isinstance(layer, Group | Frame) and (not isinstance(same, Group | Frame) or has_lost_layers(layer, same)):
            return True
    return False
