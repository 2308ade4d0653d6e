"""Palettes, swatches and recolouring."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from design_tools.checks.remedies import legible_color
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import WHITE, Color, contrast_ratio, flattened, parse_color, tinted
from design_tools.document.document import Document, Page
from design_tools.document.harmony import Scheme, in_space, palette_from
from design_tools.document.layers import Container, Frame, Layer
from design_tools.document.press import inks_to_rgb, is_neutral, rgb_to_inks
from design_tools.document.swatches import with_swatch
from design_tools.errors import DesignError
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.pages import lay_out, on_page
from design_tools.limits import within
from design_tools.pixels.palettes import main_colors
from design_tools.registry import tool
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow
from design_tools.tools.arguments import ColorArg, LayerRef, LayerRefs, PageRef
from design_tools.tools.paint import picture_at
from design_tools.tools.tracing import pixels_of

SAMPLED_SIDE, MAX_SWATCHES, CHANGES_SHOWN = 256, 1_000, 24


def swatch_name(text: str) -> str:
    if (
        not 0 < len(text := text.strip()) <= 80
        or set(text) & set("(),/#%\n")
        or text.lower() in ("none", "transparent")
    ):
        raise DesignError("a swatch's name has 1 to 80 characters and none of ( ) , / # %, and is not 'none'")
    return text


SwatchName = Annotated[str, AfterValidator(swatch_name)]


@tool(
    {"layer": "photo", "count": 5},
    words="dominant colours colors from photo picture scheme eyedropper, pull colours from logo, sample swatches in "
    "image",
)
def extract_palette(
    ctx: Context,
    doc: Document,
    layer: LayerRef | None = None,
    *,
    path: str | None = None,
    count: Annotated[int, Field(ge=1, le=24)] = 6,
    page: PageRef | None = None,
) -> dict[str, Any]:
    """The main colours of a layer, a picture file or else the page, with the share that each covers."""
    if layer is not None:
        picture, _ = pixels_of(on_page(doc, tree.find(doc, layer, page)).placed, SAMPLED_SIDE)
    elif path is not None:
        picture = to_pillow(picture_pixels(picture_at(ctx, path), SAMPLED_SIDE, SAMPLED_SIDE))
    else:
        sheet = doc.page(page)
        picture = to_pillow(render_page(lay_out(doc, sheet), 2 * SAMPLED_SIDE / max(sheet.width, sheet.height)))
    return {"colors": [{"color": color.hex, "share": round(share, 3)} for color, share in main_colors(picture, count)]}


@tool(
    {"base": "#e4572e", "scheme": "triadic"},
    words="colour color scheme harmony shades tints ramp theme suggest colours that go with, complementary analogous "
    "matching",
)
def generate_palette(base: ColorArg, *, scheme: Scheme = "complementary") -> dict[str, Any]:
    """Colours that suit `base`, by role, with ink and paper that read together. 'scale' gives tints 50 to 900."""
    return {"colors": {role: color.hex for role, color in palette_from(base, scheme).items()}}


@tool(
    {"color": "#777777", "background": "white"}, words="wcag accessibility legible readable ratio, AA AAA pass, enough"
)
def check_contrast(color: ColorArg, background: ColorArg) -> dict[str, Any]:
    """The WCAG 2 contrast of two colours, and the nearest that passes. For text in a design use check_design."""
    ground = flattened(background, WHITE)
    ratio = contrast_ratio(seen := flattened(color, ground), ground)
    reply = {
        "ratio": math.floor(ratio * 100 + 1e-9) / 100,
        "aa": ratio >= 4.5,
        "aa_large": ratio >= 3,
        "aaa": ratio >= 7,
    }
    return reply if ratio >= 4.5 else reply | {"nearest_aa": legible_color(seen, (ground.luminance,) * 2, 4.5).hex}


@tool({"color": "#e4572e"}, words="colour hex rgb hsl cmyk lab oklch gamut values, equivalent, code")
def convert_color(color: ColorArg) -> dict[str, Any]:
    """A colour as hex, rgb, hsl, oklch, Lab and coated (FOGRA39) CMYK, and how that CMYK prints."""
    inks = color.cmyk or rgb_to_inks(color.rgb)
    cyan, magenta, yellow, black = (ink * (color.tint if color.spot else 1) for ink in inks)
    red, green, blue = inks_to_rgb((cyan, magenta, yellow, black))
    printed, (hue, saturation, lightness) = Color(red=red, green=green, blue=blue), in_space(color, "hsl")
    alpha = f" / {color.alpha:.3g}" if color.alpha < 1 else ""
    return {
        "hex": color.hex,
        "rgb": "rgb({} {} {}{})".format(*color.rgb, alpha),
        "hsl": f"hsl({hue:.1f} {saturation:.1%} {lightness:.1%}{alpha})",
        "oklch": "oklch({:.3f} {:.3f} {:.1f}".format(*in_space(color, "oklch")) + f"{alpha})",
        "lab": "lab({:.1f} {:.1f} {:.1f}".format(*in_space(color, "lab")) + f"{alpha})",
        "cmyk": f"cmyk({cyan:.3g}, {magenta:.3g}, {yellow:.3g}, {black:.3g})",
        "prints_as": printed.hex,
        "in_gamut": difference(color, printed) < 4,
    }


def difference(one: Color, other: Color) -> float:
    """Distance in OKLab, from 0 to about 100; 2 is just noticeable."""
    return 100 * math.dist(in_space(one, "oklab"), in_space(other, "oklab"))


@tool({"name": "brand", "color": "#e4572e"}, words="named global colour color variable token save colour")
def define_swatch(doc: Document, name: SwatchName, color: ColorArg) -> Document:
    """Name a colour, to use as 'name', 'tint(name, 40%)' or 'name / 50%'. Defining it again changes every use."""
    within(len(doc.swatches), MAX_SWATCHES, "swatches")
    return with_swatch(doc, name, color)


@tool({"name": "Foil", "color": "cmyk(20, 35, 80, 10)"}, words="pantone pms ink plate separation varnish foil")
def define_spot_color(doc: Document, name: SwatchName, color: ColorArg) -> Document:
    """Define a swatch that prints on its own plate under this exact name. `color` stands in for it on screen."""
    stand_in = Color(red=color.red, green=color.green, blue=color.blue, spot=name)
    return define_swatch(doc, name, replace(stand_in, cmyk=(not color.spot and color.cmyk) or rgb_to_inks(color.rgb)))


def recolored(
    doc: Document, layers: list[str] | None, page: int | str | None, change: Callable[[Color], Color]
) -> Document:
    """Changes every colour in the layers named, or else on one page or all. Locked layers and codes are passed over."""

    def visit(layer: Layer) -> Layer:
        is_code = isinstance(layer, Frame) and layer.is_code
        return layer if layer.locked or is_code else whole(layer)

    def whole(holder: Any) -> Any:
        if not isinstance(holder, Container | Page):
            return tree.rewrite(holder, Color, change)
        bare, children = replace(holder, children=()), tuple(map(visit, holder.children))
        own = tree.rewrite(bare, Color, change)
        return holder if own is bare and children == holder.children else replace(own, children=children)

    if layers:
        chosen = tree.find_all(doc, layers)
        ids = {found.layer.id for found in chosen}
        return tree.substitute(
            doc, [f for f in chosen if ids.isdisjoint(f.ids[:-1])], lambda found: [whole(found.layer)]
        )
    if page is not None:
        return doc.with_page(whole(doc.page(page)))
    pages, masters, styles = (tuple(map(whole, kind)) for kind in (doc.pages, doc.masters, doc.styles))
    return replace(doc, pages=pages, masters=masters, styles=styles)


def colors_in(doc: Document, layers: list[str] | None, page: int | str | None) -> list[Color]:
    """Opaque, at full strength, and each once."""
    seen: dict[Color, None] = {}

    def notice(color: Color) -> Color:
        if color.alpha:
            seen[untinted(doc, color)] = None
        return color

    recolored(doc, layers, page, notice)
    return list(seen)


def untinted(doc: Document, color: Color) -> Color:
    full = (swatch for swatch in doc.swatches if swatch.swatch == color.swatch and swatch.tint > color.tint)
    return replace(next(full, color), alpha=1)


def swapped(doc: Document, layers: list[str] | None, page: int | str | None, swaps: dict[Color, Color]) -> Reply:
    """Each use keeps its own opacity and tint."""

    def change(color: Color) -> Color:
        if (new := swaps.get(full := untinted(doc, color))) is None:
            return color
        return replace(tinted(new, color.tint / full.tint if full.tint else 1), alpha=color.alpha * new.alpha)

    changes = {old.swatch or old.hex: new.swatch or new.hex for old, new in list(swaps.items())[:CHANGES_SHOWN]}
    return Reply({"changed": changes}, doc=recolored(doc, layers, page, change))


def like(used: list[Color], wanted: Color, tolerance: float = 0) -> list[Color]:
    near = [c for c in used if c.rgb == wanted.rgb or (tolerance and difference(c, wanted) <= tolerance)]
    if not near:
        hint = ", ".join(color.hex for color in sorted(used, key=lambda color: math.dist(color.rgb, wanted.rgb))[:6])
        raise DesignError(f"nothing unlocked there is {wanted.hex}; the nearest colours in use are: {hint or 'none'}")
    return near


@tool(
    {"old": "#17324d", "new": "teal"},
    kind="edit",
    words="swap change colour everywhere find, every red to blue, all uses",
)
def replace_color(
    doc: Document,
    old: ColorArg,
    new: ColorArg,
    *,
    tolerance: Annotated[float, Field(ge=0, le=100)] = 0,
    layers: LayerRefs | None = None,
    page: PageRef | None = None,
) -> Reply:
    """Change one colour in fills, gradients, strokes, text and effects, not pixels. `tolerance` 5 takes close ones."""
    return swapped(doc, layers, page, dict.fromkeys(like(colors_in(doc, layers, page), old, tolerance), new))


def by_lightness(used: list[Color], palette: list[Color]) -> dict[Color, Color]:
    """Dark goes to dark and light to light. Colours stay distinct if the palette has enough."""
    levels = sorted({color.luminance ** (1 / 3) for color in used})
    ordered = sorted(palette, key=lambda color: color.luminance)

    def chosen(color: Color) -> Color:
        level = color.luminance ** (1 / 3)
        if len(levels) == 1:
            return palette[0]
        spread = (level - levels[0]) / (levels[-1] - levels[0])
        share = levels.index(level) / (len(levels) - 1) if len(levels) <= len(palette) else spread
        return ordered[int(share * (len(ordered) - 1) + 0.5)]

    return {color: chosen(color) for color in used}


@tool(
    {"layers": ["card", "dot"], "colors": ["#0b3954", "#bfd7ea"]},
    kind="edit",
    words="recolour colourway palette rebrand mono one-colour reversed version, all white or black logo, dark mode",
)
def recolor_artwork(
    doc: Document,
    *,
    colors: Annotated[list[ColorArg], Field(min_length=1, max_length=64)] | None = None,
    mapping: Annotated[dict[str, ColorArg], Field(max_length=256)] | None = None,
    keep_neutrals: bool = False,
    layers: LayerRefs | None = None,
    page: PageRef | None = None,
) -> Reply:
    """Recolour layers, a page or everything: to `colors`, matched dark to light, or by a `mapping` of old to new."""
    if not (colors or mapping):
        raise DesignError('give colors, or a mapping such as {"#112233": "teal"}')
    used = colors_in(doc, layers, page)
    exact = {c: new for old, new in (mapping or {}).items() for c in like(used, parse_color(old, doc.swatches))}
    others = [color for color in used if color not in exact and not (keep_neutrals and is_neutral(color.rgb))]
    if not (swaps := (by_lightness(others, colors) if colors else {}) | exact):
        raise DesignError("there are no vector colours to change there; for a picture use gradient_map")
    return swapped(doc, layers, page, swaps)
