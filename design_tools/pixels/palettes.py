"""The main colours of a picture."""

from itertools import combinations

import numpy as np
import numpy.typing as npt
from PIL import Image

from design_tools.document.color import Color

Colors = npt.NDArray[np.float32]
CHANNEL_WEIGHTS = np.array([0.55, 0.75, 0.4], np.float32)  # roughly how much the eye makes of each
MOST_SAMPLES, ALIKE = 20_000, 14


def nearest(pixels: np.ndarray, colors: Colors) -> npt.NDArray[np.intp]:
    """For each pixel, the index of the colour that is most like it."""
    weighted = colors * CHANNEL_WEIGHTS
    indices: npt.NDArray[np.intp] = ((weighted**2).sum(1) - pixels @ (2 * weighted * CHANNEL_WEIGHTS).T).argmin(-1)
    return indices


def main_colors(picture: Image.Image, count: int) -> list[tuple[Color, float]]:
    """Up to `count` colours with their shares, commonest first, by k-means. Flat artwork gives its exact colours."""
    rgba = np.asarray(picture.convert("RGBA"))
    solid = rgba[..., 3] > 127
    # Pixels on an edge are mixtures, which would be mistaken for colours of their own.
    steps = np.abs(np.diff(rgba.astype(np.int16), axis=0, append=rgba[-1:])).max(-1)
    steps = np.maximum(steps, np.abs(np.diff(rgba.astype(np.int16), axis=1, append=rgba[:, -1:])).max(-1))
    level = solid & (steps < 12)
    is_flat = (steps[solid] < 2).sum() > solid.sum() * 0.6
    samples = rgba[level if is_flat else solid][:, :3]
    if not len(samples):
        return []
    random = np.random.default_rng(0)
    samples = samples[random.permutation(len(samples))[:MOST_SAMPLES]].astype(np.float32)
    centres, gaps = samples[:1], np.full(len(samples), np.inf)
    while len(centres) < count:
        gaps = np.minimum(gaps, (((samples - centres[-1]) * CHANNEL_WEIGHTS) ** 2).sum(1))
        if not (odds := gaps * (gaps > ALIKE**2)).any():
            break
        centres = np.vstack([centres, samples[random.choice(len(samples), p=odds / odds.sum())]])
    for _ in range(10):
        labels = nearest(samples, centres)
        groups = [samples[labels == label] for label in np.unique(labels)]
        centres = np.array([group.mean(0) for group in groups])
    groups.sort(key=len, reverse=True)
    kept: list[tuple[Color, int]] = []
    for group in groups:
        red, green, blue = np.median(group, 0).round().astype(int).tolist()
        color, is_rare = Color(red=red, green=green, blue=blue), len(group) < len(samples) * 0.02
        if not (is_flat and is_rare and any(lies_between(color, a, b) for (a, _), (b, _) in combinations(kept, 2))):
            kept.append((color, len(group)))
    return [(color, size / sum(size for _, size in kept)) for color, size in kept]


def lies_between(color: Color, one: Color, other: Color) -> bool:
    offset, span = np.subtract(color.rgb, one.rgb), np.subtract(other.rgb, one.rgb)
    share = np.clip(offset @ span / max(1, span @ span), 0, 1)
    return bool(np.linalg.norm(offset - share * span) < 2 * ALIKE)
