"""Shrinking merged text until it keeps the place that it has in the template."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Adjustment, Container, Group, Layer, Text
from design_tools.document.units import parse_length
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.layout.text_edges import kept_in_place
from design_tools.text.spans import scaled_type

STEP, LEAST_SHARE, SMALLEST = 0.9, 0.45, "6pt"
QUIET_EDGE, AIR = "3mm", "2mm"  # what text keeps from the trim, and from its neighbours
TOUCH = 0.5  # pixels of overlap that do not count


class Part(NamedTuple):
    here: OnPage
    ink: Box


class Fit(NamedTuple):
    page: Page
    shrunk: bool
    problem: str  # empty if it fits


def parts_of(placed: PlacedPage, varying: set[str]) -> dict[str, Part]:
    """What is on a page, by id. A container with nothing to fill in counts as one thing."""

    def parts(layers: tuple[Placed, ...], outer: tuple[OnPage, ...]) -> Iterator[Part]:
        for one in layers:
            layer = one.layer
            if not layer.visible or isinstance(layer, Adjustment) or (one.text and not one.text.runs):
                continue
            here = OnPage(one, outer[-1].matrix @ one.matrix if outer else one.matrix, outer)
            opens = isinstance(layer, Container) and not layer.keys.isdisjoint(varying)
            if not (opens and isinstance(layer, Group)):
                yield Part(here, here.matrix.box(letters(one)))
            if opens:
                yield from parts(one.children, (*outer, here))

    return {part.here.layer.id: part for part in parts(placed.children, ())}


def letters(placed: Placed) -> Box:
    """From the capitals' tops to the descenders of text, or else the layer's box."""
    if not placed.text:
        return placed.box
    runs = (run for run in placed.text.runs if run.glyphs)
    return union(r.matrix.box(Box(r.box.x, r.positions[0][1] - 0.72 * r.size, r.box.width, 0.9 * r.size)) for r in runs)


def distance(one: Box, other: Box) -> float:
    """The clear space between two boxes, which is negative if they overlap."""
    return max(one.x - other.right, other.x - one.right, one.y - other.bottom, other.y - one.bottom)


class Refitter:
    """What was clear of text in the template must stay clear, and what held it must still hold it."""

    def __init__(self, doc: Document, template: Page, texts: set[str], varying: set[str]) -> None:
        self.doc, self.texts, self.varying = doc, texts, varying
        self.before = parts_of(lay_out(doc, template), varying)
        self.smallest, self.air = parse_length(SMALLEST, doc.dpi), parse_length(AIR, doc.dpi)
        self.trim = template.trim_box.grown(TOUCH)
        self.inside = self.trim.grown(-parse_length(QUIET_EDGE, doc.dpi))

    def problems(self, now: dict[str, Part]) -> Iterator[tuple[str, str]]:
        """The id of each layer that is in trouble, and what the trouble is."""
        for key, (here, ink) in now.items():
            was = self.before.get(key)
            if not was or (key not in self.texts and (ink == was.ink or here.placed.children)):
                continue
            if here.placed.text and here.placed.text.overflow:
                yield key, "overflows its box"
            edge = self.inside if self.inside.contains(was.ink) else self.trim
            if not edge.contains(ink) and (key in self.texts or edge.contains(was.ink)):
                yield key, "runs into the page's edge"
            for other, (neighbour, box) in now.items():
                if other != key and (earlier := self.before.get(other)):
                    if earlier.ink.grown(TOUCH).contains(was.ink):
                        if not box.grown(TOUCH).contains(ink):
                            yield key, f"runs out of {neighbour.layer.name!r}"
                    elif (gap := distance(was.ink, earlier.ink)) > -TOUCH and distance(ink, box) < min(
                        gap / 3, self.air
                    ) - TOUCH:
                        yield key, f"runs into {neighbour.layer.name!r}"

    def fit(self, page: Page) -> Fit:
        factors, trial = dict[str, float](), page
        while True:
            now = parts_of(lay_out(self.doc, trial), self.varying)
            if not (problems := dict(self.problems(now))):
                lacking = [part for part in now.values() if part.here.placed.text and part.here.placed.text.missing]
                problem = f"no font has some letters of {lacking[0].here.layer.name!r}" if lacking else ""
                return Fit(trial, bool(factors) or any(map(has_shrunk, now.values())), problem)
            able = [key for key in now if key in self.texts and self.can_shrink(now[key], factors.get(key, 1))]
            grown = [key for key in able if self.growth(key, now) > 1.01 or is_overset(now[key])]
            if not (
                culprits := [key for key in grown if key in problems] or grown or [k for k in able if k in problems]
            ):
                key = next((key for key in problems if key in self.texts), next(iter(problems)))
                return Fit(trial, True, f"{now[key].here.layer.name!r} {problems[key]}")
            worst = max(culprits, key=lambda key: (is_overset(now[key]), self.growth(key, now)))
            factors[worst] = factors.get(worst, 1) * STEP
            trial = replace(page, children=shrunk(page.children, factors, self.doc))

    def growth(self, key: str, now: dict[str, Part]) -> float:
        was, ink = self.before.get(key, now[key]).ink, now[key].ink
        return max(ink.height / (was.height or 1), ink.width / (was.width or 1) if ink.height > was.height / 2 else 0)

    def can_shrink(self, part: Part, factor: float) -> bool:
        """Down to the layer's own `min_size` if it has one."""
        layer = part.here.layer
        assert isinstance(layer, Text)
        if layer.min_size is not None:
            return layer.style.size * STEP >= layer.min_size
        return factor * STEP >= LEAST_SHARE and layer.style.size * STEP >= self.smallest


def is_overset(part: Part) -> bool:
    return bool(part.here.placed.text and part.here.placed.text.overflow)


def has_shrunk(part: Part) -> bool:
    layer, block = part.here.layer, part.here.placed.text
    return isinstance(layer, Text) and block is not None and block.size < layer.style.size - 0.01


def shrunk(layers: tuple[Layer, ...], factors: dict[str, float], doc: Document) -> tuple[Layer, ...]:
    def one(layer: Layer) -> Layer:
        if isinstance(layer, Text) and layer.id in factors:
            return kept_in_place(layer, scaled_type(layer, factors[layer.id]), doc.fonts)
        if isinstance(layer, Container) and not layer.keys.isdisjoint(factors):
            return replace(layer, children=shrunk(layer.children, factors, doc))
        return layer

    return tuple(map(one, layers))
