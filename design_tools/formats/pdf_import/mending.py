"""pdfium does not tell of blend modes, soft masks or patterns, so each doubtful part is compared with its picture."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pypdfium2.raw as raw
from msgspec.structs import replace
from PIL.Image import Image

from design_tools.document.color import Color
from design_tools.document.geometry import Box, scaling, translation
from design_tools.document.layers import Group, Layer, Text
from design_tools.formats.flattening.abilities import CSS_BLENDS
from design_tools.formats.pdf_import.objects import Enclosure, Part
from design_tools.formats.pdf_import.sheet import Sheet, with_members
from design_tools.formats.pdf_import.spelling import UNKNOWN
from design_tools.formats.rebuilding.clips import clipped
from design_tools.formats.rebuilding.proof import (
    difference,
    flat_layer,
    on_grid,
    our_picture,
    with_saved_pixels,
)
from design_tools.formats.rebuilding.typefaces import Typefaces

PAGE_SIDE, PART_SIDE = 900, 240  # of proofs, in pixels
REASON = "a gradient, pattern or soft mask"
UNNAMED = "letters that the file does not name"
TEXT_SIZE, FINEST_TEXT_SIZE = 20, 80  # pixels to the em, at which text is compared
GROUND = Color(red=200, green=110, blue=60)  # on which every blend mode gives another result


def assembled(parts: Sequence[Part], typefaces: Typefaces, depth: int = 0) -> tuple[Layer, ...]:
    """Parts that follow one another in the same form or clip share a group."""
    layers: list[Layer] = []

    def enclosure_of(part: Part) -> Enclosure | None:
        inside = [one for one in part.enclosures if not part.is_flat or (one.opacity == 1 and not one.clip)]
        return inside[depth] if depth < len(inside) else None

    for enclosure, same in groupby((part for part in parts if part.layer), enclosure_of):
        if enclosure is None:
            layers += [part.layer for part in same if part.layer]
            continue
        inner = assembled(list(same), typefaces, depth + 1)
        layer = inner[0] if len(inner) == 1 else Group(children=inner)
        if enclosure.opacity < 1:
            layer = replace(layer, opacity=layer.opacity * enclosure.opacity)
        cut = clipped(typefaces.placed(layer), enclosure.clip) if enclosure.clip else layer
        layers += inner if enclosure.clip and cut is layer else [cut]
    return tuple(layers)


def have_like_colors(one: Image, other: Image) -> bool:
    """Where both have ink. A gradient on a thin line or on letters shows only here."""
    first, second = np.asarray(one, np.int16), np.asarray(other, np.int16)
    inked = np.minimum(first[..., 3], second[..., 3]) > 96
    return bool((np.abs(first - second)[inked][:, :3].max(axis=1, initial=0) > 16).sum() <= 0.25 * inked.sum())


class Mender:
    def __init__(self, sheet: Sheet, typefaces: Typefaces, reasons: dict[str, str], kept_fonts: list[set[str]]) -> None:
        self.sheet, self.typefaces, self.reasons, self.kept_fonts = sheet, typefaces, reasons, kept_fonts

    def mend(self, parts: list[Part]) -> None:
        sheet, zoom = self.sheet, PAGE_SIDE / max(self.sheet.area[2:])
        area, shapes = on_grid(sheet.area, zoom), [part for part in parts if not isinstance(part.layer, Text)]
        sheet.show([handle for part in parts if isinstance(part.layer, Text) for handle in part.handles], False)
        ours = our_picture(tuple(map(self.typefaces.placed, assembled(shapes, self.typefaces))), area, zoom, GROUND)
        wrong = difference(ours, sheet.picture(area, zoom, GROUND), 2) > 12
        sheet.show(list(with_members(sheet.objects)), False)
        for part in parts:
            if not (bounds := part.bounds.grown(1).overlap(sheet.area)).area or not (part.layer or Group()).visible:
                continue
            x, y, width, height = (scaling(zoom, zoom) @ translation(-area.x, -area.y)).box(bounds).whole_pixels()
            if part.layer is None or isinstance(part.layer, Text) or wrong[y : y + height, x : x + width].any():
                self.mend_part(part, bounds)

    def mend_part(self, part: Part, bounds: Box) -> None:
        layer = part.layer
        styles = [span.style for span in layer.runs()] if isinstance(layer, Text) else []
        is_legible = not (isinstance(layer, Text) and UNKNOWN in layer.text)
        if not (
            layer and is_legible and all(map(self.typefaces.has_widths, styles)) and self.looks_right(part, bounds)
        ):
            if not (cutting := self.sheet.cutting(part.forms + part.handles, bounds)):
                part.layer = layer and replace(layer, visible=False)
                return
            part.is_flat = True
            if isinstance(layer, Text):
                part.layer = with_saved_pixels(self.typefaces.placed(layer), cutting)
                self.kept_fonts.append({style.font for style in styles if not self.typefaces.has(style)})
                if not is_legible:
                    self.reasons[layer.id] = f"{UNKNOWN} marks {UNNAMED}; type them in when you edit it"
            else:
                part.layer = flat_layer(cutting)
                is_text = part.kind == raw.FPDF_PAGEOBJ_TEXT
                self.reasons[part.layer.id] = UNNAMED if is_text else REASON
        if part.layer and any(map(raw.FPDFPageObj_HasTransparency, part.forms + part.handles[:1])):
            self.find_blend(part, part.layer, bounds)

    def pictures(self, part: Part, area: Box, zoom: float, ground: Color | None = None) -> tuple[Image, Image]:
        """Ours and pdfium's."""
        ours = our_picture(tuple(map(self.typefaces.placed, assembled([part], self.typefaces))), area, zoom, ground)
        return ours.convert("RGBA"), self.sheet.alone(part.forms + part.handles, area, zoom, ground)

    def looks_right(self, part: Part, bounds: Box) -> bool:
        if isinstance(part.layer, Text):  # letters may lie a hair apart, and pdfium draws them a little heavier
            style = part.layer.style
            # A stand-in's letters have other shapes, which show in large type.
            em = TEXT_SIZE if self.typefaces.has(style) else min(max(TEXT_SIZE, style.size), FINEST_TEXT_SIZE)
            zoom = min(em / style.size, self.sheet.resolution)
            pair = self.pictures(part, on_grid(bounds.grown(style.size / 3), zoom), zoom)
            ours, theirs = (np.asarray(picture.getchannel("A")).sum() for picture in pair)
            is_as_dark = self.typefaces.has(style) or 0.75 * theirs <= ours <= 1.15 * theirs  # Courier's is far bolder
            return bool(is_as_dark and (difference(*pair, 2.5) > 64).mean() < 0.01) and have_like_colors(*pair)
        zoom = min(PART_SIDE / max(bounds[2:]), 8)
        pair = self.pictures(part, on_grid(bounds.grown(4 / zoom).overlap(self.sheet.area), zoom), zoom)
        misses = difference(*pair, 2)
        # pdfium widens rectangles and thin lines to whole pixels, which only an edge's worth of pixels can show.
        has_like_shape = (misses > 12).sum() <= 11 * sum(misses.shape) and (misses > 100).mean() < 0.01
        return bool(has_like_shape) and (part.kind == raw.FPDF_PAGEOBJ_IMAGE or have_like_colors(*pair))

    def find_blend(self, part: Part, layer: Layer, bounds: Box) -> None:
        zoom, errors = min(PART_SIDE / 2 / max(bounds[2:]), 8), {}
        for blend in CSS_BLENDS:
            part.layer = replace(layer, blend=blend)
            errors[blend] = difference(*self.pictures(part, on_grid(bounds, zoom), zoom, GROUND)).mean()
            if errors["normal"] < 2:
                break
        best = min(errors, key=errors.__getitem__)
        part.layer = replace(layer, blend=best) if errors[best] < errors["normal"] / 2 else layer
