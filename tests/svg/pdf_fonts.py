"""Small PDFs whose fonts are written as other programs write them."""

import io
from functools import cache

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from design_tools.text.packaged import packaged_cuts

COURIER = "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"


def stream(data):
    data = data.decode("latin-1") if isinstance(data, bytes) else data
    return f"<</Length {len(data)}>>stream\n{data}\nendstream"


def pdf(content, font=COURIER, *others, page=""):
    """One page of 400 x 200 pt. Its font /F is written in place, and `others` are numbered from 5."""
    page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F {font}>>>>{page}>>"
    bodies = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>", page, stream(content), *others]
    objects = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(bodies, 1))
    return f"%PDF-1.6\n{objects}trailer<</Size {len(bodies) + 1}/Root 1 0 R>>\nstartxref\n0\n%%EOF".encode("latin-1")


def unicode_map(texts, count=None):
    pairs = " ".join(f"<{code:02x}><{text.encode('utf-16-be').hex()}>" for code, text in texts.items())
    return stream(f"{count or len(texts)} beginbfchar {pairs} endbfchar")


@cache
def glyphs_of(family, characters):
    cut = next(cut for cut in packaged_cuts(family) if cut.weights[0] <= 400 <= cut.weights[1] and not cut.italic)
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, drop_tables=["GPOS", "GSUB", "GDEF"]))
    cutter.populate(text=characters)
    cutter.subset(font := TTFont(cut.source))
    font.save(data := io.BytesIO())
    return data.getvalue()


def embedding(text, name, family="Poppins", spell=None, has_cmap=False):
    """A composite font with a subset of `family`. `spell` gives what its ToUnicode map says of each character."""
    font = TTFont(io.BytesIO(glyphs_of(family, text)))
    names, em = font.getBestCmap(), font["head"].unitsPerEm
    codes = {character: font.getGlyphID(names[ord(character)]) for character in text}
    widths = " ".join(f"{code}[{1000 * font['hmtx'][names[ord(c)]][0] / em:.0f}]" for c, code in codes.items())
    if not has_cmap:
        del font["cmap"]
    font.save(file := io.BytesIO())
    inner = f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{name}/FontDescriptor 6 0 R/CIDToGIDMap/Identity/W[{widths}]>>"
    return pdf(
        f"BT /F 16 Tf 20 100 Td <{''.join(f'{codes[character]:04x}' for character in text)}> Tj ET",
        f"<</Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/Identity-H/DescendantFonts[5 0 R]"
        f"{'/ToUnicode 8 0 R' if spell else ''}>>",
        inner,
        f"<</Type/FontDescriptor/FontName/{name}/Flags 4/FontFile2 7 0 R>>",
        stream(file.getvalue()),
        unicode_map({code: spell(c) for c, code in codes.items() if spell and spell(c)}),
    )


def renumbered(text, name, family="Poppins", first=33, more=""):
    """A simple TrueType font that numbers its glyphs as they come, as macOS does. Its map, 7, lacks the ligature."""
    font = TTFont(io.BytesIO(glyphs_of(family, text)))
    names, em = font.getBestCmap(), font["head"].unitsPerEm
    codes = {character: code for code, character in enumerate(dict.fromkeys(text), first)}
    widths = " ".join(f"{1000 * font['hmtx'][names[ord(character)]][0] / em:.0f}" for character in codes)
    font["cmap"].tables = [table := CmapSubtable.newSubtable(6)]
    table.platformID, table.platEncID, table.language = 1, 0, 0
    table.cmap = {code: names[ord(character)] for character, code in codes.items()}
    font.save(file := io.BytesIO())
    return pdf(
        f"BT /F 16 Tf 20 100 Td <{bytes(map(codes.get, text)).hex()}> Tj ET",
        f"<</Type/Font/Subtype/TrueType/BaseFont/{name}/FirstChar {first}/LastChar {first + len(codes) - 1}"
        f"/Widths[{widths}]/FontDescriptor 5 0 R{more}>>",
        f"<</Type/FontDescriptor/FontName/{name}/Flags 4/FontFile2 6 0 R>>",
        stream(file.getvalue()),
        unicode_map({code: character for character, code in codes.items() if character != "ﬁ"}),
    )
