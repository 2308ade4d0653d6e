"""Turning a plan into layers, with grounds, bands and panels carried to the edges."""

import itertools
import math
from collections.abc import Iterator

from msgspec.structs import replace

from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.composing import Layers, surroundings, with_role, worded
from design_tools.adaptation.decorating import decorations, spot
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.drawn.backdrop import Divide
from design_tools.adaptation.drawn.bands import bands
from design_tools.adaptation.drawn.parts import BOTTOM, RIGHT, Part, gaps_in
from design_tools.adaptation.drawn.reshaping import carried, reshaped, window
from design_tools.adaptation.drawn.staging import SIDES, Stage
from design_tools.adaptation.elements import box_to_box, moved_whole, stretched
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box, Matrix, Point, scaling, translation
from design_tools.document.layers import Layer, Shape
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Gradient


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
    last_word = max((element.order for element in words), default=math.inf)
    veils = {e for ground in design.grounds for e in ground.elements if e.order > last_word}
    layers |= words
    ranked = sorted(layers, key=lambda e: (bool(plan.panel) * (2 if e in veils else e in words), e.order))
    return tuple(framed(design, target, plan, {element: layers[element] for element in ranked}))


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


def cuts_shown(design: DrawnAnatomy, target: Target, plan: Plan) -> list[bool]:
    if not plan.hero:
        return [False] * 4
    whole = box_to_box(design.hero_box, plan.hero).box(design.whole_box)
    return [cut and gap > 1 for cut, gap in zip(design.cuts, gaps_in(whole, target.trim), strict=True)]


def covering(source: Box, page: Box) -> Matrix:
    scale = max(page.width / source.width, page.height / source.height)
    return translation(*page.center) @ scaling(scale, scale) @ translation(-source.center[0], -source.center[1])


def grounds(design: DrawnAnatomy, target: Target, plan: Plan) -> Layers:
    """A plain ground is resized. Rays, stars and other drawn ones are enlarged evenly."""
    layers, page = surroundings(target), target.page.bleed_box
    for ground in design.grounds:
        if not (element := ground.elements[0]).is_box:
            layers |= carried(design, ground, burst(design, element.bounds, page, plan) or covering(design.trim, page))
        elif plan.hero and isinstance(layer := layers[element], Shape) and isinstance(layer.fill, Gradient):
            layers[element] = replace(layer, fill=relit(design, layer.fill, element.bounds, page, plan.hero))
    return layers


def burst(design: DrawnAnatomy, rays: Box, page: Box, plan: Plan) -> Matrix | None:
    """Rays that spread from behind the picture still do, and reach the farthest corner."""
    x, y = rays.center
    if not (plan.hero and design.hero_box.contains(Box(x, y, 0, 0)) and rays.contains(design.trim.grown(20))):
        return None
    matrix = box_to_box(design.hero_box, plan.hero)
    centre = matrix.point(x, y)
    reach, needed = (max(math.dist(at, c) for c in box.corners) for at, box in (((x, y), design.trim), (centre, page)))
    scale = max(matrix.scale, needed / reach)
    return translation(*centre) @ scaling(scale, scale) @ translation(-x, -y)


def relit(design: DrawnAnatomy, light: Gradient, old: Box, new: Box, picture: Box) -> Gradient:
    """A pool of light that was behind the picture goes with it."""
    x, y = light.matrix.point(*light.end)
    centre = box_to_box(WHOLE, old).point(x, y)
    if light.kind != "radial" or light.reach or not design.hero_box.contains(Box(*centre, 0, 0)):
        return light
    to_x, to_y = (box_to_box(new, WHOLE) @ box_to_box(design.hero_box, picture)).point(*centre)
    return replace(light, matrix=translation(to_x - x, to_y - y) @ light.matrix)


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
