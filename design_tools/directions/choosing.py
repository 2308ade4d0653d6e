"""Which pages of a document are directions, and carrying one of them on."""

from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.document import Direction, Document, Page
from design_tools.document.transfer import with_stories_kept
from design_tools.editing.pages import emptied, require_free_name, with_new_pages
from design_tools.errors import DesignError, unknown

LETTERS = "ABCD"


class Option(NamedTuple):
    letter: str
    page: Page
    idea: str

    @property
    def label(self) -> str:
        return f"{self.letter} ({self.page.name})"


def options_of(doc: Document) -> list[Option]:
    """In page order. A direction whose page has been deleted is none."""
    ideas = {direction.page: direction.idea for direction in doc.directions}
    pages = [page for page in doc.pages if page.id in ideas]
    return [Option(letter, page, ideas[page.id]) for letter, page in zip(LETTERS, pages, strict=False)]


def drawn_options(doc: Document) -> list[Option]:
    if len(options := options_of(doc)) < 2:
        raise DesignError(f"this needs two to four directions, and the document has {len(options)}; see add_direction")
    if blank := next((option for option in options if not option.page.children), None):
        raise DesignError(f"direction {blank.label} is blank; draw on that page, or delete_page")
    return options


def option_named(options: list[Option], reference: str) -> Option:
    """By its name, or else by the letter or number that it has on the sheet."""
    known = {key: option for at, option in enumerate(options, 1) for key in (str(at), option.letter.casefold())}
    known |= {key.casefold(): option for option in options for key in (option.page.name, option.page.id)}
    if (found := known.get(reference.strip().casefold())) is None:
        raise unknown("direction", reference, [option.page.name for option in options])
    return found


def with_direction(doc: Document, name: str, idea: str, page: Page | None) -> Document:
    """On `page`, or the page of that name, or a first page that is still blank, or a new one."""
    options, first = options_of(doc), doc.pages[0]
    page = page or next((one for one in doc.pages if one.name == name), None)
    if page is None and not options and len(doc.pages) == 1 and not first.children:
        page = first
    others = [Direction(page=one.page.id, idea=one.idea) for one in options if one.page is not page]
    if len(others) == len(LETTERS):
        raise DesignError("four directions are the most that a client can weigh; redraw one, or delete_page")
    if page is None:
        doc = with_new_pages(doc, [emptied(first)], len(doc.pages), name).doc or doc
        page = doc.pages[-1]
    elif page.linked_to:
        raise DesignError(f"{page.name!r} is another size of a page, so it cannot be a direction of its own")
    elif page.name != name:
        doc = doc.with_page(replace(page, name=require_free_name(doc, name)))
    return replace(doc, directions=(*others, Direction(page=page.id, idea=idea)))


def carried_on(doc: Document, chosen: Option) -> Document:
    """The document without the other directions and their other sizes."""
    dropped = {option.page.id for option in options_of(doc)} - {chosen.page.id}
    gone = [page for page in doc.pages if dropped & {page.id, page.linked_to}]
    pages = sorted((page for page in doc.pages if page not in gone), key=lambda page: page is not chosen.page)
    title = ": ".join(filter(None, [doc.title, chosen.page.name]))
    rest = replace(doc, pages=tuple(pages), directions=(), title=title)
    return with_stories_kept(rest, [layer for page in gone for layer in page.children])
