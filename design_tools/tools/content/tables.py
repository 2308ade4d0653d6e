"""Price lists and tables."""

import json
import math
from typing import Annotated, Any, Unpack

from msgspec.structs import replace
from pydantic import Field
from typing_extensions import TypedDict

from design_tools.content import tables
from design_tools.content.frames import finished, made_from, put_back, sized, with_fonts
from design_tools.content.look import look_at
from design_tools.content.price_lists import Entry, PriceList, Words
from design_tools.content.tables import fitted
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.arrangement import Stack
from design_tools.document.color import contrast_ratio
from design_tools.document.document import Document
from design_tools.document.layers import Frame
from design_tools.document.luminance import AA
from design_tools.errors import DesignError
from design_tools.formats.tables import grid
from design_tools.layout.pages import on_page
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, LayerRef, record
from design_tools.tools.content.content import ContentOptions, reserve
from design_tools.tools.content.table_sources import FileSource, file_rows
from design_tools.tools.text.text_arguments import FontArg

Rows = Annotated[list[Annotated[list[Words | None], Field(max_length=500)]], Field(min_length=1, max_length=5_000)]
Position = Annotated[int, Field(ge=1, le=tables.MAX_CELLS)]
record(Entry)


class TableLayout(FileSource, total=False):
    rows: Rows
    align: Annotated[list[tables.CellAlign], Field(max_length=tables.MAX_COLUMNS)]
    widths: Annotated[list[Annotated[float, Field(ge=0.01, le=10_000)]], Field(max_length=tables.MAX_COLUMNS)]
    total: bool


class TableOptions(TableLayout, ContentOptions, total=False):
    pass


def given_rows(ctx: Context, layout: TableLayout) -> list[list[str]]:
    with file_rows(ctx, layout) as rows:
        return grid(rows) if rows else [[cell or "" for cell in row] for row in layout.get("rows", ())]


@tool(
    {"items": [{"heading": "Coffee"}, {"name": "Flat white", "price": "3.40", "description": "Double shot"}], "x": 40},
    words="menu dishes tariff rates services dotted leaders contents",
)
def add_price_list(
    ctx: Context,
    doc: Document,
    items: Annotated[list[Entry], Field(min_length=1, max_length=500)],
    *,
    accent: ColorArg | None = None,
    heading_font: FontArg | None = None,
    leaders: bool = True,
    **options: Unpack[ContentOptions],
) -> Document:
    """Add headings, and names with dotted leaders to their prices. Lists of one size, side by side, share baselines.

    Its text layers are '<name> 2 price' and so on.
    """
    if not all(any(entry.values()) for entry in items):
        raise DesignError("every item needs a heading, name, price or description")
    recipe = json.dumps({"kind": "price_list", "items": items}, ensure_ascii=False)
    doc, frame, look = reserve(doc, Frame(name="prices", flow=Stack(), recipe=recipe), options, accent)
    doc, frame, width = sized(doc, frame, look.size * 24)
    look = with_fonts(ctx, look, heading_font)
    if not accent and contrast_ratio(look.accent, look.ground) < AA:
        look = look._replace(accent=look.ink)
    step = look.size * (1.3 if any("description" in entry for entry in items) else 1.7)
    found = tree.find(doc, frame.id)
    if lines := found.page.baseline_grid:
        step = lines[1] * math.ceil(look.size * 1.15 / lines[1])
    prices = PriceList(frame.name, look, heading_font, step, width)
    drop = (lines[0] - on_page(doc, found).bounds.y - prices.baseline(prices.item)) % lines[1] if lines else 0
    return finished(ctx, doc, replace(frame, children=prices.rows(items, leaders), padding=(drop, 0, 0, 0)))


def checked(recipe: dict[str, Any], layout: TableLayout) -> dict[str, Any]:
    """The recipe with what the caller gave, and with rows of equal length."""
    recipe = recipe | {key: value for key, value in layout.items() if key in ("align", "widths", "total")}
    if not (columns := max(map(len, recipe["rows"]), default=0)):
        raise DesignError("a table needs at least one cell, in rows, csv or path")
    within(columns, tables.MAX_COLUMNS, "columns")
    within(columns * len(recipe["rows"]), tables.MAX_CELLS, "cells")
    if len(recipe.get("widths") or range(columns)) != columns:
        if "widths" in layout:
            raise DesignError(f"widths: give one share for each of the {columns} columns")
        recipe["widths"] = []
    return recipe | {"rows": [row + [""] * (columns - len(row)) for row in recipe["rows"]]}


