"""Layers as SVG elements. Only what SVG cannot express becomes pixels."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.effects import BlendMode
from design_tools.document.geometry import IDENTITY, Box, Matrix, translation
from design_tools.document.layers import Container, Frame, Image, Shape, Text
from design_tools.document.masks import Mask
from design_tools.document.node import Node
from design_tools.document.paint import ImageFill, Pattern
from design_tools.formats.pdf.layers import SCREEN_BLENDS
from design_tools.formats.raster_import import JPEG
from design_tools.formats.svg.sheet import Sheet, given, legal, node
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.write_looks import blur_of, has_svg_effects, has_svg_filters, masks_of, shadows_of
from design_tools.formats.svg.write_paints import clip_of, drawn, path_node, transform
from design_tools.formats.svg.write_text import text_nodes
from design_tools.layout.placed import Placed
from design_tools.render import traits
from design_tools.render.compositor import released
from design_tools.render.extent import ink_box
from design_tools.render.flattening import (
    Flat,
    depends_on_backdrop,
    flat_alone,
    flat_in_place,
    has_only_behind_effects,
    holds_dependent,
    render_behind,
)
from design_tools.render.images import shown_box, shown_picture
from design_tools.render.masks import mask_coverage
from design_tools.render.paths import layer_path
from design_tools.render.surface import to_pillow
from design_tools.storage.assets import asset_path
from design_tools.vector.booleans import painted_area
from design_tools.vector.outlines import outline_in, transformed

SEE_THROUGH: tuple[type[Node], ...] = Color, Pattern, ImageFill  # the parts of a paint that can be
KEPT_MARGIN = 3  # pixels beyond a mask, so that its edge still has something to smooth


class Parent(NamedTuple):
    matrix: Matrix  # to the page
    view: Box  # the part of the page that matters
    covers: tuple[tuple[Placed, Matrix], ...] = ()  # the masks and clips around, as masked layers
    blends: Collection[BlendMode] = SCREEN_BLENDS

    def within_outline(self, placed: Placed, matrix: Matrix, path: skia.Path | None = None) -> "Parent":
        edge = Mask(source=outline_in(layer_path(placed) if path is None else path, placed.box))
        cover = replace(placed, layer=replace(placed.layer, masks=(edge,)))
        return self._replace(covers=(*self.covers, (cover, matrix)))


def layer_nodes(sheet: Sheet, layers: tuple[Placed, ...], parent: Parent) -> Iterator[Element]:
    for base, clipped in traits.clip_runs(layers):
        if clipped and is_solid(base):
            yield from one_layer(sheet, base, parent)
            area = painted_area(base) if base.text or getattr(base.layer, "stroke", None) else None
            inner = parent.within_outline(base, parent.matrix @ base.matrix, area)._replace(blends=traits.NORMAL)
            edge = figure(base, base.box) if area is None else path_node(area)
            edge = given(edge, {"transform": transform(base.matrix)})
            yield node("g", *layer_nodes(sheet, released(clipped), inner), clip_path=clip_of(sheet, edge))
        else:
            for placed in (base, *clipped):
                yield from one_layer(sheet, placed, parent)


def is_solid(placed: Placed) -> bool:
    """It is opaque wherever it draws, and its effects lie behind it, so that a clip path can stand for it."""
    layer = placed.layer
    if isinstance(layer, Shape):
        paints: tuple[object, ...] = (layer.fill, layer.stroke) if layer.fill or layer.stroke else ()
    elif isinstance(layer, Text) and placed.text and not layer.saved:
        paints = () if any(run.face.is_color for run in placed.text.runs) else (layer.style, layer.spans)
    else:
        paints = ()
    is_opaque = all(
        isinstance(part, Color) and part.alpha == 1 for kind in SEE_THROUGH for part in tree.parts(paints, kind)
    )
    is_plain = traits.draws_directly(replace(placed, layer=replace(layer, effects=()))) and layer.opacity == 1
    has_room = bool(paints and placed.box.area) and (not layer.effects or has_only_behind_effects(placed))
    return is_opaque and is_plain and has_room


def one_layer(sheet: Sheet, placed: Placed, parent: Parent) -> Iterator[Element]:
    layer, matrix = placed.layer, parent.matrix @ placed.matrix
    if matrix.scale < 1e-9:
        return
    alone, is_reworked = partial(flat_alone, placed, matrix, sheet.scale, parent.view), traits.is_reworked(layer)
    if in_place := depends_on_backdrop(placed, parent.blends):
        parts = patch_nodes(sheet, flat_in_place(sheet.page, layer.id, sheet.scale, parent.view), placed, parent)
    elif not has_svg_filters(placed, matrix) or (is_reworked and holds_dependent(placed, SCREEN_BLENDS)):
        parts = patch_nodes(sheet, alone(), placed, parent)
    elif has_svg_effects(placed, parent.matrix):
        parts = live_nodes(sheet, placed, parent)
    elif has_only_behind_effects(placed):
        behind = patch_nodes(sheet, alone(render_behind), placed, parent, "effects of ")
        parts = behind + live_nodes(sheet, replace(placed, layer=replace(layer, effects=())), parent)
    else:
        parts = patch_nodes(sheet, alone(), placed, parent)
    if not parts:
        return
    element = (
        parts[0] if len(parts) == 1 and not {"id", "style", "opacity"} & set(parts[0].attrib) else node("g", *parts)
    )
    name, attributes = sheet.new_id(layer.name or layer.type), dict(element.attrib)
    element.attrib.clear()
    given(element, {"id": name, "data-name": layer.name if layer.name not in ("", name) else None})
    element.attrib.update(attributes)
    if not in_place:
        isolates = isinstance(layer, Container) and layer.isolated and traits.children_read_backdrop(placed)
        css = f"mix-blend-mode:{layer.blend}" if layer.blend != "normal" else "isolation:isolate" if isolates else None
        given(element, {"opacity": layer.opacity if layer.opacity < 1 else None, "style": css})
    if layer.alt:
        element.insert(0, description := node("desc"))
        description.text = legal(layer.alt)
    yield element


def patch_nodes(sheet: Sheet, flat: Flat, placed: Placed, parent: Parent, what: str = "") -> list[Element]:
    if (patch := flat.patch) is None:
        return []
    if what or not isinstance(placed.layer, Image):
        sheet.rasterised.append(f"{what}{placed.layer.name!r}")
    box = flat.grid.inverse().box(patch.box)
    pictures = visible_picture(sheet, to_pillow(patch.pixels), box, IDENTITY, parent, is_photo(placed))
    return [given(picture, {"transform": transform(parent.matrix.inverse())}) for picture in pictures]


def is_photo(placed: Placed) -> bool:
    if not isinstance(placed.layer, Image):
        return False
    with asset_path(placed.layer.picture.asset).open("rb") as file:
        return file.read(2) == JPEG


def visible_picture(
    sheet: Sheet, image: Pillow.Image, box: Box, matrix: Matrix, parent: Parent, photo: bool
) -> list[Element]:
    """Without the pixels that the page's edge, a frame or a mask hides. `matrix` takes `box` to the page."""
    onto_box = Matrix(box.width / image.width, 0, 0, box.height / image.height, box.x, box.y)
    from_page, whole = (matrix @ onto_box).inverse(), Box(0, 0, *image.size)
    x, y, wide, tall = from_page.box(parent.view).grown(1).overlap(whole).whole_pixels()
    shown = np.zeros(image.size[::-1], bool)
    shown[y : y + tall, x : x + wide] = True
    for cover, onto_page in parent.covers:
        shown &= mask_coverage(cover, from_page @ onto_page, whole) > 0
    if not shown.all():
        import cv2

        keep = Pillow.fromarray(cv2.dilate(shown * np.uint8(255), np.ones((2 * KEPT_MARGIN + 1,) * 2, np.uint8)))
        if not (crop := keep.getbbox()):
            return []
        image = Pillow.composite(image, Pillow.new(image.mode, image.size), keep).crop(crop)
        box = onto_box.box(Box(crop[0], crop[1], *image.size))
    return [sheet.picture(image, box, photo)]


