"""PNG, JPEG, WebP, TIFF and ICO."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from PIL import Image

from design_tools.document.geometry import Box
from design_tools.errors import DesignError
from design_tools.formats.job import Export
from design_tools.formats.png import encode_png
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow

LONGEST_SIDES = {"JPEG": 65_500, "WEBP": 16_383}
LOWEST_QUALITY = 10
ICO_SIZES = (16, 32, 48, 256)


def rendered(job: Export) -> Image.Image:
    return to_pillow(render_page(lay_out(job.doc, job.pages[0]), job.scale(job.pages[0])))


def ppi_of(job: Export) -> float:
    return job.scale(job.pages[0]) * job.doc.dpi


def encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    if max(image.size) > LONGEST_SIDES.get(kind, max(image.size)):
        raise DesignError(f"{kind} allows {LONGEST_SIDES[kind]:,} pixels a side; pass a smaller width, or use PNG")
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def capped(job: Export, encode: Callable[[int], bytes]) -> bytes:
    """At the highest quality, up to the one asked for, that keeps the file within its cap."""
    if len(data := encode(job.quality)) <= (cap := job.max_bytes or len(data)):
        return data
    fits, too_large = min(LOWEST_QUALITY, job.quality), job.quality
    if len(data := encode(fits)) > cap:
        return data  # which the caller refuses, as it does for every format
    while too_large - fits > 1:
        if len(trial := encode(middle := (fits + too_large) // 2)) <= cap:
            fits, data = middle, trial
        else:
            too_large = middle
    job.notes.append(f"quality was lowered to {fits} to fit the size cap")
    return data


def write_png(job: Export) -> bytes:
    data = encode_png(image := rendered(job), ppi_of(job))
    if job.max_bytes and len(data) > job.max_bytes:
        data = encoded(image, "PNG", optimize=True)
    if job.max_bytes and len(data) > job.max_bytes:
        job.notes.append("the PNG was reduced to 256 colours to fit the size cap")
        return encoded(image.quantize(), "PNG", optimize=True)
    return data


def on_color(image: Image.Image, color: tuple[int, int, int] = (255, 255, 255)) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", image.size, color), image.convert("RGBA")).convert("RGB")


def write_jpeg(job: Export) -> bytes:
    image = rendered(job)
    if image.mode == "RGBA":
        job.notes.append("JPEG has no transparency, so the background is white")
        image = on_color(image)
    options = {"dpi": (min(ppi_of(job), 65_535),) * 2, "optimize": bool(job.max_bytes)}
    return capped(job, lambda q: encoded(image, "JPEG", quality=q, subsampling=0 if q >= 85 else 2, **options))


def write_webp(job: Export) -> bytes:
    image = rendered(job)
    return capped(job, lambda quality: encoded(image, "WEBP", quality=quality, lossless=quality == 100))


def write_tiff(job: Export) -> bytes:
    return encoded(rendered(job), "TIFF", compression="tiff_adobe_deflate", dpi=(ppi_of(job),) * 2)


def square_icon(job: Export, side: int, share: float = 1) -> Image.Image:
    """The page, drawn at this size in the middle of a clear square. `share` is how much of the square it spans."""
    page = job.pages[0]
    scale = side * share / max(page.width, page.height)
    picture = to_pillow(render_page(lay_out(job.doc, page), scale, Box(0, 0, page.width, page.height)))
    icon = Image.new("RGBA", (side, side))
    icon.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return icon


def write_ico(job: Export, sides: Sequence[int] = ICO_SIZES) -> bytes:
    *smaller, largest = (square_icon(job, side) for side in sides)
    return encoded(largest, "ICO", sizes=[(side, side) for side in sides], append_images=smaller)
