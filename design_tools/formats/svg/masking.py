"""Clip paths, masks and viewports."""

import dataclasses
from itertools import pairwise

import skia
from msgspec.structs import replace

from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.geometry import Box, scaling, translation
from design_tools.document.layers import Group, Image, Layer, Shape
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient, Stop
from design_tools.errors import DesignError
from design_tools.formats.rebuilding.clips import clipped, masked, outline_mask
from design_tools.formats.rebuilding.shapes import paint_in
from design_tools.formats.svg.drawn_masks import mask_picture, soft_masks
from design_tools.formats.svg.geometry import SHAPES, figure_of
from design_tools.formats.svg.scope import Measure, Scope, Unsupported
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.text_clips import clipped_to_live_text, letters_of
from design_tools.layout.placed import Placed, walk
from design_tools.render.paths import layer_path
from design_tools.render.surface import skia_rect
from design_tools.vector.booleans import Operation, combined, painted_area
from design_tools.vector.outlines import tight_box, transformed

MOST_STENCILLED = 40  # shapes; each is one boolean operation
STEPS = 8  # between two stops of a mask's gradient, where brightness and opacity both change


def box_path(box: Box, scope: Scope) -> skia.Path:
    return transformed(skia.Path.Rect(skia_rect(box)), scope.matrix)


def cut_to_viewport(layer: Layer, element: Element, port: Box, scope: Scope) -> Layer:
    if element.get("overflow") in ("visible", "auto"):
        return layer
    return clipped(scope.job.typefaces.placed(layer), box_path(port, scope))


def merged(one: skia.Path, other: skia.Path, operation: Operation) -> skia.Path:
    try:
        return combined(one, other, operation)
    except DesignError:
        raise Unsupported("a clip path too intricate to combine") from None


def clip_paths(element: Element, scope: Scope, measure: Measure) -> list[skia.Path]:
    """In page space. The element shows where they all overlap."""
    clip = scope.target(element.get("clip-path"))
    if clip is None or clip in scope.entered:
        if element.get("clip-path", "none").strip() != "none" and "url(" not in element.get("clip-path"):
            scope.job.notes.append("CSS shapes in clip-path are not supported, and were ignored")
        return []
    inner = around = scope.at(clip)
    inner = inner.moved(inner.transform(clip, "transform"))
    if clip.get("clipPathUnits") == "objectBoundingBox":
        inner = dataclasses.replace(inner.in_units_of(measure()), viewport=scope.viewport)
    whole = skia.Path()
    for child in clip if clip.tag == "clipPath" else ():
        if (part := clip_part(child, inner)) is not None:
            whole = part if whole.isEmpty() else merged(whole, part, "unite")
    return [whole, *clip_paths(clip, around, measure)]


def clip_part(element: Element, outer: Scope) -> skia.Path | None:
    scope, path = outer.inside(element), None
    if element.get("display") == "none" or not scope.is_drawable:
        return None
    if element.tag == "use":
        if (target := scope.linked(element)) is not None and target.tag != "use":
            path = clip_part(target, scope := scope.moved(translation(*scope.box(element)[:2])))
    elif scope.style.get("visibility") in ("hidden", "collapse"):
        return None
    elif element.tag in SHAPES and (figure := figure_of(element, scope, "clip-rule")):
        path = transformed(figure.path, scope.matrix)
    elif element.tag == "text" and (letters := letters_of(element, outer)):
        placed = scope.job.typefaces.placed(letters)
        path = transformed(painted_area(placed), placed.matrix)
    if path is None:
        return None
    box = tight_box(transformed(path, scope.matrix.inverse()))
    for clip in clip_paths(element, scope, lambda: box):
        path = merged(path, clip, "intersect")
    return path


def with_clips(layer: Layer, element: Element, scope: Scope, measure: Measure) -> Layer:
    clip = scope.target(element.get("clip-path"))
    has_text = clip is not None and any("text" in (one.tag, getattr(scope.linked(one), "tag", "")) for one in clip)
    if has_text and (lettered := clipped_to_live_text(layer, clip, scope)):
        return lettered
    for path in clip_paths(element, scope, measure):
        layer = (
            clipped(scope.job.typefaces.placed(layer), path) if tight_box(path).area else replace(layer, visible=False)
        )
    if has_text:
        scope.job.reasons.setdefault(layer.id, "the text that clips it is now outlines; it is still editable itself")
    return layer


