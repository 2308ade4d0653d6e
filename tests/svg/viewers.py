"""Other programs' pictures of our files."""

import io
import shutil
import subprocess

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageFilter

from design_tools.text.packaged import packaged_cuts

FONTS = [str(cut.source) for family in ("Inter", "Lora", "Poppins") for cut in packaged_cuts(family)]


def svg(body, size='width="200" height="200"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size}>{body}</svg>'


def open_svg(bench, markup, name="art.svg"):
    (bench.work / name).write_bytes(markup if isinstance(markup, bytes) else markup.encode())
    return bench.open_document(path=name, brief="Edit this")


def in_resvg(markup):
    png = resvg_py.svg_to_bytes(markup, dpi=96, skip_system_fonts=True, font_files=FONTS)
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))


def chromium(folder, *arguments):
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-gpu", "--disable-background-networking", "--no-first-run", f"--user-data-dir={folder}/profile"]
    subprocess.run(["chromium", "--headless", "--no-sandbox", *quiet, *arguments], capture_output=True, timeout=90)


def in_chromium(path, width, height):
    shot = path.with_suffix(".chromium.png")
    window = f"--window-size={max(500, width)},{height + 200}"
    chromium(path.parent, window, "--hide-scrollbars", f"--screenshot={shot}", path.as_uri())
    return np.asarray(Image.open(shot).convert("RGBA").crop((0, 0, width, height)))


def share_unlike(one, other):
    """The share of pixels that differ clearly on white, once anti-aliasing is smoothed away."""

    def smooth(pixels):
        image = Image.fromarray(np.asarray(pixels, np.uint8)).convert("RGBA")
        flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        return np.asarray(flat.convert("RGB").filter(ImageFilter.BoxBlur(1)), int)

    return (np.abs(smooth(one) - smooth(other)).max(axis=2) > 28).mean()
