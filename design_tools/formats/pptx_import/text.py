"""A shape's words, with all that they inherit from its layout, its master and the theme."""

from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Sides
from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, TabStop, TextAlign, TextFlow, TextStyle
from design_tools.formats.pptx.terms import (
    NUMERALS,
    PER_POINT,
    PUNCTUATION,
    RAISED_SIZE,
    SINGLE_SPACING,
    WHOLE,
    baseline_drop,
)
from design_tools.formats.pptx_import.paints import FILLS, color_in, paint_of
from design_tools.formats.pptx_import.parts import Element, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import MASTER_KINDS, PIXEL, Scope, kind_of
from design_tools.text.paragraph import LINE_SEPARATOR
from design_tools.text.spans import Piece, from_pieces
from design_tools.text.story import LEAST_HANG
from design_tools.text.typeset import typeset

HUNDREDTH = PER_POINT / 100 / PIXEL  # of a point, in pixels
ALIGNS: dict[str, TextAlign] = {"l": "left", "ctr": "center", "r": "right", "just": "justify", "dist": "justify"}
DINGBATS = {"§": "▪", "n": "■", "q": "□", "Ø": "➢", "ü": "✓", "v": "❖", "u": "◆", "à": "→"}  # as Wingdings draws them
USUAL_INSETS = {"t": 45_720, "r": 91_440, "b": 45_720, "l": 91_440}
PLAIN = Box(0, 0, 1, 1)


class Inherited(NamedTuple):
    """What a text body takes its type from, nearest first."""

    own: list[Element | None]  # list styles
    usual: list[Element | None]  # those that a shape's or a table's style overrules
    ink: Color | None = None
    font: str = ""
    bold: bool = False
    shrink: float = 1
    tighten: float = 0


def inherited(scope: Scope, lineage: list[Element]) -> Inherited:
    kind, reference = kind_of(lineage), first(lineage, "style/fontRef")
    sheet = {"title": "titleStyle", "body": "bodyStyle"}.get(MASTER_KINDS.get(kind, "body") if kind else "")
    usual = [scope.sheets[-1].root.find(f"txStyles/{sheet}")] if sheet else []
    fitting = lineage[0].find("txBody/bodyPr/normAutofit")
    return Inherited(
        [one.find("txBody/lstStyle") for one in lineage],
        [*usual, scope.source.presentation.root.find("defaultTextStyle")],
        color_in(scope, reference) if reference is not None and len(reference) else None,
        {"major": "+mj-lt", "minor": "+mn-lt"}.get(setting([reference], "idx"), ""),
        shrink=number([fitting], "fontScale", WHOLE) / WHOLE,
        tighten=number([fitting], "lnSpcReduction") / WHOLE,
    )


def style_of(scope: Scope, given: Inherited, level: str, run: Element | None) -> TextStyle:
    own, usual = ([first([one], f"{level}/defRPr") for one in styles] for styles in (given.own, given.usual))
    near, looks = [run, *own], [run, *own, *usual]
    font = setting([first(near, "latin")], "typeface", given.font) or setting([first(usual, "latin")], "typeface")
    if not font or font.startswith("+"):
        font = scope.theme_font("major" if font.startswith("+mj") else "minor")
    if (fill := first(near, *FILLS)) is None and not given.ink:
        fill = first(usual, *FILLS)
    paint = paint_of(scope, fill, PLAIN) if fill is not None else given.ink or scheme_color(scope, "tx1")
    is_link = first([run], "hlinkClick") is not None
    if first([run], "ln/solidFill", "effectLst/*", "highlight") is not None:
        scope.lose("outlines, effects and highlights on letters are left out")
    raised = number(looks, "baseline") / WHOLE
    size = max(1, number(looks, "sz", 1800) * HUNDREDTH * given.shrink * (RAISED_SIZE if raised else 1))
    return TextStyle(
        font=font,
        size=round(size, 3),
        weight=700 if is_on(near, "b", given.bold or is_on(usual, "b")) else 400,
        italic=is_on(looks, "i"),
        fill=scheme_color(scope, "hlink") if is_link else paint,
        letter_spacing=round(number(looks, "spc") * HUNDREDTH / size, 4),
        case="upper" if setting(looks, "cap") == "all" else "none",
        features=(("smcp", 1),) if setting(looks, "cap") == "small" else (),
        underline=is_link or setting(looks, "u", "none") != "none",
        strikethrough=setting(looks, "strike", "noStrike") != "noStrike",
        link=scope.address(run),
        baseline_shift=raised / RAISED_SIZE,
    )


