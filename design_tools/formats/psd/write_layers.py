"""Layers as Photoshop's records, bottom first. Each has its pixels too, so that any program can show it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace
from psd_tools.psd.descriptor import DescriptorBlock

from design_tools.document.color import WHITE, Color
from design_tools.document.effects import BackdropBlur, OutlineEffect
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, union
from design_tools.document.layers import Adjustment, Container, Frame, Image, Layer, Shape, Text
from design_tools.formats.exporting import frame_parts, within_outline
from design_tools.formats.job import Export
from design_tools.formats.psd.descriptors import described
from design_tools.formats.psd.write_adjustments import adjustment_blocks
from design_tools.formats.psd.write_paints import alpha_of, color_of, effect_settings, shape_blocks, style_blocks
from design_tools.formats.psd.write_text import changes_when_edited, families_in, is_settable, type_block
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.pixels.blending import NEUTRAL
from design_tools.pixels.planes import times
from design_tools.render import traits
from design_tools.render.coats import as_stacked
from design_tools.render.compositor import render_layer
from design_tools.render.extent import ink_box
from design_tools.render.flattening import render_behind, render_in_place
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

    def drawn(self, placed: Placed, matrix: Matrix, **fields: Any) -> Patch | None:
        patch = render_layer(replace(placed, layer=replace(placed.layer, **fields)), matrix, self.view)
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


def records_of(canvas: Canvas, layers: tuple[Placed, ...] | list[Placed], parent: Matrix) -> list[Record]:
    records: list[Record] = []
    has_base = False
    for placed in layers:
        if placed.layer.clipped and not has_base:
            placed = replace(placed, layer=replace(placed.layer, clipped=False))
        if not placed.layer.clipped:
            has_base = not isinstance(placed.layer, Adjustment)
        records += layer_records(canvas, placed, parent @ placed.matrix)
    return records


def layer_records(canvas: Canvas, placed: Placed, matrix: Matrix) -> Iterator[Record]:
    layer = placed.layer
    if isinstance(layer, Adjustment):
        blocks = adjustment_blocks(layer.filters)
        area = placed if layer.width is None and layer.height is None else within_outline(placed)
        yield Record(layer, None, canvas.mask(area, matrix, canvas.box), blocks) if blocks else in_place(canvas, layer)
        return
    if any(isinstance(effect, BackdropBlur) for effect in layer.effects) and layer.visible:
        yield in_place(canvas, layer)
        return
    extent = matrix.box(placed.box)
    settings = {effect: effect_settings(effect, placed, matrix, extent) for effect in layer.effects}
    foreign = tuple(effect for effect in layer.effects if not settings[effect])
    style = style_blocks([one for one in map(settings.get, as_stacked(layer.effects)) if one])
    if style is None or floods(layer) or not all(isinstance(effect, traits.BEHIND) for effect in foreign):
        canvas.rasterised.append(repr(layer.name))
        yield Record(replace(layer, fill_opacity=1), canvas.drawn(placed, matrix))
        return
    if foreign:
        canvas.rasterised.append(f"effects of {layer.name!r}")
        behind = render_behind(replace(placed, layer=replace(layer, effects=foreign)), matrix, canvas.box)
        yield Record(replace(layer, name=f"{layer.name} effects", blend=foreign[0].blend, fill_opacity=1), behind)
    record = content(canvas, placed, matrix)
    record.blocks |= style
    yield record


def floods(layer: Layer) -> bool:
    """Photoshop takes every partly clear pixel for an edge, so its inner stroke would cover a translucent fill."""
    outlines = [effect for effect in layer.effects if isinstance(effect, OutlineEffect) and not effect.traced]
    return any(outline.position != "outside" for outline in outlines) and ink_of(layer) < 1


def ink_of(layer: Layer) -> float:
    if isinstance(layer, Text) and not layer.saved:
        return max((alpha_of(span.style.fill) for span in layer.runs()), default=1)
    return alpha_of(layer.fill) if isinstance(layer, Shape) else 1


def in_place(canvas: Canvas, layer: Layer) -> Record:
    canvas.rasterised.append(repr(layer.name))
    patch = render_in_place(canvas.page, layer.id, canvas.scale, canvas.page.page.trim_box)
    return Record(replace(layer, opacity=1, fill_opacity=1, blend="normal"), patch)


def content(canvas: Canvas, placed: Placed, matrix: Matrix) -> Record:
    layer, is_changed = placed.layer, bool(placed.layer.filters or placed.layer.distortion)
    if isinstance(layer, Container) and not is_changed:
        return group(canvas, placed, matrix)
    if layer.distortion:  # its masks bend with it
        record = Record(layer, canvas.drawn(placed, matrix, effects=(), fill_opacity=1))
    else:
        pixels = canvas.drawn(placed, matrix, effects=(), fill_opacity=1, masks=())
        record = Record(layer, pixels, canvas.mask(placed, matrix, pixels and pixels.box))
    blocks = None
    if isinstance(layer, Shape) and not is_changed:
        blocks = shape_blocks(layer, placed, matrix, canvas.box)
    elif isinstance(layer, Text) and is_settable(layer) and not is_changed:
        block = placed.text or typeset(layer, placed.box.width if layer.width else None, None, canvas.job.doc.fonts)
        box = placed.box if placed.text or layer.width else Box(0, 0, block.width, block.height)
        blocks = {"TySh": type_block(layer, block, box, matrix, canvas.job.doc.fonts)} if block.lines else {}
        canvas.job.fonts += families_in(layer, canvas.job.doc.fonts)
        canvas.fragile += [repr(layer.name)] * changes_when_edited(layer)
    if blocks is None and (is_changed or not isinstance(layer, Image)):
        canvas.rasterised.append(f"filters of {layer.name!r}" if isinstance(layer, Image) else repr(layer.name))
    record.blocks, record.ink = blocks or {}, ink_of(layer) if blocks else 1
    if record.ink < 1 and (layer.effects or layer.blend in (*NEUTRAL, "hard-mix")):
        # Fill opacity would leave its effects at full strength, and means something else in these modes.
        area = union([canvas.box, record.pixels.box] if record.pixels else [canvas.box])
        x, y, _, _ = area.whole_pixels()
        record.mask, record.masks_ink = Patch(times(mask_coverage(placed, matrix, area), record.ink), x, y), True
    return record


def group(canvas: Canvas, placed: Placed, matrix: Matrix) -> Record:
    layer, (ground, edge) = placed.layer, frame_parts(placed)
    inside, masked = list(placed.children), placed
    if isinstance(layer, Frame) and layer.clip and edge:  # its stroke is not clipped
        inner = Frame(id=f"{layer.id}inside", name=f"{layer.name} contents", radius=layer.radius, clip=True)
        inside = [Placed(inner, placed.box, IDENTITY, placed.children)]
    elif isinstance(layer, Frame) and layer.clip:
        masked = within_outline(placed)
    children = [record for part in (ground, inside, edge) for record in records_of(canvas, part, matrix)]
    mask = canvas.mask(masked, matrix, canvas.box)
    return Record(layer, None, mask, children=children, passes_through=not traits.is_isolated(placed))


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
