"""PowerPoint's words and rules, where the writer and the reader must agree."""

from design_tools.document.geometry import Box
from design_tools.document.type_styles import Fonts, TextStyle
from design_tools.text.paragraph import half_leading

PER_INCH, PER_POINT, PER_DEGREE, WHOLE = 914_400, 12_700, 60_000, 100_000
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
SINGLE_SPACING = 1.2  # ems
RAISED_SIZE = 2 / 3  # PowerPoint shrinks whatever is off the baseline
CORNER = 0.29289  # of a radius, from the sides to the middle of the arc
CAPS = {"butt": "flat", "round": "rnd", "square": "sq"}
ANCHORS = {"top": "t", "center": "ctr", "bottom": "b"}
TAB_ALIGNS = {"start": "l", "center": "ctr", "end": "r", "decimal": "dec"}
NUMERALS = {"1": "arabic", "a": "alphaLc", "A": "alphaUc", "i": "romanLc", "I": "romanUc"}
PUNCTUATION = {"{}.": "Period", "{})": "ParenR", "({})": "ParenBoth", "{}": "Plain"}
ACCENTS = tuple(f"accent{number}" for number in range(1, 7))
# A theme's colours in their order, each with the name of its swatch; and the styles that hold its two fonts.
SWATCHES = {"dk1": "dark1", "lt1": "light1", "dk2": "dark2", "lt2": "light2"} | {slot: slot for slot in ACCENTS}
SWATCHES |= {"hlink": "hyperlink", "folHlink": "followed-hyperlink"}
FONT_STYLES = {"major": "theme headings", "minor": "theme body"}
LINK_SCHEMES = ("http://", "https://", "mailto:", "tel:")
USUAL_MAP = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}


def text_area(box: Box, form: str, handle: float) -> Box:
    """Where a preset shape holds its words. `handle` is its first adjustment, as a share of the shorter side."""
    width, height, reach = box.width, box.height, handle * min(box.width, box.height)
    insets = {
        "ellipse": (height * CORNER / 2, width * CORNER / 2) * 2,
        "roundRect": (CORNER * min(reach, width / 2, height / 2),) * 4,
        "chevron": (0, reach * (2 * reach < width)) * 2,
        "homePlate": (0, reach / 2, 0, 0),
        "triangle": (height / 2, width / 4, 0, width / 4),
        **dict.fromkeys(("diamond", "flowChartDecision"), (height / 4, width / 4) * 2),
    }
    return box.inset(insets[form]) if form in insets else box


def baseline_drop(style: TextStyle, line_height: float, fonts: Fonts) -> float:
    """How far our first baseline lies below that of a text box in the same place, as LibreOffice sets it."""
    theirs = line_height * 0.8 if line_height < SINGLE_SPACING - 0.005 else line_height - 0.2
    return half_leading(style, line_height, fonts)[0] - theirs * style.size
