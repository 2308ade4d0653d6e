"""A font ready to shape and draw with."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import skia
import uharfbuzz as hb

from design_tools.document.node import Asset
from design_tools.storage.assets import asset_path
from design_tools.text.font_files import Source, font_bytes, open_font
from design_tools.text.subsetting import static_font
from design_tools.text.variations import reuses_peaks

FONT_MANAGER = skia.FontMgr.New_Custom_Empty()


@lru_cache(64)
def open_typeface(source: Source, index: int) -> skia.Typeface:
    """None if Skia cannot read it."""
    if isinstance(source, Path):
        return FONT_MANAGER.makeFromFile(str(source), index)
    return FONT_MANAGER.makeFromData(skia.Data.MakeWithCopy(font_bytes(source)), index)


class Metrics(NamedTuple):
    """In ems. The descent and the underline's offset are measured downwards, the rest upwards."""

    ascent: float
    descent: float
    cap_height: float
    underline_offset: float
    strike_offset: float
    rule_thickness: float


@dataclass(frozen=True)
class Face:
    """One font file at one point on its variable axes."""

    family: str
    source: Source
    index: int = 0
    axes: tuple[tuple[str, float], ...] = ()
    is_color: bool = False  # emoji, which have no single outline
    weight: int = 400  # as drawn
    italic: bool = False
    synthetic_bold: bool = False
    synthetic_slant: bool = False

    @property
    def path(self) -> Path:
        """An OpenType file, which lasts for the running call."""
        return asset_path(self.source) if isinstance(self.source, Asset) else self.source

    @cached_property
    def shaper(self) -> hb.Font:
        font = hb.Font(open_font(self.source, self.index))
        font.set_variations(dict(self.axes))
        return font

    @cached_property
    def typeface(self) -> skia.Typeface:
        typeface = open_typeface(self.source, self.index)
        if not (typeface and self.axes):
            return typeface
        if reuses_peaks(self.source, self.index):
            pinned = static_font(self, range(self.shaper.face.glyph_count))
            return FONT_MANAGER.makeFromData(skia.Data.MakeWithCopy(pinned), 0)
        position = skia.FontArguments.VariationPosition
        coordinates = position.Coordinates([position.Coordinate(int.from_bytes(t.encode()), v) for t, v in self.axes])
        arguments = skia.FontArguments()
        arguments.setVariationDesignPosition(position(coordinates))
        arguments.setCollectionIndex(self.index)
        return typeface.makeClone(arguments)

    @cached_property
    def metrics(self) -> Metrics:
        font, tags = self.shaper, hb.OTMetricsTag
        extents = font.get_font_extents("ltr")
        cap, under, strike, thickness = map(
            font.get_metric_position_with_fallback,
            (tags.CAP_HEIGHT, tags.UNDERLINE_OFFSET, tags.STRIKEOUT_OFFSET, tags.UNDERLINE_SIZE),
        )
        units = extents.ascender, -extents.descender, cap or extents.ascender, -under, strike, thickness
        return Metrics(*(value / font.face.upem for value in units))

    def has(self, characters: str) -> bool:
        return all(map(self.shaper.get_nominal_glyph, map(ord, characters)))
