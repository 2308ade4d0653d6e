"""The flattened drawing tree as shapes, pictures, text boxes and groups."""

import json
from collections.abc import Iterator
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from design_tools.document.effects import Effect
from design_tools.document.geometry import IDENTITY, Box, Outline, scaling, translation, union
from design_tools.document.layers import Container, Image, Layer, Shape, Text
from design_tools.drawing.lowering import lower_all
from design_tools.drawing.tree import Glyphs, Path, Picture
from design_tools.formats.exporting import is_photo
from design_tools.formats.flattening.flatten import items_of
from design_tools.formats.flattening.items import Clipped, Item, Live, Raster, Where
from design_tools.formats.flattening.rasters import pixels_of
from design_tools.formats.pptx import drawing
from design_tools.formats.pptx.abilities import PptxAbilities, centred, is_cut, needs_new_outline
from design_tools.formats.pptx.drawing import Element, Slide, placement, preset, tag
from design_tools.formats.pptx.labels import take_words
from design_tools.formats.pptx.tables import table_of
from design_tools.formats.pptx.terms import WHOLE
from design_tools.formats.pptx.text import text_boxes
from design_tools.formats.rebuilding.proof import trimmed
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.layout.placed import Placed
from design_tools.pixels.planes import masked
from design_tools.render.extent import ink_box
from design_tools.render.glyphs import merged
from design_tools.render.images import shown_box, shown_picture
from design_tools.render.masks import mask_coverage
from design_tools.render.paths import layer_path
from design_tools.render.surface import cropped, to_pillow
from design_tools.vector.booleans import combined
from design_tools.vector.outlines import outline_in, segments_of, tight_box, transformed

VERBS = {"M": "a:moveTo", "L": "a:lnTo", "Q": "a:quadBezTo", "C": "a:cubicBezTo", "Z": "a:close"}
Effects = tuple[Effect, ...]


class Drawn(NamedTuple):
    element: Element
    bounds: Box  # on the page
    stands_alone: bool = False  # PowerPoint groups neither placeholders nor tables


def drawn_items(slide: Slide, items: tuple[Item, ...], around: Where, effects: Effects = ()) -> list[Drawn]:
    """`around` and `effects` are those of the group that holds them."""
    drawn: list[Drawn] = []
    for item in items:
        match item:
            case Live():
                drawn += group(slide, item)
            case Raster():
                drawn += flat(slide, item)
            case Clipped():
                raise ValueError("PowerPoint has no clip paths")
            case Path():
                drawn.append(shape(slide, item, around, effects))
            case Glyphs():
                drawn += text(slide, item, around, effects)
            case Picture():
                drawn.append(picture(slide, item, around, effects))
            case _:
                assert_never(item)
    return drawn


def group(slide: Slide, live: Live) -> list[Drawn]:
    layer, where = live.group.layer, live.where
    if layer.id not in slide.holders and not ink_box(live.group.placed, where.matrix).overlap(where.view).area:
        return []
    if native := ready_made(slide, live):
        under, over = (drawn_items(slide, items, where, live.effects) for items in (live.under, live.over))
        return [*(flat(slide, live.behind) if live.behind else ()), *under, native, *over]
    drawn = drawn_items(slide, live.under + live.children + live.over, where, live.effects)
    drawn = grouped(slide, layer, drawn) if isinstance(layer, Container) else drawn
    return grouped(slide, layer, [*flat(slide, live.behind), *drawn]) if live.behind else drawn


def ready_made(slide: Slide, live: Live) -> Drawn | None:
    """A table or a chart, unless it is turned, faded or cut, or has a part that must be a picture."""
    placed, where = live.group.placed, live.where
    recipe, matrix = json.loads(getattr(placed.layer, "recipe", "") or "{}"), slide.device @ where.matrix
    if recipe.get("kind") not in ("table", "chart") or any(isinstance(item, Raster) for item in live.children):
        return None
    bounds = where.matrix.box(placed.box)
    if not (keeps_angles(matrix) and min(matrix.a, matrix.d) > 0.9999 * matrix.scale):
        return None
    if where.opacity < 1 or is_cut(bounds, where):
        return None
    if recipe["kind"] == "table":
        element = table_of(slide, placed, matrix, recipe["header"])
    else:
        from design_tools.formats.pptx.charts import chart_of  # openpyxl is slow to import

        element = chart_of(slide, placed, matrix)
    return None if element is None else Drawn(element, bounds, recipe["kind"] == "table")


def text(slide: Slide, mark: Glyphs, where: Where, effects: Effects) -> list[Drawn]:
    highlights = tuple(
        Placed(
            Shape(name=f"{mark.layer.name} highlight", fill=one.paint, radius=(one.radius,) * 4),
            Box(0, 0, *one.box[2:]),
            translation(*one.box[:2]),
        )
        for one in mark.block.decorations
        if one.box.height > mark.block.size / 3
    )
    bounds, device = where.matrix.box(mark.placed.box), slide.device @ where.matrix
    boxes = [
        Drawn(box, bounds, mark.layer.id in slide.holders)
        for box in text_boxes(slide, mark, device, where.opacity, effects)
    ]
    return drawn_items(slide, items_of(lower_all(highlights), PptxAbilities(slide.device), where), where) + boxes


