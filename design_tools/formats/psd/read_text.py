"""Type layers as live text, put where Photoshop set it."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from msgspec.structs import replace

from design_tools.document.geometry import Matrix, scaling, translation
from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, TextAlign, TextFlow, TextStyle
from design_tools.formats.psd.descriptors import Settings, plain
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.postscript_names import static_name
from design_tools.formats.psd.source import Entry
from design_tools.formats.rebuilding.lettering import ANCHORS, main_style
from design_tools.limits import MAX_LENGTH, MAX_TEXT, within
from design_tools.text.face import Face
from design_tools.text.fonts import embedded_cuts, match_name, plainly_named
from design_tools.text.spans import Piece, from_pieces

ALIGNMENTS: tuple[TextAlign, ...] = ("left", "right", "center", "justify")
LINE_BREAK, SOFT_BREAK = "\x03", "\u2028"  # within a paragraph: Photoshop's, and ours
BREAKS = str.maketrans({"\r": "\n", LINE_BREAK: SOFT_BREAK})
SCRIPT_SIZE, SCRIPT_SHIFT = 0.583, 0.333


def first_ascent(face: Face) -> float:
    """In ems. Photoshop hangs a box's first line from the top of a "d"."""
    glyph = face.shaper.get_nominal_glyph(ord("d"))
    extents = face.shaper.get_glyph_extents(glyph) if glyph else None
    return float(extents.y_bearing / face.shaper.face.upem) if extents else face.metrics.cap_height


def runs_of(runs: Settings, sheet: str, part: str, defaults: Settings) -> list[tuple[int, Settings]]:
    """Where each run ends, in UTF-16 units, with all its settings."""
    every = (defaults | run[sheet].get(part, {}) for run in runs["RunArray"])
    return list(zip(accumulate(runs["RunLengthArray"]), every, strict=False))


def pieces_of(job: Opening, engine: Settings, zoom: float) -> Iterator[Piece]:
    story, shared = engine["EngineDict"], engine["ResourceDict"]
    within(len(story["Editor"]["Text"]), MAX_TEXT, "characters")
    units = story["Editor"]["Text"].removesuffix("\r").encode("utf-16-le")
    plain_type = shared["StyleSheetSet"][shared.get("TheNormalStyleSheet", 0)]["StyleSheetData"]
    plain_paragraph = shared["ParagraphSheetSet"][shared.get("TheNormalParagraphSheet", 0)]["Properties"]
    styles = runs_of(story["StyleRun"], "StyleSheet", "StyleSheetData", plain_type)
    paragraphs = runs_of(story["ParagraphRun"], "ParagraphSheet", "Properties", plain_paragraph)
    for start, end in pairwise(sorted({0, *(end for end, _ in styles + paragraphs)})):
        while len(styles) > 1 and styles[0][0] <= start:
            styles.pop(0)
        while len(paragraphs) > 1 and paragraphs[0][0] <= start:
            paragraphs.pop(0)
        style = style_of(job, styles[0][1], shared["FontSet"][styles[0][1]["Font"]]["Name"], zoom)
        text = units[2 * start : 2 * end].decode("utf-16-le", "replace").translate(BREAKS)
        if text or not start:
            yield text, replace(style, paragraph=paragraph_of(paragraphs[0][1], styles[0][1], zoom))


def style_of(job: Opening, run: Settings, font: str, zoom: float) -> TextStyle:
    fill = run.get("FillColor", {"Type": 1, "Values": [1, 0, 0, 0]})
    keys, whole = {0: (("Gry",), 100), 2: (("Cyn", "Mgnt", "Ylw", "Blck"), 100)}.get(
        fill["Type"], (("Rd", "Grn", "Bl"), 255)
    )
    values = [1 - fill["Values"][1]] if fill["Type"] == 0 else fill["Values"][1:]
    script = {1: 1, 2: -1}.get(run.get("FontBaseline", 0), 0)
    size = run["FontSize"] * zoom * run.get("VerticalScale", 1) * (SCRIPT_SIZE if script else 1)
    size = min(max(size, 0.1), MAX_LENGTH)
    switches = {"smcp": run.get("FontCaps") == 1, "dlig": run.get("DLigatures")}
    style = TextStyle(
        font=font,
        size=round(size, 3),
        fill=job.space.color({key: value * whole for key, value in zip(keys, values, strict=True)}),
        letter_spacing=run.get("Tracking", 0) / 1000,
        case="upper" if run.get("FontCaps") == 2 else "none",
        underline=run.get("Underline", False),
        strikethrough=run.get("Strikethrough", False),
        baseline_shift=round(run.get("BaselineShift", 0) * zoom / size + script * SCRIPT_SHIFT / SCRIPT_SIZE, 4),
        features=tuple((tag, 1) for tag, is_on in switches.items() if is_on),
    )
    for name in (font, static_name(font)):  # a missing font keeps the name that Photoshop knows
        job.typefaces.face(named := replace(style, font=name))
        if match_name(name, embedded_cuts(job.typefaces.files)):
            style = plainly_named(named, job.typefaces.files)
            break
    weight = max(style.weight, 700) if run.get("FauxBold") else style.weight
    return replace(style, weight=weight, italic=style.italic or run.get("FauxItalic", False))


