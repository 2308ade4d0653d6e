"""Text as Photoshop's type layers."""

from itertools import groupby
from typing import Any

from psd_tools.psd.descriptor import DescriptorBlock
from psd_tools.psd.tagged_blocks import TypeToolObjectSetting

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import Box, Matrix, translation
from design_tools.document.layers import Text
from design_tools.document.paint import Gradient
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.formats.exporting import legal
from design_tools.formats.psd.descriptors import Amount, Choice, Settings, described, for_text_engine
from design_tools.formats.psd.postscript_names import postscript_name
from design_tools.formats.psd.read_text import ALIGNMENTS, LINE_BREAK, SOFT_BREAK, first_ascent
from design_tools.formats.rebuilding.lettering import ANCHORS
from design_tools.text.block import TextBlock
from design_tools.text.font_names import names_in
from design_tools.text.fonts import Fonts, embedded_cuts, face_for, match_name
from design_tools.text.paragraph import cased
from design_tools.text.spans import Piece, paragraph_ranges, slicer

BREAKS = str.maketrans({"\r": " ", SOFT_BREAK: LINE_BREAK})
NO_ADJUSTMENTS = {"Axis": [1.0, 0.0, 1.0], "XY": [0.0, 0.0]}
NO_WARP = {
    "class": "warp", "warpStyle": Choice("warpStyle", "warpNone"), "warpValue": 0.0, "warpPerspective": 0.0,
    "warpPerspectiveOther": 0.0, "warpRotate": Choice("Ornt", "Hrzn"),
}  # fmt: skip


def is_settable(layer: Text) -> bool:
    """Whether a type layer can hold its lines."""
    return not (layer.flow.track or layer.flow.vertical or layer.flow.columns > 1)


def changes_when_edited(layer: Text) -> bool:
    styles = [layer.style, *(span.style for span in layer.spans)]
    paragraphs = [layer.paragraph, *(style.paragraph for style in styles if style.paragraph)]
    is_painted = any(style.stroke or style.highlight or not isinstance(style.fill, Color) for style in styles)
    is_painted |= len({style.fill.alpha for style in styles if isinstance(style.fill, Color)}) > 1
    return bool(is_painted or layer.flow.wraps or any(one.marker or one.drop_cap or one.tabs for one in paragraphs))


def missing_font(style: TextStyle, fonts: Fonts) -> str | None:
    """A font that is missing here keeps its own name, since whoever sent it may well have it."""
    names = names_in(style.font)
    return legal(names[0]) if names and not any(match_name(name, embedded_cuts(fonts)) for name in names) else None


def font_name(style: TextStyle, fonts: Fonts) -> str:
    return (missing_font(style, fonts) or postscript_name(face_for(style, fonts))).replace(" ", "")


def families_in(layer: Text, fonts: Fonts) -> list[str]:
    return [missing_font(span.style, fonts) or face_for(span.style, fonts).family for span in layer.runs()]


def character_settings(style: TextStyle, line_height: float, zoom: float, number: int, fonts: Fonts) -> Settings:
    fill, face, size = style.fill, face_for(style, fonts), style.size * zoom
    color = fill if isinstance(fill, Color) else fill.stops[0].color if isinstance(fill, Gradient) else BLACK
    return {
        "Font": number,
        "FontSize": float(size),
        "FauxBold": face.synthetic_bold,
        "FauxItalic": face.synthetic_slant and style.italic,
        "AutoLeading": False,
        "Leading": float(size * line_height),
        "HorizontalScale": 1.0,
        "VerticalScale": 1.0,
        "Tracking": round(1000 * style.letter_spacing),
        "AutoKerning": True,
        "Kerning": 0,
        "BaselineShift": float(style.baseline_shift * size),
        "FontCaps": 2 if style.case == "upper" else int(("smcp", 1) in style.features),
        "FontBaseline": 0,
        "Underline": style.underline,
        "Strikethrough": style.strikethrough,
        "Ligatures": True,
        "FillColor": {"Type": 1, "Values": [1.0, *(channel / 255 for channel in color.rgb)]},
        "FillFlag": True,
        "StrokeFlag": False,
    }


def paragraph_settings(paragraph: ParagraphStyle, zoom: float, is_backwards: bool) -> Settings:
    sides: Any = {"start": ALIGNMENTS[is_backwards], "end": ALIGNMENTS[not is_backwards]}
    return {
        "Justification": ALIGNMENTS.index(sides.get(paragraph.align, paragraph.align)),
        "FirstLineIndent": float(paragraph.indent * zoom),
        "StartIndent": float(paragraph.inset * zoom),
        "EndIndent": 0.0,
        "SpaceBefore": float(paragraph.space_before * zoom),
        "SpaceAfter": float(paragraph.space_after * zoom),
        "AutoHyphenate": bool(paragraph.hyphenation),
        "WordSpacing": [0.8, 1.0, 1.33],
        "LetterSpacing": [0.0, 0.0, 0.0],
        "GlyphSpacing": [1.0, 1.0, 1.0],
        "AutoLeading": 1.2,
        "LeadingType": 0,
        "EveryLineComposer": False,
    }


