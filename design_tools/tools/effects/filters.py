"""Blurs, sharpening and stylising filters."""

from typing import Annotated, Literal

from pydantic import Field

from design_tools.context import Context
from design_tools.document import filters as nodes
from design_tools.document.color import BLACK, WHITE
from design_tools.document.document import Document
from design_tools.document.filters import CENTER
from design_tools.editing.effect_stack import with_step
from design_tools.formats.picture_files import picture_at
from design_tools.registry import tool
from design_tools.tools.arguments import Angle, ColorArg, Distance, LayerRef, PositionArg, Share
from design_tools.tools.effects.effect_stack import Cell, Level, Percent, Radius, Reach, Seed, between

Fine = Annotated[Distance, between(0.1, 100)]
Boost = Annotated[float, Field(ge=0, le=500)]


@tool({"layer": "photo", "radius": 8}, words="soften defocus out of focus blurry, bokeh, hazy, dreamy")
def gaussian_blur(doc: Document, layer: LayerRef, radius: Radius) -> Document:
    """Blur a layer evenly. `radius` is a standard deviation. An opaque photo keeps crisp edges."""
    return with_step(doc, layer, nodes.GaussianBlur(radius=radius))


@tool({"layer": "photo", "distance": 30}, words="speed streak movement directional")
def motion_blur(doc: Document, layer: LayerRef, distance: Reach, *, angle: Angle = 0) -> Document:
    """Streak a layer along a line, `angle` degrees clockwise from level."""
    return with_step(doc, layer, nodes.MotionBlur(distance=distance, angle=angle))


@tool({"layer": "photo", "amount": 15}, words="zoom burst spin rotation")
def radial_blur(
    doc: Document,
    layer: LayerRef,
    *,
    amount: Percent = 15,
    kind: Literal["zoom", "spin"] = "zoom",
    center: PositionArg = CENTER,
) -> Document:
    """Streak a layer out from a point (`amount` in percent) or around it (in degrees)."""
    return with_step(doc, layer, nodes.RadialBlur(amount=amount, kind=kind, center=center))


@tool({"layer": "photo", "radius": 6}, words="miniature toy depth of field progressive blur")
def tilt_shift(
    doc: Document,
    layer: LayerRef,
    *,
    radius: Radius = 8,
    center: PositionArg = CENTER,
    band: Share = 0.2,
    angle: Angle = 0,
) -> Document:
    """Keep a band sharp (a share of the height, through `center`) and blur more and more away from it."""
    return with_step(doc, layer, nodes.TiltShift(radius=radius, center=center, band=band, angle=angle))


@tool(
    {"layer": "photo", "amount": 120}, words="unsharp mask crisp clarity detail soft photo, fine detail, blurry, unblur"
)
def sharpen(doc: Document, layer: LayerRef, *, amount: Boost = 80, radius: Fine = 1, threshold: Level = 0) -> Document:
    """Unsharp mask, `amount` in percent. A large `radius` with a small amount adds clarity."""
    return with_step(doc, layer, nodes.Sharpen(amount=amount, radius=radius, threshold=threshold))


@tool({"layer": "photo"}, words="denoise grainy speckle smooth skin high iso, artefacts, remove grain")
def reduce_noise(doc: Document, layer: LayerRef, *, amount: Percent = 50, radius: Fine = 1.5) -> Document:
    """Smooth fine noise and keep edges."""
    return with_step(doc, layer, nodes.ReduceNoise(amount=amount, radius=radius))


@tool({"layer": "photo", "amount": 25}, words="film noise texture analog vintage banding, gritty, dusty, paper")
def add_grain(
    doc: Document, layer: LayerRef, *, amount: Percent = 20, size: Cell = 1.5, colored: bool = False, seed: Seed = 0
) -> Document:
    """Add film grain, which also hides banding in gradients."""
    return with_step(doc, layer, nodes.Grain(amount=amount, size=size, colored=colored, seed=seed))


@tool({"layer": "photo"}, words="darken corners edges focus")
def add_vignette(
    doc: Document,
    layer: LayerRef,
    *,
    amount: Percent = 50,
    clear: Share = 0.4,
    color: ColorArg = BLACK,
    center: PositionArg = CENTER,
) -> Document:
    """Shade a layer towards its corners. `clear` is the share of the way there that is untouched."""
    return with_step(doc, layer, nodes.Vignette(amount=amount, clear=clear, color=color, center=center))


@tool({"layer": "photo", "size": 12}, words="mosaic blocks 8-bit pixel art, big pixels, squares, low-res")
def pixelate(doc: Document, layer: LayerRef, size: Cell) -> Document:
    """Turn a layer into square blocks. The original stays in the document: to hide something, use redact_region."""
    return with_step(doc, layer, nodes.Pixelate(size=size))


@tool({"layer": "photo", "size": 6}, words="dots newspaper comic pop art screen print riso")
def halftone(
    doc: Document,
    layer: LayerRef,
    *,
    size: Cell = 8,
    angle: Angle = 45,
    ink: ColorArg = BLACK,
    paper: ColorArg = WHITE,
    colored: bool = False,
) -> Document:
    """Redraw a layer as dots `size` apart, in one ink or, if `colored`, in cyan, magenta and yellow."""
    return with_step(doc, layer, nodes.Halftone(size=size, angle=angle, ink=ink, paper=paper, colored=colored))


@tool({"layer": "photo", "size": 2}, words="bayer 1-bit bitmap retro computer")
def dither(
    doc: Document,
    layer: LayerRef,
    *,
    size: Cell = 2,
    levels: Annotated[int, Field(ge=2, le=32)] = 2,
    ink: ColorArg = BLACK,
    paper: ColorArg = WHITE,
    colored: bool = False,
) -> Document:
    """Redraw a layer as an ordered pattern of square dots, in few tones from `ink` to `paper` or of each channel."""
    return with_step(doc, layer, nodes.Dither(size=size, levels=levels, ink=ink, paper=paper, colored=colored))


@tool({"layer": "photo"}, words="line art sketch pencil drawing contours, outline drawing, colouring page")
def find_edges(doc: Document, layer: LayerRef, *, radius: Fine = 1) -> Document:
    """Redraw a layer as its edges, dark on white. A larger `radius` gives bolder, simpler lines."""
    return with_step(doc, layer, nodes.FindEdges(radius=radius))


@tool({"layer": "photo"}, words="relief stamped carved stone")
def emboss(doc: Document, layer: LayerRef, *, amount: Boost = 100, radius: Fine = 1, angle: Angle = 135) -> Document:
    """Redraw a picture as a grey relief, lit from `angle` anticlockwise from the right."""
    return with_step(doc, layer, nodes.Emboss(amount=amount, radius=radius, angle=angle))


@tool(
    {"layer": "headline", "amount": 6},
    words="ripple liquid wobble distort displacement map fabric follow folds creases cloth",
)
def displace(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    amount: Radius = 10,
    size: Cell = 30,
    seed: Seed = 0,
    path: str | None = None,
) -> Document:
    """Push pixels up to `amount`: in random ripples of `size`, or by the picture at `path` (red across, green down)."""
    picture = picture_at(ctx, path) if path else None
    return with_step(doc, layer, nodes.Displace(amount=amount, size=size, seed=seed, map=picture))


@tool({"layer": "photo", "amount": 4}, words="rgb split glitch colour fringe lens")
def chromatic_aberration(doc: Document, layer: LayerRef, *, amount: Radius = 4, angle: Angle | None = None) -> Document:
    """Part red from blue: along `angle`, or else outwards from the centre like a lens."""
    return with_step(doc, layer, nodes.ChromaticAberration(amount=amount, angle=angle))
