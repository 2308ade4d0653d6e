"""What someone who cannot see a document would miss. All are warnings."""

from collections import Counter
from collections.abc import Iterator

from design_tools.checks.findings import Finding
from design_tools.document.document import Document
from design_tools.document.layers import Text, descendants
from design_tools.layout.pages import lay_out
from design_tools.reading.language import UNDETERMINED, language_of
from design_tools.reading.passages import passages_of

NO_ALT = "has no alt text; describe it with set_alt_text, or give it the role 'decoration'"
NO_LANGUAGE = "the language is not set, and the words do not show it; set_metadata takes `language`"


def missing_alt_text(doc: Document) -> Iterator[Finding]:
    """Once for each picture, however many pages show it through a master or as another size."""
    seen = set[str]()
    for page in [page for page in doc.pages if not page.linked_to]:
        for passage in passages_of(lay_out(doc, page)):
            for one in passage.cells or (passage,):
                if one.kind == "figure" and not one.alt and (key := one.here.layer.id) not in seen:
                    seen.add(key)
                    yield Finding("alt-text", "warning", key, NO_ALT, page=page.id)


def missing_language(doc: Document) -> Iterator[Finding]:
    if language_of(doc, doc.pages) == UNDETERMINED:
        yield Finding("language", "warning", None, NO_LANGUAGE)


def is_long_read(doc: Document) -> bool:
    """Its text runs from page to page, or has sections. Such a document is handed out as a PDF, unlike a post."""
    pages_of = Counter[str]()
    for page in [page for page in doc.pages if not page.linked_to]:
        texts = [layer for layer in descendants(page.children) if isinstance(layer, Text)]
        if any(text.style_name == "heading 1" for text in texts):
            return True
        pages_of.update({text.flow.story for text in texts if text.flow.story})
    return max(pages_of.values(), default=0) > 1
