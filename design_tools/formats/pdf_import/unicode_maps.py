"""What each code of a PDF font spells, from its ToUnicode map, its glyph names and its embedded file."""

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, repeat
from string import ascii_letters
from typing import Any, NamedTuple

import uharfbuzz as hb
from fontTools import agl

Font = Any  # a dictionary of pypdf's
BLOCK = re.compile(rb"(\d{1,9})?\s{0,9}beginbf(char|range)(.*?)(?:endbf|\Z)", re.DOTALL)
HEX = rb"<([0-9A-Fa-f\s]*)>\s*"
PAIR, RANGE = re.compile(HEX * 2), re.compile(HEX * 2 + rb"(?:" + HEX + rb"|\[([^][]*)\])")
CODES = 0x10000
# Programs that invert a font's cmap pick one of the characters that share a glyph, often not the one that was typed.
TYPED = str.maketrans({"\xad": "-", "\u2010": "-", "\u037e": ";"})
HAS_PLAIN_FORM = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")  # Kangxi radicals and ligatures
ADOBE_VARIANTS = re.compile("[\uf730-\uf739\uf761-\uf77a]")  # old-style figures and small capitals, at ASCII + 0xF700
BULLETS = {  # Word gives the private-use codes of symbol fonts
    "Symbol": {"\uf0b7": "•", "\uf02d": "−", "\uf020": " "},
    "Wingdings": {"\uf0a7": "▪", "\uf0d8": "➢", "\uf0fc": "✓", "\uf076": "❖", "\uf06c": "●", "\uf020": " "},
}


class Doubt(NamedTuple):
    """A code that its glyph's shape has to settle."""

    claim: str = ""
    is_firm: bool = False  # the claim holds unless the shape is plainly something else


def entry(holder: Font, key: str, default: Any = None) -> Any:
    """pypdf's `get` does not follow references."""
    return holder[key] if isinstance(holder, dict) and key in holder else default


