"""A filter graph as a <filter> element."""

from msgspec.structs import fields

from design_tools.document import filter_graph as fe
from design_tools.document.filter_graph import FilterGraph, Input, Primitive
from design_tools.document.geometry import IDENTITY, Box
from design_tools.document.layers import Image
from design_tools.document.node import Node
from design_tools.formats.svg.filter_attributes import attribute_of, plain_fields, tag_of, text_of
from design_tools.formats.svg.sheet import Attributes, Sheet, given, node
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.write_paints import transform
from design_tools.pixels.graph.plan import plan_of
from design_tools.render.images import shown_picture


def graph_looks(sheet: Sheet, graph: FilterGraph, box: Box, ink: Box) -> list[Attributes]:
    """Innermost first: the content goes into the primitives' space, is filtered there, and comes back."""
    plan = plan_of(graph, box, IDENTITY, ink)
    steps = (primitive_node(sheet, step, n, plan.subregions[n]) for n, step in enumerate(graph.primitives, 1))
    element = node("filter", *steps, filterUnits="userSpaceOnUse", **plan.subregions["SourceGraphic"]._asdict())
    look: Attributes = {"filter": sheet.define(element)}
    return [{"transform": transform(graph.matrix.inverse())}, look, {"transform": transform(graph.matrix)}]


def part_node(tag: str, part: Node) -> Element:
    plain, element = plain_fields(type(part)), node(tag)
    for field in fields(part):
        is_needed = field.name == "type"  # a transfer function must say which it is
        if field.name in plain and ((value := getattr(part, field.name)) != field.default or is_needed):
            element.set(attribute_of(field.name), text_of(value))
    return element


def result_name(name: Input) -> str:
    return f"r{name}" if isinstance(name, int) else name


def primitive_node(sheet: Sheet, step: Primitive, number: int, subregion: Box) -> Element:
    element = part_node(tag_of(type(step)), step)
    if isinstance(step, fe.FeMerge):
        element.extend(given(node("feMergeNode"), {"in": result_name(name)}) for name in step.inputs)
    else:
        given(element, dict(zip(("in", "in2"), map(result_name, step.inputs), strict=False)))
    match step:
        case fe.FeFlood() | fe.FeDropShadow() if step.flood_color.alpha < 1:
            given(element, {"flood-opacity": step.flood_color.alpha})
        case fe.FeComponentTransfer():
            channels = zip("RGBA", (step.r, step.g, step.b, step.a), strict=True)
            element.extend(part_node(f"feFunc{name}", one) for name, one in channels if one.type != "identity")
        case fe.Lighting():
            element.append(part_node(tag_of(type(step.light)), step.light))
        case fe.FeImage():
            image, _ = shown_picture(Image(picture=step.picture, fit="stretch"), Box(0, 0, *subregion[2:]))
            element.attrib.update(sheet.picture(image, subregion).attrib)
    return given(element, {"result": result_name(number)})
