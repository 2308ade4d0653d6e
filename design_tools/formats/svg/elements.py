"""One element becomes one layer."""

import dataclasses
from functools import cache, partial
from typing import Any, get_args

from msgspec.structs import replace

from design_tools.document.effects import BlendMode
from design_tools.document.geometry import Box, translation
from design_tools.document.layers import Container, Group, Layer, Role
from design_tools.formats.raster_import import import_picture
from design_tools.formats.rebuilding.shapes import drawn_picture, drawn_shape, scaled_stroke
from design_tools.formats.svg import values
from design_tools.formats.svg.filters import with_filters
from design_tools.formats.svg.flatten import flattened
from design_tools.formats.svg.flowed_text import flowed_layer
from design_tools.formats.svg.foreign import foreign_layer
from design_tools.formats.svg.geometry import SHAPES, figure_of, object_box, unit_along
from design_tools.formats.svg.html_flow import NOT_TEXT
from design_tools.formats.svg.labels import label_of
from design_tools.formats.svg.links import SVG_DATA, embedded
from design_tools.formats.svg.markers import markers_on
from design_tools.formats.svg.masking import cut_to_viewport, with_clips, with_masks
from design_tools.formats.svg.paints import paint_of, paint_order, stroke_of
from design_tools.formats.svg.scope import Measure, Scope, Unsupported
from design_tools.formats.svg.source import XHTML, Element, by_id, parse
from design_tools.formats.svg.text import text_layer
from design_tools.formats.svg.text_stretch import at_length
from design_tools.limits import MAX_LAYERS, within
from design_tools.reading.links import is_address
from design_tools.vector.outlines import tight_box

DRAWN = (*SHAPES, "g", "a", "svg", "switch", "use", "image", "text", "flowRoot", "foreignObject")
LEFT_OUT = {
    **dict.fromkeys(("animate", "animateTransform", "animateMotion", "set"), "animation"),
    "script": "scripts",
    "meshgradient": "mesh gradients",
    "font": "SVG fonts",
}


def applies(element: Element) -> bool:
    languages = [name.split("-")[0] for name in values.words(element.get("systemLanguage", "en"))]
    is_understood = element.get("requiredExtensions", XHTML[1:-1]) == XHTML[1:-1]
    if element.tag == "foreignObject":  # draw.io follows a label with a picture of it, which shows what we cannot
        is_pictured = element.xpath("parent::switch/image") and next(element.iter(*NOT_TEXT), None) is not None
        is_understood = is_understood and bool(len(element) or (element.text or "").strip()) and not is_pictured
    return element.tag in DRAWN and "en" in languages and is_understood


def build(element: Element, outer: Scope) -> Layer | None:
    job = outer.job
    job.elements += 1
    within(job.elements, 2 * MAX_LAYERS, "elements once references are expanded")
    is_symbol = element.tag == "symbol" and outer.entered[-1].tag == "use"
    if not (applies(element) or is_symbol):
        return None
    scope = outer.styled(element) if is_symbol else outer.inside(element)
    if not scope.is_drawable:
        return None
    try:
        layer = editable(element, scope, outer)
    except Unsupported as reason:
        if layer := flattened(element, scope, outer):
            job.reasons[layer.id] = str(reason)
        else:
            job.notes.append(f"{label_of(element) or element.tag!r} has {reason} and draws nothing; it is left out")
    return layer and finished(layer, element, scope)


def editable(element: Element, scope: Scope, outer: Scope) -> Layer | None:
    if element.tag in SHAPES:
        layer, measure = shape_layer(element, scope)
    else:
        if element.tag == "use":
            scope = scope.moved(translation(*scope.box(element)[:2]))
        inner = content(element, scope, outer)
        layer, measure = inner, cache(lambda: object_box(inner, scope))
    if layer is None and element.tag == "g" and "filter" in element.attrib:
        layer = Group()  # a flood or a noise needs nothing to work on
    if layer is None:
        return None
    layer = with_filters(layer, element, scope, measure)
    return with_masks(with_clips(layer, element, scope, measure), element, scope, measure)


def finished(layer: Layer, element: Element, scope: Scope) -> Layer:
    """With the element's name, role, opacity and blend mode."""
    blend: Any = element.get("mix-blend-mode")
    fields: dict[str, Any] = {"opacity": layer.opacity * values.share(element.get("opacity"))}
    if blend in get_args(BlendMode) or blend == "plus-lighter":
        fields["blend"] = "linear-dodge" if blend == "plus-lighter" else blend
    if element.get("data-role") in get_args(Role):
        fields["role"] = element.get("data-role")
    if element.tag == "a" and is_address(address := element.get("data-href", "")):
        fields["href"] = address
    if isinstance(layer, Container):
        fields["isolated"] = layer.isolated or element.get("isolation") == "isolate" or fields["opacity"] < 1
    if element.get("display", "").strip() == "none":
        scope.job.undisplayed.add(layer.id)
    is_hidden = element.tag in (*SHAPES, "image") and scope.style.get("visibility") in ("hidden", "collapse")
    return replace(
        layer,
        name=label_of(element) or layer.name,
        visible=layer.visible and not is_hidden and layer.id not in scope.job.undisplayed,
        alt=" ".join(element.findtext("desc", "").split())[:500] or layer.alt,
        **fields,
    )


def content(element: Element, scope: Scope, outer: Scope) -> Layer | None:
    match element.tag:
        case "text":
            return flowed_layer(element, scope) or at_length(element, scope, partial(text_layer, outer=outer))
        case "flowRoot":
            return flowed_layer(element, scope)
        case "foreignObject":
            return foreign_layer(element, scope)
        case "image":
            return image_layer(element, scope)
        case "use":
            return used(element, scope)
        case "switch":
            return grouped([child for child in element if applies(child)][:1], element, scope)
        case "svg" | "symbol" if element.getparent() is not None:
            return nested(element, scope)
    return grouped(list(element), element, scope)


