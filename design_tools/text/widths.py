"""How wide another program will set a run, for the writers that leave text live."""

from msgspec.structs import replace

from design_tools.document.type_styles import TextStyle
from design_tools.text.block import GlyphRun
from design_tools.text.face import Face
from design_tools.text.items import Item, scripts_of
from design_tools.text.shaping import shape

PLAIN = TextStyle()


def advance(face: Face, text: str, right_to_left: bool, style: TextStyle = PLAIN) -> float:
    """In ems, with the style's letter spacing, which also parts ligatures."""
    item = Item(0, 0, replace(style, size=1), face, scripts_of(list(text))[0], int(right_to_left))
    return sum(shape("", text, "", item, style.language).advances)


def word_spacing(run: GlyphRun) -> float | None:
    """What justification added to each space."""
    if not (spaces := run.text.count(" ")):
        return None
    extra = run.box.width - advance(run.face, run.text, run.right_to_left, run.style) * run.size
    return extra / spaces if abs(extra) > abs(run.style.letter_spacing * run.size) + 0.1 else None
