"""Cropping the photo so that its subject shows, and shading it where words lie on it."""

from msgspec.structs import replace

from design_tools.adaptation.anatomy import is_figure
from design_tools.adaptation.arrangements import Plan
from design_tools.adaptation.elements import Element, box_to_box
from design_tools.adaptation.target import Target
from design_tools.adaptation.tones import shade_of
from design_tools.document.geometry import Box, Point, union
from design_tools.document.layers import Image
from design_tools.document.paint import Gradient, Stop
from design_tools.render.images import picture_box

STOPS = 24


def photo_box(target: Target, photo: Element, region: Box) -> Box:
    design = target.design
    return box_to_box(design.hero_box, region).box(photo.box.overlap(design.trim))


def message_box(plan: Plan) -> Box:
    return union([slot.box for slot in plan.slots if slot.cell.piece.role != "logo"] or [s.box for s in plan.slots])


def focus_for(target: Target, plan: Plan, layer: Image, box: Box) -> Point:
    """The point to centre, so that the subject lands in the part of the photo that words and platforms leave free."""
    design, free = target.design, box.overlap(target.trim.inset(target.page.safe_area))
    if design.overlay and plan.slots and plan.side:
        words, trim = message_box(plan), target.trim
        clear = {
            "left": Box(words.right, 0, trim.width - words.right, trim.height),
            "right": Box(0, 0, words.x, trim.height),
            "top": Box(0, words.bottom, trim.width, trim.height - words.bottom),
            "bottom": Box(0, 0, trim.width, words.y),
        }
        free = free.overlap(clear[plan.side])
    free = free if free.area > 0.15 * box.area else box
    whole, subject = picture_box(layer, Box(0, 0, box.width, box.height)), design.subject
    # Of a subject that is too tall to show whole, the upper part matters more.
    rise = (0.5 if is_figure(subject) else 0.2) * max(0, subject.height - free.height / whole.height)
    x = subject.center[0] + (box.center[0] - free.center[0]) / whole.width
    y = subject.center[1] - rise + (box.center[1] - free.center[1]) / whole.height
    return round(min(1, max(0, x)), 3), round(min(1, max(0, y)), 3)


def subject_on_page(target: Target, plan: Plan) -> Box:
    photo = target.design.photo
    if not (photo and plan.hero and isinstance(photo.layer, Image)):
        return target.trim
    box, layer = photo_box(target, photo, plan.hero), replace(photo.layer, fit="cover")
    whole = picture_box(replace(layer, focus=focus_for(target, plan, layer, box)), Box(0, 0, box.width, box.height))
    return box_to_box(Box(0, 0, 1, 1), whole.moved(box.x, box.y)).box(target.design.subject)


def scrim_paint(target: Target, plan: Plan, strength: float) -> Gradient:
    """Dense behind the words, easing away from them, and solid where the photo ends."""
    axis = 0 if plan.side in ("left", "right") else 1
    length, photo = target.trim[2 + axis], plan.hero or target.trim
    start, end = photo[axis], photo[axis] + photo[2 + axis]
    fade = 0.36 * photo[2 + axis] if target.aspect < 2.8 or axis else 0.42 * photo[2 + axis]

    def eased(distance: float, over: float) -> float:
        near = max(0, min(1, 1 - distance / over))
        return near * near * (3 - 2 * near)

    def alpha(at: float) -> float:
        levels = [0.0]
        for slot in plan.slots:
            low, high = slot.box[axis], slot.box[axis] + slot.box[2 + axis]
            if slot.cell.piece.role == "logo" and axis:
                low, high = (0, high) if low < length / 3 else (low, length)
                levels.append(0.7 * strength * eased(max(low - at, at - high), fade * 0.6))
            else:
                edge_ward = at < low if plan.side in ("left", "top") else at > high
                levels.append(strength * eased(0 if edge_ward else max(low - at, at - high) + 0.1 * fade, fade))
        ends = [eased(at - start, fade) * (start > 1), eased(end - at, fade) * (end < length - 1)]
        return 1 - (1 - max(levels)) * (1 - max(ends))

    places = {step / STOPS for step in range(STOPS + 1)} | {
        (start + (end - start) * step / STOPS) / length for step in range(STOPS + 1)
    }
    shade = shade_of(target.design)
    stops = tuple(Stop(round(at, 4), replace(shade, alpha=round(alpha(at * length), 3))) for at in sorted(places))
    return Gradient(kind="linear", stops=stops, angle=180 if axis else 90)
