"""An Illustrator file is a PDF, unless it is very old or was saved without that part."""

import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from design_tools.errors import DesignError

POSTSCRIPT = (b"%!PS", b"\xc5\xd0\xd3\xc6")  # plain, and with a preview before it
NOTICE = re.compile(r"Adobe®\s*Illustrator®.{0,200}PDF.{0,400}PDF", re.DOTALL)  # in the language of the program
ADVICE = 'ask for it to be saved again with "Create PDF Compatible File" on, or as PDF or SVG'


def refuse_postscript(data: bytes, name: str) -> None:
    if data.startswith(POSTSCRIPT):
        raise DesignError(f"{name} is PostScript, as from Illustrator 8 or earlier, which cannot be opened; {ADVICE}")


def refuse_placeholder(pdf: pdfium.PdfDocument, data: bytes, name: str) -> None:
    """Without PDF content, its one page is empty or holds only a notice that says so."""
    if len(pdf) != 1 or not ((has_own_data := b"/AIPrivateData" in data) or name.lower().endswith(".ai")):
        return
    kinds = {part.type for part in pdf[0].get_objects()} - {raw.FPDF_PAGEOBJ_FORM}
    is_notice = raw.FPDF_PAGEOBJ_TEXT in kinds and NOTICE.search(pdf[0].get_textpage().get_text_range())
    if is_notice or (has_own_data and not kinds):
        raise DesignError(f"{name} is empty or was saved without PDF content, so only Illustrator reads it; {ADVICE}")
