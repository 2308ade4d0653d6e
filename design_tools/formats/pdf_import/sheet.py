"""One page as pdfium holds it: its space, and pictures of any chosen objects on it."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image as Pillow

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, rotation, scaling, translation
from design_tools.document.units import CSS_DPI, PER_INCH
from design_tools.errors import DesignError
from design_tools.formats.rebuilding.proof import Cutting, on_grid, resolution_for, trimmed
from design_tools.limits import MAX_LENGTH, within

Handle = Any  # pdfium's pointer to a page object
PIXELS_A_POINT = CSS_DPI / PER_INCH["pt"]
DEEPEST_FORM = 24


def floats(getter: Callable[..., int], count: int, *arguments: object) -> list[float]:
    """The numbers that one of pdfium's functions writes into its last arguments."""
    cells = [getter.argtypes[at - count]._type_() for at in range(count)]  # type: ignore[attr-defined]
    getter(*arguments, *map(ctypes.byref, cells))
    return [cell.value for cell in cells]


def address(handle: Handle) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def matrix_of(handle: Handle) -> Matrix:
    raw.FPDFPageObj_GetMatrix(handle, found := raw.FS_MATRIX(*IDENTITY))  # a shading has none
    return Matrix(found.a, found.b, found.c, found.d, found.e, found.f)


def box_of(left: float, bottom: float, right: float, top: float) -> Box:
    return Box(min(left, right), min(bottom, top), abs(right - left), abs(top - bottom))


def members(form: Handle) -> list[Handle]:
    if raw.FPDFPageObj_GetType(form) != raw.FPDF_PAGEOBJ_FORM:
        return []
    return [raw.FPDFFormObj_GetObject(form, at) for at in range(raw.FPDFFormObj_CountObjects(form))]


def with_members(handles: Sequence[Handle], depth: int = 0) -> Iterator[Handle]:
    within(depth, DEEPEST_FORM, "levels of nested forms")
    for handle in handles:
        yield handle
        if inside := members(handle):
            yield from with_members(inside, depth + 1)


class Sheet:
    def __init__(self, page: pdfium.PdfPage, spend: Callable[[int], None]) -> None:
        self.page, self.spend = page, spend
        self.objects = [raw.FPDFPage_GetObject(page, at) for at in range(raw.FPDFPage_CountObjects(page))]
        upright = scaling(PIXELS_A_POINT, PIXELS_A_POINT) @ rotation(page.get_rotation()) @ scaling(1, -1)
        upright = Matrix(*(round(value, 9) for value in upright))
        crop = upright.box(box_of(*page.get_bbox()))
        trim = upright.box(box_of(*page.get_trimbox())).overlap(crop)
        trim = trim if trim.area else crop
        if not min(trim.width, trim.height) >= 1:
            raise DesignError("a page of the PDF has no size")
        within(max(crop.width, crop.height), MAX_LENGTH, "pixels along a side of a page")
        self.matrix = translation(-trim.x, -trim.y) @ upright  # from PDF space to ours
        self.trim, self.crop = trim.moved(-trim.x, -trim.y), crop.moved(-trim.x, -trim.y)
        edge = self.matrix.box(box_of(*page.get_bleedbox())).overlap(self.crop)
        self.bleed = round(max(0, min(-edge.x, -edge.y, edge.right - trim.width, edge.bottom - trim.height)), 3)
        self.area = self.trim.grown(self.bleed)
        self.resolution = resolution_for(self.area.width, self.area.height)

    def show(self, handles: Sequence[Handle], is_shown: bool) -> None:
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, is_shown)

    def picture(self, area: Box, zoom: float, ground: Color | None = None, flags: int = 0) -> Pillow.Image:
        """Of the objects that are shown. `area` is on the grid of `zoom`."""
        width, height = round(area.width * zoom), round(area.height * zoom)
        self.spend(width * height)
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
        bitmap.fill_rect((*ground.rgb, 255) if ground else (0, 0, 0, 0), 0, 0, width, height)
        onto_bitmap = scaling(zoom, zoom) @ translation(self.crop.x - area.x, self.crop.y - area.y)
        matrix = raw.FS_MATRIX(*onto_bitmap @ scaling(PIXELS_A_POINT, PIXELS_A_POINT))
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self.page, matrix, raw.FS_RECTF(0, 0, width, height), flags)
        image: Pillow.Image = bitmap.to_pil().copy()
        return image

    def alone(self, handles: Sequence[Handle], area: Box, zoom: float, ground: Color | None = None) -> Pillow.Image:
        """Once every object has been hidden: a picture of just these."""
        self.show(handles, True)
        image = self.picture(area, zoom, ground)
        self.show(handles, False)
        return image

    def cutting(self, handles: Sequence[Handle], bounds: Box) -> Cutting | None:
        area = on_grid(bounds.grown(1).overlap(self.area), self.resolution)
        return trimmed(self.alone(handles, area, self.resolution), area)
