"""Telling a designer what is too alike. Of other documents it says no more than in which aspects."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from design_tools.context import Context
from design_tools.directions.choosing import Option, options_of
from design_tools.directions.features import features_of
from design_tools.directions.likeness import ASPECTS, TOO_ALIKE, Aspect, Design, likeness
from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out

RECENT, TWIN, HABIT = 12, 3, 3
REMEDIES: dict[Aspect, str] = {
    "idea": "start one from another subject or metaphor, and draw it afresh",
    "layout": "rebuild one: move the text, and change what is largest",
    "type": "give one a headline of another kind (serif, sans, display, script) or case",
    "colour": "give one another ground and another accent",
}


class Earlier(NamedTuple):
    designs: list[Design]
    private: bool


class Comparison(NamedTuple):
    scores: dict[str, dict[Aspect, float]]
    too_alike: list[str]
    local: list[str]  # what only private work brings to light


def compared(
    ctx: Context, doc: Document, options: list[Option], shared: Sequence[Aspect] | None, remedies: bool = True
) -> Comparison:
    free = [aspect for aspect in ASPECTS if aspect not in (fixed_by_brand(doc) if shared is None else shared)]
    designs = [Design(features_of(lay_out(doc, option.page)), option.idea) for option in options]
    scores, lines = {}, []
    for (one, a), (other, b) in combinations(zip(options, designs, strict=True), 2):
        found = scores[one.letter + other.letter] = {key: round(value, 2) for key, value in likeness(a, b).items()}
        pair = f"{one.label} and {other.label}"
        if alike := [key for key in free if found[key] >= TOO_ALIKE]:
            remedy = ": " + "; ".join(REMEDIES[key] for key in alike)
            lines.append(f"{pair} are alike in {', '.join(alike)}" + remedy * remedies)
    recent, local = list(recent_work(ctx, {option.page.id for option in options})), list[str]()
    for option, design in zip(options, designs, strict=True):
        sendable = repeated(design, [earlier for earlier in recent if not earlier.private], free)
        unsendable = [aspect for aspect in repeated(design, recent, free) if aspect not in sendable]
        for said, aspects in ((lines, sendable), (local, unsendable)):
            said += [f"{option.label} repeats recent work in {', '.join(aspects)}"] * bool(aspects)
    return Comparison(scores, lines, local)


def fixed_by_brand(doc: Document) -> list[Aspect]:
    kit = doc.brand
    given: dict[Aspect, object] = {"colour": kit and kit.colors, "type": kit and (kit.heading_font or kit.body_font)}
    return [aspect for aspect, is_fixed in given.items() if is_fixed]


def recent_work(ctx: Context, own_pages: set[str]) -> Iterator[Earlier]:
    """Read past the call's drafts, since drafting a private document would make this episode private. Copies and
    picks keep their pages' ids, so each design counts once, and never against itself."""
    seen = set(own_pages)
    for number, key in enumerate([key for key in ctx.store.ids() if key != ctx.current][:RECENT]):
        ctx.progress(number, RECENT)
        with contextlib.suppress(DesignError, OSError):  # another document's lost picture is no fault of this one
            doc = ctx.store.load(ctx.store.head(key))
            pages = [(one.page, one.idea) for one in options_of(doc)] or [(doc.pages[0], "")]
            pages = [(page, idea) for page, idea in pages if page.children and page.id not in seen]
            seen |= {page.id for page, _ in pages}
            if pages:
                yield Earlier([Design(features_of(lay_out(doc, page)), idea) for page, idea in pages], doc.private)


def repeated(design: Design, recent: list[Earlier], free: list[Aspect]) -> list[Aspect]:
    """The aspects in which it is one earlier design's twin, or follows a habit of half of the documents."""
    matches = [
        [{key for key, value in likeness(design, other).items() if value >= TOO_ALIKE} & {*free} for other in designs]
        for designs, _ in recent
    ]
    twins = {key for doc in matches for alike in doc if len(alike) >= min(TWIN, len(free)) for key in alike}
    counts = {key: sum(any(key in alike for alike in doc) for doc in matches) for key in free}
    return [key for key in free if key in twins or counts[key] >= max(HABIT, len(recent) / 2)]
