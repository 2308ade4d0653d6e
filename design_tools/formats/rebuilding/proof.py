"""Checking a rebuilt layer against another program's picture of it, and choosing how finely to flatten."""

import math

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageFilter

from design_tools.document.color import Color
from design_tools.document.document import Page
from design_tools.document.geometry import Box, Matrix, scaling, translation
from design_tools.document.layers import Image, Text
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.shapes import drawn_picture
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.page import drawn
from design_tools.render.surface import to_pillow

PRINT_ZOOM, LEAST_FLAT_SIDE, MOST_FLAT_PIXELS = 3.5, 800, 24_000_000
MAX_FLATTENED_PIXELS = 600_000_000
Cutting = tuple[Pillow.Image, Box]  # pixels, and where they lie on the page


def resolution_for(width: float, height: float) -> float:
    """Pixels to the unit: enough for print, and for an icon that will be enlarged."""
    return min(max(PRINT_ZOOM, LEAST_FLAT_SIDE / max(width, height)), math.sqrt(MOST_FLAT_PIXELS / (width * height)))


def on_grid(area: Box, zoom: float) -> Box:
    """Grown to whole pixels."""
    x, y, width, height = scaling(zoom, zoom).box(area).whole_pixels()
    return Box(x / zoom, y / zoom, max(1, width) / zoom, max(1, height) / zoom)


def trimmed(image: Pillow.Image, area: Box) -> Cutting | None:
    if not (found := image.getchannel("A").getbbox()):
        return None
    left, top, right, bottom = found
    onto_page = Matrix(area.width / image.width, 0, 0, area.height / image.height, area.x, area.y)
    return image.crop(found), onto_page.box(Box(left, top, right - left, bottom - top))


def flat_layer(cutting: Cutting) -> Image:
    return drawn_picture(store_picture(cutting[0]), cutting[1])


def with_saved_pixels(placed: Placed, cutting: Cutting) -> Text:
    """A text layer that shows these pixels until it is edited."""
    assert isinstance(placed.layer, Text)
    saved = drawn_picture(store_picture(cutting[0]), cutting[1], placed.matrix.inverse())
    x, y, turn = placed.matrix.e, placed.matrix.f, Matrix(*placed.matrix[:4])
    return replace(placed.layer, x=x, y=y, rotation=0, matrix=turn, saved=saved)


def our_picture(layers: tuple[Placed, ...], area: Box, zoom: float, ground: Color | None = None) -> Pillow.Image:
    page = PlacedPage(Page(width=area.width, height=area.height, background=ground), layers)
    view = Box(0, 0, round(area.width * zoom), round(area.height * zoom))
    return to_pillow(drawn(page, scaling(zoom, zoom) @ translation(-area.x, -area.y), view))


def difference(one: Pillow.Image, other: Pillow.Image, blur: float = 1) -> npt.NDArray[np.int16]:
    """For each pixel, from 0 to 255, once anti-aliasing is smoothed away."""
    first, second = (
        np.asarray(image.convert("RGBA").convert("RGBa").filter(ImageFilter.BoxBlur(blur)), np.int16)
        for image in (one, other)
    )
    return np.asarray(np.abs(first - second).max(axis=2))
