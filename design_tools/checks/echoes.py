"""Copies of a text that serve as its shadow, outline or depth, and are not read themselves."""

from collections.abc import Hashable, Sequence

import numpy as np

from design_tools.checks.lettering import Lettering
from design_tools.checks.measures import Marked
from design_tools.layout.placed import OnPage

FARTHEST = 0.18  # in ems, from one copy to the next
COMPARED = 8


def offset(text: Lettering, other: Lettering) -> float:
    """In ems."""
    return max(abs(a - b) for a, b in zip(text.ink.center, other.ink.center, strict=True)) / text.size


def finish_of(text: Lettering) -> Hashable:
    layers = (one.layer for one in (*text.here.ancestors, text.here))
    treatments = [(layer.filters, layer.effects, layer.masks) for layer in layers]
    return text.layer.style, round(text.opacity, 2), tuple(filter(any, treatments))


def is_plate(here: OnPage, text: Lettering) -> bool:
    return bool(getattr(here.layer, "fill", None)) and here.bounds.contains(text.ink)


def is_same_lettering(ink: Marked, other: Marked, em: float) -> bool:
    """True if `other` is `ink` a little to one side, as when the face of a text is pixels or outlines."""
    import cv2

    reach = round(FARTHEST * em)
    shared = cv2.matchTemplate(np.pad(other, reach).astype(np.float32), ink.astype(np.float32), cv2.TM_CCORR).max()
    return bool(shared > 0.8 * max(ink.sum(), other.sum()))


def faces_of(texts: Sequence[Lettering], items: Sequence[OnPage]) -> dict[int, Lettering]:
    """By each copy's order, the text on top that it backs. The same words twice in one finish are a mistake."""
    tops: dict[int, Lettering] = {}
    above: dict[str, list[Lettering]] = {}
    faces = {}
    for text in reversed(texts):
        twins = above.setdefault(text.words, [])
        for twin in reversed(twins[-COMPARED:]):
            if abs(text.size - twin.size) < 0.04 * text.size and offset(text, twin) <= FARTHEST:
                if any(is_plate(here, text) for here in items[text.order + 1 : twin.order][-4 * COMPARED :]):
                    break  # each is on a card of its own
                top = tops[text.order] = tops.get(twin.order, twin)
                if offset(text, top) * text.size < 0.5 or finish_of(text) != finish_of(top):
                    faces[text.order] = top
                break
        twins.append(text)
    return faces
