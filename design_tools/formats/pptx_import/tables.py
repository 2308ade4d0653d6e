"""A table as a frame of cells and rules, which `edit_table` can change."""

import json
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from design_tools.content.tables import MAX_CELLS
from design_tools.document.geometry import Box, Sides
from design_tools.document.layers import Frame, Layer, Shape, Text
from design_tools.formats.pptx.terms import NO_STYLE
from design_tools.formats.pptx_import.paints import FILLS, color_in, paint_of, stroke_of
from design_tools.formats.pptx_import.parts import Element, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import PIXEL, Scope
from design_tools.formats.pptx_import.text import USUAL_INSETS, Inherited, words_in
from design_tools.limits import within
from design_tools.text.typeset import typeset

USUAL_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"  # "Medium Style 2", which files may name without defining


class Cell(NamedTuple):
    row: int
    column: int
    element: Element
    styles: list[Element]  # the parts of the table's style that reach it, strongest first
    words: Text
    margins: Sides

    def span(self, name: str, start: int, edges: list[float]) -> tuple[float, float]:
        return edges[start], edges[min(start + max(1, int(number([self.element], name, 1))), len(edges) - 1)]


def usual_style() -> Element:
    def filled(color: str, tint: int = 0) -> str:
        paler = f'<tint val="{tint}000"/>' * bool(tint)
        return f'<solidFill><schemeClr val="{color}">{paler}</schemeClr></solidFill>'

    def part(name: str, tint: int, text: str = "", lines: str = "") -> str:
        return f"<{name}>{text}<tcStyle><tcBdr>{lines}</tcBdr><fill>{filled('accent1', tint)}</fill></tcStyle></{name}>"

    sides = ("left", "right", "top", "bottom", "insideH", "insideV")
    grid = "".join(f'<{side}><ln w="12700">{filled("lt1")}</ln></{side}>' for side in sides)
    strong = '<tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>'
    parts = [part("wholeTbl", 20, lines=grid), part("band1H", 40), part("band1V", 40)]
    parts += (part(name, 0, strong) for name in ("firstRow", "lastRow", "firstCol", "lastCol"))
    return etree.fromstring(f"<tblStyle>{''.join(parts)}</tblStyle>")


def table_style(scope: Scope, table: Element) -> Element | None:
    key, listed = table.findtext("tblPr/tableStyleId"), scope.source.presentation.related("tableStyles")
    for style in (*table.iterfind("tblPr/tableStyle"), *(listed.root if listed else ())):
        if key in (None, style.get("styleId")) and (key or style.tag == "tableStyle"):
            return style
    if key not in (None, USUAL_STYLE, NO_STYLE):
        scope.lose("a table style that the file does not define is left out")
    return usual_style() if key == USUAL_STYLE else None


def cells_of(scope: Scope, table: Element, columns: int) -> Iterator[Cell]:
    style, rows = table_style(scope, table), table.findall("tr")
    has = {
        name: is_on([table.find("tblPr")], name)
        for name in ("firstRow", "lastRow", "firstCol", "lastCol", "bandRow", "bandCol")
    }
    for row, line in enumerate(rows):
        for column, cell in enumerate(line.findall("tc")[:columns]):
            if is_on([cell], "hMerge") or is_on([cell], "vMerge"):
                continue
            ends = {
                "firstRow": row == 0,
                "lastRow": row == len(rows) - 1,
                "firstCol": column == 0,
                "lastCol": column == columns - 1,
            }
            names = [name for name, is_there in ends.items() if is_there and has[name]]
            names += [f"band{(row - has['firstRow']) % 2 + 1}H"] * has["bandRow"]
            names += [f"band{(column - has['firstCol']) % 2 + 1}V"] * has["bandCol"]
            styles = [part for name in (*names, "wholeTbl") if (part := first([style], name)) is not None]
            looks = [look for part in styles for look in part.iterfind("tcTxStyle")]
            ink = next((color_in(scope, look) for look in looks if any(one.tag.endswith("Clr") for one in look)), None)
            usual = [scope.sheets[-1].root.find("txStyles/otherStyle")]
            words = words_in(
                scope, next(cell.iterfind("txBody"), cell), Inherited([], usual, ink, bold=is_on(looks, "b"))
            )
            top, right, bottom, left = (
                number([cell.find("tcPr")], f"mar{side.upper()}", size) / PIXEL for side, size in USUAL_INSETS.items()
            )
            yield Cell(row, column, cell, styles, words, (top, right, bottom, left))