def live_nodes(sheet: Sheet, placed: Placed, parent: Parent) -> list[Element]:
    layer, matrix = placed.layer, parent.matrix @ placed.matrix
    inner = parent._replace(matrix=matrix)
    if layer.filters:  # what is just out of sight is blurred into view
        ink, box = ink_box(placed, matrix), matrix.box(placed.box)
        inner = Parent(matrix, parent.view.grown(max(ink.width - box.width, ink.height - box.height)))
    if layer.masks:
        inner = inner._replace(covers=(*inner.covers, (placed, matrix)))
    looks = blur_of(sheet, placed) + masks_of(sheet, placed, matrix, inner.view)
    shadows = shadows_of(sheet, placed, parent.matrix)
    is_only_moved = placed.matrix[:4] == IDENTITY[:4] and not (looks or shadows) and isinstance(layer, Shape | Text)
    if is_only_moved and not placed.children:
        return content(sheet, placed, placed.bounds, inner)
    parts = content(sheet, placed, placed.box, inner)
    if parts and (isinstance(layer, Container) or len(parts) > 1):
        parts = [node("g", *parts)]
    looks.append({"transform": transform(placed.matrix)})
    for look in looks + shadows if parts else ():
        is_taken = any(value and name in parts[0].attrib for name, value in look.items())
        is_late = "filter" in look and bool({"mask", "clip-path", "transform"} & set(parts[0].attrib))
        parts = [given(node("g", *parts) if is_taken or is_late else parts[0], look)]
    return parts


