"""Artwork that crosses or grazes a text, as against artwork that the text is meant to be on, in or behind."""

from collections.abc import Iterator

from design_tools.checks import remedies
from design_tools.checks.contact import Contact, contacts, is_suspect
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.legibility import is_strike
from design_tools.checks.lettering import Lettering
from design_tools.checks.naming import called
from design_tools.checks.probe import Probe, read
from design_tools.checks.scene import Scene
from design_tools.checks.stacking import bearing_on
from design_tools.document.effects import OutlineEffect
from design_tools.document.luminance import AA, AA_LARGE
from design_tools.layout.placed import OnPage
from design_tools.render.cache import remembered


def artwork(scene: Scene, text: Lettering) -> Iterator[Finding]:
    if not read(scene, text).on_edges:
        return
    area = text.ink.grown((text.rim + 0.3) * text.size).overlap(scene.page.trim_box)
    orders = bearing_on(scene, text, area)
    if not (area.area and (suspects := [order for order in orders if is_suspect(scene.items[order], area)])):
        return
    key = "contacts", text.layer.id, scene.signature(orders)
    for met in remembered(key, lambda: contacts(Probe(scene, text, area, orders, fine=True), suspects), lambda _: 0):
        art = scene.items[scene.order_of[met.layer]]
        if is_one_mark(text, art) or (is_marking(text, art, met) if met.is_line else is_meant(scene, text, art, met)):
            continue
        if not met.is_above and is_outlined(scene, text):
            continue
        where, fixes = f"at {met.at[0]:.0f},{met.at[1]:.0f}", tuple(clearing(scene, text, met))
        if met.is_line and met.worst_glyph > 0.02:
            yield Finding("crossed", "warning", text.layer.id, f"{called(art)} runs through its letters {where}", fixes)
        else:
            verb = "reaches the edge of" if met.share > 0.5 else "touches"
            yield Finding("touching", "warning", text.layer.id, f"it {verb} {called(art)} {where}", fixes)
        return


def is_one_mark(text: Lettering, art: OnPage) -> bool:
    """True of the parts of a logo, and of what one tool has laid out, such as a chart."""
    shared = (one.layer for one, other in zip(text.here.ancestors, art.ancestors, strict=False) if one is other)
    return any(layer.role == "logo" or getattr(layer, "recipe", "") for layer in shared)


def is_marking(text: Lettering, line: OnPage, met: Contact) -> bool:
    """True of an underline that descenders cross, and of the stroke through an old price."""
    box = line.bounds
    if is_strike(text, line):
        return True
    if not text.ink.grown(text.size).contains(box) or box.width < box.height:
        return False
    last = text.block.lines[-1]
    _, baseline = text.here.matrix.point(last.box.center[0], last.baseline)
    return met.span.y > baseline + 0.02 * text.size if text.is_upright else met.share < 0.03


def is_meant(scene: Scene, text: Lettering, art: OnPage, met: Contact) -> bool:
    """A designer overlaps boldly or not at all. It is the slight overlap that looks like an accident."""
    is_display = scene.is_display(text)
    if met.is_above:
        return is_display and met.worst_glyph >= 0.12  # behind a subject; `covered` judges how much is lost
    is_swash = text.ink.grown(0.8 * text.size).contains(art.bounds) and art.bounds.width > 1.5 * text.size
    if is_swash and 0.1 < met.share < 0.9 and met.contrast >= AA_LARGE:
        return True  # a highlighter's stroke
    if not is_display:
        return False
    return 0.2 <= met.share <= 0.8 or (met.worst_glyph > 0.35 and met.contrast >= AA)


def is_outlined(scene: Scene, text: Lettering) -> bool:
    """An outline is how type is kept clear of whatever it lies on."""
    traced = any(isinstance(effect, OutlineEffect) for effect in text.layer.effects)
    return traced or any(one.rim >= 0.025 for one in (text, *scene.copies_of(text)))


def clearing(scene: Scene, text: Lettering, met: Contact) -> Iterator[Fix]:
    """A step up or down, or slightly smaller type. A step sideways would take it out of line with its neighbours."""
    gap = (text.rim + 0.25) * text.size
    steps = [step for step in remedies.clear_of(text.ink, met.span, gap)[:2] if abs(step[1]) <= 0.8 * text.size]
    yield from remedies.moves(scene, text.here, steps)
    yield from (remedies.shrunk(text, share) for share in (0.93, 0.85))
