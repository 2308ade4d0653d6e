"""Writing a page as a layered PSD: 8 bits, sRGB, and no metadata but its resolution."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image as Pillow
from PIL import ImageCms
from psd_tools.constants import BlendMode, ColorMode, Compression, Resource, SectionDivider
from psd_tools.psd import PSD
from psd_tools.psd import layer_and_mask as parts
from psd_tools.psd.header import FileHeader
from psd_tools.psd.image_resources import ImageResource, ImageResources
from psd_tools.psd.tagged_blocks import TaggedBlock, TaggedBlocks

from design_tools.document.geometry import Box
from design_tools.document.layers import Group
from design_tools.formats.exporting import legal, note_layers
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.job import Export
from design_tools.formats.psd.descriptors import BLENDS, PASS_THROUGH
from design_tools.formats.psd.read_layers import LOCK_ALL
from design_tools.formats.psd.reader import LEAST_PRINT_DPI
from design_tools.formats.psd.source import ALPHA, MASK
from design_tools.formats.psd.write_layers import Canvas, Record, page_records
from design_tools.layout.pages import lay_out
from design_tools.limits import MAX_PIXELS, within
from design_tools.render.page import render_page
from design_tools.render.surface import Patch, Plane, to_pillow

LONGEST_SIDE, MOST_RECORDS, LARGEST_FILE = 30_000, 8_000, 2**31 - 1  # Photoshop's limits


def write(job: Export) -> bytes:
    page = job.pages[0]
    is_own_size = not (job.width or job.ppi) and job.doc.dpi >= LEAST_PRINT_DPI
    scale = 1 if is_own_size else job.scale(page)
    width, height = max(1, round(page.width * scale)), max(1, round(page.height * scale))
    within(max(width, height), LONGEST_SIDE, "pixels along a PSD's side")
    within(width * height, MAX_PIXELS, "pixels")
    canvas = Canvas(job, with_glass_apart(lay_out(job.doc, page)), scale, Box(0, 0, width, height))
    within(count := sum(1 for _ in canvas.page.walk(hidden=True)), MOST_RECORDS, "layers for a PSD")
    merged = to_pillow(render_page(canvas.page, scale))
    records, channels, size = parts.LayerRecords(), parts.ChannelImageData(), 0
    for number, (record, data) in enumerate(stored(page_records(canvas)), 1):
        job.progress(min(number, count), count)
        record.tagged_blocks.set_data(b"lyid", number)
        records.append(record)
        channels.append(data)
        within(size := size + sum(len(channel.data) for channel in data), LARGEST_FILE, "bytes for a PSD")
    header = FileHeader(channels=len(merged.mode), width=width, height=height, depth=8, color_mode=ColorMode.RGB)
    signed_count = -len(records) if merged.mode == "RGBA" else len(records)  # negative: the fourth channel is alpha
    layers = parts.LayerAndMaskInformation(
        parts.LayerInfo(signed_count, records, channels), parts.GlobalLayerMaskInfo(), TaggedBlocks()
    )
    file = PSD(header, image_resources=resources(job.doc.dpi * scale), layer_and_mask_information=layers)
    file.image_data.compression = Compression.RLE
    file.image_data.set_data([band.tobytes() for band in on_white(merged).split()], header)
    file.write(output := io.BytesIO())
    note_layers(job, canvas.rasterised, "Photoshop has no settings for these, so they are pixels")
    note_layers(job, canvas.fragile, "editing these in Photoshop loses their gradient, alphas, stroke, list or tabs")
    return output.getvalue()


def on_white(image: Pillow.Image) -> Pillow.Image:
    """A merged picture is stored over white, beside its alpha."""
    if image.mode != "RGBA":
        return image
    flat = Pillow.alpha_composite(Pillow.new("RGBA", image.size, "white"), image)
    flat.putalpha(image.getchannel("A"))
    return flat


def resources(ppi: float) -> Any:
    resolution = struct.pack(">IHH", min(round(ppi * 0x10000), 2**31 - 1), 1, 1) * 2
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    result = ImageResources.new()
    for key, data in ((Resource.RESOLUTION_INFO, resolution), (Resource.ICC_PROFILE, profile)):
        result[key] = ImageResource(key=key, data=data)
    return result


def stored(records: list[Record]) -> Iterator[tuple[Any, Any]]:
    for record in records:
        if record.children is not None:
            end = struct.pack(">I", SectionDivider.BOUNDING_SECTION_DIVIDER)
            yield one_record(Record(Group(name="</Layer group>"), blocks={"lsct": end}))
            yield from stored(record.children)
            mode = PASS_THROUGH if record.passes_through else BLENDS[record.layer.blend][0]
            record.blocks["lsct"] = struct.pack(">I4s4s", SectionDivider.OPEN_FOLDER, b"8BIM", mode)
        yield one_record(record)


def planes_of(patch: Patch | None, ink: float) -> tuple[Box, dict[int, Plane]]:
    """Straight colours, without clear margins, and with nothing hidden where they are clear."""
    image = to_pillow(patch.pixels).convert("RGBA") if patch and patch.pixels.size else None
    if not (patch and image and (found := image.getchannel("A").getbbox())):
        return Box(0, 0, 0, 0), dict.fromkeys((ALPHA, 0, 1, 2), np.zeros((0, 0), np.uint8))
    *colors, alpha = (image := image.crop(found)).split()
    alpha = alpha.point(lambda level: min(255, round(level / max(ink, 1 / 255))))
    planes = {ALPHA: np.asarray(alpha)} | {number: np.asarray(band) for number, band in enumerate(colors)}
    return Box(patch.x + found[0], patch.y + found[1], *image.size), planes


def one_record(record: Record) -> tuple[Any, Any]:
    layer, name, (box, planes) = record.layer, legal(record.layer.name)[:255], planes_of(record.pixels, record.ink)
    result: Any = parts.LayerRecord(
        *edges(box),
        blend_mode=BlendMode(BLENDS[layer.blend][0]),
        opacity=round(255 * layer.opacity),
        clipping=int(layer.clipped),
        flags=parts.LayerFlags(
            visible=layer.visible, pixel_data_irrelevant=bool(record.blocks.keys() - {"TySh", "lfx2", "lmfx"})
        ),
        name=name.encode("ascii", "replace").decode()[:31],
    )
    for key, data in record.blocks.items():
        result.tagged_blocks[key.encode()] = TaggedBlock(key=key.encode(), data=data)
    result.tagged_blocks.set_data(b"luni", name)
    result.tagged_blocks.set_data(b"iOpa", round(255 * layer.fill_opacity * (1 if record.masks_ink else record.ink)))
    result.tagged_blocks.set_data(b"lspf", LOCK_ALL * layer.locked)
    if record.mask:
        result.mask_data, planes[MASK] = parts.MaskData(*edges(record.mask.box)), record.mask.pixels
    channels = parts.ChannelDataList()
    for number, plane in planes.items():
        channel = parts.ChannelData(Compression.RLE if plane.size else Compression.RAW)
        if plane.size:
            channel.set_data(plane.tobytes(), plane.shape[1], plane.shape[0], 8)
        channels.append(channel)
        result.channel_info.append(parts.ChannelInfo(number, len(channel.data) + 2))
    return result, channels


def edges(box: Box) -> tuple[int, int, int, int]:
    return int(box.y), int(box.x), int(box.bottom), int(box.right)
