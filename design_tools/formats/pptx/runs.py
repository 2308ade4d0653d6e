"""How a run of characters looks."""

import dataclasses
from typing import NamedTuple

from design_tools.document.geometry import Box
from design_tools.document.type_styles import DEFAULT_FONT, TextStyle
from design_tools.formats.pptx.drawing import Element, Slide, own_fill, tag
from design_tools.formats.pptx.terms import RAISED_SIZE, WHOLE
from design_tools.text.face import Face
from design_tools.text.stand_ins import office_name, stand_in
from design_tools.text.widths import advance

MOST_MADE_UP = 0.035  # ems of letter spacing
SMALLEST, LARGEST, TALLEST_LINE, MOST_TABS = 1, 4_000, 1_584, 32  # PowerPoint's limits; the first three are points


def is_bold(face: Face) -> bool:
    return face.weight >= 600 or face.synthetic_bold


def made_up(face: Face, text: str, right_to_left: bool) -> float:
    """PowerPoint has a variable font's regular and bold only. These ems a letter keep the text as wide as ours."""
    if not (face.axes and text.strip()):
        return 0
    kept = tuple(axis for axis in face.axes if axis[0] in ("ital", "slnt"))
    theirs = dataclasses.replace(face, axes=(*kept, ("wght", 700 if is_bold(face) else 400)))
    wider = advance(face, text, right_to_left) - advance(theirs, text, right_to_left)
    return min(max(wider / len(text), -MOST_MADE_UP), MOST_MADE_UP)


def run_of(words: str, look: Element, kind: str = "a:r", **attributes: str) -> Element:
    text = tag("a:t")
    text.text = words
    return tag(kind, look, text, **attributes)


class Pen(NamedTuple):
    slide: Slide
    box: Box  # the layer's, which its paints span
    points: float  # in one of the layer's pixels
    opacity: float = 1

    def spacing(self, name: str, length: float) -> Element:
        return tag(name, tag("a:spcPts", val=100 * min(max(length * self.points, 0), TALLEST_LINE)))

    def lacks(self, style: TextStyle, face: Face) -> bool:
        """Whether the face only stands in for a deck's font, which keeps its name since its owner has it."""
        twin = stand_in(style.font, self.slide.job.doc.fonts)
        is_missing = self.slide.theme.is_chosen and "," not in style.font and twin.fit == "like"
        return is_missing and face.family == (twin.family or DEFAULT_FONT)

    def look(self, style: TextStyle, face: Face, size: float, spacing: float = 0, kind: str = "a:rPr") -> Element:
        family = style.font if self.lacks(style, face) else office_name(face.family, style.font)
        fonts = self.slide.fonts
        if not face.is_color:
            fonts[family] = fonts.get(family, False) or face.weight not in (400, 700)
        families = [] if face.is_color else [tag(f"a:{script}", typeface=family) for script in ("latin", "ea", "cs")]
        points = size * self.points / (RAISED_SIZE if style.baseline_shift else 1)
        return tag(
            kind,
            own_fill(style.fill, self.box, self.opacity),
            *families,
            lang=style.language or self.slide.job.doc.language or None,
            sz=100 * min(max(points, SMALLEST), LARGEST),
            b=int(is_bold(face)),
            i=int(face.italic or face.synthetic_slant),
            u="sng" if style.underline else None,
            strike="sngStrike" if style.strikethrough else None,
            kern=100,
            cap="all" if style.case == "upper" else "small" if ("smcp", 1) in style.features else None,
            spc=min(max(round(100 * spacing * self.points), -400_000), 400_000) or None,
            baseline=style.baseline_shift * RAISED_SIZE * WHOLE or None,
        )