def scheme_color(scope: Scope, name: str) -> Color:
    holder = scope.part.root.makeelement("solidFill")
    holder.append(holder.makeelement("schemeClr", val=name))
    return color_in(scope, holder)


def marker_of(settings: list[Element | None]) -> str:
    bullet = first(settings, "buNone", "buChar", "buAutoNum", "buBlip")
    if bullet is None or bullet.tag == "buNone":
        return ""
    if bullet.tag == "buAutoNum":
        kind = bullet.get("type", "")
        numeral = next((mark for mark, name in NUMERALS.items() if kind.startswith(name)), "1")
        form = next((form for form, name in PUNCTUATION.items() if kind.endswith(name)), "{}.")
        return form.format(int(number([bullet], "startAt", 1)) if numeral == "1" else numeral)
    mark, font = bullet.get("char") or "•", setting([first(settings, "buFontTx", "buFont")], "typeface")
    is_private = "\uf000" <= mark[0] <= "\uf0ff"
    return DINGBATS.get(chr(ord(mark[0]) & 0xFF), "•") if is_private or "dings" in font else str(mark)


def paragraph_of(scope: Scope, settings: list[Element | None], size: float, tighten: float) -> ParagraphStyle:
    def spacing(name: str, default: float = 0) -> float:
        if (given := first(settings, f"{name}/*")) is None:
            return default
        return number([given], "val") * (HUNDREDTH if given.tag == "spcPts" else (default or size) / WHOLE)

    margin, indent, marker = number(settings, "marL") / PIXEL, number(settings, "indent") / PIXEL, marker_of(settings)
    ink, stops = first(settings, "buClrTx", "buClr"), first(settings, "tabLst")
    is_backwards, align = is_on(settings, "rtl"), ALIGNS.get(setting(settings, "algn"), "left")
    return ParagraphStyle(
        align="start" if align == "left" and not is_backwards else align,
        direction="rtl" if is_backwards else "auto",
        line_height=round(max(0.1, spacing("lnSpc", SINGLE_SPACING * size) / size - SINGLE_SPACING * tighten), 4),
        space_before=round(spacing("spcBef"), 2),
        space_after=round(spacing("spcAft"), 2),
        inset=round(max(0, margin - (hang_of(marker, size, indent) if marker else 0)), 2),
        indent=0 if marker else round(max(indent, -margin), 2),
        marker=marker,
        marker_fill=color_in(scope, ink) if marker and ink is not None and len(ink) else None,
        tabs=tuple(map(tab_stop, () if stops is None else stops)),
    )


def hang_of(marker: str, size: float, indent: float) -> float:
    """Ours follows the marker's width, so a bullet's words are kept in place, and a number itself."""
    return LEAST_HANG * size if len(marker) == 1 else -indent


def tab_stop(stop: Element) -> TabStop:
    kind = stop.get("algn")
    return TabStop(
        at=number([stop], "pos") / PIXEL,
        align="center" if kind == "ctr" else "end" if kind == "r" else "decimal" if kind == "dec" else "start",
    )


