"""What an adjustment layer does to a file's own channels, and the filters that do the same to sRGB."""

import struct
from typing import Any

import numpy as np

from design_tools.document import adjustments as nodes
from design_tools.formats.psd.advanced_blending import grey_of
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_adjustments import steps_of
from design_tools.formats.psd.source import Entry, Samples
from design_tools.formats.psd.spaces import Space
from design_tools.pixels.adjusting import adjusted, ramp, unit_cube
from design_tools.pixels.blending import LUMA
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import Values, toned
from design_tools.storage.assets import put_asset

LOOKUP_SIDE, FINE_LEVELS = 33, 4096
ONE_STEP = 255 / 32768  # Photoshop holds 16 bits in 32,769 levels
Steps = tuple[nodes.ColorAdjustment, ...]
BY_WAY_OF_SRGB = {  # Photoshop's arithmetic for these is not known
    "CMYK": ("selc", "phfl", "clrL"),
    "LAB": ("expA", "vibA", "hue2", "hue", "blnc", "blwh", "phfl", "mixr", "clrL", "selc"),
}


def filters_of(job: Opening, entry: Entry, key: str) -> Steps:
    space = job.space
    if not space.plates:
        return tuple(steps_of(job, space, entry, key))
    name = space.mode.replace("LAB", "Lab")
    if key in BY_WAY_OF_SRGB.get(space.mode, ()):
        job.lose(entry, f"it was made for {name}, and is only approximated")
        return tuple(steps_of(job, Space(), entry, key))
    # The settings mean something else in sRGB, so what they do in the file's own space becomes a table.
    cube = space.separated(unit_cube(LOOKUP_SIDE))
    if space.mode in BY_WAY_OF_SRGB:
        table = lookup(space.shown(adjusted_channels(job, entry, key, cube)[None]))
        job.lose(entry, f"its {name} settings became a colour lookup table")
        return (table,)
    steps = tuple(steps_of(job, space.plates[0], entry, key))
    there, back = to_bytes(as_rgb(cube)), space.shown(unit_cube(LOOKUP_SIDE)[None, :, : space.channels])
    return (lookup(there), *steps, lookup(back)) if steps else ()


def lookup(colors: Any) -> nodes.ColorLookup:
    return nodes.ColorLookup(table=put_asset((np.asarray(colors) / 255).astype("<f4").tobytes()))


def as_rgb(rows: Values) -> Values:
    return rows.repeat(3 // rows.shape[1], 1)


def adjusted_channels(job: Opening, entry: Entry, key: str, rows: Samples) -> Values:
    """Takes and gives rows of channels, from 0 to 1."""
    space, depth = job.space, entry.header.depth
    plates = space.plates or (space,)

    def through(plate: Space, values: Values) -> Values:
        result = as_rgb(values)
        for step in steps_of(job, plate, entry, key):
            result = stepped(result, step, depth)
        return result[:, : values.shape[1]]

    if key in BY_WAY_OF_SRGB.get(space.mode, ()):
        return space.separated(through(Space(), np.asarray(space.shown(rows[None]))[0] / 255))
    if space.mode not in BY_WAY_OF_SRGB:
        return through(plates[0], rows)
    lightness = rows[:, :1] if space.mode == "LAB" else grey_of(rows)
    if key == "grdm":
        return mapped(job, entry, lightness[:, 0])
    if key == "thrs" or (key, space.mode) == ("brit", "LAB"):
        changed = through(plates[0], lightness)
        if space.mode == "CMYK":
            return np.column_stack([np.ones_like(rows[:, :3]), changed])
        return np.column_stack([changed, rows[:, 1:] if key == "brit" else np.full_like(rows[:, 1:], 128 / 255)])
    if key == "mixr":
        return mixed_inks(entry.blocks[key], rows)
    return np.column_stack([through(plate, rows[:, 3 * at : 3 * at + 3]) for at, plate in enumerate(plates)])


def stepped(rgb: Values, step: nodes.ColorAdjustment, depth: int) -> Values:
    """A file of more than 8 bits is not rounded first, which would move the edges of hard steps."""
    if depth > 8 and isinstance(step, nodes.Threshold):
        return as_rgb((rgb @ LUMA.astype(float) * 255 >= step.level - ONE_STEP)[:, None].astype(float))
    if depth > 8 and isinstance(step, nodes.Posterize):
        return np.asarray(np.minimum(np.floor(rgb * step.levels) / (step.levels - 1), 1))
    if depth > 8 and isinstance(step, nodes.ToneCurve):
        at = np.linspace(0, 1, FINE_LEVELS)
        curves = toned(as_rgb(at[:, None]), step).clip(0, 1)
        return np.column_stack([np.interp(rgb[:, band], at, curves[:, band]) for band in range(3)])
    return adjusted(to_bytes(np.column_stack([rgb, np.ones(len(rgb))]))[None], step)[0, :, :3] / 255


def mapped(job: Opening, entry: Entry, lightness: Values) -> Values:
    maps: list[Any] = [next(steps_of(job, plate, entry, "grdm")) for plate in job.space.plates]
    return np.column_stack([ramp(one.colors, lightness)[:, :3] for one in maps])[:, : job.space.channels]


def mixed_inks(data: Any, rows: Values) -> Values:
    """The channel mixer works on amounts of ink. In monochrome, all of it goes to black."""
    stored = [data.data, *struct.iter_unpack(">5h", data.unknown[:30])]
    shares = np.array([[0] * 5] * 3 + stored[:1] if data.monochrome else stored) / 100
    return np.asarray(1 - np.clip((1 - rows) @ shares[:, :4].T + shares[:, 4], 0, 1))
