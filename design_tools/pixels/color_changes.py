"""Adjustments that mix channels, as functions of a list of RGB colours from 0 to 1."""

from typing import get_args

import numpy as np

from design_tools.document import adjustments as nodes
from design_tools.document.luminance import to_linear
from design_tools.pixels.blending import LUMA
from design_tools.pixels.lab import TO_XYZ, from_lab, to_lab
from design_tools.pixels.tone_curves import Values, from_linear

HUES = get_args(nodes.Hues)
TINY = 1e-9


def extremes(rgb: Values) -> tuple[Values, Values]:
    red, green, blue = rgb.T
    return np.minimum(np.minimum(red, green), blue)[:, None], np.maximum(np.maximum(red, green), blue)[:, None]


def hue_of(rgb: Values) -> Values:
    (low, high), (red, green, blue) = extremes(rgb), rgb.T[..., None]
    chroma = high - low + TINY
    others = np.where(high == green, 2 + (blue - red) / chroma, 4 + (red - green) / chroma)
    return np.asarray(60 * np.where(high == red, (green - blue) / chroma, others) % 360)


def from_hue(hue: Values | float, low: Values, high: Values) -> Values:
    away = np.abs((hue - np.array([0, 120, 240]) + 180) % 360 - 180)
    return np.asarray(low + (high - low) * np.clip(2 - away / 60, 0, 1))


def with_luma(rgb: Values, wanted: Values) -> Values:
    """The same hue at another luminosity, giving up saturation where it does not fit."""
    offsets = rgb - (rgb @ LUMA)[:, None]
    low, high = extremes(offsets)
    room = np.minimum(wanted / np.maximum(-low, TINY), (1 - wanted) / np.maximum(high, TINY))
    return np.asarray(wanted + offsets * np.clip(room, 0, 1))


def lightened(rgb: Values, amount: float) -> Values:
    return rgb + amount * (1 - rgb if amount > 0 else rgb)


def saturation_gain(amount: float) -> float:
    return 1 / max(1 - amount / 100, 0.008) if amount > 0 else 1 + amount / 100


def saturated(low: Values, high: Values, gain: Values | float) -> tuple[Values, Values]:
    middle = (low + high) / 2
    half = np.clip((high - low) / 2 * gain, 0, np.minimum(middle, 1 - middle))
    return middle - half, middle + half


def hue_saturation(rgb: Values, step: nodes.HueSaturation) -> Values:
    if step.colorize:
        middle = lightened(np.mean(extremes(rgb), 0), step.lightness / 100)
        half = np.minimum(middle, 1 - middle) * max(0, step.saturation) / 100
        return from_hue(step.hue, middle - half, middle + half)
    if step.only:
        at = 60 * HUES.index(step.only)
        band = nodes.HueRange((at - 45, at - 15, at + 15, at + 45), step.hue, step.saturation, step.lightness)
        step = nodes.HueSaturation(ranges=(band, *step.ranges))
    rgb = lightened(rgb, step.lightness / 100)
    hue, (low, high), shifts = hue_of(rgb), extremes(rgb), np.zeros_like(rgb)
    for band in step.ranges:
        start = band.angles[0]
        share = np.interp((hue - start) % 360, np.subtract(band.angles, start) % 360, [0, 1, 1, 0])
        shifts += share * [band.hue, saturation_gain(band.saturation) - 1, band.lightness]
    turn, gain, lightness = shifts.T[..., None]
    pull = (high - low) * np.clip(lightness / 100, -1, 1)
    low, high = saturated(low + np.maximum(pull, 0), high + np.minimum(pull, 0), saturation_gain(step.saturation))
    return from_hue(hue + turn + step.hue, *saturated(low, high, 1 + gain))


def vibrance(rgb: Values, step: nodes.Vibrance) -> Values:
    """Dull colours gain the most, and skin less than other hues."""
    low, high = extremes(rgb)
    dullness = 1 - (high - low) / (high + TINY)
    skin = np.interp(hue_of(rgb), [0, 15, 35, 55, 340, 360], [0.7, 1, 1, 0, 0, 0.7])
    share = dullness * (1 - 0.6 * skin) if step.vibrance > 0 else 0.5 + 0.4 * dullness
    grey = (rgb @ LUMA)[:, None]
    return np.asarray(grey + (rgb - grey) * (1 + step.vibrance / 100 * share) * (1 + step.saturation / 100))


def photo_filter(rgb: Values, step: nodes.PhotoFilter) -> Values:
    passed = 1 + (to_linear(np.divide(step.color.rgb, 255)) @ TO_XYZ.T - 1) * step.density / 100
    result = from_linear((to_linear(rgb) @ TO_XYZ.T * passed) @ np.linalg.inv(TO_XYZ).T)
    return with_luma(result, (rgb @ LUMA)[:, None]) if step.preserve_luminosity else result


def hue_shares(rgb: Values) -> dict[str, Values]:
    """Any colour is a grey, plus some of one primary, plus some of one secondary."""
    channels, shares = rgb.T[..., None], {}
    for index, (primary, opposite) in enumerate([("reds", "cyans"), ("greens", "magentas"), ("blues", "yellows")]):
        own, one, other = (channels[(index + turn) % 3] for turn in range(3))
        shares[primary] = np.maximum(own - np.maximum(one, other), 0)
        shares[opposite] = np.maximum(np.minimum(one, other) - own, 0)
    return shares


def selective_color(rgb: Values, step: nodes.SelectiveColor) -> Values:
    (low, high), result = extremes(rgb), rgb.copy()
    greys = {"whites": 2 * low - 1, "blacks": 1 - 2 * high, "neutrals": 1 - np.abs(high - 0.5) - np.abs(low - 0.5)}
    shares = hue_shares(rgb) | greys
    for shift in step.shifts:
        inks = np.array([shift.cyan, shift.magenta, shift.yellow]) / 100
        change = -(inks + (1 + inks) * shift.black / 100) * (1 if step.absolute else 1 - rgb)
        result += np.clip(change, -rgb, 1 - rgb) * np.maximum(shares[shift.colors], 0)
    return result


def black_and_white(rgb: Values, step: nodes.BlackAndWhite) -> Values:
    grey = extremes(rgb)[0] + sum(share * getattr(step, name) / 100 for name, share in hue_shares(rgb).items())
    return with_luma(np.divide([step.tint.rgb if step.tint else (0, 0, 0)], 255), np.clip(grey, 0, 1))


def changed(rgb: Values, step: nodes.ColorChange) -> Values:
    match step:
        case nodes.HueSaturation():
            return hue_saturation(rgb, step)
        case nodes.Vibrance():
            return vibrance(rgb, step)
        case nodes.PhotoFilter():
            return photo_filter(rgb, step)
        case nodes.SelectiveColor():
            return selective_color(rgb, step)
        case nodes.BlackAndWhite():
            return black_and_white(rgb, step)
        case nodes.ChannelMixer():
            rows = np.array([step.red, step.green, step.blue]) / 100
            return np.asarray(rgb @ rows[:, :3].T + rows[:, 3])
        case nodes.MatchColor():
            return from_lab(to_lab(rgb) * step.gain + step.offset)