def with_masks(layer: Layer, element: Element, scope: Scope, measure: Measure) -> Layer:
    mask = scope.target(element.get("mask"))
    if mask is None or mask in scope.entered:
        return layer
    around = scope.at(mask)
    by_box = mask.get("maskUnits") != "userSpaceOnUse"
    units = around.in_units_of(measure()) if by_box else around
    region = units.box(mask, "-10%", "-10%", "120%", "120%")
    inner = around.in_units_of(measure()) if mask.get("maskContentUnits") == "objectBoundingBox" else around
    content = [part for child in mask if (part := scope.job.build(child, inner)) and part.visible]
    if mask.tag != "mask" or min(region[2:]) <= 0 or not content or not units.is_drawable:
        return replace(layer, visible=False)
    edge, by_alpha = box_path(region, units), mask.get("mask-type") == "alpha"
    placed = scope.job.typefaces.placed(Group(children=tuple(content)))
    if masks := vector_masks(placed, by_alpha) or ([] if by_alpha else stencil(placed)):
        if not edge.conservativelyContainsRect(skia_rect(masks[0].box.grown(-0.01))):
            masks.append(outline_mask(edge))
        layer = masked(scope.job.typefaces.placed(layer), masks)
    elif masks := soft_masks(placed, by_alpha, scope, lambda shape: vector_masks(shape, by_alpha)):
        layer = masked(scope.job.typefaces.placed(layer), [outline_mask(edge), *masks])
    elif picture := mask_picture(placed, edge, by_alpha, scope):
        layer = masked(scope.job.typefaces.placed(layer), [picture, *[outline_mask(edge)] * (not edge.isRect())])
        if not all(isinstance(here.layer, Image | Group) for here in walk((placed,))):
            scope.job.reasons.setdefault(layer.id, "its mask is now pixels; what it masks is still editable")
    else:
        return replace(layer, visible=False)
    return with_masks(layer, mask, around, measure)


def stencil(content: Placed) -> list[Mask]:
    """A mask of solid white and black shapes is one outline, with the black cut out. Nothing for any other."""
    parts, area = list(walk((content,))), skia.Path()
    shapes = [(here, here.layer) for here in parts if isinstance(here.layer, Shape)]
    inks = [{paint for paint in (shape.fill, shape.stroke and shape.stroke.paint) if paint} for _, shape in shapes]
    is_plain = all(
        isinstance(layer, Shape | Group)
        and layer.opacity == 1
        and layer.blend == "normal"
        and not (layer.masks or layer.effects or layer.filters)
        for layer in (here.layer for here in parts)
    )
    if not is_plain or len(shapes) > MOST_STENCILLED or any(ink not in ({WHITE}, {BLACK}) for ink in inks):
        return []
    try:
        for (here, _), ink in zip(shapes, inks, strict=True):
            own = transformed(painted_area(here.placed), here.matrix)
            area = combined(area, own, "unite" if ink == {WHITE} else "subtract")
    except DesignError:
        return []
    return [outline_mask(area)] if tight_box(area).area else []


def vector_masks(content: Placed, by_alpha: bool) -> list[Mask]:
    """A mask that is one filled shape is that outline, and perhaps a gradient. Nothing for any other."""
    *groups, here = walk((content,))
    shape = here.layer
    if not isinstance(shape, Shape) or shape.stroke or not isinstance(shape.fill, Color | Gradient):
        return []
    if not all(isinstance(group.layer, Group) for group in groups):
        return []
    opacity = 1.0
    for one in (*groups, here):
        opacity *= one.layer.opacity
        if one.layer.masks or one.layer.effects or one.layer.filters:
            return []

    def shown(first: Color, second: Color, share: float) -> Color:
        red, green, blue, alpha = (
            a + (b - a) * share for a, b in zip((*first.rgb, first.alpha), (*second.rgb, second.alpha), strict=True)
        )
        brightness = 1 if by_alpha else (0.2125 * red + 0.7154 * green + 0.0721 * blue) / 255
        return replace(BLACK, alpha=round(brightness * alpha * opacity, 4))

    edge, fill = outline_mask(transformed(layer_path(here.placed), here.matrix)), shape.fill
    if isinstance(fill, Color):
        even = shown(fill, fill, 0)
        fade = Gradient(kind="linear", stops=(Stop(0, even), Stop(1, even)), angle=0)
        return [edge] if even.alpha == 1 else [edge, Mask(source=fade, box=edge.box)]
    stops = []
    for first, second in pairwise(fill.stops):
        steps = STEPS if first.color.alpha != second.color.alpha and first.color.rgb != second.color.rgb else 1
        for share in (step / steps for step in range(steps + 1)):
            stops.append(Stop(first.at + (second.at - first.at) * share, shown(first.color, second.color, share)))
    on_page = replace(
        fill, stops=tuple(dict.fromkeys(stops)), matrix=here.matrix @ scaling(*here.placed.box[2:]) @ fill.matrix
    )
    return [edge, Mask(source=paint_in(on_page, *edge.box[2:], translation(*edge.box[:2])), box=edge.box)]
