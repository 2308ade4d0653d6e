"""Comparing names and sentences as a reader would."""

import re
import unicodedata

from design_tools.storage.workspace import as_typed

UNSEEN = re.compile("[\u0300-\u036f\u200b-\u200f\u2060-\u2064]")  # accents, and characters with no width


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", UNSEEN.sub("", unicodedata.normalize("NFD", as_typed(text))))


def plain(text: str) -> str:
    return unaccented(text).casefold()
