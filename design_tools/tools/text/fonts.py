"""Finding, adding, pairing and replacing fonts."""

from typing import Annotated, Any

import uharfbuzz as hb
from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.arrangement import Grid, Stack
from design_tools.document.color import parse_color
from design_tools.document.document import Document, Page
from design_tools.document.layers import Frame, Text
from design_tools.document.type_styles import DEFAULT_FONT, StandIn, TextStyle
from design_tools.editing.text import edit_text
from design_tools.errors import DesignError, unknown
from design_tools.layout.pages import lay_out
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, page_picture
from design_tools.text.embedding import copied_in, fonts_for
from design_tools.text.font_files import cuts_in, unpacked
from design_tools.text.font_names import name_key, names_in
from design_tools.text.font_search import Origin, listings, relevance
from design_tools.text.fonts import face_for, font_named, plainly_named
from design_tools.text.packaged import FAMILIES
from design_tools.text.spans import restyle_all
from design_tools.text.stand_ins import kept_in, most_like
from design_tools.text.unused_fonts import without_font
from design_tools.tools.arguments import LayerRefs, Name
from design_tools.tools.text.text_arguments import FontArg, Weight

Phrase = Annotated[str, Field(max_length=200)]
PAGE, SPECIMEN_WIDTH = 30, 1200


@tool(
    {"query": "elegant serif"},
    words="typeface list search installed available family, serif sans script handwritten elegant playful bold "
    "display monospace brush slab blackletter retro rounded condensed",
)
def find_fonts(
    ctx: Context,
    query: Phrase = "",
    covers: Phrase = "",
    source: Origin | None = None,
    offset: Annotated[int, Field(ge=0)] = 0,
) -> dict[str, Any]:
    """List fonts by name, look or language, or those that have every character of `covers`. Any of them can be named as
    a `font`. A workspace's are in its fonts/ folder."""
    scored = [(relevance(query, one.family, one.character) if query else 1, one) for one in listings(ctx, source)]
    found = [one for score, one in sorted(scored, key=lambda pair: -pair[0]) if score and one.covers(covers)]
    reply: dict[str, Any] = {"fonts": [one.summary() for one in found[offset : offset + PAGE]], "total": len(found)}
    if query and not found and (like := most_like(query)):
        reply["most_like"] = like
    return reply | ({"next_offset": offset + PAGE} if offset + PAGE < len(found) else {})


@tool(
    {"path": "brand.ttf", "family": "Brand"},
    words="install load upload embed custom brand typeface ttf otf woff2",
    kind="edit",
)
def add_font(ctx: Context, doc: Document, path: str, family: Name | None = None) -> Reply:
    """Copy a TTF, OTF, TTC, WOFF or WOFF2 file into the document, under its own family name or `family`.
    There it overrules a packaged font of that name."""
    file = ctx.workspace.existing(path)
    if not (cuts := cuts_in(hb.Blob(unpacked(file)), file)):
        raise DesignError(f"{file.name} is not a readable font; give a TTF, OTF, TTC, WOFF or WOFF2 file")
    if family and (names_in(family) != (family,) or not name_key(family)):
        raise DesignError("family: write one name of up to 100 characters, without commas or quotes")
    added = [replace(copied_in(ctx, cut), family=family or cut.family) for cut in cuts]
    slots = {(name_key(font.family), font.weights, font.italic, font.stretch) for font in added}
    kept = [
        old
        for old in doc.fonts
        if isinstance(old, StandIn) or (name_key(old.family), old.weights, old.italic, old.stretch) not in slots
    ]
    cut_list = [{"family": font.family, "weights": sorted(set(font.weights)), "italic": font.italic} for font in added]
    return Reply({"added": cut_list[:PAGE]}, doc=replace(doc, fonts=(*kept, *added)))


@tool({"mood": "warm artisan coffee"}, words="combination match heading body suggest typeface")
def pair_fonts(font: FontArg | None = None, mood: Phrase = "") -> dict[str, Any]:
    """Suggest heading and body fonts that go together, for a `mood` or around one `font`."""
    ranked = sorted(FAMILIES, key=lambda family: -relevance(mood, family, " ".join(FAMILIES[family][:2])))
    if font:
        own = font_named(font).family
        like = own if own in FAMILIES else most_like(font) or DEFAULT_FONT
        pairs = [(own, body) for body in FAMILIES[like].partners if body != like]
        pairs += [(heading, own) for heading in ranked if heading != like and like in FAMILIES[heading].partners]
    else:
        pairs = [(heading, FAMILIES[heading].partners[0]) for heading in ranked]
    return {"pairs": [{"heading": heading, "body": body} for heading, body in pairs[:4]]}


@tool({"old": "Inter", "new": "Lora"}, words="swap substitute change typeface everywhere missing")
def replace_font(doc: Document, old: FontArg, new: FontArg, layers: LayerRefs | None = None) -> Document:
    """Replace one font family with another in all text and styles, or in some `layers`. Weights and italics stay."""
    wanted, used = name_key(font_named(old, doc.fonts).family), dict[str, None]()

    def swapped(style: TextStyle) -> TextStyle:
        own = font_named(next(iter(names_in(style.font)), DEFAULT_FONT), doc.fonts)
        used[own.family] = None
        if wanted != name_key(own.family) and name_key(old) != name_key(style.font):
            return style
        return replace(plainly_named(style, doc.fonts), font=new, axes=())

    if layers:
        result = edit_text(doc, layers, lambda layer: restyle_all(layer, swapped))
    else:
        result = tree.rewrite(doc, TextStyle, swapped)
        if name_key(old) == name_key(new):  # asks for today's stand-in
            stale = kept_in(doc.fonts).get(name_key(new))
            result = replace(result, fonts=tuple(font for font in doc.fonts if font != stale))
    if wanted not in map(name_key, used) and result == doc:
        raise unknown("text in the font", old, used)
    return without_font(result, wanted)


@tool({"fonts": ["Fraunces", "Anton"], "text": "Blue Hour"}, words="specimen sample compare see typefaces", kind="read")
def preview_fonts(
    ctx: Context,
    fonts: Annotated[list[FontArg], Field(max_length=len(FAMILIES))] | None = None,
    text: Annotated[str, Field(min_length=1, max_length=120)] = "Sphinx of black quartz, judge my vow",
    weight: Weight = 400,
) -> Reply:
    """See some text in several fonts, or in all the packaged ones."""
    styles = [TextStyle(font=font, size=44, weight=weight) for font in fonts or FAMILIES]
    count = 1 + (len(styles) > 8) + (len(styles) > 30)
    wide = (SPECIMEN_WIDTH - 40) / count - 40
    samples = [Text(text=" ".join(text.split()), style=s, width=wide, min_size=8) for s in styles]
    samples = [replace(sample, flow=replace(sample.flow, max_lines=1)) for sample in samples]
    files = fonts_for(ctx, (), samples)
    shown = [face_for(style, files).family for style in styles]
    labels = (Text(text=family, style=TextStyle(size=15, fill=parse_color("#667"))) for family in shown)
    rows = tuple(Frame(flow=Stack(), children=pair) for pair in zip(labels, samples, strict=True))
    page = Page(
        width=SPECIMEN_WIDTH,
        height=1,
        children=(Frame(flow=Grid(tracks=(wide,) * count, gap=40, row_gap=14), padding=(40,) * 4, children=rows),),
    )
    sheet = Document(fonts=files)
    page = replace(page, height=lay_out(sheet, page).children[0].box.height)
    return Reply({"fonts": shown}, [encode_preview(page_picture(sheet, page, 1400))])
