"""Adjustment layers, and adjustments that are measured from pictures or read from files."""

import math
from typing import Annotated

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.adjustments import AutoTone, MatchColor
from design_tools.document.document import Document
from design_tools.document.geometry import scaling
from design_tools.document.layers import Adjustment
from design_tools.errors import DesignError
from design_tools.formats.cube import LARGEST_FILE, read_cube
from design_tools.formats.raster_reader import import_picture, picture_pixels
from design_tools.layout.pages import lay_out, on_page
from design_tools.layout.placed import PlacedPage, up_to
from design_tools.limits import within
from design_tools.pixels.blending import LUMA
from design_tools.pixels.color_changes import to_lab
from design_tools.pixels.planes import solid
from design_tools.pixels.tone_curves import Values, levelled
from design_tools.registry import tool
from design_tools.render.compositor import render_layer
from design_tools.render.page import render_page
from design_tools.render.surface import Pixels
from design_tools.tools.arguments import LayerRef, Name, PageRef, Share
from design_tools.tools.effect_stack import with_step

SAMPLE_SIDE = 384
MOST_STRETCH = 4  # a flat picture is not pulled apart into noise


def colors_in(pixels: Pixels | None, name: str) -> Values:
    if pixels is None or not pixels[..., 3].any():
        raise DesignError(f"{name!r} shows nothing to measure")
    return np.asarray(solid(pixels)[pixels[..., 3] > pixels[..., 3].max() // 2][:, :3] / 255)


def colors_of(doc: Document, layer: str) -> Values:
    """What the layer's next adjustment would be given."""
    found = tree.find(doc, layer)
    placed, page = on_page(doc, found).placed, found.page
    if isinstance(found.layer, Adjustment):
        below = up_to(lay_out(doc, page).children, [one.id for one in (*found.ancestors, found.layer)], True)
        return colors_in(render_page(PlacedPage(page, below), SAMPLE_SIDE / max(page.width, page.height)), layer)
    zoom = SAMPLE_SIDE / max(placed.box.width, placed.box.height, 1)
    bare, matrix = replace(placed, layer=replace(placed.layer, effects=(), distortion=None)), scaling(zoom, zoom)
    patch = render_layer(bare, matrix, matrix.box(placed.box))
    return colors_in(patch.pixels if patch else None, layer)


@tool({"name": "grade"}, words="grade whole page everything below non-destructive correction affects all underneath")
def add_adjustment_layer(
    doc: Document,
    *,
    name: Name | None = None,
    above: LayerRef | None = None,
    clip: bool = False,
    opacity: Share = 1,
    page: PageRef | None = None,
) -> Document:
    """Add a layer whose adjustments and filters act on all below it, or with `clip` only on the layer it is `above`.
    Then call any adjust, filter or mask tool on it."""
    if clip and not above:
        raise DesignError("clip: name the layer to clip to in `above`")
    layer = Adjustment(name=name or "", opacity=opacity, clipped=clip)
    if not above:
        return tree.insert(doc, layer, None, page)
    base = tree.find(doc, above, page)
    doc = tree.insert(doc, layer, base.parent.id if base.ancestors else None, base.page.id)
    added = tree.find(doc, layer.id)
    siblings = list(added.parent.children[:-1])
    at = [sibling.id for sibling in siblings].index(base.layer.id) + 1
    while at < len(siblings) and siblings[at].clipped:  # coming between them would take away their base
        at += 1
    return tree.with_children(doc, added.page, added.ancestors, [*siblings[:at], added.layer, *siblings[at:]])


@tool({"layer": "photo"}, words="enhance fix improve automatic levels dull photo")
def auto_tone(
    doc: Document,
    layer: LayerRef,
    *,
    fix_cast: bool = False,
    clip: Annotated[float, Field(ge=0, le=10)] = 0.2,
    strength: Share = 1,
) -> Document:
    """Stretch a photo's tones to the full range, ignoring `clip` percent at each end, and even out its midtones."""
    for found in tree.find_all(doc, layer):
        colors = colors_of(doc, found.layer.id)
        black, white = np.percentile(colors * 255, [clip, 100 - clip], axis=0)
        if not fix_cast:
            black, white = np.full(3, black.min()), np.full(3, white.max())
        # Widen a narrow range towards black and white in proportion, so that a flat colour stays what it is.
        lacking = np.maximum(0, 255 / MOST_STRETCH - (white - black)) / np.maximum(255 - (white - black), 1)
        black, white = black * (1 - lacking), white + (255 - white) * lacking
        middle = np.clip(np.mean(levelled(colors, black, white, 1) @ LUMA), 0.02, 0.98)
        gamma = float(np.clip(math.sqrt(math.log(middle) / math.log(0.46)), 0.85, 1.5))
        ends = [tuple(end.round(1).tolist()) for end in (black, white)]
        step = AutoTone(black=ends[0], white=ends[1], gamma=round(gamma, 2), strength=strength)
        doc = with_step(doc, found.layer.id, step)
    return doc


@tool({"layer": "photo", "path": "look.cube"}, words="cube colour lookup film look preset grade")
def apply_lut(ctx: Context, doc: Document, layer: LayerRef, path: str, *, strength: Share = 1) -> Document:
    """Grade a layer with a 1D or 3D .cube file, which is copied into the document."""
    file = ctx.workspace.existing(path)
    within(file.stat().st_size, LARGEST_FILE, f"bytes in {file.name}")
    return with_step(doc, layer, replace(read_cube(file.read_text("utf-8-sig", "replace")), strength=strength))


@tool(
    {"layer": "photo", "path": "other.jpg"},
    words="same look consistent photos colour transfer harmonise, different lighting, two shots",
)
def match_color(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    source: LayerRef | None = None,
    path: str | None = None,
    strength: Share = 1,
) -> Document:
    """Give a layer the colour and tone of another layer (`source`) or of a picture file (`path`)."""
    if source and not path:
        wanted = to_lab(colors_of(doc, source))
    elif path and not source:
        picture = import_picture(ctx.workspace.existing(path).read_bytes(), path)
        wanted = to_lab(colors_in(picture_pixels(picture, SAMPLE_SIDE, SAMPLE_SIDE), path))
    else:
        raise DesignError("give either source or path")
    for found in tree.find_all(doc, layer):
        own = to_lab(colors_of(doc, found.layer.id))
        gain = np.minimum((wanted.std(0) + 0.1) / (own.std(0) + 0.1), MOST_STRETCH)
        gains, offsets = (tuple(part.round(3).tolist()) for part in (gain, wanted.mean(0) - gain * own.mean(0)))
        doc = with_step(doc, found.layer.id, MatchColor(gain=gains, offset=offsets, strength=strength))
    return doc
