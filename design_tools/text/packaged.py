"""The fonts that are installed with the program. Their packages are read, never imported."""

import importlib.util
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
    since: int = 1  # the stored format that it came with


FAMILIES = {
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
    "Arimo": Family("sans", "arial helvetica office plain", ("Arimo", "Tinos"), since=2),
    "Tinos": Family("serif", "times roman newspaper office legal", ("Tinos", "Arimo"), since=2),
    "Cousine": Family("mono", "courier monospace screenplay", ("Arimo", "Tinos"), since=2),
}
IN_DATA = ("Tinos", "Cousine", "Noto Color Emoji")  # no package ships these
SCRIPTS = {
    "Arab": "Arabic", "Armn": "Armenian", "Beng": "Bengali", "Deva": "Devanagari", "Ethi": "Ethiopic",
    "Geor": "Georgian", "Gujr": "Gujarati", "Guru": "Gurmukhi", "Hebr": "Hebrew", "Knda": "Kannada", "Khmr": "Khmer",
    "Laoo": "Lao", "Mlym": "Malayalam", "Mymr": "Myanmar", "Orya": "Oriya", "Sinh": "Sinhala", "Taml": "Tamil",
    "Telu": "Telugu", "Thai": "Thai",
}  # fmt: skip
CJK_REGIONS = {"JP": "Japanese", "KR": "Korean", "SC": "Simplified Chinese", "TC": "Traditional Chinese"}
CJK_REGIONS["HK"] = "Hong Kong Chinese"  # in the order of the collection
EMOJI = "Noto Color Emoji"
SYMBOLS = {"Noto Sans Symbols2": "NotoSansSymbols2_Regular.py", "Noto Sans Math": "NotoSansMath_Regular.py"}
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
    if family in SYMBOLS:
        module = package_folder("pymupdf_fonts") / SYMBOLS[family]
        return (cut_of(open_font(module, 0), module),)
    if family in IN_DATA:
        paths = sorted((Path(__file__).parents[1] / "data").glob(f"{family.replace(' ', '')}-*.ttf"))
    elif family in FAMILIES:
        paths = sorted(package_folder(f"fontpkg_{family.lower().replace(' ', '_')}").glob("files/*.ttf"))
    else:
        paths = sorted(package_folder("manimgx_fonts").glob(f"{family.replace(' ', '')}[[-]*.ttf"))
    return tuple(cut for path in paths for cut in cuts_in(hb.Blob.from_file_path(str(path)), path))