def table_of(scope: Scope, table: Element, name: str) -> Frame:
    widths = [max(1, number([column], "w") / PIXEL) for column in table.iterfind("tblGrid/gridCol")]
    heights = [max(1, number([row], "h") / PIXEL) for row in table.iterfind("tr")]
    within(len(widths) * len(heights), MAX_CELLS, "cells in a table")
    xs, cells = list(accumulate(widths, initial=0.0)), list(cells_of(scope, table, len(widths)))
    rows = [[""] * len(widths) for _ in heights]
    for cell in cells:  # a row grows to hold its words
        (left, right), (above, after, below, before) = cell.span("gridSpan", cell.column, xs), cell.margins
        needed = typeset(cell.words, max(1, right - left - before - after), None, ()).height + above + below
        last = min(cell.row + max(1, int(number([cell.element], "rowSpan", 1))), len(heights)) - 1
        heights[last] = max(heights[last], needed - sum(heights[cell.row : last]))
        rows[cell.row][cell.column] = cell.words.text
    ys, has_header = list(accumulate(heights, initial=0.0)), is_on([table.find("tblPr")], "firstRow")
    whole, frames, rules = Box(0, 0, xs[-1], ys[-1]), list[Layer](), dict[Box, Layer]()
    for cell in cells:
        (left, right), (top, bottom) = cell.span("gridSpan", cell.column, xs), cell.span("rowSpan", cell.row, ys)
        box, own = Box(left, top, right - left, bottom - top), f"{name} r{cell.row + 1}c{cell.column + 1}"
        frames.append(cell_frame(scope, cell, box, own, "header" if has_header and not cell.row else "cell"))
        rules |= rules_round(scope, cell, box, whole, own)
    style = "filled" if frames and getattr(frames[0], "fill", None) else "lines"
    recipe = {"kind": "table", "rows": rows, "style": style, "header": has_header, "total": False, "widths": widths}
    children = (*frames, *rules.values())
    return Frame(
        width=whole.width, height=whole.height, children=children, recipe=json.dumps(recipe, ensure_ascii=False)
    )


def cell_frame(scope: Scope, cell: Cell, box: Box, name: str, kind: str) -> Frame:
    settings, inner = cell.element.find("tcPr"), Box(0, 0, box.width, box.height).inset(cell.margins)
    fill = first([settings, *(style.find("tcStyle/fill") for style in cell.styles)], *FILLS)
    anchor = setting([settings], "anchor")
    words = replace(
        cell.words,
        name=name,
        x=inner.x,
        y=inner.y,
        width=max(1, inner.width),
        height=max(1, inner.height) + 0.01,
        vertical_align="center" if anchor == "ctr" else "bottom" if anchor == "b" else "top",
    )
    return Frame(
        name=f"{name} {kind}",
        x=box.x,
        y=box.y,
        width=box.width,
        height=box.height,
        fill=paint_of(scope, fill, box),
        children=(words,),
    )


def rules_round(scope: Scope, cell: Cell, box: Box, whole: Box, name: str) -> dict[Box, Layer]:
    """By the side that each lies on, so that neighbours share one."""
    sides = {
        "left": (box._replace(width=0), box.x > 0),
        "right": (box._replace(x=box.right, width=0), box.right < whole.right - 0.01),
        "top": (box._replace(height=0), box.y > 0),
        "bottom": (box._replace(y=box.bottom, height=0), box.bottom < whole.bottom - 0.01),
    }
    rules: dict[Box, Layer] = {}
    for side, (edge, is_inside) in sides.items():
        inner = ("insideH" if edge.width else "insideV") if is_inside else side
        given = (style.find(f"tcStyle/tcBdr/{inner if style.tag == 'wholeTbl' else side}/ln") for style in cell.styles)
        if stroke := stroke_of(scope, [cell.element.find(f"tcPr/ln{side[0].upper()}"), *given], box):
            across, down = (0, stroke.width / 2) if edge.width else (stroke.width / 2, 0)
            x, y, width, height = edge.inset((-down, -across, -down, -across))
            rule = Shape(name=f"{name} {side} rule", x=x, y=y, width=width, height=height, fill=stroke.paint)
            rules[Box(*(round(length, 2) for length in edge))] = rule
    return rules
