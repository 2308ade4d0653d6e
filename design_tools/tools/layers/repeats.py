"""Many copies of one layer."""

import math
from typing import Annotated

import numpy as np
import skia
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import rotation, translation
from design_tools.document.layers import Shape
from design_tools.editing.repeats import Pose, repeated
from design_tools.errors import DesignError
from design_tools.layout.repositioning import parent_matrix, resting
from design_tools.limits import MAX_REPEATS, within
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.tools.arguments import BoxArg, Count, Distance, LayerRef, LayerRefs, Length, Name, PointArg
from design_tools.vector.outlines import transformed

CANDIDATES = 24


@tool(
    {"layer": "dot", "columns": 3, "rows": 2, "gap": 8}, words="step and repeat tile array dots, copies in rows columns"
)
def repeat_grid(
    doc: Document,
    layer: LayerRef,
    *,
    columns: Count = 1,
    rows: Count = 1,
    gap: Length = 0,
    row_gap: Length | None = None,
    stagger: bool = False,
    name: Name | None = None,
) -> Document:
    """Repeat a layer rightwards and downwards, as a group. `stagger` shifts every other row by half, like bricks."""
    within(columns * rows, MAX_REPEATS, "copies")
    box = resting(doc, found := tree.find(doc, layer)).placed.bounds
    (x, y), across, down = box.center, box.width + gap, box.height + (gap if row_gap is None else row_gap)
    cells = ((column + stagger * (row % 2) / 2, row) for row in range(rows) for column in range(columns))
    return repeated(doc, found, [((x + column * across, y + row * down), 0, 1) for column, row in cells], name)


@tool(
    {"layer": "dot", "count": 6, "radius": 70},
    words="circle ring sunburst mandala petals rays, around centre, clock ticks, spokes",
)
def repeat_radial(
    doc: Document,
    layer: LayerRef,
    count: Count,
    *,
    center: PointArg | None = None,
    radius: Distance | None = None,
    sweep: Annotated[float, Field(ge=-360, le=360)] = 360,
    rotate: bool = True,
    name: Name | None = None,
) -> Document:
    """Repeat a layer clockwise around `center` [x, y], as a group. With `radius` the first copy is that far above the
    centre, which is then the layer's own unless given."""
    here = resting(doc, found := tree.find(doc, layer))
    own = here.placed.bounds.center
    x, y = parent_matrix(here).inverse().point(*center) if center else own
    if radius is None and center is None:
        radius = here.placed.bounds.height
    arm = (own[0] - x, own[1] - y) if radius is None else (0, -radius)
    angles = [sweep * n / (count if abs(sweep) == 360 else max(1, count - 1)) for n in range(count)]
    poses = [((translation(x, y) @ rotation(angle)).point(*arm), angle * rotate, 1.0) for angle in angles]
    return repeated(doc, found, poses, name)


@tool({"layer": "dot", "path": "card", "count": 8}, words="beads border follow curve outline")
def repeat_along_path(
    doc: Document, layer: LayerRef, path: LayerRef, count: Count, *, rotate: bool = True, name: Name | None = None
) -> Document:
    """Repeat a layer at even distances along the outline of the shape `path`, as a group."""
    found = tree.find(doc, layer)
    track = resting(doc, tree.find(doc, path, found.page.id))
    tree.as_kind(track.layer, Shape)
    line = transformed(layer_path(track.placed), parent_matrix(resting(doc, found)).inverse() @ track.matrix)
    measure, total, closed = skia.PathMeasure(line, False, 8), 0.0, False
    while measure.getLength():
        total, closed = total + measure.getLength(), measure.isClosed()
        measure.nextContour()
    if not total:
        raise DesignError(f"{path!r} has no length to repeat along")
    measure, passed, poses = skia.PathMeasure(line, False, 8), 0.0, list[Pose]()
    for index in range(count):
        distance = total * index / (count if closed else max(1, count - 1))
        while distance > passed + measure.getLength() + 1e-6:
            passed += measure.getLength()
            measure.nextContour()
        point, tangent = measure.getPosTan(distance - passed)
        poses.append(((point.x(), point.y()), math.degrees(math.atan2(tangent.y(), tangent.x())) * rotate, 1))
    return repeated(doc, found, poses, name)


@tool(
    {"layer": "dot", "count": 8, "min_scale": 0.2, "avoid": ["headline"]},
    words="confetti random sprinkle stars, particles, snow, dots all over",
)
def scatter(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    count: Count,
    *,
    area: BoxArg | None = None,
    min_scale: Annotated[float, Field(ge=0.01, le=1)] = 1,
    max_rotation: Annotated[float, Field(ge=0, le=180)] = 0,
    avoid: LayerRefs | None = None,
    seed: Annotated[int, Field(ge=0, le=2**32)] = 0,
    name: Name | None = None,
) -> Document:
    """Strew copies of a layer evenly but irregularly over the page or an `area` [x, y, width, height], clear of the
    layers in `avoid`, as a group."""
    here = resting(doc, found := tree.find(doc, layer))
    area, random = area or found.page.trim_box, np.random.default_rng(seed)
    obstacles = [resting(doc, other).bounds for other in (tree.find_all(doc, avoid) if avoid else ())]
    left, top, wide, tall = np.array(obstacles).reshape(-1, 4).T
    size = np.full(2, math.hypot(*here.bounds[2:])) if max_rotation else np.array(here.bounds[2:])
    taken, poses, inward = np.empty(0, complex), list[Pose](), parent_matrix(here).inverse()
    for _ in range(count):
        half = size * (scale := float(random.uniform(min_scale, 1))) / 2
        margin = np.minimum(half, np.array(area[2:]) / 2)
        x, y = (np.array(area[:2]) + margin + random.random((CANDIDATES * 8, 2)) * (area[2:] - 2 * margin)).T
        across, down = abs(x[:, None] - left - wide / 2), abs(y[:, None] - top - tall / 2)
        clear = ~((across < wide / 2 + half[0]) & (down < tall / 2 + half[1])).any(axis=1)
        if len(spots := (x + 1j * y)[clear][:CANDIDATES]):
            # Of several candidates, the farthest from the rest gives an even spread with no pattern.
            spot = spots[abs(spots[:, None] - taken).min(axis=1, initial=np.inf).argmax()]
            taken = np.append(taken, spot)
            turn = float(random.uniform(-max_rotation, max_rotation))
            poses.append((inward.point(float(spot.real), float(spot.imag)), turn, scale))
    if not poses:
        raise DesignError("there is no room clear of the layers to avoid")
    if len(poses) < count:
        ctx.note(f"only {len(poses)} copies found room")
    return repeated(doc, found, poses, name)
