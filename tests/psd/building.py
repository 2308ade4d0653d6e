"""Small Photoshop files in any colour mode and depth, made from records."""

import io
import struct

import numpy as np
from psd_tools.constants import BlendMode, ColorMode, Compression
from psd_tools.psd import PSD
from psd_tools.psd import layer_and_mask as parts
from psd_tools.psd.descriptor import DescriptorBlock2
from psd_tools.psd.header import FileHeader
from psd_tools.psd.image_resources import ImageResource, ImageResources
from psd_tools.psd.tagged_blocks import TaggedBlock, TaggedBlocks

from design_tools.formats.psd.descriptors import Choice, described, percent, pixels

SIDE = 32
WHOLE, MIDDLE = (0, 0, SIDE, SIDE), (8, 8, 16, 16)


def layer(name, color=(), box=WHOLE, alpha=255, blend="NORMAL", clipped=False, visible=True, **blocks):
    """Each channel is a number or an array, as stored. With no `alpha` it is a Background. A block is its bytes."""
    x, y, width, height = box if color else (0, 0, 0, 0)
    record = parts.LayerRecord(y, x, y + height, x + width, blend_mode=BlendMode[blend], clipping=clipped, name=name)
    record.flags.visible = visible
    for key, data in blocks.items():
        record.tagged_blocks[key.encode()] = TaggedBlock(key=key.encode(), data=data)
    planes = dict(enumerate(color)) | ({-1: alpha} if color and alpha is not None else {})
    return [(record, {number: np.broadcast_to(plane, (height, width)) for number, plane in planes.items()})]


def group(name, children, **blocks):
    opening = struct.pack(">I4s4s", 1, b"8BIM", b"pass")
    return layer("end", lsct=struct.pack(">I", 3)) + children + layer(name, lsct=opening, **blocks)


def switch(value):
    return bytes([value, 0, 0, 0])


def rgb(red, green, blue):
    return {"class": "RGBC", "Rd": float(red), "Grn": float(green), "Bl": float(blue)}


def effect(kind, color=(0, 0, 0), opacity=1, **settings):
    mixing = {"Md": Choice("BlnM", "Nrml"), "Opct": percent(opacity), "Clr": rgb(*color)}
    return {"class": kind, "enab": True, "present": True, **mixing, **settings}


def stroke(width, position="OutF", color=(255, 0, 0), **settings):
    kinds = {"Styl": Choice("FStl", position), "PntT": Choice("FrFl", "GrFl" if "Grad" in settings else "SClr")}
    return effect("FrFX", color, Sz=pixels(width), **kinds, **settings)


def style(**effects):
    block = described({"masterFXSwitch": True, "Scl": percent(1), **effects}, DescriptorBlock2)
    block.version = 0
    return block


def psd(layers, mode="RGB", depth=8, resources=None, merged=None):
    def stored(plane):
        return np.ascontiguousarray(plane, {8: "u1", 16: ">u2"}[depth]).tobytes()

    count, records, channels = len(layers[0][1].keys() - {-1}), parts.LayerRecords(), parts.ChannelImageData()
    for record, planes in layers:
        data = parts.ChannelDataList([parts.ChannelData(Compression.RAW, stored(one)) for one in planes.values()])
        record.channel_info = [parts.ChannelInfo(n, len(one.data) + 2) for n, one in zip(planes, data, strict=True)]
        records.append(record)
        channels.append(data)
    header = FileHeader(channels=count, width=SIDE, height=SIDE, depth=depth, color_mode=ColorMode[mode])
    info = parts.LayerInfo(len(records), records, channels)
    section = parts.LayerAndMaskInformation(info, parts.GlobalLayerMaskInfo(), TaggedBlocks())
    file = PSD(header, image_resources=ImageResources(), layer_and_mask_information=section)
    for key, data in (resources or {}).items():
        file.image_resources[key] = ImageResource(key=key, data=data)
    file.image_data.set_data([stored(np.broadcast_to(one, (SIDE, SIDE))) for one in merged or [0] * count], header)
    file.write(output := io.BytesIO())
    return output.getvalue()


def opened(bench, layers, **settings):
    (bench.work / "built.psd").write_bytes(psd(layers, **settings))
    return bench.open_document(path="built.psd", brief="A test")


def assert_color(pixel, expected, tolerance=2):
    assert np.abs(np.subtract(pixel, (*expected, 255)[:4])).max() <= tolerance, (pixel, expected)
