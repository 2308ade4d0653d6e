"""Cutting a paragraph into stretches that can each be shaped in one go."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from design_tools.document.type_styles import TextStyle
from design_tools.text import icu
from design_tools.text.face import Face
from design_tools.text.fallback import EUROPEAN, face_of_cluster, needs_glyph
from design_tools.text.fonts import Fonts, face_for
from design_tools.text.spans import Piece

PLAIN_LATIN = re.compile("[\t -\u024f\u1e00-\u1eff\u2010-\u2027€™]*")
SHORT_NUMBER = re.compile(r"(?<![0-9A-Za-z.,:/-])[0-9]{1,2}(?![0-9A-Za-z.,:/-])")
BRACKETS = dict(zip(")]}", "([{", strict=True))
Stance = Literal["along", "upright", "across"]  # in vertical text, "across" is a short number set side by side


class Item(NamedTuple):
    start: int
    end: int
    style: TextStyle
    face: Face
    script: str
    level: int  # odd levels run right to left
    stance: Stance = "along"
    kerns_with: str = ""  # the next character, where only its paint differs


def itemize(pieces: Sequence[Piece], right_to_left: bool, vertical: bool, language: str, fonts: Fonts) -> list[Item]:
    text = "".join(piece for piece, _ in pieces)
    if not (right_to_left or vertical) and PLAIN_LATIN.fullmatch(text):
        starts = accumulate((len(piece) for piece, _ in pieces), initial=0)
        items = [
            Item(start, start + len(piece), style, face_for(style, fonts), "Latn", 0)
            for start, (piece, style) in zip(starts, pieces, strict=False)
        ]
        if all(item.face.has("".join(set(text[item.start : item.end]) - {"\t"})) for item in items):
            return kerned([item for item in items if item.start < item.end], text)
    if not text:
        return []
    styles = [style for piece, style in pieces for _ in piece]
    levels, clusters = icu.bidi_levels(text, right_to_left), icu.clusters(text)
    across = {at for number in SHORT_NUMBER.finditer(text) for at in range(*number.span())} if vertical else set()
    items, at = [], 0
    for cluster, script in zip(clusters, scripts_of(clusters), strict=True):
        style = styles[at]
        follows_letter = items and items[-1].style is style and icu.script_of(text[items[-1].start])
        if follows_letter and not any(map(needs_glyph, cluster)):
            face = items[-1].face  # so that a space does not cut a run in two
        else:
            face = face_of_cluster(cluster, script, language, style, fonts) or face_for(style, fonts)
        upright = vertical and (face.is_color or icu.property_of(cluster[0], icu.VERTICAL_ORIENTATION))
        stance: Stance = "across" if at in across else "upright" if upright else "along"
        items.append(Item(at, at + len(cluster), style, face, script, levels[at], stance))
        at += len(cluster)
    alike = (list(group) for _, group in groupby(items, key=lambda item: item[2:]))
    return kerned([group[0]._replace(end=group[-1].end) for group in alike], text)


def kerned(items: list[Item], text: str) -> list[Item]:
    """Colouring a letter must not move it."""
    setting = attrgetter("face", "script", "level", "stance", "style.size", "style.baseline_shift", "style.features")
    for index, (item, following) in enumerate(pairwise(items)):
        if item.script in EUROPEAN and not item.level % 2 and setting(item) == setting(following):
            items[index] = item._replace(kerns_with=text[item.end])
    return items


def scripts_of(clusters: list[str]) -> list[str]:
    """Spaces, digits and punctuation join the script before them, and a closing bracket that of its opening one."""
    own = [icu.script_of(cluster[0]) for cluster in clusters]
    current, opened, scripts = next(filter(None, own), ""), dict[str, str](), []
    for cluster, script in zip(clusters, own, strict=True):
        current = script or opened.get(BRACKETS.get(cluster, ""), current)
        if cluster in "([{":
            opened[cluster] = current
        scripts.append(current)
    return scripts
