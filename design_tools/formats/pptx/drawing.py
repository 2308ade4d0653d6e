"""DrawingML: its elements, units and paints. Words reach the file only as attribute values and element text."""

import io
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from lxml import etree
from PIL import Image as Pillow
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

from design_tools.document.color import Color
from design_tools.document.effects import DropShadow, Effect
from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Layer
from design_tools.document.paint import Gradient, Paint, Stop, Stroke
from design_tools.formats.exporting import Ray, legal, ray_of
from design_tools.formats.flattening.rasters import paint_picture
from design_tools.formats.job import Export
from design_tools.formats.pptx.terms import CAPS, LINK_SCHEMES, PER_DEGREE, WHOLE
from design_tools.formats.pptx.theme import Theme
from design_tools.layout.placed import PlacedPage
from design_tools.pixels.adjusting import ramp

Element = Any
LARGEST_FILL = 2_048  # pixels along a side
WIDEST_LINE = 20_116_800


class Holder(NamedTuple):
    """Which of a layout's placeholders a text fills."""

    kind: str
    number: int = 0


@dataclass
class Slide:
    job: Export
    part: Any  # python-pptx's, which holds the pictures
    page: PlacedPage
    device: Matrix  # the page to the slide's English metric units
    scale: float  # a picture's pixels for each of the page's
    rasterised: list[str]
    fonts: dict[str, bool]  # the families used, and whether a weight had to be rounded
    theme: Theme
    holders: dict[str, Holder] = field(default_factory=dict)  # by layer id
    numbers: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # the ranges that show the slide's number
    count: int = 1

    def label(self, layer: Layer, alt: str = "") -> Element:
        self.count += 1
        return tag("p:cNvPr", *self.link(layer.href), id=self.count, name=layer.name, descr=layer.alt or alt or None)

    def link(self, address: str) -> list[Element]:
        """None for a link inside the document."""
        if not address.lower().startswith(LINK_SCHEMES):
            return []
        click = tag("a:hlinkClick")
        click.set(qn("r:id"), self.part.relate_to(legal(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return [click]

    def blip(self, image: Pillow.Image, opacity: float = 1, is_photo: bool = False) -> list[Element]:
        as_jpeg = is_photo and image.mode == "RGB"
        options = {"quality": self.job.quality, "subsampling": 0} if as_jpeg else {"compress_level": 3}
        image.save(data := io.BytesIO(), "jpeg" if as_jpeg else "png", **options)
        blip = tag("a:blip", tag("a:alphaModFix", amt=opacity * WHOLE) if opacity < 1 else None)
        blip.set(qn("r:embed"), self.part.get_or_add_image_part(data)[1])
        return [blip, tag("a:stretch", tag("a:fillRect"))]


def tag(kind: str, /, *children: Element | None, **attributes: str | float | None) -> Element:
    element = etree.Element(qn(kind))
    element.extend(child for child in children if child is not None)
    for name, value in attributes.items():
        if value is not None:
            element.set(name, legal(value) if isinstance(value, str) else str(round(value)))
    return element


def turn(radians: float) -> int:
    return round(math.degrees(radians) * PER_DEGREE) % (360 * PER_DEGREE)


def placement(box: Box, matrix: Matrix) -> Element:
    """`matrix` must keep right angles."""
    (x, y), a, b, c, d = matrix.point(*box.center), *matrix[:4]
    width, height = box.width * math.hypot(a, b), box.height * math.hypot(c, d)
    corner, size = tag("a:off", x=x - width / 2, y=y - height / 2), tag("a:ext", cx=width, cy=height)
    return tag("a:xfrm", corner, size, rot=turn(math.atan2(b, a)) or None, flipV=1 if a * d < b * c else None)


def preset(name: str, adjustment: float | None = None) -> Element:
    guide = None if adjustment is None else tag("a:gd", name="adj", fmla=f"val {round(adjustment * WHOLE)}")
    return tag("a:prstGeom", tag("a:avLst", guide), prst=name)


def color_of(color: Color, opacity: float = 1) -> Element:
    alpha = color.alpha * opacity
    return tag("a:srgbClr", tag("a:alpha", val=alpha * WHOLE) if alpha < 1 else None, val=color.hex[1:7].upper())


def own_fill(paint: Paint | None, box: Box, opacity: float = 1) -> Element | None:
    """None for a paint that PowerPoint does not have."""
    if paint is None or isinstance(paint, Color):
        return tag("a:solidFill", color_of(paint, opacity)) if paint else tag("a:noFill")
    if not (isinstance(paint, Gradient) and (ray := ray_of(paint, box))):
        return None
    if paint.kind == "linear":  # PowerPoint's runs from corner to corner
        reached = [share_along(ray, corner) for corner in box.corners]
        angle = math.atan2(ray.end[1] - ray.start[1], ray.end[0] - ray.start[0])
        first, last, form = min(reached), max(reached), tag("a:lin", ang=turn(angle), scaled=0)
    elif math.dist(ray.start, box.center) < 0.5:
        middle = tag("a:fillToRect", **dict.fromkeys("ltrb", WHOLE / 2))
        first, last, form = (
            0,
            math.hypot(box.width, box.height) / 2 / math.dist(*ray),
            tag("a:path", middle, path="circle"),
        )
    else:
        return None
    stops = [
        tag("a:gs", color_of(color, opacity), pos=at * WHOLE) for at, color in stops_between(paint.stops, first, last)
    ]
    return tag("a:gradFill", tag("a:gsLst", *stops), form, rotWithShape=1)


def share_along(ray: Ray, point: tuple[float, float]) -> float:
    return ((complex(*point) - complex(*ray.start)) / (complex(*ray.end) - complex(*ray.start))).real


def stops_between(stops: tuple[Stop, ...], first: float, last: float) -> list[Stop]:
    solid = [Stop(at, Color(red=c.red, green=c.green, blue=c.blue)) for at, c in stops]
    at = np.array([first + 1e-6, last - 1e-6])
    colors, alphas = np.round(255 * ramp(solid, at)).astype(int).tolist(), ramp(stops, at)[:, 3].round(3).tolist()
    start, end = (
        Color(red=r, green=g, blue=b, alpha=alpha) for (r, g, b, _), alpha in zip(colors, alphas, strict=True)
    )
    inner = [Stop((at - first) / (last - first), color) for at, color in stops if first + 1e-4 < at < last - 1e-4]
    return [Stop(0, start), *inner, Stop(1, end)]


def fill_of(slide: Slide, name: str, paint: Paint | None, box: Box, zoom: float = 1, opacity: float = 1) -> Element:
    """Any other paint is a picture, which the shape is still cut out of."""
    if (fill := own_fill(paint, box, opacity)) is not None or paint is None:
        return fill
    slide.rasterised.append(f"fill of {name!r}")
    scale = min(slide.scale * zoom, LARGEST_FILL / max(box.width, box.height, 1))
    return tag("a:blipFill", *slide.blip(paint_picture(paint, box, box, scale, opacity)), rotWithShape=1)


def line_of(stroke: Stroke | None, box: Box, zoom: float, opacity: float = 1) -> Element:
    if not stroke or stroke.width <= 0:
        return tag("a:ln", tag("a:noFill"))
    lengths = [length / stroke.width * WHOLE for length in stroke.dash * (1 + len(stroke.dash) % 2)]
    cap = WHOLE * (stroke.cap != "butt")  # PowerPoint counts a dash's caps in its length
    dashes = [
        tag("a:ds", d=max(1, dash + cap), sp=max(0, gap - cap))
        for dash, gap in zip(lengths[::2], lengths[1::2], strict=True)
    ]
    join = tag(f"a:{stroke.join}", lim=stroke.miter_limit * WHOLE if stroke.join == "miter" else None)
    parts = own_fill(stroke.paint, box, opacity), tag("a:custDash", *dashes) if any(lengths) else None, join
    return tag("a:ln", *parts, w=min(stroke.width * zoom, WIDEST_LINE), cap=CAPS[stroke.cap])


def shadow_of(effects: tuple[Effect, ...], zoom: float) -> Element:
    """The effects that are left to PowerPoint are one plain drop shadow or none."""
    shadows = (
        tag(
            "a:outerShdw",
            color_of(shadow.color, shadow.opacity),
            blurRad=2 * shadow.blur * zoom,
            dist=math.hypot(shadow.dx, shadow.dy) * zoom,
            dir=turn(math.atan2(shadow.dy, shadow.dx)),
            rotWithShape=0,
        )
        for shadow in effects
        if isinstance(shadow, DropShadow)
    )
    return tag("a:effectLst", *shadows)


def shape_element(
    label: Element, *looks: Element, body: Element | None = None, holder: Holder | None = None
) -> Element:
    if holder:
        kind = tag("p:cNvSpPr", tag("a:spLocks", noGrp=1))
        use = tag("p:nvPr", tag("p:ph", type=holder.kind, idx=holder.number or None))
    else:
        kind, use = tag("p:cNvSpPr", txBox=None if body is None else 1), tag("p:nvPr")
    return tag("p:sp", tag("p:nvSpPr", label, kind, use), tag("p:spPr", *looks), body)


def graphic_frame(label: Element, box: Box, matrix: Matrix, kind: str, content: Element) -> Element:
    about = tag("p:nvGraphicFramePr", label, tag("p:cNvGraphicFramePr"), tag("p:nvPr"))
    data = tag("a:graphicData", content, uri=f"http://schemas.openxmlformats.org/drawingml/2006/{kind}")
    return tag("p:graphicFrame", about, tag("p:xfrm", *placement(box, matrix)), tag("a:graphic", data))
