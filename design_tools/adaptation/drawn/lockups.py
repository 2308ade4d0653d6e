"""Which of a drawing's words can be moved, and what must move with them."""

import numpy as np

from design_tools.adaptation.drawn.parts import Cells, Part, as_one, box_around, share_of, spread
from design_tools.adaptation.grouping import ACTION, declared_role, level_with, share_inside
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Text

Lockup = list[Part]
LARGEST_BADGE, LARGEST_CARD = 0.1, 0.36  # of the page


def plated(parts: list[Part]) -> list[Lockup]:
    """Each text, with the plate that it is on, whatever else is on that plate, and the plate's shadow and tails."""
    lockups: list[Lockup] = []
    left = list(parts)
    for plate in sorted(parts, key=lambda part: -part.box.area):
        if plate not in left or isinstance(plate.layer, Text):
            continue
        held = [o for o in left if o.order > plate.order and share_of(o.cells, filled(plate)) > 0.6]
        if is_plate(plate, held):
            others = [other for other in left if other is not plate and other not in held and not other.piece.texts]
            lockups.append([plate, *held, *(other for other in others if trims(other, plate))])
            left = [part for part in left if part not in lockups[-1]]
    return lockups + [[part] for part in left if isinstance(part.layer, Text) and part.piece.texts]


def filled(plate: Part) -> Cells:
    """An outlined button holds its label as a solid one does."""
    cells = plate.cells
    sweeps = (np.logical_or.accumulate(cells[::step, ::step], axis)[::step, ::step] for step in (1, -1) for axis in (0, 1))
    return np.asarray(np.all(list(sweeps), axis=0))


def is_plate(plate: Part, held: list[Part]) -> bool:
    """True of a shape that is there for its words, as a bottle is not for its label."""
    words = [text.ink for part in (plate, *held) for text in part.piece.texts]
    if not words:
        return False
    chart, area = plate.chart, filled(plate)
    if isinstance(plate.layer, Container) and plate.piece.texts and sum(w.area for w in words) > 0.3 * plate.box.area:
        return True
    lettered = share_of(area, chart.cells_in(box_around([p for p in (plate, *held) if p.piece.texts])))
    inked = share_of(area, np.any([chart.cells_in(ink) for ink in words], axis=0))
    is_card = share_of(chart.cells_in(plate.box), area) > 0.88 and lettered > 0.25 and not plate.piece.texts
    return chart.share(area) < LARGEST_CARD if is_card else chart.share(area) < LARGEST_BADGE and inked > 0.1


def trims(part: Part, plate: Part) -> bool:
    near = plate.box.grown(0.6 * min(plate.box[2:]))
    fits = part.box.area < 2.2 * plate.box.area and share_inside(part.box, near) > 0.9
    above_or_alike = part.order > plate.order or plate.order - part.order <= 4
    return fits and above_or_alike and bool((spread(part.cells, 1) & plate.cells).any())


def is_painted(lockup: Lockup, art: Cells, subject: Box) -> bool:
    """True of words on an object, round it or entangled with it, and of a sticker. They stay with the picture."""
    piece, cells = as_one(lockup), np.any([part.cells for part in lockup], axis=0)
    is_bare = all(isinstance(part.layer, Text) for part in lockup)
    if not is_bare and (declared_role(piece) in ("cta", "logo") or ACTION.match(piece.texts[0].words)):
        return False
    if share_of(cells, art) > (0.25 if is_bare else 0.35):
        return True
    is_round = any(text.layer.flow.track for text in piece.texts) if is_bare else piece.box.width < 1.4 * piece.box.height
    reach = subject.grown(0.1 * min(subject[2:]) + min(piece.box[2:]) * (not is_bare))
    return is_round and share_inside(piece.box, reach) > 0.6 and piece.box.area < 4 * subject.area


def gap_between(one: Box, other: Box) -> tuple[float, float]:
    """Across and down; negative where they overlap."""
    return max(one.x - other.right, other.x - one.right), max(one.y - other.bottom, other.y - one.bottom)


def belong_together(one: Lockup, other: Lockup) -> bool:
    """A text and its shadow copy, words set side by side, or the lines of one paragraph."""
    for first in one:
        for second in other:
            (across, down), sizes = gap_between(first.box, second.box), (first.piece.size, second.piece.size)
            if not (isinstance(first.layer, Text) and isinstance(second.layer, Text)):
                if max(across, down) < 0 and min(share_inside(first.box, second.box), 1) > 0.1:
                    return True
            elif across < 0 and down < 0.04 * min(sizes):
                return True
            elif level_with(first.box, second.box) and across < 0.6 * max(sizes):
                return True
            elif across < 0 and is_next_line(first.layer, second.layer, sizes, down):
                return True
    return False


def is_next_line(one: Text, other: Text, sizes: tuple[float, float], gap: float) -> bool:
    if one.role != other.role:
        return False
    alike = min(sizes) > 0.97 * max(sizes) and (one.style.font, one.style.weight) == (other.style.font, other.style.weight)
    return gap < (0.95 if alike else 0.3) * min(sizes) and (alike or min(sizes) > 0.5 * max(sizes))


def merged(lockups: list[Lockup]) -> list[Lockup]:
    done: list[Lockup] = []
    for lockup in lockups:
        met = [other for other in done if belong_together(lockup, other) or belong_together(other, lockup)]
        done = [*(other for other in done if other not in met), [*lockup, *(part for other in met for part in other)]]
    return done


def owner_of(mark: Box, lockups: list[Lockup]) -> Lockup | None:
    """The words that a small drawing is the icon, the underline or the flourish of."""

    def distance(lockup: Lockup) -> float:
        box, size = box_around(lockup), max(part.piece.size for part in lockup)
        across, down = gap_between(mark, box)
        if down < 0 and mark.height < max(2.6 * size, 1.2 * box.height) and share_inside(mark._replace(x=box.x, width=1), box.grown(size)) > 0.8:
            return across / size / (2 if level_with(mark, box) else 0.3)
        is_rule = across < 0 and mark.height < 0.5 * size and mark.width > 3 * mark.height
        return down / size / 0.8 if is_rule else 9

    nearest = min(lockups, key=distance, default=None)
    return nearest if nearest and distance(nearest) < 1 else None
