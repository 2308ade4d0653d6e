"""Freeforms, and the preset shapes that decks use most."""

import math
from collections.abc import Callable

import skia

from design_tools.document.geometry import Point, scaling
from design_tools.formats.pptx.terms import PER_DEGREE, WHOLE
from design_tools.formats.pptx_import.parts import Element, number
from design_tools.vector import figures
from design_tools.vector.outlines import transformed

RADIAN = PER_DEGREE * 180 / math.pi
FORMULAS: dict[str, Callable[..., float]] = {
    "val": lambda x: x,
    "*/": lambda x, y, z: x * y / z if z else 0,
    "+-": lambda x, y, z: x + y - z,
    "+/": lambda x, y, z: (x + y) / z if z else 0,
    "?:": lambda x, y, z: y if x > 0 else z,
    "abs": abs,
    "min": min,
    "max": max,
    "mod": math.hypot,
    "pin": lambda x, y, z: min(max(x, y), z),
    "sqrt": lambda x: math.sqrt(abs(x)),
    "at2": lambda x, y: math.atan2(y, x) * RADIAN,
    "sin": lambda x, y: x * math.sin(y / RADIAN),
    "cos": lambda x, y: x * math.cos(y / RADIAN),
    "tan": lambda x, y: x * math.tan(y / RADIAN),
    "cat2": lambda x, y, z: x * math.cos(math.atan2(z, y)),
    "sat2": lambda x, y, z: x * math.sin(math.atan2(z, y)),
}
STEPS = {"moveTo": "moveTo", "lnTo": "lineTo", "quadBezTo": "quadTo", "cubicBezTo": "cubicTo", "close": "close"}
SIDES = {"pentagon": 5, "heptagon": 7, "decagon": 10, "dodecagon": 12}
STARS = {"star4": 0.125, "star5": 0.19098, "star6": 0.28868, "star7": 0.34601, "star10": 0.42533}


def freeform(geometry: Element, width: float, height: float, unit: float) -> skia.Path:
    """`unit` is how many of the file's make a pixel."""
    w, h = width * unit, height * unit
    known = {"w": w, "h": h, "l": 0, "t": 0, "r": w, "b": h, "hc": w / 2, "vc": h / 2, "ss": min(w, h), "ls": max(w, h)}
    known |= {f"{side}d{n}": known[side] / n for side in ("w", "h", "ss") for n in range(2, 33)}
    known |= {f"{m}cd{n}".removeprefix("1"): m * 360 * PER_DEGREE / n for m in (1, 3, 5, 7) for n in (2, 4, 8)}

    def value(word: str) -> float:
        return known[word] if word in known else float(word)

    for guide in geometry.iter("gd"):
        verb, *words = guide.get("fmla").split()
        known[guide.get("name")] = FORMULAS[verb](*map(value, words))
    whole = skia.Path()
    for outline in geometry.iterfind("pathLst/path"):
        path = skia.Path()
        for step in outline:
            if step.tag == "arcTo":
                add_arc(path, *(value(step.get(name)) for name in ("wR", "hR", "stAng", "swAng")))
            else:
                getattr(path, STEPS[step.tag])(*(value(point.get(axis)) for point in step for axis in "xy"))
        across, down = number([outline], "w") or w or 1, number([outline], "h") or h or 1
        whole.addPath(transformed(path, scaling(width / across, height / down)))
    whole.setFillType(skia.PathFillType.kEvenOdd)
    return whole


def add_arc(path: skia.Path, across: float, down: float, start: float, sweep: float) -> None:
    """The file's angles are as seen, and Skia's are those of the circle before it is squashed."""

    def unsquashed(angle: float) -> float:
        own = math.atan2(across * math.sin(angle), down * math.cos(angle))
        return own + math.tau * round((angle - own) / math.tau)

    begin, end, pen = unsquashed(start / RADIAN), unsquashed((start + sweep) / RADIAN), skia.Point(0, 0)
    pen = path.getPoint(path.countPoints() - 1) if path.countPoints() else pen
    x, y, half = pen.x() - across * math.cos(begin), pen.y() - down * math.sin(begin), math.degrees(end - begin) / 2
    for at in (0, half):  # in halves, since Skia takes a whole turn for none
        path.arcTo(skia.Rect(x - across, y - down, x + across, y + down), math.degrees(begin) + at, half, False)


def adjustments(geometry: Element | None) -> Callable[[int, float], float]:
    """A function that gives a preset's handle by its number, as a share, or else the default."""
    guides = () if geometry is None else geometry.iterfind("avLst/gd")
    given = {guide.get("name"): float(guide.get("fmla").split()[-1]) / WHOLE for guide in guides}
    return lambda at, default: given.get(f"adj{at}", given.get("adj", default) if at == 1 else default)


