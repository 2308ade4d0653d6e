"""One design in several languages."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.components import with_ids
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Layer, Text, descendants, new_id
from design_tools.errors import DesignError, unknown
from design_tools.layout.mirroring import mirrored, swapped
from design_tools.layout.pages import arranged, lay_out
from design_tools.layout.translation import realigned, refitted, translated, with_frames_in_place
from design_tools.limits import MAX_PAGES, within
from design_tools.registry import tool
from design_tools.text import icu
from design_tools.text.embedding import fonts_for
from design_tools.tools.arguments import Copy, PageRef
from design_tools.tools.text_arguments import FontArg, Language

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


@tool(
    {"translations": {"ar": {"headline": "الساعة الزرقاء"}, "de": {"headline": "Blaue Stunde"}}},
    words="translate translation languages multilingual international rtl arabic japanese versions, Spanish French "
    "German, edition",
    kind="edit",
)
def localize_text(
    ctx: Context,
    doc: Document,
    translations: Annotated[dict[Language, dict[str, Copy]], Field(min_length=1, max_length=60)],
    *,
    fonts: dict[Language, FontArg] | None = None,
    mirror: bool = True,
    pages: list[PageRef] | None = None,
) -> Reply:
    """Add a copy of the design for each language, from your `translations`: {"ar": {layer name or source text:
    translation}}. Fonts, direction, alignment, leading and size adapt; `mirror` also turns the layout for right-to-left
    languages. Address a copy's layers as "ar/headline"."""
    chosen = doc.some_pages(pages) if pages else [p for p in doc.pages if not (p.linked_to or is_translation(p))]
    chosen = [page for page in doc.pages if any(page is one for one in chosen)]
    if not chosen:
        raise DesignError("pages: name the pages to translate")
    within(len(chosen) * len(translations), MAX_PAGES, "pages")
    masters = [master for master in doc.masters if master.id in {page.master for page in chosen}]
    sources = [replace(page, children=detached(doc, page.children)) for page in (*chosen, *masters)]
    known = dict.fromkeys(key for page in sources for layer in texts_on(page) for key in keys_for(page, layer))
    if strange := [key for glossary in translations.values() for key in glossary if key not in known]:
        raise DesignError("\n".join(str(unknown("text", key, known)) for key in list(dict.fromkeys(strange))[:10]))
    for language in (fonts or {}).keys() - translations.keys():
        raise unknown("translation for the font of", language, translations)
    result, names = doc, list[str]()
    for done, (language, glossary) in enumerate(translations.items()):
        ctx.progress(done, len(translations))
        made = []
        for source in sources:
            doc, page = in_language(ctx, doc, source, language, glossary, (fonts or {}).get(language), mirror)
            made.append(page)
        made = as_copies(made, language, len(chosen) == 1)
        for page in (page for page in made if page.name in {old.name for old in result.pages + result.masters}):
            raise DesignError(f"there is already a page {page.name!r}; edit it with set_text, or delete it first")
        names += [page.name for page in made[: len(chosen)]]
        result = replace(
            result, pages=(*result.pages, *made[: len(chosen)]), masters=(*result.masters, *made[len(chosen) :])
        )
    return Reply({"pages": names[:60]}, doc=replace(result, fonts=doc.fonts))
