"""Photoshop's descriptors as plain dictionaries, and the names that it gives to things."""

import math
from typing import Any, NamedTuple

from psd_tools.psd import descriptor as typed
from psd_tools.psd import engine_data
from psd_tools.psd.base import DictElement, ListElement

from design_tools.document.effects import BlendMode

Settings = dict[str, Any]  # keys have no padding; "class" holds the descriptor's class
SIGMA_PER_SIZE = 0.42  # Photoshop gives a blur as its whole reach
BLENDS: dict[BlendMode, tuple[bytes, str]] = {  # in a layer's record, and in a descriptor
    "normal": (b"norm", "Nrml"), "dissolve": (b"diss", "Dslv"), "darken": (b"dark", "Drkn"),
    "multiply": (b"mul ", "Mltp"), "color-burn": (b"idiv", "CBrn"), "linear-burn": (b"lbrn", "linearBurn"),
    "darker-color": (b"dkCl", "darkerColor"), "lighten": (b"lite", "Lghn"), "screen": (b"scrn", "Scrn"),
    "color-dodge": (b"div ", "CDdg"), "linear-dodge": (b"lddg", "linearDodge"),
    "lighter-color": (b"lgCl", "lighterColor"), "overlay": (b"over", "Ovrl"), "soft-light": (b"sLit", "SftL"),
    "hard-light": (b"hLit", "HrdL"), "vivid-light": (b"vLit", "vividLight"), "linear-light": (b"lLit", "linearLight"),
    "pin-light": (b"pLit", "pinLight"), "hard-mix": (b"hMix", "hardMix"), "difference": (b"diff", "Dfrn"),
    "exclusion": (b"smud", "Xclu"), "subtract": (b"fsub", "blendSubtraction"), "divide": (b"fdiv", "blendDivide"),
    "hue": (b"hue ", "H"), "saturation": (b"sat ", "Strt"), "color": (b"colr", "Clr"), "luminosity": (b"lum ", "Lmns"),
}  # fmt: skip
BLEND_NAMED: dict[bytes | str, BlendMode] = {
    name: mode for mode, names in BLENDS.items() for name in (*names, mode.title().replace("-", ""), mode)
} | {mode[0] + mode.title().replace("-", "")[1:]: mode for mode in BLENDS}
PASS_THROUGH = b"pass"
POSITIONS = {"outside": "OutF", "center": "CtrF", "inside": "InsF"}
BEVELS = {"inner": "InrB", "outer": "OtrB", "emboss": "Embs", "pillow": "PlEb"}
MULTIPLE = {  # the effects that a layer can have several of
    "DrSh": "dropShadowMulti", "IrSh": "innerShadowMulti", "SoFi": "solidFillMulti", "GrFl": "gradientFillMulti",
    "FrFX": "frameFXMulti",
}  # fmt: skip
LONG_NAMES = {  # recent versions spell out some values that used to be four letters
    "linear": "Lnr", "radial": "Rdl", "angle": "Angl", "reflected": "Rflc", "diamond": "Dmnd", "outsetFrame": "OutF",
    "centeredFrame": "CtrF", "insetFrame": "InsF", "solidColor": "SClr", "gradientFill": "GrFl", "pattern": "Ptrn",
    "perceptual": "Perc",
}  # fmt: skip


class Choice(NamedTuple):
    kind: str
    value: str


class Amount(NamedTuple):
    unit: bytes
    value: float


def pixels(value: float) -> Amount:
    return Amount(b"#Pxl", value)


def percent(share: float) -> Amount:
    return Amount(b"#Prc", 100 * share)


def degrees(value: float) -> Amount:
    return Amount(b"#Ang", (value + 180) % 360 - 180)


def name_of(key: Any) -> str:
    name = getattr(key, "value", key)
    return str(name.decode("latin-1") if isinstance(name, bytes) else name).strip()


def plain(value: Any) -> Any:
    """A descriptor or a text engine's data as dictionaries, lists, strings and numbers. Points gain a "Points" key."""
    if isinstance(value, DictElement):
        found = {name_of(key): plain(item) for key, item in value.items()}
        found |= {
            f"{name_of(key)}Points": True for key, item in value.items() if name_of(getattr(item, "unit", "")) == "#Pnt"
        }
        return found | {"class": name_of(getattr(value, "classID", ""))}
    if isinstance(value, ListElement):
        return [plain(item) for item in value]
    if isinstance(value, typed.Enumerated):
        return LONG_NAMES.get(name_of(value.enum), name_of(value.enum))
    inner = getattr(value, "value", value)
    if isinstance(inner, float) and not math.isfinite(inner):
        raise ValueError("a number is not finite")
    return plain(inner) if isinstance(inner, DictElement) else inner.rstrip("\0") if isinstance(inner, str) else inner


def key_of(name: str) -> bytes:
    return name.ljust(4).encode()


def described(value: Any, kind: Any = typed.Descriptor) -> Any:
    """The reverse of `plain`. `kind` is the class of the outermost descriptor."""
    match value:
        case dict():
            items = [(key_of(key), described(item)) for key, item in value.items() if key != "class"]
            return kind(items=items, classID=key_of(value.get("class", "null")))
        case Choice():
            return typed.Enumerated(key_of(value.kind), key_of(value.value))
        case Amount():
            return typed.UnitFloat(unit=value.unit, value=value.value)
        case list():
            return typed.List([described(item) for item in value])
    simple: Any = {bool: typed.Bool, int: typed.Integer, str: typed.String, bytes: typed.RawData}
    return simple.get(type(value), typed.Double)(value + "\0" if isinstance(value, str) else value)


def for_text_engine(value: Any) -> Any:
    if isinstance(value, dict):
        result = engine_data.Dict()
        for key, item in value.items():
            result[key] = for_text_engine(item)
        return result
    if isinstance(value, list):
        return engine_data.List([for_text_engine(item) for item in value])
    simple: Any = {bool: engine_data.Bool, int: engine_data.Integer, str: engine_data.String}
    return simple.get(type(value), engine_data.Float)(value)
