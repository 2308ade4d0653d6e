"""Named page sizes."""

import re
from typing import NamedTuple

from design_tools.document.geometry import NO_SIDES, Sides
from design_tools.errors import unknown


class Preset(NamedTuple):
    width: str
    height: str
    safe_area: Sides = NO_SIDES


STORY = Preset("1080", "1920", (250, 60, 340, 60))
PRESETS = {
    "instagram-post": Preset("1080", "1080"),
    "instagram-portrait": Preset("1080", "1350"),
    "instagram-story": STORY,
    "facebook-ad": Preset("1200", "628"),
    "youtube-thumbnail": Preset("1280", "720"),
    "slide": Preset("1920", "1080"),
    "a3": Preset("297mm", "420mm"),
    "a4": Preset("210mm", "297mm"),
    "a5": Preset("148mm", "210mm"),
    "a6": Preset("105mm", "148mm"),
    "letter": Preset("8.5in", "11in"),
    "business-card": Preset("85mm", "55mm"),
}


def find_preset(name: str) -> Preset:
    """A named size, optionally with `-landscape`, or one written out: `300x250`, `90x55mm`."""
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if size := re.fullmatch(r"([\d.]+)-?(px|mm|cm|in|pt)?-?[x×]-?([\d.]+)-?(px|mm|cm|in|pt)?", key):
        return Preset(size[1] + (size[2] or size[4] or ""), size[3] + (size[4] or size[2] or ""))
    if key in PRESETS:
        return PRESETS[key]
    if turned := PRESETS.get(key.removesuffix("-landscape")):
        return Preset(turned.height, turned.width)
    raise unknown("preset", name, PRESETS)
