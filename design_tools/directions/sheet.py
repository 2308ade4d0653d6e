"""The directions side by side on one page for the client, each with its idea, colours and typefaces."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from design_tools.directions.choosing import Option
from design_tools.directions.features import features_of
from design_tools.document.arrangement import Grid, Stack
from design_tools.document.color import WHITE, Color, parse_color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import scaling
from design_tools.document.layers import Frame, Layer, Shape, Text
from design_tools.document.paint import Stroke
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.document.units import CSS_DPI
from design_tools.layout.pages import lay_out
from design_tools.production.flat_pages import pages_as_frames

WIDTH, MARGIN, GUTTER, TALLEST, NARROWEST, CHIP = 1920, 96, 48, 900, 360, 28
# Neutral, so that the sheet favours no direction.
PAPER, INK, MUTED, RULE = map(parse_color, ("#f3f3f2", "#18181b", "#5b5b61", "#00000024"))
COUNTS = {2: "Two", 3: "Three", 4: "Four"}


def sheet_of(doc: Document, options: list[Option], title: str = "", note: str | None = None) -> Document:
    """The artwork stays vectors and live text. The page is as large as its content needs."""
    columns = columns_for(pages := [option.page for option in options])
    needed = max(NARROWEST, *(TALLEST * page.width / page.height for page in pages))
    width = math.floor(min(needed, (WIDTH - 2 * MARGIN - GUTTER * (columns - 1)) / columns))
    room = columns * (width + GUTTER) - GUTTER
    height = min(TALLEST, max(width * page.height / page.width for page in pages))
    frames = pages_as_frames(doc, pages, [page.trim_box for page in pages])
    cells = [cell(doc, option, frame, width, height) for option, frame in zip(options, frames, strict=True)]
    count, title = f"{COUNTS[len(options)]} directions", title or doc.title
    heading = [words("title", title or count, 52, room, weight=600, tracking=-0.025)]
    if note := count * bool(title) if note is None else note:
        heading.append(words("note", note, 24, room * 2 / 3, MUTED))
    grid = Frame(name="directions", flow=Grid(tracks=(width,) * columns, gap=GUTTER, row_gap=64), children=tuple(cells))
    body = replace(column("sheet", [column("heading", heading, 4), grid], 48), x=MARGIN, y=MARGIN - 16)
    page = Page(name="directions", width=room + 2 * MARGIN, height=WIDTH, background=PAPER, children=(body,))
    sheet = replace(doc, title=title or count, pages=(page,), masters=(), directions=(), medium="screen", dpi=CSS_DPI)
    return sheet.with_page(replace(page, height=math.ceil(lay_out(sheet, page).children[0].bounds.bottom + MARGIN)))


def columns_for(pages: list[Page]) -> int:
    """Banners lie one under another, and four landscapes two by two."""
    shape = min(page.width / page.height for page in pages)
    return 1 if shape > 3 else 2 if len(pages) == 4 and shape > 1.15 else len(pages)


def cell(doc: Document, option: Option, art: Frame, width: float, height: float) -> Frame:
    page, features = option.page, features_of(lay_out(doc, option.page))
    scale = min(width / page.width, height / page.height)
    hairline = Stroke(paint=RULE, width=1)
    art = replace(art, name="artwork", matrix=scaling(scale, scale), fill=art.fill or WHITE)
    edge = Shape(name="edge", width=page.width * scale, height=page.height * scale, stroke=hairline)
    chips = [
        Shape(name=color.hex, form="ellipse", width=CHIP, height=CHIP, fill=color, stroke=hairline)
        for color, _ in features.palette
    ]
    measure = min(width - 16, 720)
    name = [words("letter", option.letter, 30, None, MUTED), words("name", page.name, 30, measure - 40, weight=600)]
    facts: list[Layer] = [row("colours", chips, 8)]
    if features.families:
        facts.append(words("typefaces", " · ".join(features.families[:3]), 17, measure, MUTED))
    caption = column("caption", [row("label", name, 14), words("idea", option.idea, 21, measure)], 8)
    mount = Frame(name="mount", width=width, height=height, children=(art, edge))
    parts = column("direction", [mount, caption], 24), column("facts", facts, 12)
    return Frame(name=option.letter, flow=Stack(gap=24, justify="space-between"), children=parts)


def words(
    name: str, text: str, size: float, width: float | None, ink: Color = INK, weight: int = 400, tracking: float = 0
) -> Text:
    style = TextStyle(size=size, weight=weight, fill=ink, letter_spacing=tracking)
    setting = ParagraphStyle(align="left", line_height=1.2 if size > 24 else 1.45)
    return Text(name=name, text=text, style=style, width=width, paragraph=setting)


def column(name: str, children: Sequence[Layer], gap: float) -> Frame:
    return Frame(name=name, flow=Stack(gap=gap), children=tuple(children))


def row(name: str, children: Sequence[Layer], gap: float) -> Frame:
    return Frame(name=name, flow=Stack(direction="row", gap=gap), children=tuple(children))
