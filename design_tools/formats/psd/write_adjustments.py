"""Adjustments as the blocks of Photoshop's adjustment layers."""

import struct
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from psd_tools.psd import adjustments as theirs
from psd_tools.psd.descriptor import DescriptorBlock

from design_tools.document import adjustments as nodes
from design_tools.document.color import WHITE, Color
from design_tools.document.filters import Filter
from design_tools.formats.psd.channel_adjustments import LOOKUP_SIDE
from design_tools.formats.psd.descriptors import Choice, described
from design_tools.formats.psd.read_adjustments import CHANNELS, GREYS, RANGES
from design_tools.formats.psd.read_paints import WHOLE
from design_tools.formats.psd.write_paints import color_of
from design_tools.pixels.adjusting import adjusted, unit_cube
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import toned

Blocks = dict[str, Any]
LEVEL_RECORDS, MOST_POINTS = 29, 16


def shorts(*values: float) -> bytes:
    return struct.pack(f">{len(values)}h", *(round(value) for value in values))


def packed(color: Color) -> bytes:
    return struct.pack(">5H", 0, *(257 * channel for channel in color.rgb), 0)


def adjustment_blocks(steps: Sequence[Filter]) -> Blocks | None:
    """One adjustment layer that does all these steps. None if one of them looks at more than a pixel's colour."""
    changes = [step for step in steps if isinstance(step, nodes.ColorAdjustment)]
    if len(changes) < len(steps):
        return None
    if all(step.strength == 1 for step in changes):
        if blocks := by_channel(changes) or (len(changes) == 1 and own_blocks(changes[0])):
            return blocks
        if all(isinstance(step, nodes.ToneCurve) for step in changes):
            return sampled_curves([step for step in changes if isinstance(step, nodes.ToneCurve)])
    return lookup_blocks(changes)


def by_channel(steps: Sequence[nodes.ColorAdjustment]) -> Blocks | None:
    """Levels or curves, one for each channel, with the composite's last."""
    levels = {CHANNELS.index(step.channel): step for step in steps if isinstance(step, nodes.Levels)}
    curves = {CHANNELS.index(step.channel): step.points for step in steps if isinstance(step, nodes.Curves)}
    if not steps or 0 in [*levels, *curves][:-1]:
        return None
    if len(levels) == len(steps):
        every = (levels.get(number, nodes.Levels()) for number in range(LEVEL_RECORDS))
        rows = (shorts(one.black, one.white, one.output_black, one.output_white, 100 * one.gamma) for one in every)
        return {"levl": shorts(2) + b"".join(rows)}
    return curve_blocks(curves) if len(curves) == len(steps) and max(map(len, curves.values())) <= MOST_POINTS else None


def curve_blocks(curves: dict[int, Any]) -> Blocks:
    """The format holds each curve twice: in order, and then by its channel's number."""
    rows = {
        number: shorts(len(curves[number]), *(v for x, y in curves[number] for v in (y, x)))
        for number in sorted(curves)
    }
    in_order = struct.pack(">BHI", 0, 1, sum(1 << number for number in rows)) + b"".join(rows.values())
    numbered = b"Crv " + struct.pack(">HI", 4, len(rows)) + b"".join(shorts(n) + row for n, row in rows.items())
    return {"curv": in_order + numbered + bytes(-len(in_order + numbered) % 4)}


def sampled_curves(steps: Sequence[nodes.ToneCurve]) -> Blocks:
    at = np.linspace(0, 255, MOST_POINTS)
    values = np.repeat(at[:, None] / 255, 3, 1)
    for step in steps:
        values = toned(values, step).clip(0, 1)
    return curve_blocks({number: list(zip(at, 255 * curve, strict=True)) for number, curve in enumerate(values.T, 1)})


def lookup_blocks(steps: Sequence[nodes.ColorAdjustment]) -> Blocks:
    colors = np.pad(to_bytes(unit_cube(LOOKUP_SIDE))[None], ((0, 0), (0, 0), (0, 1)), constant_values=255)
    for step in steps:
        colors = np.round(colors + step.strength * (adjusted(colors, step).astype(float) - colors)).astype(np.uint8)
    rows = "".join(f"{red:.4f} {green:.4f} {blue:.4f}\n" for red, green, blue, _ in (colors[0] / 255).tolist())
    settings = {
        "lookupType": Choice("colorLookupType", "3DLUT"),
        "Nm": "look.cube",
        "Dthr": False,
        "LUTFormat": Choice("LUTFormatType", "LUTFormatCUBE"),
        "dataOrder": Choice("colorLookupOrder", "rgbOrder"),
        "tableOrder": Choice("colorLookupOrder", "bgrOrder"),
        "LUT3DFileData": f"LUT_3D_SIZE {LOOKUP_SIDE}\n{rows}".encode(),
        "LUT3DFileName": "look.cube",
    }
    return {"clrL": described(settings, theirs.ColorLookup)}


