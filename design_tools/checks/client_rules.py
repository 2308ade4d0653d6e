"""Where a design breaks the rules of its client, or the user's own."""

import re
from collections.abc import Iterator
from typing import Any, cast

from design_tools.checks.brand import keeps_own_look, logos_on, stray_colors
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.remedies import content_box, moves, restyled
from design_tools.checks.scene import Scene
from design_tools.clients.rules import Check, Rule
from design_tools.clients.wording import plain
from design_tools.document import tree
from design_tools.document.color import Color, parse_color
from design_tools.document.document import Document, Page
from design_tools.document.harmony import difference
from design_tools.document.layers import Frame, Shape, Text
from design_tools.document.paint import Gradient, Mesh
from design_tools.document.styles import BrandKit
from design_tools.document.units import parse_offset
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage
from design_tools.text.fonts import font_named

ALIKE = 10  # a colour this near a banned one is the same to the eye
ONE_OF_A_KIND = ("fonts", "align", "colors", "no_gradients", "logo_corner", "logo_min_width", "logo_max_width")
Breach = tuple[str, OnPage | None, str, list[Fix]]  # its kind, its layer, what is wrong, and what may mend it


def rule_findings(doc: Document, page: Page, rules: list[Rule]) -> Iterator[Finding]:
    scene = Scene(doc, lay_out(doc, page))
    for rule, check in standing(rules):
        for test in (typography, colors, logo_place, wording):
            for kind, here, message, fixes in test(scene, check):
                said = f"{message}; the rule: {rule.text}"
                yield Finding(f"rule-{kind}", "error", here and here.layer.id, said, tuple(fixes), page.id)


def standing(rules: list[Rule]) -> Iterator[tuple[Rule, Check]]:
    """Where two rules decide the same thing, the later does."""
    decided = set[tuple[str, str | None]]()
    for rule in reversed(rules):
        scope = {key: rule.check.get("only") if key in ("fonts", "align") else None for key in rule.check}
        check: dict[str, Any] = {k: v for k, v in rule.check.items() if decided.isdisjoint({(k, scope[k]), (k, None)})}
        if "only" not in check and (taken := {part for key, part in decided if key in check}) - {None}:
            check["only"] = "body" if "headlines" in taken else "headlines"
        decided |= {(key, scope[key]) for key in check if key in ONE_OF_A_KIND}
        yield rule, cast(Check, check)


def is_styled(here: OnPage) -> bool:
    return not any(keeps_own_look(one.layer) for one in (*here.ancestors, here))


def typography(scene: Scene, check: Check) -> Iterator[Breach]:
    def family(font: str) -> str:
        return font_named(font.split(",")[0].strip("'\" "), scene.doc.fonts).family.casefold()

    if not check.keys() & {"fonts", "banned_fonts", "align"}:
        return
    texts = [text for text in scene.texts if is_styled(text.here)]
    allowed, banned = check.get("fonts", []), set(map(family, check.get("banned_fonts", [])))
    sizes = [text.size for text in scene.copy if is_styled(text.here)] or [0]
    for text in texts:
        is_largest = text.size >= 0.7 * max(sizes) and (text.size > 1.2 * min(sizes) or scene.is_display(text))
        part = "headlines" if text.layer.role == "headline" or (not text.layer.role and is_largest) else "body"
        if check.get("only", part) != part:
            continue
        for font in dict.fromkeys(run.style.font for run in text.layer.runs()):
            if family(font) in banned or (allowed and family(font) not in map(family, allowed)):
                yield "font", text.here, f"it is set in {font}", [restyled(text, font=one) for one in allowed]
        if (sides := check.get("align")) and (side := alignment(scene, text)) and side not in sides:
            room, ink = content_box(scene), text.ink
            left = min(left_edges(scene, text)[:-1], default=room.x)
            edges = {"left": left - ink.x, "right": room.right - ink.right, "center": room.center[0] - ink.center[0]}
            fixes = [restyled(text, align=one) for one in sides]
            fixes += (fix for one in sides if one in edges for fix in moves(scene, text.here, [(edges[one], 0)]))
            yield "align", text.here, f"it is aligned {side}", fixes


def alignment(scene: Scene, text: Lettering) -> str | None:
    """As a reader sees it. One line has no ragged edge, so its place counts too; a button's label has none."""
    own, ink, page = str(text.layer.paragraph.align), text.ink, scene.page.trim_box
    if own in ("start", "end"):
        own = "left" if (own == "start") != is_right_to_left(text.words) else "right"
    if len(text.block.lines) > 1:
        return own
    boxes = (here.bounds for here in scene.items[: text.order] if isinstance(here.layer, Shape | Frame))
    if any(
        box.contains(ink) and box.height < 4 * text.size and 0 < box.width - ink.width < 6 * text.size for box in boxes
    ):
        return None
    is_in_the_middle = abs(ink.center[0] - page.center[0]) < 0.01 * page.width
    is_flush = any(abs(edge - ink.x) < 0.15 * text.size for edge in left_edges(scene, text))
    if is_flush and own != "right" and not (own == "center" and is_in_the_middle):
        return "left"
    return "center" if is_in_the_middle and ink.width < 0.75 * page.width else own


