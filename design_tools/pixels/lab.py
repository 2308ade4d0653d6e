"""CIELAB with sRGB's white, where a distance of 100 is black to white."""

from typing import Any

import numpy as np
import numpy.typing as npt

from design_tools.document.luminance import LUMINANCE, to_linear
from design_tools.pixels.tone_curves import Values, from_linear

# Linear sRGB to XYZ, as shares of the white.
TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], LUMINANCE, [0.0178, 0.1095, 0.8727]])
TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
LIGHT_OF_LEVEL = to_linear(np.arange(256) / 255).astype(np.float32)
PIXELS_AT_ONCE = 16_384  # few enough to stay in the processor's cache


def lab_of_light(light: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """Keeps the precision that it is given."""
    xyz = light @ TO_XYZ.T.astype(light.dtype, order="C")
    roots, dark = np.cbrt(xyz), xyz <= 0.008856
    roots[dark] = 7.787 * xyz[dark] + 16 / 116
    lab: npt.NDArray[Any] = roots @ TO_LAB.T.astype(light.dtype, order="C")
    lab[..., 0] -= 16
    return lab


def to_lab(rgb: Values) -> Values:
    return lab_of_light(to_linear(rgb).astype(float))


def lab_of_levels(rgb: npt.NDArray[np.uint8]) -> npt.NDArray[np.float32]:
    """Of a whole picture."""
    levels = rgb.reshape(-1, 3)
    lab = np.empty(levels.shape, np.float32)
    for start in range(0, len(levels), PIXELS_AT_ONCE):
        part = slice(start, start + PIXELS_AT_ONCE)
        lab[part] = lab_of_light(LIGHT_OF_LEVEL.take(levels[part]))
    return lab.reshape(rgb.shape)


def from_lab(lab: Values) -> Values:
    roots = (lab + np.array([16, 0, 0])) @ np.linalg.inv(TO_LAB).T
    return from_linear(np.where(roots > 0.2069, roots**3, (roots - 16 / 116) / 7.787) @ np.linalg.inv(TO_XYZ).T)
