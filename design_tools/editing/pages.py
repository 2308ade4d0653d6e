"""Adding and changing pages, which follow their masters."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from design_tools.context import Reply
from design_tools.document import tree
from design_tools.document.arrangement import Anchor
from design_tools.document.color import BLACK, Color, legible_on
from design_tools.document.document import Document, Page
from design_tools.document.layers import new_id
from design_tools.document.paint import Gradient
from design_tools.errors import DesignError, unknown

FROM_MASTER = ("background", "margins", "columns", "guides", "baseline_grid")


def with_pages(doc: Document, references: Sequence[int | str] | None, change: Callable[[Page], Page]) -> Document:
    """Changes some pages, or every page and master but other sizes of a page. Pages follow their master's settings,
    except those that they have changed."""
    own = (page for page in doc.pages + doc.masters if not (page.linked_to or page.is_component))
    old = {page.id: page for page in (doc.some_pages(references) if references else own)}
    new = {key: change(page) for key, page in old.items()}

    def updated(page: Page) -> Page:
        if page.id in new or page.master not in new:
            return new.get(page.id, page)
        was, now = old[page.master], new[page.master]
        return replace(
            page, **{key: getattr(now, key) for key in FROM_MASTER if getattr(page, key) == getattr(was, key)}
        )

    return replace(doc, pages=tuple(map(updated, doc.pages)), masters=tuple(map(updated, doc.masters)))


def names_of(doc: Document) -> set[str]:
    return {page.name for page in doc.pages + doc.masters}


def require_free_name(doc: Document, name: str) -> str:
    if name in names_of(doc):
        raise DesignError(f"a page, master or component is already named {name!r}; choose another name")
    return name


def number_of(doc: Document, reference: int | str) -> int:
    if (at := doc.places[(page := doc.page(reference)).id]) >= len(doc.pages):
        raise DesignError(f"{page.name!r} is a {'component' if page.is_component else 'master'}, and this needs a page")
    return at + 1


def master_named(doc: Document, name: str) -> Page:
    masters = {sheet.name: sheet for sheet in doc.masters if not sheet.is_component}
    if name not in masters:
        raise unknown("master", name, masters)
    return masters[name]


def under_master(page: Page, master: Page | None) -> Page:
    if master is None:
        return replace(page, master=None)
    return replace(page, master=master.id, **{key: getattr(master, key) for key in FROM_MASTER})


def emptied(page: Page) -> Page:
    return replace(
        page, id=new_id(), children=(), linked_to=None, adaptation=None, numbered=True, speaker_notes="", skipped=False
    )


def with_new_pages(doc: Document, pages: Sequence[Page], after: int, name: str | None) -> Reply:
    taken, named = names_of(doc), list[Page]()
    for number, page in enumerate(pages, after + 1):
        if name:
            own = require_free_name(doc, name) if len(pages) == 1 else f"{name} {number - after}"
        else:
            own = f"page {number}" if f"page {number}" not in taken else f"page {len(doc.pages) + len(named) + 1}"
        taken.add(own := tree.unique_name(own, taken))
        named.append(replace(page, name=own))
    listed = {page.name: number for number, page in enumerate(named[:20], after + 1)}
    return Reply({"pages": listed}, doc=replace(doc, pages=(*doc.pages[:after], *named, *doc.pages[after:])))


def ink_for(page: Page) -> Color:
    grounds = (
        [stop.color for stop in page.background.stops] if isinstance(page.background, Gradient) else [page.background]
    )
    middle = grounds[len(grounds) // 2]
    return legible_on(middle) if isinstance(middle, Color) else BLACK


def folio_anchor(page: Page, at: tuple[float, float], size: float, in_margin: bool) -> Anchor:
    """In the middle of the top or bottom margin if that is deep enough, or else just inside the margins."""
    side = 2 if at[1] == 1 else 0
    depth = page.margins[side] - page.safe_area[side]
    if in_margin and at[1] in (0, 1) and depth >= 3 * size:
        return Anchor(x=at[0], y=at[1], dy=(depth / 2 + 0.6 * size) * (1 if side else -1))
    return Anchor(x=at[0], y=at[1], gap=0 if any(page.insets) else 2 * size)
