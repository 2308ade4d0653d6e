"""The parts of a layer that a PDF takes as pixels: photos, masks, effects and filters."""

from collections.abc import Hashable, Iterator

import numpy as np
import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.effects import DropShadow, OuterGlow
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling
from design_tools.document.layers import Container, Image, Shape, Text
from design_tools.document.memo import memoized
from design_tools.formats.flattening.items import Clip, Raster, Where
from design_tools.formats.flattening.rasters import render_alone
from design_tools.formats.pdf.objects import concat
from design_tools.formats.pdf.pictures import Drawn, Pictures
from design_tools.layout.placed import Placed
from design_tools.render.extent import ink_box
from design_tools.render.fineness import MAX_PATCH_PIXELS, pixel_grid
from design_tools.render.images import magnification, picture_box, shown_picture
from design_tools.render.masks import ALPHA, mask_coverage
from design_tools.render.surface import Patch, skia_matrix, to_pillow

PIXELS_IN_A_BLUR = 16  # to a standard deviation; more would show nothing new
NEAR_ENOUGH = 1.5  # a picture with up to this many times the resolution needed is not resampled
KEPT_BLOCK = 8  # pixels; what a mask hides is blanked in JPEG's own blocks, so that no fringe shows


@memoized
def look_of(placed: Placed) -> Hashable:
    """All that decides how a layer looks in its own space, so that its copies on other pages share their drawing."""
    layer = replace(placed.layer, id="", name="", x=0, y=0, anchor=None)
    layer = replace(layer, children=()) if isinstance(layer, Container) else layer
    return layer, placed.box, placed.text, tuple([(look_of(child), child.matrix) for child in placed.children])


def colors_of(placed: Placed) -> Iterator[Color]:
    yield from tree.parts(placed.layer, Color)


def trimmed(patch: Patch | None, view: Box) -> Drawn | None:
    """The part of a patch that shows."""
    if patch is None or not (shown := Box(*view.whole_pixels()).overlap(patch.box)).area:
        return None
    x, y, width, height = shown.moved(-patch.x, -patch.y).rounded()
    image = to_pillow(patch.pixels[y : y + height, x : x + width])
    if not (used := image.getbbox() if image.mode == "RGBA" else (0, 0, width, height)):
        return None
    left, top, right, bottom = used
    return Drawn(image.crop(used), Box(shown.x + left, shown.y + top, right - left, bottom - top))


def softness(raster: Raster) -> float:
    """The least blur in its pixels; 0 if anything there is crisp."""
    layer = raster.group.layer
    if raster.part == "inside" or raster.group.clipped:
        return 0
    if raster.part == "behind":
        return min(e.blur if isinstance(e, DropShadow | OuterGlow) and not e.contour else 0 for e in layer.effects)
    last = layer.filters[-1] if layer.filters else None
    is_bare = isinstance(layer, Shape | Text) and not (layer.effects or layer.masks or layer.distortion)
    return last.radius if is_bare and isinstance(last, GaussianBlur) else 0


