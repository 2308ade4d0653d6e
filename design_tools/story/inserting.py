"""Putting a manuscript into a layout, or into a story that is already there."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box
from design_tools.document.layers import MADE, Frame, Layer, Text, descendants, new_id
from design_tools.editing.pages import number_of
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.story.frames import Membership, Slot, column_frames, stories_of, story_frame
from design_tools.story.manuscript import Manuscript
from design_tools.story.references import is_entry
from design_tools.story.report import with_title_block
from design_tools.story.setting import Setter
from design_tools.story.theme import theme_of

NARROWEST = 4  # ems
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
BARE_MARGIN = 0.1  # of the shorter side, on a page that has none


def with_blocks(doc: Document, manuscript: Manuscript, slot: Slot, at: int, like: Text | None = None) -> Document:
    theme, (width, height) = theme_of(doc, slot.page, like.style if like else None), slot.size(doc)
    if min(width, height) < NARROWEST * theme.look.size:
        raise DesignError(f"{slot.frame.name!r} is too small for a story in {theme.look.size:g}px type; enlarge it")
    setter, old = Setter(manuscript, doc, theme, width), slot.frame.children
    blocks, doc = setter.blocks(), replace(doc, fonts=setter.fonts)
    doc = replace(doc, styles=tuple(({style.name: style for style in doc.styles} | theme.styles).values()))
    return tree.update(doc, slot.frame.id, children=(*old[:at], *blocks, *old[at:]))


def room_of(doc: Document, found: tree.Found) -> Box:
    """Text with no height of its own may run down to the margin."""
    box, page = on_page(doc, found).bounds, found.page
    if isinstance(found.layer, Text) and found.layer.height is None:
        foot = page.insets[2] or min(page.width, page.height) * BARE_MARGIN
        return box._replace(height=max(box.height, page.height - foot - box.y))
    return box


def with_new_story(doc: Document, manuscript: Manuscript, into: list[str] | None, page: int | str | None) -> Document:
    own, like = Membership(new_id(), first=True), None
    if into:
        boxes = tree.find_all(doc, into)
        like = next((found.layer for found in boxes if isinstance(found.layer, Text)), None)
        boxes.sort(key=lambda found: number_of(doc, found.page.id))
        frames = [
            (found.page.id, story_frame(room_of(doc, found), own._replace(first=not n), found.layer.name))
            for n, found in enumerate(boxes)
        ]
        for found in boxes:
            if isinstance(found.layer, Frame) and found.layer.children:
                raise DesignError(f"{found.layer.name!r} is not empty; name a text box, a shape or an empty frame")
        doc = tree.substitute(doc, boxes, lambda found: [])
    else:
        sheet = doc.pages[number_of(doc, page or 1) - 1]
        margin = min(sheet.width, sheet.height) * BARE_MARGIN
        inset = sheet if any(sheet.insets) else replace(sheet, margins=(margin, margin, margin, margin))
        frames = [(sheet.id, frame) for frame in column_frames(inset, own)]
    for key, frame in frames:
        sheet = doc.page(key)
        frame = replace(frame, name=tree.unique_name(frame.name, sheet.keys))
        doc = doc.with_page(replace(sheet, section="", children=(*sheet.children, frame)))
    doc = replace(doc, language=doc.language or manuscript.about.get("lang", ""))
    with_title_block(manuscript)
    return with_blocks(doc, manuscript, Slot(doc.page(frames[0][0]), frames[0][1]), 0, like)


def with_passage(doc: Document, manuscript: Manuscript, beside: str | None, is_before: bool) -> Document:
    slots = [slot for story in stories_of(doc) for slot in story]
    if not slots:
        raise DesignError("the document has no story yet; give into or page")
    if beside is None:
        return with_blocks(doc, manuscript, slots[-1], len(slots[-1].frame.children))
    places = [(slot, at, block) for slot in slots for at, block in enumerate(slot.frame.children)]
    places = [place for place in places if MADE not in place[2].id and not is_entry(place[2])]
    wanted = folded(beside)
    found = (
        [place for place in places if beside in (place[2].name, place[2].id)]
        or [place for place in places if wanted == words_of(place[2])]
        or [place for place in places if wanted in words_of(place[2])]
    )
    if len(found) != 1:
        names = ", ".join(repr(place[2].name) for place in found[:4])
        many = f"{len(found)} blocks say {beside[:60]!r}; give more words, or a name ({names})"
        raise DesignError(many if found else f"no block of the story is named or says {beside[:60]!r}")
    slot, at, _ = found[0]
    return with_blocks(doc, manuscript, slot, at + (not is_before))


def folded(words: str) -> str:
    return " ".join(words.casefold().split()).translate(PLAIN_QUOTES)


def words_of(block: Layer) -> str:
    return folded(" ".join(layer.text for layer in descendants((block,)) if isinstance(layer, Text)))
