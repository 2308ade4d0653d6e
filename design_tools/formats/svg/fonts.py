"""CSS font properties as a text style, and the same fonts for resvg."""

import re
from itertools import product

from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.type_styles import Case, TextStyle
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.values import NUMBER, bounded
from design_tools.text.font_names import names_in

UNSTATED = "serif"
STRETCHES = {
    "ultra-condensed": 50, "extra-condensed": 62.5, "condensed": 75, "narrower": 75, "semi-condensed": 87.5,
    "semi-expanded": 112.5, "expanded": 125, "wider": 125, "extra-expanded": 150, "ultra-expanded": 200,
}  # fmt: skip
CASES: dict[str, Case] = {"uppercase": "upper", "lowercase": "lower", "capitalize": "title"}
SETTING = re.compile(rf"""['"]([ -~]{{4}})['"]\s*({NUMBER}|on|off)?""")
MAX_VARIANTS = 200


def settings(text: str) -> dict[str, float]:
    """`font-feature-settings` or `font-variation-settings`."""
    named = {"": 1.0, "on": 1.0, "off": 0.0}
    return {tag: named[word] if word in named else bounded(float(word)) for tag, word in SETTING.findall(text[:500])}


def font_style(scope: Scope, zoom: float = 1) -> TextStyle:
    """Everything but its paints, rules and baseline."""
    get = scope.style.get
    features = {tag: abs(int(value)) for tag, value in settings(get("font-feature-settings", "")).items()}
    if get("font-variant") == "small-caps":
        features["smcp"] = 1
    if get("font-kerning") == "none" or scope.length(get("kerning"), -1) == 0:
        features["kern"] = 0
    stretch = {"wdth": STRETCHES[given]} if (given := get("font-stretch", "")) in STRETCHES else {}
    style = TextStyle(
        font=", ".join(names_in(get("font-family", UNSTATED))) or UNSTATED,
        size=round(scope.font_size * zoom, 4),
        weight=scope.font_weight,
        italic=get("font-style", "").startswith(("italic", "oblique")),
        letter_spacing=round(scope.length(get("letter-spacing")) / (scope.font_size or 1), 5),
        case=CASES.get(get("text-transform", ""), "none"),
        features=tuple(features.items()),
        optical_scale=(seen := scope.job.optical_scale) and round(seen * scope.matrix.scale / zoom, 4),
        axes=tuple((stretch | settings(get("font-variation-settings", ""))).items()),
    )
    if get("font-optical-sizing") != "none":
        return style
    axes = scope.job.typefaces.face(style).shaper.face.axis_infos
    fixed = {axis.tag: axis.default_value for axis in axes if axis.tag == "opsz"}
    return replace(style, axes=tuple((fixed | dict(style.axes)).items()))


def pin_fonts(root: Element, scope: Scope) -> list[str]:
    """Renames each family to the one that live text would get, and gives the files of all that the text can need."""
    if not (texts := list(root.iter("text"))):
        return []
    typefaces, characters = scope.job.typefaces, "".join(sorted({c for text in root.itertext() for c in text}))
    styles = {font_style(scope.at(part)) for text in texts for part in text.iter()}
    styles |= {font_style(scope.at(user)) for user in root.iter("use")}
    families, cuts = sorted({style.font for style in styles}), sorted({(s.weight, s.italic) for s in styles})
    chosen, fallbacks = [], []
    for family, (weight, italic) in list(product(families, cuts))[:MAX_VARIANTS]:
        style = TextStyle(font=family, weight=weight, italic=italic)
        chosen.append(typefaces.face(style))
        fallbacks += [run.face for run in typefaces.set(Text(text=characters, style=style)).runs]
    root.set("font-family", UNSTATED)
    for element in root.xpath("//*[@font-family]"):
        if (names := ", ".join(names_in(element.get("font-family")))) in families:
            element.set("font-family", f'"{typefaces.face(TextStyle(font=names)).family}"')
    return list(dict.fromkeys(str(face.path) for face in chosen + fallbacks))
