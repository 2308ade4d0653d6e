"""Pictures for a model to look at, inside every client's size limits."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.layout.pages import lay_out
from design_tools.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow

SHEET, CHECKS, LABEL = "#e4e4e7", ("#c8c8c8", "#a8a8a8"), "#27272a"
GUTTER, LABEL_HEIGHT = 16, 20


def page_picture(doc: Document, page: Page, max_size: int, region: Box | None = None) -> Image.Image:
    region = region or page.trim_box
    scale = min(max_size, MAX_PICTURE_SIDE) / max(region.width, region.height)
    return to_pillow(render_page(lay_out(doc, page), scale, region))


def on_checkerboard(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB") if image.mode != "RGB" else image
    board = Image.new("RGB", image.size, CHECKS[0])
    draw = ImageDraw.Draw(board)
    for y in range(0, image.height, 16):
        for x in range(y % 32, image.width, 32):
            draw.rectangle((x, y, x + 15, y + 15), CHECKS[1])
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
    boxes = fit_shelves([image.size for _, image in pictures], side)
    size = (math.ceil(max(getattr(box, edge) for box in boxes)) + GUTTER for edge in ("right", "bottom"))
    sheet = Image.new("RGB", (next(size), next(size)), SHEET)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for (label, image), box in zip(pictures, boxes, strict=True):
        x, y, width, height = box.rounded()
        sheet.paste(on_checkerboard(image.resize((max(1, width), max(1, height)), Image.Resampling.LANCZOS)), (x, y))
        draw.text((x, y - LABEL_HEIGHT + 2), label[: max(3, (width + GUTTER) // 7)], LABEL, font)
    return sheet


def pages_sheet(doc: Document, pages: Sequence[Page], side: int = MAX_PICTURE_SIDE) -> Image.Image:
    """Small pages are shown larger than their true share, so that they can still be read."""
    sizes = [(page.width / (damp := max(page.width, page.height) ** 0.35), page.height / damp) for page in pages]
    boxes = fit_shelves(sizes, side := min(side, MAX_PICTURE_SIDE))
    pictures = [page_picture(doc, page, round(max(box[2:]))) for page, box in zip(pages, boxes, strict=True)]
    return contact_sheet([(page.name, picture) for page, picture in zip(pages, pictures, strict=True)], side)