def grouped(children: list[Element], parent: Element, scope: Scope) -> Layer | None:
    layers = tuple(layer for child in children if (layer := scope.job.build(child, scope)))
    return wrapped(layers, parent)


def wrapped(layers: tuple[Layer, ...], parent: Element) -> Layer | None:
    """A nameless wrapper round one layer only makes the tree deeper. One round text is how Figma names that text."""
    if len(layers) == 1 and layers[0].blend == "normal" and layers[0].visible:
        only, is_nameless = layers[0], not label_of(parent)
        if is_nameless or (not only.name and (parent.tag == "use" or only.type == "text")):
            return only
    return Group(children=layers) if layers else None


def shape_layer(element: Element, scope: Scope) -> tuple[Layer | None, Measure]:
    if not (figure := figure_of(element, scope)):
        return None, lambda: Box(0, 0, 0, 0)
    measure = cache(lambda: tight_box(figure.path))
    fill = None if element.tag == "line" else paint_of(scope, "fill", measure)
    stroke = stroke_of(scope, measure, unit_along(element, figure.path))
    if element.get("vector-effect") == "non-scaling-stroke":
        stroke = scaled_stroke(stroke, 1 / scope.matrix.scale)
    form = None if stroke and stroke.dash else figure.form  # dashes depend on where the outline starts
    markers, order = markers_on(figure.path, scope, measure), paint_order(scope)
    whole = drawn_shape(figure.path, scope.matrix, fill, stroke, form, figure.radius if form else 0)
    if not markers:
        return whole, measure
    if order[1] == "markers":
        parts = {"fill": [replace(whole, stroke=None)], "stroke": [replace(whole, fill=None, id=Group().id)]}
    else:
        parts = {"fill": [whole], "stroke": []}
    return Group(children=tuple(layer for name in order for layer in parts.get(name, markers))), measure


def used(element: Element, scope: Scope) -> Layer | None:
    target = scope.linked(element)
    if target is None or target in scope.entered or target in element.iterancestors():
        return None
    unpainted = dataclasses.replace(scope, context=None)
    measure = cache(lambda: object_box(scope.job.build(target, unpainted), scope))
    layer = scope.job.build(target, dataclasses.replace(scope, context=(scope, measure)))
    if layer and label_of(element):
        layer = replace(layer, name="")
    return layer and wrapped((layer,), element)


def nested(element: Element, scope: Scope) -> Layer | None:
    user = scope.entered[-2]
    sizes = {side: user.get(side) for side in ("width", "height") if user.tag == "use" and side in user.attrib}
    given = (dict(element.attrib) if element.tag == "svg" else {}) | sizes
    port = scope.box(given, width="100%", height="100%")
    if min(port[2:]) <= 0:
        return None
    layer = grouped(list(element), element, in_viewport(element, port, scope))
    is_sized = element.tag == "symbol" or ("width" in given and "height" in given)
    return cut_to_viewport(layer, element, port, scope) if layer and is_sized else layer


def in_viewport(element: Element, port: Box, scope: Scope) -> Scope:
    view = values.view_box(element.get("viewBox"))
    onto_port = values.fitted(view, port, element.get("preserveAspectRatio")) if view else translation(port.x, port.y)
    return dataclasses.replace(scope.moved(onto_port), viewport=(view or port)[2:])


def natural_size(root: Element, scope: Scope) -> tuple[float, float]:
    """Of an outermost <svg>. A side that it does not give is zero."""
    view = values.view_box(root.get("viewBox")) or Box(0, 0, 0, 0)
    width, height = (0 if "%" in root.get(side, "") else scope.length(root.get(side)) for side in ("width", "height"))
    if view.area and not (width and height):
        zoom = width / view.width or height / view.height or 1
        return view.width * zoom, view.height * zoom
    return width, height


def image_layer(element: Element, scope: Scope) -> Layer | None:
    if not (link := element.get("href")):
        return None
    if link.startswith(SVG_DATA):
        root = parse(embedded(link), "a picture in it")
        wide, tall = (side if side > 0 else 100 for side in natural_size(root, scope))
    else:
        picture = import_picture(embedded(link))
        wide, tall = picture.width, picture.height
    width, height = scope.x(element.get("width"), -1), scope.y(element.get("height"), -1)
    zoom = width / wide if width >= 0 else height / tall if height >= 0 else 1
    port = Box(*scope.box(element)[:2], wide * zoom if width < 0 else width, tall * zoom if height < 0 else height)
    if min(port[2:]) <= 0:
        return None
    own, aspect = Box(0, 0, wide, tall), element.get("preserveAspectRatio", "")
    onto_port = values.fitted(own, port, aspect)
    if link.startswith(SVG_DATA):
        inner = Scope(scope.job, by_id(root), (wide, tall), scope.matrix @ onto_port, entered=scope.entered)
        layer = scope.job.build(root, in_viewport(root, own, inner))
        return layer and cut_to_viewport(layer, {}, onto_port.box(own).overlap(port), scope)
    smooth = scope.style.get("image-rendering") not in ("optimizeSpeed", "pixelated", "crisp-edges")
    if "slice" in aspect and "none" not in aspect:
        focus = onto_port.inverse().point(*port.center)
        return drawn_picture(
            picture, port, scope.matrix, smooth=smooth, fit="cover", focus=(focus[0] / wide, focus[1] / tall)
        )
    return drawn_picture(picture, onto_port.box(own), scope.matrix, smooth=smooth)
