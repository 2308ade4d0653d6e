"""Paths, masks, and the shape and fill layers that are made of them. A mask's box is in page space here."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import Color
from design_tools.document.geometry import Box
from design_tools.document.layers import Shape
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient, Paint, Stop, Stroke
from design_tools.formats.psd.descriptors import Settings
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_paints import fitted, paint_of
from design_tools.formats.psd.source import MASK, REAL_MASK, Entry, box_of
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.clips import outline_mask
from design_tools.render.surface import skia_rect
from design_tools.vector.booleans import Operation, combined
from design_tools.vector.outlines import shape_of, tight_box

FILLS = ("SoCo", "GdFl", "PtFl", "vscg")
OPERATIONS: dict[int, Operation] = {0: "exclude", 1: "unite", 2: "subtract", 3: "intersect"}
CONTINUES = -1  # a subpath that belongs to the one before it
INVERTED, DISABLED = 1, 4
WIDEST_FEATHER = 1_000
CORNERS = ("topLeft", "topRight", "bottomRight", "bottomLeft")


def vector_of(entry: Entry) -> Any:
    return entry.blocks.get("vsms", entry.blocks.get("vmsk"))


def traced(subpath: Any, page: Box) -> skia.Path:
    def at(point: tuple[float, float]) -> tuple[float, float]:
        return round(point[1] * page.width, 3), round(point[0] * page.height, 3)

    path, knots = skia.Path(), list(subpath)
    path.moveTo(*at(knots[0].anchor))
    for one, other in pairwise(knots + knots[: subpath.is_closed()]):
        if one.leaving == one.anchor and other.preceding == other.anchor:
            path.lineTo(*at(other.anchor))
        else:
            path.cubicTo(*at(one.leaving), *at(other.preceding), *at(other.anchor))
    if subpath.is_closed():
        path.close()
    return path


def path_of(vector: Any, page: Box) -> skia.Path:
    parts: list[tuple[Operation, skia.Path]] = []
    for subpath in (record for record in vector.path if hasattr(record, "operation") and len(record) > 1):
        if subpath.operation != CONTINUES or not parts:
            parts.append((OPERATIONS.get(subpath.operation, "unite"), skia.Path()))
            parts[-1][1].setFillType(
                skia.PathFillType.kWinding if subpath._unknown1 == 2 else skia.PathFillType.kEvenOdd
            )
        parts[-1][1].addPath(traced(subpath, page))
    everything = skia.Path.Rect(skia_rect(page))
    if not parts:
        return everything if any(getattr(record, "value", 0) for record in vector.path) else skia.Path()
    result = combined(everything, parts[0][1], "subtract") if parts[0][0] == "subtract" else parts[0][1]
    for operation, path in parts[1:]:
        result = combined(result, path, operation)
    return combined(everything, result, "subtract") if vector.flags & INVERTED else result


def softness(entry: Entry, kind: str) -> dict[str, Any]:
    """The feather and strength of the "user" or the "vector" mask."""
    given = getattr(entry.record.mask_data, "parameters", None)
    feather, density = (getattr(given, f"{kind}_mask_{name}", None) for name in ("feather", "density"))
    return {
        "feather": min(feather, WIDEST_FEATHER) if feather and feather > 0 else 0,
        "strength": 1 if density is None else density / 255,
    }


def vector_mask(job: Opening, entry: Entry) -> Iterator[Mask]:
    if vector := vector_of(entry):
        mask = replace(outline_mask(path_of(vector, job.page)), **softness(entry, "vector"))
        yield replace(mask, strength=0) if vector.flags & DISABLED else mask


def pixel_mask(entry: Entry) -> Iterator[Mask]:
    """Beside a vector mask, the first mask channel is Photoshop's own rendering of both."""
    data = entry.record.mask_data
    if data and REAL_MASK in entry.channels and data.real_flags:
        box = box_of(data.real_left, data.real_top, data.real_right, data.real_bottom)
        channel, flags, outside = REAL_MASK, data.real_flags, data.real_background_color
    elif data and not (data.flags.user_mask_from_render and vector_of(entry)):
        box = box_of(data.left, data.top, data.right, data.bottom)
        channel, flags, outside = MASK, data.flags, data.background_color
    else:
        return
    plane = entry.plane(channel, box)
    if outside == 255 and (plane is None or plane.min() == 255):
        return
    image, box = (
        (Pillow.new("L", (1, 1), outside), Box(0, 0, 1, 1)) if plane is None else (Pillow.fromarray(plane), box)
    )
    mask = Mask(source=store_picture(image), box=box, outside=outside / 255, **softness(entry, "user"))
    yield replace(mask, strength=0) if flags.mask_disabled else mask


