"""Painting a region out of pictures, and out of everything in the document that was made from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document import tree
from design_tools.document.color import WHITE, Color
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Matrix, Point, around
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE, Mask
from design_tools.document.paint import ImageFill, Origin, Pattern, Picture
from design_tools.document.retouch import Repair
from design_tools.formats.raster_decoding import decode
from design_tools.formats.raster_import import store_picture
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, Placed
from design_tools.render.images import picture_box
from design_tools.render.masks import ALPHA, frame_matrix, mask_box
from design_tools.storage.assets import read_asset

Quad = tuple[Point, ...]  # the region's corners in a picture's unit square
MARGIN = 1  # pixels, since resampling mixes in neighbours


def pictures_of(placed: Placed) -> Iterator[tuple[Picture, Box]]:
    """Each picture that a layer holds, and where it lies in local space."""
    layer, box = placed.layer, placed.box
    if isinstance(layer, Image):
        yield layer.picture, (whole := picture_box(layer, box))
        yield from (
            (step.patch, frame_matrix(whole).box(step.box)) for step in layer.retouch if isinstance(step, Repair)
        )
    own = [getattr(layer, name, None) for name in ("fill", "stroke", "style", "spans")]
    for fill in tree.parts(tuple(own), ImageFill):
        stand_in = Image(picture=fill.picture, fit=fill.fit, focus=fill.focus)
        yield fill.picture, picture_box(stand_in, box._replace(x=0, y=0)).moved(box.x, box.y)
    for pattern in tree.parts(tuple(own), Pattern):
        if pattern.picture:  # the first tile, which is the only one when a file uses a pattern to fill with a photo
            yield pattern.picture, pattern.matrix.box(Box(0, 0, pattern.width, pattern.height)).moved(box.x, box.y)
    yield from ((mask.source, mask_box(mask, placed)) for mask in layer.masks if isinstance(mask.source, Picture))


def quads_in(placed: Placed, corners: Sequence[Point], to_local: Matrix) -> Iterator[tuple[Picture, Quad]]:
    for picture, box in pictures_of(placed) if placed.box.area else ():
        quad = mapped(tuple(corners), frame_matrix(box).inverse() @ to_local)
        if around(quad).overlap(WHOLE).area:
            yield picture, quad


def redact_pictures(doc: Document, covered: Sequence[OnPage], region: Box, color: Color) -> tuple[Document, int]:
    """The document with new pictures in place of those under the region, and how many there were."""
    quads = defaultdict[Picture, set[Quad]](set)
    for here in covered:
        for picture, quad in quads_in(here.placed, region.corners, here.matrix.inverse()):
            quads[picture].add(quad)
    follow_copies(doc, quads)
    struck = {picture: list(found) for picture, found in quads.items()}
    for page in doc.pages + doc.masters if struck else ():
        for placed in (here.placed for here in lay_out(doc, page).walk(hidden=True)):
            if isinstance(placed.layer, Image):
                to_local = frame_matrix(picture_box(placed.layer, placed.box))
                for corners in struck.get(placed.layer.picture, ()):
                    for picture, quad in quads_in(placed, corners, to_local):
                        quads[picture].add(quad)
    masks = {mask.source for mask in tree.parts(doc, Mask)} - {image.picture for image in tree.parts(doc, Image)}
    new = {old: painted_out(old, found, WHITE if old in masks else color) for old, found in quads.items()}
    digests = {old.asset.digest: picture.asset.digest for old, picture in new.items()}
    doc = tree.rewrite(doc, Picture, lambda old: replace(new[old], origins=old.origins) if old in new else old)
    return tree.rewrite(
        doc, Origin, lambda old: replace(old, digest=digests[old.digest]) if old.digest in digests else old
    ), len(new)


def follow_copies(doc: Document, quads: defaultdict[Picture, set[Quad]]) -> None:
    """Adds the same places in the pictures that these were rasterised from, and in all rasterised copies of either."""
    sources = defaultdict[str, set[Quad]](set)
    for picture, found in quads.items():
        sources[picture.asset.digest] |= found
        for origin in picture.origins:
            if origin.matrix and origin.matrix.scale:
                back = origin.matrix.inverse()
                sources[origin.digest] |= {mapped(quad, back) for quad in cut_to(found, origin.shown)}
    for picture in set(tree.parts(doc, Picture)):
        found = cut_to(sources[picture.asset.digest], WHOLE)
        for origin in picture.origins:
            if places := cut_to(sources[origin.digest], WHOLE):
                copied = {mapped(quad, origin.matrix) if origin.matrix else origin.shown.corners for quad in places}
                found |= cut_to(copied, origin.shown)
        if found:
            quads[picture] |= found


def mapped(quad: Quad, matrix: Matrix) -> Quad:
    return tuple(matrix.point(*corner) for corner in quad)


def cut_to(quads: set[Quad], box: Box) -> set[Quad]:
    """Those that reach into a box, cut to it unless they are turned."""
    parts = ((quad, around(quad).overlap(box)) for quad in quads)
    return {part.corners if is_upright(quad) else quad for quad, part in parts if part.area}


def is_upright(quad: Quad) -> bool:
    return all(min(abs(x - u), abs(y - v)) < 1e-9 for (x, y), (u, v) in pairwise(quad))


def painted_out(picture: Picture, quads: set[Quad], color: Color) -> Picture:
    image = decode(read_asset(picture.asset), "an image")
    ink = color.rgb[0] if image.mode == "L" and len(set(color.rgb)) == 1 else color.rgb
    image = image.convert("RGB") if image.mode == "L" and isinstance(ink, tuple) else image
    for quad in quads:
        area = skia.Path.Polygon([skia.Point(x * image.width, y * image.height) for x, y in quad], True)
        touched = np.zeros(image.size[::-1], np.uint8)
        pen = skia.Paint(AntiAlias=True, Style=skia.Paint.kStrokeAndFill_Style, StrokeWidth=2 * MARGIN)
        skia.Canvas(touched, **ALPHA).drawPath(area, pen)
        image.paste(ink, mask=Pillow.fromarray(touched > 0))
    return store_picture(image)
