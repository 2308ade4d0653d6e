"""The frame that holds ready-made content: its recipe, its fonts and its width."""

import dataclasses
import json
from typing import Any

from msgspec.structs import replace

from design_tools.content.look import Look
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import Color, mixed
from design_tools.document.document import Document
from design_tools.document.layers import Frame, Text
from design_tools.document.paint import Paint
from design_tools.document.type_styles import TextStyle
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.text.embedding import fonts_for


def with_fonts(ctx: Context, look: Look, *others: str | None) -> Look:
    """A look that measures text in the fonts that it will be set in, though they are not yet in the document."""
    families = [family for family in (look.font, *others) if family]
    samples = [Text(text="a", style=TextStyle(font=font, weight=w)) for font in families for w in (400, 600, 700)]
    quiet = dataclasses.replace(ctx, notes=[])  # the caller asked for none of these weights
    return look._replace(doc=replace(look.doc, fonts=fonts_for(quiet, look.doc.fonts, samples)))


def put_back(doc: Document, frame: Frame) -> Document:
    return tree.edit(doc, frame.id, lambda _: frame)


def made_from(doc: Document, layer: str, kind: str) -> tuple[tree.Found, Frame, dict[str, Any]]:
    """A frame of ready-made content, and its recipe."""
    found = tree.find(doc, layer)
    if not isinstance(frame := found.layer, Frame) or (recipe := json.loads(frame.recipe or "{}")).get("kind") != kind:
        raise DesignError(f"{frame.name!r} is not a {kind} that add_{kind} made")
    return found, frame, recipe


def mean_color(paint: Paint | None, otherwise: Color) -> Color:
    mean = otherwise
    for count, color in enumerate(tree.parts(paint, Color), 1):
        mean = mixed(mean, color, 1 / count)
    return mean


def room_for(doc: Document, frame: Frame) -> float:
    """The width from a frame's left edge to the far margin, or to a margin like the one on its left."""
    found = tree.find(doc, frame.id)
    page, left = found.page, 0 if frame.anchor and frame.anchor.x else on_page(doc, found).bounds.x
    edge = page.insets[1] or min(left, page.width * 0.08) or page.width * 0.08
    return max(page.width - max(left, page.insets[3]) - edge, page.width / 4)


def sized(doc: Document, frame: Frame, natural: float) -> tuple[Document, Frame, float]:
    """A frame that was given no width fills a stack that has one, or else takes its natural width if it fits."""
    parent = tree.find(doc, frame.id).parent
    if frame.width is None:
        fills = isinstance(parent, Frame) and parent.flow and parent.width is not None
        frame = replace(frame, width="fill" if fills else min(natural, room_for(doc, frame)))
        doc = put_back(doc, frame)
    return doc, frame, on_page(doc, tree.find(doc, frame.id)).placed.box.width or natural


def finished(ctx: Context, doc: Document, frame: Frame) -> Document:
    doc = put_back(doc, frame)
    found = tree.find(doc, frame.id)
    if (over := on_page(doc, found).bounds.bottom - found.page.height) > 0.5:
        ctx.note(f"{frame.name!r} runs {over:.0f}px past the page's foot; give a smaller size, or split it")
    return doc
