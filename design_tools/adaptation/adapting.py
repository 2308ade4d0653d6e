"""Making one size: trying the best plans, mending their contrast, and choosing by the checks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.choosing import Candidate, candidates
from design_tools.adaptation.composing import compose, surroundings
from design_tools.adaptation.elements import Piece, alone, box_to_box, drawn_alone, resized, stretched
from design_tools.adaptation.grouping import is_plated
from design_tools.adaptation.overrides import mapped
from design_tools.adaptation.stacking import least_scale
from design_tools.adaptation.target import Target
from design_tools.adaptation.tones import headline_color, mean_color
from design_tools.checks import remedies
from design_tools.checks.design import check_page
from design_tools.checks.findings import Finding
from design_tools.checks.measures import luminance, ratio
from design_tools.checks.probe import read
from design_tools.checks.scene import Scene
from design_tools.document import tree
from design_tools.document.color import Color, contrast_ratio, legible_on
from design_tools.document.document import Page
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Layer, Shape, Text
from design_tools.document.linking import Adaptation
from design_tools.document.paint import Picture
from design_tools.document.type_styles import TextStyle
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from design_tools.text.spans import restyle_all

PLANS_CHECKED = 5
SHADINGS = (0, 0.6, 0.75, 0.9)
SQUEEZES = (1, 0.85, 0.7, 0.5, 0.3)
BEYOND_LAYOUT = ("placeholder", "missing-glyphs", "low-resolution", "fonts", "stretched")
SAME_SHAPE = "scaled"


class Result(NamedTuple):
    arrangement: str
    layers: tuple[Layer, ...]  # under the ids of the source layers that they stand for
    cost: float
    is_sound: bool


Realise = Callable[[Candidate], Result]


def adapt(design: Anatomy, page: Page, earlier: Adaptation) -> Result:
    target = Target(design, page)
    if layers := in_proportion(target):
        return Result(SAME_SHAPE, layers, 0, True)
    if earlier.arrangement and (kept := still_sound(candidates(target, earlier.arrangement), earlier, realised)):
        return kept
    for squeeze in SQUEEZES:
        if ranked := candidates(target := Target(design, page, squeeze)):
            return best_of(ranked, realised)
    return Result(SAME_SHAPE, fitted_whole(target), 0, False)


def still_sound(same: list[Candidate], earlier: Adaptation, realise: Realise) -> Result | None:
    """The earlier arrangement stays for as long as it is sound and drops no more than it did."""
    if not same:
        return None
    design, plan = same[0].target.design, same[0].plan
    lost = len(design.items) - len(plan.slots) + bool(design.hero and not plan.hero)
    return result if lost <= len(earlier.dropped) and (result := realise(same[0])).is_sound else None


def best_of(ranked: list[Candidate], realise: Realise) -> Result:
    best = realise(ranked[0])
    for candidate in ranked[1:PLANS_CHECKED]:
        if best.cost > -candidate.score:
            best = min(best, realise(candidate), key=lambda one: one.cost)
    return best


def in_proportion(target: Target) -> tuple[Layer, ...] | None:
    """A page of the same shape keeps the source's own layout, if that stays legible and safe."""
    design, scale = target.design, min(target.across, target.down)
    if max(target.across, target.down) > 1.1 * scale:
        return None
    if scale < 0.98 and any(scale < 0.85 * least_scale(target, item) for item in design.items):
        return None
    layers = fitted_whole(target)
    unsafe = any(f.rule == "safe-area" for f in check_page(design.doc, replace(target.page, children=layers)))
    return None if unsafe else layers


def fitted_whole(target: Target) -> tuple[Layer, ...]:
    design, scale = target.design, min(target.across, target.down)
    matrix, layers = box_to_box(design.trim, target.trim), surroundings(target)
    for piece in design.pieces:
        (x, y), box = matrix.point(*piece.box.center), piece.box
        to = Box(x - box.width * scale / 2, y - box.height * scale / 2, box.width * scale, box.height * scale)
        for element in (element for element in piece.elements if element not in layers):
            if not piece.texts and (element.is_box or sum(design.edges_touched(element.box)) >= 3):
                layers[element] = stretched(design.doc, element, scale, target.to_bleed(matrix.box(element.bounds)))
            else:
                layers[element] = resized(design.doc, element, scale, box_to_box(box, to).box(element.bounds))
    return tuple(layers[element] for element in sorted(layers, key=lambda element: element.order))