@tool(
    {"path": "people.csv", "x": 40, "y": 40, "width": 300},
    words="spreadsheet csv xlsx grid schedule comparison, rows columns header, specifications",
)
def add_table(
    ctx: Context,
    doc: Document,
    *,
    style: tables.TableStyle = "lines",
    header: bool = True,
    accent: ColorArg | None = None,
    **options: Unpack[TableOptions],
) -> Document:
    """Add a table of text layers ('<name> r2c1') from `rows`, `csv` text or a file. Numbers align right.

    `widths` are shares; `total` stresses the last row.
    """
    rows = given_rows(ctx, options)
    recipe = checked({"kind": "table", "rows": rows, "style": style, "header": header, "total": False}, options)
    doc, frame, look = reserve(doc, Frame(name="table"), options, accent)
    look = with_fonts(ctx, look)
    _, most = tables.column_needs(recipe, tables.dress_for(look, style), look)
    ctx.progress(1, 2)
    doc, frame, width = sized(doc, frame, sum(most) * 1.15 + tables.spacing(len(most), look.size))
    look = look if "size" in options else fitted(recipe, look, width)
    return finished(ctx, doc, tables.built(frame, recipe, tables.dress_for(look, style), look, width))


@record
class Cell(TypedDict):
    row: Position
    column: Position
    text: Words


@tool(
    {"layer": "table", "cells": [{"row": 2, "column": 2, "text": "Keynote"}], "add_rows": [["Third Guest", "Panel"]]},
    after=[("add_table", {"path": "people.csv"})],
    words="change cell insert delete row column update data",
)
def edit_table(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    cells: Annotated[list[Cell], Field(max_length=tables.MAX_CELLS)] | None = None,
    add_rows: Rows | None = None,
    before_row: Position | None = None,
    delete_rows: list[Position] | None = None,
    delete_columns: list[Position] | None = None,
    **layout: Unpack[TableLayout],
) -> Document:
    """Replace or change a table's data and keep its look. Rows and columns count from 1, as they were before.

    A cell in the next column adds that column.
    """
    found, frame, recipe = made_from(doc, layer, "table")
    rows = checked(recipe | {"rows": given_rows(ctx, layout) or tables.current_rows(frame)}, {})["rows"]
    width = len(rows[0])
    for what, numbers, count in (
        ("row", [*(cell["row"] for cell in cells or ()), *(delete_rows or ()), (before_row or 1) - 1], len(rows)),
        ("column", [*(cell["column"] - 1 for cell in cells or ()), *(delete_columns or ())], width),
    ):
        if max(numbers, default=0) > count:
            raise DesignError(f"a {what} number is too high; {frame.name!r} has {count} {what}s")
    for cell in cells or ():
        rows[cell["row"] - 1][cell["column"] - 1 : cell["column"]] = [cell["text"]]
    at, gone = (before_row or len(rows) + 1 - recipe["total"]) - 1, set(delete_rows or ())
    added = [(0, [cell or "" for cell in row]) for row in add_rows or ()]
    numbered = list(enumerate(rows, 1))
    rows = [row for number, row in (*numbered[:at], *added, *numbered[at:]) if number not in gone]

    def kept(row: list[Any]) -> list[Any]:
        return [value for number, value in enumerate(row, 1) if number not in (delete_columns or ())]

    columns = {key: kept(recipe.get(key, [])) for key in ("align", "widths")}
    here = on_page(doc, found)
    look = look_at(put_back(doc, replace(frame, children=())), found.page.id, here.bounds)
    dress = tables.worn(frame, tables.dress_for(look, recipe["style"]))
    recipe = checked(recipe | columns | {"rows": list(map(kept, rows))}, layout)
    look = look._replace(size=dress.body.size, optical_scale=dress.body.optical_scale)
    return finished(ctx, doc, tables.built(frame, recipe, dress, look, here.placed.box.width))
