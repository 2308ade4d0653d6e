"""Unicode's algorithms, from the ICU library that icu4py bundles. It wraps the break iterators but not the rest."""

import ctypes
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import icu4py
from icu4py.breakers import CharacterBreaker, LineBreaker

from design_tools.text.packaged import package_folder

DEFAULT_IGNORABLE, EMOJI_PRESENTATION, SCRIPT, VERTICAL_ORIENTATION = 5, 58, 0x100A, 0x1018
NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")


@cache
def function(name: str, returns: Any = ctypes.c_int32) -> Any:
    folder = package_folder("icu4py")
    library = next(path for libs in ("../icu4py.libs", ".dylibs") for path in (folder / libs).glob("*icuuc*"))
    found = ctypes.CDLL(str(library))[f"{name}_{icu4py.icu_version_info[0]}"]
    found.restype = returns
    return found


def status() -> Any:
    return ctypes.byref(ctypes.c_int(0))


@lru_cache(65_536)
def property_of(character: str, which: int) -> int:
    return int(function("u_getIntPropertyValue")(ord(character), which))


@lru_cache(65_536)
def script_of(character: str) -> str:
    """An ISO 15924 code, or nothing for what scripts share. Kana count as Han, since they are shaped together."""
    code: str = function("uscript_getShortName", ctypes.c_char_p)(property_of(character, SCRIPT)).decode()
    return "" if code in NO_SCRIPT else "Hani" if code in ("Hira", "Kana", "Bopo") else code


def clusters(text: str) -> list[str]:
    """What a reader takes for single characters."""
    return list(CharacterBreaker(text, "en"))


def line_breaks(text: str, locale: str) -> list[int]:
    """The offsets at which a line may end."""
    return list(accumulate(map(len, LineBreaker(text, locale))))


def bidi_levels(text: str, right_to_left: bool) -> list[int]:
    """Each character's embedding level; odd ones run right to left."""
    units = text.encode("utf-16-le")
    bidi = ctypes.c_void_p(function("ubidi_open", ctypes.c_void_p)())
    try:
        function("ubidi_setPara", None)(bidi, units, len(units) // 2, ctypes.c_uint8(right_to_left), None, status())
        levels = function("ubidi_getLevels", ctypes.POINTER(ctypes.c_uint8))(bidi, status())
        return [levels[at] for at in accumulate((1 + (character > "\uffff") for character in text[:-1]), initial=0)]
    finally:
        function("ubidi_close", None)(bidi)


def reads_right_to_left(text: str) -> bool:
    """By its first letter."""
    if text.isascii():
        return False
    units = text.encode("utf-16-le")
    return bool(function("ubidi_getBaseDirection")(units, len(units) // 2) == 1)


def recased(text: str, upper: bool, language: str) -> str:
    """Turkish, Greek and Lithuanian have rules of their own."""
    units = text.encode("utf-16-le")
    result = ctypes.create_string_buffer(len(units) * 3 + 2)
    convert = function("u_strToUpper" if upper else "u_strToLower")
    length = convert(result, len(result) // 2, units, len(units) // 2, language.split("-")[0].encode(), status())
    return result.raw[: length * 2].decode("utf-16-le")


@lru_cache(256)
def full_tag(language: str) -> tuple[str, ...]:
    """'zh-TW' is zh, Hant, TW."""
    result = ctypes.create_string_buffer(160)
    function("uloc_addLikelySubtags")(language.encode(), result, len(result) - 1, status())
    return tuple(result.value.decode().split("_"))


def is_right_to_left(language: str) -> bool:
    return bool(function("uloc_isRightToLeft", ctypes.c_int8)(language.encode()))
