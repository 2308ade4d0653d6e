"""The colours and type that ready-made content takes from where it is put."""

from collections import Counter
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.checks.polish import smallest_size
from design_tools.document import tree
from design_tools.document.color import (
    BLACK,
    WHITE,
    Color,
    contrast_ratio,
    flattened,
    ink_color,
    legible_on,
    mixed,
    tinted,
)
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.luminance import AA
from design_tools.document.memo import memoized
from design_tools.document.siblings import LONG, Running
from design_tools.document.type_styles import DEFAULT_FONT, ParagraphStyle, TextFlow, TextStyle
from design_tools.drawing.traits import is_reworked
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.extent import footprint
from design_tools.render.page import render_page
from design_tools.text.block import TextBlock
from design_tools.text.fonts import face_for
from design_tools.text.optical_size import optical_scale
from design_tools.text.typeset import typeset

NEAR_BLACK = Color(red=23, green=26, blue=33)
BLUES = Color(red=31, green=95, blue=191), Color(red=110, green=175, blue=255)  # for light and dark grounds
UNSNAPPED = TextFlow(snap=False)  # a baseline grid would pull labels away from what they label
LINING_FIGURES = (("lnum", 1), ("tnum", 1))
USAGES = Running[Layer, "Usage"]()
Spread = tuple[float, float, float, float, float, Placed]  # a layer's left, top, right, bottom and area
CLIPPED, FOOTPRINTS = Running[Placed, bool](), Running[Placed, Spread]()
PILE, SPOT = 4, 9  # layers; and the area, in square pixels, that is all centre


class Look(NamedTuple):
    doc: Document
    ground: Color
    ink: Color
    accent: Color
    font: str
    size: float
    optical_scale: float | None

    def faded(self, strength: float) -> Color:
        """The ink let down into the ground. A dark printing ink is screened, so that small type needs one plate."""
        if (self.ink.cmyk or self.ink.spot) and self.ink.luminance < self.ground.luminance > 0.6:
            return tinted(self.ink, strength)
        return mixed(self.ground, self.ink, strength)

    def stands_out(self, color: Color) -> bool:
        """True of a real hue that shows against the ground."""
        return color.alpha == 1 and max(color.rgb) - min(color.rgb) > 50 and contrast_ratio(color, self.ground) >= 3

    @property
    def muted(self) -> Color:
        """For secondary text: as quiet as it can be while it reads well."""
        quieter = (self.faded(strength) for strength in (0.68, 0.76, 0.85))
        return next((color for color in quieter if contrast_ratio(color, self.ground) >= 5.5), self.ink)

    @property
    def hairline(self) -> float:
        return self.size / 20 if self.doc.medium == "print" else max(1, round(self.size / 20))

    def style(self, scale: float = 1, **changes: Any) -> TextStyle:
        """In the nearest weight that the font really has."""
        size = round(self.size * scale, 2)
        style = replace(
            TextStyle(font=self.font, size=size, fill=self.ink, optical_scale=self.optical_scale), **changes
        )
        face = face_for(style, self.doc.fonts)
        return (
            replace(style, weight=face.weight)
            if face.synthetic_bold or abs(face.weight - style.weight) > 150
            else style
        )

    def measured(self, text: str, style: TextStyle, width: float | None = None, leading: float = 1.2) -> TextBlock:
        layer = Text(text=text, style=style, paragraph=ParagraphStyle(line_height=leading))
        return typeset(layer, width, None, self.doc.fonts)


def without_piles(layers: tuple[Placed, ...], area: Box) -> tuple[Placed, ...]:
    """What draws in an area. Of the layers that pile up on its centre, the topmost and the largest stand for all."""
    if len(layers) >= LONG and not any(CLIPPED.over(layers, None, lambda some: [one.layer.clipped for one in some])):
        boxes = FOOTPRINTS.over(layers, None, lambda some: list(map(spread_of, some)))
        left, top, right, bottom, (x, y) = area.x, area.y, area.right, area.bottom, area.center
        near = [box for box in boxes if box[1] < bottom and box[3] > top and box[0] < right and box[2] > left]
        if len(near) > 2 * PILE:
            by_size = sorted(range(len(near)), key=list(map(itemgetter(4), near)).__getitem__)
            beside = (
                []
                if area.area <= SPOT
                else [at for at, b in enumerate(near) if not (b[0] <= x <= b[2] and b[1] <= y <= b[3])]
            )
            near = [near[at] for at in sorted({*beside, *by_size[-PILE:], *range(len(near))[-PILE:]})]
        layers = tuple(box[5] for box in near)
    return tuple(
        replace(one, children=without_piles(one.children, one.matrix.inverse().box(area)))
        if one.children and len(one.children) >= LONG and not is_reworked(one.layer)
        else one
        for one in layers
    )


