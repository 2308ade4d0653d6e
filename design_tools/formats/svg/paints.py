"""Fills and strokes. Gradients and patterns come out with a matrix that leads to the page."""

import dataclasses
import math
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation
from design_tools.document.layers import Group, Image, Shape
from design_tools.document.paint import Gradient, Mark, Paint, Pattern, Picture, Stop, Stroke
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.formats.svg import values
from design_tools.formats.svg.scope import Import, Measure, Scope, Unsupported
from design_tools.formats.svg.source import GRADIENTS, MAX_DEPTH, Element
from design_tools.layout.placed import Placed, walk
from design_tools.limits import within
from design_tools.render.images import shown_picture
from design_tools.render.paths import layer_path
from design_tools.vector.outlines import outline_in

MAX_STOPS, MOST_COMPARED, LARGEST_TILE = 1_000, 100, 3_000
SHARED = ("gradientUnits", "gradientTransform", "spreadMethod")  # by linear and radial gradients


def color_of(text: str | None, scope: Scope) -> Color | None:
    if text and text.strip().lower() == "currentcolor":
        return values.color(scope.style.get("color", "#000")) or BLACK
    return values.color(text) if text else None


def paint_of(scope: Scope, which: str, measure: Measure) -> Paint | None:
    """`which` is fill or stroke."""
    return server(scope, which, measure, values.share(scope.style.get(f"{which}-opacity")))


def server(scope: Scope, which: str, measure: Measure, opacity: float) -> Paint | None:
    text, default = scope.style.get(which), BLACK if which == "fill" else None
    if text in ("context-fill", "context-stroke"):
        return scope.context and server(scope.context[0], text[8:], scope.context[1], opacity)
    if text and text.startswith("url("):
        element = scope.target(text)
        if element is not None and element.tag in (*GRADIENTS, "pattern") and element not in scope.entered:
            read = pattern if element.tag == "pattern" else gradient
            if paint := read(template(element, scope), scope, measure, opacity):
                return paint
        text, default = text.partition(")")[2].strip(), None
    color = None if text == "none" else color_of(text, scope) or default
    return color and values.faded(color, opacity)


def stroke_of(scope: Scope, measure: Measure, along: float = 1) -> Stroke | None:
    """`along` is the length of one unit of its dashes."""
    style = scope.style
    width = scope.length(style.get("stroke-width"), 1)
    if width <= 0 or not (paint := paint_of(scope, "stroke", measure)):
        return None
    cap: Any = style.get("stroke-linecap")
    join: Any = style.get("stroke-linejoin")
    if join == "miter-clip":
        raise Unsupported("miter-clip joins")
    dash = tuple(along * scope.length(part, -1) for part in values.words(style.get("stroke-dasharray"))[:100])
    limit, order = values.quantity(style.get("stroke-miterlimit")), paint_order(scope)
    return Stroke(
        paint=paint,
        width=width,
        cap=cap if cap in ("round", "square") else "butt",
        join=join if join in ("round", "bevel") else "miter",
        miter_limit=max(1, limit[0]) if limit and not limit[1] else 4,
        dash=dash if any(dash) and min(dash) >= 0 else (),
        dash_offset=along * scope.length(style.get("stroke-dashoffset")),
        behind_fill=order.index("stroke") < order.index("fill"),
    )


def paint_order(scope: Scope) -> list[str]:
    usual, given = ["fill", "stroke", "markers"], scope.style.get("paint-order", "").split()
    is_valid = len(set(given) & set(usual)) == len(given)
    return list(dict.fromkeys(given + usual)) if is_valid else usual


@dataclasses.dataclass
class Template:
    """A gradient or pattern with what it takes from those that it links to."""

    element: Element
    attributes: dict[str, str]
    holder: Element  # the first that has content


def template(element: Element, scope: Scope) -> Template:
    chain, kinds = [element], GRADIENTS if element.tag in GRADIENTS else ("pattern",)
    while (link := scope.linked(chain[-1])) is not None and link.tag in kinds and link not in chain:
        chain.append(link)
        within(len(chain), MAX_DEPTH, "gradients or patterns linked in a row")
    content = "stop" if element.tag in GRADIENTS else "*"
    holder = next((one for one in chain if one.find(content) is not None), element)
    attributes: dict[str, str] = {}
    for one in reversed(chain):
        attributes |= {key: value for key, value in one.items() if one.tag == element.tag or key in SHARED}
    return Template(element, attributes, holder)


def gradient(given: Template, scope: Scope, measure: Measure, opacity: float) -> Paint | None:
    stops: list[Stop] = []
    around, get = scope.at(given.holder), given.attributes.get
    for stop in given.holder.findall("stop")[:MAX_STOPS]:
        color = color_of(stop.get("stop-color"), around.styled(stop)) or BLACK
        at = max(values.share(stop.get("offset"), 0), stops[-1].at if stops else 0)
        stops.append(Stop(at, values.faded(color, opacity * values.share(stop.get("stop-opacity")))))
    if len(stops) < 2:
        return stops[0].color if stops else None
    if get("gradientUnits") != "userSpaceOnUse":
        if not (box := measure()).area:
            return None
        scope = scope.in_units_of(box)
    scope = scope.moved(scope.transform(given.attributes, "gradientTransform"))
    spread: Any = get("spreadMethod") if get("spreadMethod") in ("repeat", "reflect") else "pad"
    result = Gradient(kind="linear", stops=tuple(stops), matrix=scope.matrix, spread=spread)
    if given.element.tag == "linearGradient":
        start, end = (scope.x(get("x1")), scope.y(get("y1"))), (scope.x(get("x2"), scope.x("100%")), scope.y(get("y2")))
        return replace(result, start=start, end=end) if start != end and scope.is_drawable else stops[-1].color
    x, y = scope.x(get("cx"), scope.x("50%")), scope.y(get("cy"), scope.y("50%"))
    radius, inner = scope.length(get("r"), scope.length("50%")), max(0, scope.length(get("fr")))
    if radius <= 0 or not scope.is_drawable:
        return stops[-1].color
    focus = scope.x(get("fx"), x), scope.y(get("fy"), y)
    return replace(result, kind="radial", start=focus, end=(x, y), radius=radius, start_radius=inner)


