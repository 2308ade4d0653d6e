"""Adding, changing and measuring text."""

import re
from typing import Any, Literal, Unpack

from msgspec.structs import replace

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.addressing import overridden_parts
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, TextAlign, TextFlow, TextStyle
from design_tools.editing.font_axes import with_axes
from design_tools.editing.placement import add_layer, page_for
from design_tools.editing.text import edit_each, text_layers
from design_tools.editing.threads import note_overset
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.text_edges import kept_in_place
from design_tools.limits import MAX_TEXT, within
from design_tools.registry import tool
from design_tools.text.embedding import fonts_for
from design_tools.text.languages import least_line_height
from design_tools.text.optical_size import optical_scale
from design_tools.text.spans import replace_ranges, restyle_paragraphs, restyled, scaled_type, with_copy
from design_tools.text.typeset import typeset
from design_tools.tools.arguments import Copy, LayerRef, LayerRefs, Size
from design_tools.tools.placement import Placement
from design_tools.tools.text.text_arguments import Axes, LineCount, LineHeight, TypeOptions, Words, in_ems, style_fields

LINES_SHOWN = 40


class TextOptions(TypeOptions, Placement, total=False):
    pass


def new_text(doc: Document, page: Page, text: str, options: TypeOptions, line_height: LineHeight | None) -> Text:
    plain = TextStyle(language=doc.language, optical_scale=optical_scale(doc, page))
    style = replace(plain, **style_fields(options, plain.size))
    leading = max(ParagraphStyle().line_height, least_line_height(text))
    if line_height:
        leading = in_ems(line_height, style.size, "line_height", 0.1, 10)
    return Text(text=text, style=style, paragraph=ParagraphStyle(line_height=leading))


@tool(
    {"text": "Blue Hour", "x": 40, "y": 40, "size": 64, "font": "Fraunces"},
    words="type headline caption title words, write, put label subtitle paragraph, date, address, name, tagline, body"
    " copy, quote",
)
def add_text(
    ctx: Context,
    doc: Document,
    text: Copy,
    *,
    align: TextAlign = "start",
    vertical_align: Literal["top", "center", "bottom"] = "top",
    line_height: LineHeight | None = None,
    min_size: Size | None = None,
    max_lines: LineCount | None = None,
    axes: Axes | None = None,
    **options: Unpack[TextOptions],
) -> Document:
    """Add text in any script. It wraps at `width`, or else at the page's margin; with `min_size` it shrinks to fit
    its box and `max_lines`. `letter_spacing` under 1 is in ems. Role headline or subhead balances the lines.
    `axes` are a variable font's, such as {"wdth": 75}."""
    layer = new_text(doc, page_for(doc, options), text, options, line_height)
    if axes:
        doc = replace(doc, fonts=fonts_for(ctx, doc.fonts, [layer]))
        layer = replace(layer, style=with_axes(ctx, doc, layer.style, axes))
    paragraph = replace(layer.paragraph, align=align, balance=options.get("role") in ("headline", "subhead"))
    flow = TextFlow(stays_inside=True, max_lines=max_lines)
    layer = replace(layer, paragraph=paragraph, vertical_align=vertical_align, min_size=min_size, flow=flow)
    return add_layer(doc, layer, options)


@tool(
    {"layer": "headline", "text": "Golden Hour"},
    words="change edit copy wording rewrite, reword, say something else, make it say instead",
)
def set_text(ctx: Context, doc: Document, layer: LayerRef, text: Copy) -> Document:
    """Change a text layer's words and keep its formatting."""
    founds = text_layers(doc, layer)
    named = {found.layer.id for found in tree.find_all(doc, layer)}
    if len(founds) > 1 and not named.issuperset(found.layer.id for found in founds):
        raise DesignError(f"{layer!r} holds {len(founds)} text layers; name one, such as {founds[0].layer.name!r}")

    def rewritten(found: tree.Found) -> Text:
        old = tree.as_kind(found.layer, Text)
        if old.flow.story and old.id not in named:
            raise DesignError(f"{layer!r} continues {old.name!r}, which holds all the copy; set the text of that layer")
        return kept_in_place(old, with_copy(old, text), doc.fonts)

    return note_overset(ctx, edit_each(doc, founds, rewritten), founds)