def spread_of(placed: Placed) -> Spread:
    box = footprint(placed)
    return box.x, box.y, box.right, box.bottom, box.area, placed


class Usage(NamedTuple):
    colors: tuple[Color, ...]  # in drawing order
    letters: tuple[tuple[tuple[str, float], int], ...]  # how many in each font and size


@memoized
def usage_of(layer: Layer) -> Usage:
    letters = [((layer.style.font, layer.style.size), len(layer.text))] if isinstance(layer, Text) else []
    inner = usage_among(layer.children) if isinstance(layer, Container) else Usage((), ())
    return Usage((*inner.colors, *tree.parts(tree.alone(layer), Color)), (*letters, *inner.letters))


def usage_among(layers: tuple[Layer, ...]) -> Usage:
    each = USAGES.over(layers, None, lambda some: list(map(usage_of, some)))
    letters = Counter[tuple[str, float]]()
    for used, times in Counter(map(attrgetter("letters"), each)).items():
        for setting, count in used:
            letters[setting] += count * times
    colors = dict.fromkeys(chain.from_iterable(map(attrgetter("colors"), each)))
    return Usage(tuple(colors), tuple(letters.items()))


def ground_at(doc: Document, page: Page, area: Box) -> Color:
    """The median colour that the page shows there."""
    area = area.grown(1).overlap(page.bleed_box)
    area = area if area.area else page.trim_box
    placed = PlacedPage(page, without_piles(lay_out(doc, page).children, area))
    pixels = render_page(placed, 24 / max(area.width, area.height), area).reshape(-1, 4).astype(int)
    red, green, blue = (int(value) for value in np.median(pixels[:, :3] + 255 - pixels[:, 3:], axis=0))
    return Color(red=red, green=green, blue=blue)


def reading_size(doc: Document, page: Page) -> float:
    """Body text for a page of this size: 9.5 pt on paper up to A4, and 30 px on a social post."""
    short = min(page.width, page.height)
    usual = max(9.5 * doc.dpi / 72, short / 64) if doc.medium == "print" else max(14, round(short / 36))
    return max(usual, smallest_size(doc, page) * 1.2)  # so that the smaller labels can be read too


def look_at(
    doc: Document,
    page_id: str,
    area: Box,
    size: float | None = None,
    font: str | None = None,
    ink: Color | None = None,
    accent: Color | None = None,
) -> Look:
    """What was not given follows the page: its ground, its body font and its first lively colour."""
    page = doc.page(page_id)
    ground, size = ground_at(doc, page, area), size or reading_size(doc, page)
    ink = ink or legible_on(ground, ink_color((0, 0, 0, 100)) if doc.medium == "print" else NEAR_BLACK)
    usage, fonts, largest = usage_among(page.children), Counter[str](), 1.3 * reading_size(doc, page)
    for (family, own_size), count in usage.letters:
        if own_size <= largest:
            fonts[family] += count
    font = font or max(fonts, key=fonts.__getitem__, default=DEFAULT_FONT)
    look = Look(doc, ground, ink, ink, font, size, optical_scale(doc, page))
    used = chain(doc.swatches, usage.colors, BLUES)
    return look._replace(accent=accent or next(filter(look.stands_out, used), ink))


def label_color(fill: Color, look: Look) -> Color:
    """For words on a coloured fill: white where it reads, else a dark ink."""
    seen = flattened(fill, look.ground)
    if contrast_ratio(WHITE, seen) >= AA:
        return WHITE
    dark = ink_color((0, 0, 0, 100)) if look.doc.medium == "print" else NEAR_BLACK
    return dark if contrast_ratio(dark, seen) >= AA else BLACK
