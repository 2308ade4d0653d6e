"""Adjustment layers' settings as filters."""

import dataclasses
import math
import struct
from collections.abc import Collection, Iterator
from typing import Any, get_args

import numpy as np

from design_tools.document import adjustments as nodes
from design_tools.errors import DesignError
from design_tools.formats.cube import read_cube
from design_tools.formats.psd.descriptors import name_of, plain
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_paints import stops_of
from design_tools.formats.psd.source import Entry
from design_tools.formats.psd.spaces import Space, packed_color
from design_tools.pixels.tone_curves import toned

KEYS = (
    "brit", "levl", "curv", "expA", "vibA", "hue2", "hue", "blnc", "blwh", "phfl", "mixr", "clrL", "nvrt", "post",
    "thrs", "selc", "grdm",
)  # fmt: skip
CHANNELS: tuple[nodes.Channel, ...] = get_args(nodes.Channel)
RANGES: tuple[nodes.ColorRange, ...] = get_args(nodes.ColorRange)
GREYS = {"reds": "Rd", "yellows": "Yllw", "greens": "Grn", "cyans": "Cyn", "blues": "Bl", "magentas": "Mgnt"}


def adjustment_key(entry: Entry) -> str | None:
    return next((key for key in KEYS if key in entry.blocks), None)


def channels_in(space: Space, stored: Collection[int]) -> list[tuple[int, nodes.Channel]]:
    """Photoshop's numbers with our channels, in the order in which they act. Number 0 is the composite."""
    numbers: list[tuple[int, nodes.Channel]] = [(number, CHANNELS[number]) for number in (1, 2, 3, 0)]
    if space.mode == "L":
        numbers = [(int(1 in stored), "rgb")]
    elif space.mode == "LAB":
        numbers = numbers[:3]
    elif space.plate == "black":
        numbers = [(4, "rgb"), (0, "rgb")]
    return [(number, channel) for number, channel in numbers if number in stored]


def exposure_of(space: Space, data: Any) -> nodes.ColorAdjustment:
    """Photoshop finds the light by the gamma of the file's profile, where our exposure takes that to be 2.2."""
    step = nodes.Exposure(exposure=data.exposure, offset=data.offset, gamma=max(0.01, data.gamma))
    middle = dataclasses.replace(space, plate=None).colors(np.full((1, space.channels), 0.5))[0]
    if abs((gamma := -math.log2(max(middle.luminance, 1e-3))) - 2.2) < 0.1 or not space.plate:
        return step
    at = np.linspace(0, 1, 52)
    levels = toned(at[:, None] ** (gamma / 2.2), step)[:, 0] ** (2.2 / gamma)
    return nodes.Curves(points=tuple(zip((255 * at).tolist(), (255 * levels).tolist(), strict=True)))


def steps_of(job: Opening, space: Space, entry: Entry, key: str) -> Iterator[nodes.ColorAdjustment]:
    data = entry.blocks[key]
    match key:
        case "brit":
            own = {"Brgh": data.brightness, "Cntr": data.contrast, "useLegacy": True} | entry.settings("CgEd")
            yield nodes.BrightnessContrast(brightness=own["Brgh"], contrast=own["Cntr"], legacy=own["useLegacy"])
        case "levl":
            changed = {number for number in range(5) if levels_of(data[number], "rgb") != nodes.Levels()} or {0}
            yield from (levels_of(data[number], channel) for number, channel in channels_in(space, changed))
        case "curv":
            curves = curves_of(data)
            yield from (nodes.Curves(points=curves[n], channel=channel) for n, channel in channels_in(space, curves))
        case "expA":
            yield exposure_of(space, data)
        case "nvrt":
            yield nodes.Invert()
        case "post":
            yield nodes.Posterize(levels=max(2, plain(data)))
        case "thrs":
            yield nodes.Threshold(level=plain(data))
        case "clrL":
            yield from table_of(job, entry)
        case "grdm":
            yield gradient_map_of(space, data)
        case _ if space.plate != "black":
            yield color_change_of(key, data)


