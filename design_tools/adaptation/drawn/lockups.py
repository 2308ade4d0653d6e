"""Which of a drawing's words can be moved, and what must move with them."""

import math
import re

from design_tools.adaptation.drawn.parts import Cells, Part, as_one, box_around, share_of, spread
from design_tools.adaptation.elements import Piece
from design_tools.adaptation.grouping import ACTION, declared_role, level_with, share_inside
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Text

Lockup = list[Part]
QUALIFIER = re.compile(r"\b(up to|from|starting at|as low as)$", re.IGNORECASE)  # an offer is untrue without it
LARGEST_BADGE, LARGEST_CARD = 0.1, 0.36  # of the page


def plated(parts: list[Part]) -> list[Lockup]:
    """Each text, with the plate that it is on, whatever else is on that plate, and the plate's shadow and tails."""
    lockups: list[Lockup] = []
    left = list(parts)
    for plate in sorted(parts, key=lambda part: -part.box.area):
        if plate not in left or isinstance(plate.layer, Text):
            continue
        held = [o for o in left if o.order > plate.order and share_of(o.cells, plate.filled) > 0.6]
        if is_plate(plate, held):
            others = [other for other in left if other is not plate and other not in held]
            words = plate.chart.any_of(other.cells for other in others if other.piece.texts)
            bare = (other for other in others if not other.piece.texts and share_of(other.cells, words) < 0.15)
            lockups.append([plate, *held, *(other for other in bare if trims(other, plate))])
            left = [part for part in left if part not in lockups[-1]]
    return lockups + [[part] for part in left if isinstance(part.layer, Text) and part.piece.texts]


def is_plate(plate: Part, held: list[Part]) -> bool:
    """True of a shape that is there for its words, as a bottle is not for its label."""
    words = [text.ink for part in (plate, *held) for text in part.piece.texts]
    if not words:
        return False
    chart, area = plate.chart, plate.filled
    if isinstance(plate.layer, Container) and plate.piece.texts and sum(w.area for w in words) > 0.3 * plate.box.area:
        return True
    lettered = share_of(area, chart.cells_in(box_around([p for p in (plate, *held) if p.piece.texts])))
    inked = share_of(area, chart.any_of(map(chart.cells_in, words)))
    is_card = share_of(chart.cells_in(plate.box), area) > 0.88 and lettered > 0.25 and not plate.piece.texts
    return chart.share(area) < LARGEST_CARD if is_card else chart.share(area) < LARGEST_BADGE and inked > 0.1


def trims(part: Part, plate: Part) -> bool:
    if any(part.edges) and any(plate.edges):  # a notch in a ticket's stub makes sense only on the page's edge
        return False
    near = plate.box.grown(0.6 * min(plate.box[2:]))
    fits = part.box.area < 2.2 * plate.box.area and share_inside(part.box, near) > 0.9
    above_or_alike = part.order > plate.order or plate.order - part.order <= 4
    return fits and above_or_alike and bool((spread(part.cells, 1) & plate.cells).any())


def is_painted(lockup: Lockup, art: Cells, subject: Box) -> bool:
    """True of words on an object, round it or entangled with it, and of a sticker. They stay with the picture."""
    piece, cells = as_one(lockup), lockup[0].chart.any_of(part.cells for part in lockup)
    is_bare = all(isinstance(part.layer, Text) for part in lockup)
    if not is_bare and (declared_role(piece) in ("cta", "logo") or ACTION.match(piece.texts[0].words)):
        return False
    if share_of(cells, art) > (0.25 if is_bare else 0.35):
        return True
    plate = lockup[0].filled
    if (
        not is_bare and piece.characters < 50 and share_of(spread(plate, 2) & ~plate, art) > 0.22
    ):  # a bag that holds the subject
        return True
    is_round = (
        any(text.layer.flow.track for text in piece.texts) if is_bare else piece.box.width < 1.4 * piece.box.height
    )
    reach = subject.grown(0.1 * min(subject[2:]) + min(piece.box[2:]) * (not is_bare))
    return is_round and share_inside(piece.box, reach) > 0.6 and piece.box.area < 4 * subject.area


def gap_between(one: Box, other: Box) -> tuple[float, float]:
    """Across and down; negative where they overlap."""
    return max(one.x - other.right, other.x - one.right), max(one.y - other.bottom, other.y - one.bottom)


def belong_together(one: Lockup, other: Lockup) -> bool:
    if all(isinstance(part.layer, Text) for part in (*one, *other)):
        return any(reads_on(first.piece, second.piece) for first in one for second in other)
    first, second = box_around(one), box_around(other)
    is_twin = len(one) > 1 and len(other) > 1 and abs(first.y - second.y) + abs(first.height - second.height) < 2
    is_next_card = is_twin and abs(first.width - second.width) < 2 and gap_between(first, second)[0] < first.height
    return is_next_card or max(share_inside(first, second), share_inside(second, first)) > 0.3


def reads_on(one: Piece, other: Piece) -> bool:
    """True of a text and its shadow copy, of words set side by side, and of the lines of one paragraph."""
    (across, down), (small, large) = gap_between(one.box, other.box), sorted((one.size, other.size))
    if across >= 0:
        is_tag = small > 0.5 * large or min(one.characters, other.characters) <= 6
        return is_tag and level_with(one.box, other.box) and across < 0.6 * large
    first, second = one.texts[0].layer, other.texts[0].layer
    if max(share_inside(one.box, other.box), share_inside(other.box, one.box)) > 0.1:
        return True
    if one.box.y < other.box.y and QUALIFIER.search(first.text.strip()) and down < large:
        return True
    if first.role != second.role:
        return False
    if small > 0.97 * large and (first.style.font, first.style.weight) == (second.style.font, second.style.weight):
        return down < (0.95 if first.style.fill == second.style.fill else 0.5) * small
    return small > 0.5 * large and down < 0.3 * small


def stands_between(line: Lockup, others: Lockup) -> bool:
    box = box_around(line)
    return len({part.box.y > box.y for part in others if gap_between(part.box, box)[0] < 0}) == 2


def merged(lockups: list[Lockup]) -> list[Lockup]:
    for joins in (belong_together, stands_between):
        done: list[Lockup] = []
        for lockup in lockups:
            met = [other for other in done if joins(lockup, other) or joins(other, lockup)]
            done = [*(other for other in done if other not in met), [*lockup, *(p for other in met for p in other)]]
        lockups = done
    return lockups


def gap_to_mark(mark: Box, words: Box, size: float, is_sign: bool) -> float:
    """How far off an icon, an underline or a sign such as & is. Infinite if it cannot be one to these words."""
    across, down = gap_between(mark, words)
    is_small = mark.height < max(2.6 * size, 1.2 * words.height)
    is_icon = is_small and level_with(mark, words) and across < 2 * size
    is_rule = across < 0 and down < 0.8 * size and mark.height < 0.5 * size and mark.width > 3 * mark.height
    return max(across, down) if is_icon or is_rule or (is_sign and max(across, down) < size) else math.inf
