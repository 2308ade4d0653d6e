"""Linked pictures. Afterwards every `href` is an element of the file or embedded bytes, and never a path."""

import base64
import binascii
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from lxml import etree

from design_tools.errors import DesignError
from design_tools.formats.raster_import import import_picture
from design_tools.formats.svg.cascade import apply_styles
from design_tools.formats.svg.source import MAX_BYTES, SVG, Element, by_id, parse, refuse_bombs
from design_tools.limits import within
from design_tools.storage.assets import read_asset
from design_tools.storage.workspace import Workspace

MAX_INNER_FILES = 200
SVG_DATA = "data:image/svg+xml;base64,"


@dataclass
class Loader:
    workspace: Workspace
    notes: list[str] = field(default_factory=list)
    embedded_bytes: int = 0
    inner_files: int = 0

    def load(self, data: bytes, name: str, folder: Path | None, depth: int = 0) -> Element:
        """A self-contained tree. As in a browser, an SVG used as a picture (no `folder`) cannot link to files."""
        root = parse(data, name)
        apply_styles(root, self.notes)
        return self.linked(root, folder, depth)

    def linked(self, root: Element, folder: Path | None, depth: int = 0) -> Element:
        ids = by_id(root)
        for element in root.xpath("//*[@href]"):
            link = element.attrib.pop("href").strip()
            if link.startswith("#") and link[1:] in ids and element.tag != "image":
                element.set("href", link)
            elif element.tag in ("image", "feImage") and not link.startswith("#"):
                self.embed(element, link, folder, depth)
            elif element.tag == "a":
                element.set("data-href", link)  # never followed here
            else:
                self.notes.append(f"<{element.tag}> refers to {link[:60]!r}, which is not in the file")
        refuse_bombs(root, ids)
        return root

    def embed(self, element: Element, link: str, folder: Path | None, depth: int) -> None:
        within(self.embedded_bytes, 3 * MAX_BYTES, "bytes of linked pictures")
        within(self.inner_files, MAX_INNER_FILES, "SVG files inside the SVG")
        try:
            data = self.fetch(link, folder)
            self.embedded_bytes += len(data)
            if is_svg := data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"<", b"\x1f\x8b")):
                self.inner_files += 1
                within(depth + 1, 3, "levels of SVG inside SVG")
                data = as_markup(self.load(data, "it", None, depth + 1)).encode()
                self.embedded_bytes += len(data)
            else:  # checked and stripped of its location before resvg can meet it
                data = read_asset(import_picture(data, "it").asset)
        except DesignError as error:
            self.leave_out(element, link, error)
        else:
            element.set("href", (SVG_DATA if is_svg else "data:;base64,") + base64.b64encode(data).decode())

    def leave_out(self, element: Element, link: str, error: DesignError) -> None:
        self.notes.append(f"the picture {link[:60]!r} is left out: {error}")

    def fetch(self, link: str, folder: Path | None) -> bytes:
        if link.startswith("data:"):
            return embedded(link)
        if folder is None:
            raise DesignError("an SVG used as a picture cannot link to files")
        try:
            source = self.workspace.find(link if "://" in link else folder / unquote(link))
            if not source.is_file():
                raise DesignError(f"there is no file {source}")
        except OSError as error:
            raise DesignError(str(error.strerror)) from None
        within(source.stat().st_size, MAX_BYTES, "bytes in it")
        return self.workspace.existing(source).read_bytes()


def embedded(link: str) -> bytes:
    """The bytes of a `data:` URL."""
    kind, _, payload = link.partition(",")
    data = unquote_to_bytes(payload)
    try:
        return base64.b64decode(data + b"==") if kind.rstrip().endswith("base64") else data
    except binascii.Error:
        raise DesignError("its data is cut short") from None


def as_markup(root: Element) -> str:
    root.attrib.pop("xmlns", None)
    for element in root.xpath("//*[@space]"):
        element.set("{http://www.w3.org/XML/1998/namespace}space", element.attrib.pop("space"))
    markup: str = etree.tostring(root, encoding="unicode")
    return markup.replace("<svg", f'<svg xmlns="{SVG}"', 1)
