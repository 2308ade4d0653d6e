"""Turning a plan into layers, with grounds, bands and panels carried to the edges."""

import itertools
import math
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.composing import Layers, surroundings, with_role, worded
from design_tools.adaptation.decorating import decorations, in_the_way, spot
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.drawn.backdrop import Divide
from design_tools.adaptation.drawn.parts import BOTTOM, LEFT, RIGHT, Part, gaps_in
from design_tools.adaptation.drawn.staging import SIDES, Stage
from design_tools.adaptation.elements import Element, Piece, box_to_box, is_square_on, moved_whole, resized, stretched
from design_tools.adaptation.target import Target
from design_tools.document.components import with_ids
from design_tools.document.geometry import Box, Matrix, Outline, Point, around, scaling, translation
from design_tools.document.layers import Frame, Group, Layer, Shape, descendants
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Gradient

MOST_TILES = 24


def compose(design: DrawnAnatomy, target: Target, plan: Plan) -> tuple[Layer, ...]:
    """In the source's order. A plan with no `panel` is the page kept whole."""
    layers = grounds(design, target, plan) | bands(design, target, plan) | ornaments(design, target, plan)
    if design.divide:
        layers |= panels(design, design.divide, target, plan)
    if design.hero and plan.hero:
        for piece in (design.hero, *(aura.piece for aura in design.backdrop.auras)):
            layers |= carried(design, piece, box_to_box(design.hero_box, plan.hero))
    elif not design.hero:
        for aura in design.backdrop.auras:
            layers |= carried(design, aura.piece, covering(design.trim, target.page.bleed_box))
    words = {
        e: with_role(layer, slot.cell.piece.role) for slot in plan.slots for e, layer in worded(target, slot).items()
    }
    if not plan.panel:
        words |= {stub.piece.elements[0]: to_edges(design, stub, target, plan.floor) for stub in design.backdrop.stubs}
    # Moved words go above any scenery that was drawn after them, but stay under a grain or a vignette.
    veils = {
        e
        for ground in design.grounds
        for e in ground.elements
        if e.order > max((w.order for w in words), default=math.inf)
    }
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
    return {
        element: resized(design.doc, element, matrix.scale, matrix.box(element.bounds)) for element in piece.elements
    }


def covering(source: Box, page: Box) -> Matrix:
    scale = max(page.width / source.width, page.height / source.height)
    return translation(*page.center) @ scaling(scale, scale) @ translation(-source.center[0], -source.center[1])


def grounds(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    """A plain ground is resized. Rays, stars and other drawn ones are enlarged evenly."""
    layers, page = surroundings(target), target.page.bleed_box
    for ground in design.grounds:
        if not (element := ground.elements[0]).is_box:
            layers |= carried(design, ground, covering(design.trim, page))
        elif plan.hero and isinstance(layer := layers[element], Shape) and isinstance(layer.fill, Gradient):
            layers[element] = replace(layer, fill=relit(design, layer.fill, element.bounds, page, plan.hero))
    return layers


def relit(design: DrawnAnatomy, light: Gradient, old: Box, new: Box, picture: Box) -> Gradient:
    """A pool of light that was behind the picture goes with it."""
    x, y = light.matrix.point(*light.end)
    centre = box_to_box(WHOLE, old).point(x, y)
    if light.kind != "radial" or light.reach or not design.hero_box.contains(Box(*centre, 0, 0)):
        return light
    to_x, to_y = (box_to_box(new, WHOLE) @ box_to_box(design.hero_box, picture)).point(*centre)
    return replace(light, matrix=translation(to_x - x, to_y - y) @ light.matrix)


def reshaped(design: DrawnAnatomy, element: Element, factor: float, move: Callable[[float, float], Point]) -> Layer:
    """A shape with each of its points moved. Its stroke, pattern and filters are scaled evenly by `factor`."""
    old = element.bounds
    box = around(move(*corner) for corner in old.corners)
    layer = stretched(design.doc, element, factor, box)
    if not (isinstance(layer, Shape) and isinstance(form := layer.form, Outline)):
        return layer
    onto_page = (
        box_to_box(Box(0, 0, form.width, form.height), old)
        if form.width and form.height
        else translation(old.x, old.y) @ scaling(old.width / (form.width or 1), old.height / (form.height or 1))
    )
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
            return (
                {element: replace(whole, form="rectangle")} if divide.holds_words and isinstance(whole, Shape) else {}
            )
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


def to_edges(design: DrawnAnatomy, stub: Part, target: Target, matrix: Matrix) -> Layer:
    page, source = target.page.bleed_box, design.trim

    def move(x: float, y: float) -> Point:
        across = page.x if x < 2 else page.right if x > source.right - 2 else matrix.point(x, y)[0]
        return across, page.y + y / source.height * page.height

    return reshaped(design, stub.piece.elements[0], matrix.scale, move)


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
        move, first = widening(design, band, matrix, span), band.piece.elements[0]
        layers[first] = (
            reshaped(design, first, matrix.scale, move) if band.is_pliant else tiled(design, band, matrix, span)
        )
        for piece in (piece for piece, on in design.hung if on is band):
            x, y = matrix.point(*piece.box.center)
            box = Box(move(*piece.box.center)[0] if band.is_pliant else x, y, 0, 0).grown(
                max(piece.box[2:]) * matrix.scale / 2
            )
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


def widening(design: DrawnAnatomy, band: Part, matrix: Matrix, span: Box) -> Callable[[float, float], Point]:
    """As `matrix`, but as wide as the span, and what lay on the head or the foot of the page still does."""
    seen = band.box.overlap(design.trim)
    placed = matrix.box(seen)
    left = min(placed.x, span.x) if span.x <= 0 else span.x
    right = (
        max(placed.right, span.right)
        if band.edges[LEFT] and band.edges[RIGHT] and span.x <= 0 and band not in design.rails
        else span.right
    )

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
    grow, (x, y) = max(1, deeper, span.width / max(1, placed.width) / MOST_TILES), (placed.center[0], placed.y)
    matrix = translation(x, y) @ scaling(grow, grow) @ translation(-x, -y) @ matrix
    tile, layers = matrix.box(seen), tuple(carried(design, band.piece, matrix).values())
    first, last = math.floor((span.x + 0.5 - tile.x) / tile.width), math.ceil((span.right - 0.5 - tile.x) / tile.width)
    if (first, last, len(layers)) == (0, 1, 1):
        return layers[0]
    tiles, box = [], Box(tile.x - 0.5, span.y, tile.width + 1, span.height)
    for at in range(first, last):
        own = with_ids(layers, {one.id: f"{one.id} {at}" for one in descendants(layers)}) if at else layers
        framed_tile = window(box, list(own), f"{key} tile {at}", f"tile {at - first + 1}")
        tiles.append(replace(framed_tile, x=box.x + at * tile.width, flip_x=bool(at % 2)))
    return Group(id=f"{key} tiles", name=f"{band.layer.name} repeated", children=tuple(tiles))


def ornaments(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    if plan.panel:
        return decorations(target, plan, [plan.hero] if plan.hero else [])
    layers = Layers()
    for piece in (*design.decorations, *design.notches):
        box, pinned = plan.floor.box(piece.box), spot(target, piece, plan.floor.scale)
        top, right, bottom, left = design.edges_touched(piece.box)
        box = box._replace(x=pinned.x if left or right else box.x, y=pinned.y if top or bottom else box.y)
        layers |= moved_whole(design.doc, piece, plan.floor.scale, box)
    return layers