def realised(candidate: Candidate) -> Result:
    design, plan, target = candidate.target.design, candidate.plan, candidate.target
    for shading in SHADINGS if design.fades else SHADINGS[:1]:
        page = replace(target.page, children=compose(target, plan, shading))
        if not any(finding.rule == "contrast" for finding in new_faults(design, page)):
            break
    page = with_visible_marks(design, recoloured(design, page), plan)
    faults = [finding.severity for finding in check_page(design.doc, page) if finding.rule not in BEYOND_LAYOUT]
    cost = 6 * faults.count("error") + 0.3 * faults.count("warning") - candidate.score
    return Result(candidate.name, page.children, cost, "error" not in faults)


def new_faults(design: Anatomy, page: Page) -> Iterator[Finding]:
    """Errors, and the warnings that the source does not have."""
    known = {(finding.rule, finding.layer) for finding in check_page(design.doc, design.page)}
    return (f for f in check_page(design.doc, page) if f.severity == "error" or (f.rule, f.layer) not in known)


def recoloured(design: Anatomy, page: Page, only: set[str] | None = None) -> Page:
    """Text that has landed on another backdrop takes the design's own ink, or a shade of its colour."""
    faint = {finding.layer for finding in new_faults(design, page) if finding.rule == "contrast"}
    if not (faint := faint if only is None else faint & only):
        return page
    scene, mended = Scene(design.doc, lay_out(design.doc, page)), {}
    inks = [run.style.fill for item in design.items for text in item.texts for run in text.runs[:1]]
    for text in scene.texts:
        if text.layer.id in faint:
            backdrop = read(scene, text).backdrop

            def legible(style: TextStyle, backdrop: tuple[float, float] = backdrop) -> TextStyle:
                own = style.fill if isinstance(style.fill, Color) else headline_color(design)
                if remedies.least_contrast(own, backdrop) >= 2:
                    return replace(style, fill=remedies.legible_color(own, backdrop, 4.6))
                known = (ink for ink in (headline_color(design), *inks) if isinstance(ink, Color) and ink.alpha == 1)
                fit = next((ink for ink in known if remedies.least_contrast(ink, backdrop) >= 4.6), None)
                return replace(style, fill=fit or remedies.legible_color(own, backdrop, 7))

            mended[text.layer.id] = replace(restyle_all(text.layer, legible), opacity=1)
    return tree.rewrite(page, Text, lambda layer: mended.get(layer.id, layer))


def with_visible_marks(design: Anatomy, page: Page, plan: Plan) -> Page:
    for piece in (slot.cell.piece for slot in plan.slots):
        if piece.role == "logo" or (piece.role == "cta" and is_plated(piece)):
            page = with_visible_mark(design, page, piece)
    return page


def with_visible_mark(design: Anatomy, page: Page, logo: Piece) -> Page:
    """A drawn logo or button that would vanish on its new backdrop is reversed; a picture gets a plate."""
    ids = {element.layer.id for element in logo.elements if logo.role == "cta" or not isinstance(element.layer, Text)}
    parts = [layer for layer in page.children if layer.id in ids]
    if not parts:
        return page
    showing, ground, box = standing_out(design, page, parts)
    if (
        showing > 0.3
        or showing > 0.6 * standing_out(design, design.page, [e.layer for e in logo.elements if e.layer.id in ids])[0]
    ):
        return page
    ink = headline_color(design) if contrast_ratio(headline_color(design), ground) >= 3 else legible_on(ground)
    if any(any(tree.parts(layer, Picture)) for layer in parts):
        x, y, width, height = box.grown(0.15 * box.height)
        plate = Shape(id="plate", name="logo plate", x=x, y=y, width=width, height=height, fill=ink)
        at = page.children.index(parts[0])
        return replace(
            page, children=(*page.children[:at], replace(plate, radius=(0.15 * height,) * 4), *page.children[at:])
        )

    def reversed_out(color: Color) -> Color:
        return replace(ink if contrast_ratio(color, ground) < 2 else ground, alpha=color.alpha)

    return replace(
        page, children=tuple(tree.rewrite(c, Color, reversed_out) if c.id in ids else c for c in page.children)
    )


def standing_out(design: Anatomy, page: Page, parts: list[Layer]) -> tuple[float, Color, Box]:
    """The share of a logo that contrasts with what is behind it, the mean colour there, and its box."""
    box = union(alone(design.doc, layer).bounds for layer in parts).grown(1)
    ids = {layer.id for layer in parts}
    bare = replace(page, children=mapped(page.children, lambda one: replace(one, opacity=0) if one.id in ids else one))
    ground = mean_color(render_page(lay_out(design.doc, bare), 16 / max(box.width, box.height), box))
    pixels = drawn_alone(design.doc, parts, box, 96).reshape(-1, 4)
    ratios = ratio(luminance(pixels[pixels[:, 3] > 128]), np.array(ground.luminance))
    return float((ratios > 1.8).mean()) if ratios.size else 1, ground, box
