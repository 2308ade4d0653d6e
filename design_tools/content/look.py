"""The colours and type that ready-made content takes from where it is put."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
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
from design_tools.document.layers import Layer, Text, descendants
from design_tools.document.siblings import LONG, Running
from design_tools.document.type_styles import DEFAULT_FONT, ParagraphStyle, TextFlow, TextStyle
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.extent import footprint
from design_tools.render.page import render_page
from design_tools.render.traits import reads_backdrop
from design_tools.text.block import TextBlock
from design_tools.text.fonts import face_for
from design_tools.text.typeset import typeset

NEAR_BLACK = Color(red=23, green=26, blue=33)
BLUES = Color(red=31, green=95, blue=191), Color(red=110, green=175, blue=255)  # for light and dark grounds
UNSNAPPED = TextFlow(snap=False)  # a baseline grid would pull labels away from what they label
LINING_FIGURES = (("lnum", 1), ("tnum", 1))
TYPE, COLORS = Running[Layer, tuple[tuple[str, int], ...]](), Running[Layer, tuple[Color, ...]]()
ENTANGLED, FOOTPRINTS = Running[Placed, bool](), Running[Placed, tuple[float, float, float, float, Placed]]()


class Look(NamedTuple):
    doc: Document
    ground: Color
    ink: Color
    accent: Color
    font: str
    size: float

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
        style = replace(TextStyle(font=self.font, size=round(self.size * scale, 2), fill=self.ink), **changes)
        face = face_for(style, self.doc.fonts)
        return (
            replace(style, weight=face.weight)
            if face.synthetic_bold or abs(face.weight - style.weight) > 150
            else style
        )

    def measured(self, text: str, style: TextStyle, width: float | None = None, leading: float = 1.2) -> TextBlock:
        layer = Text(text=text, style=style, paragraph=ParagraphStyle(line_height=leading))
        return typeset(layer, width, None, self.doc.fonts)


def pixels_at(placed: PlacedPage, area: Box) -> npt.NDArray[np.int64]:
    """A small picture of an area, in a row. Of a pile of layers, only as many are drawn as it takes to fill it."""

    def drawn(page: PlacedPage) -> npt.NDArray[np.int64]:
        return render_page(page, 24 / max(area.width, area.height), area).reshape(-1, 4).astype(np.int64)

    layers, (left, top, right, bottom) = placed.children, (area.x, area.y, area.right, area.bottom)
    if len(layers) < LONG or any(ENTANGLED.over(layers, None, lambda some: list(map(is_entangled, some)))):
        return drawn(placed)
    boxes = reversed(FOOTPRINTS.over(layers, None, lambda some: [(*footprint(one), one) for one in some]))
    touching = (one for x, y, w, h, one in boxes if x < right and x + w > left and y < bottom and y + h > top)
    upper, clear = list[Placed](), replace(placed.page, background=None)
    while len(more := list(islice(touching, 4 + len(upper)))) == 4 + len(upper):
        upper += more
        if (pixels := drawn(PlacedPage(clear, tuple(reversed(upper)))))[:, 3].mean() > 250:
            return pixels
    return drawn(PlacedPage(placed.page, tuple(reversed(upper + more))))


def is_entangled(placed: Placed) -> bool:
    return placed.layer.clipped or reads_backdrop(placed)


def type_in(layer: Layer, largest: float) -> tuple[tuple[str, int], ...]:
    """The font and the length of each text up to a size."""
    texts = (one for one in descendants((layer,)) if isinstance(one, Text) and one.style.size <= largest)
    return tuple((text.style.font, len(text.text)) for text in texts)


def body_font(page: Page, largest: float) -> str:
    fonts = Counter[str]()
    each = TYPE.over(page.children, largest, lambda some: [type_in(layer, largest) for layer in some])
    for used, times in Counter(each).items():
        for font, length in used:
            fonts[font] += length * times
    return max(fonts, key=fonts.__getitem__, default=DEFAULT_FONT)


def colors_on(page: Page) -> Iterator[Color]:
    """In drawing order, with few repeats."""
    each = COLORS.over(page.children, None, lambda some: [tuple(tree.parts(layer, Color)) for layer in some])
    return chain.from_iterable(dict.fromkeys(each))


def ground_at(doc: Document, page: Page, area: Box) -> Color:
    """The median colour that the page shows there."""
    area = area.grown(1).overlap(page.bleed_box)
    area = area if area.area else page.trim_box
    pixels = pixels_at(lay_out(doc, page), area)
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
    font = font or body_font(page, 1.3 * reading_size(doc, page))
    look = Look(doc, ground, ink, ink, font, size)
    used = chain(doc.swatches, colors_on(page), BLUES)
    return look._replace(accent=accent or next(filter(look.stands_out, used), ink))


def label_color(fill: Color, look: Look) -> Color:
    """For words on a coloured fill: white where it reads, else a dark ink."""
    seen = flattened(fill, look.ground)
    if contrast_ratio(WHITE, seen) >= 4.5:
        return WHITE
    dark = ink_color((0, 0, 0, 100)) if look.doc.medium == "print" else NEAR_BLACK
    return dark if contrast_ratio(dark, seen) >= 4.5 else BLACK