def paragraph_of(paragraph: Settings, run: Settings, zoom: float) -> ParagraphStyle:
    is_automatic = run.get("AutoLeading", True) or not run.get("Leading")
    leading = paragraph.get("AutoLeading", 1.2) if is_automatic else run["Leading"] / run["FontSize"]
    return ParagraphStyle(
        align=ALIGNMENTS[min(paragraph.get("Justification", 0), 3)],
        line_height=round(min(max(leading / run.get("VerticalScale", 1), 0.1), 100), 4),
        space_before=paragraph.get("SpaceBefore", 0) * zoom,
        space_after=paragraph.get("SpaceAfter", 0) * zoom,
        indent=paragraph.get("FirstLineIndent", 0) * zoom,
        inset=paragraph.get("StartIndent", 0) * zoom,
    )


def text_layer(job: Opening, entry: Entry) -> Text:
    data: Any = entry.blocks["TySh"]
    settings, to_page = plain(data.text_data), Matrix(*data.transform)
    engine, zoom = settings["EngineData"], to_page.scale
    to_page @= scaling(1 / zoom, 1 / zoom)
    layer = written(list(pieces_of(job, engine, zoom)))
    runs = [run["StyleSheet"].get("StyleSheetData", {}) for run in engine["EngineDict"]["StyleRun"]["RunArray"]]
    stretches = [round(run.get("HorizontalScale", 1) / run.get("VerticalScale", 1), 3) for run in runs]
    to_page @= scaling(stretch := min(max(stretches[0], 0.01), 100), 1)
    if len(set(stretches)) > 1:
        job.lose(entry, "its letters are stretched unevenly only until the text is edited")
    frames = engine["EngineDict"].get("Rendered", {}).get("Shapes", {}).get("Children") or [{}]
    frame = frames[0].get("Cookie", {}).get("Photoshop", {})
    if plain(data.warp).get("warpStyle", "warpNone") != "warpNone":
        job.lose(entry, "its warp lasts only until the text is edited")
    if settings.get("Ornt") == "Vrtc":
        layer = replace(layer, flow=TextFlow(vertical=True))
        return replace(layer, x=entry.box.right - job.typefaces.set(layer).width, y=entry.box.y)
    if frame.get("ShapeType") == 1:
        left, top, right, _ = (side * zoom for side in frame["BoxBounds"])
        left, right = left / stretch, right / stretch
        layer = replace(layer, width=min(max(1, right - left), MAX_LENGTH))
        line = job.typefaces.set(layer, max(1, right - left)).lines[0]
        tallest = max((first_ascent(run.face) * run.size for run in line.runs), default=0)
        to_page @= translation(left, top + tallest - line.baseline)
    else:
        block = job.typefaces.set(layer)
        to_page @= translation(-block.width * ANCHORS.get(layer.paragraph.align, 0), -block.lines[0].baseline)
    turn = Matrix(*(round(value, 6) for value in to_page[:4]))
    return replace(layer, x=round(to_page.e, 3), y=round(to_page.f, 3), matrix=turn)


def written(pieces: list[Piece]) -> Text:
    base = main_style(pieces)
    own = [
        (text, replace(style, paragraph=None) if style.paragraph == base.paragraph else style) for text, style in pieces
    ]
    blank = Text(text="", style=replace(base, paragraph=None), paragraph=base.paragraph or ParagraphStyle())
    return from_pieces(blank, own)
