"""Choosing a face for a style."""

import importlib.util
import json
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import skia
import uharfbuzz as hb

from design_tools.document.type_styles import DEFAULT_FONT, FontFile, TextStyle

FONT_MANAGER = skia.FontMgr.New_Custom_Empty()


@dataclass(frozen=True)
class Face:
    """One font file at one point on its variable axes."""

    family: str
    path: Path
    index: int = 0
    axes: tuple[tuple[str, float], ...] = ()
    is_color: bool = False  # emoji, which have no single outline

    @cached_property
    def shaper(self) -> hb.Font:
        font = hb.Font(hb.Face(hb.Blob.from_file_path(str(self.path)), self.index))
        font.set_variations(dict(self.axes))
        return font

    @cached_property
    def typeface(self) -> skia.Typeface:
        typeface = FONT_MANAGER.makeFromFile(str(self.path), self.index)
        position = skia.FontArguments.VariationPosition
        coordinates = position.Coordinates([position.Coordinate(int.from_bytes(t.encode()), v) for t, v in self.axes])
        arguments = skia.FontArguments()
        arguments.setVariationDesignPosition(position(coordinates))
        arguments.setCollectionIndex(self.index)
        return typeface.makeClone(arguments) if self.axes else typeface


@cache
def package_of(family: str) -> Path | None:
    slug = "_".join(family.lower().split())
    spec = importlib.util.find_spec(f"fontpkg_{slug}") if slug.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin else None


def face_for(style: TextStyle, fonts: tuple[FontFile, ...]) -> Face:
    return packaged_face(style.font, style.weight, style.italic)


@lru_cache(256)
def packaged_face(family: str, weight: int, italic: bool) -> Face:
    if not (folder := package_of(family)):
        return packaged_face(DEFAULT_FONT, weight, italic)
    about = json.loads((folder / "metadata.json").read_bytes())
    file = min(
        about["files"], key=lambda f: ((f["style"] == "italic") != italic, abs((f["weight"] or weight) - weight))
    )
    return Face(about["family"], folder / file["path"], axes=(("wght", weight),) if file["variable"] else ())
