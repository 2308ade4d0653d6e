"""Layers as Photoshop's records, bottom first. Each has its pixels too, so that any program can show it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, assert_never

from msgspec.structs import replace
from psd_tools.psd.descriptor import DescriptorBlock

from design_tools.document.color import WHITE, Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, union
from design_tools.document.layers import Adjustment, Frame, Group, Image, Layer, Shape, Text
from design_tools.drawing import traits
from design_tools.drawing.lowering import lower
from design_tools.drawing.tree import Glyphs, Path, Picture
from design_tools.formats.exporting import within_outline
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.items import Clipped, Item, Live, Raster
from design_tools.formats.flattening.rasters import render_alone, render_in_place
from design_tools.formats.job import Export
from design_tools.formats.psd.descriptors import described
from design_tools.formats.psd.write_abilities import PsdAbilities, ink_of, style_of
from design_tools.formats.psd.write_adjustments import adjustment_blocks
from design_tools.formats.psd.write_paints import alpha_of, color_of, shape_blocks
from design_tools.formats.psd.write_text import changes_when_edited, families_in, type_block
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.pixels.blending import NEUTRAL
from design_tools.pixels.planes import times
from design_tools.render.extent import ink_box
from design_tools.render.masks import mask_coverage
from design_tools.render.surface import Patch, cropped
from design_tools.text.typeset import typeset

KEPT_BEYOND = 0.5  # how far outside the canvas pixels are kept, as a share of its shorter side


@dataclass
class Record:
    layer: Layer  # for its name and how it is mixed
    pixels: Patch | None = None
    mask: Patch | None = None  # one plane
    blocks: dict[str, Any] = field(default_factory=dict)
    children: list["Record"] | None = None
    passes_through: bool = False
    ink: float = 1  # the alpha of its one colour, which Photoshop keeps as fill opacity
    masks_ink: bool = False  # the mask holds that alpha instead


@dataclass
class Canvas:
    job: Export
    page: PlacedPage
    scale: float
    box: Box
    rasterised: list[str] = field(default_factory=list)
    fragile: list[str] = field(default_factory=list)  # type layers that Photoshop would set differently

    @property
    def device(self) -> Matrix:
        return scaling(self.box.width / self.page.page.width, self.box.height / self.page.page.height)

    @property
    def view(self) -> Box:
        return Box(*self.box.grown(KEPT_BEYOND * min(self.box.width, self.box.height)).whole_pixels())

    def drawn(self, raster: Raster) -> Patch | None:
        patch = render_alone(raster, raster.where.matrix, self.view)
        return patch and cropped(patch, self.view)

    def mask(self, placed: Placed, matrix: Matrix, area: Box | None = None) -> Patch | None:
        area = (area or ink_box(placed, matrix)).overlap(self.view)
        if not placed.layer.masks:
            return None
        x, y, _, _ = area.whole_pixels()
        return Patch(mask_coverage(placed, matrix, area), x, y)


def page_records(canvas: Canvas) -> list[Record]:
    page, layers = canvas.page.page, canvas.page.children
    if page.background:
        layers = (Placed(Shape(name="Background", fill=page.background), page.trim_box, IDENTITY), *layers)
    if layers and all(map(is_artboard, layers)):
        return [artboard(canvas, placed) for placed in layers]
    return records_of(canvas, layers, canvas.device)


def records_of(canvas: Canvas, layers: tuple[Placed, ...], parent: Matrix) -> list[Record]:
    return item_records(canvas, flatten(layers, PsdAbilities(), canvas.view, parent))


def item_records(canvas: Canvas, items: tuple[Item, ...]) -> list[Record]:
    records: list[Record] = []
    for item in items:
        match item:
            case Live():
                records += live_records(canvas, item)
            case Raster():
                records.append(raster_record(canvas, item))
            case Clipped() | Path() | Glyphs() | Picture():
                raise ValueError("in a PSD, only a layer can clip or be drawn")
            case _:
                assert_never(item)
    return records


def layer_of(item: Live | Raster, **fields: Any) -> Layer:
    return replace(item.group.layer, clipped=item.where.is_clipped, **fields)


def raster_record(canvas: Canvas, raster: Raster) -> Record:
    layer = raster.group.layer
    canvas.rasterised.append(repr(layer.name))
    if raster.part != "in place":
        return Record(layer_of(raster, fill_opacity=1), canvas.drawn(raster))
    patch = render_in_place(canvas.page, layer.id, canvas.scale, canvas.page.page.trim_box)
    return Record(layer_of(raster, opacity=1, fill_opacity=1, blend="normal"), patch)


def live_records(canvas: Canvas, live: Live) -> Iterator[Record]:
    placed, layer, matrix = live.group.placed, layer_of(live), live.where.matrix
    if behind := live.behind:
        canvas.rasterised.append(f"effects of {layer.name!r}")
        effects = replace(layer, name=f"{layer.name} effects", blend=behind.group.effects[0].blend, fill_opacity=1)
        yield Record(effects, render_alone(behind, matrix, canvas.box))
    is_baked = any(isinstance(item, Raster) and item.part == "body" for item in live.under)
    match layer:
        case Adjustment():
            area = placed if layer.width is None and layer.height is None else within_outline(placed)
            yield Record(layer, None, canvas.mask(area, matrix, canvas.box), adjustment_blocks(layer.filters) or {})
            return
        case Group() | Frame() if not is_baked:
            record = group(canvas, live)
        case Group() | Frame() | Shape() | Text() | Image():
            record = content(canvas, live, is_baked)
        case _:
            assert_never(layer)
    record.blocks |= style_of(live.group, matrix) or {}
    yield record


def content(canvas: Canvas, live: Live, is_baked: bool) -> Record:
    placed, layer, matrix = live.group.placed, layer_of(live), live.where.matrix
    pixels = canvas.drawn(Raster(live.group, live.where, "body"))
    record = Record(layer, pixels, None if layer.distortion else canvas.mask(placed, matrix, pixels and pixels.box))
    blocks = None
    if isinstance(layer, Shape) and not is_baked:
        blocks = shape_blocks(layer, placed, matrix, canvas.box)
    elif isinstance(layer, Text) and not is_baked:
        block = placed.text or typeset(layer, placed.box.width if layer.width else None, None, canvas.job.doc.fonts)
        box = placed.box if placed.text or layer.width else Box(0, 0, block.width, block.height)
        blocks = {"TySh": type_block(layer, block, box, matrix, canvas.job.doc.fonts)} if block.lines else {}
        canvas.job.fonts += families_in(layer, canvas.job.doc.fonts)
        canvas.fragile += [repr(layer.name)] * changes_when_edited(layer)
    if blocks is None and (is_baked or not isinstance(layer, Image)):
        canvas.rasterised.append(f"filters of {layer.name!r}" if isinstance(layer, Image) else repr(layer.name))
    record.blocks, record.ink = blocks or {}, ink_of(layer) if blocks else 1
    if record.ink < 1 and (layer.effects or layer.blend in (*NEUTRAL, "hard-mix")):
        # Fill opacity would leave its effects at full strength, and means something else in these modes.
        area = union([canvas.box, record.pixels.box] if record.pixels else [canvas.box])
        x, y, _, _ = area.whole_pixels()
        record.mask, record.masks_ink = Patch(times(mask_coverage(placed, matrix, area), record.ink), x, y), True
    return record


def group(canvas: Canvas, live: Live) -> Record:
    placed, layer, matrix = live.group.placed, layer_of(live), live.where.matrix
    ground, inside, edge = (item_records(canvas, part) for part in (live.under, live.children, live.over))
    if isinstance(layer, Frame) and live.group.clip and edge:  # its stroke is not clipped
        inner = Frame(name=f"{layer.name} contents", radius=layer.radius)
        contents = Placed(inner, placed.box, IDENTITY, placed.children)
        mask = canvas.mask(within_outline(contents), matrix, canvas.box)
        inside = [Record(inner, None, mask, children=inside, passes_through=not lower(contents).is_isolated)]
    elif live.group.clip:
        placed = within_outline(placed)
    mask = canvas.mask(placed, matrix, canvas.box)
    return Record(layer, None, mask, children=ground + inside + edge, passes_through=not live.group.is_isolated)


def is_artboard(placed: Placed) -> bool:
    layer = placed.layer
    if not (isinstance(layer, Frame) and layer.clip and layer.isolated and placed.matrix[:4] == IDENTITY[:4]):
        return False
    is_plain = not (layer.stroke or any(layer.radius) or layer.masks or traits.is_reworked(layer))
    return is_plain and isinstance(layer.fill, Color | None) and alpha_of(layer.fill) == 1


def artboard(canvas: Canvas, placed: Placed) -> Record:
    fill, box = getattr(placed.layer, "fill", None), canvas.device.box(placed.bounds)
    sides = {"Top": box.y, "Left": box.x, "Btom": box.bottom, "Rght": box.right}
    settings: dict[str, Any] = {
        "class": "artboard",
        "artboardRect": {"class": "classFloatRect"} | {side: float(round(value)) for side, value in sides.items()},
        "guideIndeces": [],
        "artboardPresetName": "",
        "Clr": color_of(fill or WHITE),
        "artboardBackgroundType": 4 if fill else 3,
    }
    children = records_of(canvas, placed.children, canvas.device @ placed.matrix)
    return Record(placed.layer, blocks={"artb": described(settings, DescriptorBlock)}, children=children)
