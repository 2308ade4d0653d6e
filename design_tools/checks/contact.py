"""Where the edges of artwork meet a text's letters, and whose edges they are."""

from typing import NamedTuple

import numpy as np

from design_tools.checks.lettering import share_by_glyph
from design_tools.checks.measures import Marked, lab_of, luminance, ratio, spread
from design_tools.checks.probe import Probe, is_cut_out
from design_tools.checks.scene import draws, reach
from design_tools.document.geometry import Box, Point, around
from design_tools.document.layers import Adjustment, Image, Text
from design_tools.document.paint import ImageFill, Pattern
from design_tools.layout.placed import OnPage

FAINTEST = 20  # the Lab distance across an edge that catches the eye
MOST_SUSPECTS = 24


class Contact(NamedTuple):
    layer: str  # the id of the layer with the most edge on the letters
    at: Point
    span: Box  # of all the edge that meets them
    is_above: bool
    is_line: bool
    share: float  # of the ink, which overlaps the artwork
    worst_glyph: float  # the most of one letter that strays on to it, or off it if the text is mostly on it
    contrast: float  # of the ink, with the artwork or the ground beside it


def contacts(probe: Probe, suspects: list[int]) -> tuple[Contact, ...]:
    """One for the artwork above the text, and one for that beneath. None for a texture or a scene that it lies on."""
    scene, text, shape = probe.scene, probe.text, probe.labels.shape
    if not probe.inked.size:
        return ()
    behind, fill = probe.backdrop(copies=False), probe.render(probe.slabs(lambda run: run.style.fill, effects=()))
    ground = lab_of(behind)
    strength = float(np.median(np.linalg.norm(lab_of(fill[probe.inked]) - ground[probe.inked], axis=1)))
    edges = np.linalg.norm(spread(ground.reshape(*shape, 3)), axis=2) > max(FAINTEST, 0.3 * strength)
    near = text.labels(probe.region, probe.scale, max(0, text.rim + scene.clearance(text) - 1 / probe.em))
    if not (met := edges & (near > 0)).any():
        return ()
    if is_texture(edges, near):
        suspects = [order for order in suspects if order > text.order]
    sides: dict[bool, list[tuple[OnPage, Marked, Marked]]] = {True: [], False: []}
    unclaimed, tried = met.copy(), 0
    for order in reversed(suspects):
        here = scene.items[order]
        if not unclaimed[pixels_of(probe, reach(here))].any():
            continue
        alone = probe.alone(here).reshape(*shape, 4)
        body = alone[..., 3] > max(20, 0.4 * alone[..., 3].max())
        claimed = unclaimed & (spread(alone).max(axis=2) > 20)
        # The detail in a picture or a pattern is a ground, which only has to give contrast.
        own = claimed & (spread(alone[..., 3]) > 20) if is_pictorial(here) else claimed
        if own.sum() >= 4 and body.sum() >= (0.08 * probe.em) ** 2:
            sides[order > text.order].append((here, own, body))
        unclaimed &= ~claimed & (alone[..., 3] < 250)
        if (tried := tried + 1) == MOST_SUSPECTS:
            break
    ink_light = np.median(luminance(fill[probe.inked]), keepdims=True)
    ratios = ratio(luminance(behind), ink_light).reshape(shape)
    above = [body for _, _, body in sides[True]]
    if above and is_texture(spread(np.logical_or.reduce(above).astype(np.uint8)) > 0, near):
        return ()
    return tuple(summed(probe, parts, is_above, ratios) for is_above, parts in sides.items() if parts)


def summed(probe: Probe, parts: list[tuple[OnPage, Marked, Marked]], is_above: bool, ratios: np.ndarray) -> Contact:
    import cv2

    met, body = (np.logical_or.reduce([part[at] for part in parts]) for at in (1, 2))
    here, own, _ = max(parts, key=lambda part: part[1].sum())
    widest = min(0.2 * probe.em, max(0.012 * probe.scene.short_side * probe.scale, 0.08 * probe.em))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(widest / 2) * 2 + 1,) * 2)
    solid = cv2.morphologyEx(body.astype(np.uint8), cv2.MORPH_OPEN, disc)
    around_met = body & (cv2.dilate(met.astype(np.uint8), disc) > 0)
    is_line = bool(solid[around_met].sum() < 0.3 * around_met.sum()) and max(reach(here)[2:]) > probe.text.size
    shared, points = body.ravel()[probe.inked], points_of(probe, own)
    return Contact(
        here.layer.id,
        points[len(points) // 2],
        around(points_of(probe, met)),
        is_above,
        is_line,
        float(shared.mean()),
        float(share_by_glyph(probe.glyphs, shared if is_above or shared.mean() < 0.5 else ~shared).max()),
        float(np.percentile(ratios[met], 10)),
    )


def is_texture(edges: Marked, near: np.ndarray) -> bool:
    """Many edges, on much of the text, as against one or two things that stray into it."""
    import cv2

    letters = np.count_nonzero(np.bincount(near[near > 0]))
    if np.count_nonzero(np.bincount(near[edges & (near > 0)])) < max(2, 0.45 * letters):
        return False
    pieces = (cv2.connectedComponents(part.astype(np.uint8))[1][part & (near > 0)] for part in (edges, ~edges))
    return sum(len(np.unique(piece)) for piece in pieces) >= 8


def is_pictorial(here: OnPage) -> bool:
    return isinstance(here.layer, Image) or isinstance(getattr(here.layer, "fill", None), ImageFill)


def is_suspect(here: OnPage, area: Box) -> bool:
    """False of what can have no outline in an area."""
    layer = here.layer
    if not draws(here) or isinstance(layer, Text | Adjustment):
        return False
    is_sheet = isinstance(getattr(layer, "fill", None), Pattern) or (isinstance(layer, Image) and not is_cut_out(here))
    return not (is_sheet and here.placed.box.contains(here.matrix.inverse().box(area)))


def pixels_of(probe: Probe, box: Box) -> tuple[slice, slice]:
    x, y, width, height = (probe.scale * side for side in box.moved(-probe.region.x, -probe.region.y))
    return slice(max(0, int(y) - 2), max(0, int(y + height) + 3)), slice(max(0, int(x) - 2), max(0, int(x + width) + 3))


def points_of(probe: Probe, marked: Marked) -> list[Point]:
    """On the page, from left to right."""
    columns, rows = np.nonzero(marked.T)
    xs, ys = probe.region.x + columns / probe.scale, probe.region.y + rows / probe.scale
    return list(zip(xs.tolist(), ys.tolist(), strict=True))
