"""Which packaged family answers to a name. A document keeps each answer, so that no later release reflows it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from design_tools.document.type_styles import Fonts, StandIn
from design_tools.text.font_names import GENERIC, likeness, name_key, names_in, split_name
from design_tools.text.packaged import BY_KEY, LATER_FAMILIES

SAME_WIDTHS = {
    "Arimo": "arial|helvetica(lt)?(std)?|liberationsans|nimbussan(s|l|sl)|freesans|texgyreheros",
    "Tinos": "times(newroman)?(lt)?(std)?|liberationserif|nimbusrom(an|no9l|anno9l)|freeserif|texgyretermes",
    "Cousine": "courier(new|std)?|liberationmono|nimbusmon(o|l|ol)|freemono|texgyrecursor",
}
LATER_LIKENESSES = {
    "Blankenburg_UNZ1A": "blankenburg|blackletter|fraktur|oldenglish|textura|pirata|gotisch",
    "Black Ops One": "stencil",
    "Cinzel": "trajan|cinzel",
    "Lobster": "lobster",
    "Kaushan Script": "brushscript|kaushan",
    "Permanent Marker": "marker|rocksalt",
    "Cabin Sketch": "chalkduster",
    "Luckiest Guy": "bangers|titanone|lilita",
    "Fredoka": "fredoka|baloo",
    "Orbitron": "eurostile|microgramma|audiowide",
    "Press Start 2P": "pixel|pressstart|silkscreen",
}
OFFICE_NAMES = {"Arimo": "Arial", "Tinos": "Times New Roman", "Cousine": "Courier New"}


def packaged_family(key: str, release: int | None = None) -> str | None:
    """`release` leaves out the families that came after that stored format."""
    family = BY_KEY.get(key)
    return None if release == 1 and family in LATER_FAMILIES else family


def most_like(name: str, release: int | None = None) -> str | None:
    later = (family for family, pattern in LATER_LIKENESSES.items() if re.search(pattern, name_key(name)))
    return next((family for family in later if packaged_family(name_key(family), release)), None) or likeness(name)


def stand_in_at(name: str, release: int | None = None) -> StandIn:
    """The answer of today, or of an earlier stored format."""
    key, (family, weight, _) = name_key(name), split_name(name)
    for spelling in (key, name_key(family)):
        if same := packaged_family(spelling, release) or GENERIC.get(spelling):
            return StandIn(name=key, family=same, fit="same")
    for twin, pattern in SAME_WIDTHS.items():
        is_cut = weight in (None, 400, 700) and re.fullmatch(pattern, name_key(family))  # Arial Black is wider
        if is_cut and packaged_family(name_key(twin), release):
            return StandIn(name=key, family=twin, fit="widths")
    return StandIn(name=key, family=most_like(name, release) or "", fit="like")


@lru_cache(64)
def kept_in(fonts: Fonts) -> dict[str, StandIn]:
    """Where documents were joined, the one that was there first decides."""
    kept = (font for font in reversed(fonts) if isinstance(font, StandIn))
    # A package from a later release may name a family that is not here.
    return {
        font.name: font for font in kept if font.family in BY_KEY.values() or (font.family, font.fit) == ("", "like")
    }


def stand_in(name: str, fonts: Fonts) -> StandIn:
    return kept_in(fonts).get(name_key(name)) or stand_in_at(name)


def with_stand_ins(fonts: Fonts, lists: Iterable[str], release: int | None = None) -> Fonts:
    """`fonts`, and an answer for each new name in these font lists. A packaged family's own name needs none."""
    names = {name_key(name): name for font in lists for name in names_in(font)}
    new = (key for key in names if key not in kept_in(fonts) and not packaged_family(key, release))
    return (*fonts, *(stand_in_at(names[key], release) for key in new))


def office_name(family: str, font: str) -> str:
    """What to call a family in a file that embeds no fonts: a stand-in gives way to the font that every office has."""
    is_asked_for = any(name_key(split_name(name).family) == name_key(family) for name in names_in(font))
    return family if is_asked_for else OFFICE_NAMES.get(family, family)
