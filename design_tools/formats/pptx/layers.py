"""Layers as shapes, pictures, text boxes and groups. Only what PowerPoint cannot express becomes pixels."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.effects import DropShadow
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation, union
from design_tools.document.layers import Container, Frame, Image, Layer, Shape, Text
from design_tools.formats.exporting import frame_parts, within_outline
from design_tools.formats.pptx import drawing
from design_tools.formats.pptx.drawing import Element, Slide, placement, preset, tag
from design_tools.formats.pptx.text import can_be_live, text_boxes
from design_tools.formats.rebuilding.proof import trimmed
from design_tools.formats.rebuilding.shapes import is_upright, keeps_angles
from design_tools.formats.svg.write_layers import is_photo
from design_tools.layout.placed import Placed, walk
from design_tools.pixels.planes import masked
from design_tools.render import traits
from design_tools.render.coats import grown_box
from design_tools.render.compositor import needs_pixels, render_layer
from design_tools.render.extent import ink_box
from design_tools.render.flattening import (
    Flat,
    depends_on_backdrop,
    flat_alone,
    flat_in_place,
    has_only_behind_effects,
    render_behind,
)
from design_tools.render.glyphs import merged
from design_tools.render.images import shown_box, shown_picture
from design_tools.render.masks import mask_coverage
from design_tools.render.paths import layer_path
from design_tools.render.surface import cropped, skia_rect, to_pillow
from design_tools.vector.booleans import combined
from design_tools.vector.outlines import outline_in, segments_of, tight_box, transformed

VERBS = {"M": "a:moveTo", "L": "a:lnTo", "Q": "a:quadBezTo", "C": "a:cubicBezTo", "Z": "a:close"}
MOST_COMPARED = 60


class Parent(NamedTuple):
    matrix: Matrix = IDENTITY  # to the page
    opacity: float = 1
    clips: tuple[tuple[Placed, Matrix], ...] = ()  # the frames around that cut their children off


class Drawn(NamedTuple):
    element: Element
    bounds: Box  # on the page


def layers_of(slide: Slide, layers: Sequence[Placed], parent: Parent) -> list[Drawn]:
    drawn: list[Drawn] = []
    for base, clipped in traits.clip_runs(tuple(layers)):
        if clipped and any(here.placed.text for here in walk((base,))) and not depends_on_backdrop(base):
            drawn += filled_letters(slide, base, clipped, parent)
        else:
            drawn += (one for placed in (base, *clipped) for one in one_layer(slide, placed, parent))
    return drawn


def filled_letters(slide: Slide, base: Placed, clipped: tuple[Placed, ...], parent: Parent) -> Iterator[Drawn]:
    """One picture. Live text would peep out from under what is clipped to it, once it was set otherwise."""
    matrix, view = parent.matrix @ base.matrix, slide.page.page.trim_box
    if matrix.scale >= 1e-9:
        pixels = flat_alone(base, matrix, slide.scale, view, partial(render_layer, clipped=clipped))
        yield from flat(slide, base, pixels, Parent(matrix, parent.opacity * base.layer.opacity, parent.clips))


def one_layer(slide: Slide, placed: Placed, parent: Parent) -> Iterator[Drawn]:
    layer, matrix, view = placed.layer, parent.matrix @ placed.matrix, slide.page.page.trim_box
    if depends_on_backdrop(placed):
        yield from flat(slide, placed, flat_in_place(slide.page, layer.id, slide.scale, view), Parent())
        return
    if matrix.scale < 1e-9 or not ink_box(placed, matrix).overlap(view).area:
        return
    own = Parent(matrix, parent.opacity * layer.opacity, parent.clips)
    bare = replace(placed, layer=replace(layer, effects=()))
    if has_only_behind_effects(placed) and not has_own_shadow(placed, own) and (live := native(slide, bare, own)):
        behind = flat_alone(placed, matrix, slide.scale, view, render_behind)
        yield from grouped(slide, layer, [*flat(slide, placed, behind, own, "effects of "), *live])
    elif (has_own_shadow(placed, own) or not needs_pixels(placed)) and (live := native(slide, placed, own)) is not None:
        yield from live
    else:
        yield from flat(slide, placed, flat_alone(placed, matrix, slide.scale, view), own)


def has_own_shadow(placed: Placed, own: Parent) -> bool:
    layer = placed.layer
    if len(layer.effects) != 1 or not has_only_behind_effects(placed) or own.opacity < 1:
        return False
    shadow, fill = layer.effects[0], getattr(layer, "fill", None)
    if not isinstance(shadow, DropShadow) or shadow.spread or shadow.contour or shadow.blend != "normal":
        return False
    if isinstance(layer, Container):  # its fill casts it
        is_inside = getattr(layer, "clip", False) or all(placed.box.contains(child.bounds) for child in placed.children)
        return is_inside and isinstance(fill, Color) and fill.alpha == 1
    return not isinstance(fill, Color) or fill.alpha == 1


def is_cut(area: Box, own: Parent) -> bool:
    """Whether a frame hides any of this part of the page."""
    return not all(
        layer_path(frame).conservativelyContainsRect(skia_rect(onto_page.inverse().box(area.grown(-0.05))))
        for frame, onto_page in own.clips
    )


def native(slide: Slide, placed: Placed, own: Parent) -> list[Drawn] | None:
    """None if the layer has to be pixels."""
    layer, device, bounds = placed.layer, slide.device @ own.matrix, own.matrix.box(placed.box)
    if isinstance(layer, Container):
        return group(slide, placed, own)
    if isinstance(layer, Shape):
        return shape(slide, layer, placed, own)
    if not keeps_angles(own.matrix) and not (isinstance(layer, Image) and is_upright(own.matrix)):
        return None
    if isinstance(layer, Image):
        return None if is_cut(bounds, own) else picture(slide, layer, placed, own)
    if not (isinstance(layer, Text) and (block := placed.text) and can_be_live(block, placed.box, device)):
        return None
    if (
        is_cut(
            own.matrix.box(
                union(run.box._replace(y=run.box.y + 0.3 * run.size, height=run.size / 2) for run in block.runs)
            ),
            own,
        )
        and block.runs
    ):
        return None
    highlights = [
        Placed(
            Shape(name=f"{layer.name} highlight", fill=mark.paint, radius=(mark.radius,) * 4),
            Box(0, 0, *mark.box[2:]),
            translation(*mark.box[:2]),
        )
        for mark in block.decorations
        if mark.box.height > block.size / 3
    ]
    boxes = [Drawn(box, bounds) for box in text_boxes(slide, layer, block, placed.box, device, own.opacity)]
    return [*layers_of(slide, highlights, own), *boxes]


def group(slide: Slide, placed: Placed, own: Parent) -> list[Drawn] | None:
    layer, (ground, edge) = placed.layer, frame_parts(placed)
    parts = [*ground, *(child for child in placed.children if child.layer.visible), *edge]
    pairs = combinations(parts[:MOST_COMPARED], 2)
    if own.opacity < 1 and (len(parts) > MOST_COMPARED or any(a.bounds.overlap(b.bounds).area for a, b in pairs)):
        return None  # a group has no opacity, and its children's would show them through each other
    ground = [replace(one, layer=replace(one.layer, effects=layer.effects)) for one in ground]
    inner = own._replace(clips=(*own.clips, (placed, own.matrix))) if isinstance(layer, Frame) and layer.clip else own
    drawn = [*layers_of(slide, ground, own), *layers_of(slide, placed.children, inner), *layers_of(slide, edge, own)]
    return grouped(slide, layer, drawn)


def grouped(slide: Slide, layer: Layer, drawn: list[Drawn]) -> list[Drawn]:
    if not drawn:
        return []
    bounds = union(one.bounds for one in drawn)
    where = placement(bounds, slide.device)
    where.extend([tag("a:chOff", **where[0].attrib), tag("a:chExt", **where[1].attrib)])
    about = tag("p:nvGrpSpPr", slide.label(layer), tag("p:cNvGrpSpPr"), tag("p:nvPr"))
    return [Drawn(tag("p:grpSp", about, tag("p:grpSpPr", where), *(one.element for one in drawn)), bounds)]


def shape(slide: Slide, layer: Shape, placed: Placed, own: Parent) -> list[Drawn] | None:
    stroke, matrix = layer.stroke, own.matrix
    if is_cut(ink_box(replace(placed, layer=replace(layer, effects=())), matrix).grown(-1), own) or not keeps_angles(
        matrix
    ):
        if stroke or layer.effects or not isinstance(layer.fill, Color):
            return None
        path = transformed(layer_path(placed), matrix)
        for frame, onto_page in own.clips:
            path = combined(path, transformed(layer_path(frame), onto_page), "intersect")
        layer, box = replace(layer, form=outline_in(path, tight_box(path))), tight_box(path)
        placed, matrix = Placed(layer, Box(0, 0, box.width, box.height), IDENTITY), translation(box.x, box.y)
    if stroke and (
        stroke.behind_fill or drawing.own_fill(stroke.paint, placed.box) is None or (layer.fill and own.opacity < 1)
    ):
        return None
    if stroke and stroke.align != "center":  # PowerPoint's lines are centred
        if not (grown := grown_box(placed, stroke.width / 2 * (1 if stroke.align == "outside" else -1))):
            return None
        placed = grown if any(layer.radius) else replace(grown, layer=layer)
    device = slide.device @ matrix
    fill = drawing.fill_of(slide, layer.name, layer.fill, placed.box, matrix.scale, own.opacity)
    looks = fill, drawing.line_of(stroke, placed.box, device.scale, own.opacity), drawing.shadow_of(layer, device.scale)
    element = drawing.shape_element(slide.label(layer), placement(placed.box, device), geometry(placed), *looks)
    return [Drawn(element, matrix.box(placed.box))]


def geometry(placed: Placed) -> Element:
    layer, box = placed.layer, placed.box
    form, radius = getattr(layer, "form", "rectangle"), getattr(layer, "radius", (0,))
    if form == "ellipse":
        return preset("ellipse")
    if form == "rectangle" and len(set(radius)) == 1:
        return (
            preset("roundRect", min(0.5, radius[0] / (min(box.width, box.height) or 1)))
            if radius[0]
            else preset("rect")
        )
    path, fine = layer_path(placed), drawing.WHOLE / max(box.width, box.height, 1e-6)
    if isinstance(form, Outline) and not form.even_odd and getattr(layer, "fill", None) and not path.isConvex():
        path = merged(path)  # PowerPoint fills by the even-odd rule
    steps = (
        tag(VERBS[verb], *(tag("a:pt", x=(x - box.x) * fine, y=(y - box.y) * fine) for x, y in points))
        for verb, points in segments_of(path)
    )
    outline = tag("a:path", *steps, w=max(1, box.width * fine), h=max(1, box.height * fine))
    lists = (tag(f"a:{name}Lst") for name in ("av", "gd", "ah", "cxn"))
    return tag("a:custGeom", *lists, tag("a:rect", l="0", t="0", r="r", b="b"), tag("a:pathLst", outline))


def picture(slide: Slide, layer: Image, placed: Placed, own: Parent) -> list[Drawn] | None:
    """With none of the pixels that its crop or the slide's edge hides."""
    shown = shown_box(layer, placed.box).overlap(own.matrix.inverse().box(slide.page.page.trim_box))
    if (
        layer.stroke
        or any(layer.radius)
        or not (layer.smooth and shown.area)
        or own.matrix.a * own.matrix.d < own.matrix.b * own.matrix.c
    ):
        return None
    image, box = shown_picture(layer, placed.box, slide.scale * own.matrix.scale)
    onto_image = scaling(image.width / box.width, image.height / box.height) @ translation(-box.x, -box.y)
    x, y, wide, tall = onto_image.box(shown).overlap(Box(0, 0, *image.size)).whole_pixels()
    image, device = image.crop((x, y, x + max(1, wide), y + max(1, tall))), slide.device @ own.matrix
    fill = slide.blip(image, own.opacity, is_photo(placed))
    element = picture_element(
        slide.label(layer), fill, placement(shown, device), drawing.shadow_of(layer, device.scale)
    )
    return [Drawn(element, own.matrix.box(shown))]


