"""Replacing a blemish with the texture that fits best nearby, lit like its surroundings."""

import cv2
import numpy as np

from design_tools.pixels.cutout import near_edge
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.selections import Flags, Floats, softened
from design_tools.render.surface import Pixels

SEARCH_SIDE = 400


def healed(rgb: Pixels, hole: Flags) -> Pixels:
    """RGB with the hole filled. The pixels around it are where texture is looked for."""
    colours = rgb.astype(np.float32)
    shift = best_shift(colours, hole)
    source = np.roll(colours, shift, (0, 1)) if shift else np.zeros_like(colours)
    return to_bytes((source + membrane(colours - source, hole)) / 255)


def best_shift(colours: Floats, hole: Flags) -> tuple[int, int] | None:
    """The move that brings in the clean area whose surroundings best match the hole's. None if there is no room."""
    step = max(1, round(max(hole.shape) / SEARCH_SIDE))
    colours, hole = np.ascontiguousarray(softened(colours, step / 2)[::step, ::step]), hole[::step, ::step]
    reach = max(2, np.sqrt(hole.sum()) / 5)
    ring = near_edge(hole, min(reach, 20)) & ~hole
    if not ring.any():
        return None
    x, y, width, height = cv2.boundingRect((ring | hole).astype(np.uint8))
    window = slice(y, y + height), slice(x, x + width)
    detail = colours - 0.8 * softened(colours, 3 * reach)  # lighting is put right afterwards, so it matters less
    cost = cv2.matchTemplate(detail, detail[window], cv2.TM_SQDIFF, mask=ring[window].astype(np.float32)) / ring.sum()
    # A source must not bring a blemish of its own, which would make it rougher inside than the ring is.
    energy, inside = np.abs(colours - softened(colours, reach / 2)).sum(2), hole[window].astype(np.float32)
    excess = (energy - 2 * np.median(energy[ring])).clip(0)
    cost = np.sqrt(cost.clip(0)) + 4 * np.sqrt(
        (cv2.matchTemplate(excess**2, inside, cv2.TM_CCORR) / inside.sum()).clip(0)
    )
    cost[cv2.matchTemplate(hole.astype(np.float32), (ring | hole)[window].astype(np.float32), cv2.TM_CCORR) > 0.5] = (
        np.inf
    )
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return (int(y - row) * step, int(x - column) * step) if np.isfinite(cost.min()) else None


def membrane(values: Floats, hole: Flags) -> Floats:
    """Fills the hole smoothly from its rim: Laplace's equation, relaxed from coarse to fine."""
    tall, wide = hole.shape
    if max(tall, wide) <= 2 or not hole.any():
        return np.where(hole[..., None], values[~hole].mean(0), values)
    size, known = ((wide + 1) // 2, (tall + 1) // 2), (~hole).astype(np.float32)
    half = cv2.resize(np.dstack([values * known[..., None], known]), size, interpolation=cv2.INTER_AREA)
    coarse = membrane(half[..., :3] / np.maximum(half[..., 3:], 1e-9), half[..., 3] < min(0.6, half[..., 3].max()))
    result = np.where(hole[..., None], cv2.resize(coarse, (wide, tall)), values)
    x, y, width, height = cv2.boundingRect(hole.astype(np.uint8))
    window = slice(max(0, y - 1), y + height + 1), slice(max(0, x - 1), x + width + 1)
    for _ in range(20):
        np.copyto(result[window], cv2.blur(result[window], (3, 3)), where=hole[window][..., None])
    return result
