"""What a page looks like at a glance: its colours, its main type, where things sit, and the shape of its artwork."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFilter

from design_tools.checks.lettering import Lettering
from design_tools.document.color import Color
from design_tools.document.layers import Text
from design_tools.document.memo import memoized
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.pixels.lab import lab_of_levels
from design_tools.pixels.palettes import main_colors
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow

Map = npt.NDArray[np.float32]
SIDE, GRID, MOTIF_GRID, COLORS = 384, 16, 32, 5
SAME_INK, INK_SHARE = 48, 0.005  # a distance in RGB levels, and a share of the page
EDGE = 8  # a step in Lab between neighbouring pixels, which no gradient makes


class Lead(NamedTuple):
    """The largest lettering."""

    family: str
    weight: int
    italic: bool
    capitals: bool
    width: float  # of an average letter, in ems


@dataclass(frozen=True)
class Features:
    palette: list[tuple[Color, float]]  # with shares, commonest first
    lead: Lead | None
    families: list[str]  # largest first
    copy: str
    text_map: Map
    art_map: Map
    motif: Map  # the artwork's edges, whatever its place and size


@memoized
def features_of(placed: PlacedPage) -> Features:
    scale = SIDE / max(placed.page.width, placed.page.height)
    found = (
        Lettering(here, here.layer, here.placed.text, 0)
        for here in placed.walk()
        if isinstance(here.layer, Text) and here.placed.text and here.layer.text.strip()
    )
    texts = [text for text in found if text.runs]
    texts.sort(key=lambda text: (text.layer.role == "decoration", -text.size))
    art = edges(on_white(PlacedPage(placed.page, without_text(placed.children)), scale))
    pen = ImageDraw.Draw(words := Image.new("L", art.size))
    for text in texts:
        for box in text.boxes:
            pen.rectangle([box.x * scale, box.y * scale, box.right * scale, box.bottom * scale], 255)
    view = centred_view([words, art])
    return Features(
        palette=with_inks(main_colors(on_white(placed, scale), COLORS), texts[:3]),
        lead=next(filter(None, map(lead_of, texts)), None),
        families=list(dict.fromkeys(text.runs[0].face.family for text in texts)),
        copy=" ".join(text.words for text in texts),
        text_map=coarse(words.crop(view), GRID),
        art_map=coarse(art.filter(ImageFilter.MaxFilter(9)).crop(view), GRID),
        motif=coarse(art.crop(art.getbbox()), MOTIF_GRID),
    )


def with_inks(palette: list[tuple[Color, float]], texts: list[Lettering]) -> list[tuple[Color, float]]:
    """Slender type is all edge in a small picture, so its colour is read from the layer."""
    for ink in (text.runs[0].style.fill for text in texts):
        if isinstance(ink, Color) and all(math.dist(ink.rgb, color.rgb) > SAME_INK for color, _ in palette):
            palette = [*palette, (replace(ink, alpha=1), INK_SHARE)]
    return palette


def without_text(layers: tuple[Placed, ...]) -> tuple[Placed, ...]:
    return tuple(replace(one, children=without_text(one.children)) for one in layers if not one.text)


def on_white(placed: PlacedPage, scale: float) -> Image.Image:
    picture = to_pillow(render_page(placed, scale)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def edges(picture: Image.Image) -> Image.Image:
    """Present or absent, so that recolouring does not change them."""
    lab = lab_of_levels(np.asarray(picture))
    down, across = np.diff(lab, axis=0, append=lab[-1:]), np.diff(lab, axis=1, append=lab[:, -1:])
    return Image.fromarray((np.sqrt((down**2 + across**2).sum(-1)) > EDGE).astype(np.uint8) * 255)


def centred_view(maps: list[Image.Image]) -> tuple[int, int, int, int]:
    """Zoomed in on the middle as far as the content allows, or every logo would be one blob on an empty page."""
    middle = np.tile(maps[0].size, 2) / 2
    reach = max((np.abs(np.array(box) / middle - 1).max() for one in maps if (box := one.getbbox())), default=1)
    left, top, right, bottom = middle + np.array([-1, -1, 1, 1]) * np.maximum(1, middle * reach)
    return round(left), round(top), round(right), round(bottom)


def coarse(ink: Image.Image, cells: int) -> Map:
    fine = ink.resize((4 * cells, 4 * cells), Image.Resampling.BOX).filter(ImageFilter.GaussianBlur(3))
    return np.asarray(fine.reduce(4), np.float32)


def lead_of(text: Lettering) -> Lead | None:
    """None for a lone initial or a figure, which says little of the type."""
    run = max(text.runs, key=lambda run: len(run.glyphs))
    if sum(map(str.isalpha, run.text)) < 2:
        return None
    capitals = run.text.isupper() or run.style.case == "upper"
    width = run.box.width / run.size / len(run.glyphs) - run.style.letter_spacing
    return Lead(run.face.family, run.face.weight, run.face.italic, capitals, width)
