"""One palette for a whole GIF, so that nothing flickers and flat colours stay exact."""

import numpy as np
import numpy.typing as npt
from PIL import Image

from design_tools.motion.filmstrip import telling_moments
from design_tools.motion.reel import Reel
from design_tools.render.surface import Pixels, Plane, to_pillow

SAMPLES, FLAT_SHARE, MOST_FLAT = 12_000, 0.005, 24  # pixels from each frame; what makes a colour a flat one
ORDER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])  # Bayer's, which holds still in time
Colors = npt.NDArray[np.uint8]


def sampled(pixels: Pixels) -> Colors:
    picture = np.asarray(to_pillow(pixels).convert("RGBA")).reshape(-1, 4)
    chosen = picture[np.random.default_rng(0).integers(0, len(picture), SAMPLES)]
    return np.asarray(chosen[:, :3][chosen[:, 3] > 127])


def cell_of(colors: npt.NDArray[np.integer]) -> npt.NDArray[np.int32]:
    """Six bits of each channel."""
    coarse = colors.astype(np.int32) >> 2
    return np.asarray(coarse[..., 0] << 12 | coarse[..., 1] << 6 | coarse[..., 2])


class Palette:
    def __init__(self, reel: Reel, size: int) -> None:
        """What stays on show counts for more than what passes."""
        ends = [scene.start + scene.length - 1e-3 for scene in reel.scenes]
        resting = np.concatenate([sampled(reel.frame(time).pixels) for time in ends])
        passing = [sampled(reel.frame(time).pixels)[::4] for time in telling_moments(reel.scenes)]
        colors, counts = np.unique(resting, axis=0, return_counts=True)
        commonest = np.argsort(-counts)[: min(MOST_FLAT, size // 4)]
        flat = colors[commonest[counts[commonest] > FLAT_SHARE * len(resting)]]
        self.is_flat = np.zeros(1 << 18, bool)
        self.is_flat[cell_of(flat)] = True
        others = np.concatenate([resting, *passing])
        others = np.concatenate([others[~self.is_flat[cell_of(others)]], np.zeros((1, 3), np.uint8)])
        found = Image.fromarray(others[None]).quantize(size - len(flat), Image.Quantize.MAXCOVERAGE, kmeans=40)
        self.colors = np.concatenate([flat, np.array(found.getpalette(), np.uint8).reshape(-1, 3)])[:size]
        self.nearest = np.full(1 << 18, -1, np.int16)
        self.nearest[cell_of(flat[::-1])] = np.arange(len(flat))[::-1]

    def indexes(
        self, colors: Colors, rows: npt.NDArray[np.intp], columns: npt.NDArray[np.intp], dither: float
    ) -> Plane:
        """For pixels at these places. Flat colours are never dithered."""
        cells = cell_of(colors)
        if dither:
            noise = ((ORDER[rows % 4, columns % 4] - 7.5) * dither / 16).round().astype(np.int16)
            cells = np.where(self.is_flat[cells], cells, cell_of((colors + noise[:, None]).clip(0, 255)))
        if len(new := np.unique(cells[self.nearest[cells] < 0])):
            centres = (np.stack([new >> 12, new >> 6 & 63, new & 63], axis=1) * 4 + 1.5).astype(np.float32)
            known = self.colors.astype(np.float32)
            self.nearest[new] = ((known**2).sum(axis=1) - 2 * centres @ known.T).argmin(axis=1)
        return self.nearest[cells].astype(np.uint8)