class Patches:
    """Every method answers in the layer's local space. `matrix` maps that to the page, where `view` lies."""

    def __init__(self, pictures: Pictures, scale: float) -> None:
        self.pictures, self.scale = pictures, scale  # pixels for each unit of the page

    def rendered(self, raster: Raster) -> str:
        group, placed, matrix, view = raster.group, raster.group.placed, raster.where.matrix, raster.where.window
        if not (area := ink_box(placed, matrix).overlap(view)).area:
            return ""
        scale = self.scale
        if blur := softness(raster):  # a press does not smooth a picture as it enlarges it
            least = scale / 2 if self.pictures.inks.press else 0
            scale = min(scale, max(least, PIXELS_IN_A_BLUR / (blur * matrix.scale)))
        # Without its position, so that a layer which has only moved is not drawn again.
        turn, area = Matrix(*matrix[:4]), area.moved(-matrix.e, -matrix.f)
        grid = pixel_grid(group, turn, area, scale)
        device, shown = Matrix(*(round(part, 7) for part in grid @ turn)), Box(*grid.box(area).whole_pixels())
        clipped = tuple((look_of(one.placed), placed.matrix.inverse() @ one.placed.matrix) for one in group.clipped)
        key = raster.part, look_of(placed), clipped, device, shown
        picture = self.pictures.draw(
            key, lambda: trimmed(render_alone(raster, device, shown), shown), colors_of(placed)
        )
        return f"q {concat(device.inverse())}{picture}Q\n" if picture else ""

    def soft_mask(self, placed: Placed, matrix: Matrix, view: Box) -> str:
        area = ink_box(placed, IDENTITY).overlap(matrix.inverse().box(view))
        scale = min(self.scale * matrix.scale, (MAX_PATCH_PIXELS / (area.area or 1)) ** 0.5)
        device = scaling(scale, scale)
        pixels = Box(*device.box(area).grown(1).whole_pixels())

        def coverage() -> Drawn:
            return Drawn(Pillow.fromarray(mask_coverage(placed, device, pixels)), device.inverse().box(pixels))

        picture = self.pictures.draw(("mask", look_of(placed), device, pixels), coverage)
        return self.pictures.file.soft_mask(picture, area)

    def photo(self, placed: Placed, layer: Image, where: Where) -> str:
        """Only pixels that show: none that a crop, a frame, a mask or the page's edge hides."""
        matrix, view, clips = where.matrix, where.window, filter(is_shaped, where.clips)
        inward, whole = matrix.inverse(), picture_box(layer, placed.box)
        area = Box(*(round(side, 4) for side in inward.box(view).overlap(placed.box)))
        if not (area.area and whole.area):
            return ""
        scale = round(self.scale * max(magnification(matrix)), 6)
        is_excessive = max(layer.picture.width / whole.width, layer.picture.height / whole.height) > NEAR_ENOUGH * scale
        around = [clip._replace(matrix=Matrix(*(round(v, 6) for v in inward @ clip.matrix))) for clip in clips]

        def drawn() -> Drawn | None:
            image, box = shown_picture(layer, placed.box, scale if is_excessive else None)
            onto_layer = Matrix(box.width / image.width, 0, 0, box.height / image.height, box.x, box.y)
            x, y, wide, tall = onto_layer.inverse().box(area).overlap(Box(0, 0, *image.size)).whole_pixels()
            if min(wide, tall) < 1:
                return None
            image, kept = image.crop((x, y, x + wide, y + tall)), Box(x, y, wide, tall)
            for clip in around:
                blank_hidden(image, clip, onto_layer.inverse() @ clip.matrix, kept)
            return Drawn(image, onto_layer.box(kept), layer.smooth)

        hidden_by = tuple((look_of(clip.placed), clip.matrix, clip.by) for clip in around)
        return self.pictures.draw(("photo", look_of(placed), scale, area, hidden_by), drawn)


def is_shaped(clip: Clip) -> bool:
    """It hides more than lies outside its box on the page."""
    return bool(clip.by != "outline" or clip.matrix.b or clip.matrix.c or not clip.path.isRect(None))


def blank_hidden(image: Pillow.Image, clip: Clip, matrix: Matrix, area: Box) -> None:
    """`matrix` maps the clip to pixels, of which the image is `area`."""
    if clip.by == "masks":
        coverage = mask_coverage(clip.placed, matrix, area)
    else:
        canvas = skia.Canvas(coverage := np.zeros(image.size[::-1], np.uint8), **ALPHA)
        canvas.translate(-area.x, -area.y)
        canvas.concat(skia_matrix(matrix))
        canvas.drawPath(clip.path, skia.Paint(AntiAlias=True))
    rows, columns = (np.arange(0, side, KEPT_BLOCK) for side in coverage.shape)
    blocks = np.pad(np.maximum.reduceat(np.maximum.reduceat(coverage, rows), columns, axis=1) > 0, 1)
    hidden = ~np.lib.stride_tricks.sliding_window_view(blocks, (3, 3)).any(axis=(2, 3))
    if hidden.any():
        stencil = hidden.repeat(KEPT_BLOCK, 0).repeat(KEPT_BLOCK, 1)[: image.height, : image.width]
        image.paste((255, 255, 255, 0)[: len(image.mode)], mask=Pillow.fromarray(stencil))
