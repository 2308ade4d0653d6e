"""Pictures for a model to look at, inside every client's size limits."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from design_tools.document.color import parse_color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Text
from design_tools.document.type_styles import TextStyle
from design_tools.layout.pages import lay_out
from design_tools.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from design_tools.render.glyphs import draw_text
from design_tools.render.page import render_page
from design_tools.render.surface import blank, canvas_on, skia_color, to_pillow
from design_tools.text.typeset import typeset

SHEET, LABEL, LIGHT_CHECK, DARK_CHECK = "#e4e4e7", "#27272a", np.uint8(200), np.uint8(168)
GUTTER, LABEL_HEIGHT = 16, 20


def page_picture(doc: Document, page: Page, max_size: int, region: Box | None = None) -> Image.Image:
    region = region or page.trim_box
    scale = min(max_size, MAX_PICTURE_SIDE) / max(region.width, region.height)
    return to_pillow(render_page(lay_out(doc, page), scale, region))


def on_checkerboard(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB") if image.mode != "RGB" else image
    across, down = (np.arange(side) // 16 % 2 == 0 for side in image.size)
    board = Image.fromarray(np.where(down[:, None] == across, LIGHT_CHECK, DARK_CHECK)).convert("RGB")
    board.paste(rgba := image.convert("RGBA"), mask=rgba)
    return board


def encode_preview(image: Image.Image) -> bytes:
    """A JPEG that fits a reply."""
    image = on_checkerboard(image)
    image.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE))
    for quality in (85, 70, 50, 30, 10):
        image.save(data := io.BytesIO(), "JPEG", quality=quality)
        if data.tell() <= MAX_PICTURE_BYTES:
            break
    return data.getvalue()


def shelves(sizes: Sequence[tuple[float, float]], scale: float, side: int) -> list[Box]:
    """The sizes at one scale, in rows no wider than `side`."""
    boxes, x, y, tallest = [], float(GUTTER), float(GUTTER), 0.0
    for width, height in sizes:
        if x > GUTTER and x + width * scale + GUTTER > side:
            x, y, tallest = GUTTER, y + tallest + LABEL_HEIGHT + GUTTER, 0
        boxes.append(Box(x, y + LABEL_HEIGHT, width * scale, height * scale))
        x, tallest = x + width * scale + GUTTER, max(tallest, height * scale)
    return boxes


def fit_shelves(sizes: Sequence[tuple[float, float]], side: int) -> list[Box]:
    scale = side / max(map(max, sizes))
    while True:
        boxes = shelves(sizes, scale := scale * 0.97, side)
        if max(max(box.right, box.bottom) for box in boxes) + GUTTER <= side or scale * max(map(max, sizes)) < 8:
            return boxes


def contact_sheet(pictures: Sequence[tuple[str, Image.Image]], side: int = MAX_PICTURE_SIDE) -> Image.Image:
    """Labelled pictures side by side, all at one scale."""
    return sheet_of(pictures, fit_shelves([image.size for _, image in pictures], side))


def sheet_of(pictures: Sequence[tuple[str, Image.Image]], boxes: Sequence[Box]) -> Image.Image:
    size = (math.ceil(max(getattr(box, edge) for box in boxes)) + GUTTER for edge in ("right", "bottom"))
    sheet = Image.new("RGB", (next(size), next(size)), SHEET)
    for (label, image), box in zip(pictures, boxes, strict=True):
        x, y, width, height = box.rounded()
        sheet.paste(on_checkerboard(image.resize((max(1, width), max(1, height)), Image.Resampling.LANCZOS)), (x, y))
        sheet.paste(caption(label, width + GUTTER - 4), (x, y - LABEL_HEIGHT))
    return sheet


def caption(label: str, width: int) -> Image.Image:
    """Set by the engine, so that a name in any script can be read."""
    text = Text(text=" ".join(label[:120].split()), style=TextStyle(size=13, fill=parse_color(LABEL)))
    strip = blank(area := Box(0, 0, width, LABEL_HEIGHT)).pixels
    (canvas := canvas_on(strip)).clear(skia_color(parse_color(SHEET)))
    draw_text(canvas, typeset(text, None, None, ()), area)
    return to_pillow(strip)


def pages_sheet(doc: Document, pages: Sequence[Page], side: int = MAX_PICTURE_SIDE) -> Image.Image:
    return labelled_pages([(page.name, doc, page) for page in pages], side)


def labelled_pages(pages: Sequence[tuple[str, Document, Page]], side: int = MAX_PICTURE_SIDE) -> Image.Image:
    """Small pages are shown larger than their true share, so that they can still be read."""
    sizes = [(page.width / (damp := max(page.width, page.height) ** 0.35), page.height / damp) for *_, page in pages]
    boxes = fit_shelves(sizes, min(side, MAX_PICTURE_SIDE))
    tiles = zip(pages, boxes, strict=True)
    return sheet_of([(label, page_picture(doc, page, round(max(box[2:])))) for (label, doc, page), box in tiles], boxes)