def picture_element(label: Element, fill: list[Element], where: Element, shadow: Element | None = None) -> Element:
    about = tag("p:nvPicPr", label, tag("p:cNvPicPr", tag("a:picLocks", noChangeAspect=1)), tag("p:nvPr"))
    return tag("p:pic", about, tag("p:blipFill", *fill), tag("p:spPr", where, preset("rect"), shadow))


def flat(slide: Slide, placed: Placed, source: Flat, own: Parent, what: str = "") -> Iterator[Drawn]:
    layer, (patch, fine) = placed.layer, source
    if not patch or not (patch := cropped(patch, fine.box(slide.page.page.trim_box))).pixels.size:
        return
    pixels = patch.pixels
    for frame, onto_page in own.clips:
        pixels = masked(pixels, mask_coverage(within_outline(frame), fine @ onto_page, patch.box))
    if not (cutting := trimmed(to_pillow(pixels).convert("RGBA"), fine.inverse().box(patch.box))):
        return
    if what or not isinstance(layer, Image):
        slide.rasterised.append(f"{what}{layer.name!r}")
    image, box = cutting
    image = image.convert("RGB") if image.getchannel("A").getextrema()[0] == 255 else image
    label = slide.label(
        replace(layer, name=f"{layer.name} effects", alt="") if what else layer, "" if what else words_of(placed)
    )
    yield Drawn(
        picture_element(label, slide.blip(image, own.opacity, is_photo(placed)), placement(box, slide.device)), box
    )


def words_of(placed: Placed) -> str:
    if placed.text:
        return " ".join(line.text.strip() for line in placed.text.lines)
    return placed.layer.text if isinstance(placed.layer, Text) else ""
