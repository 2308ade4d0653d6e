"""A <filter> element as a graph, measured in the user space of what it filters."""

import dataclasses
import math
from typing import Any, TypeVar, get_args

from lxml import etree
from msgspec.structs import replace

from design_tools.document import filter_graph as fe
from design_tools.document.color import Color
from design_tools.document.filter_graph import SOURCES, Input, Primitive
from design_tools.document.geometry import IDENTITY, Box, Point, scaling, translation
from design_tools.document.node import Node
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.formats.svg import values
from design_tools.formats.svg.filter_attributes import attribute_of, plain_fields, tag_of, value_of
from design_tools.formats.svg.paints import color_of
from design_tools.formats.svg.scope import Measure, Scope
from design_tools.formats.svg.source import MAX_DEPTH, Element
from design_tools.limits import MAX_PRIMITIVES, within

Part = TypeVar("Part", bound=Node)
KINDS = {tag_of(kind): kind for kind in get_args(Primitive)}
LIGHTS = {tag_of(kind): kind for kind in get_args(fe.Light)}
INPUTS = {"feBlend": 2, "feComposite": 2, "feDisplacementMap": 2, "feFlood": 0, "feTurbulence": 0, "feImage": 0}
SIDES = "x", "y", "width", "height"
NOTHING = fe.FeMerge()
LARGEST_PICTURE = 6_000_000  # pixels


def read_filter(element: Element, scope: Scope, measure: Measure) -> tuple[tuple[Primitive, ...], Box]:
    """Its primitives and its region. A filter that is empty or has no region leaves nothing to see."""
    chain = [element]
    while (link := scope.linked(chain[-1])) is not None and link.tag == "filter" and link not in chain:
        chain.append(link)
        within(len(chain), MAX_DEPTH, "filters linked in a row")
    given = {key: value for one in reversed(chain) for key, value in one.items()}
    holder = next((one for one in chain if len(one)), element)
    within(len(children := [child for child in holder if child.tag in KINDS]), MAX_PRIMITIVES, "primitives in a filter")
    user = dataclasses.replace(scope, matrix=IDENTITY)
    units = user if given.get("filterUnits") == "userSpaceOnUse" else user.in_units_of(measure())
    own = units.box(given, "-10%", "-10%", "120%", "120%")
    if min(own[2:]) <= 0 or not (region := units.matrix.box(own)).area:
        return (NOTHING,), own
    units = user.in_units_of(measure()) if given.get("primitiveUnits") == "objectBoundingBox" else user
    around, steps = scope.at(holder), list[Primitive]()
    around = dataclasses.replace(around, entered=(*around.entered, element))
    names: dict[object, Input] = {name: name for name in SOURCES}
    for child in children:
        if child.tag == "feMerge":
            wanted = [node.get("in") for node in child.findall("feMergeNode")]
        else:
            wanted = [child.get("in"), child.get("in2")][: INPUTS.get(child.tag, 1)]
        inputs = tuple(names.get(name, len(steps) or "SourceGraphic") for name in wanted)
        step = primitive(child, around.styled(child), region, inputs, subregion(child, units))
        steps.append(step if units is user else in_user_units(step, measure()))
        if (name := child.get("result")) and name not in SOURCES:
            names[name] = len(steps)
    return tuple(steps) or (NOTHING,), region


def subregion(element: Element, units: Scope) -> dict[str, float]:
    x, y, width, height = units.box(element)
    a, _, _, d, e, f = units.matrix
    sides = zip(SIDES, (a * x + e, d * y + f, max(0, a * width), max(0, d * height)), strict=True)
    return {side: value for side, value in sides if values.quantity(element.get(side))}


def part_of(kind: type[Part], element: Element, scope: Scope, **known: Any) -> Part:
    """An attribute that cannot be read takes its default."""
    for field, wanted in plain_fields(kind).items():
        if field in known or (text := element.get(attribute_of(field))) is None:
            continue
        value = color_of(text, scope) if wanted is Color else value_of(text.strip(), field, wanted)
        if value is not None:
            known[field] = value
    return kind(**known)


