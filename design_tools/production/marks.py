"""Printer's marks, as layers."""

from collections.abc import Iterable

import skia

from design_tools.document.color import Color
from design_tools.document.document import Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Shape
from design_tools.document.paint import Stroke
from design_tools.document.press import REGISTRATION
from design_tools.document.units import parse_length
from design_tools.vector.outlines import shape_of

EVERY_PLATE = Color(red=0, green=0, blue=0, cmyk=(100, 100, 100, 100), spot=REGISTRATION)
MARK_LENGTH, MARK_GAP, MARK_WEIGHT = "5mm", "2mm", "0.25pt"


def marks_layer(path: skia.Path, dpi: float) -> Shape:
    stroke = Stroke(paint=EVERY_PLATE, width=parse_length(MARK_WEIGHT, dpi))
    return shape_of(path, name="crop marks", stroke=stroke, role="decoration")


def crop_marks(trims: Iterable[Box], outside: Box, length: float) -> skia.Path:
    """A line in from each side of the sheet for every cut, stopping at `outside`."""
    path, boxes = skia.Path(), list(trims)
    for x in sorted({round(edge, 3) for box in boxes for edge in (box.x, box.right)}):
        path.moveTo(x, outside.y - length).lineTo(x, outside.y)
        path.moveTo(x, outside.bottom).lineTo(x, outside.bottom + length)
    for y in sorted({round(edge, 3) for box in boxes for edge in (box.y, box.bottom)}):
        path.moveTo(outside.x - length, y).lineTo(outside.x, y)
        path.moveTo(outside.right, y).lineTo(outside.right + length, y)
    return path


def page_marks(page: Page, dpi: float) -> tuple[Page, Box]:
    """A clear page with crop and registration marks beyond the bleed, and the box that holds them."""
    length = parse_length(MARK_LENGTH, dpi)
    outside = page.trim_box.grown(max(page.bleed, parse_length(MARK_GAP, dpi)))
    path, (x, y, width, height) = crop_marks([page.trim_box], outside, length), outside.grown(length * 0.6)
    for cx, cy in ((x + width / 2, y), (x + width / 2, y + height), (x, y + height / 2), (x + width, y + height / 2)):
        path.addCircle(cx, cy, length / 4)
        path.moveTo(cx - length * 0.4, cy).lineTo(cx + length * 0.4, cy)
        path.moveTo(cx, cy - length * 0.4).lineTo(cx, cy + length * 0.4)
    marks = Page(width=page.width, height=page.height, background=None, children=(marks_layer(path, dpi),))
    return marks, outside.grown(length * 1.4)
