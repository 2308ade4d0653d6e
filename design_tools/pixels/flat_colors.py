"""A picture as areas of flat colour, ready to be traced."""

import numpy as np
from PIL import Image as Pillow

from design_tools.document.color import Color
from design_tools.pixels.palettes import nearest


def flat_labels(picture: Pillow.Image, colors: list[Color], least: int) -> np.ndarray:
    """Each pixel's colour by index, or -1 where it is clear.

    A soft edge between two colours may look like a third, so such thin fringes go to their neighbours.
    """
    import cv2

    rgba = np.asarray(picture.convert("RGBA"))
    palette = np.array([color.rgb for color in colors], np.float32)
    labels = np.where(rgba[..., 3] > 127, nearest(rgba[..., :3], palette), -1)
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (least, least))
    best, result = np.full(labels.shape, np.inf, np.float32), labels.copy()
    for index, color in enumerate(palette):
        miss = np.abs(rgba[..., :3] - color).sum(-1, dtype=np.float32)
        sure = cv2.morphologyEx((labels == index).view(np.uint8), cv2.MORPH_OPEN, kernel) | (miss < 24)
        miss[cv2.dilate(sure, kernel, iterations=2) == 0] = np.inf
        result[(miss < best) & (labels >= 0)] = index
        np.minimum(best, miss, out=best)
    # Each pixel then takes the commonest colour round it, which irons out the steps of the picture's own pixels.
    votes = [
        cv2.GaussianBlur((result == n).view(np.uint8) * np.uint8(255), (0, 0), least / 4)
        for n in range(-1, len(colors))
    ]
    return np.asarray(np.argmax(votes, axis=0) - 1)
