"""Turning a plan into layers, with grounds, bands and panels carried to the edges."""

import itertools
import math
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.composing import Layers, surroundings, with_role, worded
from design_tools.adaptation.decorating import decorations, in_the_way, spot
from design_tools.adaptation.drawn.anatomy import Divide, DrawnAnatomy
from design_tools.adaptation.drawn.parts import BOTTOM, LEFT, RIGHT, TOP, Part
from design_tools.adaptation.drawn.staging import SIDES, Stage, gaps_in
from design_tools.adaptation.elements import Element, Piece, box_to_box, is_square_on, moved_whole, resized, stretched
from design_tools.adaptation.target import Target
from design_tools.document.components import with_ids
from design_tools.document.geometry import Box, Matrix, Outline, Point, around, scaling, translation
from design_tools.document.layers import Frame, Group, Layer, Shape, descendants

MOST_TILES = 24


def compose(design: DrawnAnatomy, target: Target, plan: Plan) -> tuple[Layer, ...]:
    """In the source's order. A plan with no `panel` is the page kept whole."""
    layers = grounds(design, target) | bands(design, target, plan) | ornaments(design, target, plan)
    if design.divide:
        layers |= panels(design, design.divide, target, plan)
    if design.hero and plan.hero:
        for piece in (design.hero, *(aura.piece for aura in design.auras)):
            layers |= carried(design, piece, box_to_box(design.hero_box, plan.hero))
    elif not design.hero:
        for aura in design.auras:
            layers |= carried(design, aura.piece, covering(design.trim, target.page.bleed_box))
    words = {e: with_role(layer, slot.cell.piece.role) for slot in plan.slots for e, layer in worded(target, slot).items()}
    # Moved words go above any scenery that was drawn after them, but stay under a grain or a vignette.
    veils = {e for ground in design.grounds for e in ground.elements if e.order > max((w.order for w in words), default=math.inf)}
    ranked = sorted(layers | words, key=lambda e: (bool(plan.panel) * (2 if e in veils else e in words), e.order))
    return tuple(framed(design, target, plan, {element: (layers | words)[element] for element in ranked}))


def framed(design: DrawnAnatomy, target: Target, plan: Plan, layers: Layers) -> Iterator[Layer]:
    """A picture whose cut edge cannot lie on the page's edge is cut straight there, as it was."""
    exposed = cuts_shown(design, target, plan)
    held = design.hero.elements if design.hero and any(exposed) else []
    runs = itertools.groupby(layers, lambda element: element in held)
    for count, (is_held, run) in enumerate(runs):
        if not (is_held and plan.hero):
            yield from (layers[element] for element in run)
            continue
        page = target.page.bleed_box
        top, right, bottom, left = (gap * shows for gap, shows in zip(gaps_in(plan.hero, page), exposed, strict=True))
        yield window(page.inset((top, right, bottom, left)), [layers[e] for e in run], f"picture {count}", "picture")


def window(box: Box, layers: list[Layer], key: str, name: str) -> Frame:
    inside = tuple(replace(one, x=float(one.x) - box.x, y=float(one.y) - box.y) for one in layers)
    return Frame(id=key, name=name, x=box.x, y=box.y, width=box.width, height=box.height, clip=True, children=inside)


def cuts_shown(design: DrawnAnatomy, target: Target, plan: Plan) -> list[bool]:
    if not plan.hero:
        return [False] * 4
    whole = box_to_box(design.hero_box, plan.hero).box(design.whole_box)
    return [cut and gap > 1 for cut, gap in zip(design.cuts, gaps_in(whole, target.trim), strict=True)]


def carried(design: DrawnAnatomy, piece: Piece, matrix: Matrix) -> Layers:
    return {element: resized(design.doc, element, matrix.scale, matrix.box(element.bounds)) for element in piece.elements}


def covering(source: Box, page: Box) -> Matrix:
    scale = max(page.width / source.width, page.height / source.height)
    return translation(*page.center) @ scaling(scale, scale) @ translation(-source.center[0], -source.center[1])


def grounds(design: DrawnAnatomy, target: Target) -> Layers:
    """A plain ground is resized. Rays, stars and other drawn ones are enlarged evenly."""
    layers = surroundings(target)
    for ground in design.grounds:
        if not ground.elements[0].is_box:
            layers |= carried(design, ground, covering(design.trim, target.page.bleed_box))
    return layers


def reshaped(design: DrawnAnatomy, element: Element, factor: float, move: Callable[[float, float], Point]) -> Layer:
    """A shape with each of its points moved. Its stroke, pattern and filters are scaled evenly by `factor`."""
    old = element.bounds
    box = around(move(*corner) for corner in old.corners)
    layer = stretched(design.doc, element, factor, box)
    if not (isinstance(layer, Shape) and isinstance(form := layer.form, Outline)):
        return layer
    onto_page = box_to_box(Box(0, 0, form.width, form.height), old) if form.width and form.height else translation(old.x, old.y) @ scaling(old.width / (form.width or 1), old.height / (form.height or 1))
    points = tuple((x - box.x, y - box.y) for x, y in (move(*onto_page.point(*point)) for point in form.points))
    return replace(layer, form=replace(form, points=points, width=box.width, height=box.height))


