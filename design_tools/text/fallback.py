"""Finding a face for each cluster that the named font lacks."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from design_tools.document.node import Asset
from design_tools.document.type_styles import TextStyle
from design_tools.text import icu
from design_tools.text.face import Face
from design_tools.text.font_files import Cut
from design_tools.text.fonts import Fonts, Match, embedded_cuts, face_for, face_in, matches_for
from design_tools.text.languages import cjk_family
from design_tools.text.packaged import EMOJI, FAMILIES, LATER_FAMILIES, SCRIPTS, SYMBOLS, packaged_cuts

AS_EMOJI = frozenset("\ufe0f\u20e3\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff")
AS_TEXT = "\ufe0e"
EUROPEAN = ("Latn", "Grek", "Cyrl", "")
WIDE_IN_CHINESE = "“”‘’…—·"
HEAVY = (  # their regular weight looks bold
    "Anton", "Bebas Neue", "Abril Fatface", "DM Serif Display", "Alfa Slab One", "Black Ops One", "Blankenburg_UNZ1A",
    "Bungee", "Kaushan Script", "Leckerli One", "Lobster", "Luckiest Guy", "Permanent Marker",
    "Press Start 2P", "Righteous",
)  # fmt: skip
STAND_INS = {"serif": "EB Garamond", "script": "EB Garamond", "mono": "JetBrains Mono"}


def needs_glyph(character: str) -> bool:
    """The shaper makes up spaces, and hides joiners and marks of direction."""
    return not (character.isspace() or icu.property_of(character, icu.DEFAULT_IGNORABLE))


def is_emoji(cluster: str) -> bool:
    if len(cluster) > 1 and not AS_EMOJI.isdisjoint(cluster):
        return True
    return AS_TEXT not in cluster and bool(icu.property_of(cluster[0], icu.EMOJI_PRESENTATION))


def known_family(font: Cut | Face) -> str:
    """A document's own copy of a family keeps the fallbacks that it had before that family was packaged."""
    return "" if font.family in LATER_FAMILIES and isinstance(font.source, Asset) else font.family


def packaged_face(family: str, style: TextStyle, fonts: Fonts, may_slant: bool = False) -> Face:
    named = matches_for(style.font, fonts)[0]
    weight = 700 if known_family(named.cuts[0]) in HEAVY else named.weight
    return face_in(Match(packaged_cuts(family), weight, named.italic), style, may_slant)


def candidates(cluster: str, script: str, language: str, style: TextStyle, fonts: Fonts) -> Iterator[Face]:
    """Best first, and opened only when they are reached. `script` is that of the text around the cluster."""
    own = face_for(style, fonts)
    language = style.language if style.language[:2] in ("ja", "ko", "zh") else language
    if is_emoji(cluster):
        yield own if own.is_color else packaged_face(EMOJI, style, fonts)
    named = [face_in(match, style) for match in matches_for(style.font, fonts)]
    is_wide = "\u2e80" <= cluster < "\ua000" or "\uff00" <= cluster < "\ufff0"
    if is_wide or (script == "Hani" and cluster in WIDE_IN_CHINESE):
        yield from (face for face in named if face.has("一"))
        yield packaged_face(cjk_family(language), style, fonts)
    # Many Latin fonts have a few Greek letters as symbols, which must not be mixed into Greek words.
    yield from (face for face in named if icu.script_of(cluster[0]) != "Grek" or face.has("α"))
    families = []
    if script in SCRIPTS:
        families.append(f"Noto Sans {SCRIPTS[script]}")
    elif script in ("Hani", "Hang"):
        families.append(cjk_family(language))
    elif known_family(own) in FAMILIES and FAMILIES[own.family].category in STAND_INS:
        families.append(STAND_INS[FAMILIES[own.family].category])
    for family in (*families, "Inter", "Noto Sans"):
        yield packaged_face(family, style, fonts, script in EUROPEAN)
    others = (f"Noto Sans {name}" for name in SCRIPTS.values())
    for family in ("Noto Sans Symbols", *SYMBOLS, "Noto Emoji", cjk_family(language), *others):
        yield packaged_face(family, style, fonts)
    for cut in embedded_cuts(fonts):
        yield face_in(Match(tuple(other for other in embedded_cuts(fonts) if other.family == cut.family)), style, False)


@lru_cache(32_768)
def face_of_cluster(cluster: str, script: str, language: str, style: TextStyle, fonts: Fonts) -> Face | None:
    drawn = "".join(filter(needs_glyph, cluster))
    forms = {drawn, unicodedata.normalize("NFC", drawn)}
    return next((f for f in candidates(cluster, script, language, style, fonts) if any(map(f.has, forms))), None)
