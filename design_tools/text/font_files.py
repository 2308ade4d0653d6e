"""Reading font files, and what each says about itself."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import uharfbuzz as hb
from cachetools import LRUCache, cached

from design_tools.document.node import Asset
from design_tools.errors import DesignError
from design_tools.limits import within
from design_tools.storage.assets import read_asset

KEPT_FONT_BYTES = 64_000_000
Source = Path | Asset
SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
MAX_FONT_BYTES, MAX_COLLECTION = 200_000_000, 256
FAMILY, FULL_NAME, POSTSCRIPT_NAME, TYPOGRAPHIC_FAMILY = 1, 4, 6, 16
OUTLINE_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}


@dataclass(frozen=True)
class Cut:
    """One font of a family: a file, or a member of a collection."""

    family: str
    source: Source
    index: int
    weights: tuple[int, int]
    italic: bool
    stretch: float
    names: tuple[str, ...]


@cached(LRUCache(KEPT_FONT_BYTES, getsizeof=len))
def font_bytes(asset: Asset) -> bytes:
    """A packaged file is opened in place. An asset may go with its home, so it is held."""
    return read_asset(asset)


@lru_cache(256)
def open_font(source: Source, index: int) -> hb.Face:
    blob = hb.Blob(font_bytes(source)) if isinstance(source, Asset) else hb.Blob.from_file_path(str(source))
    return hb.Face(blob, index)


def unpacked(path: Path) -> bytes:
    """A user's font file as plain OpenType."""
    within(path.stat().st_size, MAX_FONT_BYTES, f"bytes in {path.name}")
    data = path.read_bytes()
    if data[:4] not in (b"wOFF", b"wOF2"):
        return data
    from fontTools.ttLib import TTFont

    within(int.from_bytes(data[16:20]), MAX_FONT_BYTES, f"bytes in {path.name} once unpacked")
    try:
        font, plain = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False), io.BytesIO()
        font.flavor = None
        font.save(plain)
    except Exception as error:  # fontTools has no one error for a damaged file
        raise DesignError(f"{path.name} is a damaged web font; ask for the TTF or OTF") from error
    return plain.getvalue()


def require_whole(data: bytes, index: int, name: str) -> None:
    """HarfBuzz and Skia both open a font that ends early, and draw it without the letters or kerning that it lost."""
    from fontTools.ttLib.sfnt import SFNTReader

    try:
        tables = SFNTReader(io.BytesIO(data), fontNumber=index).tables.values()
    except Exception as error:  # fontTools has no one error for a damaged file
        raise DesignError(f"{name} is a damaged font; replace the file, or choose another font") from error
    if len(data) < (whole := max(table.offset + table.length for table in tables)):
        raise DesignError(f"{name} is cut short, at {len(data):,} of {whole:,} bytes; get a whole copy of the font")


def cuts_in(blob: hb.Blob, source: Source) -> list[Cut]:
    """Empty if it is not a font."""
    faces = (hb.Face(blob, index) for index in range(min(hb.Face(blob).count, MAX_COLLECTION)))
    return [cut_of(face, source) for face in faces if is_usable(face)]


def is_usable(face: hb.Face) -> bool:
    has_outlines = any(len(face.reference_table(tag)) for tag in OUTLINE_TABLES.intersection(face.table_tags))
    return bool(has_outlines and face.glyph_count and face.get_name(FAMILY) and len(face.unicodes))


def cut_of(face: hb.Face, source: Source) -> Cut:
    font, axes = hb.Font(face), {axis.tag: axis for axis in face.axis_infos}
    weight = round(font.get_style_value(hb.StyleTag.WEIGHT))
    names = (face.get_name(name) for name in (POSTSCRIPT_NAME, FULL_NAME, FAMILY))
    return Cut(
        family=face.get_name(TYPOGRAPHIC_FAMILY) or face.get_name(FAMILY),
        source=source,
        index=face.index,
        weights=(round(axes["wght"].min_value), round(axes["wght"].max_value)) if "wght" in axes else (weight, weight),
        italic=bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE)),
        stretch=100 if "wdth" in axes else font.get_style_value(hb.StyleTag.WIDTH),
        names=tuple(dict.fromkeys(filter(None, names))),
    )
