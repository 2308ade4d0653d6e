"""The colours that a design relies on."""

import numpy as np
from msgspec.structs import replace

from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.elements import Piece, drawn_alone
from design_tools.document import tree
from design_tools.document.color import BLACK, WHITE, Color, contrast_ratio, mixed
from design_tools.document.luminance import AA, MIDDLE_GREY
from design_tools.document.memo import Memo
from design_tools.layout.placed import PlacedPage
from design_tools.render.page import render_page
from design_tools.render.surface import Pixels

FAINT = Memo[bool]()


def headline_color(design: Anatomy) -> Color:
    fill = design.headline.texts[0].runs[0].style.fill if design.headline else None
    return fill if isinstance(fill, Color) else next(tree.parts(fill, Color), WHITE)


def shade_of(design: Anatomy) -> Color:
    """The colour that protects text on the photo: the scrim's own, or one drawn from the photo."""
    ink, photo = headline_color(design), design.photo
    fills = [getattr(piece.elements[0].layer, "fill", None) for piece in (*design.scrims, *design.grounds[::-1])]
    colors = [max(found, key=lambda c: c.alpha) for fill in fills if (found := list(tree.parts(fill, Color)))]
    for color in colors:
        if contrast_ratio(color, ink) >= AA:
            return replace(color, alpha=1)
    mean = mean_color(drawn_alone(design.doc, [photo.layer], photo.box, 32)) if photo else BLACK
    return mixed(mean, BLACK if ink.luminance > MIDDLE_GREY else WHITE, 0.8)


def is_faint(design: Anatomy, piece: Piece) -> bool:
    """True of decoration that text can run over: a glow, or a tone on a tone."""
    if (faint := FAINT.get(piece)) is None:
        panel = [design.panel.layer] if design.panel else []
        area, layers = piece.box.grown(1).overlap(design.trim), [element.layer for element in piece.elements]
        ground = (
            drawn_alone(design.doc, [*(e.layer for g in design.grounds for e in g.elements), *panel], area, 24) / 255
        )
        paper = render_page(PlacedPage(design.page, ()), 24 / max(area.width, area.height), area) / 255
        under, own = ground + paper * (1 - ground[..., 3:]), drawn_alone(design.doc, layers, area, 24) / 255
        change = np.abs(own - under * own[..., 3:])[..., :3].max()
        faint = FAINT.keep(piece, bool(change < 0.13) or all(layer.filters for layer in layers))
    return faint


def mean_color(pixels: Pixels) -> Color:
    red, green, blue, alpha = pixels.reshape(-1, 4).sum(axis=0, dtype=float)
    red, green, blue = (min(255, round(255 * channel / max(1, alpha))) for channel in (red, green, blue))
    return Color(red=red, green=green, blue=blue)