def primitive(
    element: Element, scope: Scope, region: Box, inputs: tuple[Input, ...], sides: dict[str, float]
) -> Primitive:
    kind, is_srgb = KINDS[element.tag], scope.style.get("color-interpolation-filters", "").lower() in ("srgb", "auto")
    known: dict[str, Any] = dict.fromkeys(SIDES) | sides
    known |= {"inputs": inputs, "color_interpolation_filters": "sRGB" if is_srgb else "linearRGB"}
    if kind is fe.FeImage:
        return image(element, scope, region._replace(**sides), region)
    if kind is fe.FeComponentTransfer:
        functions = (child for child in element if child.tag in ("feFuncR", "feFuncG", "feFuncB", "feFuncA"))
        known |= {child.tag[-1].lower(): part_of(fe.Transfer, child, scope) for child in functions}
    if issubclass(kind, fe.Lighting):
        if (light := next((child for child in element if child.tag in LIGHTS), None)) is None:
            return NOTHING
        known["light"] = part_of(LIGHTS[light.tag], light, scope)
    step: Primitive = part_of(kind, element, scope, **known)
    if isinstance(step, fe.FeFlood | fe.FeDropShadow):
        return replace(step, flood_color=values.faded(step.flood_color, values.share(element.get("flood-opacity"))))
    return step


def in_user_units(step: Primitive, box: Box) -> Primitive:
    """From shares of the object's box."""

    def sized(pair: Point) -> Point:
        return pair[0] * box.width, pair[1] * box.height

    def placed(x: float, y: float, z: float) -> tuple[float, float, float]:
        return box.x + x * box.width, box.y + y * box.height, z * math.hypot(*box[2:]) / math.sqrt(2)

    if isinstance(step, fe.FeOffset | fe.FeDropShadow):
        step = replace(step, dx=step.dx * box.width, dy=step.dy * box.height)
    match step:
        case fe.FeGaussianBlur() | fe.FeDropShadow():
            return replace(step, std_deviation=sized(step.std_deviation))
        case fe.FeMorphology():
            return replace(step, radius=sized(step.radius))
        case fe.FeDisplacementMap():
            return replace(step, scale=step.scale * box.width)
        case fe.Lighting(light=fe.FePointLight() as light):
            x, y, z = placed(light.x, light.y, light.z)
            if isinstance(light, fe.FeSpotLight):
                at = placed(light.points_at_x, light.points_at_y, light.points_at_z)
                light = replace(light, points_at_x=at[0], points_at_y=at[1], points_at_z=at[2])
            return replace(step, light=replace(light, x=x, y=y, z=z))
    return step


def image(element: Element, scope: Scope, port: Box, region: Box) -> Primitive:
    """A picture, or an element of the file, as pixels."""
    job, link, shown = scope.job, element.get("href", ""), port.overlap(region)
    if not shown.area:
        return NOTHING
    source = etree.Element("use" if link.startswith("#") else "image", href=link)
    source.attrib.update({side: str(value) for side, value in port._asdict().items()})
    source.set("image-rendering", scope.style.get("image-rendering", "auto"))
    source.set("preserveAspectRatio", element.get("preserveAspectRatio", ""))
    zoom = min(job.resolution * scope.matrix.scale, math.sqrt(LARGEST_PICTURE / shown.area), 8_000 / max(shown[2:]))
    size = Box(0, 0, *(max(1, round(side * zoom)) for side in shown[2:]))
    onto_pixels = scaling(size.width / shown.width, size.height / shown.height) @ translation(-shown.x, -shown.y)
    page, job.page = job.page, size
    try:
        layer = job.build(source, Scope(job, scope.ids, scope.viewport, onto_pixels, entered=scope.entered))
    finally:
        job.page = page
    if not layer:
        return NOTHING
    job.spend_pixels(size.area)
    picture = store_picture(our_picture((job.typefaces.placed(layer),), size, 1))
    return fe.FeImage(picture=picture, x=shown.x, y=shown.y, width=shown.width, height=shown.height)
