"""A line's runs as a screen reader needs them: with a space between words, and no hyphen inside one."""

import dataclasses
import re
from itertools import pairwise

from design_tools.text.block import GlyphRun, Line

UNSPACED_END = re.compile("[-/\u2010-\u2014\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uff00-\uffef]")
LEAST_TAB = 0.1  # ems


def runs_of(line: Line) -> tuple[GlyphRun, ...]:
    """With the space at which it broke, and one for each tab. A hyphen that divides a word comes last, alone."""
    if not (runs := line.runs):
        return runs
    if "\t" in line.text:
        ends = (with_space(a) if b.box.x - a.box.right > LEAST_TAB * a.size else a for a, b in pairwise(runs))
        runs = (*ends, runs[-1])
    if divides_word(line):
        return *runs[:-1], *hyphen_apart(runs[-1])
    if line.ends_paragraph or UNSPACED_END.match(line.text[-1:]):
        return runs
    leftwards = runs[0].right_to_left and runs[-1].right_to_left
    last = min(runs, key=lambda run: run.box.x) if leftwards else runs[-1]
    return tuple([with_space(run) if run is last and run.right_to_left == leftwards else run for run in runs])


def divides_word(line: Line) -> bool:
    if not (line.is_hyphenated and line.runs):
        return False
    last = line.runs[-1]
    return len(last.glyphs) > 1 and last.text[last.clusters[-1] :] == "-"


def hyphen_apart(run: GlyphRun) -> tuple[GlyphRun, GlyphRun]:
    glyphs, positions = run.glyphs, run.positions
    return (
        dataclasses.replace(
            run, text=run.text[:-1], glyphs=glyphs[:-1], positions=positions[:-1], clusters=run.clusters[:-1]
        ),
        dataclasses.replace(run, text="-", glyphs=glyphs[-1:], positions=positions[-1:], clusters=(0,)),
    )


def with_space(run: GlyphRun) -> GlyphRun:
    shaper = run.face.shaper
    if not (run.glyphs and (space := shaper.get_nominal_glyph(ord(" ")))) or run.upright:
        return run
    width = shaper.get_glyph_h_advance(space) / shaper.face.upem * run.size
    at, place = (0, run.box.x - width) if run.right_to_left else (len(run.glyphs), run.box.right)
    return dataclasses.replace(
        run,
        text=f"{run.text} ",
        glyphs=(*run.glyphs[:at], space, *run.glyphs[at:]),
        positions=(*run.positions[:at], (place, run.positions[-1][1]), *run.positions[at:]),
        clusters=(*run.clusters[:at], len(run.text), *run.clusters[at:]),
    )
