"""Telling a subject from its background with no model: GrabCut, started from saliency and the caller's hints."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from design_tools.document.geometry import Box, Point
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.selections import (
    Flags,
    Floats,
    colour_distance,
    connected,
    index_of,
    lab,
    softened,
    window_of,
)
from design_tools.pixels.subject import SIDE, saliency
from design_tools.render.surface import Pixels

COARSE, FINE = 320, 900  # the longer side at which the whole picture is cut, and then its edge again
ALIKE = 7  # the CIELAB distance within which a hint spreads


class Hints(NamedTuple):
    """In the unit square of the pixels being cut."""

    keep: Sequence[Point] = ()
    remove: Sequence[Point] = ()
    region: Box | None = None


def shrunk(pixels: Pixels, side: int) -> Pixels:
    shrink = min(1, side / max(pixels.shape[:2]))
    size = max(1, round(pixels.shape[1] * shrink)), max(1, round(pixels.shape[0] * shrink))
    result: Pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return result


def stretched(chosen: Flags, like: Pixels) -> Flags:
    result: Flags = cv2.resize(chosen.astype(np.float32), like.shape[1::-1], interpolation=cv2.INTER_CUBIC) > 0.5
    return result


def cut_out(rgb: Pixels, hints: Hints) -> Flags:
    """True on the subject."""
    coarse, fine = shrunk(rgb, COARSE), shrunk(rgb, FINE)
    subject = main_parts(grab_cut(coarse, with_hints(first_guess(coarse, hints.region), coarse, hints), 4), hints)
    subject = stretched(subject, fine)
    labels = np.where(subject, cv2.GC_FGD, cv2.GC_BGD).astype(np.uint8)
    labels[near_edge(subject, 2 * max(fine.shape) / max(coarse.shape))] += 2  # each label's "probably"
    return stretched(main_parts(grab_cut(fine, labels, 1), hints), rgb)


def near_edge(chosen: Flags, reach: float) -> Flags:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(reach) + 1,) * 2)
    result: Flags = cv2.morphologyEx(chosen.astype(np.uint8), cv2.MORPH_GRADIENT, disc) > 0
    return result


def first_guess(rgb: Pixels, region: Box | None) -> Pixels:
    tall, wide = rgb.shape[:2]
    labels = np.full((tall, wide), cv2.GC_BGD, np.uint8)
    if region:
        labels[window_of(region, rgb.shape)] = cv2.GC_PR_FGD
        if (labels == cv2.GC_BGD).mean() > 0.02:
            return labels
    likely = cv2.resize(to_bytes(saliency(shrunk(rgb, SIDE))), (wide, tall))
    level, _ = cv2.threshold(likely, 0, 255, cv2.THRESH_OTSU)
    subject = (likely > max(25, 0.8 * level)) | ~open_ground(lab(rgb))
    labels[:] = np.where(subject, cv2.GC_PR_FGD, cv2.GC_PR_BGD)
    border = np.ones((tall, wide), bool)
    border[2:-2, 2:-2] = False
    labels[border & ~subject] = cv2.GC_BGD
    return labels


def open_ground(colours: Floats) -> Flags:
    """On a smooth backdrop, all that the top corners reach without crossing an edge. Otherwise, everything."""
    soft = cv2.GaussianBlur(colours, (0, 0), 0.8)
    slope = np.hypot(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)).max(2) / 8
    smooth = slope < 0.9
    ground = connected(smooth, 0, 0) | connected(smooth, smooth.shape[1] - 1, 0)
    if np.concatenate([ground[0], ground[:, 0], ground[:, -1]]).mean() < 0.8:
        return np.ones_like(ground)
    result: Flags = cv2.dilate(ground.astype(np.uint8), np.ones((5, 5))) > 0
    return result


def with_hints(labels: Pixels, rgb: Pixels, hints: Hints) -> Pixels:
    """A hint settles the patch of like colour around it, and suggests the rest of that patch."""
    colours, (rows, columns) = cv2.GaussianBlur(lab(rgb), (0, 0), 0.8), np.indices(labels.shape)
    marks = [(point, cv2.GC_FGD) for point in hints.keep] + [(point, cv2.GC_BGD) for point in hints.remove]
    for point, label in marks:
        column, row = index_of(point, labels.shape)
        patch = connected(colour_distance(colours, colours[row, column]) < ALIKE, column, row)
        away = np.hypot(columns - column, rows - row) / max(labels.shape)
        labels[patch & (labels > cv2.GC_FGD)] = label + 2
        labels[(patch & (away < 0.08)) | (away < 0.006)] = label
    return labels


def grab_cut(rgb: Pixels, labels: Pixels, rounds: int) -> Flags:
    if min((labels & 1).sum(), (~labels & 1).sum()) >= 10:  # its colour models need samples of both
        cv2.setRNGSeed(0)
        cv2.grabCut(rgb, labels, None, np.zeros((1, 65)), np.zeros((1, 65)), rounds, cv2.GC_INIT_WITH_MASK)
    return (labels & 1).astype(bool)


def main_parts(subject: Flags, hints: Hints) -> Flags:
    """Without specks and pinholes, apart from those that a hint points at."""
    subject = large_parts(subject, 0.05 * subject.sum(), hints.keep)
    return ~large_parts(~subject, 0.002 * subject.sum(), hints.remove)


def large_parts(chosen: Flags, least: float, wanted: Sequence[Point]) -> Flags:
    _, parts, stats, _ = cv2.connectedComponentsWithStats(chosen.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    kept = areas >= min(least, areas[1:].max(initial=0))
    kept[[parts[index_of(point, parts.shape)[::-1]] for point in wanted]] = True
    result: Flags = kept[parts] & chosen
    return result


def doubts(rgb: Pixels, alpha: Pixels, by_colour: bool) -> list[str]:
    """Reasons to distrust a cut-out. Clutter misleads one that was made by colour; a model hedges instead."""
    rgb, subject = shrunk(rgb, COARSE), shrunk(alpha, COARSE) > 127
    if not 0.005 < subject.mean() < 0.92:
        return ["it kept almost " + ("everything" if subject.mean() > 0.5 else "nothing")]
    colours, edge = lab(rgb), near_edge(subject, 1)
    inside, outside = (local_mean(colours, side & ~edge, 2, edge) for side in (subject, ~subject))
    texture = np.abs(colours - softened(colours, 2)).sum(2)[~subject & ~near_edge(subject, 5)]
    border = np.concatenate([subject[0], subject[:, 0], subject[:, -1]])
    faint, hedged = colour_distance(inside, outside) < 9, (alpha > 40) & (alpha < 215)
    reasons = {
        "subject and background look alike along part of the edge": by_colour and faint.mean() > 0.15,
        "the background is busy": by_colour and texture.size > 0 and (texture > 6).mean() > 0.08,
        "the subject runs off the picture": border.mean() > 0.12,
        "much of the subject is half transparent": not by_colour and hedged.sum() > 0.12 * (alpha > 127).sum(),
    }
    return [reason for reason, holds in reasons.items() if holds]


def local_mean(colours: Floats, known: Flags | Floats, radius: float, where: Flags) -> Floats:
    """The nearby known colour of each pixel in `where`. Where none is near, colours from further off stand in."""
    (tall, wide), step = known.shape, max(1, int(radius / 2))
    weighted = cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA)
    weighted *= cv2.merge([known.astype(np.float32)] * 4)
    whole = cv2.copyMakeBorder(weighted, 0, -tall % step, 0, -wide % step, cv2.BORDER_REPLICATE)
    small: Floats = np.asarray(cv2.resize(whole, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA))
    near = softened(small, radius / step) + 1e-3 * softened(small, 5 * radius / step)
    total = cv2.resize(near, whole.shape[1::-1], whole)[:tall, :wide][where]
    result: Floats = np.divide(total[:, :3], np.maximum(total[:, 3:], 1e-9), dtype=np.float32)
    return result
