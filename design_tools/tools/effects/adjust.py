"""Tone and colour adjustments, in Photoshop's units."""

from typing import Annotated, Any, Required

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from design_tools.document import adjustments as nodes
from design_tools.document.document import Document
from design_tools.document.filters import ShadowsHighlights
from design_tools.document.geometry import Point
from design_tools.document.gradients import parse_paint
from design_tools.document.paint import Gradient, Stop
from design_tools.document.tree import changed
from design_tools.editing.effect_stack import with_step
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.tools.arguments import STRING, ColorArg, LayerRef, Share, default, parsed, record
from design_tools.tools.effects.effect_stack import Level, Percent, Slider


def curve_points(pairs: list[list[float]]) -> tuple[Point, ...]:
    points = sorted((round(x, 1), y) for x, y in pairs)
    if len({x for x, _ in points}) < len(points):
        raise DesignError("two points have the same input")
    if len(points) > 1 and max(map(max, points)) <= 1:
        raise DesignError("inputs and outputs run from 0 to 255")
    return tuple(points)


def ramp_stops(text: Any, doc: Document) -> tuple[Stop, ...]:
    css = text if not isinstance(text, str) or "gradient(" in text else f"linear-gradient({text})"
    if not isinstance(gradient := parse_paint(css, doc.swatches), Gradient):
        raise DesignError("write the colours from dark to light, as in 'navy, gold'")
    return gradient.stops


@record
class InkShift(TypedDict, total=False):
    colors: Required[nodes.ColorRange]
    cyan: Slider
    magenta: Slider
    yellow: Slider
    black: Slider


Gamma = Annotated[float, Field(ge=0.01, le=9.99)]
Weight = Annotated[float, Field(ge=-200, le=300)]
Pair = Annotated[list[Level], Field(min_length=2, max_length=2)]
CurveArg = Annotated[list[Pair], Field(min_length=2, max_length=32), AfterValidator(curve_points)]
Balance = Annotated[list[Slider], Field(min_length=3, max_length=3), AfterValidator(tuple)]
Mix = Annotated[list[Weight], Field(min_length=3, max_length=4), AfterValidator(lambda row: (*row, 0)[:4])]
RampArg = Annotated[tuple[Stop, ...], parsed(ramp_stops), STRING]
InkShifts = Annotated[
    list[InkShift],
    Field(min_length=1, max_length=9),
    AfterValidator(lambda shifts: tuple(nodes.InkShift(**shift) for shift in shifts)),
]


@tool(
    {"layer": "photo", "brightness": 20, "contrast": 15},
    words="brighten lighter darker dull flat punchy, too dark, too light, more contrast",
)
def adjust_brightness_contrast(
    doc: Document, layer: LayerRef, *, brightness: Annotated[float, Field(ge=-150, le=150)] = 0, contrast: Slider = 0
) -> Document:
    """Brighten or darken a layer and change its contrast, without clipping black or white."""
    return with_step(doc, layer, nodes.BrightnessContrast(brightness=brightness, contrast=contrast))


@tool({"layer": "photo", "exposure": 0.5}, words="underexposed overexposed stops ev")
def adjust_exposure(
    doc: Document,
    layer: LayerRef,
    exposure: Annotated[float, Field(ge=-20, le=20)],
    *,
    offset: Annotated[float, Field(ge=-0.5, le=0.5)] = 0,
    gamma: Gamma = 1,
) -> Document:
    """Change exposure, in camera stops."""
    return with_step(doc, layer, nodes.Exposure(exposure=exposure, offset=offset, gamma=gamma))


@tool(
    {"layer": "photo", "black": 12, "white": 240},
    words="histogram black point white point washed out matte, milky, hazy, deeper blacks",
)
def adjust_levels(
    doc: Document,
    layer: LayerRef,
    *,
    black: Level = 0,
    white: Level = 255,
    gamma: Gamma = 1,
    output_black: Level = 0,
    output_white: Level = 255,
    channel: nodes.Channel = "rgb",
) -> Document:
    """Set the black and white points. A `gamma` above 1 lightens the midtones."""
    levels = nodes.Levels(
        black=black, white=white, gamma=gamma, output_black=output_black, output_white=output_white, channel=channel
    )
    return with_step(doc, layer, levels)


@tool(
    {"layer": "photo", "points": [[0, 0], [64, 52], [192, 204], [255, 255]]},
    words="tone s-curve faded film grade, midtones, lift crush",
)
def adjust_curves(doc: Document, layer: LayerRef, points: CurveArg, *, channel: nodes.Channel = "rgb") -> Document:
    """Remap tones along a smooth curve through [input, output] points."""
    return with_step(doc, layer, nodes.Curves(points=tuple((x, y) for x, y in points), channel=channel))


@tool(
    {"layer": "photo", "hue": 20, "saturation": -30},
    words="desaturate mute shift colours colorize sepia hsl, less saturated, too garish, recolour photo",
)
def adjust_hue_saturation(
    doc: Document,
    layer: LayerRef,
    *,
    hue: Annotated[float, Field(ge=-360, le=360)] = 0,
    saturation: Slider = 0,
    lightness: Slider = 0,
    only: nodes.Hues | None = None,
    colorize: bool = False,
) -> Document:
    """Turn hues by degrees and change saturation and lightness. `colorize` sets one hue and saturation instead."""
    step = nodes.HueSaturation(hue=hue, saturation=saturation, lightness=lightness, only=only, colorize=colorize)
    return with_step(doc, layer, step)


