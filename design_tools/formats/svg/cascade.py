"""CSS: style sheets and `style` attributes become plain attributes, so that any branch can be read alone."""

import cssselect2

from design_tools.formats.svg.css_rules import SIDES, Declaration, inline_style, style_sheets
from design_tools.formats.svg.css_values import RESETS, Surroundings, computed, in_pixels, is_valid
from design_tools.formats.svg.html_defaults import default_style
from design_tools.formats.svg.source import Element

INHERITED = frozenset({
    "clip-rule", "color", "color-interpolation", "color-interpolation-filters", "direction", "dominant-baseline",
    "fill", "fill-opacity", "fill-rule", "font-family", "font-feature-settings", "font-kerning", "font-optical-sizing",
    "font-size", "font-stretch", "font-style", "font-variant", "font-variation-settings", "font-weight",
    "image-rendering", "kerning", "letter-spacing", "marker-end", "marker-mid", "marker-start", "paint-order",
    "shape-rendering", "space", "stroke", "stroke-dasharray", "stroke-dashoffset", "stroke-linecap", "stroke-linejoin",
    "stroke-miterlimit", "stroke-opacity", "stroke-width", "text-anchor", "text-rendering", "text-transform",
    "visibility", "white-space", "word-spacing", "writing-mode", "line-height", "text-align",
})  # fmt: skip
OWN = frozenset({
    "alignment-baseline", "background-color", "baseline-shift", "clip-path", "display", "filter", "flood-color",
    "flood-opacity", "isolation", "lighting-color", "mask", "mask-type", "mix-blend-mode", "opacity", "overflow",
    "stop-color", "stop-opacity", "text-decoration", "transform", "transform-box", "transform-origin", "unicode-bidi",
    "vector-effect", "inline-size", "shape-inside", "shape-padding", "shape-subtract",
})  # fmt: skip
PROPERTIES = INHERITED | OWN
HTML_PROPERTIES = frozenset(name for name in PROPERTIES if not name.startswith(("fill", "stroke"))) | {
    "align-items", "backdrop-filter", "background-image", "border", "border-radius", "box-sizing", "flex-direction",
    "height", "justify-content", "max-height", "max-width", "vertical-align", "width",
    *(f"{edge}-{side}" for edge in ("margin", "padding") for side in SIDES),
}  # fmt: skip
CSS_ONLY = ("mix-blend-mode", "isolation", "font-kerning", "font-optical-sizing")  # these mean nothing as attributes
INITIAL = {
    "color": "#000", "fill": "#000", "fill-opacity": "1", "fill-rule": "nonzero", "font-size": "16",
    "font-style": "normal", "font-weight": "400", "letter-spacing": "0", "stroke": "none", "stroke-dasharray": "none",
    "stroke-opacity": "1", "stroke-width": "1", "text-anchor": "start", "visibility": "visible",
}  # fmt: skip


def apply_styles(root: Element, notes: list[str]) -> None:
    matcher = style_sheets(root, notes)
    declared = [
        (wrapper.etree_element, [one for match in matcher.match(wrapper) for one in match[3]])
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    ]
    html = set(root.xpath("//foreignObject//*"))
    surroundings: dict[Element, Surroundings] = {None: Surroundings({})}
    for element, declarations in declared:
        declarations += inline_style(element.attrib.pop("style", "")[:20_000])
        declarations.sort(key=lambda one: one[0])
        around = surroundings[element] = surroundings_of(declarations, surroundings[element.getparent()])
        for name in CSS_ONLY:
            element.attrib.pop(name, None)
        known = HTML_PROPERTIES if element in html else PROPERTIES
        defaults = inline_style(default_style(element)) if element in html else ()
        attributes = [(False, name, element.attrib.pop(name).strip()) for name, _ in element.items() if name in known]
        style = winners([one for one in (*defaults, *attributes, *declarations) if one[1] in known], around, notes)
        declare(element, without_resets(style, element.getparent()))
        if element is root and (size := in_pixels(style.get("font-size"))):
            surroundings[root] = around._replace(root_size=size)
        if any(name in ("animation", "animation-name") and value != "none" for _, name, value in declarations):
            notes.append("left out, as not supported: animation")


def surroundings_of(declarations: list[Declaration], outer: Surroundings) -> Surroundings:
    own = {name: value for _, name, value in declarations if name.startswith("--") or name == "color-scheme"}
    if not own:
        return outer
    schemes = own.pop("color-scheme", "").split()
    is_dark = "dark" in schemes and "light" not in schemes if schemes else outer.is_dark
    return outer._replace(variables={**outer.variables, **own}, is_dark=is_dark)


def winners(declarations: list[Declaration], around: Surroundings, notes: list[str]) -> dict[str, str]:
    """The last valid value of each property. One that a variable made invalid still wins, and unsets the property."""
    style = {}
    for _, name, written in declarations:
        if is_valid(name, value := computed(name, written, around)):
            style[name] = value
            continue
        if "var(" in written:
            style[name] = ""
        if "(" in value:
            notes.append(f"the CSS value {value[:60]!r} is not understood, so what it would overrule is used")
    return style


def without_resets(style: dict[str, str], parent: Element) -> dict[str, str]:
    for name, value in list(style.items()):
        if (keyword := value.lower()) in RESETS:
            del style[name]
            if keyword == "initial" and name in INITIAL:
                style[name] = INITIAL[name]
            elif keyword == "inherit" and name not in INHERITED and parent is not None and name in parent.attrib:
                style[name] = parent.get(name)
        elif keyword == "none":
            style[name] = keyword
    return style


def declare(element: Element, style: dict[str, str]) -> None:
    element.attrib.update(style)
    if css := ";".join(f"{name}:{style[name]}" for name in CSS_ONLY if style.get(name, "").isalpha()):
        element.set("style", css)
