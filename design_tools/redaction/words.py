"""Taking the words under a region out of live text, and leaving gaps as wide as they were."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Override, Text
from design_tools.document.type_styles import TextStyle
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage
from design_tools.render.glyphs import run_font
from design_tools.text.block import GlyphRun
from design_tools.text.spans import Piece, from_pieces, restyle_all, slicer

IDEOGRAPHS = "\u2e80-\ud7ff\uf900-\ufaff"  # these are not spaced, so each is a word
TOKEN = re.compile(rf"\s+|[{IDEOGRAPHS}]|[^\s{IDEOGRAPHS}]+")
GAP = "\u00a0"


def source_id(layer_id: str) -> str:
    """A part of an instance is stored in its component, under the last piece of its id."""
    return layer_id.rpartition(".")[2]


def by_token(layer: Text, change: Callable[[int, list[Piece]], list[Piece]]) -> Text:
    between = slicer(layer)
    tokens = enumerate(TOKEN.finditer(layer.text))
    return from_pieces(layer, (piece for number, token in tokens for piece in change(number, between(*token.span()))))


def with_texts(doc: Document, change: Callable[[Text], Text]) -> Document:
    def with_own_spans(override: Override) -> Override:
        lacks = "text" in override.fields and "spans" not in override.fields
        return replace(override, fields=(*override.fields, "spans")) if lacks else override

    return tree.rewrite(tree.rewrite(doc, Text, change), Override, with_own_spans)


def runs_under(here: OnPage, region: Box) -> Iterator[GlyphRun]:
    """A line's box is taller than its letters, so one that the region only grazes is spared."""
    for run in here.placed.text.runs if here.placed.text else ():
        letters = run.box.inset((0.2 * run.box.height, 0.05 * run.size, 0.2 * run.box.height, 0.05 * run.size))
        if run.text.strip() and (here.matrix @ run.matrix).box(letters).overlap(region).area:
            yield run


def redact_words(doc: Document, page: Page, covered: Sequence[OnPage], region: Box) -> tuple[Document, list[str]]:
    """The document without the words that the region touches, and those words."""
    texts = [here.layer for here in covered if isinstance(here.layer, Text)]
    stories, labels = {source_id(text.flow.story or text.id) for text in texts}, dict[Color, tuple[Text, int]]()

    def labelled(layer: Text) -> Text:
        """Gives each word a colour of its own, which finds it again through any case, direction, break or thread."""

        def label(number: int, pieces: list[Piece]) -> list[Piece]:
            labels[ink := Color(red=0, green=0, blue=0, swatch=f"word {len(labels)}")] = layer, number
            return [(text, replace(style, fill=ink)) for text, style in pieces]

        return replace(by_token(layer, label), saved=None) if layer.id in stories else layer

    probe, ids = with_texts(doc, labelled), {text.id for text in texts}
    frames = [here for here in lay_out(probe, probe.page(page.id)).walk(hidden=True) if here.layer.id in ids]
    gaps, words = defaultdict[Text, dict[int, float]](dict), list[str]()
    for here in frames:
        for ink in {run.style.fill for run in runs_under(here, region)}:
            if isinstance(ink, Color) and ink in labels and here.placed.text:
                runs, (layer, number) = [run for run in here.placed.text.runs if run.style.fill == ink], labels[ink]
                spare = sum(run.box.width for run in runs) - run_font(runs[0]).measureText(" ")
                gaps[layer][number] = spare / runs[0].size

    def blanked(layer: Text) -> Text:
        def blank(number: int, pieces: list[Piece]) -> list[Piece]:
            if number not in gaps[layer]:
                return pieces
            links.update(style.link for _, style in pieces)
            words.append("".join(text for text, _ in pieces))
            return [(GAP, replace(pieces[0][1], letter_spacing=gaps[layer][number]))]

        def unlinked(style: TextStyle) -> TextStyle:
            return replace(style, link="") if style.link in links else style  # an address may repeat its words

        links = set[str]()
        return replace(restyle_all(by_token(layer, blank), unlinked), saved=None) if layer in gaps else layer

    return (with_texts(doc, blanked) if gaps else doc), words
