"""Which letters a font's glyphs are, going by their shapes, where the file is silent or wrong."""

from functools import cached_property
from itertools import pairwise

import pypdfium2.raw as raw

from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf_import.glyphs import Glyph, alphabet, clear_winner, drawn_by, ranked
from design_tools.formats.pdf_import.sheet import Sheet
from design_tools.formats.pdf_import.unicode_maps import Doubt, is_readable
from design_tools.formats.pdf_import.used_fonts import Code, UsedFont
from design_tools.formats.rebuilding.typefaces import Typefaces

UNKNOWN = "\ufffd"
LIGATURES = ("ff", "fi", "fl", "ffi", "ffl", "ft", "ti", "tt", "tf", "tti")
SAME, LIGATURE, CLEARLY = 0.11, 0.17, 0.4  # the most unlikeness for each, and its share of the claimed letter's
SAME_WIDTH = 0.012  # in ems
MOST_SHAPES = 400


class Spelling:
    def __init__(
        self, font: UsedFont, style: TextStyle, marks: dict[str, Doubt], sheet: Sheet, typefaces: Typefaces
    ) -> None:
        self.font, self.style, self.sheet = font, style, sheet
        self.face, self.is_at_hand = typefaces.face(style), typefaces.has_widths(style)
        self.texts = self.recognised(self.doubtful(marks))

    def doubtful(self, marks: dict[str, Doubt]) -> dict[Code, Doubt]:
        inside_words = {code for before, code in pairwise(self.font.codes) if before.character.islower()}
        is_embedded, doubts = raw.FPDFFont_GetIsEmbedded(self.font.handle), {}
        for code in dict.fromkeys(self.font.codes):
            character = code.character
            if not code.is_mapped:
                doubts[code] = Doubt(character if character.isascii() and character.isprintable() else "")
            elif character in marks:
                doubts[code] = marks[character]
            elif character > "\x7f" and not is_readable(character) and not "\ud800" <= character <= "\udfff":
                doubts[code] = Doubt(character, True) if self.is_at_hand and self.face.has(character) else Doubt()
            elif is_embedded and " " < character < "\u0250":
                is_odd = code in inside_words and not character.islower() and self.font.width(character) > 0.45
                if is_odd or (self.is_at_hand and self.font.misfit(character, self.face) > SAME_WIDTH):
                    doubts[code] = Doubt(character, True)
        return doubts

    def recognised(self, doubts: dict[Code, Doubt]) -> dict[Code, str]:
        texts, unsure, votes = dict.fromkeys(doubts, UNKNOWN), dict[Code, str](), list[bool]()
        for code, (claim, is_firm) in list(doubts.items())[:MOST_SHAPES]:
            glyph = drawn_by(self.font.handle, code.character if code.is_mapped else ord(code.character), self.sheet)
            if glyph is None:
                texts[code] = claim if is_firm else " "
            elif found := self.identified(glyph, claim):
                texts[code] = found
            elif is_firm:
                texts[code] = claim
            if glyph and claim.strip() and not is_firm:
                votes.append(claim in [letter for _, letter in ranked(glyph, alphabet(self.face))[:4]])
                if texts[code] == UNKNOWN and (claim.isascii() or votes[-1]):
                    unsure[code] = claim
        # A font's codes are ASCII throughout or not at all. A blank 32 shows it even of ornate letters.
        has_space = any(doubt == Doubt(" ") and texts[code] == " " for code, doubt in doubts.items())
        return texts | unsure if has_space or 2 * sum(votes) > len(votes) else texts

    def identified(self, glyph: Glyph, claim: str) -> str | None:
        letters = ranked(glyph, alphabet(self.face))
        to_beat = CLEARLY * next((unlike for unlike, one in letters if one == claim), 1)
        if self.is_at_hand and (found := clear_winner(letters, SAME)) and (found == claim or letters[0][0] < to_beat):
            return found
        nearest = next((unlike for unlike, one in letters if len(one) == 1), 1)
        return clear_winner(ranked(glyph, self.ligatures), min(LIGATURE, nearest, to_beat))

    @cached_property
    def ligatures(self) -> dict[str, Glyph]:
        """Each as its letters look side by side in this very font."""
        present = {
            letter for letter in "filt" if self.font.width(letter) and drawn_by(self.font.handle, letter, self.sheet)
        }
        own = {one: drawn_by(self.font.handle, one, self.sheet) for one in LIGATURES if present.issuperset(one)}
        return {letters: glyph for letters, glyph in own.items() if glyph}

    def text_of(self, code: Code) -> str:
        return self.texts.get(code, code.character)
