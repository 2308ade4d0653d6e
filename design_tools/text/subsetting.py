"""Faces as small static font files, for exporters to embed."""

from collections.abc import Iterable
from typing import Protocol

import uharfbuzz as hb

from design_tools.errors import DesignError


class FontAtAxes(Protocol):
    """What subsetting needs of a `Face`."""

    @property
    def family(self) -> str: ...
    @property
    def axes(self) -> Iterable[tuple[str, float]]: ...
    @property
    def shaper(self) -> hb.Font: ...


def static_font(face: FontAtAxes, glyphs: Iterable[int] = (), text: str = "", keep_glyph_ids: bool = True) -> bytes:
    """OpenType bytes with every axis pinned, holding `glyphs` and all that is needed to shape `text` again.

    Synthetic bold and slant are not in them.
    """
    font, plan = face.shaper.face, hb.SubsetInput()
    plan.glyph_set.update(hb.Set(set(glyphs)))
    plan.unicode_set.update(hb.Set(set(map(ord, text))))
    plan.layout_feature_tag_set.clear()
    if text:
        plan.layout_feature_tag_set.invert()
    flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.DOWNGRADE_CFF2 | hb.SubsetFlags.SET_OVERLAPS_FLAG
    flags |= hb.SubsetFlags.NOTDEF_OUTLINE
    plan.flags = flags | hb.SubsetFlags.RETAIN_GIDS if keep_glyph_ids else flags
    for axis in font.axis_infos:
        plan.pin_axis_location(font, axis.tag, dict(face.axes).get(axis.tag, axis.default_value))
    try:
        return bytes(hb.subset(font, plan).blob.data)
    except RuntimeError as error:
        raise DesignError(f"the font {face.family} is damaged and cannot be embedded; use replace_font") from error
