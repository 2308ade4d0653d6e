"""A knockout becomes a hole in each layer that it cuts through."""

from collections.abc import Iterator

from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Layer
from design_tools.document.masks import Mask
from design_tools.drawing.lowering import lower
from design_tools.formats.psd.advanced_blending import alone, in_frame, with_masks
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.source import ALPHA, Entry, every_entry
from design_tools.formats.raster_import import store_picture
from design_tools.render.extent import footprint

SHALLOW, DEEP = 1, 2
Layers = tuple[Layer, ...]


def is_background(entry: Entry) -> bool:
    """Of the bottom layer: it is the canvas, and no knockout cuts it."""
    return entry.children is None and ALPHA not in entry.channels


def with_knockouts(job: Opening, entries: list[Entry], layers: Layers, view: Box | None = None) -> Layers:
    """`view` is the page in these layers' space."""
    area, done = view or job.page, list[Layer]()
    known = {entry.id: entry for entry in entries if any(one.value("knko") for one in every_entry([entry]))}
    spared = int(view is None and is_background(entries[0]))
    for layer in layers:
        if entry := known.get(layer.id):
            for knocker, shape in holes_of(job, entry, layer, area, SHALLOW):
                job.lose(knocker, "its knockout became masks on the layers below")
                hole = Mask(source=store_picture(shape), box=area, inverted=True)
                done[spared:] = with_hole(job, tuple(done[spared:]), hole)
            if entry.children and isinstance(layer, Container):
                inward = job.placed(layer).matrix.inverse().box(area)
                layer = replace(layer, children=with_knockouts(job, entry.children, layer.children, inward))
        done.append(layer)
    return tuple(done)


def holes_of(job: Opening, entry: Entry, layer: Layer, area: Box, least: int) -> Iterator[tuple[Entry, Pillow.Image]]:
    """The shapes that this layer, or a deep knockout passing through it, cuts from the layers below."""
    if not layer.visible or layer.clipped:
        return
    if entry.value("knko", 0) >= least:
        # What is left of the layers below must come to 1 - opacity once the layer's own paint has covered it.
        cut = 1 - (1 - layer.opacity) / max(1 - layer.opacity * layer.fill_opacity, 1e-6)
        yield entry, alone(job, layer, area).getchannel("A").point(lambda level: round(level * cut))
    elif entry.children and isinstance(layer, Container) and not lower(placed := job.placed(layer)).is_isolated:
        known = {child.id: child for child in entry.children}
        for inner in (inner for inner in layer.children if inner.id in known):
            yield from holes_of(job, known[inner.id], inner, placed.matrix.inverse().box(area), DEEP)


def with_hole(job: Opening, layers: Layers, hole: Mask) -> Layers:
    """A mask would reshape a layer's effects, so such a layer goes into a frame that holds the mask."""
    starts = [at for at, layer in enumerate(layers) if not (at and layer.clipped)]
    result = list[Layer]()
    for start, end in zip(starts, [*starts[1:], len(layers)], strict=False):
        base, clipped = layers[start], layers[start + 1 : end]
        if not footprint(job.placed(base)).overlap(hole.box).area:
            result += (base, *clipped)
            continue
        if base.effects:
            frame = in_frame((replace(base, id=f"{base.id}c"), *clipped), hole.box)
            base, clipped = replace(frame, id=base.id, name=f"{base.name} mask"), ()
        result += (with_masks(job.placed(base), [hole]), *clipped)
    return tuple(result)
