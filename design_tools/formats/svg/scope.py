"""What an element inherits from the way by which it was reached."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Optional

from design_tools.document.geometry import IDENTITY, Box, Matrix, translation
from design_tools.document.layers import Layer
from design_tools.formats.rebuilding.proof import MAX_FLATTENED_PIXELS
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.formats.svg import values
from design_tools.formats.svg.cascade import INHERITED
from design_tools.formats.svg.css_values import PIXELS
from design_tools.formats.svg.source import REFERENCE, Element
from design_tools.limits import within

Measure = Callable[[], Box]  # an object's bounding box in its user space, which is seldom needed
MEDIUM = 16.0
SIZE_STEPS = {
    "xx-small": -3, "x-small": -2, "small": -1, "smaller": -1, "medium": 0,
    "large": 1, "larger": 1, "x-large": 2, "xx-large": 3,
}  # fmt: skip
ORIGINS = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


class Unsupported(Exception):
    """The element cannot stay editable, for this reason."""


@dataclass
class Import:
    """One reading of one file."""

    typefaces: Typefaces
    notes: list[str]
    build: Callable[[Element, "Scope"], Layer | None]  # markers, masks and patterns hold elements of their own
    page: Box
    resolution: float  # pixels to the unit, for whatever is flattened
    reasons: dict[str, str] = field(default_factory=dict)  # why a layer, by its id, is not editable
    undisplayed: set[str] = field(default_factory=set)  # unlike the merely hidden, these have no bounding box
    proves_text: bool = True  # text must look as other programs set it, even if that takes pixels
    optical_scale: float | None = None  # for new text; a file's gets the optical size that a browser gives it
    elements: int = 0
    pixels: int = 0
    filter_work: float = 0
    alike: dict[Hashable, bool] = field(default_factory=dict)  # whether effects look as an element's filter does

    def spend_pixels(self, count: float) -> None:
        self.pixels += round(count)
        within(self.pixels, MAX_FLATTENED_PIXELS, "pixels in parts that must be flattened")


@dataclass(frozen=True)
class Scope:
    job: Import
    ids: dict[str, Element]
    viewport: tuple[float, float]
    matrix: Matrix = IDENTITY  # user space to the page
    style: dict[str, str] = field(default_factory=dict)
    font_size: float = MEDIUM
    entered: tuple[Element, ...] = ()
    context: Optional[tuple["Scope", Measure]] = None  # noqa: UP045 - what `context-fill` means

    def styled(self, element: Element) -> "Scope":
        own = {name: value.strip() for name, value in element.items() if name in INHERITED}
        size = self.font_size
        if (given := own.pop("font-size", None)) in SIZE_STEPS:
            size *= 1.2 ** SIZE_STEPS[given]
        elif given:
            size = values.bounded(self.length(given, size, size))
        if (weight := own.get("font-weight")) in ("bolder", "lighter"):
            steps = (400, 700, 900, 900) if weight == "bolder" else (100, 100, 400, 700)
            own["font-weight"] = str(steps[sum(self.font_weight >= edge for edge in (350, 550, 750))])
        if (height := values.quantity(own.get("line-height"))) and height[1] in ("%", "em"):
            own["line-height"] = f"{size * height[0] / (100 if height[1] == '%' else 1)}px"
        if own.get("color", "").lower() == "currentcolor":
            del own["color"]
        style = self.style | own if own else self.style
        return Scope(
            self.job, self.ids, self.viewport, self.matrix, style, size, (*self.entered, element), self.context
        )

    def restyled(self, style: dict[str, str]) -> "Scope":
        return replace(self, style=self.style | style)

    def inside(self, element: Element) -> "Scope":
        """With the element's style and transform."""
        scope = self.styled(element)
        if "transform" not in element.attrib:
            return scope
        return scope.moved(scope.transform(element, "transform"))

    def at(self, element: Element) -> "Scope":
        """With the style that a definition has where it is written, rather than where it is used."""
        scope = replace(self, style={}, font_size=MEDIUM)
        for ancestor in [*reversed(list(element.iterancestors())), element]:
            scope = scope.styled(ancestor)
        return replace(scope, entered=(*self.entered, element))

    def moved(self, matrix: Matrix) -> "Scope":
        return replace(self, matrix=self.matrix @ matrix)

    def transform(self, element: Element, attribute: str) -> Matrix:
        matrix, origin = values.transform(element.get(attribute)), values.words(element.get("transform-origin"))
        if not origin:
            return matrix
        across, down = [*origin, "center"][:2]
        if across in ("top", "bottom") or down in ("left", "right"):
            across, down = down, across
        x, y = self.x(ORIGINS.get(across, across)), self.y(ORIGINS.get(down, down))
        return translation(x, y) @ matrix @ translation(-x, -y)

    @property
    def is_drawable(self) -> bool:
        return self.matrix.scale > 1e-6 and all(abs(value) < values.LARGEST for value in self.matrix)

    @property
    def font_weight(self) -> int:
        given = self.style.get("font-weight")
        return 700 if given == "bold" else round(max(1, min(1000, [*values.numbers(given), 400][0])))

    def length(self, text: str | None, default: float = 0, whole: float | None = None) -> float:
        if not (found := values.quantity(text)):
            return default
        number, unit = found
        if unit in ("", "px"):
            return number
        if unit == "%":
            return number / 100 * (math.hypot(*self.viewport) / math.sqrt(2) if whole is None else whole)
        if unit in ("em", "ex"):
            return values.bounded(number * self.font_size / (1 if unit == "em" else 2))
        if unit in PIXELS:
            return number * PIXELS[unit]
        self.job.notes.append(f"lengths in {unit[:10]!r} are not supported, and were ignored")
        return default

    def x(self, text: str | None, default: float = 0) -> float:
        return self.length(text, default, self.viewport[0])

    def y(self, text: str | None, default: float = 0) -> float:
        return self.length(text, default, self.viewport[1])

    def box(self, given: Element, x: str = "0", y: str = "0", width: str = "0", height: str = "0") -> Box:
        """From the x, y, width and height of an element or a dict, with these defaults."""
        return Box(
            self.x(given.get("x"), self.x(x)),
            self.y(given.get("y"), self.y(y)),
            self.x(given.get("width"), self.x(width)),
            self.y(given.get("height"), self.y(height)),
        )

    def in_units_of(self, box: Box) -> "Scope":
        """`objectBoundingBox` units."""
        return replace(self.moved(Matrix(box.width, 0, 0, box.height, box.x, box.y)), viewport=(1, 1))

    def target(self, value: str | None) -> Element:
        """The element that `url(#id)` names, or None."""
        found = REFERENCE.match((value or "").strip())
        return self.ids.get(found[1]) if found else None

    def linked(self, element: Element) -> Element:
        return self.ids.get(element.get("href", "")[1:])
