"""How a picture looks to people who see differently."""

from typing import Literal

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from design_tools.document.luminance import LUMINANCE, to_linear
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import from_linear

Vision = Literal["protanopia", "deuteranopia", "tritanopia", "achromatopsia", "blurred", "low-contrast"]
# In linear light. The first three are from Machado, Oliveira and Fernandes (2009), at full severity.
MIXES = {
    "protanopia": ((0.152286, 1.052583, -0.204868), (0.114503, 0.786281, 0.099216), (-0.003882, -0.048116, 1.051998)),
    "deuteranopia": ((0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.011820, 0.042940, 0.968881)),
    "tritanopia": ((1.255528, -0.076749, -0.178779), (-0.078411, 0.930809, 0.147602), (0.004733, 0.691367, 0.303900)),
    "achromatopsia": (LUMINANCE,) * 3,
}


def as_seen(image: Image.Image, vision: Vision) -> Image.Image:
    """Both are RGB."""
    if vision == "blurred":
        return image.filter(ImageFilter.GaussianBlur(max(image.size) / 200))
    if vision == "low-contrast":
        return ImageEnhance.Contrast(image).enhance(0.5)
    linear = to_linear(np.arange(256) / 255).astype(np.float32)
    mixed = (linear[np.asarray(image)] @ np.array(MIXES[vision], np.float32).T).clip(0, 1)
    return Image.fromarray(to_bytes(from_linear(mixed)))
