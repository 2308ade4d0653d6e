"""PNG, JPEG and WebP."""

import io
from typing import Any

from PIL import Image

from design_tools.formats.job import Export
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow


def rendered(job: Export) -> Image.Image:
    return to_pillow(render_page(lay_out(job.doc, job.pages[0]), job.scale(job.pages[0])))


def encoded(job: Export, image: Image.Image, kind: str, **options: Any) -> bytes:
    image.save(data := io.BytesIO(), kind, dpi=(job.scale(job.pages[0]) * job.doc.dpi,) * 2, **options)
    return data.getvalue()


def write_png(job: Export) -> bytes:
    return encoded(job, rendered(job), "PNG", compress_type=3)


def write_jpeg(job: Export) -> bytes:
    image = rendered(job)
    if image.mode == "RGBA":
        job.notes.append("JPEG has no transparency, so the background is white")
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return encoded(job, image, "JPEG", quality=job.quality, subsampling=0 if job.quality >= 90 else 2)


def write_webp(job: Export) -> bytes:
    return encoded(job, rendered(job), "WEBP", quality=job.quality)
