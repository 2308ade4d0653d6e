"""Other people's PDF readers."""

import json
import os
import pathlib
import re
import shutil
import subprocess

import cv2
import numpy as np
import pypdf
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from pypdf.generic import ContentStream


def export(bench, name="out.pdf", **arguments):
    return bench.export(path=name, overwrite=True, **arguments)["path"]


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, check=True)
    assert not done.stderr, done.stderr
    return done.stdout


def by_pdfium(path, page=0, zoom=1):
    with pypdfium2.PdfDocument(path) as pdf:
        return pdf[page].render(scale=zoom * 96 / 72 - 1e-6).to_pil().convert("RGB")


def by_poppler(path, page=0, zoom=1):
    run("pdftoppm", "-r", 96 * zoom, "-f", page + 1, "-singlefile", "-png", path, path)
    return Image.open(f"{path}.png").convert("RGB")


def pdfium_text(path, page=0):
    with pypdfium2.PdfDocument(path) as pdf:
        return pdf[page].get_textpage().get_text_range()


def poppler_text(path, page=0):
    text = run("pdftotext", "-f", page + 1, "-l", page + 1, path, "-").decode()
    return text.translate(dict.fromkeys(range(0x202A, 0x202F)))


def on_white(pixels):
    picture = Image.fromarray(pixels.astype(np.uint8))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def mismatch(one, other):
    """The share of pixels that differ visibly from all their neighbours in the other picture, either way round."""
    soft = [picture.crop((0, 0, *one.size)).filter(ImageFilter.BoxBlur(1)) for picture in (one, other)]
    pixels, near = [np.asarray(picture) for picture in soft], np.ones((5, 5), np.uint8)
    beyond = [
        cv2.subtract(a, cv2.dilate(b, near)) | cv2.subtract(cv2.erode(b, near), a) for a, b in (pixels, pixels[::-1])
    ]
    return (np.maximum(*beyond).max(axis=2) > 24).mean()


def operations(path, page=0):
    reader = pypdf.PdfReader(path)
    return [
        (op.decode(), operands) for operands, op in ContentStream(reader.pages[page].get_contents(), reader).operations
    ]


def plates(path):
    """Ghostscript's separations by ink name, as percentages indexed [y, x] at 96 ppi."""
    run("gs", "-q", "-dNOPAUSE", "-dBATCH", "-sDEVICE=tiffsep", "-r96", f"-sOutputFile={path}.tif", path)
    found = pathlib.Path(path).parent.glob(f"{pathlib.Path(path).name}(*).tif")
    return {file.name.partition("(")[2][:-5]: 100 - np.asarray(Image.open(file)) / 2.55 for file in found}


def tags(path):
    """The structure as Poppler follows it: an indented line for each element, and for each stretch of text."""
    lines = run("pdfinfo", "-struct-text", path).decode().splitlines()[1:]
    lines = [re.sub(r" \((block|inline)\)|:$| <.*>", "", line[2:]).rstrip(":") for line in lines]
    return [line for line in lines if not line.lstrip().startswith(("/", "Object", '""'))]


def spoken(path):
    """The same on one line."""
    return " ".join(line.strip() for line in tags(path)).replace('" "', "")


def broken_ua_rules(*paths):
    """By file name, the clauses of PDF/UA-1 that veraPDF finds broken."""
    if not shutil.which("verapdf"):
        pytest.skip("veraPDF is not installed; conda-forge has it as verapdf")
    quick_start = os.environ | {"JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    done = subprocess.run(["verapdf", "-f", "ua1", "--format", "json", *paths], capture_output=True, env=quick_start)
    return {
        pathlib.Path(job["itemDetails"]["name"]).name: sorted(
            rule["clause"] for result in job["validationResult"] for rule in result["details"]["ruleSummaries"]
        )
        for job in json.loads(done.stdout)["report"]["jobs"]
    }
