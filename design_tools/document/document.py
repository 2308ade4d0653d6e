"""Documents and their pages."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from design_tools.document.arrangement import Columns, Guide
from design_tools.document.color import WHITE, Color
from design_tools.document.geometry import NO_SIDES, Box, Sides
from design_tools.document.layers import Frame, Layer, keys_of, new_id
from design_tools.document.linking import Adaptation
from design_tools.document.motion import Timing
from design_tools.document.node import Node
from design_tools.document.paint import Paint
from design_tools.document.styles import BrandKit, Style
from design_tools.document.type_styles import Fonts
from design_tools.document.units import CSS_DPI
from design_tools.errors import DesignError, unknown


class Page(Node, frozen=True, kw_only=True, tag="page"):
    id: str = field(default_factory=new_id)
    name: str = "page 1"
    width: float
    height: float
    bleed: float = 0
    background: Paint | None = WHITE
    margins: Sides = NO_SIDES
    safe_area: Sides = NO_SIDES  # what a platform's own buttons cover
    children: tuple[Layer, ...] = ()  # bottom first
    linked_to: str | None = None  # the id of the page that this one is another size of
    adaptation: Adaptation | None = None
    baseline_grid: tuple[float, float] | None = None  # the first line's y, and the step
    columns: Columns | None = None
    guides: tuple[Guide, ...] = ()
    master: str | None = None  # the id of the master whose layers show behind this page's
    numbered: bool = True  # shows its master's page number
    section: str | None = None  # only where a story flows: what {section} on its master shows
    is_component: bool = False  # among the masters: holds one component's frame
    speaker_notes: str = ""
    skipped: bool = False  # a hidden slide, which a slide show passes over
    timing: Timing | None = None  # as a scene of a film

    @property
    def trim_box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def bleed_box(self) -> Box:
        return self.trim_box.grown(self.bleed)

    @property
    def insets(self) -> Sides:
        """The margins, widened to the safe area."""
        top, right, bottom, left = map(max, self.margins, self.safe_area)
        return top, right, bottom, left

    @property
    def column_boxes(self) -> list[Box]:
        inside, grid = self.trim_box.inset(self.insets), self.columns or Columns(count=1)
        step = (inside.width + grid.gutter) / grid.count
        return [inside._replace(x=inside.x + n * step, width=step - grid.gutter) for n in range(grid.count)]

    @cached_property
    def keys(self) -> AbstractSet[str]:
        return keys_of(self.children)


class Direction(Node, frozen=True, kw_only=True):
    """One of the answers to a brief that a client chooses among."""

    page: str  # an id
    idea: str


class Document(Node, frozen=True, kw_only=True, tag="document"):
    title: str = ""
    private: bool = False
    medium: Literal["screen", "print"] = "screen"
    dpi: float = CSS_DPI  # how many of its pixels make an inch
    pages: tuple[Page, ...] = ()
    masters: tuple[Page, ...] = ()  # never exported themselves
    directions: tuple[Direction, ...] = ()
    swatches: tuple[Color, ...] = ()
    fonts: Fonts = ()
    styles: tuple[Style, ...] = ()
    brand: BrandKit | None = None
    first_number: int = 1
    author: str = ""
    subject: str = ""
    keywords: tuple[str, ...] = ()
    language: str = ""  # a BCP 47 tag

    @cached_property
    def components(self) -> tuple[Frame, ...]:
        roots = (layer for sheet in self.masters if sheet.is_component for layer in sheet.children)
        return tuple(root for root in roots if isinstance(root, Frame))

    @cached_property
    def has_story(self) -> bool:
        return any(page.section is not None for page in self.pages)

    @cached_property
    def page_numbers(self) -> dict[str, int]:
        """By page id. Another size of a page is not counted."""
        return {p.id: number for number, p in enumerate((p for p in self.pages if not p.linked_to), self.first_number)}

    @cached_property
    def places(self) -> dict[int | str, int]:
        """By name and id, where each is among the pages and then the masters."""
        sheets = reversed(list(enumerate(self.pages + self.masters)))
        return {key: at for at, sheet in sheets for key in (sheet.name, sheet.id)}

    def page(self, reference: int | str | None = None) -> Page:
        """A page by name or by number from 1, or a master by name. The first page by default."""
        if (at := 0 if reference is None else self.places.get(reference)) is not None:
            return self.pages[at] if at < len(self.pages) else self.masters[at - len(self.pages)]
        if not str(reference).isdecimal():
            raise unknown("page", str(reference), (page.name for page in self.pages + self.masters))
        if not 1 <= (number := int(str(reference)[:9])) <= len(self.pages):
            raise DesignError(f"no page {number}; the document has {len(self.pages)}")
        return self.pages[number - 1]

    def some_pages(self, references: Sequence[int | str] | None) -> tuple[Page, ...]:
        return tuple(self.page(reference) for reference in references) if references else self.pages

    def with_page(self, page: Page) -> "Document":
        """Puts `page` in place of the page or master that has its id."""
        pages, masters = (
            tuple(page if old.id == page.id else old for old in kind) for kind in (self.pages, self.masters)
        )
        return replace(self, pages=pages, masters=masters)
