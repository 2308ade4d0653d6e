"""The flattened drawing tree as SVG elements."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np
from PIL import Image as Pillow

from design_tools.document.geometry import IDENTITY, Box, Matrix, translation
from design_tools.document.layers import Container, Image, Shape, Text
from design_tools.drawing.tree import Glyphs, Group, Path, Picture
from design_tools.formats.exporting import is_photo, legal
from design_tools.formats.flattening.items import Clip, Clipped, Item, Live, Raster, Where
from design_tools.formats.flattening.rasters import pixels_of
from design_tools.formats.svg.sheet import Sheet, given, node
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.write_looks import filters_of, masks_of, shadows_of
from design_tools.formats.svg.write_paints import clip_of, drawn, path_node, transform
from design_tools.formats.svg.write_text import text_nodes
from design_tools.layout.placed import Placed
from design_tools.render.images import shown_box, shown_picture
from design_tools.render.masks import mask_coverage
from design_tools.render.paths import layer_path
from design_tools.render.surface import to_pillow
from design_tools.vector.outlines import transformed

KEPT_MARGIN = 3  # pixels beyond a mask, so that its edge still has something to smooth


def item_nodes(sheet: Sheet, items: tuple[Item, ...], around: Where, box: Box) -> Iterator[Element]:
    """`box` is that of the group that holds them, moved to where its marks are written."""
    for item in items:
        match item:
            case Live():
                behind = patch_nodes(sheet, item.behind) if item.behind else []
                yield from named(sheet, item.group, behind + live_nodes(sheet, item))
            case Raster():
                yield from named(sheet, item.group, patch_nodes(sheet, item), is_mixed=item.part == "in place")
            case Clipped():
                base = item.clip.placed
                edge = figure(base, base.box) if item.clip.by == "outline" else path_node(item.clip.path)
                edge = given(edge, {"transform": transform(base.matrix)})
                yield node("g", *item_nodes(sheet, item.items, around, box), clip_path=clip_of(sheet, edge))
            case Path():
                yield from drawn(sheet, figure(item.placed, box), box, item.fill, item.stroke)
            case Glyphs():
                yield from text_nodes(sheet, item.layer, item.block, box)
            case Picture():
                yield from image_nodes(sheet, item.layer, item.placed, around)
            case _:
                assert_never(item)


def named(sheet: Sheet, group: Group, parts: list[Element], is_mixed: bool = False) -> Iterator[Element]:
    """One element for a layer. `is_mixed` says that its parts show its opacity and blend already."""
    if not parts:
        return
    layer = group.layer
    element = (
        parts[0] if len(parts) == 1 and not {"id", "style", "opacity"} & set(parts[0].attrib) else node("g", *parts)
    )
    name, attributes = sheet.new_id(layer.name or layer.type), dict(element.attrib)
    element.attrib.clear()
    given(element, {"id": name, "data-name": layer.name if layer.name not in ("", name) else None})
    element.attrib.update(attributes)
    if not is_mixed:
        isolates = isinstance(layer, Container) and layer.isolated and group.children_read_backdrop
        css = f"mix-blend-mode:{group.blend}" if group.blend != "normal" else "isolation:isolate" if isolates else None
        given(element, {"opacity": group.opacity if group.opacity < 1 else None, "style": css})
    if layer.alt:
        element.insert(0, description := node("desc"))
        description.text = legal(layer.alt)
    yield element


def patch_nodes(sheet: Sheet, raster: Raster) -> list[Element]:
    layer, (patch, grid) = raster.group.layer, pixels_of(raster, sheet.page, sheet.scale)
    if patch is None:
        return []
    if raster.part == "behind":
        sheet.rasterised.append(f"effects of {layer.name!r}")
    elif not isinstance(layer, Image):
        sheet.rasterised.append(repr(layer.name))
    box = grid.inverse().box(patch.box)
    pictures = visible_picture(sheet, to_pillow(patch.pixels), box, IDENTITY, raster.where, is_photo(layer))
    return [given(picture, {"transform": transform(raster.where.parent.inverse())}) for picture in pictures]


def visible_picture(
    sheet: Sheet, image: Pillow.Image, box: Box, matrix: Matrix, where: Where, photo: bool
) -> list[Element]:
    """Without the pixels that the page's edge, a frame or a mask hides. `matrix` takes `box` to the page."""
    onto_box = Matrix(box.width / image.width, 0, 0, box.height / image.height, box.x, box.y)
    from_page, whole = (matrix @ onto_box).inverse(), Box(0, 0, *image.size)
    x, y, wide, tall = from_page.box(where.view).grown(1).overlap(whole).whole_pixels()
    shown = np.zeros(image.size[::-1], bool)
    shown[y : y + tall, x : x + wide] = True
    for clip in where.clips:
        shown &= mask_coverage(clip.masked, from_page @ clip.matrix, whole) > 0
    if not shown.all():
        import cv2

        keep = Pillow.fromarray(cv2.dilate(shown * np.uint8(255), np.ones((2 * KEPT_MARGIN + 1,) * 2, np.uint8)))
        if not (crop := keep.getbbox()):
            return []
        image = Pillow.composite(image, Pillow.new(image.mode, image.size), keep).crop(crop)
        box = onto_box.box(Box(crop[0], crop[1], *image.size))
    return [sheet.picture(image, box, photo)]


def live_nodes(sheet: Sheet, live: Live) -> list[Element]:
    placed, layer = live.group.placed, live.group.layer
    looks = filters_of(sheet, live.group) + masks_of(sheet, placed, live.where.matrix, live.inner.view)
    shadows = shadows_of(sheet, placed, live.effects, live.where.parent)
    is_only_moved = placed.matrix[:4] == IDENTITY[:4] and not (looks or shadows) and isinstance(layer, Shape | Text)
    if is_only_moved and not placed.children:
        return content(sheet, live, placed.bounds)
    parts = content(sheet, live, placed.box)
    if parts and (isinstance(layer, Container) or len(parts) > 1):
        parts = [node("g", *parts)]
    looks.append({"transform": transform(placed.matrix)})
    for look in looks + shadows if parts else ():
        is_taken = any(value and name in parts[0].attrib for name, value in look.items())
        later = {"transform", "mask", "clip-path"} if "filter" in look else {"transform"} - set(look)
        is_late = bool(later & set(parts[0].attrib))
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


def content(sheet: Sheet, live: Live, box: Box) -> list[Element]:
    # A clip isolates what is inside it, so the fill goes inside too, for the children to blend with.
    parts = list(item_nodes(sheet, live.under + live.children, live.inner, box))
    if live.group.clip:
        parts = [node("g", *parts, clip_path=clip_of(sheet, figure(live.group.placed, box)))]
    return [*parts, *item_nodes(sheet, live.over, live.inner, box)]


def image_nodes(sheet: Sheet, layer: Image, placed: Placed, inner: Where) -> list[Element]:
    if not (shown := shown_box(layer, placed.box)).area:
        return []
    image, box = shown_picture(layer, placed.box, sheet.scale * inner.matrix.scale)
    inner = inner.within(Clip(placed, inner.matrix)) if any(layer.radius) else inner
    parts = visible_picture(sheet, image, box, inner.matrix, inner, is_photo(layer))
    for part in parts:
        if any(layer.radius) or not shown.grown(0.02).contains(box):
            edge = figure(placed, placed.box) if any(layer.radius) else node("rect", **shown._asdict())
            part.set("clip-path", clip_of(sheet, edge))
        if not layer.smooth:
            given(part, {"image-rendering": "optimizeSpeed", "style": "image-rendering:pixelated"})
    return parts
