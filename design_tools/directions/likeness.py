"""How alike two designs are in each of four aspects, from 0 to 1."""

import re
from typing import Literal, NamedTuple, get_args

import numpy as np

from design_tools.directions.features import Features, Lead, Map
from design_tools.document.color import Color
from design_tools.pixels.lab import to_lab
from design_tools.text.packaged import FAMILIES

Aspect = Literal["idea", "layout", "type", "colour"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
TOO_ALIKE = 0.7
SAME_COLOR, GROUND_WEIGHT = 24, 0.35  # in Lab; and the commonest colour's say, however much of the page it covers
MIRRORED = 0.9
FILLER = frozenset(
    ["the", "and", "for", "its", "that", "this", "with", "from", "into", "their",
     "which", "over", "under", "like", "made", "drawn", "name"]
)  # fmt: skip


class Design(NamedTuple):
    features: Features
    idea: str = ""


def likeness(one: Design, other: Design) -> dict[Aspect, float]:
    a, b = one.features, other.features
    return {
        "idea": max(correlation(a.motif, b.motif), shared_words(one, other)),
        "layout": max(layout_likeness(a, b, 1), MIRRORED * layout_likeness(a, b, -1)),
        "type": type_likeness(a.lead, b.lead) if a.lead and b.lead else 0,
        "colour": min(palette_within(a.palette, b.palette), palette_within(b.palette, a.palette)),
    }


def correlation(one: Map, other: Map) -> float:
    one, other = one - one.mean(), other - other.mean()
    size = np.linalg.norm(one) * np.linalg.norm(other)
    return max(0, float((one * other).sum() / size)) if size else 0


def layout_likeness(a: Features, b: Features, step: int) -> float:
    """Text counts for more than artwork. What neither has does not count."""
    parts = [(0.6, a.text_map, b.text_map), (0.4, a.art_map, b.art_map)]
    parts = [(weight, one, other) for weight, one, other in parts if one.any() or other.any()]
    total = sum(weight for weight, *_ in parts)
    return sum(weight / total * correlation(one, other[:, ::step]) for weight, one, other in parts)


def shared_words(one: Design, other: Design) -> float:
    """Of the stated ideas, leaving out the copy, which all of them have."""

    def stems(text: str) -> set[str]:
        words = (word for word in re.findall(r"\w{3,}", text.casefold()) if word not in FILLER)
        return {re.sub(r"(.)\1?(?:ing|ed|s)$", r"\1", word)[:5] for word in words}

    a, b = (stems(design.idea) - stems(design.features.copy) for design in (one, other))
    return len(a & b) / min(len(a), len(b)) if a and b else 0


def type_likeness(a: Lead, b: Lead) -> float:
    """Two families of one kind are alike if they are also set alike."""
    setting = 0.15 * (a.capitals == b.capitals) + 0.1 * (abs(a.weight - b.weight) <= 200 and a.italic == b.italic)
    if a.family == b.family:
        return 0.75 + setting
    one, other = FAMILIES.get(a.family), FAMILIES.get(b.family)
    if not (one and other and one.category == other.category):
        return setting
    # Display and script faces have little in common but the label.
    is_kin = one.category not in ("display", "script") or {*one.character.split()} & {*other.character.split()}
    return setting + 0.35 * bool(is_kin) + 0.15 * (abs(a.width - b.width) < 0.15 * max(a.width, b.width))


def palette_within(one: list[tuple[Color, float]], other: list[tuple[Color, float]]) -> float:
    """How much of one palette the other has. Small and vivid colours count for more than their area."""
    own, theirs = (to_lab(np.array([color.rgb for color, _ in palette]) / 255) for palette in (one, other))
    matched = np.exp(-((np.linalg.norm(own[:, None] - theirs, axis=-1).min(1) / SAME_COLOR) ** 2))
    if len(one) == 1:
        return float(matched[0])
    weights = np.sqrt([share for _, share in one[1:]]) * (1 + np.hypot(own[1:, 1], own[1:, 2]) / 30)
    return float(GROUND_WEIGHT * matched[0] + (1 - GROUND_WEIGHT) * np.average(matched[1:], weights=weights))