def grouped(slide: Slide, layer: Layer, drawn: list[Drawn]) -> list[Drawn]:
    if not drawn or any(one.stands_alone for one in drawn):
        return drawn
    bounds = union(one.bounds for one in drawn)
    if len(drawn) == 2 and take_words(shape := drawn[0].element, drawn[1].element):
        shape[0][0] = slide.label(layer)
        return [Drawn(shape, drawn[0].bounds)]
    where = placement(bounds, slide.device)
    where.extend([tag("a:chOff", **where[0].attrib), tag("a:chExt", **where[1].attrib)])
    about = tag("p:nvGrpSpPr", slide.label(layer), tag("p:cNvGrpSpPr"), tag("p:nvPr"))
    return [Drawn(tag("p:grpSp", about, tag("p:grpSpPr", where), *(one.element for one in drawn)), bounds)]


def shape(slide: Slide, mark: Path, where: Where, effects: Effects) -> Drawn:
    placed, layer, matrix = mark.placed, mark.placed.layer, where.matrix
    if needs_new_outline(placed, where):
        path = transformed(layer_path(placed), matrix)
        for clip in where.clips:
            path = combined(path, transformed(clip.path, clip.matrix), "intersect")
        box = tight_box(path)
        placed = Placed(replace(layer, form=outline_in(path, box)), Box(0, 0, box.width, box.height), IDENTITY)
        matrix = translation(box.x, box.y)
    placed = (mark.stroke and centred(placed, mark.stroke)) or placed
    device = slide.device @ matrix
    fill = drawing.fill_of(slide, layer.name, mark.fill, placed.box, matrix.scale, where.opacity)
    line = drawing.line_of(mark.stroke, placed.box, device.scale, where.opacity)
    looks = geometry(placed), fill, line, drawing.shadow_of(effects, device.scale)
    element = drawing.shape_element(slide.label(layer), placement(placed.box, device), *looks)
    return Drawn(element, matrix.box(placed.box))


def geometry(placed: Placed) -> Element:
    layer, box = placed.layer, placed.box
    form, radius = getattr(layer, "form", "rectangle"), getattr(layer, "radius", (0,))
    if form == "ellipse":
        return preset("ellipse")
    if form == "rectangle" and len(set(radius)) == 1:
        return (
            preset("roundRect", min(0.5, radius[0] / (min(box.width, box.height) or 1)))
            if radius[0]
            else preset("rect")
        )
    path, fine = layer_path(placed), WHOLE / max(box.width, box.height, 1e-6)
    if isinstance(form, Outline) and not form.even_odd and getattr(layer, "fill", None) and not path.isConvex():
        path = merged(path)  # PowerPoint fills by the even-odd rule
    steps = (
        tag(VERBS[verb], *(tag("a:pt", x=(x - box.x) * fine, y=(y - box.y) * fine) for x, y in points))
        for verb, points in segments_of(path)
    )
    outline = tag("a:path", *steps, w=max(1, box.width * fine), h=max(1, box.height * fine))
    lists = (tag(f"a:{name}Lst") for name in ("av", "gd", "ah", "cxn"))
    return tag("a:custGeom", *lists, tag("a:rect", l="0", t="0", r="r", b="b"), tag("a:pathLst", outline))


def picture(slide: Slide, mark: Picture, where: Where, effects: Effects) -> Drawn:
    """With none of the pixels that its crop or the slide's edge hides."""
    layer, placed = mark.layer, mark.placed
    shown = shown_box(layer, placed.box).overlap(where.matrix.inverse().box(where.view))
    image, box = shown_picture(layer, placed.box, slide.scale * where.matrix.scale)
    onto_image = scaling(image.width / box.width, image.height / box.height) @ translation(-box.x, -box.y)
    x, y, wide, tall = onto_image.box(shown).overlap(Box(0, 0, *image.size)).whole_pixels()
    image, device = image.crop((x, y, x + max(1, wide), y + max(1, tall))), slide.device @ where.matrix
    fill = slide.blip(image, where.opacity, is_photo(layer))
    element = picture_element(
        slide.label(layer), fill, placement(shown, device), drawing.shadow_of(effects, device.scale)
    )
    return Drawn(element, where.matrix.box(shown))


def picture_element(label: Element, fill: list[Element], where: Element, shadow: Element | None = None) -> Element:
    about = tag("p:nvPicPr", label, tag("p:cNvPicPr", tag("a:picLocks", noChangeAspect=1)), tag("p:nvPr"))
    return tag("p:pic", about, tag("p:blipFill", *fill), tag("p:spPr", where, preset("rect"), shadow))


def flat(slide: Slide, raster: Raster) -> Iterator[Drawn]:
    placed, layer, is_effects = raster.group.placed, raster.group.layer, raster.part == "behind"
    clips, opacity = ((), 1.0) if raster.part == "in place" else (raster.where.clips, raster.where.opacity)
    patch, fine = pixels_of(raster, slide.page, slide.scale)
    if not patch or not (patch := cropped(patch, fine.box(slide.page.page.trim_box))).pixels.size:
        return
    pixels = patch.pixels
    for clip in clips:
        pixels = masked(pixels, mask_coverage(clip.masked, fine @ clip.matrix, patch.box))
    if not (cutting := trimmed(to_pillow(pixels).convert("RGBA"), fine.inverse().box(patch.box))):
        return
    if is_effects or not isinstance(layer, Image):
        slide.rasterised.append("effects of " * is_effects + repr(layer.name))
    image, box = cutting
    image = image.convert("RGB") if image.getchannel("A").getextrema()[0] == 255 else image
    named = replace(layer, name=f"{layer.name} effects", alt="") if is_effects else layer
    label = slide.label(named, "" if is_effects else words_of(placed))
    yield Drawn(picture_element(label, slide.blip(image, opacity, is_photo(layer)), placement(box, slide.device)), box)


def words_of(placed: Placed) -> str:
    if placed.text:
        return " ".join(line.text.strip() for line in placed.text.lines)
    return placed.layer.text if isinstance(placed.layer, Text) else ""
