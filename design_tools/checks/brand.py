"""Where a design departs from a brand kit."""

import math
import re
from collections.abc import Iterator, Sequence

from design_tools.checks.findings import Finding, Fix
from design_tools.document import tree
from design_tools.document.color import WHITE, Color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Box, union
from design_tools.document.layers import Frame, Image, Layer, Shape, Text
from design_tools.document.styles import BrandKit
from design_tools.document.units import CSS_DPI
from design_tools.layout.pages import lay_out
from design_tools.layout.place import Scope, place
from design_tools.layout.placed import OnPage, Placed, walk
from design_tools.text.fonts import font_named

LOGO_NAME = re.compile(r"(?<![a-z])logo(?![a-z])", re.IGNORECASE)
ROUNDING = 2.5  # in steps of an 8-bit channel
STRONGEST_TINT = 0.85  # a stronger one looks like the brand colour gone wrong
DARK = 0.06


def is_logo(layer: Layer) -> bool:
    return layer.role == "logo" or (
        not layer.role and not isinstance(layer, Text) and bool(LOGO_NAME.search(layer.name))
    )


def keeps_own_look(layer: Layer) -> bool:
    """Logos, and codes that must scan, are not restyled."""
    return (isinstance(layer, Frame) and layer.is_code) or is_logo(layer)


def is_on_brand(color: Color, kit: BrandKit) -> bool:
    """A brand colour or a tint of one, white, or shadow. Greys pass if the kit has no dark colour to use instead."""
    if not (kit.colors and color.alpha) or color.rgb == WHITE.rgb or (color.rgb == (0, 0, 0) and color.alpha < 1):
        return True
    if max(color.rgb) == min(color.rgb) and all(own.luminance > DARK for own in kit.colors):
        return True
    ink = [255 - channel for channel in color.rgb]
    for own in kit.colors:
        full = [255 - channel for channel in own.rgb]
        tint = min(STRONGEST_TINT, math.hypot(*ink) / (math.hypot(*full) or 1))
        if ink == full or (color.swatch, color.tint < 1) == (own.swatch, True):
            return True
        if math.dist(ink, [tint * channel for channel in full]) <= ROUNDING:
            return True
    return False


def stray_colors(part: object, kit: BrandKit) -> list[Color]:
    return [color for color in dict.fromkeys(tree.parts(part, Color)) if not is_on_brand(color, kit)]


def is_brand_font(font: str, kit: BrandKit, doc: Document) -> bool:
    allowed = {font_named(name, kit.fonts).family.casefold() for name in (kit.heading_font, kit.body_font) if name}
    return not allowed or font_named(font.split(",")[0].strip("'\" "), doc.fonts).family.casefold() in allowed


def marks_of(logo: Placed) -> tuple[list[object], Box]:
    """What a logo's shapes and pictures are, and the box around them. Type is left out: its widths vary with size."""
    marks = [here for here in walk((logo,)) if isinstance(here.layer, Shape | Image)]
    looks = [getattr(here.layer, "picture", None) or getattr(here.layer, "fill", None) for here in marks]
    return list(looks), union(here.bounds for here in marks)


def stretch_of(logo: OnPage, kit: BrandKit) -> float:
    """How much wider it is drawn than it was made."""
    a, b, c, d, _, _ = logo.matrix
    ratio, layer, box = math.hypot(a, b) / (math.hypot(c, d) or 1), logo.layer, logo.placed.box
    if isinstance(layer, Image):
        natural = layer.picture.width * layer.crop.width / (layer.picture.height * layer.crop.height)
        return ratio * box.width / box.height / natural if layer.fit == "stretch" and box.area else ratio
    for own in kit.logos.values():  # an import has its stretching worked into the outlines, so only these can tell
        looks, area = marks_of(Placed(layer, box, IDENTITY, logo.placed.children))
        true_looks, true = marks_of(place(own, None, None, Scope(fonts=kit.fonts)))
        if looks == true_looks and area.area and true.area:
            return ratio * area.width / area.height * true.height / true.width
    return ratio


def logos_on(layers: Sequence[OnPage]) -> list[OnPage]:
    return [here for here in layers if is_logo(here.layer) and not any(is_logo(up.layer) for up in here.ancestors)]


def least_logo_width(kit: BrandKit, doc: Document) -> float:
    return kit.logo_min_width * doc.dpi / CSS_DPI


def brand_findings(doc: Document, kit: BrandKit) -> list[Finding]:
    # A master's layers are on many pages, and are reported once.
    findings = {(f.rule, f.layer or f.page): f for page in reversed(doc.pages) for f in page_findings(doc, page, kit)}
    result = sorted(findings.values(), key=lambda finding: doc.page_numbers.get(finding.page or "", len(doc.pages)))
    if kit.logos and not any(logos_on(list(lay_out(doc, page).walk())) for page in doc.pages):
        fix: Fix = "apply_brand_kit", {"name": kit.name, "logo_at": "bottom right"}
        result.append(Finding("brand-logo-missing", "warning", None, "no layer is named logo or has that role", (fix,)))
    return result


def page_findings(doc: Document, page: Page, kit: BrandKit) -> Iterator[Finding]:
    def finding(rule: str, layer: Layer | None, message: str) -> Finding:
        scope = {"layers": [layer.id] if layer else []}
        return Finding(
            rule,
            "error",
            layer.id if layer else None,
            message,
            (("apply_brand_kit", {"name": kit.name} | scope),),
            page.id,
        )

    def listed(colors: list[Color]) -> str:
        return ", ".join(color.hex for color in colors[:4])

    if stray := stray_colors(page.background, kit):
        yield finding("brand-color", None, f"the background's {listed(stray)} is not in the kit")
    layers = list(lay_out(doc, page).walk())
    styled = [here for here in layers if not any(keeps_own_look(one.layer) for one in (*here.ancestors, here))]
    for layer in (here.layer for here in styled if not (here.ancestors and isinstance(here.ancestors[-1].layer, Text))):
        if stray := stray_colors(tree.alone(layer), kit):
            yield finding("brand-color", layer, f"{listed(stray)} is not in the kit")
        fonts = dict.fromkeys(run.style.font for run in layer.runs()) if isinstance(layer, Text) else ()
        if others := [font for font in fonts if not is_brand_font(font, kit, doc)]:
            yield finding("brand-font", layer, f"{', '.join(others[:3])} is not a brand font")
    for logo in logos_on(layers):
        box, least = logo.bounds, least_logo_width(kit, doc)
        if abs((stretch := stretch_of(logo, kit)) - 1) > 0.02:
            yield finding("brand-logo-distorted", logo.layer, f"it is drawn at {stretch:.0%} of its true width")
        if box.width < least - 0.5:
            yield finding("brand-logo-size", logo.layer, f"it is {box.width:.0f}px wide, and the least is {least:.0f}")
        space = kit.logo_clear_space * min(box.width, box.height)
        for here in styled if space else ():
            lines = [here.matrix.box(line.box) for line in here.placed.text.lines] if here.placed.text else []
            if any(line.overlap(box.grown(space - 0.5)).area for line in lines):
                message = f"{here.layer.name!r} is inside its clear space of {space:.0f}px"
                yield Finding("brand-logo-space", "warning", logo.layer.id, message, (), page.id)