def panels(design: DrawnAnatomy, divide: Divide, target: Target, plan: Plan) -> Layers:
    """The panel lies along whichever side now has what it held, and its edge keeps its shape."""
    source, page = design.trim, target.page.bleed_box
    middle, side, scale = (divide.near + divide.far) / 2, divide.side, plan.floor.scale
    if plan.panel and plan.side:
        side, scale = (SIDES.index(plan.side) + 2 * (not divide.holds_words)) % 4, Stage(design, target).edge_scale
        if not plan.hero:
            whole = stretched(design.doc, element := divide.parts[0].piece.elements[0], target.scale, page)
            return {element: replace(whole, form="rectangle")} if divide.holds_words and isinstance(whole, Shape) else {}
        words = plan.panel.width if side % 2 else plan.panel.height
        depth = words if divide.holds_words else target.trim[3 - side % 2] - words
    else:
        depth = gaps_in(plan.floor.box(source), target.trim)[side] + middle * scale
    bleed = target.page.bleed

    def move(x: float, y: float) -> Point:
        inward = gaps_in(Box(x, y, 0, 0), source)[divide.side]
        along = y / source.height if divide.side % 2 else x / source.width
        inward = -bleed if inward < 2 else depth + (inward - middle) * scale
        inward = target.trim[3 - side % 2] - inward if side in (RIGHT, BOTTOM) else inward
        return (inward, page.y + along * page.height) if side % 2 else (page.x + along * page.width, inward)

    return {e: reshaped(design, e, scale, move) for one in divide.parts for e in one.piece.elements}


def bands(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    layers, page = Layers(), target.page.bleed_box
    picture = box_to_box(design.hero_box, plan.hero) if plan.hero else None
    words = [slot.box.grown(0.2 * target.margin) for slot in plan.slots]
    for band in design.bands:
        matrix, span = plan.floor, page
        if plan.panel and band in design.ceiling:
            scale = Stage(design, target).band_scale
            matrix = picture if picture and design.hangs and plan.side != "top" else scaling(scale, scale)
        elif plan.panel and band not in design.floor:
            if design.hero and not picture:
                continue
            matrix = picture or box_to_box(design.trim, Box(0, 0, design.trim.width * target.down, target.trim.height))
            if picture and plan.side in ("left", "right"):  # a rail stops short of the words
                span = page.inset((0, plan.panel.width * (plan.side == "right"), 0, plan.panel.width * (plan.side == "left")))
        move = widening(design, band, matrix, span)
        for element in band.piece.elements:
            is_pliant = isinstance(element.layer, Shape) and is_square_on(element.layer)
            layers[element] = reshaped(design, element, matrix.scale, move) if is_pliant else tiled(design, band, element, matrix, span)
        for piece in (piece for piece, on in design.hung if on is band):
            x, y = move(piece.box.center[0], design.trim.center[1])[0], matrix.point(*piece.box.center)[1]
            box = Box(x, y, 0, 0).grown(max(piece.box[2:]) * matrix.scale / 2)
            moved = moved_whole(design.doc, piece, matrix.scale, box)
            if not plan.panel or not in_the_way(target, moved, box, words):
                layers |= moved
    return layers


def widening(design: DrawnAnatomy, band: Part, matrix: Matrix, span: Box) -> Callable[[float, float], Point]:
    """As `matrix`, but wide enough for the span, and what lay on the head or the foot of the page still does."""
    source, placed = design.trim, matrix.box(design.trim)
    left, right = min(placed.x, span.x), max(placed.right, span.right)

    def move(x: float, y: float) -> Point:
        down = matrix.point(x, y)[1]
        down = max(down, span.bottom) if y > source.bottom - 2 else min(down, span.y) if y < 2 and band.piece.box.height > 4 else down
        return left + (right - left) * x / source.width, down

    return move


def tiled(design: DrawnAnatomy, band: Part, element: Element, matrix: Matrix, span: Box) -> Layer:
    """A band that must not be stretched is repeated, every other copy in mirror image so that the ends meet."""
    seen = element.box.overlap(design.trim)
    placed = matrix.box(seen)
    grow = (span.bottom - placed.y) / max(1, placed.height) if band.edges[BOTTOM] else 1
    grow = max(1, grow, span.width / placed.width / MOST_TILES)
    pivot = placed.center[0], placed.y
    matrix = translation(*pivot) @ scaling(grow, grow) @ translation(-pivot[0], -pivot[1]) @ matrix
    page, layer = matrix.box(design.trim), resized(design.doc, element, matrix.scale, matrix.box(element.bounds))
    first, last = math.floor((span.x + 0.5 - page.x) / page.width), math.ceil((span.right - 0.5 - page.x) / page.width)
    if (first, last) == (0, 1):
        return layer
    tiles = []
    for at in range(first, last):
        (own,) = with_ids((layer,), {one.id: f"{one.id} {at}" for one in descendants((layer,))} if at else {})
        tile = window(Box(page.x, span.y, page.width, span.height).inset((0, -0.5, 0, -0.5)), [own], f"{layer.id} tile {at}", f"tile {at - first + 1}")
        tiles.append(replace(tile, x=page.x - 0.5 + at * page.width, flip_x=bool(at % 2)))
    return Group(id=f"{layer.id} tiles", name=f"{layer.name} repeated", children=tuple(tiles))


def ornaments(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    if plan.panel:
        return decorations(target, plan)
    layers = Layers()
    for piece in design.decorations:
        box = plan.floor.box(piece.box)
        pinned = spot(target, piece, plan.floor.scale)
        top, right, bottom, left = design.edges_touched(piece.box)
        box = box._replace(x=pinned.x if left or right else box.x, y=pinned.y if top or bottom else box.y)
        layers |= moved_whole(design.doc, piece, plan.floor.scale, box)
    return layers
