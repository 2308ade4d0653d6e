"""A document's swatches, fonts and styles as design tokens."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.effects import DropShadow
from design_tools.document.layers import Text
from design_tools.document.styles import Style
from design_tools.document.units import CSS_DPI

MOST_FOUND = 24  # colours or text styles that are taken from the layers of a document that names none


class Token(NamedTuple):
    group: str
    name: str
    type: str  # as the Design Tokens Community Group's format names it
    value: Any
    css: str


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-") or "unnamed"


def color_value(color: Color) -> dict[str, Any]:
    components = [round(channel / 255, 4) for channel in color.rgb]
    return {"colorSpace": "srgb", "components": components, "alpha": round(color.alpha, 3), "hex": color.hex[:7]}


def color_token(name: str, color: Color) -> Token:
    return Token("color", name, "color", color_value(color), color.hex)


def font_token(name: str, family: str) -> Token:
    quoted = re.sub(r'["\\<#\x00-\x1f]', lambda odd: f"\\{ord(odd[0]):x} ", family)
    return Token("font", name, "fontFamily", family, f'"{quoted}"')


def style_tokens(style: Style, zoom: float) -> Iterator[Token]:
    def pixels(length: float) -> dict[str, Any]:
        return {"value": round(length * zoom, 2), "unit": "px"}

    if style.font:
        yield font_token(style.name, style.font)
    if isinstance(style.fill, Color):
        yield color_token(style.name, style.fill)
    for group, length in (("font-size", style.size), ("radius", style.radius and style.radius[0])):
        if length:
            yield Token(group, style.name, "dimension", pixels(length), f"{round(length * zoom, 2):g}px")
    if style.weight:
        yield Token("font-weight", style.name, "fontWeight", style.weight, str(style.weight))
    if style.line_height:
        yield Token("line-height", style.name, "number", round(style.line_height, 3), f"{style.line_height:.4g}")
    if style.letter_spacing and style.size:
        spacing = pixels(style.letter_spacing * style.size)
        yield Token("letter-spacing", style.name, "dimension", spacing, f"{style.letter_spacing:.4g}em")
    for shadow in (effect for effect in style.effects or () if isinstance(effect, DropShadow)):
        # CSS measures a blur as two standard deviations.
        lengths = {"offsetX": shadow.dx, "offsetY": shadow.dy, "blur": 2 * shadow.blur, "spread": shadow.spread}
        value = {key: pixels(length) for key, length in lengths.items()}
        css = " ".join(f"{length['value']:g}px" for length in value.values())
        yield Token(
            "shadow", style.name, "shadow", value | {"color": color_value(shadow.color)}, f"{css} {shadow.color.hex}"
        )


def styles_in_use(doc: Document) -> list[Style]:
    found: dict[tuple[object, ...], Style] = {}
    for text in (one.layer for one in tree.every_layer(doc) if isinstance(one.layer, Text)):
        own = {name: getattr(text.style, name) for name in ("font", "size", "weight", "letter_spacing")}
        style = Style(name=text.role or text.name, line_height=text.paragraph.line_height, **own)
        found.setdefault(tuple(own.values()), style)
    return list(found.values())[:MOST_FOUND]


def tokens_of(doc: Document) -> list[Token]:
    brand = doc.brand
    colors = dict.fromkeys((*doc.swatches, *(brand.colors if brand else ())))
    used = (
        list({color.hex: color for color in tree.parts(doc.pages, Color)}.values())[:MOST_FOUND] if not colors else []
    )
    tokens = [color_token(color.swatch or str(number), color) for number, color in enumerate(colors or used, 1)]
    fonts = {"heading": brand.heading_font, "body": brand.body_font} if brand else {}
    tokens += [font_token(name, family) for name, family in fonts.items() if family]
    tokens += [token for style in doc.styles or styles_in_use(doc) for token in style_tokens(style, CSS_DPI / doc.dpi)]
    taken: dict[str, set[str]] = {}
    result = []
    for token in {(token.group, slug(token.name), token.css): token for token in tokens}.values():
        names = taken.setdefault(token.group, set())
        names.add(name := tree.unique_name(slug(token.name), names))
        result.append(token._replace(name=slug(name)))
    return result


def as_json(tokens: list[Token]) -> str:
    groups: dict[str, dict[str, Any]] = {}
    for token in tokens:
        groups.setdefault(token.group, {})[token.name] = {"$type": token.type, "$value": token.value}
    return json.dumps(groups, indent=2, ensure_ascii=False) + "\n"


def as_css(tokens: list[Token]) -> str:
    return ":root {\n" + "".join(f"  --{token.group}-{token.name}: {token.css};\n" for token in tokens) + "}\n"


def as_scss(tokens: list[Token]) -> str:
    return "".join(f"${token.group}-{token.name}: {token.css};\n" for token in tokens)


SYNTAXES = {".json": as_json, ".css": as_css, ".scss": as_scss}