def words_in(scope: Scope, body: Element, given: Inherited) -> Text:
    """With no box yet. A slide's number is `{page}` where the scope has none."""
    paragraphs: list[tuple[ParagraphStyle, list[Piece]]] = []
    for paragraph in body.findall("p") or [body]:
        level = f"lvl{int(number([own := paragraph.find('pPr')], 'lvl')) + 1}pPr"
        runs = [(words_of(scope, run), run.find("rPr")) for run in paragraph.iterchildren("r", "br", "fld")]
        runs = [run for run in runs if run[0]] or [("", paragraph.find("endParaRPr"))]
        pieces = [(words, style_of(scope, given, level, look)) for words, look in runs]
        settings = [own, *(first([styles], level) for styles in given.own + given.usual)]
        style = paragraph_of(scope, settings, max(style.size for _, style in pieces), given.tighten)
        paragraphs.append((style, [*pieces, ("\n", pieces[-1][1])]))
    usual, pieces = paragraphs[0]
    layer = Text(text="", style=max(pieces, key=lambda piece: len(piece[0]))[1], paragraph=usual)
    styled = [
        (words, replace(style, paragraph=None if own == usual else own))
        for own, some in paragraphs
        for words, style in some
    ]
    return replace(from_pieces(layer, styled[:-1]), folio=scope.number is None and shows_number(body))


def shows_number(shape: Element) -> bool:
    return shape.find(".//fld[@type='slidenum']") is not None


def words_of(scope: Scope, run: Element) -> str:
    if run.get("type") == "slidenum":
        return "{page}" if scope.number is None else str(scope.number)
    if run.tag == "fld":
        scope.lose("a date or other field no longer updates")
    return LINE_SEPARATOR if run.tag == "br" else str(run.findtext("t", "")).replace("\n", " ")


def text_in(scope: Scope, layer: Text, frames: list[Element | None], box: Box, insets: Sides | None = None) -> Text:
    """The words set in a shape's box, by its `bodyPr` and those that it inherits."""
    top, right, bottom, left = insets or (
        number(frames, f"{side}Ins", usual) / PIXEL for side, usual in USUAL_INSETS.items()
    )
    turn = {"vert": 90, "eaVert": 90, "vert270": -90}.get(setting(frames, "vert"), 0)
    x, y, width, height = box.x + left, box.y + top, box.width - left - right, box.height - top - bottom
    if turn:
        x, y, width, height = x + (width - height) / 2, y + (height - width) / 2, height, width
    if setting([first(frames, "prstTxWarp")], "prst", "textNoShape") != "textNoShape":
        scope.lose("warped text is straight")
    anchor, columns = setting(frames, "anchor"), min(max(int(number(frames, "numCol", 1)), 1), 16)
    flow = TextFlow(columns=columns, gutter=number(frames, "spcCol") / PIXEL, even_columns=False)
    layer = replace(layer, flow=flow if columns > 1 else layer.flow, rotation=turn)
    tallest = max(
        (run.style for run in layer.runs() if "\n" not in layer.text[: run.start]),
        key=lambda style: style.size,
        default=layer.style,
    )
    y -= 0 if turn else baseline_drop(tallest, layer.paragraph.line_height, ())
    wraps = setting(frames, "wrap") != "none"
    block = typeset(layer, max(width, 1) if wraps else None, None, ())
    if not wraps:
        share = {"center": 0.5, "right": 1}.get(layer.paragraph.align, 0)
        x += (width - block.width) * share
    fitting = first(frames, "normAutofit", "noAutofit", "spAutoFit")
    shrinks = fitting is not None and fitting.tag == "normAutofit" and wraps
    if block.height > height and not (shrinks and height > block.height / 2) and columns == 1:  # it spills, as it did
        y, height = y + (height - block.height) * {"ctr": 0.5, "b": 1}.get(anchor, 0), block.height + 0.01
    return replace(
        layer,
        x=round(x, 2),
        y=round(y, 2),
        width=round(max(width, 1), 2) if wraps else None,
        height=round(max(height, 1), 2),
        vertical_align="center" if anchor == "ctr" else "bottom" if anchor == "b" else "top",
        min_size=round(layer.style.size / 2, 2) if shrinks else None,
    )
