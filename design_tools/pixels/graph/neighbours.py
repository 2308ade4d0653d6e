"""Primitives that read the pixels around each one. OpenCV does these several times as fast as Skia does on a CPU."""

import cv2
import numpy as np

from design_tools.document.filter_graph import FeConvolveMatrix, FeDisplacementMap, FeMorphology
from design_tools.document.geometry import Box, Matrix, Point
from design_tools.pixels.graph.plan import WIDEST_MORPHOLOGY
from design_tools.pixels.planes import raw, shrinking
from design_tools.render.surface import Patch, Pixels, blank, cropped

BAND = 256  # pixels along a side; the float copies that displacement needs stay in the processor's cache


def blurred(pixels: Pixels, sigmas: Point) -> Pixels:
    """Clear beyond the edges."""
    height, width = pixels.shape[:2]
    (across, wide), (down, tall) = (shrinking(min(sigma, 4 * max(width, height))) for sigma in sigmas)
    if across * down > 1:
        pixels = cv2.copyMakeBorder(pixels, down, down + -height % down, across, across + -width % across, 0)
        small = cv2.resize(pixels, None, fx=1 / across, fy=1 / down, interpolation=cv2.INTER_AREA)
    else:
        small = pixels
    size = 2 * round(3 * wide) + 1, 2 * round(3 * tall) + 1
    small = cv2.GaussianBlur(small, size, sigmaX=wide or 1, sigmaY=tall or 1, borderType=cv2.BORDER_CONSTANT)
    if across * down == 1:
        return small
    return np.ascontiguousarray(cv2.resize(small, pixels.shape[1::-1])[down : down + height, across : across + width])


def warped(pixels: Pixels, matrix: Matrix, area: Box) -> Pixels:
    """`matrix` leads to an area whose corner is 0, 0."""
    a, b, c, d, e, f = Matrix(e=-0.5, f=-0.5) @ matrix @ Matrix(e=0.5, f=0.5)  # OpenCV counts from pixels' centres
    return cv2.warpAffine(pixels, np.array([[a, c, e], [b, d, f]], float), (int(area.width), int(area.height)))


def morphed(pixels: Pixels, step: FeMorphology, radii: Point) -> Pixels:
    wide, tall = (2 * min(int(radius + 0.5), WIDEST_MORPHOLOGY) + 1 for radius in radii)
    change = cv2.dilate if step.operator == "dilate" else cv2.erode
    for shape in ((1, wide), (tall, 1)):
        pixels = change(pixels, np.ones(shape, np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=(0, 0, 0, 0))
    return pixels


def straight(pixels: Pixels) -> Pixels:
    return np.asarray(raw(pixels, "RGBa").convert("RGBA"))


def displaced(source: Patch, guide: Patch, step: FeDisplacementMap, matrix: Matrix) -> Pixels:
    """Over the guide's area."""
    result, levels = blank(guide.box), Patch(cv2.cvtColor(guide.pixels, cv2.COLOR_mRGBA2RGBA), guide.x, guide.y)
    rows = np.zeros((2, 5), np.float32)
    for selector, along in ((step.x_channel_selector, matrix[:2]), (step.y_channel_selector, matrix[2:4])):
        rows[:, "RGBA".index(selector)] += np.multiply(along, step.scale / 255)
        rows[:, 4] -= np.multiply(along, step.scale / 2)
    grid = np.dstack(np.meshgrid(*[np.arange(BAND, dtype=np.float32)] * 2))
    for y in range(guide.y, int(guide.box.bottom), BAND):
        for x in range(guide.x, int(guide.box.right), BAND):
            tile = cropped(levels, Box(x, y, BAND, BAND))
            if (near := cropped(source, tile.box.grown(abs(rows[:, 4]).max() * 2 + abs(step.scale) + 2))).pixels.size:
                places = cv2.transform(tile.pixels.astype(np.float32), rows + moved_by(x - near.x, y - near.y))
                places += grid[: len(places), : places.shape[1]]
                cropped(result, tile.box).pixels[:] = cv2.remap(near.pixels, places, None, cv2.INTER_LINEAR)
    return result.pixels


def moved_by(dx: float, dy: float) -> np.ndarray:
    return np.array([[0, 0, 0, 0, dx], [0, 0, 0, 0, dy]], np.float32)


def convolved(pixels: Pixels, step: FeConvolveMatrix) -> Pixels:
    """A kernel that does not fit its order, or a target outside it, gives nothing."""
    wide, tall = map(int, step.order)
    x, y = (side // 2 if at is None else int(at) for side, at in ((wide, step.target_x), (tall, step.target_y)))
    if len(step.kernel_matrix) != wide * tall or not (0 <= x < wide and 0 <= y < tall):
        return np.zeros_like(pixels)
    kernel = np.reshape(step.kernel_matrix[::-1], (tall, wide)) / (step.divisor or round(sum(step.kernel_matrix), 6) or 1)
    edge = {"duplicate": cv2.BORDER_REPLICATE, "wrap": cv2.BORDER_WRAP, "none": cv2.BORDER_CONSTANT}[step.edge_mode]
    padded = cv2.copyMakeBorder(straight(pixels) if step.preserve_alpha else pixels, y, tall, x, wide, edge)
    sums = cv2.filter2D(padded, -1, kernel, anchor=(0, 0), delta=255 * step.bias)[: len(pixels), : pixels.shape[1]]
    if step.preserve_alpha:
        return cv2.cvtColor(np.dstack([sums[..., :3], pixels[..., 3]]), cv2.COLOR_RGBA2mRGBA)
    return np.asarray(np.minimum(sums, sums[..., 3:]))