def paragraphs_of(layer: Text) -> list[tuple[ParagraphStyle, list[Piece]]]:
    """Each ends in a carriage return. Photoshop has a setting for capitals, but not for other cases."""
    cut, result = slicer(layer), []
    for start, end in paragraph_ranges(layer.text):
        pieces = [(text.rstrip("\n"), style) for text, style in cut(start, end)] or [("", layer.style)]
        pieces = [next(cased((piece,)), piece) if piece[1].case in ("lower", "title") else piece for piece in pieces]
        pieces = [(legal(text).translate(BREAKS), style) for text, style in pieces]
        result.append((pieces[0][1].paragraph or layer.paragraph, [*pieces, ("\r", pieces[-1][1])]))
    return result


def units(pieces: list[Piece]) -> int:
    return sum(len(text.encode("utf-16-le")) // 2 for text, _ in pieces)


def type_block(layer: Text, block: TextBlock, box: Box, matrix: Matrix, fonts: Fonts) -> Any:
    layer, zoom = block.part or layer, block.size / layer.style.size
    paragraphs, first = paragraphs_of(layer), block.lines[0]
    is_backwards = bool(first.runs) and first.runs[-1].right_to_left
    names: dict[str, int] = {}
    runs: list[tuple[Settings, int]] = []
    for paragraph, pieces in paragraphs:
        for style, same in groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1]):
            number = names.setdefault(font_name(style, fonts), len(names))
            runs.append((character_settings(style, paragraph.line_height, zoom, number, fonts), units(list(same))))
    sheets = [(paragraph_settings(paragraph, zoom, is_backwards), units(pieces)) for paragraph, pieces in paragraphs]
    words = "".join(text for _, pieces in paragraphs for text, _ in pieces)
    if layer.width is not None or len(block.lines) > words.count("\r") + words.count(LINE_BREAK):
        origin = 0.0, first.baseline - max((first_ascent(run.face) * run.size for run in first.runs), default=0)
        bounds = [0.0, 0.0, float(box.width), float(max(box.height, block.height) + block.size)]
        frame: Settings = {"ShapeType": 1, "BoxBounds": bounds}
    else:
        origin = box.width * ANCHORS.get(ALIGNMENTS[sheets[0][0]["Justification"]], 0), first.baseline
        frame = {"ShapeType": 0, "PointBase": [0.0, 0.0]}
    area = box.moved(-origin[0], -origin[1])
    sides = dict(zip(("Left", "Top ", "Rght", "Btom"), (area.x, area.y, area.right, area.bottom), strict=True))
    extent = {key: Amount(b"#Pnt", value) for key, value in sides.items()}
    settings = {
        "class": "TxLr",
        "Txt": words.removesuffix("\r"),
        "textGridding": Choice("textGridding", "None"),
        "Ornt": Choice("Ornt", "Hrzn"),
        "AntA": Choice("Annt", "AnSm"),
        "bounds": {"class": "bounds", **extent},
        "boundingBox": {"class": "boundingBox", **extent},
        "TextIndex": 0,
        "EngineData": for_text_engine(engine_data(words, sheets, runs, list(names), frame)).tobytes(),
    }
    data, warp = described(settings, DescriptorBlock), described(NO_WARP, DescriptorBlock)
    return TypeToolObjectSetting(1, tuple(matrix @ translation(*origin)), 50, data, 1, warp)


def engine_data(
    words: str, sheets: list[tuple[Settings, int]], runs: list[tuple[Settings, int]], fonts: list[str], frame: Settings
) -> Settings:
    def sheet(properties: Settings) -> Settings:
        return {"ParagraphSheet": {"DefaultStyleSheet": 0, "Properties": properties}, "Adjustments": NO_ADJUSTMENTS}

    def run(data: Settings) -> Settings:
        return {"StyleSheet": {"StyleSheetData": data}}

    def runs_for(wrapped: Any, some: list[tuple[Settings, int]], joinable: int) -> Settings:
        every, lengths = [wrapped(one) for one, _ in some], [length for _, length in some]
        return {"DefaultRunData": wrapped({}), "RunArray": every, "RunLengthArray": lengths, "IsJoinable": joinable}

    corners = {"TransformPoint0": [1.0, 0.0], "TransformPoint1": [0.0, 1.0], "TransformPoint2": [0.0, 0.0]}
    kind, no_lines = {"ShapeType": frame["ShapeType"]}, {"WritingDirection": 0, "Children": []}
    shape = {**kind, "Procession": 0, "Lines": no_lines, "Cookie": {"Photoshop": frame | {"Base": kind | corners}}}
    resources = {
        "KinsokuSet": [],
        "MojiKumiSet": [],
        "TheNormalStyleSheet": 0,
        "TheNormalParagraphSheet": 0,
        "ParagraphSheetSet": [{"Name": "Normal RGB", "DefaultStyleSheet": 0, "Properties": sheets[0][0]}],
        "StyleSheetSet": [{"Name": "Normal RGB", "StyleSheetData": runs[0][0]}],
        "FontSet": [{"Name": name, "Script": 0, "FontType": 0, "Synthetic": 0} for name in fonts],
        "SuperscriptSize": 0.583,
        "SuperscriptPosition": 0.333,
        "SubscriptSize": 0.583,
        "SubscriptPosition": 0.333,
        "SmallCapSize": 0.7,
    }
    story = {
        "Editor": {"Text": words},
        "ParagraphRun": runs_for(sheet, sheets, 1),
        "StyleRun": runs_for(run, runs, 2),
        "AntiAlias": 3,
        "UseFractionalGlyphWidths": True,
        "Rendered": {"Version": 1, "Shapes": {"WritingDirection": 0, "Children": [shape]}},
    }
    return {"EngineDict": story, "ResourceDict": resources, "DocumentResources": resources}