def masks_of(job: Opening, entry: Entry) -> list[Mask]:
    is_outline = entry.blocks.keys() & FILLS and is_cut_by_path(entry)
    return [*pixel_mask(entry), *(() if is_outline else vector_mask(job, entry))]


def is_cut_by_path(entry: Entry) -> bool:
    """Its path can be a shape's outline, where a soft or faint one has to stay a mask."""
    vector = vector_of(entry)
    return bool(vector) and not vector.flags & DISABLED and softness(entry, "vector") == {"feather": 0, "strength": 1}


def shape_layer(job: Opening, entry: Entry) -> Shape:
    path = path_of(vector_of(entry), job.page) if is_cut_by_path(entry) else skia.Path.Rect(skia_rect(job.room))
    shape, box, style = plainest(shape_of(path), path, entry), tight_box(path), entry.settings("vstk")
    if not is_cut_by_path(entry):
        if vector_of(entry) and not vector_of(entry).flags & DISABLED:
            box = tight_box(path_of(vector_of(entry), job.page))
        elif (mask := next(pixel_mask(entry), None)) and mask.strength and not mask.outside:
            box = mask.box
    placed = job.placed(shape)
    if style.get("fillEnabled", True):
        shape = replace(shape, fill=fitted(paint_of(job, entry, entry.settings(*FILLS), box), placed))
    if style.get("strokeEnabled") and vector_of(entry):
        paint = fitted(paint_of(job, entry, style["strokeStyleContent"], box), placed)
        is_open = not all(record.is_closed() for record in vector_of(entry).path if hasattr(record, "operation"))
        shape = replace(shape, stroke=stroke_of(style, paint, is_open))
    return shape


def plainest(shape: Shape, path: skia.Path, entry: Entry) -> Shape:
    """A rectangle or an ellipse where the file says that it is one, so that its corners can still be changed."""
    origins = entry.settings("vogk").get("keyDescriptorList", [])
    if path.isRect():
        return replace(shape, form="rectangle")
    if len(origins) != 1 or origins[0].get("keyShapeInvalidated") or "keyOriginShapeBBox" not in origins[0]:
        return shape
    origin, turn = origins[0], origins[0].get("Trnf", {})
    box = box_of(*(origin["keyOriginShapeBBox"][side] for side in ("Left", "Top", "Rght", "Btom")))
    is_same = all(abs(a - b) < 0.05 for a, b in zip(box, tight_box(path), strict=True))
    if (
        not is_same
        or turn.get("xy")
        or turn.get("yx")
        or [r.operation for r in vector_of(entry).path if hasattr(r, "operation")] != [1]
    ):
        return shape
    if radii := origin.get("keyOriginRRectRadii"):
        a, b, c, d = (max(0, radii[corner]) for corner in CORNERS)
        return replace(shape, form="rectangle", radius=(a, b, c, d))
    return replace(shape, form="ellipse") if origin.get("keyOriginType") == 5 else shape


def faded(paint: Paint, opacity: float) -> Paint:
    if isinstance(paint, Gradient):
        return replace(paint, stops=tuple(Stop(at, replace(c, alpha=c.alpha * opacity)) for at, c in paint.stops))
    return replace(paint, alpha=paint.alpha * opacity) if isinstance(paint, Color) else paint


def stroke_of(style: Settings, paint: Paint, is_open: bool) -> Stroke:
    def word(key: str, ending: str = "") -> Any:
        return (
            style[f"strokeStyleLine{key}"]
            .removeprefix("strokeStyle")
            .removeprefix("Align")
            .removesuffix(ending)
            .lower()
        )

    zoom = style.get("strokeStyleResolution", 72) / 72 if style.get("strokeStyleLineWidthPoints") else 1
    width = max(0, style["strokeStyleLineWidth"] * zoom)
    return Stroke(
        paint=faded(paint, style.get("strokeStyleOpacity", 100) / 100),
        width=width,
        align="center" if is_open else word("Alignment"),
        cap=word("CapType", "Cap"),
        join=word("JoinType", "Join"),
        miter_limit=style.get("strokeStyleMiterLimit", 4),
        dash=tuple(max(0, length) * width for length in style.get("strokeStyleLineDashSet", [])),
        dash_offset=style.get("strokeStyleLineDashOffset", 0) * width,
    )
