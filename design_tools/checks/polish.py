"""Warnings: what a designer would tidy before sending the work."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

from design_tools.checks import remedies
from design_tools.checks.box_index import nearest
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.scene import CROWD, Scene, is_printed
from design_tools.document.document import Document, Page
from design_tools.document.layers import Frame, Group, Image, Shape
from design_tools.layout.placed import OnPage
from design_tools.text.block import GlyphRun

MOST_FAMILIES = 3


def smallest_size(doc: Document, page: Page) -> float:
    """The least type size that can be read. A big sheet is seen from afar, and a big picture shrunk to a phone."""
    if is_printed(doc, page):
        return max(6 * doc.dpi / 72, math.sqrt(page.width * page.height) / 150)
    return max(10, min(page.width, math.sqrt(page.width * page.height)) / 64)


def small_type(scene: Scene, text: Lettering) -> Iterator[Finding]:
    least = smallest_size(scene.doc, scene.page) * (0.8 if text.layer.role == "legal" else 1)
    if any(one.layer.role == "logo" for one in (text.here, *text.here.ancestors)) or is_detail(scene, text):
        return
    scale, layer = text.here.matrix.scale, text.layer.id
    size, found, subject = math.ceil(least / scale), text.size, ""
    fixes: tuple[Fix, ...] = remedies.restyled(text, size=size), ("fit_text", {"layer": layer, "min_size": size})
    if found >= least - 0.05 and (part := smallest_words(text)):
        words, found = part.text.strip()[:80], part.size * scale
        subject, fixes = f"{words[:30]!r} at ", (("format_span", {"layer": layer, "match": words, "size": size}),)
    if found < least - 0.05:
        unit, per_pixel = ("pt", 72 / scene.doc.dpi) if scene.printed else ("px", 1)
        message = f"{found * per_pixel:.3g}{unit} is too small here; use at least {least * per_pixel:.3g}{unit}"
        yield Finding("small-type", "warning", layer, subject + message, fixes)


def is_detail(scene: Scene, text: Lettering) -> bool:
    """True of a figure or two on something drawn, such as a dial, a key or a playing card."""
    if (
        len(text.words.strip()) > 2
        or text.layer.role
        or any(getattr(p.layer, "recipe", "") for p in text.here.ancestors)
    ):
        return False
    drawings = (
        p for p in text.here.ancestors if isinstance(p.layer, Group) and p.bounds.area < scene.page.trim_box.area / 2
    )
    return any(sum(not part.text for part in drawing.placed.children) > 2 for drawing in drawings)


def smallest_words(text: Lettering) -> GlyphRun | None:
    """Superscripts and lone signs are small by custom, down to half the size of their text."""

    def is_read(run: GlyphRun) -> bool:
        letters = sum(map(str.isalnum, run.text))
        is_customary = (run.style.baseline_shift or letters < 3) and run.size >= 0.5 * text.block.size
        return bool(letters) and not is_customary

    return min(filter(is_read, text.runs), key=lambda run: run.size, default=None)


def margins(scene: Scene, text: Lettering) -> Iterator[Finding]:
    page, room, ink = scene.page, remedies.content_box(scene), text.ink
    slack = max(1, 0.12 * text.size)  # italics and round letters overhang their box
    if room.grown(slack).contains(ink) or not page.trim_box.contains(ink):
        return
    unsafe = not page.trim_box.inset(page.safe_area).grown(slack).contains(ink)
    if not unsafe and (scene.is_giant(text) or is_running_head(scene, text)):
        return
    beyond = max(room.x - ink.x, room.y - ink.y, ink.right - room.right, ink.bottom - room.bottom)
    rule, where = ("safe-area", "outside the safe area") if unsafe else ("margin", "into the margin")
    fixes = tuple(remedies.brought_inside(scene, text, room))
    yield Finding(rule, "warning", text.layer.id, f"reaches {beyond:.0f}px {where}", fixes)


def is_running_head(scene: Scene, text: Lettering) -> bool:
    """Folios and running heads come from a master, and belong in the margin."""
    clear = scene.page.trim_box.grown(-0.02 * min(scene.page.width, scene.page.height)).contains(text.ink)
    return clear and (*text.here.ancestors, text.here)[0].layer.id not in scene.page.keys


def widow(scene: Scene, text: Lettering) -> Iterator[Finding]:
    for above, last in itertools.pairwise(text.block.lines):
        lone = last.ends_paragraph and not above.ends_paragraph and len(last.text.split()) == 1
        if lone and len(above.text.split()) >= 3 and last.box.width < 0.2 * above.box.width:
            width = text.here.placed.box.width
            fixes = [("format_paragraph", {"layer": text.layer.id, "balance": True})]
            fixes += [remedies.resized(text.here, width=width * share) for share in (0.95, 0.9, 0.8, 1.06)]
            message = f"{last.text.strip()[:30]!r} is alone on the last line"
            yield Finding("widow", "warning", text.layer.id, message, tuple(fixes))
            return


def alignment(scene: Scene) -> Iterator[Finding]:
    """A text that is almost, but not quite, in line with its neighbours."""
    loose = [t for t in scene.copy[:300] if t.is_upright and not is_arranged(t.here) and t.order not in scene.faces]
    texts = [(text, *edge_of(text)) for text in loose if not is_detail(scene, text)]
    if not texts:
        return
    blocks = [here for here in scene.items if isinstance(here.layer, Shape | Image | Frame) and not here.ancestors]
    boxes = [(here.bounds, here.layer.name) for here in blocks[:300] if is_sizeable(scene, here)]
    near = max(3, 0.008 * scene.short_side)
    locked_up = cache(lambda order: is_locked_up(scene, scene.text_at[order]))
    for text, share, own in texts:
        lines = [
            (at, other.layer.name, other.order) for other, side, at in texts if side == share and other is not text
        ]
        lines += [(box.x + share * box.width, name, -1) for box, name in boxes]
        lines += [(scene.page.width / 2, "the page", -1)] * (share == 0.5)
        # Big type is often nudged so that its ink, and not its box, is in line.
        if any(min(abs(at - own), abs(at - text.ink.x - share * text.ink.width)) < 0.75 for at, _, _ in lines):
            continue
        misses = [(at, name, order) for at, name, order in lines if abs(at - own) <= near]
        if not misses or any(abs(at - own) <= optical(text, scene.text_at.get(order)) for at, _, order in misses):
            continue
        if locked_up(text.order):
            continue
        misses = [miss for miss in misses if miss[2] < 0 or not locked_up(miss[2])]
        votes = Counter(round(at) for at, _, _ in misses)
        # Of two lone texts, the upper layer is the one asked to move.
        misses = [miss for miss in misses if votes[round(miss[0])] > 1 or miss[2] < text.order]
        if misses:
            at, name, _ = max(misses, key=lambda miss: votes[round(miss[0])])
            message = f"{abs(at - own):.1f}px out of line with {name!r}"
            yield Finding("alignment", "warning", text.layer.id, message, (remedies.moved(text.here, at - own, 0),))


def optical(text: Lettering, other: Lettering | None) -> float:
    """How far a designer would nudge a text so that it looks in line. Type that is set alike needs no nudge."""
    if other and other.layer.style.font == text.layer.style.font and abs(other.size - text.size) < 0.1 * text.size:
        return max(0, 0.05 * text.size - 1)
    pair = (text, other or text)  # tracking leaves a space after the last letter, which is made up for too
    return max(4, *(one.size * (0.12 + max(0, one.layer.style.letter_spacing)) for one in pair))


def is_locked_up(scene: Scene, text: Lettering) -> bool:
    """True of a word that takes its place from a word beside it."""
    orders = nearest(scene.inks.touching(text.ink.grown(2 * text.size)), text.order, CROWD)
    others = (scene.text_at[order] for order in orders if order != text.order)
    return any(text.is_beside(other) and (other.ink.x < text.ink.x or edge_of(text)[0]) for other in others)


def is_sizeable(scene: Scene, here: OnPage) -> bool:
    return here.bounds.width > 0.15 * scene.short_side and getattr(here.layer, "form", "rectangle") == "rectangle"


def is_arranged(here: OnPage) -> bool:
    frames = [parent.layer for parent in here.ancestors if isinstance(parent.layer, Frame)]
    return bool(here.layer.anchor) or any(frame.flow or frame.recipe for frame in frames)


def edge_of(text: Lettering) -> tuple[float, float]:
    """The side that a text is set from, as a share of its width, and where that is."""
    share, box = {"center": 0.5, "right": 1.0}.get(text.layer.paragraph.align, 0.0), text.here.bounds
    return share, box.x + share * box.width


def fonts(scene: Scene) -> Iterator[Finding]:
    texts = [t for t in scene.copy if not any(one.layer.role == "logo" for one in (t.here, *t.here.ancestors))]
    used = Counter[str]()
    for text in texts:
        for run in text.runs:
            # A family for another script is a necessity, not a choice.
            used[run.style.font] += sum(character.isascii() and character.isalpha() for character in run.text)
    families = [family for family, letters in used.most_common() if letters]
    if len(families) > MOST_FAMILIES:
        rarest = next(text for text in texts if any(run.style.font == families[-1] for run in text.runs))
        fix = "replace_font", {"old": families[-1], "new": families[0]}
        message = f"{len(families)} font families ({', '.join(families[:6])}); keep to {MOST_FAMILIES}"
        yield Finding("fonts", "warning", rarest.layer.id, message, (fix,))


def hierarchy(scene: Scene) -> Iterator[Finding]:
    """Only for a page that is one message. Pages of running text, lists and tables need no headline."""
    faces = (text for text in scene.copy if text.order not in scene.faces)
    texts = [t for t in faces if not any(getattr(parent.layer, "recipe", "") for parent in t.here.ancestors)]
    if not 3 <= len(texts) <= 12 or sum(len(text.words) for text in texts) > 600:
        return
    named = [text for text in texts if text.layer.role == "headline" or text.layer.name in ("headline", "title")]
    top = max(named or texts, key=lambda text: text.size)
    sizes = sorted(text.size for text in texts if text is not top)
    typical = sizes[(len(sizes) - 1) // 2]
    bolder = all(top.layer.style.weight >= text.layer.style.weight + 200 for text in texts if text is not top)
    if top.size < typical * (1.1 if bolder else 1.25):
        message = f"the leading text is only {top.size / typical:.2f} times the size of the rest; aim for 1.5 or more"
        sizes = [math.ceil(typical * times / top.here.matrix.scale) for times in (2, 1.6, 1.3)]
        fixes = tuple(remedies.restyled(top, size=size) for size in sizes)
        yield Finding("hierarchy", "warning", top.layer.id, message, fixes)
