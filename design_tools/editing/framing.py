"""Keeping a picture's subject in view."""

from typing import Literal

from msgspec.structs import replace

from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.editing.cropping import window_around
from design_tools.pixels.subject import find_subject

BREATHING_ROOM = 1.2


def framed(image: Image, aspect: float, framing: Literal["subject", "tight"]) -> tuple[Image, bool]:
    """The layer with its focus and crop set for a box of this shape, and whether all of the subject fits."""
    subject, shape = find_subject(image), aspect / (image.picture.width / image.picture.height)
    width, height = min(1, shape), min(1, 1 / shape)  # the most of the picture that such a box can show
    needed = max(subject.width / width, subject.height / height)
    # Of a subject that is too tall, the top matters most: that is where a head is.
    focus = subject.center[0], min(subject.center[1], subject.y + 0.55 * height)
    focus = subject.center if subject.height <= 1.1 * height or subject == WHOLE else focus
    zoom = min(1, max(0.1, needed * BREATHING_ROOM))
    crop = window_around(focus, width * zoom, height * zoom) if framing == "tight" else WHOLE
    return replace(image, focus=focus, crop=crop, framing=framing), needed <= 1.1
