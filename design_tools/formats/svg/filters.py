"""The `filter` property becomes filter graphs on the layer, or the layer's own blur and shadows if it is only those."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.filter_graph import FilterGraph, Primitive
from design_tools.document.geometry import Box, Matrix, scaling
from design_tools.document.layers import Group, Layer
from design_tools.formats.svg.filter_effects import as_effects
from design_tools.formats.svg.filter_elements import NOTHING, read_filter
from design_tools.formats.svg.filter_functions import function_primitive
from design_tools.formats.svg.scope import Measure, Scope
from design_tools.formats.svg.source import Element
from design_tools.layout.placed import Placed
from design_tools.limits import MAX_PICTURE_SIDE, within
from design_tools.pixels.graph.plan import afford, areas_for, plan_of, work_of
from design_tools.render.extent import flat_box

FUNCTION = re.compile(r"\s*([a-zA-Z-]+)\(((?:[^()]|\([^()]*\))*)\)")
MOST_FILTERS = 32


class Written(NamedTuple):
    """A filter in the user space of its element."""

    primitives: tuple[Primitive, ...]
    region: Box | None = None

    def on(self, box: Box, matrix: Matrix) -> FilterGraph:
        """For a layer with this box, into whose space `matrix` leads."""
        graph = FilterGraph(primitives=self.primitives, matrix=Matrix(*(round(value, 9) for value in matrix)))
        return replace(graph, region=self.region and graph.frame(box).inverse().box(self.region))


def filters_in(text: str, scope: Scope, measure: Measure) -> list[Written]:
    """Functions in a row make one graph. As in CSS, a list with a fault in it does nothing."""
    filters: list[Written] = []
    if FUNCTION.sub("", text := text[:4000]).strip():
        return []
    within(len(calls := FUNCTION.findall(text)), MOST_FILTERS, "filters on one element")
    for name, argument in calls:
        if name == "url":
            if (target := scope.target(f"url({argument})")) is not None and target.tag == "filter":
                if not is_circular(target, scope):
                    filters.append(Written(*read_filter(target, scope, measure)))
            elif len(calls) == 1:
                scope.job.notes.append(f"the filter {argument[:60]!r} is not in the file")
        elif step := function_primitive(name.lower(), argument.strip(), scope):
            earlier = filters.pop().primitives if filters and not filters[-1].region else ()
            filters.append(Written((*earlier, replace(step, inputs=(len(earlier) or "SourceGraphic",)))))
        else:
            return []
    return filters


def is_circular(target: Element, scope: Scope) -> bool:
    """An feImage can lead back to its filter, or to what that filters."""
    return any(one in scope.entered for one in (target, *map(scope.linked, target.iter("feImage"))))


def with_filters(layer: Layer, element: Element, scope: Scope, measure: Measure) -> Layer:
    if "filter" not in element.attrib or not (filters := filters_in(element.get("filter"), scope, measure)):
        return layer
    if filters[-1].primitives == (NOTHING,):
        return replace(layer, visible=False)
    if layer.masks or layer.effects or layer.opacity < 1 or layer.blend != "normal" or not layer.visible:
        layer = Group(children=(layer,))  # these come after a layer's own filters
    placed = scope.job.typefaces.placed(layer)
    graphs = tuple(one.on(placed.box, placed.matrix.inverse() @ scope.matrix) for one in filters)
    filtered = replace(placed, layer=replace(layer, filters=(*layer.filters, *graphs)))
    charge(filtered, graphs, scope)
    return (len(graphs) == 1 and as_effects(placed, filtered, scope)) or filtered.layer


def charge(placed: Placed, graphs: tuple[FilterGraph, ...], scope: Scope) -> None:
    """A file is refused if its filters together would cost too much in the largest preview."""
    job = scope.job
    onto_preview = scaling(zoom := MAX_PICTURE_SIDE / max(job.page[2:]), zoom)
    matrix = onto_preview @ placed.matrix
    ink = flat_box(placed, matrix, placed.layer.filters[: -len(graphs)])
    for graph in graphs:
        plan = plan_of(graph, placed.box, matrix, ink)
        view = onto_preview.box(job.page)
        work = work_of(plan, {name: area.overlap(view) for name, area in areas_for(plan, view).items()})
        job.filter_work, ink = job.filter_work + work, plan.ink
    afford(job.filter_work, "in a preview, the filters of this SVG")
