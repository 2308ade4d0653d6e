"""Turning pixels into outlines."""

import io
import re

import numpy as np
import numpy.typing as npt
import skia
from PIL import Image

from design_tools.vector.contours import path_of
from design_tools.vector.fitting import fitted
from design_tools.vector.path_data import parse_path

TRACED_PATH = re.compile(r'<path d="([^"]*)"[^>]*?translate\(([-\d.e]+),([-\d.e]+)\)')


def traced(mask: npt.NDArray[np.bool_], speck: int) -> skia.Path:
    """Curves round the true pixels, without specks that are under `speck` pixels across."""
    try:
        import vtracer
    except ModuleNotFoundError:  # it is not installed from Python 3.15 on
        return traced_exactly(mask, speck)

    Image.fromarray(~mask).save(data := io.BytesIO(), "PNG", compress_level=1)
    # On Python 3.14 a keyword argument crashes it. The last is the number of decimals, and None takes a default.
    svg = vtracer.convert_raw_image_to_svg(data.getvalue(), "png", "binary", None, None, speck, *[None] * 6, 2)
    path = skia.Path()
    for outline, x, y in TRACED_PATH.findall(svg):
        path.addPath(parse_path(outline), float(x), float(y))
    path.setFillType(skia.PathFillType.kEvenOdd)
    return path


def traced_exactly(mask: npt.NDArray[np.bool_], speck: int = 0) -> skia.Path:
    """Within a pixel of a clean edge. Slower than `traced`, and smoother on long curves."""
    import cv2

    contours = []
    for found in cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(found) > 16 and cv2.contourArea(found) >= speck**2:
            steps = found[:, 0] @ np.array([1, 1j]) + 0.5 + 0.5j
            ramp = np.mean([np.roll(steps, shift) for shift in range(-2, 3)], axis=0)
            contours.append(fitted(np.append(ramp, ramp[0]), True, 0.7))
    path = path_of(contours)
    path.setFillType(skia.PathFillType.kEvenOdd)
    return path
