"""One design in several languages."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.editing.localizing import as_copies, detached, in_language, is_translation, keys_for, texts_on
from design_tools.errors import DesignError, unknown
from design_tools.limits import MAX_PAGES, within
from design_tools.registry import tool
from design_tools.tools.arguments import Copy, PageRef
from design_tools.tools.text.text_arguments import FontArg, Language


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
