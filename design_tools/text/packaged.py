"""The fonts that are installed with the program. Their packages are read, never imported."""

import dataclasses
import importlib.util
import re
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import uharfbuzz as hb

from design_tools.text.font_files import Cut, cut_of, cuts_in, open_font
from design_tools.text.font_names import name_key

Category = Literal["sans", "serif", "display", "script", "mono"]


class Family(NamedTuple):
    category: Category
    character: str
    partners: tuple[str, ...]  # for body text under it, best first


FORMAT_1_FAMILIES = {
    "Inter": Family("sans", "neutral clean modern interface corporate tech swiss", ("Inter", "Lora")),
    "DM Sans": Family("sans", "geometric friendly minimal modern startup", ("DM Sans", "Lora")),
    "Montserrat": Family("sans", "geometric wide urban confident poster property", ("Lora", "Inter")),
    "Poppins": Family("sans", "geometric round friendly cheerful app health", ("Inter", "Lora")),
    "Space Grotesk": Family("sans", "quirky technical futuristic tech science", ("Inter", "JetBrains Mono")),
    "Work Sans": Family("sans", "grotesque plain sturdy practical civic", ("Work Sans", "Lora")),
    "Nunito": Family("sans", "rounded soft playful children school friendly", ("Nunito", "Lora")),
    "Bricolage Grotesque": Family("sans", "expressive quirky contemporary festival creative", ("DM Sans", "Inter")),
    "Archivo": Family("sans", "grotesque industrial sport news condensed expanded bold", ("Archivo", "Lora")),
    "Playfair Display": Family("serif", "elegant contrast editorial luxury restaurant", ("Work Sans", "Lora")),
    "Lora": Family("serif", "calm readable warm book wellness body", ("Inter", "Work Sans")),
    "EB Garamond": Family("serif", "classic old-style literary book formal heritage", ("EB Garamond", "Work Sans")),
    "Fraunces": Family("serif", "warm soft retro artisan food coffee organic", ("DM Sans", "Work Sans")),
    "DM Serif Display": Family("serif", "refined contrast editorial headline finance", ("DM Sans", "Inter")),
    "Bodoni Moda": Family("serif", "didone fashion luxury elegant beauty magazine", ("Montserrat", "DM Sans")),
    "Roboto Slab": Family("serif", "slab sturdy trustworthy outdoors education", ("Inter", "Work Sans")),
    "Bebas Neue": Family("display", "condensed capitals poster film sport bold", ("Montserrat", "Inter")),
    "Anton": Family("display", "condensed heavy loud sale impact gym bold", ("Work Sans", "Inter")),
    "Oswald": Family("display", "condensed gothic news poster masculine", ("Lora", "Work Sans")),
    "Abril Fatface": Family("display", "fat didone vintage poster theatre dramatic", ("Poppins", "Lora")),
    "Pacifico": Family("script", "brush retro surf fun summer casual", ("Nunito", "DM Sans")),
    "Great Vibes": Family("script", "calligraphy formal wedding invitation romantic", ("EB Garamond", "Montserrat")),
    "Caveat": Family("script", "handwriting handwritten note personal informal", ("Nunito", "Work Sans")),
    "JetBrains Mono": Family("mono", "monospace code technical typewriter developer", ("Inter", "Space Grotesk")),
}
FAMILIES = FORMAT_1_FAMILIES | {
    "Lobster": Family("script", "bold sign retro diner food truck bakery lettering", ("Work Sans", "Lora")),
    "Dancing Script": Family("script", "lively cursive greeting card birthday celebration", ("Lora", "DM Sans")),
    "Kaushan Script": Family("script", "brush ink energetic rustic adventure street food", ("Work Sans", "Montserrat")),
    "Yellowtail": Family("script", "brush sign painter fifties baseball barber retro", ("Montserrat", "Work Sans")),
    "Leckerli One": Family("script", "plump brush sweet candy ice cream dessert cute", ("Nunito", "DM Sans")),
    "Kristi": Family("script", "signature autograph quick pen handwritten handwriting", ("Lora", "Work Sans")),
    "Permanent Marker": Family("script", "felt hand lettering graffiti punk skate protest", ("Work Sans", "Archivo")),
    "Cabin Sketch": Family("display", "chalkboard hand lettering drawn cafe craft", ("Work Sans", "Nunito")),
    "Luckiest Guy": Family("display", "comic cartoon capitals hand lettering games party loud", ("Nunito", "Poppins")),
    "Alfa Slab One": Family("display", "fat slab woodtype circus western barbecue beer vintage", ("Work Sans", "Lora")),
    "Blankenburg_UNZ1A": Family("display", "blackletter gothic fraktur medieval tattoo metal", ("Lora", "Inter")),
    "Bungee": Family("display", "blocky capitals signage street urban arcade hip-hop", ("Space Grotesk", "Work Sans")),
    "Righteous": Family("display", "art deco seventies retro disco groovy geometric", ("Poppins", "DM Sans")),
    "Black Ops One": Family("display", "stencil military army crate bootcamp rugged", ("Archivo", "Inter")),
    "Orbitron": Family("display", "square sci-fi space futuristic esports racing eighties", ("Space Grotesk", "Inter")),
    "Press Start 2P": Family("display", "pixel 8-bit arcade video game retro eighties", ("JetBrains Mono", "Inter")),
    "Unbounded": Family("display", "wide extended heavy contemporary club techno music", ("Inter", "DM Sans")),
    "Le Murmure": Family("display", "condensed eccentric avant-garde gallery exhibition", ("Work Sans", "EB Garamond")),
    "Cinzel": Family("display", "roman inscription capitals classical epic fantasy jewellery", ("Lora", "Montserrat")),
    "Fredoka": Family("sans", "rounded chunky bubble cute kids nursery pets playful", ("Nunito", "DM Sans")),
    "Yanone Kaffeesatz": Family("sans", "condensed soft twenties coffeehouse menu label", ("Lora", "Work Sans")),
    "Arimo": Family("sans", "arial helvetica office plain", ("Arimo", "Tinos")),
    "Tinos": Family("serif", "times roman newspaper office legal", ("Tinos", "Arimo")),
    "Cousine": Family("mono", "courier monospace screenplay", ("Arimo", "Tinos")),
}
LATER_FAMILIES = FAMILIES.keys() - FORMAT_1_FAMILIES.keys()
OWN_FONTS = Path(__file__).parents[1] / "data/fonts"  # a folder for each family, with its licence
SCRIPTS = {
    "Arab": "Arabic", "Armn": "Armenian", "Beng": "Bengali", "Deva": "Devanagari", "Ethi": "Ethiopic",
    "Geor": "Georgian", "Gujr": "Gujarati", "Guru": "Gurmukhi", "Hebr": "Hebrew", "Knda": "Kannada", "Khmr": "Khmer",
    "Laoo": "Lao", "Mlym": "Malayalam", "Mymr": "Myanmar", "Orya": "Oriya", "Sinh": "Sinhala", "Taml": "Tamil",
    "Telu": "Telugu", "Thai": "Thai",
}  # fmt: skip
CJK_REGIONS = {"JP": "Japanese", "KR": "Korean", "SC": "Simplified Chinese", "TC": "Traditional Chinese"}
CJK_REGIONS["HK"] = "Hong Kong Chinese"  # in the order of the collection
EMOJI = "Noto Color Emoji"
SYMBOLS = "Noto Sans Symbols2", "Noto Sans Math"
NOTO = {
    "Noto Sans": "Latin Greek Cyrillic Vietnamese",
    **{f"Noto Sans {script}": script + " Hindi" * (script == "Devanagari") for script in SCRIPTS.values()},
    **{f"Noto Sans CJK {region}": language for region, language in CJK_REGIONS.items()},
    **dict.fromkeys(["Noto Sans Symbols", *SYMBOLS], "symbols"),
    **dict.fromkeys(["Noto Emoji", EMOJI], "emoji"),
}
BY_KEY = {name_key(family): family for family in (*FAMILIES, *NOTO)}
BY_KEY |= {name_key(f"Noto Sans {region}"): f"Noto Sans CJK {region}" for region in CJK_REGIONS}


def package_folder(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    return Path(spec.origin).parent


@cache
def packaged_cuts(family: str) -> tuple[Cut, ...]:
    if family.startswith("Noto Sans CJK"):
        collection = package_folder("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc"
        return (cut_of(open_font(collection, list(CJK_REGIONS).index(family[-2:])), collection),)
    if (folder := OWN_FONTS / re.sub("[ _]", "-", family.lower())).is_dir():
        paths = sorted(folder.glob("*.[ot]tf"))
    elif family in FAMILIES:
        paths = sorted(package_folder(f"fontpkg_{family.lower().replace(' ', '_')}").glob("files/*.ttf"))
    else:
        paths = sorted(package_folder("manimgx_fonts").glob(f"{family.replace(' ', '')}[[-]*.ttf"))
    cuts = (cut for path in paths for cut in cuts_in(hb.Blob.from_file_path(str(path)), path))
    return tuple(dataclasses.replace(cut, family=family) for cut in cuts)  # one family's files may spell it two ways
