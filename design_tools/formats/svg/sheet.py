"""The SVG file being written: its elements, ids, definitions and embedded pictures."""

import base64
import io
import re
from collections import Counter
from collections.abc import Hashable

from lxml import etree
from PIL import Image as Pillow

from design_tools.document.geometry import Box
from design_tools.formats.exporting import legal
from design_tools.formats.job import Export
from design_tools.formats.svg.source import SVG, Element
from design_tools.formats.svg.values import written
from design_tools.layout.placed import PlacedPage
from design_tools.text.face import Face

XLINK = "http://www.w3.org/1999/xlink"
XML = "{http://www.w3.org/XML/1998/namespace}"
Attributes = dict[str, str | float | None]


def node(tag: str, *children: Element, **attributes: str | float | None) -> Element:
    element = etree.Element(f"{{{SVG}}}{tag}")
    element.extend(children)
    return given(element, attributes)


def given(element: Element, attributes: Attributes) -> Element:
    """Underscores in names are hyphens, and None leaves an attribute out."""
    for name, value in attributes.items():
        if value is not None:
            element.set(name.replace("_", "-"), legal(value) if isinstance(value, str) else written(value))
    return element


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class Sheet:
    def __init__(self, job: Export, page: PlacedPage) -> None:
        self.job, self.page, self.scale = job, page, job.picture_scale(page.page)
        self.defs = node("defs")
        self.characters: dict[Face, set[str]] = {}  # what each embedded font must hold
        self.rasterised: list[str] = []
        self.outlined: list[str] = []
        self.ids: set[str] = set()
        self.counts = Counter[str]()
        self.shared: dict[Hashable, str] = {}

    def new_id(self, name: str) -> str:
        stem = re.sub(r"[^\w.-]+", "-", name).strip("-")
        wanted = stem = stem if re.match(r"[^\W\d]", stem) else f"layer-{stem}"
        while wanted in self.ids:
            self.counts[stem] += 1
            wanted = f"{stem}-{self.counts[stem] + 1}"
        self.ids.add(wanted)
        return wanted

    def define(self, element: Element) -> str:
        """A reference to a gradient, clip, mask or filter. Like ones are written once."""
        if (key := etree.tostring(element)) not in self.shared:
            kind = etree.QName(element).localname
            self.shared[key] = self.new_id(f"{kind}-{len(self.shared) + 1}")
            self.defs.append(given(element, {"id": self.shared[key]}))
        return f"url(#{self.shared[key]})"

    def picture(self, image: Pillow.Image, box: Box, is_photo: bool = False) -> Element:
        kind = "jpeg" if is_photo and image.mode == "RGB" else "png"
        options = {"quality": self.job.quality, "subsampling": 0} if kind == "jpeg" else {"compress_level": 3}
        image.save(data := io.BytesIO(), kind, **options)
        element = node("image", **box._asdict(), preserveAspectRatio="none")
        element.set(f"{{{XLINK}}}href", data_url(f"image/{kind}", data.getvalue()))
        return element
