"""Adjustment layers, and adjustments that are measured from pictures or read from files."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Adjustment
from design_tools.editing.effect_stack import with_step
from design_tools.editing.layer_pixels import SAMPLE_SIDE, colors_in, colors_of
from design_tools.errors import DesignError
from design_tools.formats.cube import LARGEST_FILE, read_cube
from design_tools.formats.picture_files import picture_at
from design_tools.formats.raster_reader import picture_pixels
from design_tools.limits import within
from design_tools.pixels.measured_tones import look_in, measured_match, measured_tone
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef, Name, PageRef, Share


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
        step = measured_tone(colors_of(doc, found.layer.id), fix_cast, clip, strength)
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
        look, look_of = look_in(colors_of(doc, source)), tree.find(doc, source).layer.id
    elif path and not source:
        picture = picture_at(ctx, path)
        look, look_of = look_in(colors_in(picture_pixels(picture, SAMPLE_SIDE, SAMPLE_SIDE), path)), None
    else:
        raise DesignError("give either source or path")
    for found in tree.find_all(doc, layer):
        doc = with_step(doc, found.layer.id, measured_match(colors_of(doc, found.layer.id), look, look_of, strength))
    return doc
