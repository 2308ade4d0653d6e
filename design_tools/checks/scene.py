"""A laid-out page as the checks read it."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from design_tools.checks.box_index import BoxIndex, edges_of, nearest
from design_tools.checks.brief import read_brief, words_of
from design_tools.checks.echoes import faces_of
from design_tools.checks.lettering import Lettering
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Frame, Group, Image, Shape, Text
from design_tools.document.memo import KeyedMemo, memoized
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.render.extent import ink_box

DECORATIVE_NAME = re.compile(r"watermark|ghost|decor|ornament|texture|\bdeco\b|\bpattern\b", re.IGNORECASE)
STAMP = re.compile(r"\b(draft|sample|proof|confidential|specimen|preview|copy|void)\b|©", re.IGNORECASE)
UNREAD_ROLES = ("decoration", "background")
CROWD = 12  # of the layers that pile up on one spot, about this many are compared one by one
DISPLAY, GIANT = 0.055, 0.16  # type sizes, as shares of the page's short side
REACH = KeyedMemo[Box]()


class Scene:
    def __init__(self, doc: Document, placed: PlacedPage, brief: str = "", earlier: "Scene | None" = None) -> None:
        """`earlier` is the page before a small edit, whose measurements mostly still hold."""
        self.earlier = earlier
        self.doc, self.placed, self.page, self.brief = doc, placed, placed.page, read_brief(brief)
        self.depends_on_neighbours = False  # set by a rule that has looked at another page
        self.indexes: dict[Hashable, BoxIndex] = {}
        self.printed = is_printed(doc, self.page)
        self.items = list(placed.walk())
        self.short_side = max(min(self.page.width, self.page.height), max(self.page.width, self.page.height) / 3)
        self.readings: dict[int, Any] = {}  # the probe's, by order
        known = earlier.text_at if earlier else {}
        set_texts = (
            text if (text := known.get(order)) and self.sources[order] == order else lettering_of(here, order)
            for order, here in enumerate(self.items)
            if here.placed.text
        )
        self.texts = [text for text in set_texts if text and text.runs]

    @cached_property
    def copy(self) -> list[Lettering]:
        """The text that is meant to be read."""
        return [text for text in self.texts if not self.is_decorative(text)]

    @cached_property
    def faces(self) -> dict[int, Lettering]:
        return faces_of(self.texts, self.items)

    @cached_property
    def copies(self) -> dict[int, list[Lettering]]:
        copies: dict[int, list[Lettering]] = {}
        for order, face in self.faces.items():
            copies.setdefault(face.order, []).append(self.text_at[order])
        return copies

    def face_of(self, text: Lettering) -> Lettering:
        """The text whose shadow or outline this is, or else itself."""
        return self.faces.get(text.order, text)

    def copies_of(self, text: Lettering) -> list[Lettering]:
        return self.copies.get(text.order, [])

    def is_echo(self, text: Lettering) -> bool:
        """True of a copy that need not be checked, because the text on top of it is."""
        return text.order in self.faces and not self.is_decorative(self.faces[text.order])

    @cached_property
    def roots(self) -> list[int]:
        """For each of `items`, the identity of the page's child that holds it."""
        return [id((here.ancestors[0] if here.ancestors else here).placed) for here in self.items]

    @cached_property
    def sources(self) -> list[int]:
        """For each of `items`, its order in the earlier scene, or -1 if its branch has changed."""
        if not self.earlier:
            return [-1] * len(self.items)
        starts, was = self.starts, self.earlier.starts
        return [was[root] + order - starts[root] if root in was else -1 for order, root in enumerate(self.roots)]

    @cached_property
    def starts(self) -> dict[int, int]:
        return dict(zip(reversed(self.roots), reversed(range(len(self.roots))), strict=True))

    def index(self, box_of: Callable[[OnPage], Box | None]) -> BoxIndex:
        """The layers by where `box_of` puts them. Those that it gives no box are never found."""
        if box_of not in self.indexes:
            sources = np.array(self.sources, np.intp)
            edges = self.earlier.index(box_of).edges[:, sources] if self.earlier else np.empty((4, len(sources)))
            fresh = np.flatnonzero(sources < 0)
            edges[:, fresh] = edges_of(box_of(self.items[order]) for order in fresh)
            self.indexes[box_of] = BoxIndex(edges, self.short_side / 8)
        return self.indexes[box_of]

    @cached_property
    def inks(self) -> BoxIndex:
        texts = map(self.text_at.get, range(len(self.items)))
        return BoxIndex(edges_of(text.ink if text else None for text in texts), self.short_side / 8)

    @cached_property
    def text_at(self) -> dict[int, Lettering]:
        return {text.order: text for text in self.texts}

    @cached_property
    def order_of(self) -> dict[str, int]:
        return {here.layer.id: order for order, here in enumerate(self.items)}

    def near(self, area: Box) -> list[int]:
        """The places in `items` of the layers that may draw in an area."""
        return list(self.index(reach).touching(area).tolist())

    def texts_near(self, text: Lettering) -> Iterator[Lettering]:
        """Those that overlap it; in a pile, only the nearest above and below."""
        orders = nearest(self.inks.touching(text.ink), text.order, CROWD)
        return (self.text_at[order] for order in orders if order != text.order)

    def signature(self, orders: Sequence[int]) -> Hashable:
        """All that decides how these layers are drawn."""
        looks = tuple((look(self.items[order].placed), self.items[order].matrix) for order in orders)
        return self.page.background, self.page.width, self.page.height, looks

    def is_display(self, text: Lettering) -> bool:
        return text.size >= max(24 * self.doc.dpi / 96 if self.printed else 24, DISPLAY * self.short_side)

    def clearance(self, text: Lettering) -> float:
        """In ems, how near artwork comes before it seems to touch the letters."""
        return min(0.08, 0.004 * self.short_side / text.size)

    def is_giant(self, text: Lettering) -> bool:
        return text.size >= GIANT * self.short_side

    def is_decorative(self, text: Lettering) -> bool:
        """True of watermarks and ornaments, which nobody has to read."""
        if text.order not in self.required:
            return is_labelled_decorative(text) or self.looks_decorative(text)
        return not self.required[text.order] and self.looks_decorative(text)

    def is_backdrop_type(self, text: Lettering) -> bool:
        return not self.required.get(text.order) and self.looks_like_backdrop(text)

    def may_go_unread(self, text: Lettering) -> bool:
        return is_labelled_decorative(text) or self.looks_decorative(text) or self.looks_like_backdrop(text)

    @cached_property
    def required(self) -> dict[int, bool]:
        """By order, the texts that would be exempt but alone carry some of the brief's copy, and whether it is surely
        copy. One common word is not sure: it loses the excuse of its label, and may still look like a ghost word."""
        exempt = filter(self.may_go_unread, self.texts) if self.brief.words else ()
        carriers = [(text, copy) for text in exempt if (copy := self.copy_in(text))]
        if not carriers:
            return {}
        shown, required, trim = set(self.words_read), {}, self.page.trim_box
        # Of several with the same copy, the likeliest to be read is checked, and the rest are its echoes.
        carriers.sort(key=lambda one: (trim.contains(one[0].ink), len(one[1]), one[0].opacity, one[0].order))
        for text, copy in reversed(carriers):
            if not copy <= shown and not copy - shown <= self.words_read_elsewhere():
                required[text.order] = len(copy) > 1 or copy <= self.brief.marked
                shown |= copy
        return required

    @cached_property
    def words_read(self) -> frozenset[str]:
        read = (text for text in self.texts if not self.may_go_unread(text))
        return frozenset(word for text in read for word in words_of(text.wording))

    def words_read_elsewhere(self) -> frozenset[str]:
        """Another size of a page is seen alone, so it neither lends words nor borrows them."""
        if self.page.linked_to:
            return frozenset()
        self.depends_on_neighbours = True
        return words_read_in(self.doc)

    def copy_in(self, text: Lettering) -> frozenset[str]:
        """The brief's words that a text is there to show. None if it is a watermark that was asked for."""
        copy, brief = self.brief.copy_in(text.wording), self.brief
        is_watermark = text.opacity <= 0.5 or "watermark" in text.layer.name.lower()
        is_asked_for = copy <= brief.watermark or (brief.leaves_watermark_open and is_watermark)
        return frozenset() if is_asked_for or (len(copy) == 1 and self.is_incidental(text, *copy)) else copy

    def is_incidental(self, text: Lettering, word: str) -> bool:
        """True of small lettering that shares one word with the brief by chance, as on a drawn cup or clock."""
        if self.is_display(text) or ((word,) in self.brief.phrases and not (word.isdecimal() and len(word) < 3)):
            return False
        if word not in self.brief.marked and text.size < 0.7 * DISPLAY * self.short_side:
            return True
        art = (here for order in self.near(text.ink) if isinstance((here := self.items[order]).layer, Shape | Image))
        return any(here.bounds.area < self.page.trim_box.area / 2 for here in art)

    def looks_decorative(self, text: Lettering) -> bool:
        if has_reading_role(text):
            return False
        if not any(character.isalnum() for character in text.words):
            return not text.block.missing
        hollow = not text.layer.style.fill or text.opacity <= 0.35
        if hollow and self.is_display(text) and STAMP.search(text.words):
            return True
        if hollow and self.is_display(text) and text.is_diagonal:  # a watermark, unless it is the only headline
            solid = [other for other in self.texts if other.opacity > 0.35]
            if any(self.is_display(other) or other.ink.overlap(text.ink).area for other in solid):
                return True
        return hollow and self.looks_like_backdrop(text)

    def looks_like_backdrop(self, text: Lettering) -> bool:
        """Giant type that other text sits on, that is a mere numeral, or that echoes other words."""
        if has_reading_role(text) or not self.is_giant(text) or re.search("head|title", text.layer.name, re.IGNORECASE):
            return False
        others = [other for other in self.texts if self.face_of(other) is not self.face_of(text)]
        if others and len(text.words.strip()) <= 3:
            return True
        if any(text.words.lower() in other.words.lower() and other.opacity >= text.opacity for other in others):
            return True
        on_top = any(other.order > text.order and other.size < text.size / 1.5 for other in self.texts_near(text))
        return on_top or (not self.page.trim_box.contains(text.ink) and any(map(self.is_display, others)))


