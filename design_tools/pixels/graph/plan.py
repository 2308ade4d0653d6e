"""Where each primitive can leave ink, where that is needed, and what it will cost. No pixel is touched."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from design_tools.document import filter_graph as fe
from design_tools.document.filter_graph import SOURCES, FilterGraph, Input, Primitive
from design_tools.document.geometry import Box, Matrix, union
from design_tools.errors import DesignError
from design_tools.limits import MAX_FILTER_WORK
from design_tools.pixels.graph.levels import transfer_table

NOWHERE = Box(0, 0, 0, 0)
MOST_OCTAVES = 9  # later ones are too faint for eight bits
WIDEST_MORPHOLOGY = 2_000  # a radius, in pixels
# The time that a pixel takes, against that of a colour matrix.
PASSES: dict[type, int] = {
    fe.FeDiffuseLighting: 10, fe.FeSpecularLighting: 12, fe.FeDisplacementMap: 4, fe.FeComposite: 3,
    fe.FeDropShadow: 3, fe.FeGaussianBlur: 2, fe.FeBlend: 2,
}  # fmt: skip


class Plan(NamedTuple):
    graph: FilterGraph
    matrix: Matrix  # from the primitives' space to the one that is drawn in
    subregions: dict[Input, Box]  # in the primitives' space
    inks: dict[Input, Box]

    @property
    def ink(self) -> Box:
        return self.inks[len(self.graph.primitives)]


def plan_of(graph: FilterGraph, box: Box, layer_matrix: Matrix, source: Box) -> Plan:
    """For a layer with this box, whose content lies within `source` once `layer_matrix` has placed it."""
    matrix = layer_matrix @ graph.matrix
    region = graph.frame(box).box(graph.region) if graph.region else matrix.inverse().box(source).grown(graph.carry)
    subregions: dict[Input, Box] = dict.fromkeys(SOURCES, region)
    inks: dict[Input, Box] = dict.fromkeys(SOURCES, source.overlap(matrix.box(region)))
    for number, step in enumerate(graph.primitives, 1):
        usual = union(subregions[name] for name in step.inputs) if step.inputs and not is_tile(step) else region
        sides = zip((step.x, step.y, step.width, step.height), usual, strict=True)
        subregions[number] = Box(*(default if side is None else side for side, default in sides))
        edge = matrix.box(subregions[number].overlap(region))
        ink = ink_of(step, [inks[name] for name in step.inputs], matrix)
        inks[number] = edge.overlap(ink or edge) if subregions[number].overlap(region).area else NOWHERE
    return Plan(graph, matrix, subregions, inks)


def is_level(matrix: Matrix) -> bool:
    return abs(matrix.b) + abs(matrix.c) < 1e-5 * matrix.scale


def is_tile(step: Primitive) -> bool:
    return isinstance(step, fe.FeTile)


def joined(boxes: Iterable[Box]) -> Box:
    return union(box for box in boxes if box.area)


def carried(box: Box, step: Primitive, matrix: Matrix, way: int = 1) -> Box:
    """Where the step takes what lies in a box; or, the other `way`, where it takes it from."""
    (a, b, c, d), (across, down) = matrix[:4], step.spread
    wide, tall = abs(a) * across + abs(c) * down, abs(b) * across + abs(d) * down
    if isinstance(step, fe.FeConvolveMatrix):
        wide, tall = step.order
    elif isinstance(step, fe.Lighting):
        wide = tall = 1
    dx, dy = Matrix(a, b, c, d).point(*step.shift)
    if dx or dy:
        wide, tall = wide + 0.5, tall + 0.5  # it is rounded to whole pixels
    moved = box.inset((-tall, -wide, -tall, -wide)).moved(way * dx, way * dy) if box.area else NOWHERE
    return joined([box, moved]) if isinstance(step, fe.FeDropShadow) else moved


def ink_of(step: Primitive, inputs: list[Box], matrix: Matrix) -> Box | None:
    """None if it can paint where its inputs are clear."""
    match step:
        case fe.FeFlood():
            return None if step.flood_color.alpha else NOWHERE
        case fe.FeConvolveMatrix() if not step.target:
            return NOWHERE
        case fe.FeTurbulence() | fe.FeImage() | fe.FeTile() | fe.Lighting() | fe.FeConvolveMatrix():
            return None
        case fe.FeColorMatrix(type="matrix") if len(step.values) == 20 and step.values[19] > 0:
            return None
        case fe.FeComponentTransfer() if transfer_table(step.a)[0]:
            return None
        case fe.FeComposite(operator="in"):
            return inputs[0].overlap(inputs[1])
        case fe.FeComposite(operator="out"):
            return inputs[0]
        case fe.FeComposite(operator="atop"):
            return inputs[1]
        case fe.FeComposite(operator="arithmetic"):
            terms = zip((step.k1, step.k2, step.k3), (inputs[0].overlap(inputs[1]), *inputs), strict=True)
            return None if step.k4 > 0 else joined(box for factor, box in terms if factor > 0)
        case fe.FeComposite() | fe.FeBlend() | fe.FeMerge():
            return joined(inputs)
    return carried(inputs[0], step, matrix)


def areas_for(plan: Plan, wanted: Box) -> dict[Input, Box]:
    """The whole pixels of each result that `wanted` depends on. A result that it does not need is left out."""
    steps = plan.graph.primitives
    needs: dict[Input, Box] = {len(steps): wanted}
    areas: dict[Input, Box] = {}
    for name in (*range(len(steps), 0, -1), *SOURCES):
        if not (area := needs.get(name, NOWHERE).overlap(plan.inks[name])).area:
            continue
        areas[name] = area = Box(*area.whole_pixels())
        if isinstance(name, int):
            step = steps[name - 1]
            reads_all = is_tile(step) or (isinstance(step, fe.FeConvolveMatrix) and step.edge_mode == "wrap")
            for at, source in enumerate(step.inputs):
                read = plan.inks[source] if reads_all else area if at else carried(area, step, plan.matrix, -1)
                needs[source] = joined([needs.get(source, NOWHERE), read])
    return {name: area for name, area in areas.items() if area.area}


def work_of(plan: Plan, areas: dict[Input, Box]) -> float:
    steps = plan.graph.primitives
    return sum(
        area.area * (passes(steps[n - 1], plan.matrix) if isinstance(n, int) else 1) for n, area in areas.items()
    )


def passes(step: Primitive, matrix: Matrix) -> float:
    match step:
        case fe.FeTurbulence():
            return 1 + 2 * min(step.num_octaves, MOST_OCTAVES)
        case fe.Lighting(light=fe.FeSpotLight(limiting_cone_angle=float() | int())):
            return PASSES[type(step)] + 4
        case fe.FeConvolveMatrix():
            return 6 + min(len(step.kernel_matrix), 200) / 5
        case fe.FeMorphology():
            return 1 + min(sum(step.radius) * matrix.scale, 2 * WIDEST_MORPHOLOGY) / 20
        case fe.FeMerge():
            return 2 * len(step.inputs)
    return PASSES.get(type(step), 1)


def afford(work: float, what: str) -> None:
    if work > MAX_FILTER_WORK:
        raise DesignError(
            f"{what} would take {math.ceil(work / 1e6):,} million pixel passes, and the limit is "
            f"{MAX_FILTER_WORK // 10**6:,} million; use fewer primitives or octaves, or filter a smaller area"
        )
