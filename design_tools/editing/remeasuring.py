"""What was measured from a picture is measured again when another takes its place."""

from collections.abc import Iterator

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.adjustments import AutoTone, MatchColor
from design_tools.document.document import Document
from design_tools.document.layers import Adjustment, Image, Layer, descendants
from design_tools.editing.layer_pixels import NothingShown, colors_of
from design_tools.layout.pages import on_page
from design_tools.pixels.measured_tones import look_in, measured_match, measured_tone


def is_measured(layer: Layer) -> bool:
    is_framed = isinstance(layer, Image) and layer.framing is not None
    return is_framed or any(isinstance(step, AutoTone | MatchColor) for step in layer.filters)


def remeasured(ctx: Context, doc: Document, swapped: list[str]) -> Document:
    """`swapped` are the ids of the layers that have a new picture."""
    for layer in swapped:
        doc = reframed(doc, tree.find(doc, layer))
    for layer in swapped:
        found = tree.find(doc, layer)
        changed = [one.id for one in showing(doc, found)]
        matched = [
            one.id
            for one in descendants(found.page.children)
            if any(isinstance(step, MatchColor) and step.look_of in changed for step in one.filters)
        ]
        for one in (*changed, *matched):
            doc = retoned(ctx, doc, tree.find(doc, one), changed)
    return doc


def reframed(doc: Document, found: tree.Found) -> Document:
    image = found.layer
    if not (isinstance(image, Image) and image.framing and image.visible):
        return doc
    from design_tools.editing.framing import framed  # brings in OpenCV

    box = on_page(doc, found).placed.box
    new, _ = framed(image, box.width / box.height if box.area else 1, image.framing)
    return tree.splice(doc, found, [new])


def showing(doc: Document, found: tree.Found) -> Iterator[Layer]:
    """The layers whose filters are given this one's pixels, in the order that they act."""
    for layer in (found.layer, *reversed(found.ancestors)):
        yield layer
        siblings, shares_base = tree.find(doc, layer.id).parent.children, True
        for above in siblings[[one.id for one in siblings].index(layer.id) + 1 :]:
            shares_base = shares_base and above.clipped
            if isinstance(above, Adjustment) and (shares_base or not above.clipped):
                yield above


def retoned(ctx: Context, doc: Document, found: tree.Found, changed: list[str]) -> Document:
    if not is_measured(layer := found.layer):
        return doc
    steps = list(layer.filters)
    for at, step in enumerate(steps):
        if not isinstance(step, AutoTone | MatchColor):
            continue
        try:
            before = replace(layer, filters=tuple(steps[:at]), visible=True)
            colors = colors_of(tree.splice(doc, found, [before]), layer.id)
            if isinstance(step, AutoTone):
                # Documents from before `per_channel` was stored show it by channels that differ.
                per_channel = step.per_channel or len(set(zip(step.black, step.white, strict=True))) > 1
                steps[at] = measured_tone(colors, per_channel, step.ignored, step.strength)
            elif step.look:
                is_new = step.look_of in changed and step.look_of != layer.id
                look = look_in(colors_of(doc, step.look_of)) if step.look_of and is_new else step.look
                steps[at] = measured_match(colors, look, step.look_of, step.strength)
            else:
                ctx.note(f"the colour match on {layer.name!r} was made for its old picture; remove it and match again")
        except NothingShown:
            continue
    return tree.splice(doc, found, [replace(layer, filters=tuple(steps))])
