"""Embedded font subsets, with the text that each glyph stands for."""

import hashlib
import io
import re
import zlib
from functools import lru_cache
from typing import Any

import uharfbuzz as hb

from design_tools.formats.pdf.objects import PdfFile, Raw, string, utf16
from design_tools.text.face import Face
from design_tools.text.subsetting import static_font

NO_EMBEDDING = 2  # of the OS/2 table's fsType
SYMBOLIC, ITALIC = 4, 64
UNMAPPABLE = {0xFEFF: 0x2060, 0xFFFE: 0xFFFD}  # PDF/UA forbids what reads as a byte order mark
UNICODE_MAP = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
1 begincodespacerange
<0000> <ffff>
endcodespacerange
{}endcmap
CMapName currentdict /CMap defineresource pop
end
end"""


def table(font: hb.Face, tag: str) -> bytes:
    return bytes(font.reference_table(tag).data)


@lru_cache(256)
def can_embed(face: Face) -> bool:
    """False if it has no plain outlines, or if its licence forbids it."""
    font = face.shaper.face
    has_outlines = bool({"glyf", "CFF ", "CFF2"} & set(font.table_tags)) and not face.is_color
    return has_outlines and int.from_bytes(table(font, "OS/2")[8:10]) & 0xF != NO_EMBEDDING


@lru_cache(16)
def character_ids(face: Face) -> list[int] | None:
    """PDF reaches the glyphs of a CID-keyed CFF font by these, and those of any other font by their index."""
    if "CFF " not in face.shaper.face.table_tags:
        return None
    from fontTools.cffLib import CFFFontSet

    (fonts := CFFFontSet()).decompile(io.BytesIO(table(face.shaper.face, "CFF ")), None)
    return [0, *(int(name[3:]) for name in fonts[0].charset[1:])] if hasattr(fonts[0], "ROS") else None


@lru_cache(32)
def program(face: Face, glyphs: frozenset[int], is_truetype: bool) -> tuple[bytes, int]:
    """The compressed subset, and its length before that."""
    data = static_font(face, glyphs)
    data = data if is_truetype else table(hb.Face(data), "CFF ")
    return zlib.compress(data), len(data)


class Font:
    def __init__(self, file: PdfFile, face: Face) -> None:
        self.file, self.face, self.reference = file, face, file.reserve()
        self.name = file.named("Font", face, lambda: self.reference)
        self.is_truetype = "glyf" in face.shaper.face.table_tags
        self.unit = 1000 / face.shaper.face.upem
        self.codes: dict[tuple[int, str], int] = {}
        self.glyphs: dict[int, int] = {}
        self.meanings: dict[int, str] = {}
        self.widths: dict[int, float] = {}

    def code(self, glyph: int, text: str) -> int:
        """A TrueType glyph gets a code for each text that it stands for. A CFF glyph can have only one."""
        if (code := self.codes.get((glyph, text))) is None:
            if self.is_truetype:
                code = len(self.codes) + 1
            else:
                code = ids[glyph] if (ids := character_ids(self.face)) else glyph
            self.codes[glyph, text], self.glyphs[code] = code, glyph
            self.meanings[code] = self.meanings.get(code) or text
            self.widths[code] = round(self.face.shaper.get_glyph_h_advance(glyph) * self.unit, 3)
        return code

    def embed(self) -> None:
        file, codes = self.file, sorted(self.glyphs)
        data, length = program(self.face, frozenset(self.glyphs.values()), self.is_truetype)
        tag = "".join(chr(ord("A") + byte % 26) for byte in hashlib.sha256(data).digest()[:6])
        name = f"{tag}+{postscript_name(self.face)}"
        descriptor = self.descriptor() | {"FontName": name}
        glyphs: dict[str, Any] = {
            "Type": "Font",
            "Subtype": "CIDFontType2" if self.is_truetype else "CIDFontType0",
            "BaseFont": name,
            "CIDSystemInfo": {"Registry": string("Adobe"), "Ordering": string("Identity"), "Supplement": 0},
            "W": [part for code in codes for part in (code, [self.widths[code]])],
        }
        if self.is_truetype:
            descriptor["FontFile2"] = file.add({"Length1": length, "Filter": "FlateDecode"}, data)
            glyphs["CIDToGIDMap"] = file.stream({}, bytes(2) + b"".join(self.glyphs[c].to_bytes(2) for c in codes))
        else:
            descriptor["FontFile3"] = file.add({"Subtype": "CIDFontType0C", "Filter": "FlateDecode"}, data)
        descendant = file.add(glyphs | {"FontDescriptor": file.add(descriptor)})
        about = {"Type": "Font", "Subtype": "Type0", "BaseFont": name, "Encoding": "Identity-H"}
        file.add(about | {"DescendantFonts": [descendant], "ToUnicode": self.unicode_map()}, at=self.reference)

    def descriptor(self) -> dict[str, Any]:
        face, head = self.face, table(self.face.shaper.face, "head")
        is_italic = face.italic and not face.synthetic_slant
        return {
            "Type": "FontDescriptor",
            "FontFamily": string(face.family),
            "FontWeight": min(900, max(100, round(face.weight, -2))),
            "Flags": SYMBOLIC | ITALIC * is_italic,
            "FontBBox": [round(int.from_bytes(head[at : at + 2], signed=True) * self.unit) for at in range(36, 44, 2)],
            "ItalicAngle": -12 * is_italic,
            "Ascent": round(1000 * face.metrics.ascent),
            "Descent": -round(1000 * face.metrics.descent),
            "CapHeight": round(1000 * face.metrics.cap_height),
            "StemV": round(face.weight / 5),
        }

    def unicode_map(self) -> Raw:
        pairs = [
            f"<{code:04x}> <{utf16(text[:120].translate(UNMAPPABLE))}>\n"
            for code, text in sorted(self.meanings.items())
        ]
        blocks = (pairs[at : at + 100] for at in range(0, len(pairs), 100))
        body = "".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
        return self.file.stream({}, UNICODE_MAP.format(body).encode())


def postscript_name(face: Face) -> str:
    weights = ("Thin", "ExtraLight", "Light", "Regular", "Medium", "SemiBold", "Bold", "ExtraBold", "Black")
    style = weights[min(8, max(0, round(face.weight / 100) - 1))] + "Italic" * (
        face.italic and not face.synthetic_slant
    )
    own = None if face.axes else face.shaper.face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME)
    return re.sub(r"[^A-Za-z0-9-]", "", own or f"{face.family}-{style.replace('RegularI', 'I')}")[:100]
