"""After any edit, each story that it touched flows again."""

from collections.abc import Callable, Iterator
from functools import cache
from operator import is_

from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.layers import MADE, Layer, Shape, Text
from design_tools.document.type_styles import TextStyle
from design_tools.layout.place import place, scope_of
from design_tools.limits import MAX_PAGES, within
from design_tools.story.blocks import gathered, heading_level, without_stale_rows
from design_tools.story.frames import Slot, following_margins, is_spare, slots_without_end, stories_of
from design_tools.story.measuring import moved_to
from design_tools.story.paginating import Paginator, Put
from design_tools.story.references import Numbering, title_of, with_contents
from design_tools.story.theme import Theme, body_size, theme_of
from design_tools.text.icu import reads_right_to_left

MOST_PASSES = 5  # a page number that grows a digit can move the text that it refers to
Note = Callable[[str], None]


def reflowed(before: Document, doc: Document, note: Note) -> Document:
    is_same = len(before.pages) == len(doc.pages) and all(map(is_, before.pages, doc.pages))
    if is_same and (before.fonts, before.first_number, before.styles) == (doc.fonts, doc.first_number, doc.styles):
        return doc
    earlier = {page.id: page for page in before.pages}
    doc = replace(doc, pages=tuple(following_margins(earlier.get(page.id), page) for page in doc.pages))
    old_slots = [slot for story in stories_of(before) for slot in story]
    for number in range(len(stories_of(doc))):
        if number < len(stories := stories_of(doc)):
            doc = Flow(doc, stories[number]).settled(old_slots, note)
    return doc


def pages_of_blocks(doc: Document) -> dict[str, int]:
    slots = (slot for story in stories_of(doc) for slot in story)
    return {layer.id: doc.page_numbers[slot.page.id] for slot in slots for layer in slot.frame.children}


class Flow:
    def __init__(self, doc: Document, slots: list[Slot]) -> None:
        self.doc, self.slots, self.scope = doc, slots, scope_of(doc)
        self.theme: Callable[[], Theme] = cache(lambda: theme_of(doc, slots[0].page))
        self.old = {layer.id: layer for slot in slots for layer in slot.frame.children}
        self.em = body_size(doc, slots[0].page)
        self.too_tall = list[str]()

    def settled(self, earlier: list[Slot], note: Note) -> Document:
        layers = gathered(without_stale_rows(self.slots, earlier))
        footnotes = {one.id: one for one in layers if isinstance(one, Text) and one.style_name == "footnote"}
        blocks = [self.dressed(one) for one in layers if one.id not in footnotes]
        doc, pages, said = self.doc, pages_of_blocks(self.doc), None
        for _ in range(MOST_PASSES):
            numbering = Numbering(footnotes, pages)
            numbering.count(blocks)
            blocks = [numbering.written(block) for block in with_contents(blocks, pages, self.theme)]
            notes = numbering.numbered_notes()
            if said == (said := (blocks, notes)):
                break
            doc = self.poured(Paginator(blocks, notes, self.em, self.scope))
            pages = pages_of_blocks(doc)
        for key in footnotes.keys() - notes.keys():
            note(f"the footnote {footnotes[key].text[:40]!r} went with its mark")
        if numbering.has_lost_target:
            note("a reference shows '?', since what it points to is gone")
        for name in self.too_tall:
            note(f"{name!r} has a line or a row that is taller than its frame")
        return doc

    def dressed(self, block: Layer) -> Layer:
        """Text that joined the story with no look of its own is body text."""
        if block.style_name or not isinstance(block, Text) or block.spans:
            return block
        is_bare = block.style == TextStyle(language=block.style.language, optical_scale=block.style.optical_scale)
        return replace(self.theme().text("body"), id=block.id, name=block.name, text=block.text) if is_bare else block

    def poured(self, paginator: Paginator) -> Document:
        own = {slot.page.id for slot in self.slots}
        pages, section, heads = dict[str, Page](), "", dict[str, str]()
        self.too_tall = []
        for number, slot in enumerate(slots_without_end(self.doc, self.slots)):
            is_page_top = slot.page.id not in pages
            if paginator.is_done and number >= len(self.slots) and is_page_top:
                break
            within(len(pages), MAX_PAGES, "pages")
            width, height = slot.size(self.doc)
            text, notes = paginator.fill(width, height, is_page_top)
            self.too_tall += [put.rest.block.name for put in text if put.bottom > height + 1]
            page = pages.get(slot.page.id, slot.page)
            children = tuple(self.layers(text, notes, width))
            if children != slot.frame.children:
                frame = replace(slot.frame, children=children)
                page = replace(page, children=tuple(frame if one.id == frame.id else one for one in page.children))
            pages[page.id] = page
            # A page is headed by the first section that starts on it, unless it opens with that very heading.
            for at, put in enumerate(text):
                if (block := put.rest.block).style_name == "title":
                    heads.setdefault(page.id, "")
                elif isinstance(block, Text) and heading_level(block) == 1:
                    section = title_of(block)
                    heads.setdefault(page.id, "" if is_page_top and not at else section)
            if page.section != (head := heads.get(page.id, section)):
                pages[page.id] = replace(page, section=head)
        added = [page for key, page in pages.items() if key not in own]
        at = self.doc.places[self.slots[-1].page.id] + 1
        kept = [pages.get(page.id, page) for page in self.doc.pages]
        ordered = (*kept[:at], *added, *kept[at:])
        return replace(self.doc, pages=tuple(page for page in ordered if not is_spare(page)) or ordered[:1])

    def layers(self, text: list[Put], notes: list[Put], width: float) -> Iterator[Layer]:
        for at, put in enumerate(text):
            layer = self.at(put, width)
            if isinstance(block := put.rest.block, Text) and block.style_name == "quote" and block.visible:
                goes_on = at + 1 < len(text) and text[at + 1].rest.block.style_name == "quote"
                depth = text[at + 1].y - put.y if goes_on else put.last.bottom
                x = (width - self.em / 6) * reads_right_to_left(block.text)
                yield self.ornament("quote rule", layer.id, x, put.y, self.em / 6, depth)
            elif layer.style_name == "code" and layer.visible:
                pad = self.em * 0.6
                yield self.ornament("code panel", layer.id, 0, put.y - pad, width, put.last.bottom + 2 * pad)
            yield layer
        if notes:
            top, key = notes[0].y - self.em * 0.7, f"{notes[0].rest.block.id}{MADE}{notes[0].rest.part}"
            yield self.ornament("footnote rule", key, 0, top, min(width, self.em * 5), self.em / 20)
        yield from (self.at(put, width) for put in notes)

    def at(self, put: Put, width: float) -> Layer:
        """The same object for a layer that has not moved, so that it is neither stored nor drawn again."""
        layer, y = put.layer, round(put.y, 3)
        if not isinstance(layer, Text) and layer.type != "frame":  # its own origin need not be its top
            y = round(y - place(replace(layer, y=0), width, None, self.scope).bounds.y, 3)
        if layer.y != y:
            layer = moved_to(layer, y)
        old = self.old.get(layer.id)
        return old if old is not None and (old is layer or old == layer) else layer

    def ornament(self, style: str, owner: str, x: float, y: float, width: float, height: float) -> Layer:
        fill = next((one.fill for one in self.doc.styles if one.name == style), None)
        shape = Shape(id=f"{owner}{MADE}", name=style, x=x, y=y, width=width, height=height, fill=fill)
        return replace(shape, role="decoration", style_name=style)
