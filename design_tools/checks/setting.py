"""Text that does not fit where it is put, or is not what was meant."""

import re
from collections.abc import Iterator

import numpy as np

from design_tools.checks import remedies
from design_tools.checks.box_index import nearest
from design_tools.checks.findings import Finding
from design_tools.checks.legibility import amount, is_artful
from design_tools.checks.lettering import Lettering
from design_tools.checks.measures import loss_of
from design_tools.checks.naming import called
from design_tools.checks.scene import CROWD, Scene
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Shape
from design_tools.layout.overflow import overflow_of
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage

PLACEHOLDER = re.compile(
    r"\{\{[^{}]{0,80}\}\}|\blorem ipsum\b|\b(?:your|insert|add) (?:text|title|headline|logo|name|copy) here\b"
    r"|\b(?:text|title|headline|copy) goes here\b|\[(?:insert|your|todo|tbd|placeholder)\b[^\]]{0,60}\]"
    r"|\[(?:(?:company|client|business|event|brand) )?(?:name|date|time|address|phone|email|website|price|venue|url)\]",
    re.IGNORECASE,
)


def content(scene: Scene, text: Lettering) -> Iterator[Finding]:
    if missing := text.block.missing:
        codes = ", ".join(f"U+{ord(character):04X}" for character in missing[:6])
        rest = text.layer.text.translate(dict.fromkeys(map(ord, missing)))
        # Dropping a stray symbol is a fix; dropping letters would change the words.
        stray = len(rest) < 300 and rest.strip() and not any(character.isalnum() for character in missing)
        fixes = (("set_text", {"layer": text.layer.id, "text": rest}),) if stray else ()
        yield Finding("missing-glyphs", "error", text.layer.id, f"no font has {codes}; see add_font", fixes)
    if found := PLACEHOLDER.search(text.words):
        yield Finding("placeholder", "error", text.layer.id, f"{found[0]!r} is not filled in")


def overflow(scene: Scene, text: Lettering) -> Iterator[Finding]:
    block, box = text.block, text.here.placed.box
    if block.overflow and not block.overset and not fits_by_ink(text):
        sides = {"width": block.width + 1} if block.width > box.width + 0.5 else {"height": block.height + 1}
        fixes = [remedies.resized(text.here, **sides), *(remedies.shrunk(text, s) for s in (0.9, 0.8, 0.7, 0.55, 0.4))]
        yield Finding("overflow", "error", text.layer.id, overflow_of(text.here.placed), tuple(fixes))
    elif plate := plate_of(scene, text):
        ink, room = text.ink_in(plate), plate.placed.box
        beyond = max(-ink.x, -ink.y, ink.right - room.right, ink.bottom - room.bottom)
        if beyond > 0.1 * block.size:
            pad = max(0.5 * block.size, min(ink.x, block.size))
            grown = {"width": max(room.width, ink.right + pad), "height": max(room.height, ink.bottom + pad / 2)}
            fixes = [
                remedies.resized(plate, **grown),
                *remedies.brought_inside(scene, text, plate.bounds.grown(-pad / 2)),
            ]
            message = f"runs {beyond:.0f}px out of {called(plate)}"
            yield Finding("overflow", "error", text.layer.id, message, tuple(fixes))


def lost_endings(scene: Scene) -> Iterator[Finding]:
    """A rule for the page, since a thread's last frame may be too small to show any text."""
    for here in scene.items:
        if here.placed.text and here.placed.text.overset:
            taller = (remedies.resized(here, height=here.placed.box.height * times) for times in (1.1, 1.5, 2))
            fixes = remedies.more_pages(here), *taller
            yield Finding("overflow", "error", here.layer.id, overflow_of(here.placed), fixes)


def fits_by_ink(text: Lettering) -> bool:
    """Only empty leading sticks out. Threads, paths and line limits lose words without any ink showing it."""
    flow, box = text.layer.flow, text.here.placed.box
    if flow.story or flow.track or flow.max_lines or text.block.part:
        return False
    return box.grown(0.15 * text.block.size).contains(text.ink_in(text.here))


def plate_of(scene: Scene, text: Lettering) -> OnPage | None:
    """The card or button that a text belongs on: its filled frame, or the box that most of it lies on."""
    for parent in reversed(text.here.ancestors):
        if isinstance(parent.layer, Frame) and (parent.layer.fill or parent.layer.stroke) and not parent.layer.clip:
            loose = text.layer.item and text.layer.item.absolute
            deliberate = loose and parent.bounds.overlap(text.ink).area < 0.5 * text.ink.area  # a caption, or a tag
            return None if deliberate or scene.is_giant(text) else parent
    if scene.is_display(text) and scene.is_giant(text):
        return None
    for order in reversed(nearest(scene.index(plate_box).touching(text.ink), text.order, 2 * CROWD)):
        here, ink = scene.items[order], text.ink
        layer, box = here.layer, here.bounds
        if order < text.order:
            if box.contains(ink):
                return None
            holds = box.y < ink.y - 0.15 * text.size and ink.bottom + 0.15 * text.size < box.bottom
            is_button = holds and box.height < ink.height + 3 * text.size and layer.role != "decoration"
            if is_button and box.overlap(ink).area > 0.55 * ink.area and not scene.is_display(text):
                return here
    return None


def plate_box(here: OnPage) -> Box | None:
    layer = here.layer
    return here.bounds if isinstance(layer, Shape) and layer.form == "rectangle" and layer.opacity > 0.8 else None


def runs_on(scene: Scene, text: Lettering) -> bool:
    """True of big type that carries on across the edge onto the next page, as in a carousel."""
    pages, width, ink = scene.doc.pages, scene.page.width, text.ink
    if not (scene.is_display(text) and 0 <= ink.y <= ink.bottom <= scene.page.height):
        return False
    scene.depends_on_neighbours = True
    at = next((index for index, page in enumerate(pages) if page.id == scene.page.id), -2)
    if not 0 <= at + (step := 1 if ink.right > width else -1) < len(pages):
        return False
    beside = Scene(scene.doc, lay_out(scene.doc, pages[at + step]))
    return any(other.words == text.words and abs(other.ink.x + step * width - text.ink.x) < 1 for other in beside.texts)


def off_page(scene: Scene, text: Lettering) -> Iterator[Finding]:
    trim, ink = scene.page.trim_box, text.ink
    if trim.grown(0.02 * text.size).contains(ink) or runs_on(scene, text):
        return
    region, scale = text.window(ink)
    labels = text.labels(region, scale)
    rows, columns = np.nonzero(labels)
    x, y = region.x + (columns + 0.5) / scale, region.y + (rows + 0.5) / scale
    loss = loss_of(labels[rows, columns], (x < 0) | (y < 0) | (x > trim.right) | (y > trim.bottom))
    if rows.size and (not loss.share or (scene.is_giant(text) and is_artful(loss) and loss.worst_glyph < 0.6)):
        return
    beyond = max(-ink.x, -ink.y, ink.right - trim.right, ink.bottom - trim.bottom)
    fixes = (
        *remedies.brought_inside(scene, text, remedies.content_box(scene)),
        *remedies.brought_inside(scene, text, trim),
    )
    message = f"runs {beyond:.0f}px off the page" + (f", which loses {amount(loss)}" if loss.share else "")
    yield Finding("off-page", "error", text.layer.id, message, fixes)
