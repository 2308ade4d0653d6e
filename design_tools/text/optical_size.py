"""Choosing among a font's optical sizes by how large its letters are seen, not by how many pixels they have."""

import math

from design_tools.document.document import Document, Page

PHONE_WIDTH = 270  # points, as optical sizes are: 360 CSS pixels
HELD_SHEET = 710  # points: the side of a square as large as A4


def optical_scale(doc: Document, page: Page) -> float:
    """A big picture is seen shrunk to a phone. Print is measured in points, and a big sheet is seen from afar."""
    page = doc.page() if page.is_component else page  # whose own sheet is only as large as it is
    side = math.sqrt(page.width * page.height)
    if (page.adaptation.medium if page.adaptation else doc.medium) == "print":
        return round(min(72 / doc.dpi, HELD_SHEET / side), 4)
    return round(min(1, PHONE_WIDTH / min(page.width, side)), 4)
