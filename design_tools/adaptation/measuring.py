"""How a text wraps at any width and size."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.elements import Piece, alone
from design_tools.checks.lettering import run_ink
from design_tools.document.geometry import Box, scaling, union
from design_tools.document.layers import Text
from design_tools.document.memo import Memo
from design_tools.document.type_styles import ParagraphStyle, TextFlow
from design_tools.text.spans import map_paragraphs, scaled_text

WIDTH_STEP = 1.05  # text is measured at widths this far apart, and every size shares the measurements
SIZE_STEP = 1.25
SENTENCE_END = re.compile(r"[.!?…。！？؟][\"'”’)]* *$")
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]")
TYPESETTERS = Memo[dict[int, "Typesetter"]]()


class Setting(NamedTuple):
    """A text wrapped at one width, at the source's size."""

    layer: Text
    width: float
    ink: Box
    lines: int
    baseline: float  # of the first line, from the top of the ink


def ink_of(design: Anatomy, layer: Text) -> tuple[Box, int, float]:
    """The ink's box, the number of lines, and the first baseline."""
    block = alone(design.doc, replace(layer, x=0, y=0)).text
    runs = block.runs if block else []
    lines = block.lines if block else ()
    return union(ink for run in runs if (ink := run_ink(run)).area), len(lines), lines[0].baseline if lines else 0


def run_on(headline: str) -> tuple[str, str]:
    """A headline without its breaks: for one line, and for wrapping, where a sentence still starts its own line.

    In sentence case, a capital after a break starts a sentence that nothing but the break marks.
    """
    is_sentence_case = any(word.islower() and len(word) > 3 for word in headline.split())
    whole = wrapping = ""
    for line, following in pairwise([*headline.split("\n"), ""]):
        has_stop = bool(SENTENCE_END.search(line))
        is_unmarked = is_sentence_case and following[:1].isupper() and not has_stop and not line.endswith(",")
        whole += line + ("\n" if is_unmarked else " ")
        wrapping += line + ("\n" if is_unmarked or has_stop else " ")
    return whole[:-1], wrapping[:-1]


class Typesetter:
    """Measures one text at any width. Lengths are in the source's units, whatever the size that it is set at."""

    def __init__(self, design: Anatomy, piece: Piece, source: Text, step: int) -> None:
        self.design, self.settings, self.zoom = design, dict[tuple[int, bool], Setting](), SIZE_STEP**step
        self.lines, self.breaks = len(piece.texts[0].block.lines), source.text.count("\n")

        def loosened(style: ParagraphStyle) -> ParagraphStyle:
            # The leading of a one-line headline was never chosen, and is too open for two.
            leading = (
                min(style.line_height, 1.08) if piece.role == "headline" and self.lines == 1 else style.line_height
            )
            return replace(style, hyphenation=None, balance=piece.characters < 160, line_height=leading)

        layer = scaled_text(source, piece.texts[0].block.size / piece.texts[0].layer.style.size)
        layer = replace(layer, width=None, height=None, min_size=None, vertical_align="top", flow=TextFlow(snap=False))
        self.layer = map_paragraphs(layer, loosened)
        self.sample = replace(scaled_text(self.layer, self.zoom), x=0, y=0)
        # A break inside a headline or a sentence was made for one width. One between the lines of a list was not.
        self.flowing = self.wrapping = re.sub(r"(?<![.:!?\n])\n(?=[a-z])", " ", layer.text)
        if piece.role == "headline":
            self.flowing, self.wrapping = run_on(layer.text)
        self.natural = {keep: self.width_of(text) for keep, text in ((True, layer.text), (False, self.flowing))}
        word = self.width_of(re.sub("[ \t]", "\n", layer.text))
        self.narrowest = min(word, 5 * piece.size) if UNSPACED.search(layer.text) else word
        if "\t" in layer.text:
            self.natural = dict.fromkeys((True, False), max(self.natural[True], piece.box.width))
            self.narrowest = self.natural[True]

    def width_of(self, text: str) -> float:
        width = alone(self.design.doc, replace(self.sample, text=text)).box.width / self.zoom
        return width + 0.06 * self.layer.style.size

    def at(self, width: float, keep_breaks: bool) -> Setting:
        natural = self.natural[keep_breaks]
        step = max(0, math.ceil(math.log(natural / width, WIDTH_STEP) - 1e-6))
        key = step, keep_breaks or self.flowing == self.layer.text
        if key not in self.settings:
            text = self.layer.text if keep_breaks else self.wrapping if step else self.flowing
            wide = max(natural / WIDTH_STEP**step, self.narrowest)
            ink, lines, baseline = ink_of(self.design, replace(self.sample, text=text, width=wide * self.zoom))
            unzoomed = scaling(1 / self.zoom, 1 / self.zoom).box(ink)
            self.settings[key] = Setting(
                replace(self.layer, text=text), wide, unzoomed, lines, (baseline - ink.y) / self.zoom
            )
        return self.settings[key]


def typesetter(design: Anatomy, piece: Piece, layer: Text, scale: float) -> Typesetter:
    """A font with optical sizes is wider when small, so it is measured at a size just under the one wanted."""
    optical = any(tag == "opsz" for run in piece.texts[0].runs for tag, _ in run.face.axes)
    step = math.floor(math.log(scale, SIZE_STEP) + 1e-6) if optical else 0
    kept = TYPESETTERS.get(piece) or TYPESETTERS.keep(piece, {})
    if step not in kept:
        kept[step] = Typesetter(design, piece, layer, step)
    return kept[step]