def pattern(given: Template, scope: Scope, measure: Measure, opacity: float) -> Pattern | None:
    get = given.attributes.get
    if get("patternUnits") == "userSpaceOnUse":
        tile = scope.box(given.attributes)
    else:
        units = dataclasses.replace(scope, matrix=IDENTITY).in_units_of(measure())
        tile = units.matrix.box(own) if min((own := units.box(given.attributes))[2:]) > 0 else own
    onto_page = scope.moved(scope.transform(given.attributes, "patternTransform") @ translation(tile.x, tile.y))
    if min(tile.width, tile.height) <= 0 or not len(given.holder) or not onto_page.is_drawable:
        return None
    content, zoom = IDENTITY, onto_page.matrix.scale
    if view := values.view_box(get("viewBox")):
        content = values.fitted(view, Box(0, 0, tile.width, tile.height), get("preserveAspectRatio"))
    elif get("patternContentUnits") == "objectBoundingBox":
        content = scaling(*measure()[2:])
    inner = scope.at(given.holder)
    inner = dataclasses.replace(inner, matrix=scaling(zoom, zoom) @ content, entered=(*inner.entered, given.element))
    empty = Pattern(
        width=tile.width * zoom, height=tile.height * zoom, matrix=onto_page.matrix @ scaling(1 / zoom, 1 / zoom)
    )
    return with_marks(empty, given.holder, inner, opacity)


def with_marks(tile: Pattern, holder: Element, scope: Scope, opacity: float) -> Pattern:
    layers = tuple(layer for child in holder if (layer := scope.job.build(child, scope)))
    placed = scope.job.typefaces.placed(Group(children=layers, isolated=True))
    return of_shapes(tile, placed, opacity) or of_pixels(tile, placed, opacity, scope.job)


def of_shapes(tile: Pattern, content: Placed, opacity: float) -> Pattern | None:
    marks: list[Mark] = []
    for here in walk((content,)):
        layer, box = here.layer, here.placed.box
        if layer.masks or layer.effects or layer.filters or layer.blend != "normal":
            return None
        faded = opacity * math.prod(one.layer.opacity for one in (*here.ancestors, here))
        if isinstance(layer, Shape):
            outline = outline_in(layer_path(here.placed), box)
            marks.append(Mark(outline=outline, matrix=here.matrix, fill=layer.fill, stroke=layer.stroke, opacity=faded))
        elif isinstance(layer, Image) and faded == 1 and not marks and fills_tile(layer, here.bounds, tile):
            tile = replace(tile, picture=cut_to_tile(layer, here.bounds, tile))
        elif not isinstance(layer, Group) or (layer.opacity < 1 and overlap_inside(here.placed)):
            return None
    return replace(tile, marks=tuple(marks))


def overlap_inside(group: Placed) -> bool:
    """If they do not, fading each of its children is the same as fading the group."""
    boxes = [child.bounds for child in group.children]
    return len(boxes) > MOST_COMPARED or any(one.overlap(other).area for one, other in combinations(boxes, 2))


def of_pixels(tile: Pattern, content: Placed, opacity: float, job: Import) -> Pattern:
    zoom = min(job.resolution, LARGEST_TILE / max(tile.width, tile.height))
    size = Box(0, 0, *(max(1, round(side * zoom)) for side in (tile.width, tile.height)))
    job.spend_pixels(size.area)
    job.notes.append("a pattern of more than plain shapes has pixels for its tile; what it fills is still editable")
    onto_pixels = scaling(size.width / tile.width, size.height / tile.height)
    content = replace(content, layer=replace(content.layer, opacity=opacity), matrix=onto_pixels)
    return replace(tile, picture=store_picture(our_picture((content,), size, 1)))


def fills_tile(layer: Image, bounds: Box, tile: Pattern) -> bool:
    is_straight = layer.fit == "stretch" and not layer.rotation and layer.matrix == IDENTITY
    is_alone = layer.opacity == 1 and not tile.picture
    return is_straight and is_alone and bounds.grown(0.5).contains(Box(0, 0, tile.width, tile.height))


def cut_to_tile(layer: Image, bounds: Box, tile: Pattern) -> Picture:
    """Figma writes a picture fill as a pattern whose picture overhangs its one tile."""
    whole = Box(0, 0, tile.width, tile.height)
    if whole.grown(0.5).contains(bounds):
        return layer.picture
    crop = Matrix(bounds.width, 0, 0, bounds.height, bounds.x, bounds.y).inverse().box(whole).overlap(Box(0, 0, 1, 1))
    return store_picture(shown_picture(replace(layer, crop=crop), whole)[0])
