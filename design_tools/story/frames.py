"""The frames that a story runs through, and the pages that are added for it."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Layer, new_id
from design_tools.document.memo import memoized
from design_tools.layout.pages import arranged


class Membership(NamedTuple):
    """A story frame's recipe."""

    story: str
    first: bool = False  # so a copy of all its pages, as in a translation, is a story of its own
    added: bool = False  # its page goes when the story no longer reaches it

    @property
    def recipe(self) -> str:
        return json.dumps({"kind": "story", **self._asdict()})


class Slot(NamedTuple):
    page: Page
    frame: Frame

    def size(self, doc: Document) -> tuple[float, float]:
        width, height = self.frame.width, self.frame.height
        if isinstance(width, int | float) and isinstance(height, int | float):
            return width, height
        box = arranged(doc, without_text(self.page)).child(self.frame.id).box
        return box.width, box.height


def is_story_frame(layer: Layer) -> bool:
    return isinstance(layer, Frame) and layer.recipe.startswith('{"kind": "story"')


@lru_cache(256)
def membership(recipe: str) -> Membership:
    return Membership(**{key: value for key, value in json.loads(recipe).items() if key != "kind"})


@memoized
def frames_on(page: Page) -> tuple[Frame, ...]:
    if page.section is None or page.linked_to:
        return ()
    return tuple(layer for layer in page.children if isinstance(layer, Frame) and is_story_frame(layer))


@memoized
def without_text(page: Page) -> Page:
    """For finding where its frames lie, since one of them may hold a whole book that has yet to flow."""
    return replace(page, children=tuple(tree.alone(one) if is_story_frame(one) else one for one in page.children))


def stories_of(doc: Document) -> list[list[Slot]]:
    stories, running = list[list[Slot]](), dict[str, list[Slot]]()
    for page in [page for page in doc.pages if page.section is not None]:
        for frame in frames_on(page):
            own = membership(frame.recipe)
            if own.first or own.story not in running:
                stories.append([])
                running[own.story] = stories[-1]
            running[own.story].append(Slot(page, frame))
    return stories


def story_frame(box: Box, own: Membership, name: str) -> Frame:
    return Frame(name=name, x=box.x, y=box.y, width=box.width, height=box.height, recipe=own.recipe)


def column_frames(page: Page, own: Membership) -> tuple[Frame, ...]:
    return tuple(
        story_frame(box, own._replace(first=own.first and not n), f"story {n + 1}" if n else "story")
        for n, box in enumerate(page.column_boxes)
    )


def following_margins(was: Page | None, page: Page) -> Page:
    """Frames that filled a page's columns go on doing so when its size, margins or columns change."""
    if was is page or not was or not (frames := frames_on(page)) or was.column_boxes == page.column_boxes:
        return page
    if [(one.x, one.y, one.width, one.height) for one in frames] != was.column_boxes:
        return page
    first, *others = column_frames(page, membership(frames[0].recipe))
    first = replace(first, id=frames[0].id, children=tuple(layer for one in frames for layer in one.children))
    rest = (layer for layer in page.children if not is_story_frame(layer))
    return replace(page, children=(first, *others, *rest))


def slots_without_end(doc: Document, slots: list[Slot]) -> Iterator[Slot]:
    """The story's frames, and then those of new pages like its last."""
    yield from slots
    last, names = slots[-1].page, {page.name for page in doc.pages + doc.masters}
    recipe = Membership(membership(slots[-1].frame.recipe).story, added=True).recipe
    models = [slot.frame for slot in slots if slot.page is last]
    boxes = [arranged(doc, without_text(last)).child(frame.id).bounds for frame in models]
    if any(last.insets) and len(last.children) > len(models):  # what they made room for is not on the new pages
        inside = last.trim_box.inset(last.insets)
        is_stacked = any(a.x < b.right and b.x < a.right for a, b in combinations(boxes, 2))
        boxes = [inside] if is_stacked else [box._replace(y=inside.y, height=inside.height) for box in boxes]
    number = doc.places[last.id] + 1
    while True:
        names.add(name := tree.unique_name(f"page {(number := number + 1)}", names))
        frames = tuple(
            replace(frame, id=new_id(), children=(), recipe=recipe, anchor=None, **box._asdict())
            for frame, box in zip(models, boxes, strict=False)
        )
        page = replace(last, id=new_id(), name=name, children=frames, numbered=True)
        yield from (Slot(page, frame) for frame in frames)


def is_spare(page: Page) -> bool:
    frames = frames_on(page)
    is_bare = len(frames) == len(page.children) and not any(frame.children for frame in frames)
    return bool(frames) and is_bare and all(membership(frame.recipe).added for frame in frames)
