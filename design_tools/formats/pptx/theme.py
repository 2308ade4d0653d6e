"""The brand kit, or else the swatches and the fonts in use, as a deck's theme."""

from collections import Counter
from typing import Any, NamedTuple

from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

from design_tools.document.color import BLACK, WHITE, Color, mixed
from design_tools.document.document import Document
from design_tools.document.layers import Text, descendants
from design_tools.document.type_styles import DEFAULT_FONT, TextStyle
from design_tools.formats.exporting import legal
from design_tools.formats.pptx.terms import ACCENTS, FONT_STYLES, SWATCHES, USUAL_MAP
from design_tools.text.fonts import face_for, match_in
from design_tools.text.stand_ins import office_name

DARK, LIGHT = 0.08, 0.75  # the luminance of what will do as text, and as a ground


class Theme(NamedTuple):
    name: str
    colors: dict[str, Color]  # by slot; only those that the document names
    fonts: dict[str, str]  # major and minor
    is_chosen: bool  # by a kit or by the deck that was opened, so text inherits from it rather than naming its font


def theme_of(doc: Document) -> Theme:
    kit, styles = doc.brand, {style.name: style.font for style in doc.styles}
    chosen = {kind: styles.get(name) for kind, name in FONT_STYLES.items()}
    if kit and kit.body_font:
        chosen = {"major": kit.heading_font, "minor": kit.body_font}
    texts = [layer for page in doc.pages for layer in descendants(page.children) if isinstance(layer, Text)]
    letters = Counter[str]()
    for text in texts:
        letters[text.style.font] += len(text.text)
    body = max(letters, key=letters.__getitem__, default=DEFAULT_FONT)
    used = {"major": max(texts, key=lambda text: text.style.size).style.font if texts else body, "minor": body}
    fonts = {kind: family_of(chosen[kind] or used[kind], doc) for kind in FONT_STYLES}
    colors = slots_for(kit.colors if kit and kit.colors else doc.swatches)
    return Theme(kit.name if kit else doc.title or "Theme", colors, fonts, bool(kit or any(chosen.values())))


def is_opened_deck(doc: Document) -> bool:
    return any(style.name in FONT_STYLES.values() for style in doc.styles)


def family_of(font: str, doc: Document) -> str:
    is_known = "," in font or match_in(font, doc.fonts)
    return office_name(face_for(TextStyle(font=font), doc.fonts).family, font) if is_known else font


def slots_for(colors: tuple[Color, ...]) -> dict[str, Color]:
    named = {color.swatch: color for color in colors}
    slots = {slot: named[name] for slot, name in SWATCHES.items() if name in named}
    rest = [color for color in colors if color not in slots.values()]
    darks = sorted((color for color in rest if color.luminance <= DARK), key=lambda color: color.luminance)
    lights = sorted((color for color in rest if color.luminance >= LIGHT), key=lambda color: -color.luminance)
    slots = dict(zip(("dk1", "dk2"), darks, strict=False)) | dict(zip(("lt1", "lt2"), lights, strict=False)) | slots
    accents = [color for color in rest if color not in slots.values()] + darks[:2]
    return dict(zip((slot for slot in ACCENTS if slot not in slots), accents, strict=False)) | slots


def palette_of(theme: Theme) -> dict[str, Color]:
    """Accents that the document lacks are paler ones of those it has."""
    colors = {"dk1": BLACK, "lt1": WHITE} | theme.colors
    if own := [colors[slot] for slot in ACCENTS if slot in colors]:
        paler = {slot: mixed(own[n % len(own)], WHITE, 1 - 0.65 ** (n // len(own))) for n, slot in enumerate(ACCENTS)}
        colors = paler | {"hlink": own[0], "folHlink": own[-1]} | colors
    return {"dk2": colors["dk1"], "lt2": colors["lt1"]} | colors


def write_theme(master: Any, theme: Theme) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    root = etree.fromstring(part.blob)
    for named in (root, *root.iter(qn("a:clrScheme"), qn("a:fontScheme"))):
        named.set("name", legal(theme.name))
    for slot, color in palette_of(theme).items():
        root.find(f".//{qn('a:clrScheme')}/{qn(f'a:{slot}')}")[:] = [etree.Element(qn("a:srgbClr"), val=code(color))]
    for kind, family in theme.fonts.items():
        root.find(f".//{qn(f'a:{kind}Font')}/{qn('a:latin')}").set("typeface", legal(family))
    # The template gives new shapes a gradient and a shadow.
    root.find(qn("a:objectDefaults")).clear()
    part._blob = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def code(color: Color) -> str:
    return color.hex[1:7].upper()


def follow_theme(root: Any, theme: Theme) -> None:
    """The theme's colours and fonts become references, so that changing it restyles the deck."""
    uses = {slot: use for use, slot in USUAL_MAP.items()}
    slots = {code(theme.colors[slot]): uses.get(slot, slot) for slot in reversed(SWATCHES) if slot in theme.colors}
    for color in list(root.iter(qn("a:srgbClr"))):
        if color.get("val") in slots:
            color.tag = qn("a:schemeClr")
            color.set("val", slots[color.get("val")])
    for font in root.iter(qn("a:latin")) if theme.is_chosen else ():
        shape = next(font.iterancestors(qn("p:sp")), None)
        is_title = shape is not None and shape.find(f".//{qn('p:ph')}[@type='title']") is not None
        for kind, reference in (("minor", "+mn-lt"), ("major", "+mj-lt"))[:: -1 if is_title else 1]:
            if font.get("typeface") == theme.fonts[kind]:
                font.set("typeface", reference)
