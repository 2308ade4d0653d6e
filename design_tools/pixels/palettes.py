"""The main colours of a picture."""

import numpy as np
import numpy.typing as npt
from PIL import Image

from design_tools.document.color import Color

Colors = npt.NDArray[np.float32]
CHANNEL_WEIGHTS = np.array([0.55, 0.75, 0.4], np.float32)  # roughly how much the eye makes of each
MOST_SAMPLES, ALIKE = 20_000, 14


def nearest(pixels: npt.NDArray[np.generic], colors: Colors) -> npt.NDArray[np.intp]:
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
    samples = rgba[level if level.sum() > solid.sum() / 2 else solid][:, :3]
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
    medians = (np.median(group, 0).round().astype(int).tolist() for group in groups)
    return [
        (Color(red=r, green=g, blue=b), len(group) / len(samples))
        for (r, g, b), group in zip(medians, groups, strict=True)
    ]
