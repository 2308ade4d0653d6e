"""Adding a QR code or a barcode that a scanner can read."""

import json
from typing import Any

from design_tools.content import codes
from design_tools.content.frames import put_back
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import BLACK, Color, contrast_ratio, ink_color
from design_tools.document.document import Document
from design_tools.document.layers import Frame, Shape
from design_tools.document.paint import visible
from design_tools.document.type_styles import TextStyle
from design_tools.editing.placement import Place, add_in_proportion
from design_tools.errors import DesignError


def add_code(
    ctx: Context, doc: Document, recipe: dict[str, Any], color: Color | None, background: Color, place: Place
) -> Document:
    printed = doc.medium == "print"
    color = color or (ink_color((0, 0, 0, 100)) if printed else BLACK)
    if background.alpha == 1 and (color.luminance > background.luminance or contrast_ratio(color, background) < 3):
        raise DesignError("scanners need a dark code on a light background; choose colours that differ more")
    _, modules, _ = codes.symbol(recipe)
    is_square = modules.width == modules.height
    module = (0.7 if is_square else 0.33) * doc.dpi / 25.4 if printed else 6 if is_square else 3
    frame = Frame(name=recipe["kind"], fill=visible(background), recipe=json.dumps(recipe))
    doc, (_, _, width, height) = add_in_proportion(doc, frame, (modules.width * module, modules.height * module), place)
    frame = tree.as_kind(tree.find(doc, frame.id).layer, Frame)
    module = width / modules.width
    if module < (0.25 * doc.dpi / 25.4 if printed else 1.5):
        ctx.note(f"{frame.name!r} is too small to scan reliably; make it larger or its data shorter")
    size = max(0.01, min(9.5 * module, 0.85 * codes.CAPTION_BAND * height / modules.height))
    style = TextStyle(size=size, fill=color, features=(("tnum", 1),), weight=450)
    return put_back(doc, codes.drawn(frame, Shape(name=f"{frame.name} bars", fill=color), style))
