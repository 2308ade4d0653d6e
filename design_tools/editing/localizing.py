"""Copies of pages in another language."""

from collections.abc import Iterator

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.components import with_ids
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Layer, Text, descendants, new_id
from design_tools.layout.mirroring import mirrored, swapped
from design_tools.layout.pages import arranged, lay_out
from design_tools.layout.translation import realigned, refitted, translated, with_frames_in_place
from design_tools.text import icu
from design_tools.text.embedding import fonts_for

Glossary = dict[str, str]


def texts_on(page: Page) -> Iterator[Text]:
    return (layer for layer in descendants(page.children) if isinstance(layer, Text))


def is_translation(page: Page) -> bool:
    return any(page.name.split()[-1:] == [layer.style.language] for layer in texts_on(page))


def detached(doc: Document, layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """With instances as plain frames, whose words can be changed and whose layout can be turned."""
    opened = (tree.opened(doc, layer) if isinstance(layer, Container) else layer for layer in layers)
    return tuple(replace(o, children=detached(doc, o.children)) if isinstance(o, Container) else o for o in opened)


def keys_for(page: Page, layer: Text) -> tuple[str, ...]:
    return f"{page.name}/{layer.name}", layer.name, layer.text, " ".join(layer.text.split())


def in_language(
    ctx: Context, doc: Document, page: Page, language: str, glossary: Glossary, font: str | None, mirror: bool
) -> tuple[Document, Page]:
    """The page translated, still under its own ids, and the document with any fonts that it needs."""
    was_right_to_left = icu.reads_right_to_left(" ".join(layer.text for layer in texts_on(page)))
    turns = icu.is_right_to_left(language) != was_right_to_left
    new, left = dict[str, Text](), list[str]()
    if turns and mirror:
        children = mirrored(arranged(doc, page).children, page.trim_box, page.width)
        page = replace(page, children=children, margins=swapped(page.margins))
    for layer in texts_on(page):
        if key := next((key for key in keys_for(page, layer) if key in glossary), None):
            new[layer.id] = replace(translated(layer, glossary[key], language, font, turns), saved=None)
        elif any(map(str.isalpha, layer.text)) and layer.role != "logo" and not layer.folio:
            left.append(layer.name)
    if left:
        ctx.note(f"{language}: not translated: {', '.join(left[:8])}" + ", ..." * (len(left) > 8))
    if turns:
        page = tree.rewrite(page, Text, realigned)
    doc = replace(doc, fonts=fonts_for(ctx, doc.fonts, new.values()))
    placed = lay_out(doc, page)
    for here in placed.walk(hidden=True):
        if here.layer.id in new:
            new[here.layer.id] = refitted(new[here.layer.id], here, placed, doc.fonts)
    page = tree.rewrite(page, Text, lambda layer: new.get(layer.id, layer))
    return doc, with_frames_in_place(placed, lay_out(doc, page), icu.is_right_to_left(language))


def as_copies(pages: list[Page], language: str, is_alone: bool) -> list[Page]:
    """Ids change on all the pages together, so that threads and masters stay joined."""
    ids = {layer.id: new_id() for page in pages for layer in descendants(page.children)}
    sheets = {page.id: new_id() for page in pages}
    return [
        replace(
            page,
            id=sheets[page.id],
            name=language if is_alone and page is pages[0] else f"{page.name} {language}",
            children=with_ids(page.children, ids),
            master=page.master and sheets[page.master],
            linked_to=None,
            adaptation=None,
        )
        for page in pages
    ]
