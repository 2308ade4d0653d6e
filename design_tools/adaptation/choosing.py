"""Ranking arrangements, each with as much of the message as it can carry well."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from design_tools.adaptation.arrangements import Arrange, Plan, arrangements, is_central, padding
from design_tools.adaptation.elements import Piece
from design_tools.adaptation.framing import message_box, subject_on_page
from design_tools.adaptation.grouping import share_inside
from design_tools.adaptation.spacing import Slot
from design_tools.adaptation.stacking import Column, rigid_cell
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box

WORTH = {"cta": 3.6, "logo": 3, "subhead": 1.3, "detail": 1.3, "body": 0.8, "legal": 0.9, "rule": 0.15}
MOST_DROP_STEPS = 12
BARE = ", off the band"


class Candidate(NamedTuple):
    score: float
    name: str
    plan: Plan
    target: Target


def worth(target: Target, piece: Piece) -> float:
    """What is lost when a piece is dropped. Dates and prices outrank slogans."""
    figures = piece.role == "detail" and any(c.isdigit() for text in piece.texts for c in text.words)
    if piece.role == "code":  # nobody scans a small banner
        return 1.5 - 1.6 * target.smallness
    return WORTH.get(piece.role, 1) + 0.45 * figures


def candidates(target: Target, only: str | None = None) -> list[Candidate]:
    """Best first."""
    targets = [target]
    if target.on_band(top=True) or target.on_band(top=False):
        targets.append(Target(target.design, target.page, target.squeeze, bare_bands=True))
    found = [
        candidate
        for one in targets
        for name, arrange in arrangements(one)
        if only in (None, name + BARE * one.bare_bands)
        for candidate in tries(one, name, arrange)
    ]
    return sorted(found, key=lambda candidate: -candidate.score)


def tries(target: Target, name: str, arrange: Arrange) -> Iterator[Candidate]:
    design = target.design
    spare = sorted(
        (p for p in design.items if p.role != "headline"), key=lambda p: worth(target, p) / (1 + p.characters / 70)
    )
    too_wide = [p for p in spare if Column(target, [], target.room.width).cell(p, 0.2) is None]
    spare = too_wide + [piece for piece in spare if piece not in too_wide]
    step = math.ceil((len(spare) + 1) / MOST_DROP_STEPS)
    best = -math.inf
    for count in sorted({*range(len(too_wide), len(spare), step), len(spare)}):
        kept = [piece for piece in design.items if piece not in spare[:count]]
        if sum(worth(target, piece) for piece in spare[:count]) * keenness(target) > -best:
            return  # nothing that is left to gain can make up for this much
        if plan := with_riders(target, arrange, kept):
            best = max(best, score := score_of(target, name, plan))
            yield Candidate(score - 0.9 * target.bare_bands, name + BARE * target.bare_bands, plan, target)


def with_riders(target: Target, arrange: Arrange, kept: list[Piece]) -> Plan | None:
    """Logos and stickers stay on the picture where it has room for them, and otherwise join the words."""
    design = target.design
    riders = [p for p in design.riders if p in kept and not (target.bare_bands and design.band_under(p.box, 0.95))]
    while True:
        rows = [pieces for row in design.rows if (pieces := [p for p in row if p in kept and p not in riders])]
        if not (plan := arrange(rows)):
            return None
        seats = {rider: seat(target, plan, rider) for rider in riders}
        for one, other in itertools.combinations(riders, 2):
            if (first := seats[one]) and (second := seats[other]) and first.box.grown(4).overlap(second.box).area:
                seats[other] = None
        if all(seats.values()):
            return plan._replace(slots=[*plan.slots, *filter(None, seats.values())])
        if any(design.band_under(rider.box, 0.95) for rider in riders if not seats[rider]):
            return None
        riders = [rider for rider in riders if seats[rider]]


def hero_shown(target: Target, region: Box) -> Box:
    """A photo fills its region, and an object stands whole in the middle of it."""
    if target.design.photo:
        return region
    box = target.design.hero_box
    scale = min(region.width / max(1, box.width), region.height / max(1, box.height))
    width, height = box.width * scale, box.height * scale
    return Box(region.center[0] - width / 2, region.center[1] - height / 2, width, height)


def seat_on_band(target: Target, plan: Plan, rider: Piece, band: Piece) -> Slot | None:
    box, source = target.band_box(band) or target.trim, band.box
    area = box.overlap(Box(target.room.x, 0, target.room.width, target.trim.height)).overlap(
        target.trim.inset(target.page.safe_area)
    )
    area = area.overlap(target.trim.grown(-0.3 * target.margin))
    if (plan.hero and plan.hero.overlap(box).area) or target.aspect > 2.8:
        return None
    inside = target.design.trim.grown(-target.design.margin * min(target.design.trim[2:]))
    scale = min(target.scale, area.width / inside.width, box.height / source.height * 1.15)
    if not (cell := rigid_cell(target, rider, scale, area.width, 0.6 * area.height)):
        return None
    across = round(2 * min(1, max(0, (rider.box.x - inside.x) / max(1, inside.width - rider.box.width)))) / 2
    lift = target.lift(top := source.y < 2)
    middle = box.y + lift * top + (rider.box.center[1] - source.y) / source.height * (box.height - lift)
    y = min(max(middle - cell.height / 2, area.y), area.bottom - cell.height)
    return Slot(cell, Box(area.x + (area.width - cell.width) * across, y, cell.width, cell.height), 0.5)


def seat(target: Target, plan: Plan, rider: Piece) -> Slot | None:
    if band := target.design.band_under(rider.box, 0.95):
        return seat_on_band(target, plan, rider, band)
    if not plan.hero:
        return None
    source, hero = target.design.hero_box, hero_shown(target, plan.hero)
    inset = 0.8 * target.margin if target.design.bleeds else -0.25 * target.margin
    area = hero.grown(-inset if rider.role != "logo" else -max(inset, 0.5 * target.margin))
    area = area.overlap(target.room if target.design.bleeds else target.room.grown(0.3 * target.margin))
    wanted = min(target.scale, 1.25 * math.sqrt(hero.area / max(1, source.area)))
    most = (1, 0.25) if rider.role == "logo" else (0.55, 0.5)
    if not (cell := rigid_cell(target, rider, wanted, area.width * most[0], area.height * most[1])):
        return None

    if rider.role == "logo" and cell.width * cell.height > 0.035 * hero.area:
        return None

    def along(start: float, length: float, whole_start: float, whole: float) -> float:
        share = (start - whole_start) / max(1, whole - length)
        return 0 if share < 0.25 else 1 if share > 0.75 else share

    x = area.x + (area.width - cell.width) * along(rider.box.x, rider.box.width, source.x, source.width)
    y = area.y + (area.height - cell.height) * along(rider.box.y, rider.box.height, source.y, source.height)
    return Slot(cell, Box(x, y, cell.width, cell.height), 0.5)


def keenness(target: Target) -> float:
    """A large page has no excuse for dropping things."""
    return 2.2 - 1.2 * target.smallness


def score_of(target: Target, name: str, plan: Plan) -> float:
    """0 is perfect."""
    design, cells = target.design, [slot.cell for slot in plan.slots]
    kept = [cell.piece for cell in cells]
    score = -keenness(target) * sum(worth(target, piece) for piece in design.items if piece not in kept)
    ideal = target.scale * (1 + (0.15 if name.startswith("strip") else 0.3) * target.smallness)
    for cell in cells:
        if cell.piece is design.headline:
            shortfall = max(0, math.log(ideal / cell.scale))
            score -= 3 * shortfall + 3.5 * shortfall**2
            rivals = [other.piece.size * other.scale for other in cells if other.piece.role not in ("headline", "logo")]
            score -= 4 * max(0, 1.5 - cell.piece.size * cell.scale / max([1, *rivals]))
        elif cell.piece.texts:
            score -= 0.5 * max(0, math.log(target.scale / cell.scale))
        if cell.setting:
            score -= 0.22 * max(0, cell.setting.lines - len(cell.piece.texts[0].block.lines))
    capacity = max(0.36 * math.sqrt(target.trim.area), sum(p.characters for p in design.items) * target.scale**1.5)
    score -= max(0, sum(piece.characters for piece in kept if piece.role != "legal") - capacity) / 30 * target.smallness
    if name.startswith("beside") and design.has_hero_between and target.aspect < 1.15:
        score -= 0.5
    if target.aspect > 3.4 and not name.startswith("strip"):
        score -= 0.4
    return score + picture_score(target, name, plan)


def picture_score(target: Target, name: str, plan: Plan) -> float:
    design = target.design
    if not design.hero:
        return 0
    if not plan.hero:
        return -keenness(target) * (4.6 if target.short_side > 70 and design.photo else 3)
    shown, strip = hero_shown(target, plan.hero), name.startswith("strip")
    share, before = shown.area / target.trim.area, design.hero_box.area / design.trim.area
    if not design.photo:
        return -(0.5 if strip else 1.3) * max(0, math.log(min(before, 0.3) / max(share, 1e-3)))
    subject = subject_on_page(target, plan)
    score = -2.2 * (1 - share_inside(subject, shown))
    if design.overlay:
        sideways = plan.side in ("left", "right") and not strip  # then the scrim's fade dims the subject too
        reach = padding(target) if plan.carded else 0.14 * shown.width * sideways * design.fades
        hidden = share_inside(subject.overlap(shown), message_box(plan).grown(reach))
        score -= (10 if plan.carded else 4) * max(0, hidden - 0.8 * design.subject_hidden) * (not is_central(target))
        if name.startswith("over"):
            return score
        return score - 0.7 - (4 * max(0, 0.4 - share) + 0.25 * design.has_card * (1 - target.smallness)) * (not strip)
    return score - (1 if strip else 5) * max(0, min(max(before, 0.34), 0.5) - share)
