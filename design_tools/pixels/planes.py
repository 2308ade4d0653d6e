"""Coverage, and the arithmetic that compositing needs. Only `edge_distance` loads OpenCV."""

import math

import numpy as np
import numpy.typing as npt
import skia
from PIL import Image, ImageFilter

from design_tools.render.surface import Pixels, Plane, is_opaque, stencil_of

Floats = npt.NDArray[np.float32]
WORKING_SIGMA = 2.5  # a wider blur is done on a smaller picture


def raw(array: Pixels, mode: str = "CMYK") -> Image.Image:
    """As CMYK, Pillow treats four channels alike, which is what premultiplied pixels need."""
    mode = "L" if array.ndim == 2 else mode
    return Image.frombuffer(mode, array.shape[1::-1], np.ascontiguousarray(array), "raw", mode, 0, 1)


def to_bytes(shares: npt.NDArray[np.floating]) -> Plane:
    return np.asarray(np.clip(shares, 0, 1) * 255 + 0.5).astype(np.uint8)


def alpha_of(pixels: Pixels) -> Plane:
    return np.ascontiguousarray(pixels[..., 3])


def shrinking(sigma: float) -> tuple[int, float]:
    """How many times smaller to blur, and the sigma left once shrinking and enlarging have added theirs."""
    step = max(1, int(sigma / WORKING_SIGMA))
    return step, sigma if step == 1 else math.sqrt((sigma / step) ** 2 - 0.25)


def softened(array: Pixels, sigma: float) -> Pixels:
    """A Gaussian blur of a plane or of pixels, whose edges are taken to continue."""
    if sigma < 0.05:
        return array
    (height, width), (step, left) = array.shape[:2], shrinking(min(sigma, 4 * max(array.shape)))
    small = raw(array).reduce(step).filter(ImageFilter.GaussianBlur(left))
    return np.array(small.resize((width, height), Image.Resampling.BILINEAR, (0, 0, width / step, height / step)))


def shifted(plane: Plane, dx: float, dy: float) -> Plane:
    if not dx and not dy:
        return plane
    source, result = np.ascontiguousarray(plane), np.zeros(plane.shape, np.uint8)
    canvas = skia.Canvas(result, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType)
    canvas.drawImage(stencil_of(source), dx, dy, skia.SamplingOptions(skia.FilterMode.kLinear))
    return result


def times(plane: Plane, by: Plane | float) -> Plane:
    if isinstance(by, np.ndarray):
        return ((plane.astype(np.uint16) * by + 127) // 255).astype(np.uint8)
    return plane if by == 1 else to_bytes(np.arange(256) * by / 255)[plane]


def masked(pixels: Pixels, coverage: Plane) -> Pixels:
    return mixed(np.zeros_like(pixels), pixels, coverage)


def mixed(before: Pixels, after: Pixels, amount: Plane | float) -> Pixels:
    if isinstance(amount, np.ndarray):
        return np.array(Image.composite(raw(after), raw(before), raw(amount)))
    return after if amount == 1 else mixed(before, after, np.full(before.shape[:2], round(amount * 255), np.uint8))


def solid(pixels: Pixels) -> Pixels:
    """The same colours at full opacity."""
    if is_opaque(pixels):
        return pixels
    result = np.array(raw(pixels, "RGBa").convert("RGBA"))
    result[..., 3] = 255
    return result


def edge_distance(coverage: Plane, fineness: int) -> Floats:
    """Pixels from the shape's edge, negative inside. The edge is found on a grid `fineness` times as fine."""
    import cv2

    fine = cv2.resize(coverage, None, fx=fineness, fy=fineness, interpolation=cv2.INTER_LINEAR)
    inside = (fine > coverage.max() // 2).astype(np.uint8)
    signed = cv2.distanceTransform(1 - inside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    x, y, width, height = cv2.boundingRect(inside)
    near = slice(max(0, y - 1), y + height + 1), slice(max(0, x - 1), x + width + 1)  # a wide effect is mostly outside
    signed[near] -= cv2.distanceTransform(inside[near], cv2.DIST_L2, cv2.DIST_MASK_PRECISE) - inside[near]
    signed -= 0.5
    np.clip(signed, -1e6, 1e6, out=signed)
    signed /= fineness
    return np.asarray(cv2.resize(signed, coverage.shape[::-1], interpolation=cv2.INTER_AREA), np.float32)
