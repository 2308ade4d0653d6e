"""Carrying decoration to another size: it keeps to its corner or edge, and gives way to the words."""

import itertools
from collections.abc import Iterable

from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.choosing import hero_shown
from design_tools.adaptation.elements import Element, Piece, box_to_box, drawn_alone, moved_whole, stretched
from design_tools.adaptation.grouping import clusters, share_inside
from design_tools.adaptation.target import Target
from design_tools.adaptation.tones import is_faint
from design_tools.document.geometry import Box
from design_tools.document.layers import Layer

SHRINKS = (1, 0.8, 0.62, 0.48, 0.36)
NEAR_EDGE = 0.14  # of the short side


def decorations(target: Target, plan: Plan, kept_clear: Iterable[Box] = ()) -> dict[Element, Layer]:
    design, layers, loose = target.design, dict[Element, Layer](), []
    words = [
        slot.box
        for slot in plan.slots
        if not (slot.cell.piece in design.riders and not target.field.contains(slot.box))
    ]
    for piece in design.decorations:
        if design.trims_panel(piece):
            layers |= along_panel(target, plan, piece)
            continue
        if not (band := target.band_box(piece)):
            loose.append(piece)
            continue
        matrix = box_to_box(piece.box, target.to_bleed(band))
        placed = {e: stretched(design.doc, e, target.art_scale, matrix.box(e.bounds)) for e in piece.elements}
        if is_faint(design, piece) or not in_the_way(target, placed, band, words):
            layers |= placed
    faint = [piece for piece in loose if is_faint(design, piece)]
    solid = [piece for piece in loose if piece not in faint]  # the faint parts of a drawing stay with it
    faint = [piece for piece in faint if not any(share_inside(piece.box, other.box) > 0.8 for other in solid)]
    taken = list(kept_clear)
    for piece in faint:
        layers |= moved_whole(design.doc, piece, target.art_scale, spot(target, piece, target.art_scale))
    for piece in sorted(clusters([p for p in loose if p not in faint]), key=lambda piece: -piece.box.area):
        layers |= out_of_the_way(target, plan, piece, taken)
    return layers


def along_panel(target: Target, plan: Plan, piece: Piece) -> dict[Element, Layer]:
    """The trimming of a panel's edge goes with that edge, if the panel still has it."""
    design, old, new = target.design, target.design.panel, plan.panel
    if not (old and new) or new == target.trim or plan.side != ("top" if old.box.y < 2 else "bottom"):
        return {}
    edge, now = (old.box.bottom, new.bottom) if plan.side == "top" else (old.box.y, new.y)
    scale = min(target.scale, target.across, target.margin / max(1, piece.box.height))
    box = Box(0, now + (piece.box.y - edge) * scale, target.trim.width, piece.box.height * scale)
    matrix = box_to_box(piece.box, target.to_bleed(box))
    return {element: stretched(design.doc, element, scale, matrix.box(element.bounds)) for element in piece.elements}


def spot(target: Target, piece: Piece, scale: float, flip: tuple[bool, bool] = (False, False)) -> Box:
    source, box = target.design.trim, piece.box
    near = NEAR_EDGE * min(source.width, source.height)

    def start(axis: int) -> float:
        before, size, whole = box[axis], box[2 + axis] * scale, target.trim[2 + axis]
        after = source[2 + axis] - before - box[2 + axis]
        if min(before, after) > near or abs(before - after) < near / 4:
            at = box.center[axis] / source[2 + axis] * whole - size / 2
        else:
            at = before * scale if before < after else whole - after * scale - size
        return whole - at - size if flip[axis] else at

    if (band := target.design.band_under(box, 0.05)) and (moved := target.band_box(band)):
        horizon, now = (band.box.y, moved.y) if band.box.y > 2 else (band.box.bottom, moved.bottom)
        return Box(start(0), now + (box.y - horizon) * scale, box.width * scale, box.height * scale)
    return Box(start(0), start(1), box.width * scale, box.height * scale)


def out_of_the_way(target: Target, plan: Plan, piece: Piece, taken: list[Box]) -> dict[Element, Layer]:
    """As large as it can be without touching words, or the picture or other decoration if it did not before."""
    design = target.design
    clear = [slot.box.grown(0.35 * target.margin) for slot in plan.slots if not lay_under(piece, slot.cell.piece)]
    if plan.hero and not design.overlay and share_inside(piece.box, design.hero_box) < 0.1:
        clear.append(hero_shown(target, plan.hero))
    big = design.coverage(piece) > 0.012
    flips = [(False, False), (False, True), (True, False)] if big else [(False, False)]
    for shrinks in (SHRINKS[:4], SHRINKS[4:] if big else ()):
        for flip in flips:
            for shrink in shrinks:
                box = spot(target, piece, scale := target.art_scale * shrink, flip)
                if any(flip) and is_lopsided(design.edges_touched(piece.box), piece):
                    continue
                placed = moved_whole(design.doc, piece, scale, box)
                if max(box.width, box.height) >= 3 and not in_the_way(target, placed, box, clear + taken):
                    taken.append(box.grown(-0.15 * min(box.width, box.height)))
                    return placed
    for shrink, x, y in itertools.product(SHRINKS[:4], (1, 0), (1, 0)) if big else ():
        if not any(design.edges_touched(piece.box)) and not design.band_under(piece.box, 0.05):
            wide, tall = (side * target.art_scale * shrink for side in piece.box[2:])
            inside = target.field.grown(-target.margin)
            box = Box(inside.x + (inside.width - wide) * x, inside.y + (inside.height - tall) * y, wide, tall)
            if not any(box.overlap(other).area for other in clear + taken):
                taken.append(box)
                return moved_whole(design.doc, piece, target.art_scale * shrink, box)
    return {}


def lay_under(decoration: Piece, words: Piece) -> bool:
    """A headline that the source set across a shape may cross it again."""
    behind = decoration.elements[-1].order < words.elements[0].order
    return behind and words.role == "headline" and share_inside(words.box, decoration.box) > 0.25


def is_lopsided(touched: tuple[bool, ...], piece: Piece) -> bool:
    """True of a drawing that was made for the edge that it runs off, and would look cut on another."""
    return any(touched) and any(getattr(element.layer, "form", None) != "ellipse" for element in piece.elements)


def in_the_way(target: Target, layers: dict[Element, Layer], box: Box, clear: list[Box]) -> bool:
    area = box.grown(2).overlap(target.trim)
    crossed = [shared for other in clear if (shared := other.overlap(area)).area]
    if not crossed:
        return False
    alpha = drawn_alone(target.design.doc, list(layers.values()), area, 96)[..., 3]
    grid = box_to_box(area, Box(0, 0, alpha.shape[1], alpha.shape[0]))
    cells = (grid.box(shared).whole_pixels() for shared in crossed)
    return any(alpha[max(0, y) : y + tall, max(0, x) : x + wide].max(initial=0) > 24 for x, y, wide, tall in cells)
