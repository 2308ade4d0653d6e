"""Choosing a face for a style, from the packaged fonts and the document's own."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.node import Asset
from design_tools.document.type_styles import DEFAULT_FONT, FontFile, Fonts, TextStyle
from design_tools.text.face import Face
from design_tools.text.font_files import Cut, open_font
from design_tools.text.font_names import GENERIC, FontName, name_key, names_in, split_name
from design_tools.text.packaged import BY_KEY, packaged_cuts
from design_tools.text.stand_ins import stand_in

__all__ = ["Face", "Fonts", "face_for", "font_named"]
Axes = tuple[tuple[str, float], ...]


class Match(NamedTuple):
    """The cuts that a name stands for, and the weight and slant that the name itself asks for."""

    cuts: tuple[Cut, ...]
    weight: int | None = None
    italic: bool = False

    def wanted(self, style: TextStyle) -> tuple[int, bool]:
        return self.weight if self.weight and style.weight == 400 else style.weight, style.italic or self.italic

    def best(self, style: TextStyle) -> Cut:
        weight, italic = self.wanted(style)
        return min(self.cuts, key=lambda cut: distance(cut, weight, italic))


def distance(cut: Cut, weight: int, italic: bool) -> tuple[float, bool, float]:
    """As in CSS: width matters most, then slant, then weight, where bold errs heavier and the rest lighter."""
    nearest = min(max(weight, cut.weights[0]), cut.weights[1])
    wrong_way = nearest < weight if weight > 500 else nearest > max(weight, 500 * (weight >= 400))
    return abs(cut.stretch - 100), cut.italic != italic, abs(nearest - weight) + 1000 * wrong_way


@lru_cache(64)
def embedded_cuts(fonts: Fonts) -> tuple[Cut, ...]:
    files = (font for font in fonts if isinstance(font, FontFile))
    return tuple(Cut(f.family, f.asset, f.index, f.weights, f.italic, f.stretch, f.names) for f in files)


def match_name(name: str, others: Sequence[Cut], with_packaged: bool = True) -> Match | None:
    """Where `others` has cuts of a packaged family, they were put there on purpose, so they win a tie."""

    def family(key: str) -> tuple[Cut, ...]:
        packaged = with_packaged and (BY_KEY.get(key) or GENERIC.get(key))
        own = tuple(cut for cut in others if name_key(cut.family) == key)
        return own + packaged_cuts(packaged) if packaged else own

    key, parts = name_key(name), split_name(name)
    if cuts := family(key):
        return Match(cuts)
    cuts = tuple(cut for cut in others if key in map(name_key, cut.names)) or family(name_key(parts.family))
    return Match(cuts, parts.weight, parts.italic) if cuts else None


def match_in(name: str, fonts: Fonts) -> Match | None:
    """The font of that name, or one with the same widths, as this document has it."""
    if match_name(name, embedded_cuts(fonts), with_packaged=False):
        return very_font(name, fonts)
    answer = stand_in(name, fonts)
    return None if answer.fit == "like" else Match(packaged_cuts(answer.family), *split_name(name)[1:])


@lru_cache(1024)
def matches_for(font: str, fonts: Fonts) -> tuple[Match, ...]:
    """One for each name of the list that exists, or else a like replacement."""
    names = names_in(font) or (DEFAULT_FONT,)
    if found := tuple(filter(None, (match_in(name, fonts) for name in names))):
        return found
    family = next(filter(None, (stand_in(name, fonts).family for name in names)), DEFAULT_FONT)
    return (Match(packaged_cuts(family), *split_name(names[0])[1:]),)


def very_font(name: str, fonts: Fonts) -> Match | None:
    """None where another font has to stand in."""
    return match_name(name, embedded_cuts(fonts), with_packaged=stand_in(name, fonts).fit == "same")


def font_named(name: str, fonts: Fonts = ()) -> FontName:
    """The family, weight and slant of a PostScript or full name. An unknown font keeps its own family's name."""
    if not (match := very_font(name, fonts)):
        return split_name(name)
    cut = match.best(TextStyle())
    weight = cut.weights[0] if cut.weights[0] == cut.weights[1] else match.weight
    return FontName(cut.family, weight, match.italic or cut.italic)


def plainly_named(style: TextStyle, fonts: Fonts) -> TextStyle:
    """With a weight or slant that the font's name holds moved to its own field, where it can be changed."""
    match = matches_for(style.font, fonts)[0]
    if not (match.weight or match.italic):
        return style
    weight, italic = match.wanted(style)
    return replace(style, font=font_named(names_in(style.font)[0], fonts).family, weight=weight, italic=italic)


@lru_cache(4096)
def face_for(style: TextStyle, fonts: Fonts) -> Face:
    return face_in(matches_for(style.font, fonts)[0], style)


def face_in(match: Match, style: TextStyle, may_slant: bool = True) -> Face:
    cut, (weight, italic) = match.best(style), match.wanted(style)
    asked = {"wght": weight, "opsz": style.optical_size, "wdth": 100, "ital": italic} | dict(style.axes)
    ranges = open_font(cut.source, cut.index).axis_infos
    if italic and not cut.italic:
        asked.setdefault("slnt", -12)
    axes = tuple((a.tag, min(max(float(asked[a.tag]), a.min_value), a.max_value)) for a in ranges if a.tag in asked)
    leans = cut.italic or any(value for tag, value in axes if tag in ("ital", "slnt"))
    # The packaged families with one weight are display faces, which thickening only spoils.
    thicken = weight >= 600 and cut.weights[1] <= 500 and isinstance(cut.source, Asset)
    return shared_face(cut, axes, leans, thicken, italic and may_slant and not leans)


@lru_cache(512)
def shared_face(cut: Cut, axes: Axes, leans: bool, thicken: bool, slant: bool) -> Face:
    font = open_font(cut.source, cut.index)
    if font.has_color_paint or font.has_color_layers or font.has_color_png:
        return Face(cut.family, cut.source, cut.index, axes, is_color=True)
    weight = 700 if thicken else round(dict(axes).get("wght", cut.weights[0]))
    return Face(cut.family, cut.source, cut.index, axes, False, weight, leans or slant, thicken, slant)


def features_of(face: Face) -> list[str]:
    """The OpenType features that a face has, in any script."""
    font = face.shaper.face
    scripts: Iterable[tuple[str, int]] = (
        (table, index) for table in ("GSUB", "GPOS") for index in range(len(font.get_table_script_tags(table)))
    )
    return sorted({tag for table, index in scripts for tag in font.get_language_feature_tags(table, index)})