def levels_of(record: Any, channel: nodes.Channel) -> nodes.Levels:
    return nodes.Levels(
        channel=channel,
        black=record.input_floor,
        white=max(record.input_ceiling, record.input_floor + 1),
        gamma=max(1, record.gamma) / 100,
        output_black=record.output_floor,
        output_white=record.output_ceiling,
    )


def curves_of(data: Any) -> dict[int, tuple[tuple[float, float], ...]]:
    numbers = [bit for bit in range(32) if data.count_map >> bit & 1] if data.version == 1 else range(len(data.data))
    stored = dict(zip(numbers, data.data, strict=False)) | {item.channel_id: item.points for item in data.extra or ()}
    if data.is_map:
        return {number: tuple(enumerate(levels))[::5] for number, levels in stored.items()}
    curves = {number: tuple(sorted({x: y for y, x in points}.items())) for number, points in stored.items()}
    return {number: points for number, points in curves.items() if len(points) > 1}


def table_of(job: Opening, entry: Entry) -> Iterator[nodes.ColorLookup]:
    settings = entry.settings("clrL")
    if settings.get("LUT3DFileData") or settings.get("profile"):
        try:
            yield read_cube(settings.get("LUT3DFileData", b"").decode("latin-1"))
        except DesignError:
            job.lose(entry, "its lookup table is not a .cube file, and was left out")


def gradient_map_of(space: Space, data: Any) -> nodes.GradientMap:
    stops = [{"Lctn": s.location, "Mdpn": s.midpoint, "Clr": packed_color(s.mode, s.color)} for s in data.color_stops]
    gradient = {"Clrs": stops, "Intr": data.interpolation} if stops else {}
    return nodes.GradientMap(colors=stops_of(space, gradient, name_of(data.method), bool(data.is_reversed)))


def color_change_of(key: str, data: Any) -> nodes.ColorAdjustment:
    match key:
        case "vibA":
            return nodes.Vibrance(vibrance=plain(data).get("vibrance", 0), saturation=plain(data).get("Strt", 0))
        case "blnc":
            tones = {name: getattr(data, name) for name in ("shadows", "midtones", "highlights")}
            return nodes.ColorBalance(preserve_luminosity=bool(data.luminosity), **tones)
        case "blwh":
            settings = plain(data)
            tint = Space().color(settings["tintColor"]) if settings.get("useTint") else None
            return nodes.BlackAndWhite(tint=tint, **{name: settings[theirs] for name, theirs in GREYS.items()})
        case "phfl":
            stated = (
                (7, [*(value % 65536 for value in data.xyz), 0])
                if data.version == 3
                else (data.color_space, data.color_components)
            )
            color = Space().color(packed_color(*stated))
            return nodes.PhotoFilter(color=color, density=data.density, preserve_luminosity=bool(data.luminosity))
        case "mixr":
            rows = [data.data] * 3 if data.monochrome else [data.data, *struct.iter_unpack(">5h", data.unknown[:20])]
            red, green, blue = ((row[0], row[1], row[2], row[4]) for row in rows)
            return nodes.ChannelMixer(red=red, green=green, blue=blue)
        case "selc":
            shifts = (nodes.InkShift(name, *row) for name, row in zip(RANGES, data.data[1:], strict=False) if any(row))
            return nodes.SelectiveColor(shifts=tuple(shifts), absolute=bool(data.method))
    hue, saturation, lightness = data.colorization if data.enable else data.master
    ranges = tuple(
        nodes.HueRange(tuple(angles), *shift) for angles, shift in data.items if any(shift) and not data.enable
    )
    return nodes.HueSaturation(
        hue=hue, saturation=saturation, lightness=lightness, colorize=bool(data.enable), ranges=ranges
    )
