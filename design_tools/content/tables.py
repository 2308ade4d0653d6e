"""Tables: a column of row frames, whose cells take shares of the width."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from design_tools.content.look import LINING_FIGURES, UNSNAPPED, Look, label_color
from design_tools.document.arrangement import Stack
from design_tools.document.layers import Frame, Layer, Shape, Text, descendants
from design_tools.document.paint import Paint
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.document.units import Percent

TableStyle = Literal["lines", "filled", "striped"]
CellAlign = Literal["left", "center", "right"]
MAX_CELLS, MAX_COLUMNS = 5_000, 40
NUMERIC = re.compile(r"[^\w]{0,3}(?:[A-Z]{3}\W?)?\d[\d\s.,']*[^\d]{0,4}")
CELL_NAME = re.compile(r" r(\d+)c(\d+)$")
PAD, GUTTER = 0.7, 1.3  # in ems


class Dress(NamedTuple):
    """A table's appearance. An edit reads it back from the layers, so that recolouring and restyling last."""

    head: TextStyle
    body: TextStyle
    total: TextStyle
    accent: Paint
    rule: Paint
    stripe: Paint


def dress_for(look: Look, style: TableStyle) -> Dress:
    body = look.style(features=LINING_FIGURES)
    head = replace(body, weight=650, fill=look.ink if style == "lines" else label_color(look.accent, look))
    return Dress(head, body, replace(body, weight=700), look.accent, look.faded(0.2), look.faded(0.06))


def cells_of(frame: Frame) -> dict[tuple[int, int], Text]:
    """By row and column, from 0."""
    named = ((CELL_NAME.search(layer.name), layer) for layer in descendants(frame.children) if isinstance(layer, Text))
    return {(int(found[1]) - 1, int(found[2]) - 1): layer for found, layer in named if found}


def current_rows(frame: Frame) -> list[list[str]]:
    """The recipe's rows, with any cell that has since been retyped."""
    cells, rows = cells_of(frame), json.loads(frame.recipe)["rows"]
    return [[cells[r, c].text if (r, c) in cells else old for c, old in enumerate(row)] for r, row in enumerate(rows)]


def worn(frame: Frame, fresh: Dress) -> Dress:
    recipe, cells = json.loads(frame.recipe), cells_of(frame)
    first, last = int(recipe["header"]), len(recipe["rows"]) - 1
    head, body, total = (cells[row, 0].style if (row, 0) in cells else None for row in (0, first, last))
    fills = {
        layer.name.rpartition(" ")[2]: layer.fill
        for layer in frame.children
        if isinstance(layer, Shape | Frame) and layer.fill
    }
    body = body or fresh.body
    return Dress(
        head if head and first else fresh.head,
        body,
        total if total and recipe["total"] else replace(body, weight=700),
        fills.get("header") or fills.get("bar") or fresh.accent,
        fills.get("rule", fresh.rule),
        fills.get("stripe", fresh.stripe),
    )


def row_styles(recipe: dict[str, Any], dress: Dress) -> list[TextStyle]:
    styles = [dress.body] * len(recipe["rows"])
    if recipe["total"]:
        styles[-1] = dress.total
    return [dress.head, *styles[1:]] if recipe["header"] else styles


def column_needs(recipe: dict[str, Any], dress: Dress, look: Look) -> tuple[list[float], list[float]]:
    """Each column's width with every line broken, and with none. Numbers are never broken."""

    def widest(texts: Iterable[tuple[str, TextStyle]]) -> float:
        return max((look.measured(*text).width for text in set(texts)), default=0) + 1

    least, most, styles = [], [], row_styles(recipe, dress)
    for column in zip(*recipe["rows"], strict=True):
        cells = list(zip(column, styles, strict=True))
        least.append(widest((word, style) for cell, style in cells for word in unbreakable(cell)))
        most.append(widest(cells))
    return least, most


def unbreakable(cell: str) -> list[str]:
    return [cell] if NUMERIC.fullmatch(cell) else cell.split()


def spacing(columns: int, size: float) -> float:
    """The width that is not text."""
    return size * (2 * PAD + GUTTER * (columns - 1))


def shared_out(least: list[float], most: list[float], room: float) -> list[float]:
    """Short columns stay on one line, and the long ones wrap to an equal width."""
    if room >= sum(most):
        return [width + (room - sum(most)) / len(most) for width in most]
    low, high = 0.0, max(most)
    for _ in range(30):
        cap = (low + high) / 2
        widths = [max(small, min(large, cap)) for small, large in zip(least, most, strict=True)]
        low, high = (cap, high) if sum(widths) < room else (low, cap)
    return widths


def column_aligns(recipe: dict[str, Any]) -> list[CellAlign]:
    aligns: list[CellAlign] = list(recipe.get("align") or ())
    for column in list(zip(*recipe["rows"], strict=True))[len(aligns) :]:
        cells = [cell for cell in column[recipe["header"] :] if any(character.isalnum() for character in cell)]
        numbers = sum(bool(NUMERIC.fullmatch(cell)) for cell in cells)
        aligns.append("right" if aligns and numbers > len(cells) / 2 else "left")
    return aligns


def built(frame: Frame, recipe: dict[str, Any], dress: Dress, look: Look, width: float) -> Frame:
    size, style, rows = dress.body.size, recipe["style"], recipe["rows"]
    inner, room = max(1, width - 2 * PAD * size), max(1, width - spacing(len(rows[0]), size))
    widths = recipe.get("widths") or shared_out(*column_needs(recipe, dress, look), room)
    shares = [Percent(value=100 * own / sum(widths) * room / inner) for own in widths]
    paragraphs = [ParagraphStyle(align=align, line_height=1.3) for align in column_aligns(recipe)]
    flow = Stack(direction="row", justify="space-between", align="baseline")
    children: list[Layer] = []
    for number, (row, text_style) in enumerate(zip(rows, row_styles(recipe, dress), strict=True), 1):
        name = f"{frame.name} r{number}"
        is_header, before_total = recipe["header"] and number == 1, recipe["total"] and number == len(rows) - 1
        cells = tuple(
            Text(name=f"{name}c{column}", text=cell, style=text_style, paragraph=paragraph, width=share, flow=UNSNAPPED)
            for column, (cell, paragraph, share) in enumerate(zip(row, paragraphs, shares, strict=False), 1)
        )
        line = Frame(name=name, width="fill", flow=flow, padding=(size * 0.55, size * PAD) * 2, children=cells)
        if is_header and style != "lines":
            children.append(replace(line, name=f"{name} header", fill=dress.accent))
            continue
        is_striped = style == "striped" and (number - recipe["header"]) % 2 == 0
        children.append(replace(line, name=f"{name} stripe", fill=dress.stripe) if is_striped else line)
        if is_header or before_total:
            children.append(Shape(name=f"{name} bar", width="fill", height=2 * look.hairline, fill=dress.accent))
        elif style != "striped" or number == len(rows):
            children.append(Shape(name=f"{name} rule", width="fill", height=look.hairline, fill=dress.rule))
    return replace(frame, flow=Stack(), children=tuple(children), recipe=json.dumps(recipe, ensure_ascii=False))


def fitted(recipe: dict[str, Any], look: Look, width: float) -> Look:
    """Smaller type, by a quarter at most, if the columns would not fit without breaking words."""
    least, _ = column_needs(recipe, dress_for(look, recipe["style"]), look)
    return look._replace(size=look.size * min(1, max(0.75, width / (sum(least) + spacing(len(least), look.size)))))
