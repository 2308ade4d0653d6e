"""Letters that run into other letters: those of another text, of the next line, or of their own word."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from design_tools.checks import remedies
from design_tools.checks.findings import Finding, Fix, Severity
from design_tools.checks.lettering import Lettering, glyph_outlines, run_ink, share_by_glyph
from design_tools.checks.probe import read
from design_tools.checks.scene import Scene
from design_tools.checks.stacking import texts_beneath
from design_tools.document.color import Color
from design_tools.document.geometry import union
from design_tools.document.harmony import difference
from design_tools.render.cache import remembered

TIGHT = -0.04  # letter spacing, in ems, down to which no face piles up
CROSSING = 0.002  # in square ems, about where two thin strokes cross
APART = 20  # the colour difference at which one word reads over another


def collisions(scene: Scene, text: Lettering) -> Iterator[Finding]:
    """Reported on the upper of two texts."""
    found = itertools.chain(with_others(scene, text), with_itself(scene, text))
    warning = None
    for finding in found:
        if finding.severity == "error":
            yield finding
            return
        warning = warning or finding
    if warning:
        yield warning


def with_others(scene: Scene, text: Lettering) -> Iterator[Finding]:
    for other in texts_beneath(scene, text, 0.04 * text.size):
        if read(scene, text).is_buried:
            break
        if severity := collide(scene, text, other):
            shared = text.ink.grown(1).overlap(other.ink)
            gap = 0.2 * min(text.size, other.size)
            fixes = [*remedies.aside(scene, text, other.ink, gap), *remedies.aside(scene, other, text.ink, gap)]
            fixes += [remedies.shrunk(one, share) for share in (0.9, 0.75) for one in (other, text)]
            message = f"runs into {other.layer.name!r} over {shared.width:.0f}x{shared.height:.0f}px"
            yield Finding("collision", severity, text.layer.id, message, tuple(fixes))


def collide(scene: Scene, upper: Lettering, lower: Lettering) -> Severity | None:
    if lower.order in scene.faces or scene.is_decorative(lower):
        return None
    small, large = sorted((upper, lower), key=lambda text: text.size)
    margin = 0.03 * small.size
    if not any(one.grown(margin).overlap(other).area for one in upper.boxes for other in lower.boxes):
        return None
    beneath = read(scene, lower)
    if beneath.cover and (at := scene.order_of[beneath.cover]) < upper.order:
        lies_between = scene.items[at].bounds.contains(upper.ink.overlap(lower.ink)) and not beneath.cover_is_cut_out
        if lies_between or beneath.is_buried:
            return None  # that is judged as a cover
    if beneath.contrast < 2 and scene.is_backdrop_type(lower):
        return None
    region, scale = small.window(small.ink.grown(margin))
    own, other = small.labels(region, scale, 0.03), large.labels(region, scale)
    if not (touching := (other > 0)[own > 0]).any():
        return None
    is_display = scene.is_display(small)
    is_layered = is_display and upper.layer.style.font != lower.layer.style.font and stands_off(upper, lower)
    if is_layered and scene.is_giant(large):  # a script word across a headline
        return "error" if read(scene, upper).contrast < 2 else None
    if share_by_glyph(own[own > 0], touching).max() > (0.12 if is_display else 0.04) and not is_layered:
        return "error"
    if is_layered:
        return "error" if touching.mean() > 0.1 else None
    crosses = ((small.labels(region, scale) > 0) & (other > 0)).sum() >= CROSSING * (small.size * scale) ** 2
    return "warning" if (crosses or not stands_off(upper, lower)) and not upper.is_beside(lower) else None


def stands_off(upper: Lettering, lower: Lettering) -> bool:
    """True if the upper text has a colour or an edge of its own to be told by."""
    one, other = upper.layer.style.fill, lower.layer.style.fill
    if upper.layer.style.stroke or upper.layer.effects or not (isinstance(one, Color) and isinstance(other, Color)):
        return True
    return difference(one, other) >= APART


def with_itself(scene: Scene, text: Lettering) -> Iterator[Finding]:
    def spaced(*heights: float) -> tuple[Fix, ...]:
        return tuple(("format_paragraph", {"layer": text.layer.id, "line_height": height}) for height in heights)

    layer, leading = text.layer.id, tightest_leading(text)
    if leading < 0.68:
        yield Finding(
            "collision", "error", layer, f"its lines are {leading:.2f} em apart and overlap", spaced(1.1, 1.4)
        )
    is_tight = text.layer.flow.track or any(run.style.letter_spacing < TIGHT for run in text.runs)
    if not (is_tight or lines_interlock(text)):
        return
    key = "overlaps", text.block, text.here.matrix, text.bends
    overlaps = remembered(key, lambda: overlaps_in(text), lambda _: 0)
    if is_tight and overlaps.along > (0.12 if scene.is_display(text) else 0.05):
        fixes = tuple(remedies.restyled(text, letter_spacing=spacing) for spacing in (-0.02, 0.05))
        message = f"its letters pile up: {overlaps.along:.0%} of their ink lies on a neighbour"
        yield Finding("collision", "error" if overlaps.along > 0.18 else "warning", layer, message, fixes)
    if overlaps.across >= CROSSING:
        looser = (math.ceil(20 * (leading + more)) / 20 for more in (0.1, 0.25, 0.45))
        message = f"letters of line {overlaps.line} run through the next line"
        yield Finding("collision", "error" if overlaps.across > 0.03 else "warning", layer, message, spaced(*looser))


def tightest_leading(text: Lettering) -> float:
    steps = [
        (lower.baseline - upper.baseline) / min(run.size for run in (*upper.runs, *lower.runs))
        for upper, lower in itertools.pairwise(text.block.lines)
        if upper.runs and lower.runs and lower.baseline > upper.baseline and text.is_upright
        if min(upper.box.right, lower.box.right) > max(upper.box.x, lower.box.x)
    ]
    return min(steps, default=1)


def lines_interlock(text: Lettering) -> bool:
    if len(text.block.lines) < 2:
        return False
    inks = [union(run.matrix.box(run_ink(run)) for run in line.runs) for line in text.block.lines]
    return any(upper.overlap(lower).area for upper, lower in itertools.pairwise(inks))


class Overlaps(NamedTuple):
    along: float = 0  # the share of a glyph's ink that others of its line also ink, among the worse glyphs
    across: float = 0  # the most ink that a glyph shares with another line, in square ems
    line: int = 0  # that glyph's, from 1


def overlaps_in(text: Lettering) -> Overlaps:
    """Where glyphs overlap, the one on top differs when they are drawn in reverse."""
    region, scale = text.window(text.ink, fine=True)
    last, first = text.labels(region, scale), text.labels(region, scale, backwards=True)
    last, first = last[last > 0], first[last > 0]
    counts = [sum(len(glyph_outlines(run)) for run in line.runs) for line in text.block.lines]
    line_of = np.repeat(np.arange(len(counts) + 1), [1, *counts])
    if not (shared := last != first).any():
        return Overlaps()
    crossing = line_of[last] != line_of[first]
    both, along = np.concatenate([last, first[shared]]), shared & ~crossing
    shares = share_by_glyph(both, np.concatenate([along, along[shared]]))
    areas = np.bincount(first[crossing], minlength=1) / (text.size * scale) ** 2
    return Overlaps(float(np.percentile(shares, 70)), float(areas.max()), int(line_of[areas.argmax()]))
