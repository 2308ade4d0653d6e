"""Photoshop finds a font by its PostScript name. Each named instance of a variable font has one of its own."""

import re

from design_tools.text.face import Face
from design_tools.text.font_files import FAMILY, POSTSCRIPT_NAME, TYPOGRAPHIC_FAMILY

INSTANCE_PREFIX = 25  # in a font's name table
UPRIGHT_OR_ITALIC = re.compile(r"(.+?)(?:Roman|(Italic))-(.*?)(?:Italic)?")


def postscript_name(face: Face) -> str:
    """Of the nearest named instance. One that states no name gets it by Adobe's Technical Note 5902."""
    font, wanted = face.shaper.face, dict(face.axes)
    axes, own = font.axis_infos, str(font.get_name(POSTSCRIPT_NAME) or face.family.replace(" ", ""))

    def distance(coordinates: list[float]) -> float:
        shares = (
            abs(wanted.get(axis.tag, axis.default_value) - at) / (axis.max_value - axis.min_value or 1)
            for axis, at in zip(axes, coordinates, strict=True)
        )
        return float(sum(shares))

    if not (nearest := min(font.named_instances, key=lambda one: distance(one.design_coords), default=None)):
        return own
    if stated := font.get_name(nearest.postscript_name_id):
        return str(stated)
    if list(nearest.design_coords) == [axis.default_value for axis in axes]:
        return own
    prefix = font.get_name(INSTANCE_PREFIX) or font.get_name(TYPOGRAPHIC_FAMILY) or font.get_name(FAMILY)
    parts = prefix, font.get_name(nearest.subfamily_name_id) or ""
    return "-".join(re.sub("[^A-Za-z0-9]", "", part) for part in parts)


def static_name(name: str) -> str:
    """'WorkSansItalic-Bold', an instance's name, as 'WorkSans-BoldItalic'."""
    parts = UPRIGHT_OR_ITALIC.fullmatch(name)
    return f"{parts[1]}-{parts[3]}{parts[2] or ''}" if parts else name
