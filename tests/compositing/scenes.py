"""Small scenes, and rendering them without the detour through a file."""

import numpy as np
from PIL import Image
from skimage import data as photos

from design_tools.document import tree
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow
from design_tools.storage.assets import current_assets

PHOTO = np.asarray(Image.fromarray(photos.astronaut()).resize((128, 128), Image.Resampling.LANCZOS))


def with_picture(bench, pixels=PHOTO, **page):
    """A page that one picture, called "p", fills."""
    Image.fromarray(np.asarray(pixels, np.uint8)).save(bench.work / "p.png")
    height, width = np.shape(pixels)[:2]
    bench.new(width, height, **page).place_image(name="p", path="p.png", x=0, y=0, width=width, height=height)
    return bench


def with_square(bench, fill="#ff0000", **page):
    """A square called "s", from 60 to 140 on a white page of 200."""
    bench.new(**page).add_rectangle(name="s", x=60, y=60, width=80, height=80, fill=fill)
    return bench


def drawn(bench, doc=None, scale=1, region=None):
    """Straight RGB integers, indexed [y, x]."""
    doc = doc or bench.document
    current_assets.set(bench.home / "assets")
    return np.asarray(to_pillow(render_page(lay_out(doc, doc.pages[0]), scale, region)).convert("RGB")).astype(int)


def drawn_with(bench, **layers):
    """With fields set on layers: `drawn_with(bench, top={"clipped": True})`."""
    doc = bench.document
    for name, fields in layers.items():
        doc = tree.update(doc, name, **fields)
    return drawn(bench, doc)


def error(actual, expected):
    return np.abs(np.asarray(actual, float) - expected).max()