@tool({"layer": "photo", "vibrance": 40}, words="pop vivid richer colourful boost")
def adjust_vibrance(doc: Document, layer: LayerRef, vibrance: Slider, *, saturation: Slider = 0) -> Document:
    """Enrich dull colours most, sparing skin and colours that are already strong."""
    return with_step(doc, layer, nodes.Vibrance(vibrance=vibrance, saturation=saturation))


@tool(
    {"layer": "photo", "temperature": -20},
    words="warmer cooler too yellow too blue colour cast, tinge, too orange, temperature, neutral whites",
)
def adjust_white_balance(
    doc: Document, layer: LayerRef, *, temperature: Slider = 0, tint: Slider = 0, neutral: ColorArg | None = None
) -> Document:
    """Warm (+) or cool a layer, tint it magenta (+) or green, or name a colour in it that should be `neutral` grey."""
    return with_step(doc, layer, nodes.WhiteBalance(temperature=temperature, tint=tint, neutral=neutral))


@tool({"layer": "photo", "shadows": [-15, 0, 15]}, words="split toning grade cinematic teal and orange")
def adjust_color_balance(
    doc: Document,
    layer: LayerRef,
    *,
    shadows: Balance | None = None,
    midtones: Balance | None = None,
    highlights: Balance | None = None,
    preserve_luminosity: bool = True,
) -> Document:
    """Push each tonal range towards [red, green, blue], or with negatives towards cyan, magenta and yellow."""
    step = nodes.ColorBalance(preserve_luminosity=preserve_luminosity)
    return with_step(doc, layer, changed(step, shadows=shadows, midtones=midtones, highlights=highlights))


@tool({"layer": "photo", "density": 40}, words="warming cooling lens gel golden hour")
def add_photo_filter(
    doc: Document,
    layer: LayerRef,
    *,
    color: ColorArg = default("#ec8a00"),
    density: Percent = 25,
    preserve_luminosity: bool = True,
) -> Document:
    """See a layer through coloured glass; warming by default."""
    step = nodes.PhotoFilter(color=color, density=density, preserve_luminosity=preserve_luminosity)
    return with_step(doc, layer, step)


@tool(
    {"layer": "photo", "shifts": [{"colors": "reds", "yellow": -40}]},
    words="ink skin tones one colour only, only reds, greens or blues",
)
def adjust_selective_color(doc: Document, layer: LayerRef, shifts: InkShifts, *, absolute: bool = False) -> Document:
    """Add or remove process inks, in percent, within ranges of colour."""
    return with_step(doc, layer, changed(nodes.SelectiveColor(shifts=(), absolute=absolute), shifts=shifts))


@tool(
    {"layer": "photo", "shadows": 40},
    words="backlit dark face recover bright sky fill light hdr, blown out, detail in dark areas",
)
def adjust_shadows_highlights(
    doc: Document, layer: LayerRef, *, shadows: Slider = 0, highlights: Slider = 0
) -> Document:
    """Lighten (+) or darken the dark areas and the bright areas separately."""
    return with_step(doc, layer, ShadowsHighlights(shadows=shadows, highlights=highlights))


@tool({"layer": "photo", "red": [0, 0, 100], "blue": [100, 0, 0]}, words="channel mixer swap infrared")
def mix_channels(
    doc: Document, layer: LayerRef, *, red: Mix | None = None, green: Mix | None = None, blue: Mix | None = None
) -> Document:
    """Rebuild each channel from percentages of [red, green, blue] and an optional constant."""
    return with_step(doc, layer, changed(nodes.ChannelMixer(), red=red, green=green, blue=blue))


@tool({"layer": "photo"}, words="greyscale grayscale monochrome sepia b&w, take colour out, no colour")
def black_and_white(
    doc: Document,
    layer: LayerRef,
    *,
    reds: Weight = 40,
    yellows: Weight = 60,
    greens: Weight = 40,
    cyans: Weight = 60,
    blues: Weight = 20,
    magentas: Weight = 80,
    tint: ColorArg | None = None,
) -> Document:
    """Remove colour, choosing how light each hue becomes. `tint` tones the result (sepia is #e1d3b3)."""
    step = nodes.BlackAndWhite(
        reds=reds, yellows=yellows, greens=greens, cyans=cyans, blues=blues, magentas=magentas, tint=tint
    )
    return with_step(doc, layer, step)


@tool({"layer": "photo", "colors": "#1b1464, #ff6b6b 60%, #ffe9c7"}, words="duotone tritone two-tone brand colours")
def gradient_map(doc: Document, layer: LayerRef, colors: RampArg, *, strength: Share = 1) -> Document:
    """Recolour a layer by its tones. `colors` are CSS gradient stops, dark to light: "navy, gold" is a duotone."""
    return with_step(doc, layer, nodes.GradientMap(colors=colors, strength=strength))


@tool({"layer": "photo"}, words="negative reverse, x-ray, opposite colours")
def invert_colors(doc: Document, layer: LayerRef) -> Document:
    """Turn a layer into its negative."""
    return with_step(doc, layer, nodes.Invert())


@tool({"layer": "photo", "levels": 4}, words="flat bands fewer colours poster look, limited tones, screen print")
def posterize(doc: Document, layer: LayerRef, levels: Annotated[int, Field(ge=2, le=255)] = 4) -> Document:
    """Reduce each channel to a few levels."""
    return with_step(doc, layer, nodes.Posterize(levels=levels))


@tool({"layer": "photo", "level": 110}, words="stencil photocopy high contrast pure black white")
def threshold(doc: Document, layer: LayerRef, level: Level = 128) -> Document:
    """Make tones below `level` black and the rest white."""
    return with_step(doc, layer, nodes.Threshold(level=level))