@tool(
    {"find": "Friday", "replace": "Saturday"},
    words="find search substitute rename everywhere typo, misspelled name, date, all pages",
    kind="edit",
)
def replace_text(
    ctx: Context,
    doc: Document,
    find: Words,
    replace: Copy,
    *,
    layers: LayerRefs | None = None,
    match_case: bool = True,
    whole_words: bool = False,
) -> Reply:
    """Find and replace words in all text, or in some `layers`, keeping their formatting."""
    edge = (r"(?<!\w)", r"(?!\w)") if whole_words else ("", "")
    pattern = re.compile(re.escape(find).join(edge), re.NOFLAG if match_case else re.IGNORECASE)
    founds = text_layers(doc, layers) if layers else [*tree.every_layer(doc), *overridden_parts(doc, "text")]
    hits = {f.layer.id: list(pattern.finditer(f.layer.text)) for f in founds if isinstance(f.layer, Text)}
    if not (founds := [found for found in founds if hits.get(found.layer.id)]):
        raise DesignError(f"no text contains {find[:60]!r}" + "; try match_case: false" * match_case)
    within(max(map(len, hits.values())) * len(replace), MAX_TEXT, "characters")
    founds = [found for found in founds if not found.page.linked_to] or founds  # a linked page follows its source

    def replaced(found: tree.Found) -> Text:
        old = tree.as_kind(found.layer, Text)
        return kept_in_place(old, replace_ranges(old, [(*hit.span(), replace) for hit in hits[old.id]]), doc.fonts)

    result = note_overset(ctx, edit_each(doc, founds, replaced), founds)
    return Reply({"replaced": sum(len(hits[found.layer.id]) for found in founds)}, doc=result)


@tool(
    {"layer": "headline", "width": 200, "min_size": 12},
    words="shrink grow autosize fill box copyfit overflow, too long, cut off, spills, auto-size",
)
def fit_text(
    doc: Document,
    layer: LayerRef,
    *,
    min_size: Size | None = None,
    max_size: Size | None = None,
    width: Size | None = None,
    height: Size | None = None,
    max_lines: LineCount | None = None,
) -> Document:
    """Keep text at the largest size between two that fits its box, now and after edits. `max_size` defaults to its
    size. With no height or `max_lines`, it keeps its present number of lines."""

    def fitting(found: tree.Found) -> Text:
        old, placed = tree.as_kind(found.layer, Text), on_page(doc, found).placed
        most = max_size or max(old.style.size, min_size or 0)
        least = min_size or min(most, old.min_size or most, old.style.size / 4)
        if least > most:
            raise DesignError("min_size cannot be more than max_size")
        new = tree.changed(scaled_type(old, most / old.style.size), width=width, height=height, min_size=least)
        is_free = new.height is None and not (old.flow.track or old.flow.story or old.flow.max_lines)
        lines = max_lines or (len(placed.text.lines) if is_free and placed.text else old.flow.max_lines)
        return replace(new, flow=replace(new.flow, max_lines=lines, stays_inside=True))

    return edit_each(doc, text_layers(doc, layer), fitting)


@tool({"text": "Blue Hour", "size": 64}, words="how wide tall long lines fit size metrics, how many lines, will it fit")
def measure_text(
    ctx: Context,
    doc: Document,
    layer: LayerRef | None = None,
    text: Copy | None = None,
    *,
    width: Size | None = None,
    line_height: LineHeight | None = None,
    **options: Unpack[TypeOptions],
) -> dict[str, Any]:
    """The size, line breaks and fonts of a text `layer`, of other `text` tried in that layer, or of new `text`."""
    if layer is not None:
        found = tree.find(doc, layer)
        old, placed = tree.as_kind(found.layer, Text), on_page(doc, found).placed
        trial = old if text is None else with_copy(old, text)
        trial = restyled(trial, **style_fields(options, old.style.size))
        if line_height:
            leading = in_ems(line_height, trial.style.size, "line_height", 0.1, 10)
            trial = restyle_paragraphs(trial, None, line_height=leading)
        block = placed.text if trial == old and not width else None
        width = width or (None if old.width is None else placed.box.width)
        height = None if old.height is None else placed.box.height
    elif text is not None:
        trial, block, height = new_text(doc, doc.page(), text, options, line_height), None, None
    else:
        raise DesignError("give a layer, some text, or both")
    block = block or typeset(trial, width, height, fonts_for(ctx, doc.fonts, [trial]))
    return {
        "width": round(block.width, 1),
        "height": round(block.height, 1),
        "size": round(block.size, 2),
        "baseline": round(block.lines[0].baseline, 1) if block.lines else None,
        "line_count": len(block.lines),
        "lines": [line.text[:200] for line in block.lines[:LINES_SHOWN]],
        "fonts": list(dict.fromkeys(run.face.family for run in block.runs)),
        "overflow": block.overflow,
    } | ({"missing": block.missing[:50]} if block.missing else {})
