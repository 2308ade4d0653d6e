"""The fonts of a page, and the family, weight and slant that each one is."""

import ctypes
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median_low
from typing import NamedTuple

import pypdfium2.raw as raw
from msgspec.structs import replace

from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf_import.sheet import Handle
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.text.face import Face
from design_tools.text.fonts import font_named

UNSTATED = "sans-serif"
ROUNDING = 0.002  # of a width, in ems
SHORT_STYLES = {"Regu": "Regular", "Medi": "Bold", "Ital": "Italic", "Obli": "Oblique"}  # of the fonts that TeX embeds
SHORT_STYLE = re.compile(f"(?:{'|'.join(SHORT_STYLES)})(?=(?:Ital|Obli)?$)")


class Code(NamedTuple):
    character: str
    is_mapped: bool = True  # or else pdfium found no letter, and `character` is the font's own code


@dataclass
class UsedFont:
    handle: Handle
    codes: list[Code] = field(default_factory=list)  # all that the page sets in it, in order

    @property
    def name(self) -> str:
        raw.FPDFFont_GetBaseFontName(self.handle, name := ctypes.create_string_buffer(256), len(name))
        return name.value.decode(errors="ignore")

    def width(self, character: str) -> float:
        raw.FPDFFont_GetGlyphWidth(self.handle, ord(character), 1, width := ctypes.c_float())
        return width.value

    def misfit(self, character: str, face: Face) -> float:
        advance = face.shaper.get_glyph_h_advance(face.shaper.get_nominal_glyph(ord(character)) or 0)
        return float(abs(self.width(character) - advance / face.shaper.face.upem))


def named_style(name: str, typefaces: Typefaces) -> TextStyle:
    if not (postscript := name.rpartition("+")[2].replace(",", "-")):
        return TextStyle(font=UNSTATED)
    if postscript.startswith("Nimbus"):
        postscript = SHORT_STYLE.sub(lambda found: SHORT_STYLES[found[0]], postscript)
    typefaces.face(TextStyle(font=postscript))
    family, weight, italic = font_named(postscript, typefaces.files)
    return TextStyle(font=family, weight=weight or 400, italic=italic)


def measured_style(font: UsedFont, typefaces: Typefaces) -> TextStyle | None:
    """A variable font's name may not say its weight or optical size, so the widths decide. None if they cannot."""
    named = named_style(font.name, typefaces)
    letters = {code.character for code in set(font.codes) if code.is_mapped and "!" <= code.character <= "~"}
    if not (letters and typefaces.has(named) and "wght" in dict(typefaces.face(named).axes)):
        return None

    def misfit(style: TextStyle) -> float:
        return median_low(font.misfit(letter, typefaces.face(style)) for letter in letters)

    def in_best_cut(style: TextStyle) -> TextStyle:
        """Widths change steadily with the optical size, so the search narrows in on it."""
        axes = typefaces.face(style).shaper.face.axis_infos
        if not (axis := next((one for one in axes if one.tag == "opsz"), None)):
            return style
        sizes = range(round(axis.min_value), round(axis.max_value) + 1)
        while True:
            step = max(1, len(sizes) // 6)
            faces = {size: typefaces.face(replace(style, axes=(("opsz", size),))) for size in sizes[::step]}
            _, best = min((sum(font.misfit(letter, face) for letter in letters), size) for size, face in faces.items())
            if step == 1:
                return replace(style, axes=(("opsz", best),))
            sizes = range(max(sizes.start, best - step), min(sizes.stop, best + step + 1))

    if misfit(best := in_best_cut(named)) < ROUNDING:
        return best
    best = min((in_best_cut(replace(named, weight=weight)) for weight in range(100, 1000, 100)), key=misfit)
    return best if misfit(best) < ROUNDING else None


def styles_of(fonts: Iterable[UsedFont], typefaces: Typefaces) -> Iterator[TextStyle]:
    """One font may be split into several of one name, of which some hold only a ligature or a space."""
    measured = [(font.name, measured_style(font, typefaces)) for font in fonts]
    by_name = {name: style for name, style in measured if style}
    return (style or by_name.get(name) or named_style(name, typefaces) for name, style in measured)
