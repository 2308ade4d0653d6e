"""Text that is there but cannot be made out: clipped, covered, or too like its backdrop."""

import math
import re
from collections.abc import Iterator

from design_tools.checks import remedies
from design_tools.checks.echoes import offset
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.measures import Loss
from design_tools.checks.naming import called
from design_tools.checks.palette import legible_choices
from design_tools.checks.probe import Reading, read
from design_tools.checks.scene import Scene
from design_tools.document.color import WHITE, Color
from design_tools.document.layers import Frame
from design_tools.document.luminance import AA, AA_LARGE
from design_tools.layout.placed import OnPage

NEAR = 15  # as a colour difference
PRICE = re.compile(r"\D{0,12}\d[\d.,' ]{0,12}\D{0,4}")
STRIKE = re.compile(r"strike|struck|cross.?out", re.IGNORECASE)


def is_strike(text: Lettering, line: OnPage) -> bool:
    """True of a line that is drawn to cancel an old price, or whose name says that it cancels something."""
    box, stroke = line.placed.box, getattr(line.layer, "stroke", None)
    thickness = stroke.width if stroke and not getattr(line.layer, "fill", None) else min(box.width, box.height)
    fits = text.ink.grown(text.size).contains(line.bounds) and thickness * line.matrix.scale < 0.2 * text.size
    cancels_price = PRICE.fullmatch(text.words) and line.bounds.width > 0.4 * text.ink.width
    return fits and bool(cancels_price or STRIKE.search(line.layer.name))


def is_harmed(loss: Loss) -> bool:
    return loss.worst_glyph > 0.22 or loss.share > 0.07


def is_artful(loss: Loss) -> bool:
    """Big type can lose this much to a crop or a subject and still be read."""
    return loss.share <= 0.36 and loss.glyphs_gone <= 0.17


def contrast_limits(scene: Scene, text: Lettering) -> tuple[float, float]:
    """Under the first is an error; under the second, which is WCAG's AA level, a warning."""
    bold = min(run.style.weight for run in text.runs) >= 600
    large = text.size >= max(24, 0.036 * scene.short_side) * (0.78 if bold else 1)
    return (2.5, AA_LARGE) if large or scene.is_display(text) else (AA_LARGE, AA)


def legibility(scene: Scene, text: Lettering) -> Iterator[Finding]:
    reading, layer = read(scene, text), text.layer.id
    cropped = scene.is_giant(text) and is_artful(reading.clipped) and reading.clipped.worst_glyph < 0.65
    # A shine or a second colour is a cut copy on top of a whole one.
    wholes = (copy for copy in scene.copies_of(text) if offset(text, copy) < 0.02)
    if is_harmed(reading.clipped) and not cropped and all(is_harmed(read(scene, copy).clipped) for copy in wholes):
        cutters = (one for one in reversed(text.here.ancestors) if one.layer.masks or getattr(one.layer, "clip", False))
        cutter = None if text.layer.masks or text.layer.clipped else next(cutters, None)
        message = f"{amount(reading.clipped)} is cut off by {called(cutter) if cutter else 'its own mask or clip'}"
        yield Finding("clipped", "error", layer, message, tuple(unclipping(scene, text)))
    behind_subject = reading.cover_is_cut_out and scene.is_display(text) and is_artful(reading.covered)
    grazed = scene.is_giant(text) and reading.covered.worst_glyph < 0.4 and reading.covered.share < 0.15
    cover = scene.items[scene.order_of[reading.cover]] if reading.cover else None
    if is_harmed(reading.covered) and cover and not (behind_subject or grazed or is_strike(text, cover)):
        away = remedies.aside(scene, text, cover.bounds, text.size * 0.3)
        raised = [
            ("reorder_layer", {"layer": one.layer.id, "to": "front"}) for one in (text.here, *text.here.ancestors)
        ]
        message = f"{called(cover)} hides {amount(reading.covered)}"
        message += " or more" if reading.is_buried and reading.covered.share < 0.995 else ""
        yield Finding("covered", "error", layer, message, (*raised, *away))
    least, wanted = contrast_limits(scene, text)
    is_tone_on_tone = reading.contrast < 2 and scene.is_backdrop_type(text)
    ground = scene.items[scene.order_of[reading.ground]] if reading.ground else None
    if reading.contrast < wanted and not is_tone_on_tone and not (ground and is_strike(text, ground)):
        against = f", against {called(ground)}" if ground else ""
        message = f"contrast is {int(reading.contrast * 10) / 10}:1 at its worst{against}; it needs {wanted}:1"
        fixes = tuple(contrasting(scene, text, reading, wanted))
        yield Finding("contrast", "error" if reading.contrast < least else "warning", layer, message, fixes)


def amount(loss: Loss) -> str:
    return f"{loss.share:.0%} of its ink" if loss.share >= 0.05 else f"{loss.worst_glyph:.0%} of a letter"


def unclipping(scene: Scene, text: Lettering) -> Iterator[Fix]:
    for parent in reversed(text.here.ancestors):
        if isinstance(parent.layer, Frame) and parent.layer.clip:
            ink, box = text.ink_in(parent), parent.placed.box
            _, right, bottom, _ = (max(side, 2) for side in parent.layer.padding)
            width, height = max(box.width, ink.right + right), max(box.height, ink.bottom + bottom)
            yield remedies.resized(parent, width=width, height=height)
            yield from remedies.brought_inside(scene, text, parent.bounds.grown(-2))
    if text.layer.masks:
        yield "remove_mask", {"layer": text.layer.id}


def contrasting(scene: Scene, text: Lettering, reading: Reading, wanted: float) -> Iterator[Fix]:
    """Nothing is added to the design: no plate, no outline and no new colour."""
    layer, fill = text.layer.id, text.layer.style.fill
    for here in (text.here, *text.here.ancestors):
        if here.layer.opacity < 1:
            yield "set_opacity", {"layer": here.layer.id, "opacity": 1}
    if text.layer.blend != "normal":
        yield "set_blend_mode", {"layer": layer, "mode": "normal"}
    if reading.ground and scene.order_of[reading.ground] > text.order:
        yield "reorder_layer", {"layer": layer, "to": "front"}
    # Type that is only a little weak is not worth a change of hue.
    is_error = reading.contrast < contrast_limits(scene, text)[0]
    farthest = math.inf if is_error else NEAR
    colors = legible_choices(scene, fill if isinstance(fill, Color) else WHITE, reading.backdrop, wanted, farthest)
    for span in text.layer.spans:
        own = span.style.fill
        if isinstance(own, Color) and own != fill and remedies.least_contrast(own, reading.backdrop) < wanted:
            words = text.layer.text[span.start : span.end][:80]
            for color in legible_choices(scene, own, reading.backdrop, wanted, farthest)[:1]:
                yield "format_span", {"layer": layer, "match": words, "color": color}
            yield from (("set_fill", {"layer": layer, "fill": color}) for color in colors[:1] if is_error)
            break
    yield from (remedies.restyled(text, color=color) for color in colors)
