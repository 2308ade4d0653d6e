"""A shape and the words on it as one shape, so that they move and reflow together."""

from pptx.oxml.ns import qn

from design_tools.document.geometry import Box
from design_tools.formats.pptx.drawing import Element
from design_tools.formats.pptx.terms import WHOLE, text_area


def box_of(shape: Element) -> Box | None:
    """None for anything but a shape or a text box that is neither turned nor flipped."""
    where = shape.find(f"{qn('p:spPr')}/{qn('a:xfrm')}")
    if shape.tag != qn("p:sp") or where.attrib:
        return None
    return Box(*(int(length) for part in where for length in part.attrib.values()))


def take_words(shape: Element, text_box: Element) -> bool:
    """Moves the words into the shape, where they keep their place, if they lie on it."""
    outer, inner, body = box_of(shape), box_of(text_box), text_box.find(qn("p:txBody"))
    if not (outer and inner) or body is None or shape.find(qn("p:txBody")) is not None:
        return False
    if not outer.grown(outer.height / 10).contains(inner) or text_box.find(f".//{qn('a:outerShdw')}") is not None:
        return False
    if body[0].get("wrap") == "none" and abs(inner.center[0] - outer.center[0]) > outer.width / 100:
        return False  # LibreOffice would centre them
    form, handle = shape.find(f".//{qn('a:prstGeom')}"), shape.find(f".//{qn('a:gd')}")
    rounding = 0 if handle is None else int(handle.get("fmla").split()[1]) / WHOLE
    area = text_area(outer, "" if form is None else form.get("prst"), rounding)
    insets = inner.x - area.x, inner.y - area.y, area.right - inner.right, area.bottom - inner.bottom
    for side, inset in zip("ltrb", insets, strict=True):
        body[0].set(f"{side}Ins", str(round(inset)))
    shape.append(body)
    return True
