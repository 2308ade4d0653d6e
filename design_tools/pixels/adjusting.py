"""Applying an adjustment to pixels, through a table that is worked out once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import ImageFilter

from design_tools.document import adjustments as nodes
from design_tools.document.paint import Stop
from design_tools.pixels.blending import LUMA
from design_tools.pixels.color_changes import changed
from design_tools.pixels.planes import raw, to_bytes
from design_tools.pixels.tone_curves import Values, toned
from design_tools.render.surface import Pixels, Plane
from design_tools.storage.assets import read_asset

CUBE_SIDE = 52  # a point at every fifth level
LEVELS = np.linspace(0, 1, 256)


def unit_cube(side: int) -> Values:
    """Colours with red changing fastest."""
    return np.asarray(np.indices((side,) * 3).reshape(3, -1)[::-1].T / (side - 1))


def ramp(stops: Sequence[Stop], at: Values) -> Values:
    """Premultiplied RGBA from 0 to 1 along a gradient."""
    channels = np.array([[*np.divide(color.rgb, 255) * color.alpha, color.alpha] for _, color in stops]).T
    return np.transpose([np.interp(at, [stop.at for stop in stops], channel) for channel in channels])


@lru_cache(16)
def cube_of(step: nodes.ColorChange | nodes.ColorLookup) -> ImageFilter.Color3DLUT:
    if isinstance(step, nodes.ColorLookup):
        table = np.frombuffer(read_asset(step.table), "<f4").reshape(-1, 3)
    else:
        table = changed(unit_cube(CUBE_SIDE), step).astype(np.float32)
    return ImageFilter.Color3DLUT(round(len(table) ** (1 / 3)), np.ascontiguousarray(np.clip(table, -1, 2)))


@lru_cache(64)
def table_of(step: nodes.ToneCurve) -> list[int]:
    curves = to_bytes(toned(np.repeat(LEVELS[:, None], 3, 1), step))
    return [*curves.T.ravel().tolist(), *range(256)]


def luma_of(colors: Pixels) -> Plane:
    return np.asarray(raw(colors, "RGBA").convert("RGB").convert("L", (*LUMA.tolist(), 0)))


def looked_up(plane: Plane, table: Pixels) -> Pixels:
    """Each level as one of 256 RGBA colours."""
    return np.ascontiguousarray(table).view("<u4")[:, 0].take(plane)[..., None].view(np.uint8)


def adjusted(colors: Pixels, step: nodes.ColorAdjustment) -> Pixels:
    """Takes and gives opaque colours."""
    if isinstance(step, nodes.ToneCurve):
        return np.asarray(raw(colors, "RGBA").point(table_of(step)))
    if isinstance(step, nodes.Threshold):
        table = np.ones((256, 4))
        table[np.arange(256) < step.level, :3] = 0
    elif isinstance(step, nodes.GradientMap):
        table = ramp(step.colors, LEVELS)
        table += (1 - table[:, 3:]) * np.column_stack([LEVELS, LEVELS, LEVELS, np.ones(256)])
    else:
        return np.asarray(raw(colors, "RGBA").filter(cube_of(step)))
    return looked_up(luma_of(colors), to_bytes(table))
