"""A cut-out's edge: how much of each pixel is subject, and what colour that part is."""

import cv2
import numpy as np

from design_tools.pixels.cutout import COARSE, Hints, grab_cut, local_mean, near_edge, shrunk, stretched, with_hints
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.selections import Flags, Floats, connected, index_of, softened, to_shares
from design_tools.render.surface import Pixels


def edge_reach(shape: tuple[int, ...]) -> float:
    """How far from a cut the true edge is looked for, in pixels."""
    return max(2, max(shape) / 450)


def around_subject(subject: Flags, margin: float) -> tuple[slice, slice]:
    (x, y, width, height), by = cv2.boundingRect(subject.astype(np.uint8)), round(margin)
    return slice(max(0, y - by), y + height + by), slice(max(0, x - by), x + width + by)


def soft_edge(rgb: Pixels, subject: Flags, reach: float) -> Pixels:
    """Near the edge, each pixel's place on the line from the nearby background's colour to the nearby subject's."""
    alpha, window = subject.astype(np.float32), around_subject(subject, 4 * reach)
    colours, subject = rgb[window].astype(np.float32), subject[window]
    band = near_edge(subject, reach)
    front, back = (local_mean(colours, side & ~band, reach, band) for side in (subject, ~subject))
    gap, offset = np.square(front - back).sum(1), colours[band] - back
    share = (offset * (front - back)).sum(1) / np.maximum(gap, 1)
    astray = np.square(offset - share.clip(0, 1)[:, None] * (front - back)).sum(1)
    # Colour says little where the two sides are alike, or where the pixel is no mix of them.
    trust = gap / (gap + 400 + 12 * astray)
    cut = ((softened(alpha[window], reach / 2)[band] - 0.5) * max(1, reach / 2) + 0.5).clip(0, 1)
    alpha[window][band] = ((trust * share.clip(0, 1) + (1 - trust) * cut) - 0.5) * 1.25 + 0.5
    return to_bytes(alpha)


def corrected(rgb: Pixels, alpha: Pixels, hints: Hints) -> Pixels:
    """A model's matte, changed only in the patches where a hint contradicts it."""
    if not (hints.keep or hints.remove):
        return alpha
    coarse, before = shrunk(rgb, COARSE), shrunk(alpha, COARSE) > 127
    labels = np.where(before, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    differs, changed = grab_cut(coarse, with_hints(labels, coarse, hints), 2) != before, np.zeros_like(before)
    for point in (*hints.keep, *hints.remove):
        changed |= connected(differs, *index_of(point, differs.shape))
    redone = soft_edge(rgb, stretched(before ^ changed, rgb), edge_reach(rgb.shape))
    return np.where(stretched(changed | near_edge(changed, 2), rgb), redone, alpha)


def edge_colours(rgb: Pixels, alpha: Pixels) -> Pixels:
    """RGBA to lay over the picture: part-covered pixels without the old background's tint (Forte and Pitié, 2021)."""
    patch, reach = np.zeros((*alpha.shape, 4), np.uint8), edge_reach(alpha.shape)
    window = around_subject(alpha > 0, 4 * reach)
    colours, shares = rgb[window].astype(np.float32), to_shares(alpha[window])
    # The clear pixels next to the edge count too, since resampling mixes them in.
    band = (shares < 0.98) & (cv2.dilate(alpha[window], np.ones((2 * round(reach) + 1,) * 2)) > 0)
    front, back = (local_mean(colours, np.square(side * side), reach, band) for side in (shares, 1 - shares))
    share: Floats = shares[band][:, None]
    pure = front + share * (colours[band] - share * front - (1 - share) * back)
    patch[window][band] = np.column_stack([to_bytes(pure / 255), np.full(len(pure), 255)])
    return patch
