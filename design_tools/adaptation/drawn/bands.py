"""Floors, garlands and rails, which run from side to side at any width."""

import math

from msgspec.structs import replace

from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.composing import Layers
from design_tools.adaptation.decorating import in_the_way
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.drawn.parts import BOTTOM, LEFT, RIGHT, Part, share_of
from design_tools.adaptation.drawn.reshaping import Move, carried, reshaped, window
from design_tools.adaptation.drawn.staging import Stage
from design_tools.adaptation.elements import box_to_box, moved_whole
from design_tools.adaptation.target import Target
from design_tools.document.components import with_ids
from design_tools.document.geometry import Box, Matrix, Point, scaling, translation
from design_tools.document.layers import Group, Layer, descendants

MOST_TILES, MOST_COPIED_LAYERS = 24, 3000


def span_of(design: DrawnAnatomy, band: Part, target: Target, plan: Plan) -> Box:
    """From side to side; or, beside the words, across the part of the page that the band belongs to."""
    page, is_local = target.page.bleed_box, not (band.edges[LEFT] and band.edges[RIGHT])
    if not plan.panel:
        box = plan.floor.box(band.box)
        left, right = page.x if band.edges[LEFT] else box.x, page.right if band.edges[RIGHT] else box.right
        return page._replace(x=left, width=right - left)
    if plan.side not in ("left", "right") or not plan.hero or not (is_local or band in design.rails):
        return page
    words = target.to_bleed(plan.panel)
    if is_local and not band.box.x < design.hero_box.center[0] < band.box.right:
        return words
    return page.inset((0, words.width * (plan.side == "right"), 0, words.width * (plan.side == "left")))


def bands(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    layers, words = Layers(), [slot.box.grown(0.2 * target.margin) for slot in plan.slots]
    for band in (*design.floor, *design.ceiling, *design.rails):
        span = span_of(design, band, target, plan)
        if not (matrix := matrix_of(design, band, target, plan, span)):
            continue
        move, first = widening(design, band, matrix, span, target.trim.width), band.piece.elements[0]
        layers[first] = (
            reshaped(design, first, matrix.scale, move) if band.is_pliant else tiled(design, band, matrix, span)
        )
        for piece in (piece for piece, on in design.hung if on is band):
            x, y = matrix.point(*piece.box.center)
            x = move(*piece.box.center)[0] if band.is_pliant else x
            box = Box(x, y, 0, 0).grown(max(piece.box[2:]) * matrix.scale / 2)
            moved = moved_whole(design.doc, piece, matrix.scale, box)
            if not plan.panel or not in_the_way(target, moved, box, words):
                layers |= moved
    return layers


def matrix_of(design: DrawnAnatomy, band: Part, target: Target, plan: Plan, span: Box) -> Matrix | None:
    if band in design.ceiling:  # a whole number of repeats
        seen = band.box.overlap(design.trim)
        most = Stage(design, target).band_scale if plan.panel else 1.1 * plan.floor.scale
        scale = span.width / max(1, seen.width) / math.ceil(span.width / max(1, seen.width * most) - 0.1)
        return translation(span.x - seen.x * scale, 0) @ scaling(scale, scale)
    is_local = not (band.edges[LEFT] and band.edges[RIGHT])
    if not plan.panel or (band in design.floor and (plan.hero or not is_local)):
        return plan.floor
    if design.hero:
        return plan.hero and box_to_box(design.hero_box, plan.hero)
    return scaling(target.down, target.down)


def widening(design: DrawnAnatomy, band: Part, matrix: Matrix, span: Box, page_width: float) -> Move:
    """As `matrix`, but as wide as the span, and what lay on the head or the foot of the page still does."""
    seen = band.box.overlap(design.trim)
    placed = matrix.box(seen)
    left = min(placed.x, span.x) if span.x <= 0 else span.x
    right = max(placed.right, span.right) if span.right >= page_width else span.right

    def move(x: float, y: float) -> Point:
        down = matrix.point(x, y)[1]
        if seen.height > 4 and not 2 <= y <= design.trim.bottom - 2:
            down = min(down, span.y) if y < 2 else max(down, span.bottom)
        return left + (right - left) * (x - seen.x) / max(1, seen.width), down

    return move


def tiled(design: DrawnAnatomy, band: Part, matrix: Matrix, span: Box) -> Layer:
    """A band that must not be stretched is repeated, every other copy in mirror image so that the ends meet."""
    seen, key = band.box.overlap(design.trim), band.layer.id
    placed = matrix.box(seen)
    deeper = (span.bottom - placed.y) / max(1, placed.height) if band.edges[BOTTOM] else 1
    count = len(list(descendants(tuple(element.layer for element in band.piece.elements))))
    most = max(1, min(MOST_TILES, MOST_COPIED_LAYERS // count))
    grow, (x, y) = max(1, deeper, span.width / max(1, placed.width) / most), (placed.center[0], placed.y)
    matrix = translation(x, y) @ scaling(grow, grow) @ translation(-x, -y) @ matrix
    tile, layers = matrix.box(seen), tuple(carried(design, band.piece, matrix).values())
    # Solid copies overlap a little, or a seam would show between them.
    step = tile.width * (0.99 if share_of(band.cells, band.solid) > 0.8 else 1)
    first, last = math.floor((span.x + 0.5 - tile.x) / step), math.ceil((span.right - 0.5 - tile.right) / step) + 1
    if (first, last, len(layers)) == (0, 1, 1):
        return layers[0]
    tiles, box = [], Box(tile.x, span.y, tile.width, span.height)
    for at in range(first, last):
        own = with_ids(layers, {one.id: f"{one.id} {at}" for one in descendants(layers)}) if at else layers
        framed_tile = window(box, list(own), f"{key} tile {at}", f"tile {at - first + 1}")
        tiles.append(replace(framed_tile, x=box.x + at * step, flip_x=bool(at % 2)))
    return Group(id=f"{key} tiles", name=f"{band.layer.name} repeated", children=tuple(tiles))
