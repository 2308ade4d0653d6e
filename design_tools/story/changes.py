"""What a reply says of an edit to a story, which may have moved everything after it."""

from operator import attrgetter

from msgspec.structs import replace

from design_tools.document.document import Document
from design_tools.document.layers import MADE, Frame, Layer, Text, descendants
from design_tools.document.tree import Found
from design_tools.story.frames import frames_on, is_story_frame
from design_tools.story.references import is_entry

SETTING = attrgetter("text", "style", "spans", "paragraph", "visible")


def setting_of(text: Text) -> tuple[object, ...]:
    """Without the numbers that the story writes itself."""
    pieces = [(text.text[start:end], style) for start, end, style in text.runs() if not style.field]
    return pieces, text.visible, replace(text.paragraph, marker="")


def is_flowed(found: Found) -> bool:
    return found.page.section is not None and is_story_frame((found.ancestors or (found.layer,))[0])


def without_moved(before: Document, changed: list[Found]) -> list[Found]:
    """Leaves out what a story's flow has only moved or remade."""
    if not any(map(is_flowed, changed)):
        return changed
    old = {layer.id: layer for page in before.pages for layer in descendants(frames_on(page))}

    def is_news(layer: Layer) -> bool:
        was = old.get(layer.id)
        if MADE in layer.id or is_entry(layer) or is_story_frame(layer):
            return False
        if isinstance(layer, Text) and isinstance(was, Text):
            return SETTING(layer) != SETTING(was) and setting_of(layer) != setting_of(was)
        return was is None or (not isinstance(layer, Frame) and (was.width, was.height) != (layer.width, layer.height))

    return [found for found in changed if not is_flowed(found) or is_news(found.layer)]


def story_news(before: Document, after: Document, changed: list[Found]) -> dict[str, int]:
    """The page of the first block that changed, and the number of pages if that did."""
    first = next(filter(is_flowed, changed), None)
    news = {"on_page": after.places[first.page.id] + 1} if first else {}
    return news | ({"page_count": len(after.pages)} if len(after.pages) != len(before.pages) else {})
