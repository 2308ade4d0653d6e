"""Turning a plan into layers."""

from msgspec.structs import replace

from design_tools.adaptation import framing
from design_tools.adaptation.arrangements import Plan, padding, words_box
from design_tools.adaptation.choosing import hero_shown
from design_tools.adaptation.decorating import decorations
from design_tools.adaptation.elements import Element, box_to_box, moved_whole, resized, stretched
from design_tools.adaptation.measuring import ink_of
from design_tools.adaptation.spacing import Slot
from design_tools.adaptation.target import Target
from design_tools.adaptation.tones import shade_of
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.geometry import NO_SIDES, Box
from design_tools.document.layers import Image, Layer, Shape, Text
from design_tools.document.scaling import scaled
from design_tools.document.type_styles import TextAlign
from design_tools.pixels.subject import find_subject
from design_tools.text.spans import map_paragraphs

Layers = dict[Element, Layer]
ALIGNS: dict[float, TextAlign] = {0: "left", 0.5: "center", 1: "right"}


def compose(target: Target, plan: Plan, shading: float = 0) -> tuple[Layer, ...]:
    """Bottom first. `shading` is the least density of the scrim between a photo and the words."""
    design = target.design
    behind = surroundings(target) | hero(target, plan) | panel(target, plan) | decorations(target, plan)
    words: Layers = {}
    for slot in plan.slots:
        words |= {e: with_role(layer, slot.cell.piece.role) for e, layer in worded(target, slot).items()}
    last_word = max((element.order for element in words), default=0)
    veils = {e for ground in design.grounds for e in ground.elements if words and e.order > last_word}
    ranked = [((2 if e in veils else 0, e.order), layer) for e, layer in behind.items()]
    ranked += [((1, element.order), layer) for element, layer in words.items()]
    if (shade := scrim(target, plan, shading)) and design.hero:
        above = max(e.order for piece in (design.hero, *design.scrims) for e in piece.elements)
        ranked.append(((0, above), shade))
    return tuple(layer for _, layer in sorted(ranked, key=lambda entry: entry[0]))


def with_role(layer: Layer, role: str) -> Layer:
    """The checks allow logos and small print a smaller size, so they must know which they are."""
    return replace(layer, role=role) if role in ("logo", "legal") and not layer.role else layer


def surroundings(target: Target) -> Layers:
    design, layers = target.design, Layers()
    for ground in design.grounds:
        for element in ground.elements:
            layers[element] = refocused(stretched(design.doc, element, target.art_scale, target.page.bleed_box))
    for border in design.borders:
        factor = max(target.art_scale, 0.4)
        layers[border.elements[0]] = stretched(design.doc, border.elements[0], factor, target.border_box(border))
    return layers


def refocused(layer: Layer) -> Layer:
    if not isinstance(layer, Image):
        return layer
    return replace(layer, fit="cover", focus=find_subject(layer).center if layer.focus == (0.5, 0.5) else layer.focus)


def hero(target: Target, plan: Plan) -> Layers:
    design, region = target.design, plan.hero
    if not (design.hero and region):
        return {}
    source, shown = design.hero_box, hero_shown(target, region)
    factor = min(shown.width / max(1, source.width), shown.height / max(1, source.height))
    matrix, layers = box_to_box(source, shown), Layers()
    for element in design.hero.elements:
        twin = design.photo and isinstance(element.layer, Image) and element.bounds == design.photo.bounds
        if design.photo and (element.is_box or twin):
            box = target.to_bleed(matrix.box(element.bounds.overlap(design.trim)))
            layer = stretched(design.doc, element, min(target.scale, factor * 1.5), box)
            if twin and isinstance(layer, Image):
                cover = replace(layer, fit="cover")
                layer = replace(cover, focus=framing.focus_for(target, plan, cover, box))
            layers[element] = layer if twin else refocused(layer)
        else:
            layers[element] = resized(design.doc, element, factor, matrix.box(element.bounds))
    return layers


def panel(target: Target, plan: Plan) -> Layers:
    design, element = target.design, target.design.panel
    if not (element and plan.panel and plan.slots):
        return {}
    if plan.carded:
        words = words_box(
            plan._replace(slots=[s for s in plan.slots if s.cell.piece not in design.riders] or plan.slots)
        )
        pad, room = padding(target), target.room
        box = words.grown(pad)
        if box.width > 0.8 * room.width:
            box = Box(room.x, box.y, room.width, box.height)
        return {element: stretched(design.doc, element, target.art_scale, box)}
    layer = stretched(design.doc, element, target.art_scale, target.to_bleed(plan.panel))
    layer = replace(layer, effects=(), opacity=1) if design.has_card else layer
    return {element: replace(layer, form="rectangle", radius=NO_SIDES) if isinstance(layer, Shape) else layer}


def scrim(target: Target, plan: Plan, shading: float) -> Layer | None:
    design = target.design
    if not design.fades or not plan.slots:
        return None
    own = [piece.elements[0].layer for piece in design.scrims]
    densities = (layer.opacity * color.alpha for layer in own for color in tree.parts(layer, Color))
    strength = max([shading, *(0.85 * density for density in densities)])
    if not strength and plan.hero == target.trim:
        return None
    x, y, width, height = target.page.bleed_box
    fill = framing.scrim_paint(target, plan, strength) if plan.hero else shade_of(design)
    identity = {"id": own[0].id, "name": own[0].name} if own else {"id": "scrim", "name": "scrim"}
    return Shape(id=identity["id"], name=identity["name"], x=x, y=y, width=width, height=height, fill=fill)


def worded(target: Target, slot: Slot) -> Layers:
    design, (cell, box, align) = target.design, slot
    element = cell.piece.elements[0]
    if cell.piece.role == "rule" and element.is_box:
        thick = Box(box.x, round(box.y), box.width, max(1, round(box.height)))
        return {element: stretched(design.doc, element, cell.scale, thick)}
    if not cell.setting:
        return moved_whole(design.doc, cell.piece, cell.scale, box)
    stated = ALIGNS.get(align, "center")
    layer: Text = map_paragraphs(scaled(cell.setting.layer, cell.scale), lambda style: replace(style, align=stated))
    width = round(cell.setting.width * cell.scale + 0.5, 1)
    layer = replace(layer, width=width)
    ink = ink_of(design, layer)[0]
    x = box.x + (box.width - width) * align
    return {element: replace(layer, x=round(x, 1), y=round(box.center[1] - ink.center[1], 1))}
