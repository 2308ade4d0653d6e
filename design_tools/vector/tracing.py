"""Turning pixels into outlines."""

import io
import re

import numpy as np
import numpy.typing as npt
import skia
from PIL import Image

from design_tools.vector.path_data import parse_path

TRACED_PATH = re.compile(r'<path d="([^"]*)"[^>]*?translate\(([-\d.e]+),([-\d.e]+)\)')


def traced(mask: npt.NDArray[np.bool_], speck: int, corner: int = 60) -> skia.Path:
    """Curves round the true pixels. Specks under `speck` pixels across go, and turns over `corner` degrees stay sharp."""
    import vtracer

    Image.fromarray(~mask).save(data := io.BytesIO(), "PNG", compress_level=1)
    svg = vtracer.convert_raw_image_to_svg(
        data.getvalue(), "png", "binary", filter_speckle=speck, corner_threshold=corner, path_precision=2
    )
    path = skia.Path()
    for outline, x, y in TRACED_PATH.findall(svg):
        path.addPath(parse_path(outline), float(x), float(y))
    path.setFillType(skia.PathFillType.kEvenOdd)
    return path
