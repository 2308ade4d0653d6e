"""The tiles of the stock patterns."""

from typing import Literal

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import Box, Matrix, scaling
from design_tools.document.paint import Mark, Pattern, Stroke
from design_tools.vector.booleans import stroked
from design_tools.vector.outlines import outline_in
from design_tools.vector.path_data import parse_path

Motif = Literal["stripes", "dots", "grid", "checks", "chevron", "waves", "crosses", "bricks"]
TILE = Box(0, 0, 100, 100)
# The lines of a 100 x 100 tile, and their usual thickness. Those that cross an edge run on, so that tiles meet.
LINES = {
    "stripes": ("M-50 50H150", 0.5),
    "dots": ("M50 50h0", 0.3),
    "grid": ("M-50 50H150M50-50V150", 0.06),
    "chevron": ("M-50 25L0 75 50 25 100 75 150 25", 0.2),
    "waves": ("M-50 35C-32 35-18 65 0 65S32 35 50 35 82 65 100 65 132 35 150 35", 0.1),
    "crosses": ("M32 50H68M50 32V68", 0.08),
    "bricks": ("M-50 25H150M-50 75H150M25 25V75M75-25V25M75 75V125", 0.05),
}


def stock_pattern(motif: Motif, color: Color, weight: float | None, size: float, matrix: Matrix) -> Pattern:
    if motif == "checks":
        path = parse_path("M0 0H50V50H0ZM50 50H100V100H50Z")
    else:
        data, usual = LINES[motif]
        pen = Stroke(paint=BLACK, width=100 * (weight or usual), cap="round" if motif == "dots" else "butt")
        path = stroked(parse_path(data), pen)
    mark = Mark(outline=outline_in(path, TILE), matrix=scaling(size / 100, size / 100), fill=color)
    return Pattern(width=size, height=size, marks=(mark,), matrix=matrix)