def own_blocks(step: nodes.ColorAdjustment) -> Blocks | None:
    match step:
        case nodes.BrightnessContrast():
            amounts = {"Brgh": round(step.brightness), "Cntr": round(step.contrast)}
            settings = {"Vrsn": 1, **amounts, "means": 127, "Lab": False, "useLegacy": step.legacy, "Auto": False}
            return {"brit": shorts(*amounts.values(), 127, 0), "CgEd": described(settings, DescriptorBlock)}
        case nodes.Exposure():
            return {"expA": struct.pack(">H3fH", 1, step.exposure, step.offset, step.gamma, 0)}
        case nodes.Vibrance():
            return {
                "vibA": described({"vibrance": round(step.vibrance), "Strt": round(step.saturation)}, DescriptorBlock)
            }
        case nodes.HueSaturation():
            return {"hue2": hue_saturation(step)}
        case nodes.ColorBalance():
            return {
                "blnc": shorts(*step.shadows, *step.midtones, *step.highlights) + bytes([step.preserve_luminosity, 0])
            }
        case nodes.BlackAndWhite():
            shares = {key: round(getattr(step, name)) for name, key in GREYS.items()}
            tint = {"useTint": bool(step.tint), "tintColor": color_of(step.tint or WHITE)}
            return {"blwh": described(shares | tint, DescriptorBlock)}
        case nodes.PhotoFilter():
            return {
                "phfl": shorts(2)
                + packed(step.color)
                + struct.pack(">IB3x", round(step.density), step.preserve_luminosity)
            }
        case nodes.ChannelMixer():
            rows = (shorts(*row[:3], 0, row[3]) for row in (step.red, step.green, step.blue, (0, 0, 0, 0)))
            return {"mixr": shorts(1, 0) + b"".join(rows)}
        case nodes.SelectiveColor():
            shifts = {shift.colors: shorts(*shift[1:]) for shift in step.shifts}
            return {
                "selc": shorts(1, step.absolute) + bytes(8) + b"".join(shifts.get(name, bytes(8)) for name in RANGES)
            }
        case nodes.GradientMap() if all(color.alpha == 1 for _, color in step.colors):
            return {"grdm": gradient_map(step)}
        case nodes.Invert():
            return {"nvrt": b""}
        case nodes.Posterize():
            return {"post": shorts(step.levels, 0)}
        case nodes.Threshold():
            return {"thrs": shorts(step.level, 0)}
    return None


def hue_saturation(step: nodes.HueSaturation) -> bytes:
    amounts, none, hues = (step.hue, step.saturation, step.lightness), (0, 0, 0), get_args(nodes.Hues)
    ranges = [
        shorts(*((60 * number + edge) % 360 for edge in (-45, -15, 15, 45)), *(amounts if step.only == name else none))
        for number, name in enumerate(hues)
    ]
    free = [number for number, name in enumerate(hues) if name != step.only]
    for band in step.ranges[: len(free)]:
        free.remove(nearest := min(free, key=lambda number: (band.angles[1] + 30 - 60 * number) % 360))
        ranges[nearest] = shorts(*band.angles, *band[1:])
    colorized, master = (amounts, none) if step.colorize else (none, none if step.only else amounts)
    return struct.pack(">HBx", 2, step.colorize) + shorts(*colorized, *master) + b"".join(ranges)


def gradient_map(step: nodes.GradientMap) -> bytes:
    tints = [
        struct.pack(">2I", round(min(max(at, 0), 1) * WHOLE), 50) + packed(color) + bytes(2)
        for at, color in step.colors
    ]
    fades = [struct.pack(">2IH", at, 50, 255) for at in (0, WHOLE)]
    unused_noise = struct.pack(">I2HIH8H2x", 0, 0, 0, 2048, 3, *[0] * 4, *[0x8000] * 4)
    stops = b"".join([shorts(len(tints)), *tints, shorts(len(fades)), *fades])
    return struct.pack(">H2BI", 1, 0, 0, 0) + stops + shorts(2, 0, 32, 0) + unused_noise
