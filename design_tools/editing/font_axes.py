"""Setting the axes of a variable font."""

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.type_styles import TextStyle
from design_tools.errors import unknown
from design_tools.text.fonts import face_for

AXIS_NAMES = {"weight": "wght", "width": "wdth", "slant": "slnt", "optical-size": "opsz"}


def with_axes(ctx: Context, doc: Document, style: TextStyle, axes: dict[str, float]) -> TextStyle:
    """Each is held to the font's range. With none, they are all reset."""
    face, values = face_for(style, doc.fonts), dict(style.axes) if axes else {}
    ranges = {axis.tag.lower(): axis for axis in face.shaper.face.axis_infos}
    for name, value in axes.items():
        if not (axis := ranges.get(AXIS_NAMES.get(name, name).lower())):
            raise unknown(f"{face.family} axis", name, (axis.tag for axis in ranges.values()))
        values[axis.tag] = min(max(value, axis.min_value), axis.max_value)
        if values[axis.tag] != value:
            ctx.note(f"{face.family}'s {axis.tag} runs from {axis.min_value:g} to {axis.max_value:g}")
    weight = max(1, round(values.pop("wght", style.weight)))
    return replace(style, weight=weight, axes=tuple(sorted(values.items())))
