"""Filling one frame after another with blocks and their footnotes."""

from collections import deque
from typing import NamedTuple

from design_tools.document.layers import Layer, Text
from design_tools.layout.place import Scope
from design_tools.story.blocks import Rest, is_table, part_of
from design_tools.story.measuring import Slice, fitted, slices_of

FIGURE_GAP, CAPTION_GAP, NOTES_GAP, NOTE_GAP = 1.7, 0.7, 2.2, 0.25  # in ems of the body text
LONG_NOTE = 0.4  # of a frame's height: a note that is longer may run on to the next
SLACK = 0.01


class Put(NamedTuple):
    """A block, or a part of one, with its place in a frame."""

    rest: Rest
    y: float
    last: Slice
    notes: tuple[Rest, ...] = ()  # all that the frame must hold, down to here

    @property
    def bottom(self) -> float:
        return self.y + self.last.bottom

    @property
    def layer(self) -> Layer:
        return part_of(self.rest, self.last.following, self.last.bottom)

    @property
    def remainder(self) -> list[Rest]:
        following = self.last.following
        return [Rest(self.rest.block, following, self.rest.part + 1)] if following else []


def holds_on(block: Layer, following: Layer) -> bool:
    """A heading stays with its text, and a caption with its figure or table."""
    if isinstance(block, Text):
        return block.paragraph.keep_with_next
    return is_caption(following) and not is_table(block)


def is_caption(block: Layer) -> bool:
    """One that stands under its figure."""
    return isinstance(block, Text) and block.style_name == "caption" and not block.paragraph.keep_with_next


def starts_page(rest: Rest) -> bool:
    return isinstance(rest.block, Text) and rest.block.paragraph.starts_page and not rest.part


class Paginator:
    def __init__(self, blocks: list[Layer], footnotes: dict[str, Text], em: float, scope: Scope) -> None:
        self.waiting = deque(map(Rest, blocks))
        self.footnotes, self.em, self.scope = dict(footnotes), em, scope
        self.carried: tuple[Rest, ...] = ()
        self.width = self.height = 0.0

    @property
    def is_done(self) -> bool:
        return not (self.waiting or self.carried)

    def slices(self, rest: Rest) -> list[Slice]:
        return slices_of(rest, self.width, self.height, self.scope)

    def gap(self, above: Layer, below: Layer) -> float:
        if isinstance(above, Text) and above.paragraph.keep_with_next:
            is_open = (isinstance(below, Text) and below.style_name != "code") or is_table(below)
            return max(above.paragraph.space_after, 0 if is_open else 1.3 * self.em)
        if isinstance(above, Text) and above.style_name == below.style_name == "quote":
            return above.paragraph.space_after / 2
        if is_caption(below) and not isinstance(above, Text):
            return CAPTION_GAP * self.em
        return max(
            above.paragraph.space_after if isinstance(above, Text) else FIGURE_GAP * self.em,
            below.paragraph.space_before if isinstance(below, Text) else FIGURE_GAP * self.em,
        )

    def foot(self, notes: tuple[Rest, ...]) -> float:
        """The least room in which each of these notes at least begins."""
        if not notes:
            return 0
        *depths, last = (self.slices(note)[-1].bottom + NOTE_GAP * self.em for note in notes)
        return NOTES_GAP * self.em + sum(depths) + min(last, LONG_NOTE * self.height)

    def most_of(self, rest: Rest, y: float, notes: tuple[Rest, ...], must: bool) -> Put | None:
        """As much of a block as fits from `y` down. If it `must`, that is at least a line."""
        best = forced = None
        room = self.height - y - self.foot(notes) + SLACK
        slices = self.slices(rest)
        for one in slices:
            if one.notes:
                known = {note.block.id for note in notes}
                keys = [key for key in dict.fromkeys(one.notes) if key in self.footnotes and key not in known]
                notes = (*notes, *(Rest(self.footnotes[key]) for key in keys))
                room = self.height - y - self.foot(notes) + SLACK
            if one.bottom > room and forced:
                break
            forced = one, notes
            if one.bottom > room:
                break
            best = forced if one.may_end else best
        chosen = best or (forced if must else None)
        return Put(rest, y, *chosen) if chosen else None

    def fill(self, width: float, height: float, is_page_top: bool) -> tuple[list[Put], list[Put]]:
        """The next frame's text, and its footnotes."""
        self.width, self.height = width, height
        text = list[Put]()
        while self.waiting:
            rest = self.waiting[0]
            if starts_page(rest) and (text or not is_page_top):
                break
            rest = rest._replace(block=fitted(rest.block, width, height, self.scope))
            y = text[-1].bottom + self.gap(text[-1].rest.block, rest.block) if text else 0
            notes = text[-1].notes if text else self.carried
            if not (put := self.most_of(rest, y, notes, must=not text)):
                self.take_back(text)
                break
            text.append(put)
            self.waiting.popleft()
            if put.last.following:
                self.waiting.extendleft(put.remainder)
                break
        return text, self.notes_under(text)

    def take_back(self, text: list[Put]) -> None:
        """What holds on to the block that did not fit goes with it, unless nothing would be left."""
        kept, following = len(text), self.waiting[0].block
        while kept and holds_on(text[kept - 1].rest.block, following):
            kept -= 1
            following = text[kept].rest.block
        if kept:
            self.waiting.extendleft(put.rest for put in reversed(text[kept:]))
            del text[kept:]

    def notes_under(self, text: list[Put]) -> list[Put]:
        notes = deque(text[-1].notes if text else self.carried)
        for note in notes:
            self.footnotes.pop(note.block.id, None)
        y, puts = text[-1].bottom + NOTES_GAP * self.em if text else 0, list[Put]()
        while notes and (put := self.most_of(notes[0], y, (), must=not (text or puts))):
            puts.append(put)
            notes.popleft()
            y = put.bottom + NOTE_GAP * self.em
            if put.last.following:
                notes.extendleft(put.remainder)
                break
        self.carried = tuple(notes)
        return [put._replace(y=put.y + self.height - puts[-1].bottom) for put in puts]