def is_readable(text: str) -> bool:
    return bool(text) and not any(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co", "Cs", "Cn") for c in text)


def digits_of(string: bytes) -> str:
    return b"".join(string.split()).decode()


def spelled(string: bytes, step: int = 0) -> str:
    digits = digits_of(string)
    length = 2 * -(-max(len(digits), 1) // 4)
    return ((int(digits or "0", 16) + step) % (1 << 8 * length)).to_bytes(length).decode("utf-16-be", "replace")


def entries_in(kind: bytes, body: bytes) -> Iterator[tuple[int, str]]:
    if kind == b"char":
        yield from ((int(digits_of(code) or "0", 16), spelled(text)) for code, text in PAIR.findall(body))
        return
    for low, high, start, listed in RANGE.findall(body):
        codes = range(int(digits_of(low) or "0", 16), int(digits_of(high) or "0", 16) + 1)
        if start:
            yield from ((code, spelled(start, step)) for step, code in enumerate(codes))
        else:
            yield from zip(codes, map(spelled, re.findall(HEX, listed)), strict=False)


def stated_map(font: Font) -> tuple[dict[int, str], bool]:
    """The ToUnicode map, and whether its blocks are counted rightly: pdfium drops one that is not."""
    stream = entry(font, "/ToUnicode")
    blocks = BLOCK.findall(stream.get_data()) if hasattr(stream, "get_data") else []
    counts = (int(n or 0) == len((PAIR if kind == b"char" else RANGE).findall(body)) for n, kind, body in blocks)
    return dict(islice((pair for _, kind, body in blocks for pair in entries_in(kind, body)), 2 * CODES)), all(counts)


def as_stream(texts: dict[int, str], is_composite: bool) -> bytes:
    size = 4 if is_composite else 2
    lines = [f"<{code:0{size}X}><{text.encode('utf-16-be').hex()}>" for code, text in texts.items() if code < 16**size]
    blocks = (lines[at : at + 100] for at in range(0, len(lines), 100))
    return "\n".join(f"{len(block)} beginbfchar\n{' '.join(block)}\nendbfchar" for block in blocks).encode()


def numbered(items: Any) -> Iterator[tuple[int, str]]:
    """A Differences array."""
    code = 0
    for item in (item.get_object() for item in items):
        if isinstance(item, str):
            yield code, item[1:]
        code = code + 1 if isinstance(item, str) else int(item)


def listed_widths(font: Font, inner: Font) -> Iterator[tuple[int, Any]]:
    yield from enumerate(entry(font, "/Widths", ()), int(entry(font, "/FirstChar", 0)))
    items = (item.get_object() for item in entry(inner, "/W", ()))
    for first, second in zip(items, items, strict=False):
        if isinstance(second, list):
            yield from enumerate(second, int(first))
        else:
            yield from zip(range(int(first), int(second) + 1), repeat(next(items, first)))


def widths_of(font: Font, inner: Font) -> dict[int, float]:
    """Of the codes that have one."""
    listed = islice(listed_widths(font, inner), CODES)
    return {code: float(width.get_object()) for code, width in listed if code >= 0 and width.get_object()}


def from_file(inner: Font, codes: set[int] | None) -> dict[int, str]:
    """What an embedded TrueType or OpenType file calls the glyphs of a composite font; None asks for all."""
    descriptor = entry(inner, "/FontDescriptor")
    if codes == set() or (file := entry(descriptor, "/FontFile2", entry(descriptor, "/FontFile3"))) is None:
        return {}
    font = hb.Font(face := hb.Face(file.get_data()))
    characters = {font.get_nominal_glyph(point): chr(point) for point in sorted(face.unicodes, reverse=True)}
    glyphs = dict(enumerate(range(face.glyph_count)))
    if hasattr(table := entry(inner, "/CIDToGIDMap"), "get_data"):
        data = table.get_data()[: 2 * CODES]
        glyphs = dict(enumerate(struct.unpack_from(f">{len(data) // 2}H", data)))
    wanted = ((code, glyph) for code, glyph in glyphs.items() if glyph and (codes is None or code in codes))
    return {code: characters.get(glyph) or agl.toUnicode(font.glyph_to_string(glyph)) for code, glyph in wanted}


def as_typed(text: str, font_name: str, has_space: bool) -> str:
    if text.isspace() and not (has_space and is_readable(text) and len(text) == 1):
        return " "  # macOS maps a space to a tab, a return and a no-break space at once
    text = next((table for name, table in BULLETS.items() if name in font_name), {}).get(text, text)
    text = ADOBE_VARIANTS.sub(lambda found: chr(ord(found[0]) - 0xF700), text.translate(TYPED))
    return HAS_PLAIN_FORM.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def repairs(font: Font, stated: dict[int, str]) -> dict[int, str | Doubt]:
    """For the codes that pdfium would read wrongly, or might."""
    inner = entry(font, "/DescendantFonts", [font])[0].get_object()
    widths, encoding = widths_of(font, inner), entry(font, "/Encoding")
    name, has_space = str(entry(font, "/BaseFont", "")), " " in stated.values()
    texts = {code: as_typed(text, name, has_space) for code, text in stated.items()}
    names = dict(numbered(entry(encoding, "/Differences", ())))
    named = {code: agl.toUnicode(glyph, "Dingbats" in name) for code, glyph in names.items()}
    if inner is not font and encoding in ("/Identity-H", "/Identity-V"):
        named = from_file(inner, {code for code in widths if not is_readable(texts.get(code, ""))} if stated else None)
    for code, text in named.items():
        text, own = as_typed(text, name, has_space), texts.get(code, "")
        # A map often gives a ligature only its first letter, and a capital the small letter that was typed.
        if is_readable(text) and (not is_readable(own) or len(text) > len(own) or text == own.upper()):
            texts[code] = text
    found: dict[int, str | Doubt] = {
        code: text for code, text in texts.items() if text != stated.get(code) and not is_plain(code, names, stated)
    }
    return found | doubts_in(font, texts, widths, names)


def is_plain(code: int, names: dict[int, str], stated: dict[int, str]) -> bool:
    """Whether pdfium reads it from its glyph's name unaided."""
    return code not in stated and chr(agl.AGL2UV.get(names.get(code, ""), 0)).isalnum()


def doubts_in(font: Font, texts: dict[int, str], widths: dict[int, float], names: dict[int, str]) -> dict[int, Doubt]:
    doubts = {code: Doubt() for code, text in texts.items() if code in widths and text in ("\0", "\ufffd")}
    by_letter = defaultdict[str, list[int]](list)
    for code in sorted(widths.keys() & texts.keys(), key=widths.__getitem__):
        by_letter[texts[code]].append(code)
    for letter in ascii_letters:  # a much wider glyph for the same letter may be a ligature that starts with it
        doubts |= {c: Doubt(letter, True) for c in by_letter[letter] if widths[c] > 1.4 * widths[by_letter[letter][0]]}
    encoding = entry(font, "/Encoding")
    base = entry(encoding, "/BaseEncoding") if isinstance(encoding, dict) else encoding
    is_embedded = entry(entry(font, "/FontDescriptor"), "/FontFile2") is not None
    for code in (code for code in widths if code < 256 and code not in texts and "/Widths" in font):
        if code in names or (is_embedded and base is None):  # a subset may number its glyphs in any order
            doubts[code] = Doubt(chr(code) if chr(code).isprintable() else "")
        elif is_embedded and base == "/MacRomanEncoding" and "/ToUnicode" in font:  # macOS leaves out ligatures
            doubts[code] = Doubt(bytes([code]).decode("mac_roman"), True)
    return doubts