def left_edges(scene: Scene, text: Lettering) -> list[float]:
    return [*(other.ink.x for other in scene.copy if other is not text and is_styled(other.here)), content_box(scene).x]


def is_right_to_left(words: str) -> bool:
    return bool(re.match(r"[\W\d]*[\u0590-\u08ff]", words))


def colors(scene: Scene, check: Check) -> Iterator[Breach]:
    if not check.keys() & {"colors", "banned_colors", "no_gradients"}:
        return
    allowed = BrandKit(name="", colors=tuple(map(parse_color, check.get("colors", []))))
    banned = [parse_color(one) for one in check.get("banned_colors", [])]
    own = (here for here in scene.items if not (here.ancestors and isinstance(here.ancestors[-1].layer, Text)))
    painted = [(None, scene.page.background), *((here, tree.alone(here.layer)) for here in own if is_styled(here))]
    for here, part in painted:
        subject, used = "it" if here else "the background", [one for one in tree.parts(part, Color) if one.alpha]
        wrong = stray_colors(part, allowed) + [one for one in used if any(difference(one, b) < ALIKE for b in banned)]
        if wrong:
            nearest = sorted(allowed.colors or scene.doc.swatches, key=lambda one: difference(one, wrong[0]))
            message = f"{subject} uses {', '.join(dict.fromkeys(one.hex for one in wrong[:4]))}"
            yield "color", here, message, [filled(here, one) for one in nearest[:3]]
        if check.get("no_gradients") and (*tree.parts(part, Gradient), *tree.parts(part, Mesh)):
            yield "gradient", here, f"{subject} has a gradient", [filled(here, one) for one in used[:3]]


def filled(here: OnPage | None, color: Color) -> Fix:
    if not here:
        return "set_background", {"fill": color.hex}
    return "set_fill", {"layer": here.layer.id, "fill": color.hex}


def logo_place(scene: Scene, check: Check) -> Iterator[Breach]:
    corner, logos, page = check.get("logo_corner"), logos_on(scene.items), scene.page
    if corner and not logos and page.id == scene.doc.pages[0].id:
        if not any(logos_on(list(lay_out(scene.doc, one).walk())) for one in scene.doc.pages):
            yield "logo-corner", None, "no layer is named logo or has that role", [("place_logo", {"at": corner})]
    elif corner and logos and not any(corner_of(logo, page) == corner for logo in logos):
        fix: Fix = "place_logo", {"layer": logos[0].layer.id, "at": corner}
        yield "logo-corner", logos[0], f"it is at the {corner_of(logos[0], page)}", [fix]

    def pixels(width: str) -> float:
        length = parse_offset(width, scene.doc.dpi)
        return length if isinstance(length, int | float) else length.value * page.width / 100

    least, most = pixels(check.get("logo_min_width", "0")), pixels(check.get("logo_max_width", "1000%"))
    for logo in logos if check.keys() & {"logo_min_width", "logo_max_width"} else ():
        if not least - 0.5 <= (width := logo.bounds.width) <= most + 0.5:
            wanted = round(least if width < least else most, 1)
            fix = "place_logo", {"layer": logo.layer.id, "width": wanted}
            yield "logo-size", logo, f"it is {width:.0f}px wide, and the limit is {wanted:g}px", [fix]


def corner_of(logo: OnPage, page: Page) -> str:
    """A wide logo's middle may be far from its corner, so the nearer edges decide."""

    def side(before: float, after: float, names: tuple[str, str, str]) -> str:
        return names[0] if 2 * before <= after else names[2] if 2 * after <= before else names[1]

    box, room = logo.bounds, page.trim_box.inset(page.safe_area)
    down = side(box.y - room.y, (room.bottom - box.bottom) / 2, ("top", "middle", "middle"))
    up = side(room.bottom - box.bottom, (box.y - room.y) / 2, ("bottom", "middle", "middle"))
    across = side(box.x - room.x, room.right - box.right, ("left", "centre", "right"))
    return f"{up if down == 'middle' else down} {across}"


def wording(scene: Scene, check: Check) -> Iterator[Breach]:
    for phrase in check.get("banned_words", []):
        for text in scene.texts:
            if is_styled(text.here) and says(text.wording, phrase):
                yield "banned-words", text.here, f"it says {phrase!r}", []
    # They may be on any page of a longer piece, but each other size is seen alone.
    page, pages = scene.page, scene.doc.pages
    if check.get("required_words") and (page.linked_to or page.id == pages[0].id):
        sheets = [page] if page.linked_to else [one for one in pages if not one.linked_to]
        texts = (text for one in sheets for text in Scene(scene.doc, lay_out(scene.doc, one)).texts)
        shown = " ".join(text.wording for text in texts if text.opacity)
        for phrase in check["required_words"]:
            if not says(shown, phrase):
                yield "required-words", None, f"{phrase!r} is missing", []


def says(text: str, phrase: str) -> bool:
    """Whole words, in scripts that have spaces."""
    wanted = plain(phrase)
    start, end = (r"\b" * bool(re.match(r"[0-9a-z\u0370-\u06ff]", letter)) for letter in (wanted[:1], wanted[-1:]))
    return bool(re.search(f"{start}{re.escape(wanted)}{end}", plain(text)))
