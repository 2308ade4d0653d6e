"""Palettes, swatches and recolouring."""

import math
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from design_tools.checks.remedies import legible_color
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import WHITE, Color, contrast_ratio, flattened, parse_color
from design_tools.document.document import Document
from design_tools.document.harmony import Scheme, difference, in_space, palette_from
from design_tools.document.luminance import AA, AA_LARGE, AAA
from design_tools.document.press import inks_to_rgb, is_neutral, rgb_to_inks
from design_tools.document.swatches import with_swatch
from design_tools.editing.layer_pixels import pixels_of
from design_tools.editing.recoloring import by_lightness, colors_in, like, swapped
from design_tools.errors import DesignError
from design_tools.formats.picture_files import picture_at
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.pages import lay_out, on_page
from design_tools.limits import within
from design_tools.pixels.palettes import main_colors
from design_tools.registry import tool
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow
from design_tools.tools.arguments import ColorArg, LayerRef, LayerRefs, PageRef

SAMPLED_SIDE, MAX_SWATCHES = 256, 1_000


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
        "aa": ratio >= AA,
        "aa_large": ratio >= AA_LARGE,
        "aaa": ratio >= AAA,
    }
    return reply if ratio >= AA else reply | {"nearest_aa": legible_color(seen, (ground.luminance,) * 2, AA).hex}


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
