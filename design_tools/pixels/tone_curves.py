"""Adjustments that treat each channel alone, as curves over 0 to 1."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from design_tools.document import adjustments as nodes
from design_tools.document.geometry import Point
from design_tools.document.luminance import LUMINANCE, to_linear

Values = npt.NDArray[np.float64]


def from_linear(light: Values) -> Values:
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def spline(points: Sequence[Point], at: Values) -> Values:
    """The natural cubic spline through the points, level beyond the first and last."""
    x, y = np.transpose(points)
    widths, system = np.diff(x), np.eye(len(x))
    for row in range(1, len(x) - 1):
        system[row, row - 1 : row + 2] = widths[row - 1], 2 * (widths[row - 1] + widths[row]), widths[row]
    bends = np.linalg.solve(system, np.pad(6 * np.diff(np.diff(y) / widths), 1))
    piece = np.clip(np.searchsorted(x, at) - 1, 0, len(widths) - 1)
    t = np.clip((at - x[piece]) / widths[piece], 0, 1)
    sag = ((1 - t) ** 3 - (1 - t)) * bends[piece] + (t**3 - t) * bends[piece + 1]
    return np.asarray((1 - t) * y[piece] + t * y[piece + 1] + sag * widths[piece] ** 2 / 6)


def levelled(values: Values, black: npt.ArrayLike, white: npt.ArrayLike, gamma: npt.ArrayLike) -> Values:
    """`black` and `white` run to 255."""
    span = np.maximum(np.subtract(white, black), 1e-3)
    return np.asarray(np.clip(np.subtract(values * 255, black) / span, 0, 1) ** np.divide(1, gamma))


def brightened(values: Values, brightness: float) -> Values:
    """A gain up to mid grey, then a shoulder that ends at white. Darkening is the inverse."""
    if brightness < 0:
        grid = np.linspace(0, 1, 1024)
        return np.asarray(np.interp(values, brightened(grid, -brightness), grid))
    if brightness > 100:
        return brightened(brightened(values, 100), brightness - 100)
    gain = 2 ** (brightness / 110)
    knee, last_slope = 0.5 / gain, max(0.1, 1 / (1 + 12 * (gain - 1)))
    t = (values - knee) / (1 - knee)
    slopes = (1 - knee) * t * (1 - t) * (gain * (1 - t) - last_slope * t)
    return np.where(values < knee, values * gain, np.minimum(1, 0.5 + 0.5 * t * t * (3 - 2 * t) + slopes))


def brightness_contrast(values: Values, step: nodes.BrightnessContrast) -> Values:
    shift, contrast, middle = step.brightness / 255, step.contrast / 100, 127 / 255
    if not step.legacy:
        centred = brightened(values, step.brightness) - 0.5
        return np.asarray(0.5 + centred * (1 + 0.76 * contrast * (1 - 2 * np.abs(centred))))
    if contrast > 0:
        return (values + shift - middle) / max(1 - contrast, 1e-6) + middle
    return (values - middle) * (1 + contrast) + middle + shift


def white_balanced(values: Values, step: nodes.WhiteBalance) -> Values:
    """Gains on linear light that leave a grey as bright as it was."""
    warmth, tint = step.temperature / 100, step.tint / 100
    gains = 2 ** np.array([0.6 * warmth, -0.5 * tint, -0.8 * warmth])
    gains /= gains @ LUMINANCE
    if step.neutral:
        cast = np.maximum(to_linear(np.divide(step.neutral.rgb, 255)), 1e-3)
        gains *= cast @ LUMINANCE / cast
    return from_linear(to_linear(values) * gains)


def color_balance(values: Values, step: nodes.ColorBalance) -> Values:
    """Levels for each channel: shadows move the black point, highlights the white, and midtones the gamma."""
    shadows, midtones, highlights = np.array([step.shadows, step.midtones, step.highlights], float)
    if step.preserve_luminosity:
        shadows, highlights = shadows - shadows.max(), highlights - highlights.min()
        lift = midtones - (midtones.max() + midtones.min()) / 2
    else:
        lift = midtones + (shadows + highlights) / 2
    return levelled(values, np.maximum(-shadows, 0), 255 - np.maximum(highlights, 0), 2 ** (lift / 100))


def toned(values: Values, step: nodes.ToneCurve) -> Values:
    """`values` ends in an axis of red, green and blue."""
    match step:
        case nodes.BrightnessContrast():
            return brightness_contrast(values, step)
        case nodes.Exposure():
            light = np.clip(values**2.2 * 2**step.exposure + step.offset, 0, 1)
            return np.asarray(light ** (1 / step.gamma / 2.2))
        case nodes.WhiteBalance():
            return white_balanced(values, step)
        case nodes.ColorBalance():
            return color_balance(values, step)
        case nodes.Invert():
            return 1 - values
        case nodes.Posterize():
            return np.asarray(np.floor(values * 255 * step.levels / 256 + 1e-9) / (step.levels - 1))
        case nodes.AutoTone():
            return levelled(values, step.black, step.white, step.gamma)
        case nodes.Levels():
            span = step.output_white - step.output_black
            result = levelled(values, step.black, step.white, step.gamma) * span + step.output_black
        case nodes.Curves():
            result = spline(step.points, values * 255)
    return np.where([step.channel in ("rgb", name) for name in ("red", "green", "blue")], result / 255, values)
