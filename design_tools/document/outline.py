"""A document's layers in the order in which they are listed."""

from collections.abc import Iterable, Iterator

from design_tools.document import tree
from design_tools.document.addressing import Chain
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container
from design_tools.document.tree import Found


def outline(doc: Document, pages: Iterable[Page], depth: int | None = None) -> Iterator[Found]:
    """Every layer, parents first, with the insides of instances."""

    def inside(page: Page, chain: Chain) -> Iterator[Found]:
        for layer in (chain[-1] if chain else page).children:
            yield Found(page, chain, layer)
            if isinstance(layer, Container) and (depth is None or len(chain) + 1 < depth):
                yield from inside(page, (*chain, tree.opened(doc, layer)))

    for page in pages:
        yield from inside(page, ())