def preset_path(name: str, w: float, h: float, handle: Callable[[int, float], float]) -> skia.Path | None:
    if name in SIDES:
        return figures.filling(figures.regular_polygon(SIDES[name]), w, h)
    if name.startswith("star") and name[4:].isdecimal() and int(name[4:]) <= 32:
        return figures.filling(figures.star(int(name[4:]), 2 * handle(1, STARS.get(name, 0.375))), w, h)
    path = skia.Path()
    if name == "donut":
        ring, oval = min(w, h) * handle(1, 0.25), skia.Rect(0, 0, w, h)
        return path.addOval(oval).addOval(oval.makeInset(ring, ring), skia.PathDirection.kCCW)
    if name == "curvedConnector3":
        x = w * handle(1, 0.5)
        return path.moveTo(0, 0).cubicTo(x / 2, 0, x, h / 4, x, h / 2).cubicTo(x, h * 0.75, (x + w) / 2, h, w, h)
    is_open = name == "line" or "Connector" in name
    points = route(name, w, h, handle) if is_open else corners(name, w, h, handle)
    return path.addPoly([skia.Point(*point) for point in points], not is_open) if points else None


def route(name: str, w: float, h: float, handle: Callable[[int, float], float]) -> list[Point]:
    x, y = w * handle(1, 0.5), h * handle(2, 0.5)
    bends: dict[str, list[Point]] = {"2": [(w, 0)], "3": [(x, 0), (x, h)], "4": [(x, 0), (x, y), (w, y)]}
    return [(0, 0), *bends.get(name[-1], ()), (w, h)]


def corners(name: str, w: float, h: float, handle: Callable[[int, float], float]) -> list[Point]:
    def inset(default: float, at: int = 1) -> float:
        return min(w, h) * handle(at, default)

    def mirrored(top: list[Point]) -> list[Point]:
        return top + [(x, h - y) for x, y in reversed(top)]

    shaft, head = h * (1 - handle(1, 0.5)) / 2, inset(0.5, 2)
    match name:
        case "triangle" | "flowChartExtract":
            return [(0, h), (w * handle(1, 0.5), 0), (w, h)]
        case "rtTriangle":
            return [(0, 0), (w, h), (0, h)]
        case "diamond" | "flowChartDecision":
            return [(0, h / 2), (w / 2, 0), (w, h / 2), (w / 2, h)]
        case "parallelogram" | "flowChartInputOutput":
            x = inset(0.25) if name == "parallelogram" else w / 5
            return [(0, h), (x, 0), (w, 0), (w - x, h)]
        case "trapezoid":
            return [(0, h), (x := inset(0.25), 0), (w - x, 0), (w, h)]
        case "hexagon":
            return mirrored([(0, h / 2), (x := inset(0.25), 0), (w - x, 0), (w, h / 2)])
        case "octagon":
            return mirrored([(0, x := inset(0.29289)), (x, 0), (w - x, 0), (w, x)])
        case "plus":
            return mirrored([(0, x := inset(0.25)), (x, x), (x, 0), (w - x, 0), (w - x, x), (w, x)])
        case "homePlate":
            return mirrored([(0, 0), (w - inset(0.5), 0), (w, h / 2)])
        case "chevron":
            return mirrored([(x := inset(0.5), h / 2), (0, 0), (w - x, 0), (w, h / 2)])
        case "rightArrow":
            return mirrored([(0, shaft), (w - head, shaft), (w - head, 0), (w, h / 2)])
        case "leftRightArrow":
            return mirrored([(0, h / 2), (head, 0), (head, shaft), (w - head, shaft), (w - head, 0), (w, h / 2)])
        case "leftArrow":
            return [(w - x, y) for x, y in corners("rightArrow", w, h, handle)]
        case "downArrow" | "upArrow" | "upDownArrow":
            lying = {"downArrow": "rightArrow", "upArrow": "leftArrow"}.get(name, "leftRightArrow")
            return [(y, x) for x, y in corners(lying, h, w, handle)]
    return []


def arrowhead(path: skia.Path, at_start: bool, size: float) -> skia.Path:
    """A triangle whose tip covers the end of the line."""
    points = [complex(point.x(), point.y()) for point in path.getPoints(path.countPoints())][:: 1 if at_start else -1]
    back = next((point - points[0] for point in points if point != points[0]), 1)
    step = back / abs(back) * size
    tip = points[0] - step / 3
    ends = (tip, tip + step * (1 + 0.5j), tip + step * (1 - 0.5j))
    return skia.Path().addPoly([skia.Point(point.real, point.imag) for point in ends], True)
