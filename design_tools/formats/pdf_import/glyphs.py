"""Glyphs as small pictures, to tell which letter an unnamed one is."""

import ctypes
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import numpy.typing as npt
import pypdfium2 as pdfium
import pypdfium2.raw as raw
import skia
from PIL import Image, ImageFilter

from design_tools.document.geometry import Point
from design_tools.formats.pdf_import.sheet import Handle, Sheet, floats
from design_tools.text.face import Face

EM, SIDE, NARROWEST = 128, 24, 48  # in pixels: as drawn, as compared, and the least that is stretched to that
LEAD = 0.85  # the most unlikeness of a match, as a share of the runner-up's
LETTERS = [chr(code) for code in (*range(33, 127), *range(161, 256)) if code != 0xAD] + list("‘’“”–—•…€™œŒﬀﬁﬂﬃﬄ")


class Glyph(NamedTuple):
    pixels: npt.NDArray[np.float64]  # its ink, stretched to a square
    extent: npt.NDArray[np.float64]  # in ems from its origin: the ink's left, right, top and bottom

    def unlikeness(self, other: "Glyph") -> float:
        return float(np.abs(self.pixels - other.pixels).mean() + np.abs(self.extent - other.extent).sum() / 2)


def glyph_in(ink: Image.Image, origin: Point) -> Glyph | None:
    if not (box := ink.point(lambda level: 255 * (level > 64)).getbbox()):
        return None
    left, top, right, bottom = box
    # A stem or a dash that filled the square would differ from itself by its soft edges.
    across, down = (max(2, (NARROWEST - side) // 2) for side in (right - left, bottom - top))
    small = ink.crop((left - across, top - down, right + across, bottom + down)).resize(
        (SIDE, SIDE), Image.Resampling.BOX
    )
    extent = np.array([left - origin[0], right - origin[0], origin[1] - top, origin[1] - bottom]) / EM
    return Glyph(np.asarray(small.filter(ImageFilter.BoxBlur(1))) / 255, extent)


def drawn_by(font: Handle, letters: str | int, sheet: Sheet) -> Glyph | None:
    """Some letters, or one code, in a font of the PDF. None if they have no ink."""
    text = raw.FPDFPageObj_CreateTextObj(sheet.page.pdf, font, EM)
    try:
        if isinstance(letters, int):
            raw.FPDFText_SetCharcodes(text, (ctypes.c_uint32 * 1)(letters), 1)
        else:
            wide = ctypes.create_string_buffer(f"{letters}\0".encode("utf-16-le", "surrogatepass"))
            raw.FPDFText_SetText(text, ctypes.cast(wide, raw.FPDF_WIDESTRING))
        raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # which works out its bounds
        left, bottom, right, top = floats(raw.FPDFPageObj_GetBounds, 4, text)
        if not 0 < max(right - left, top - bottom) < 6 * EM:
            return None
        bitmap = raw.FPDFTextObj_GetRenderedBitmap(sheet.page.pdf, None, text, 1)
        return glyph_in(pdfium.PdfBitmap.from_raw(bitmap).to_pil().getchannel("A"), (-left, top)) if bitmap else None
    finally:
        raw.FPDFPageObj_Destroy(text)


@lru_cache(16)
def alphabet(face: Face) -> dict[str, Glyph]:
    font, glyphs = skia.Font(face.typeface, EM), {}
    font.setHinting(skia.FontHinting.kNone)
    for letter in filter(face.has, LETTERS):
        pixels = np.zeros((2 * EM, 2 * EM), np.uint8)
        canvas = skia.Canvas(pixels, colorType=skia.kAlpha_8_ColorType, alphaType=skia.kPremul_AlphaType)
        canvas.translate(EM / 2, 1.5 * EM)
        canvas.drawPath(font.getPath(font.unicharToGlyph(ord(letter))) or skia.Path(), skia.Paint(AntiAlias=True))
        if glyph := glyph_in(Image.fromarray(pixels), (EM / 2, 1.5 * EM)):
            glyphs[normalize("NFKC", letter) if letter >= "ﬀ" else letter] = glyph
    return glyphs


def ranked(glyph: Glyph, candidates: dict[str, Glyph]) -> list[tuple[float, str]]:
    """The most alike first."""
    return sorted((glyph.unlikeness(other), letters) for letters, other in candidates.items())


def clear_winner(ranking: list[tuple[float, str]], limit: float) -> str | None:
    (best, letters), (runner_up, _) = [*ranking, (1, ""), (1, "")][:2]
    return letters if best < min(limit, LEAD * runner_up) else None
