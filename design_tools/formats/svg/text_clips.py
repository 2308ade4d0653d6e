"""Text as a clip path."""

import numpy as np
from msgspec.structs import replace

from design_tools.document.layers import Group, Layer
from design_tools.formats.rebuilding.proof import on_grid, our_picture
from design_tools.formats.svg.flatten import bare
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.render.extent import ink_box

PAINTS = ("fill", "stroke", "fill-opacity", "opacity", "filter")  # none of which a clip heeds
PROOF_SIDE = 200


def letters_of(text: Element, outer: Scope) -> Layer | None:
    """In solid black."""
    plain = bare(text)
    for part in plain.iter():
        for name in PAINTS:
            part.attrib.pop(name, None)
    return outer.job.build(plain, outer.restyled({"fill": "#000", "stroke": "none", "fill-opacity": "1"}))


def clipped_to_live_text(layer: Layer, clip: Element, scope: Scope) -> Layer | None:
    """The text, with the layer clipped to it. None unless the layer hides every letter, which would otherwise show."""
    is_plain = not {"clip-path", "clipPathUnits"} & {*clip.attrib, *(name for child in clip for name in child.attrib)}
    if not (is_plain and len(clip) == 1 and clip not in scope.entered):
        return None
    inner, text = scope.at(clip), clip[0]
    inner = inner.moved(inner.transform(clip, "transform"))
    if text.tag == "use" and not {"x", "y"} & set(text.attrib):
        inner, text = inner.inside(text), scope.linked(text)
    if text is None or text.tag != "text" or not (letters := letters_of(text, inner)) or not letters.visible:
        return None
    base, content = scope.job.typefaces.placed(letters), scope.job.typefaces.placed(layer)
    if not (area := ink_box(base, base.matrix)).area:
        return None
    area = on_grid(area, zoom := PROOF_SIDE / max(area[2:]))
    under, over = (np.asarray(our_picture((one,), area, zoom).convert("RGBA"))[..., 3] for one in (base, content))
    is_hidden = (over[under > 127] > 250).all()
    return Group(children=(letters, replace(layer, clipped=True))) if is_hidden else None
