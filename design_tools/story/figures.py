"""A manuscript's tables, pictures and charts as layers."""

import json
from collections.abc import Callable, Iterator
from itertools import zip_longest

from msgspec.structs import replace

from design_tools.content import tables
from design_tools.content.chart_recipe import Chart
from design_tools.content.charts import drawn_chart
from design_tools.content.look import Look
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Image, Layer, Text
from design_tools.document.paint import Picture
from design_tools.editing.importing import artwork, fitted
from design_tools.limits import within
from design_tools.story.manuscript import LINE_BREAK, Figure, Run, Table, plain, trimmed

MAX_CELLS = 50_000
SHRUNK = 0.7  # of the body text: a table in larger type had room to spare
TALLEST_ROW = 32  # lines, since a row is never cut between pages
TALLEST = 1  # times the measure
LEAST_PPI = 150  # a picture with no stated size is not enlarged past this


def table_layer(
    table: Table, name: str, model: Text, look: Look, width: float, write: Callable[[Text, list[Run]], Text]
) -> Frame:
    within(count := max(map(len, table.rows)), tables.MAX_COLUMNS, f"columns in {name}")
    within(count * len(table.rows), MAX_CELLS, f"cells in {name}")
    most = round(TALLEST_ROW * 2 * width / count / model.style.size)  # a letter is about half an em wide
    whole = ([list(in_parts(cell, most)) for cell in row + [[]] * (count - len(row))] for row in table.rows)
    rows = [[cell or [] for cell in row] for cells in whole for row in zip_longest(*cells)]
    words = [[plain(cell) for cell in row] for row in rows]
    recipe = {
        "kind": "table",
        "rows": words,
        "header": table.header and len(rows) > 1,
        "total": False,
        "style": "lines",
    }
    given = table.aligns + [None] * count
    recipe["align"] = [own or usual for own, usual in zip(given, tables.column_aligns(recipe), strict=False)]
    look = tables.fitted(recipe, look._replace(font=model.style.font, size=model.style.size), width)
    dress = tables.dress_for(look, "lines")
    frame = Frame(name=name, width="fill", style_name="table")
    frame = tables.built(frame, recipe, dress._replace(head=replace(dress.head, fill=look.accent)), look, width)
    waiting = iter(rows)

    def with_runs(row: Layer) -> Layer:
        if not isinstance(row, Frame):
            return replace(row, role="decoration")
        cells = (replace(cell, style_name="table text") for cell in row.children if isinstance(cell, Text))
        return replace(row, children=tuple(map(write, cells, next(waiting))))

    return replace(frame, children=tuple(map(with_runs, frame.children)))


def in_parts(cell: list[Run], most: int) -> Iterator[list[Run]]:
    """A cell with more than `most` characters goes on in further rows, from the end of a sentence if it can."""
    part, room = list[Run](), most
    for run in cell:
        while len(run.text) > room and not run.field:
            cut = next(
                (at + len(gap) for gap in (LINE_BREAK, ". ", " ") if (at := run.text.rfind(gap, 0, room)) >= 0), 0
            )
            cut = cut or (0 if part else max(1, room))
            yield trimmed([*part, run._replace(text=run.text[:cut])])
            part, room, run = [], most, run._replace(text=run.text[cut:])
        part.append(run)
        room = max(0, room - len(run.text))
    yield part


def is_crowded(table: Frame, look: Look, width: float) -> bool:
    recipe = json.loads(table.recipe)
    dress = tables.worn(table, tables.dress_for(look, "lines"))
    least = tables.column_needs(recipe, dress, look)[0] if dress.body.size < look.size * SHRUNK else []
    return sum(least) + dress.body.size * len(least) / 2 > width


def figure_layer(figure: Figure, name: str, look: Look, measure: float) -> Layer:
    content, pixel = figure.content, look.doc.dpi / 96
    if isinstance(content, Chart):
        look = look._replace(size=look.size * 0.8)
        bars = len(content.labels) * (1.6 * (1 if content.stacked else len(content.series)) + 0.7) + 4
        box = Box(0, 0, measure, look.size * bars if content.type == "bar" else max(measure * 0.52, look.size * 14))
        frame = Frame(name=name, width=box.width, height=box.height, alt=figure.alt or described(content))
        return replace(drawn_chart(frame, box, content, look, []), style_name="figure")
    whole = content if isinstance(content, Picture) else content.pages[0]
    size = Box(0, 0, whole.width * figure.crop.width, whole.height * figure.crop.height)
    natural = size.width * look.doc.dpi / LEAST_PPI if isinstance(content, Picture) else size.width * pixel
    width = min(
        measure, figure.width * pixel if figure.width else natural, TALLEST * measure * size.width / size.height
    )
    box = Box(0, 0, width, width * size.height / size.width)
    if isinstance(content, Picture):
        layer: Layer = Image(picture=content, crop=figure.crop)
    else:
        layer = Frame(children=fitted(artwork(content, content.pages[0]), content.pages[0], box, "contain"))
    return replace(layer, name=name, width=box.width, height=box.height, alt=figure.alt, style_name="figure")


def described(chart: Chart) -> str:
    names = ", ".join(series.name for series in chart.series if series.name)
    return f"{chart.type.capitalize()} chart{f' of {names}' * bool(names)}, {chart.labels[0]} to {chart.labels[-1]}"
