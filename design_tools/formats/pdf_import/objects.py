"""Paths, pictures and clips as layers, on the hope that they are as plain as pdfium describes them."""

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import skia

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Image, Layer, Shape
from design_tools.document.paint import Picture, Stroke
from design_tools.errors import DesignError
from design_tools.formats.pdf_import.sheet import Handle, Sheet, address, box_of, floats, matrix_of, members
from design_tools.formats.raster_import import import_picture, store_picture
from design_tools.formats.rebuilding.shapes import drawn_picture, drawn_shape
from design_tools.limits import MAX_PIXELS, within
from design_tools.vector.outlines import transformed

CAPS: tuple[Literal["butt", "round", "square"], ...] = ("butt", "round", "square")
JOINS: tuple[Literal["miter", "round", "bevel"], ...] = ("miter", "round", "bevel")
HAIRLINE = 0.5


@dataclass(frozen=True, eq=False)
class Enclosure:
    """A form or a clip that objects lie in. Equal clips are one object."""

    clip: skia.Path | None = None
    opacity: float = 1


@dataclass
class Part:
    """Objects that become one layer."""

    handles: list[Handle]
    forms: list[Handle]  # around them
    enclosures: tuple[Enclosure, ...]  # outermost first
    matrix: Matrix  # the first object's space to the page
    bounds: Box
    layer: Layer | None = None
    is_flat: bool = False  # its pixels already show its forms' opacity

    @property
    def kind(self) -> int:
        return int(raw.FPDFPageObj_GetType(self.handles[0]))


def parts_of(sheet: Sheet) -> Iterator[Part]:
    clips: dict[bytes, Enclosure] = {}

    def visit(
        handles: list[Handle], space: Matrix, forms: list[Handle], around: tuple[Enclosure, ...]
    ) -> Iterator[Part]:
        for handle in handles:
            paths = (transformed(path, space) for path in clips_of(handle))
            cutting = (path for path in paths if not covers(path, sheet.area))
            inner = (*around, *(clips.setdefault(bytes(path.serialize()), Enclosure(path)) for path in cutting))
            matrix = space @ matrix_of(handle)
            if raw.FPDFPageObj_GetType(handle) == raw.FPDF_PAGEOBJ_FORM:
                form = Enclosure(opacity=color_of(raw.FPDFPageObj_GetFillColor, handle, 255).alpha)
                yield from visit(members(handle), matrix, [*forms, handle], (*inner, form))
            elif matrix.scale > 1e-9 and all(map(math.isfinite, matrix)):
                bounds = space.box(box_of(*floats(raw.FPDFPageObj_GetBounds, 4, handle)))
                yield Part([handle], forms, tuple(dict.fromkeys(inner)), matrix, bounds)

    return visit(sheet.objects, sheet.matrix, [], ())


def covers(path: skia.Path, area: Box) -> bool:
    return bool(path.isRect() and path.getBounds().contains(skia.Rect.MakeXYWH(*area.grown(-0.5))))


def traced(segments: Iterator[Handle]) -> skia.Path:
    path, controls = skia.Path(), list[float]()
    for segment in segments:
        point, kind = floats(raw.FPDFPathSegment_GetPoint, 2, segment), raw.FPDFPathSegment_GetType(segment)
        if kind != raw.FPDF_SEGMENT_BEZIERTO:
            (path.moveTo if kind == raw.FPDF_SEGMENT_MOVETO else path.lineTo)(*point)
        elif len(controls := controls + point) == 6:
            path.cubicTo(*controls)
            controls = []
        if raw.FPDFPathSegment_GetClose(segment):
            path.close()
    return path


def clips_of(handle: Handle) -> Iterator[skia.Path]:
    clip = raw.FPDFPageObj_GetClipPath(handle)
    for at in range(raw.FPDFClipPath_CountPaths(clip) if address(clip) else 0):
        steps = range(raw.FPDFClipPath_CountPathSegments(clip, at))
        yield traced(raw.FPDFClipPath_GetPathSegment(clip, at, step) for step in steps)


def color_of(getter: Callable[..., int], handle: Handle, unknown_alpha: int = 0) -> Color:
    red, green, blue, alpha = map(int, floats(getter, 4, handle))
    return Color(red=red, green=green, blue=blue, alpha=round((alpha or unknown_alpha) / 255, 3))


def stroke_of(handle: Handle, zoom: float) -> Stroke:
    dash = (ctypes.c_float * max(0, min(100, raw.FPDFPageObj_GetDashCount(handle))))()
    raw.FPDFPageObj_GetDashArray(handle, dash, len(dash))
    return Stroke(
        paint=color_of(raw.FPDFPageObj_GetStrokeColor, handle),
        width=abs(floats(raw.FPDFPageObj_GetStrokeWidth, 1, handle)[0]) or HAIRLINE / zoom,
        cap=CAPS[raw.FPDFPageObj_GetLineCap(handle) % 3],
        join=JOINS[raw.FPDFPageObj_GetLineJoin(handle) % 3],
        miter_limit=10,
        dash=tuple(map(abs, dash)),
        dash_offset=floats(raw.FPDFPageObj_GetDashPhase, 1, handle)[0],
    )


def shape_of(part: Part) -> Shape | None:
    handle = part.handles[0]
    path = traced(raw.FPDFPath_GetPathSegment(handle, at) for at in range(raw.FPDFPath_CountSegments(handle)))
    rule, is_stroked = floats(raw.FPDFPath_GetDrawMode, 2, handle)
    if rule == raw.FPDF_FILLMODE_ALTERNATE:
        path.setFillType(skia.PathFillType.kEvenOdd)
    fill = color_of(raw.FPDFPageObj_GetFillColor, handle) if rule else None
    stroke = stroke_of(handle, part.matrix.scale) if is_stroked else None
    is_box = path.isRect() and (not stroke or (path.isLastContourClosed() and not stroke.dash))
    return drawn_shape(path, part.matrix, fill, stroke, "rectangle" if is_box else None) if path.isFinite() else None


def image_of(part: Part, sheet: Sheet) -> Image | None:
    handle = part.handles[0]
    width, height = floats(raw.FPDFImageObj_GetImagePixelSize, 2, handle)
    within(width * height, MAX_PIXELS, "pixels in a picture of the PDF")
    sheet.spend(int(width * height))
    own = matrix_of(handle)
    raw.FPDFPageObj_SetMatrix(handle, raw.FS_MATRIX(width, 0, 0, height, 0, 0))  # pdfium draws it as large as it lies
    bitmap = raw.FPDFImageObj_GetRenderedBitmap(sheet.page.pdf, sheet.page, handle)
    raw.FPDFPageObj_SetMatrix(handle, raw.FS_MATRIX(*own))
    if not bitmap:
        return None
    pixels = pdfium.PdfBitmap.from_raw(bitmap).to_pil()
    is_opaque = pixels.mode != "RGBA" or pixels.getextrema()[3][0] == 255
    picture = (is_opaque and original_jpeg(handle, sheet)) or store_picture(
        pixels.convert("RGB" if is_opaque else "RGBA")
    )
    return drawn_picture(picture, Box(0, 0, 1, 1), part.matrix @ Matrix(1, 0, 0, -1, 0, 1))


def original_jpeg(handle: Handle, sheet: Sheet) -> Picture | None:
    image = pdfium.PdfObject(handle, page=sheet.page)
    if image.get_filters() != ["DCTDecode"] or image.get_metadata().colorspace != raw.FPDF_COLORSPACE_DEVICERGB:
        return None
    try:
        return import_picture(bytes(image.get_data()))
    except DesignError:
        return None
