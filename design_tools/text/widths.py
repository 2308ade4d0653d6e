"""How wide another program will set a run, for the writers that leave text live."""

from design_tools.document.type_styles import TextStyle
from design_tools.text.block import GlyphRun
from design_tools.text.face import Face
from design_tools.text.items import Item, scripts_of
from design_tools.text.shaping import shape


def advance(face: Face, text: str, right_to_left: bool, features: tuple[tuple[str, int], ...] = ()) -> float:
    """In ems, with no spacing added."""
    item = Item(0, 0, TextStyle(size=1, features=features), face, scripts_of(list(text))[0], int(right_to_left))
    return sum(shape("", text, "", item, "").advances)


def word_spacing(run: GlyphRun) -> float | None:
    """What justification added to each space."""
    if not (spaces := run.text.count(" ")):
        return None
    natural = advance(run.face, run.text, run.right_to_left, run.style.features) * run.size
    extra = run.box.width - natural - run.style.letter_spacing * run.size * len(run.glyphs)
    return extra / spaces if abs(extra) > abs(run.style.letter_spacing * run.size) + 0.1 else None
