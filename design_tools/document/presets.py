"""Named page sizes."""

import re
from typing import NamedTuple

from design_tools.document.geometry import NO_SIDES, Sides
from design_tools.document.units import parse_length
from design_tools.errors import DesignError, unknown
from design_tools.limits import MAX_LENGTH


class Preset(NamedTuple):
    width: str
    height: str
    safe_area: Sides = NO_SIDES


STORY = Preset("1080", "1920", (250, 60, 340, 60))
SOCIAL = {
    "instagram-post": Preset("1080", "1080"),
    "instagram-portrait": Preset("1080", "1350"),
    "instagram-landscape": Preset("1080", "566"),
    "instagram-story": STORY,
    "instagram-reel": Preset("1080", "1920", (250, 120, 480, 60)),
    "tiktok": Preset("1080", "1920", (150, 140, 480, 60)),
    "facebook-post": Preset("1200", "630"),
    "facebook-ad": Preset("1200", "628"),
    "facebook-story": STORY,
    "facebook-cover": Preset("1640", "624", (0, 265, 0, 265)),
    "facebook-event": Preset("1920", "1005"),
    "linkedin-post": Preset("1200", "627"),
    "linkedin-square": Preset("1200", "1200"),
    "linkedin-carousel": Preset("1080", "1350"),
    "linkedin-cover": Preset("1584", "396"),
    "x-post": Preset("1600", "900"),
    "x-header": Preset("1500", "500", (60, 0, 60, 0)),
    "pinterest-pin": Preset("1000", "1500"),
    "youtube-thumbnail": Preset("1280", "720"),
    "youtube-banner": Preset("2560", "1440", (508, 507, 509, 507)),
    "youtube-short": Preset("1080", "1920", (180, 190, 390, 60)),
    "podcast-cover": Preset("3000", "3000"),
    "profile-picture": Preset("800", "800"),
}
DISPLAY = {
    "medium-rectangle": "300x250", "large-rectangle": "336x280", "leaderboard": "728x90",
    "large-leaderboard": "970x90", "billboard": "970x250", "half-page": "300x600", "wide-skyscraper": "160x600",
    "skyscraper": "120x600", "banner": "468x60", "mobile-banner": "320x50", "large-mobile-banner": "320x100",
    "square-ad": "250x250", "interstitial": "320x480",
}  # fmt: skip
SCREEN = {
    "slide": "1920x1080", "slide-4-3": "1440x1080", "open-graph": "1200x630", "email-header": "600x200",
    "web-hero": "1920x800", "4k": "3840x2160", "phone-wallpaper": "1170x2532", "app-icon": "1024x1024",
    "ebook-cover": "1600x2560", "logo": "1000x1000", "album-cover": "3000x3000",
}  # fmt: skip
PRINT = {
    "a0": "841x1189mm", "a1": "594x841mm", "a2": "420x594mm", "a3": "297x420mm", "a4": "210x297mm",
    "a5": "148x210mm", "a6": "105x148mm", "a7": "74x105mm", "sra3": "320x450mm", "b1": "707x1000mm",
    "b2": "500x707mm", "b4": "250x353mm", "b5": "176x250mm", "dl": "99x210mm", "letter": "8.5x11in",
    "half-letter": "5.5x8.5in", "legal": "8.5x14in", "tabloid": "11x17in", "business-card": "85x55mm",
    "business-card-us": "3.5x2in", "postcard": "148x105mm", "postcard-us": "6x4in", "greeting-card": "5x7in",
    "rack-card": "4x9in", "name-badge": "90x55mm", "envelope-dl": "220x110mm", "envelope-c5": "229x162mm",
    "envelope-10": "9.5x4.125in", "poster-18x24": "18x24in", "poster-24x36": "24x36in", "book-6x9": "6x9in",
    "roll-up": "850x2000mm", "ticket": "180x65mm", "gift-voucher": "210x99mm", "certificate": "297x210mm",
    "flyer": "148x210mm", "poster": "297x420mm", "invitation": "5x7in", "sticker": "80x80mm", "t-shirt": "12x14in",
}  # fmt: skip
WRITTEN = re.compile(r"([\d.]+)-?(px|mm|cm|in|pt)?-?[x×]-?([\d.]+)-?(px|mm|cm|in|pt)?")


def written_out(size: str) -> Preset:
    found = WRITTEN.fullmatch(size)
    assert found
    return Preset(found[1] + (found[2] or found[4] or ""), found[3] + (found[4] or found[2] or ""))


FAMILIES = {"social": SOCIAL} | {
    family: {name: written_out(size) for name, size in sizes.items()}
    for family, sizes in (("display", DISPLAY), ("screen", SCREEN), ("print", PRINT))
}
PRESETS = {name: preset for family in FAMILIES.values() for name, preset in family.items()}


def find_preset(name: str) -> Preset:
    """A named size, optionally with `-landscape` or `-portrait`, or one written out: `300x250`, `90x55mm`."""
    key = re.sub(r"[\s_]+", "-", name[:100].strip().lower())
    if WRITTEN.fullmatch(key):
        return written_out(key)
    if key in PRESETS:
        return PRESETS[key]
    base, _, way = key.rpartition("-")
    if base in PRESETS and way in ("landscape", "portrait"):
        short, long = sorted(PRESETS[base][:2], key=parse_length)
        turned = Preset(long, short) if way == "landscape" else Preset(short, long)
        return PRESETS[base] if turned.width == PRESETS[base].width else turned
    raise DesignError(f"{unknown('preset', name, PRESETS)} A size works too: '1080x1350', '90x55mm'")


def page_size(preset: str | None, width: object, height: object, dpi: float) -> tuple[float, float, Sides]:
    """A width, height and safe area in pixels. A side that is given overrules the preset's."""
    if not preset and (width is None or height is None):
        raise DesignError("give a preset, or both width and height")
    size = find_preset(preset) if preset else Preset("", "")
    wide = parse_length(size.width if width is None else width, dpi)
    tall = parse_length(size.height if height is None else height, dpi)
    if not 1 <= min(wide, tall) <= max(wide, tall) <= MAX_LENGTH:
        raise DesignError(f"a page's width and height must be from 1 to {MAX_LENGTH:,}px")
    return wide, tall, size.safe_area if width is None and height is None else NO_SIDES