def figure(placed: Placed, box: Box) -> Element:
    """A layer's outline as the plainest element that draws it."""
    form, radius = getattr(placed.layer, "form", "rectangle"), getattr(placed.layer, "radius", (0,))
    stroke = getattr(placed.layer, "stroke", None)
    if box.area and not (stroke and any(stroke.dash) and (form == "ellipse" or any(radius))):
        if form == "ellipse":
            return node("ellipse", cx=box.center[0], cy=box.center[1], rx=box.width / 2, ry=box.height / 2)
        if form == "rectangle" and len(set(radius)) == 1:
            return node("rect", **box._asdict(), rx=min(radius[0], box.width / 2, box.height / 2) or None)
    return path_node(transformed(layer_path(placed), translation(box.x, box.y)))


def content(sheet: Sheet, placed: Placed, box: Box, inner: Parent) -> list[Element]:
    layer = placed.layer
    if isinstance(layer, Shape):
        return drawn(sheet, figure(placed, box), box, layer.fill, layer.stroke)
    if isinstance(layer, Text) and placed.text:
        return text_nodes(sheet, layer, placed.text, box)
    if isinstance(layer, Image):
        return image_nodes(sheet, layer, placed, inner) + drawn(sheet, figure(placed, box), box, None, layer.stroke)
    if not isinstance(layer, Frame):
        return list(layer_nodes(sheet, placed.children, inner))
    edge = figure(placed, box)
    parts = drawn(sheet, edge, box, layer.fill, None)
    if not layer.clip:
        parts += layer_nodes(sheet, placed.children, inner)
    else:
        # A clip isolates its content in SVG, so blending works only against an opaque fill inside it.
        is_backed = traits.is_isolated(placed) or (isinstance(layer.fill, Color) and layer.fill.alpha == 1)
        inner = inner.within_outline(placed, inner.matrix)._replace(blends=inner.blends if is_backed else traits.NORMAL)
        parts = [node("g", *parts, *layer_nodes(sheet, placed.children, inner), clip_path=clip_of(sheet, edge))]
    return parts + drawn(sheet, edge, box, None, layer.stroke)


def image_nodes(sheet: Sheet, layer: Image, placed: Placed, inner: Parent) -> list[Element]:
    if not (shown := shown_box(layer, placed.box)).area:
        return []
    image, box = shown_picture(layer, placed.box, sheet.scale * inner.matrix.scale)
    inner = inner.within_outline(placed, inner.matrix) if any(layer.radius) else inner
    parts = visible_picture(sheet, image, box, inner.matrix, inner, is_photo(placed))
    for part in parts:
        if any(layer.radius) or not shown.grown(0.02).contains(box):
            edge = figure(placed, placed.box) if any(layer.radius) else node("rect", **shown._asdict())
            part.set("clip-path", clip_of(sheet, edge))
        if not layer.smooth:
            given(part, {"image-rendering": "optimizeSpeed", "style": "image-rendering:pixelated"})
    return parts