def has_reading_role(text: Lettering) -> bool:
    return text.layer.role not in (None, *UNREAD_ROLES)


def is_labelled_decorative(text: Lettering) -> bool:
    if text.layer.role:
        return text.layer.role in UNREAD_ROLES
    layers = (one.layer for one in (*text.here.ancestors, text.here))
    return any(layer.role == "decoration" or DECORATIVE_NAME.search(layer.name) for layer in layers)


def is_printed(doc: Document, page: Page) -> bool:
    return (page.adaptation.medium if page.adaptation else doc.medium) == "print"


@memoized
def words_read_in(doc: Document) -> frozenset[str]:
    scenes = (Scene(doc, lay_out(doc, page)) for page in doc.pages if not page.linked_to)
    return frozenset().union(*(scene.words_read for scene in scenes))


def lettering_of(here: OnPage, order: int) -> Lettering | None:
    if not (isinstance(here.layer, Text) and here.placed.text):
        return None
    return Lettering(here, here.layer, here.placed.text, order)


def reach(here: OnPage) -> Box:
    """Where a layer may draw. Inside a warp, that is anywhere that the whole may."""
    here = next((parent for parent in here.ancestors if parent.layer.distortion), here)
    placed, matrix = here.placed, here.matrix
    return REACH.get(placed, matrix) or REACH.keep(placed, matrix, ink_box(placed, matrix))


def look(placed: Placed) -> Hashable:
    """A layer without its children, so that an edit to one of them leaves the others' results standing."""
    if isinstance(placed.layer, Container):
        return replace(placed.layer, children=()), placed.box, len(placed.children)
    return placed.layer, placed.box, placed.text


def draws(here: OnPage) -> bool:
    """False of a container that only holds other layers."""
    layer = here.layer
    return not isinstance(layer, Group) and not (isinstance(layer, Frame) and not layer.fill and not layer.stroke)
