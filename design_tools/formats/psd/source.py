"""A Photoshop file's layers as a tree of records, with their channels. psd-tools does the parsing."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.psd import PSD

from design_tools.document.effects import BlendMode
from design_tools.document.geometry import Box
from design_tools.document.layers import new_id
from design_tools.errors import DesignError
from design_tools.formats.psd.descriptors import BLEND_NAMED, PASS_THROUGH, Settings, name_of, plain
from design_tools.formats.raster_decoding import DAMAGE
from design_tools.limits import MAX_LAYERS, MAX_LENGTH, MAX_NESTING, MAX_PIXELS, within
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import from_linear
from design_tools.render.surface import Plane

HEADER = struct.Struct(">4sH6xHIIHH")
MAX_LAYER_PIXELS = 1_500_000_000  # of all the layers together
UNREADABLE = (*DAMAGE, AssertionError, AttributeError, ArithmeticError, zlib.error, PSDDecompressionWarning)
ALPHA, MASK, REAL_MASK = -1, -2, -3  # channel ids
OPEN_GROUP, CLOSED_GROUP, GROUP_END = 1, 2, 3
WHITE_SAMPLE = {1: 255, 8: 255, 16: 65535, 32: 1}  # by depth
Samples = npt.NDArray[Any]  # channels, at any depth


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", PSDDecompressionWarning)  # or a broken channel is quietly black
            yield
    except DesignError:
        raise
    except UNREADABLE as error:
        reason = " ".join(str(error).split())[:80]
        raise DesignError(f"{name} is damaged or incomplete ({reason}); save or download it again") from None


def parsed(data: bytes, name: str) -> Any:
    if len(data) < HEADER.size or not data.startswith(b"8BPS"):
        raise DesignError(f"{name} is not a Photoshop file, or it is encrypted; save it again as a PSD")
    _, _, _, height, width, _, _ = HEADER.unpack_from(data)
    within(width * height, MAX_PIXELS, f"pixels in {name}")
    within(max(width, height), MAX_LENGTH, f"pixels along a side of {name}")
    return PSD.read(io.BytesIO(data))


def samples_of(data: bytes, width: int, height: int, depth: int) -> Samples:
    if depth == 1:
        return np.asarray(
            255 - 255 * np.unpackbits(np.frombuffer(data, np.uint8).reshape(height, -1), axis=1)[:, :width]
        )
    values = np.frombuffer(data, {8: "u1", 16: ">u2", 32: ">f4"}[depth]).reshape(height, width)
    return np.nan_to_num(values) if depth == 32 else values


def plane_of(values: Samples, is_light: bool = False) -> Plane:
    """`is_light` marks a colour channel, which at 32 bits is linear and is given sRGB's curve."""
    if values.itemsize == 4:
        return to_bytes(from_linear(values) if is_light else values)
    return values if values.itemsize == 1 else (values >> 8).astype(np.uint8)


def box_of(left: float, top: float, right: float, bottom: float) -> Box:
    return Box(left, top, max(0, right - left), max(0, bottom - top))


def blocks_of(holder: Any) -> dict[str, Any]:
    return {name_of(key): block.data for key, block in (holder.tagged_blocks or {}).items()}


@dataclass
class Entry:
    """One layer as the file has it."""

    record: Any
    channels: dict[int, Any]
    header: Any
    blocks: dict[str, Any]
    children: list["Entry"] | None = None
    id: str = field(default_factory=new_id)

    @property
    def name(self) -> str:
        return str(self.value("luni", self.record.name)).encode(errors="replace").decode()

    @property
    def box(self) -> Box:
        return box_of(self.record.left, self.record.top, self.record.right, self.record.bottom)

    @property
    def divider(self) -> Any:
        return self.blocks.get("lsdk", self.blocks.get("lsct"))

    @property
    def mode(self) -> bytes:
        return bytes(((self.divider and self.divider.blend_mode) or self.record.blend_mode).value)

    @property
    def blend(self) -> BlendMode:
        return BLEND_NAMED.get(self.mode, "normal")

    @property
    def passes_through(self) -> bool:
        return self.children is not None and self.mode == PASS_THROUGH

    @property
    def opacity(self) -> float:
        return int(self.record.opacity) / 255

    @property
    def fill_opacity(self) -> float:
        return int(self.value("iOpa", 255)) / 255

    def value(self, key: str, default: Any = None) -> Any:
        return plain(self.blocks[key]) if key in self.blocks else default

    def settings(self, *keys: str) -> Settings:
        """The first of these descriptors that the layer has."""
        return next((dict(plain(self.blocks[key])) for key in keys if key in self.blocks), {})

    def plane(self, channel: int, box: Box, is_light: bool = False) -> Plane | None:
        return None if (samples := self.samples(channel, box)) is None else plane_of(samples, is_light)

    def samples(self, channel: int, box: Box) -> Samples | None:
        if channel not in self.channels or not box.area or not self.channels[channel].data:
            return None
        within(box.area, MAX_PIXELS, f"pixels in layer {self.name[:40]!r}")
        size = int(box.width), int(box.height), self.header.depth
        return samples_of(self.channels[channel].get_data(*size, self.header.version), *size)


def every_entry(entries: Sequence[Entry] | None) -> list[Entry]:
    """These and all that they hold, each group before its children."""
    return [one for entry in entries or () for one in (entry, *every_entry(entry.children))]


def entries_of(file: Any) -> list[Entry]:
    """Bottom first."""
    section = file.layer_and_mask_information
    blocks = blocks_of(section)
    info = next((blocks[key] for key in ("Lr16", "Lr32", "Layr") if key in blocks), section.layer_info)
    if not (info and info.layer_records):
        return []
    within(len(info.layer_records), MAX_LAYERS, "layers")
    within(sum(abs(record.width * record.height) for record in info.layer_records), MAX_LAYER_PIXELS, "layer pixels")
    stack: list[list[Entry]] = [[]]
    for record, data in zip(info.layer_records, info.channel_image_data, strict=True):
        channels = {int(about.id): channel for about, channel in zip(record.channel_info, data, strict=True)}
        entry = Entry(record, channels, file.header, blocks_of(record))
        kind = entry.divider.kind if entry.divider else 0
        if kind == GROUP_END:
            stack.append([])
            within(len(stack), MAX_NESTING - 2, "levels of groups")
            continue
        if kind in (OPEN_GROUP, CLOSED_GROUP):
            entry.children = stack.pop() if len(stack) > 1 else []
        stack[-1].append(entry)
    return [entry for level in stack for entry in level]
