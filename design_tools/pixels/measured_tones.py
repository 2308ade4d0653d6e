"""Adjustments whose values come from the colours that they will be given."""

import math

import numpy as np

from design_tools.document.adjustments import AutoTone, MatchColor, Triple
from design_tools.pixels.blending import LUMA
from design_tools.pixels.lab import to_lab
from design_tools.pixels.tone_curves import Values, levelled

MOST_STRETCH = 4  # a flat picture is not pulled apart into noise
Look = tuple[Triple, Triple]


def measured_tone(colors: Values, per_channel: bool, ignored: float, strength: float) -> AutoTone:
    black, white = np.percentile(colors * 255, [ignored, 100 - ignored], axis=0)
    if not per_channel:
        black, white = np.full(3, black.min()), np.full(3, white.max())
    # Widen a narrow range towards black and white in proportion, so that a flat colour stays what it is.
    lacking = np.maximum(0, 255 / MOST_STRETCH - (white - black)) / np.maximum(255 - (white - black), 1)
    black, white = black * (1 - lacking), white + (255 - white) * lacking
    middle = np.clip(np.mean(levelled(colors, black, white, 1) @ LUMA), 0.02, 0.98)
    gamma = round(float(np.clip(math.sqrt(math.log(middle) / math.log(0.46)), 0.85, 1.5)), 2)
    low, high = (tuple(end.round(1).tolist()) for end in (black, white))
    return AutoTone(black=low, white=high, gamma=gamma, per_channel=per_channel, ignored=ignored, strength=strength)


def look_in(colors: Values) -> Look:
    """The mean and the deviation of each channel of CIELAB."""
    lab = to_lab(colors)
    return tuple(lab.mean(0).tolist()), tuple(lab.std(0).tolist())


def measured_match(colors: Values, look: Look, look_of: str | None, strength: float) -> MatchColor:
    (mean, deviation), (own_mean, own_deviation) = np.array(look), np.array(look_in(colors))
    gain = np.minimum((deviation + 0.1) / (own_deviation + 0.1), MOST_STRETCH)
    gains, offsets = (tuple(part.round(3).tolist()) for part in (gain, mean - gain * own_mean))
    return MatchColor(gain=gains, offset=offsets, look=look, look_of=look_of, strength=strength)
