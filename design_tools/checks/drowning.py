"""Letters that lose their shapes to their own stroke, shadow or glow."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.measures import Marked, lab_of, luminance, ratio
from design_tools.checks.probe import Probe, outline_of, read
from design_tools.checks.scene import Scene
from design_tools.checks.stacking import bearing_on
from design_tools.document.effects import DropShadow, LongShadow, OuterGlow, OutlineEffect
from design_tools.document.geometry import Box
from design_tools.document.layers import Text
from design_tools.layout.placed import OnPage
from design_tools.render.cache import remembered

SPREADING = {DropShadow: "drop_shadow", LongShadow: "long_shadow", OuterGlow: "outer_glow", OutlineEffect: "outline"}
ALIKE = 20  # in Lab
SURROUND = 0.14  # in ems
SAMPLE = 12  # ems of a long text stand for the rest


class Flood(NamedTuple):
    eaten: float = 0  # the share of the fill that the stroke paints over
    clogged: float = 0  # the share of the space in and between letters that has taken their colour
    doubled: float = 0  # their colour beyond them and their stroke, as a share of their ink
    contrast: float = 21  # of the letters' bodies, as drawn, with the backdrop


def drowning(scene: Scene, text: Lettering) -> Iterator[Finding]:
    stroke = next((run.style.stroke for run in text.runs if run.style.stroke and run.style.fill), None)
    treated = [one for one in owners(text) if one.layer.filters or any(type(e) in SPREADING for e in one.layer.effects)]
    copies = scene.copies_of(text)
    if not (stroke or treated or copies) or read(scene, text).is_buried:
        return
    first, side = text.boxes[0], SAMPLE * text.size
    sample = text.ink.overlap(Box(first.x - side / 2, first.y - side / 2, 1.5 * side, side))
    if not (area := sample.grown(SURROUND * text.size).overlap(scene.page.bleed_box)).area:
        return
    orders = [order for order in bearing_on(scene, text, area) if order <= text.order]
    key = "flood", text.layer.id, area, scene.signature(orders)
    flood = remembered(key, lambda: flood_in(Probe(scene, text, area, orders, fine=True)), lambda _: 0)
    thinner: list[Fix] = [
        ("set_stroke", {"layer": text.layer.id, "width": round(share * text.block.size, 1)})
        for share in (0.04, 0.015)
        if stroke and share * text.block.size < stroke.width
    ]
    if flood.eaten > 0.7:
        is_lost = flood.contrast < 2 or flood.clogged > 0.6
        message = f"its stroke paints over {flood.eaten:.0%} of the letters; thin it, or paint it behind the fill"
        yield Finding("drowned", "error" if is_lost else "warning", text.layer.id, message, tuple(thinner))
    elif flood.clogged > 0.6 or flood.doubled > 0.4:
        effects = [(one, SPREADING[type(e)]) for one in treated for e in one.layer.effects if type(e) in SPREADING]
        causes = [f"its {name.replace('_', ' ')}" for _, name in effects] + ["its stroke"] * bool(stroke)
        causes += [f"its copy {copy.layer.name!r}" for copy in copies[:1]]
        removals = [("remove_effect", {"layer": one.layer.id, "effect": name}) for one, name in effects]
        harm = f"fills {flood.clogged:.0%} of the space in and between them" if flood.clogged > 0.6 else "doubles them"
        message = f"{' or '.join(causes) or 'its filter'} has the letters' own colour, and {harm}"
        is_lost = flood.clogged > 0.8 or (flood.doubled > 0.55 and not scene.is_display(text))
        yield Finding("drowned", "error" if is_lost else "warning", text.layer.id, message, (*thinner, *removals))


def owners(text: Lettering) -> Iterator[OnPage]:
    """The layers whose effects follow the shapes of these letters."""
    yield text.here
    for parent in reversed(text.here.ancestors):
        if getattr(parent.layer, "fill", None) or not all(isinstance(c.layer, Text) for c in parent.placed.children):
            return
        yield parent


def flood_in(probe: Probe) -> Flood:
    import cv2

    text, shape = probe.text, probe.labels.shape
    if not probe.inked.size:
        return Flood()

    def fattened(ems: float) -> Marked:
        return np.asarray(text.labels(probe.region, probe.scale, ems).ravel() > 0)

    em, ink = probe.em, probe.labels.ravel() > 0
    drawn, behind = probe.render(text.here.placed), probe.backdrop(copies=False)
    seen = lab_of(drawn)
    change = np.linalg.norm(seen - lab_of(behind), axis=1)
    strength = float(np.median(change[ink]))
    own = np.median(seen[ink & (change >= strength)], axis=0)  # the smoothed edges of thin strokes are paler
    flooded = (np.linalg.norm(seen - own, axis=1) < max(ALIKE, 0.3 * strength)) & (change > ALIKE)
    contrast = float(np.median(ratio(luminance(drawn[ink]), luminance(behind[ink]))))
    strokes = [(run.style.stroke, run.size) for run in text.runs if run.style.stroke and run.style.fill]
    eaten = 0.0
    if any(not stroke.behind_fill and stroke.align != "outside" for stroke, _ in strokes):
        fill = lab_of(probe.render(probe.slabs(lambda run: run.style.fill, effects=())))[ink]
        edge = lab_of(probe.render(probe.slabs(outline_of, effects=())))
        from_fill, from_edge = (np.linalg.norm(seen[ink] - paint, axis=1) for paint in (fill, edge[ink]))
        eaten = float((from_fill > from_edge + ALIKE / 2).mean())
    smoothed = fattened(0.6 / em)
    rim = fattened(1.8 / em) & ~smoothed
    if not rim.any() or flooded[rim].mean() < 0.04 or ((change > ALIKE) & ~flooded)[rim].mean() > 0.7:
        return Flood(eaten, contrast=contrast)  # an edge of another colour keeps the shapes
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(0.15 * em) * 2 + 1,) * 2)
    closed = cv2.morphologyEx(ink.reshape(shape).astype(np.uint8), cv2.MORPH_CLOSE, disc, borderValue=0).ravel()
    gaps = (closed > 0) & ~smoothed
    clogged = float(flooded[gaps].mean()) if gaps.sum() > 0.05 * ink.sum() else 0
    beyond = fattened(SURROUND + text.rim) & ~fattened(text.rim + 0.6 / em)
    return Flood(eaten, clogged, float(flooded[beyond].sum() / ink.sum()), contrast)
