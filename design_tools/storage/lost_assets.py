"""Which layers of a document need a file that has gone from the home."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Layer, Text, descendants
from design_tools.document.memo import memoized
from design_tools.document.node import Node
from design_tools.document.paint import Picture
from design_tools.document.type_styles import FontFile, TextStyle
from design_tools.errors import DesignError
from design_tools.storage.assets import ASSET, MissingAsset, current_assets
from design_tools.storage.store import Store
from design_tools.text.font_names import name_key, names_in

MOST_NAMED = 5
REMEDY = "import the same file again to restore it, or replace it"


class Lost(NamedTuple):
    layer: Layer | None
    what: str

    def __str__(self) -> str:
        return f"{self.what} of {self.layer.name!r}" if self.layer else self.what


@memoized
def assets_in(node: Node) -> frozenset[str]:
    """Searching its JSON is many times quicker than walking it."""
    return frozenset(map(bytes.decode, ASSET.findall(msgspec.json.encode(node))))


def gone_from(nodes: Iterable[Node]) -> set[str]:
    folder = current_assets.get()
    return {digest for digest in set[str]().union(*map(assets_in, nodes)) if not (folder / digest).is_file()}


def lost_by(doc: Document, page: Page, layers: Iterable[Layer], gone: set[str]) -> Iterator[Lost]:
    fonts = [font for font in doc.fonts if isinstance(font, FontFile) and font.asset.digest in gone]
    if any(assets_in(picture) & gone for picture in tree.parts(page.background, Picture)):
        yield Lost(None, f"the background picture of {page.name!r}")
    for layer in map(tree.alone, layers):
        if own := assets_in(layer) & gone:
            is_picture = any(assets_in(picture) & own for picture in tree.parts(layer, Picture))
            yield Lost(layer, "the picture" if is_picture else "the colour table")
        if font := next((font for font in fonts if is_set_in(layer, font)), None):
            yield Lost(layer, f"the font {font.family!r}")


def is_set_in(layer: Layer, font: FontFile) -> bool:
    styles = tree.parts(layer, TextStyle) if isinstance(layer, Text) else ()
    asked = {name_key(name) for style in styles for name in names_in(style.font)}
    return not asked.isdisjoint(map(name_key, (font.family, *font.names)))


def what_is_lost(doc: Document, gone: set[str]) -> str:
    """Such as "the picture of 'photo'". Empty if the document needs none of these assets."""
    sheets = doc.pages + doc.masters
    lost = [str(one) for page in sheets for one in lost_by(doc, page, descendants(page.children), gone)]
    fonts = (font for font in tree.parts((doc.fonts, doc.brand), FontFile) if font.asset.digest in gone)
    lost = list(dict.fromkeys(lost or (f"the font {font.family!r}" for font in fonts)))
    if not lost and doc.brand and assets_in(doc.brand) & gone:
        return "the brand kit's logo"
    return ", ".join(lost[:MOST_NAMED]) + f" and {len(lost) - MOST_NAMED} more" * (len(lost) > MOST_NAMED)


@contextmanager
def naming_lost_assets(doc: Document | None) -> Iterator[None]:
    """Whoever reads an asset knows only its digest, and the user needs the layer."""
    try:
        yield
    except MissingAsset as error:
        if doc and (lost := what_is_lost(doc, {error.digest} | gone_from([doc]))):
            raise DesignError(f"a file is gone from {current_assets.get()}: {lost}; {REMEDY}") from error
        raise


def losses_in(store: Store) -> Iterator[tuple[str, str]]:
    """Each document whose latest revision needs a file that has gone, and what it has lost."""
    heads = {doc: store.head(doc) for doc in store.ids()}
    bodies = (body for _, body in store.nodes.reachable(head.root for head in heads.values()))
    needed = {digest.decode() for body in bodies for digest in ASSET.findall(body)}
    if gone := {digest for digest in needed if not (store.assets / digest).is_file()}:
        for doc, head in heads.items():
            if assets_in(document := store.load(head)) & gone:
                yield doc, what_is_lost(document, gone)
