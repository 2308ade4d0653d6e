"""What a font's name says: its family, its weight and slant, and what it looks like."""

import re
from functools import lru_cache
from typing import NamedTuple

WEIGHTS = {
    "hairline": 100, "thin": 100, "extralight": 200, "ultralight": 200, "light": 300, "lighter": 300, "normal": 400,
    "regular": 400, "book": 400, "roman": 400, "medium": 500, "semibold": 600, "demibold": 600, "demi": 600,
    "bold": 700, "bolder": 700, "extrabold": 800, "ultrabold": 800, "black": 900, "heavy": 900,
}  # fmt: skip
STYLE_SUFFIX = re.compile(
    rf"(.+?)(?:variable|vf)?(?:\d\d?\d?pt)?(?:ps)?((?!(?<=new)roman)(?:{'|'.join(WEIGHTS)}))?(italic|oblique|it)?(?:ps)?(?:mt)?"
)
SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
MOST_NAMES = 12
# Documents of format 1 are upgraded by the next two tables, so a new answer goes in stand_ins.py instead.
GENERIC = {
    **dict.fromkeys(["sansserif", "sans", "systemui", "uisansserif", "applesystem", "blinkmacsystemfont"], "Inter"),
    **dict.fromkeys(["serif", "uiserif"], "Lora"),
    **dict.fromkeys(["monospace", "uimonospace"], "JetBrains Mono"),
    "cursive": "Caveat",
    "fantasy": "Abril Fatface",
    "uirounded": "Nunito",
    "emoji": "Noto Color Emoji",
}
LIKENESSES = {  # the first whose pattern is in a missing font's name replaces it
    "JetBrains Mono": "mono(?!type|ton)|courier|consol|menlo|monaco|code|typewriter",
    "Anton": "impact|haettenschweiler|compressed",
    "Oswald": "condensed|narrow|leaguegothic",
    "Great Vibes": "script|chancery|zapfino|snell|calligra|allura|corsiva",
    "Pacifico": "brush|lobster",
    "Caveat": "hand|marker|chalk",
    "Nunito": "rounded|comic|quicksand|varela",
    "Montserrat": "gotham|proxima|raleway",
    "Poppins": "futura|centurygothic|avantgarde|gilroy",
    "DM Sans": "avenir|circular|productsans|googlesans",
    "Noto Sans": "opensans|segoe|verdana|tahoma|calibri|myriad|frutiger|lato|sourcesans|trebuchet|gill|dejavusans",
    "Inter": "sans|helvetica|arial",
    "Roboto Slab": "slab|rockwell|clarendon|egyptian|arvo",
    "Bodoni Moda": "bodoni|didot",
    "EB Garamond": "times|garamond|minion|caslon|baskerville|palatino|cormorant|bembo|sabon|crimson|antiqua|trajan",
    "Lora": "serif|georgia|cambria|merriweather|century|charter|bookman|roman|mincho",
}


class FontName(NamedTuple):
    family: str
    weight: int | None  # None where the name does not say
    italic: bool


def name_key(name: str) -> str:
    """The same for every spelling of a name."""
    return "".join(filter(str.isalnum, SUBSET_TAG.sub("", name))).casefold()


@lru_cache(1024)
def names_in(font: str) -> tuple[str, ...]:
    """The members of a CSS font-family list."""
    names = (name.strip(" \t\n'\"")[:100] for name in font.split(",")[:MOST_NAMES])
    return tuple(filter(None, names))


def split_name(name: str) -> FontName:
    """'ABCDEF+Montserrat-BoldItalic' is Montserrat, 700, italic. The family keeps the name's own spelling."""
    parts = STYLE_SUFFIX.fullmatch(name_key(name))
    if not parts:
        return FontName(name, None, False)
    family, weight, italic = parts.groups()
    if italic == "it" and not (weight or name.endswith("It")):  # Outfit, Kanit
        return FontName(name, None, False)
    spelled = re.match(rf"(?:[\W_]*[^\W_]){{{len(family)}}}", SUBSET_TAG.sub("", name))
    return FontName(spelled[0] if spelled else name, WEIGHTS.get(weight), bool(italic))


def likeness(name: str) -> str | None:
    """The packaged family that is most like a font of this name."""
    return next((family for family, pattern in LIKENESSES.items() if re.search(pattern, name_key(name))), None)
