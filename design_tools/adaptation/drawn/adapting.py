"""Making one size of a drawn page."""

import math
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from design_tools.adaptation.adapting import (
    BEYOND_LAYOUT,
    SQUEEZES,
    Result,
    best_of,
    recoloured,
    still_sound,
    with_visible_marks,
)
from design_tools.adaptation.choosing import Candidate, score_of, tries
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.drawn.scenery import compose, cuts_shown
from design_tools.adaptation.drawn.staging import Stage, kept_whole
from design_tools.adaptation.stacking import least_scale
from design_tools.adaptation.target import Target
from design_tools.checks.design import check_page
from design_tools.document.document import Page
from design_tools.document.layers import Text, descendants
from design_tools.document.linking import Adaptation

KEPT_WHOLE = "kept whole"


def adapt_drawing(design: DrawnAnatomy, page: Page, earlier: Adaptation) -> Result:
    target = Target(design, page)
    if not design.items or is_same_shape(design, target):
        return realised(design, whole(design, target))
    realise = partial(realised, design)
    kept = still_sound(ranked(design, target, earlier.arrangement), earlier, realise) if earlier.arrangement else None
    return kept or best_of(ranked(design, target), realise)


def ranked(design: DrawnAnatomy, target: Target, only: str | None = None) -> list[Candidate]:
    found = [whole(design, target)] if only in (None, KEPT_WHOLE) else []
    # Small type in a lock-up cannot be dropped from it, so on a small banner it may have to be too small.
    squeezed = (list(rearranged(design, Target(design, target.page, squeeze), only)) for squeeze in SQUEEZES)
    found += next(filter(None, squeezed), []) if only != KEPT_WHOLE else []
    return sorted(found, key=lambda candidate: -candidate.score)


def is_same_shape(design: DrawnAnatomy, target: Target) -> bool:
    scale = min(target.across, target.down)
    legible = scale >= 0.98 or all(scale >= 0.85 * least_scale(target, item) for item in design.items)
    return max(target.across, target.down) <= 1.1 * scale and legible and not any(target.page.safe_area)


def whole(design: DrawnAnatomy, target: Target) -> Candidate:
    plan = kept_whole(design, target)
    shortfalls = (least_scale(target, slot.cell.piece) / slot.cell.scale for slot in plan.slots)
    illegible = sum(12 * math.log(max(1, 0.85 * shortfall)) for shortfall in shortfalls)
    is_lopsided = design.divide or any(design.cuts)
    unused = (8 if is_lopsided else 5) * math.log(target.scale / plan.floor.scale)
    return scored(
        design, Candidate(score_of(target, KEPT_WHOLE, plan) + 0.6 - illegible - unused, KEPT_WHOLE, plan, target)
    )


def rearranged(design: DrawnAnatomy, target: Target, only: str | None) -> Iterator[Candidate]:
    has_bands = design.eaves or design.horizon < design.trim.bottom
    stages = {"": (Stage(design, target), 0.8 * bool(design.footer))}
    if design.footer:
        stages[", on the band"] = Stage(design, target, seats=True), 0
    if has_bands:
        stages[", across the bands"] = Stage(design, target, clears=False), 3
    for suffix, (stage, cost) in stages.items():
        for name, arrange in stage.arrangements():
            order = name.split()[0]
            unlike = 0.8 * (order in stage.orders()[1:]) + 1.5 * (order == "below" and design.stands)
            unlike += 1.2 * (order == "strip" and target.aspect < 3.5)
            for candidate in tries(target, name + suffix, arrange) if only in (None, name + suffix) else ():
                yield scored(design, candidate._replace(score=candidate.score - cost - unlike))


def scored(design: DrawnAnatomy, candidate: Candidate) -> Candidate:
    """The picture is what a drawn design is about, so it counts for more than a cut-out does."""
    target, plan = candidate.target, candidate.plan
    lost = [item for item in design.items if item.texts and all(slot.cell.piece is not item for slot in plan.slots)]
    lead = design.headline.size if design.headline else 0
    cost = sum(4 if item.size > 0.6 * lead else 4 * (1 - target.smallness) for item in lost)
    if design.hero and plan.hero:
        before, scale = design.hero_box.area / design.trim.area, plan.hero.width / design.hero_box.width
        cost += (1 if target.aspect > 2.8 else 3 - 1.5 * target.smallness) * max(
            0, math.log(min(before, 0.45) * target.trim.area / plan.hero.area)
        )
        cost += 4 * sum(cuts_shown(design, target, plan))
        cost += math.log(max(1, target.least_size / (design.hero.size * scale))) if design.hero.texts else 0
    elif design.hero:
        cost += 6 + 3 * bool(design.hero.texts)
    return candidate._replace(score=candidate.score - cost)


def realised(design: DrawnAnatomy, candidate: Candidate) -> Result:
    """Faults that the source has already are no reason to change its colours, nor to prefer one plan."""
    target, plan = candidate.target, candidate.plan
    drawn = replace(target.page, children=compose(design, target, plan))
    known = {(finding.rule, finding.layer) for finding in check_page(design.doc, design.page)}
    page = drawn
    if plan.panel:
        movable = {text.layer.id for slot in plan.slots for text in slot.cell.piece.texts}
        page = with_visible_marks(
            design, recoloured(design, drawn, {key for key in movable if ("contrast", key) not in known}), plan
        )
    changed = set(descendants(page.children)) - set(descendants(drawn.children))
    findings = [
        f for f in check_page(design.doc, page) if f.rule not in BEYOND_LAYOUT and (f.rule, f.layer) not in known
    ]
    errors = sum(finding.severity == "error" for finding in findings)
    cost = 6 * errors + 0.3 * (len(findings) - errors) + 0.7 * sum(isinstance(layer, Text) for layer in changed)
    return Result(candidate.name, page.children, cost - candidate.score, not errors)
