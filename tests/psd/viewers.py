"""Other programs' pictures of what we export."""

import os
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from psd_tools import PSDImage

from design_tools.text.packaged import packaged_cuts


def composited(path):
    """psd-tools' own picture of the layers, never the merged one."""
    return PSDImage.open(path).composite(ignore_preview=True, color=1.0, alpha=1.0)


def slides_of(path, width, families=("Inter", "Lora")):
    """LibreOffice's picture of each slide, with these packaged fonts installed for it."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folders = "".join(f"<dir>{packaged_cuts(family)[0].source.parent}</dir>" for family in families)
    settings = path.with_name("fonts.conf")
    settings.write_text(f"<fontconfig>{folders}<cachedir>{path.parent}</cachedir></fontconfig>", encoding="utf-8")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", path.parent, path]
    subprocess.run(command, env=os.environ | {"FONTCONFIG_FILE": str(settings)}, check=True, capture_output=True)
    pages = pypdfium2.PdfDocument(path.with_suffix(".pdf"))
    return [page.render(width / page.get_width()).to_pil() for page in pages]


def share_wrong(theirs, ours, blur=1):
    """The share of pixels that are more than 24 levels apart, on white, once edges are smoothed."""
    ours = Image.fromarray(ours.astype(np.uint8))
    one, other = (
        np.asarray(
            Image.alpha_composite(Image.new("RGBA", ours.size, "white"), image.convert("RGBA").crop((0, 0, *ours.size)))
            .convert("RGB")
            .filter(ImageFilter.BoxBlur(blur)),
            int,
        )
        for image in (theirs, ours)
    )
    return (np.abs(one - other).max(2) > 24).mean()
