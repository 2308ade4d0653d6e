"""Giving flat colours their ink values back. pdfium reports only the sRGB that it shows for them."""

import re
from collections import defaultdict
from collections.abc import Iterable

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec.structs import replace

from design_tools.document.color import Color, Inks
from design_tools.formats.pdf_import.objects import color_of

NUMBER = rb"[01]?\.?\d{1,12}\s{1,4}"
OPERATORS = {4: rb"[kK]", 3: rb"(?:rg|RG)", 1: rb"[gG]"}  # by their count of operands
OPERATOR = re.compile(rb"\s(?:[kKgG]|rg|RG)(?![\w*])")
SETTING = re.compile(rb"(?<![\w.-])(?:%b)\Z" % b"|".join(b"(?:%b){%d}%b" % (NUMBER, *o) for o in OPERATORS.items()))
SPOT, PROCESS = re.compile(rb"/Separation\s*/(?!All\b)|/DeviceN\b"), re.compile(rb"/DeviceCMYK|/N\s+4\b")
LONGEST_SETTING, MOST_SETTINGS = 80, 5_000
SWATCHES = b"""%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>>endobj
4 0 obj<</Length %d>>stream
%b
endstream endobj trailer<</Root 1 0 R>>"""


class InkValues:
    def __init__(self, streams: Iterable[bytes], data: bytes) -> None:
        self.has_spots, self.has_other_cmyk = bool(SPOT.search(data)), bool(PROCESS.search(data))
        settings = set[bytes]()
        for stream in streams:
            self.has_spots |= bool(SPOT.search(stream))
            self.has_other_cmyk |= bool(PROCESS.search(stream))
            ends = (found.end() for found in OPERATOR.finditer(stream))
            found = (SETTING.search(stream, max(0, end - LONGEST_SETTING), end) for end in ends)
            settings.update(setting[0].lower() for setting in found if setting)
        has_inks = any(setting.endswith(b"k") for setting in settings)
        shown = shown_as(sorted(settings)) if has_inks and len(settings) <= MOST_SETTINGS else {}
        self.inks = {rgb: inks for rgb, (inks, *others) in shown.items() if inks and not others}
        self.has_other_cmyk |= has_inks and (not shown or any(len(alike) > 1 for alike in shown.values()))

    def restored(self, color: Color) -> Color:
        return replace(color, cmyk=self.inks[color.rgb]) if color.rgb in self.inks else color

    def notes(self) -> list[str]:
        spots = ["spot colours became sRGB; define them again before printing"]
        others = ["flat CMYK colours keep their inks where the file names them plainly; any other CMYK became sRGB"]
        return spots * self.has_spots + others * self.has_other_cmyk


def shown_as(settings: list[bytes]) -> dict[tuple[int, int, int], set[Inks | None]]:
    """By each screen colour, the inks that pdfium shows so. None stands for a colour that is not given in inks."""
    content = b"".join(setting + b" 0 0 1 1 re f\n" for setting in settings)
    shown = defaultdict[tuple[int, int, int], set[Inks | None]](set)
    with pdfium.PdfDocument(SWATCHES % (len(content), content)) as pdf:
        page = pdf[0]
        for at, setting in enumerate(settings):
            rgb = color_of(raw.FPDFPageObj_GetFillColor, raw.FPDFPage_GetObject(page, at)).rgb
            inks = [round(100 * min(1, float(word)), 2) for word in setting.split()[:-1]]
            shown[rgb].add((inks[0], inks[1], inks[2], inks[3]) if len(inks) == 4 else None)
    return shown
