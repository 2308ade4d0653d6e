"""Text that is there but cannot be made out: clipped, covered, or too like its backdrop."""

from collections.abc import Iterator

from design_tools.checks import remedies
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.measures import Loss
from design_tools.checks.probe import Reading, read
from design_tools.checks.scene import Scene, is_echo
from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.layers import Frame
from design_tools.document.luminance import AA, AA_LARGE, MIDDLE_GREY


def is_harmed(loss: Loss) -> bool:
    return loss.worst_glyph > 0.22 or loss.share > 0.07


def is_artful(loss: Loss) -> bool:
    """Big type can lose this much to a crop or a subject and still be read."""
    return loss.share <= 0.36 and loss.glyphs_gone <= 0.17


def contrast_limits(scene: Scene, text: Lettering) -> tuple[float, float]:
    """Under the first is an error; under the second, which is WCAG's AA level, a warning."""
    bold = min(run.style.weight for run in text.runs) >= 600
    large = text.size >= max(24, 0.036 * scene.short_side) * (0.78 if bold else 1)
    return (2.5, AA_LARGE) if scene.is_display(text) else (AA_LARGE, AA_LARGE if large else AA)


def legibility(scene: Scene, text: Lettering) -> Iterator[Finding]:
    reading, layer = read(scene, text), text.layer.id
    cropped = scene.is_giant(text) and is_artful(reading.clipped) and reading.clipped.worst_glyph < 0.65
    if is_harmed(reading.clipped) and not cropped:
        yield Finding("clipped", "error", layer, f"{amount(reading.clipped)} is cut off", tuple(unclipping(text)))
    behind_subject = reading.cover_is_cut_out and scene.is_display(text) and is_artful(reading.covered)
    grazed = scene.is_giant(text) and reading.covered.worst_glyph < 0.4 and reading.covered.share < 0.15
    if is_harmed(reading.covered) and reading.cover and not (behind_subject or grazed):
        cover = scene.items[scene.order_of[reading.cover]]
        away = remedies.moves(text.here, remedies.clear_of(text.ink, cover.bounds, text.size * 0.3))
        raised = [
            ("reorder_layer", {"layer": one.layer.id, "to": "front"}) for one in (text.here, *text.here.ancestors)
        ]
        message = f"{cover.layer.name!r} hides {amount(reading.covered)}"
        message += " or more" if reading.is_buried and reading.covered.share < 0.995 else ""
        yield Finding("covered", "error", layer, message, (*raised, *away))
    least, wanted = contrast_limits(scene, text)
    if reading.contrast < wanted and not is_backing(scene, text, reading):
        message = f"contrast is {int(reading.contrast * 10) / 10}:1 at its worst; it needs {wanted}:1"
        fixes = tuple(contrasting(text, reading, wanted))
        yield Finding("contrast", "error" if reading.contrast < least else "warning", layer, message, fixes)


def is_backing(scene: Scene, text: Lettering, reading: Reading) -> bool:
    """True of tone-on-tone giant type, and of a copy of a text that serves as its shadow."""
    if reading.contrast < 2 and scene.is_backdrop_type(text):
        return True
    return any(other.order > text.order and is_echo(text, other) for other in scene.texts_near(text))


def amount(loss: Loss) -> str:
    return f"{loss.share:.0%} of its ink" if loss.share >= 0.05 else f"{loss.worst_glyph:.0%} of a letter"


def unclipping(text: Lettering) -> Iterator[Fix]:
    for parent in reversed(text.here.ancestors):
        if isinstance(parent.layer, Frame) and parent.layer.clip:
            ink, box = text.ink_in(parent), parent.placed.box
            _, right, bottom, _ = (max(side, 2) for side in parent.layer.padding)
            width, height = max(box.width, ink.right + right), max(box.height, ink.bottom + bottom)
            yield remedies.resized(parent, width=width, height=height)
            yield from remedies.brought_inside(text, parent.bounds.grown(-2))
    if text.layer.masks:
        yield "remove_mask", {"layer": text.layer.id}


def contrasting(text: Lettering, reading: Reading, wanted: float) -> Iterator[Fix]:
    fill = text.layer.style.fill
    color = remedies.legible_color(fill if isinstance(fill, Color) else WHITE, reading.backdrop, max(AA, wanted) + 0.1)
    for here in (text.here, *text.here.ancestors):
        if here.layer.opacity < 1:
            yield "set_opacity", {"layer": here.layer.id, "opacity": 1}
    if text.layer.blend != "normal":
        yield "set_blend_mode", {"layer": text.layer.id, "mode": "normal"}
    if remedies.least_contrast(color, reading.backdrop) >= wanted:
        yield remedies.restyled(text, color=color.hex)
    for span in text.layer.spans:
        own = span.style.fill
        if isinstance(own, Color) and remedies.least_contrast(own, reading.backdrop) < wanted:
            better = remedies.legible_color(own, reading.backdrop, AA + 0.1).hex
            yield (
                "format_span",
                {"layer": text.layer.id, "match": text.layer.text[span.start : span.end][:80], "color": better},
            )
            yield "set_fill", {"layer": text.layer.id, "fill": color.hex}
            break
    plate = BLACK if not isinstance(fill, Color) or fill.luminance > MIDDLE_GREY else WHITE
    yield "highlight_text", {"layer": text.layer.id, "color": plate.hex + "d9"}
    yield "add_outline", {"layer": text.layer.id, "paint": plate.hex, "width": round(text.block.size * 0.08, 1)}
    yield "reorder_layer", {"layer": text.layer.id, "to": "front"}
