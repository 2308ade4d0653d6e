"""QR codes and barcodes as vector layers. Their parts are sized in shares of the frame, so it can be resized."""

import json
import re
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace

from design_tools.content.look import UNSNAPPED
from design_tools.document.color import BLACK
from design_tools.document.geometry import Box, Outline
from design_tools.document.layers import Frame, Layer, Shape, Text, descendants
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.document.units import Percent
from design_tools.errors import DesignError
from design_tools.limits import within

BarcodeFormat = Literal["ean13", "ean8", "upca", "isbn", "itf14", "code128", "code39", "datamatrix", "pdf417"]
Modules = npt.NDArray[np.bool_]
SYMBOLOGIES = {
    "qr": "QRCode", "ean13": "EAN13", "ean8": "EAN8", "upca": "UPCA", "isbn": "ISBN", "itf14": "ITF",
    "code128": "Code128", "code39": "Code39", "datamatrix": "DataMatrix", "pdf417": "PDF417",
}  # fmt: skip
DIGITS = {"ean13": 13, "ean8": 8, "upca": 12, "isbn": 13, "itf14": 14}  # with the check digit
QUIET_ZONES = {"qr": 4, "datamatrix": 2, "pdf417": 2}  # in modules, on every side; bars have BAR_QUIET at each end
BAR_QUIET, CAPTION_BAND = 11, 11
# Where a retail code's digits go: how many, the first module and the modules that they span.
DIGIT_GROUPS = {
    13: ((1, -9, 7), (6, 4, 41), (6, 50, 41)),
    12: ((1, -9, 7), (5, 11, 34), (5, 50, 34), (1, 97, 7)),
    8: ((4, 4, 27), (4, 36, 27)),
}
MERGE_FIELD = re.compile(r"\{\{.+?\}\}")


def with_check_digit(data: str, symbology: str) -> str:
    digits, count = re.sub(r"[\s-]", "", data), DIGITS[symbology]
    if not re.fullmatch(f"[0-9]{{{count - 1},{count}}}", digits):
        raise DesignError(f"{symbology} takes {count - 1} digits, or {count} with the check digit, not {data[:30]!r}")
    body = digits[: count - 1]
    whole = body + str(-sum(int(digit) * (1 if n % 2 else 3) for n, digit in enumerate(reversed(body))) % 10)
    if digits not in (body, whole):
        raise DesignError(f"the check digit of {digits} should be {whole[-1]}; check the number")
    return whole


def encoded(data: str, symbology: str, correction: str) -> Modules:
    import zxingcpp

    within(len(data), 7_089, "characters for a code")
    if symbology == "code39" and not re.fullmatch(r"[0-9A-Z .$/+%-]+", data):
        raise DesignError("code39 holds only capitals, digits and . $ / + % -; use code128")
    options = {"ec_level": correction} if symbology == "qr" else {}
    try:
        code = zxingcpp.create_barcode(data, getattr(zxingcpp.BarcodeFormat, SYMBOLOGIES[symbology]), **options)
    except (ValueError, RuntimeError) as error:
        reason = re.sub(r"Error \d+: | \(retval.*", "", str(error))
        raise DesignError(f"cannot make a {symbology} code of {data[:30]!r}: {reason}") from None
    return np.array(zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)) < 128


def outline_of(modules: Modules, box: Box) -> Outline:
    """The dark modules as whole areas, so that no viewer shows hairlines between them.

    Along any row or column the corners pair off into edges, and the even-odd rule fills the loops that these make.
    """
    corners = np.diff(np.diff(np.pad(modules, 1), axis=0), axis=1)
    ys, xs = np.nonzero(corners)
    points = list(zip((xs - box.x).tolist(), (ys - box.y).tolist(), strict=True))
    by_column = np.lexsort((ys, xs))
    upright = dict(zip(by_column.tolist(), by_column.reshape(-1, 2)[:, ::-1].ravel().tolist(), strict=True))
    verbs, order = "", list[int]()
    for corner in range(0, len(points), 2):
        first = len(order)
        while corner in upright:
            order += corner, corner ^ 1
            del upright[corner]
            corner = upright.pop(corner ^ 1)
        verbs += f"M{'L' * (len(order) - first - 1)}Z" if len(order) > first else ""
    return Outline(
        verbs=verbs, points=tuple(points[n] for n in order), width=box.width, height=box.height, even_odd=True
    )


def symbol(recipe: dict[str, Any]) -> tuple[Modules, Box, list[tuple[str, Box]]]:
    """In modules: the dark parts, the box with its quiet zone, and the captions. A merge field gets a stand-in."""
    symbology, data = recipe.get("format", "qr"), recipe["data"]
    if not data:
        raise DesignError("a code needs some data")
    if is_stand_in := MERGE_FIELD.search(data) and symbology not in (*QUIET_ZONES, "code128"):
        data = "978".ljust(DIGITS.get(symbology, 9) - 1, "0")
    data = with_check_digit(data, symbology) if symbology in DIGITS else data
    modules = encoded(data, symbology, recipe.get("correction", "M"))
    tall, wide = modules.shape
    if symbology in QUIET_ZONES:
        return modules, Box(0, 0, wide, tall).grown(QUIET_ZONES[symbology]), []
    groups = DIGIT_GROUPS.get(DIGITS.get(symbology, 0))
    bars, captions = 69 if groups else max(40, wide // 4), []
    if is_stand_in:  # its caption must not pass for a real number
        groups, data = None, recipe["data"]
    guards = modules[-1] & bool(groups and recipe.get("caption"))
    modules = np.repeat([modules[0], guards], [bars, 5], axis=0)
    for count, first, span in (groups or [(len(data), 0, wide)]) if recipe.get("caption") else ():
        captions.append((data[:count], Box(first, bars + 0.5, span, CAPTION_BAND)))
        data = data[count:]
    return modules, Box(-BAR_QUIET, -4, wide + 2 * BAR_QUIET, bars + 6 + (CAPTION_BAND if captions else 2)), captions


def drawn(frame: Frame, ink: Shape, style: TextStyle) -> Frame:
    """The frame with the children that its recipe describes."""
    modules, box, captions = symbol(json.loads(frame.recipe))
    whole, centred = Percent(value=100), ParagraphStyle(align="center", line_height=1)
    children: list[Layer] = [replace(ink, form=outline_of(modules, box), width=whole, height=whole)]
    for number, (words, place) in enumerate(captions, 1):
        x, y, width, height = (
            Percent(value=100 * value / side)
            for value, side in zip(place.moved(-box.x, -box.y), (box.width, box.height) * 2, strict=True)
        )
        caption = Text(name=f"{frame.name} digits {number}", text=words, style=style, paragraph=centred, flow=UNSNAPPED)
        children.append(replace(caption, x=x, y=y, width=width, height=height, min_size=style.size / 4))
    return replace(frame, children=tuple(children))


def rebuilt(frame: Frame, data: str) -> Frame:
    """A QR code's or barcode's frame with new data, in its present size and colours."""
    inner = list(descendants(frame.children))
    ink = next((layer for layer in inner if isinstance(layer, Shape)), Shape(name=f"{frame.name} bars", fill=BLACK))
    style = next((layer.style for layer in inner if isinstance(layer, Text)), TextStyle(fill=ink.fill, size=12))
    return drawn(replace(frame, recipe=json.dumps(json.loads(frame.recipe) | {"data": data})), ink, style)
