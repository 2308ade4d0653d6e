"""What the writers of layered files share."""

import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, Matrix, Point, translation
from design_tools.document.gradients import gradient_geometry
from design_tools.document.layers import Image, Layer
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient
from design_tools.formats.job import Export
from design_tools.formats.raster_import import JPEG
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.layout.placed import Placed
from design_tools.render.paths import layer_path
from design_tools.storage.assets import asset_path
from design_tools.vector.outlines import outline_in

MOST_NAMED = 6
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Ray(NamedTuple):
    """A gradient's first and last place: across parallel bands, or from the centre of circles."""

    start: Point
    end: Point


def note_layers(job: Export, names: list[str], what: str) -> None:
    if names:
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        job.notes.append(f"{what}: {', '.join(names[:MOST_NAMED])}{more}")


def legal(text: str) -> str:
    return NOT_XML.sub("", text)


def is_photo(layer: Layer) -> bool:
    if not isinstance(layer, Image):
        return False
    with asset_path(layer.picture.asset).open("rb") as file:
        return file.read(2) == JPEG


def within_outline(placed: Placed) -> Placed:
    """The layer with its own outline as one more mask."""
    edge = Mask(source=outline_in(layer_path(placed), placed.box))
    return replace(placed, layer=replace(placed.layer, masks=(*placed.layer.masks, edge)))


def ray_of(gradient: Gradient, box: Box, matrix: Matrix = IDENTITY) -> Ray | None:
    """Once `matrix` has moved the box. None unless the gradient is plainly linear or circular."""
    start, end, start_radius, radius, own = gradient_geometry(gradient, box.width, box.height)
    onto = matrix @ translation(box.x, box.y) @ own
    if gradient.spread != "pad" or gradient.kind == "conic" or onto.scale < 1e-9:
        return None
    x, y = onto.point(*start)
    if gradient.kind == "radial":
        is_plain = keeps_angles(onto) and start == end and not start_radius and radius > 0
        return Ray((x, y), (x + radius * onto.scale, y)) if is_plain else None
    if not (squared := math.dist(start, end) ** 2):
        return None
    back, dx, dy = onto.inverse(), (end[0] - start[0]) / squared, (end[1] - start[1]) / squared
    step = 1 / complex(back.a * dx + back.b * dy, -(back.c * dx + back.d * dy))  # squashing turns the bands
    return Ray((x, y), (x + step.real, y + step.imag))
