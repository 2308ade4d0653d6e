"""From bytes to a tree of plain SVG elements, refusing what would exhaust the machine."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from design_tools.errors import DesignError
from design_tools.limits import MAX_LAYERS, within

Element = Any  # lxml ships no types

SVG = "http://www.w3.org/2000/svg"
XHTML, MATHML = "{http://www.w3.org/1999/xhtml}", "{http://www.w3.org/1998/Math/MathML}"
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
PAGES = "*/inkscape:page | self::*[*[local-name()='namedview']]/svg:defs/svg:view"  # until Inkscape 1.4, and after
PAGE = "inkscape-page"  # what either is renamed, as a child of the root
MAX_BYTES = 100_000_000
MAX_ELEMENTS = 3 * MAX_LAYERS
MAX_DEPTH = 100
LAST_LINE = 65_535  # that libxml2 can note on an element
RENAMED = {
    "{http://www.w3.org/1999/xlink}href": "href",
    "{http://www.w3.org/XML/1998/namespace}space": "space",
    f"{{{INKSCAPE}}}label": "data-name",
    f"{{{INKSCAPE}}}bleed": "bleed",
    "{http://www.serif.com/}id": "data-name",
}
REFERENCE = re.compile(r"""url\(\s*['"]?#([^'")]{1,300}?)\s*['"]?\s*\)""")
VERTEX = re.compile(r"[A-Za-z]|[\d.]+[^\dA-Za-z.]+[\d.]+")
GRADIENTS = ("linearGradient", "radialGradient")


def parse(data: bytes, name: str) -> Element:
    """The root, without the namespaces of SVG and HTML, or other programs' own elements and attributes."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise DesignError(f"{name} is a damaged or truncated compressed file; ask for a new copy") from None
    within(len(data), MAX_BYTES, f"bytes of SVG in {name}")
    within(data.count(b"<"), 2 * MAX_ELEMENTS, f"tags in {name}")
    # huge_tree admits long embedded pictures; libxml2 still bounds how far entities may multiply the text.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise DesignError(f"{name} is not well-formed SVG, or is cut short: {error.msg[:160]}") from error
    if root.tag not in ("svg", f"{{{SVG}}}svg"):
        raise DesignError(f"{name} is not SVG: its outermost element is <{etree.QName(root).localname[:40]}>")
    within(sum(1 for _ in root.iter()), MAX_ELEMENTS, f"elements in {name}")
    plain = etree.Element("svg")
    copy_into(plain, root, 1)
    for page in root.xpath(PAGES, namespaces={"inkscape": INKSCAPE, "svg": SVG}):
        copy_into(etree.SubElement(plain, PAGE), page, 2)
    return plain


def copy_into(plain: Element, element: Element, depth: int, is_html: bool = False) -> None:
    within(depth, MAX_DEPTH, "levels of nesting")
    for key, value in element.items():
        if key in RENAMED and element.get(RENAMED[key]) is None:
            plain.set(RENAMED[key], value)
        elif "{" not in key and ":" not in key:
            plain.set(key, value)
    plain.text = element.text
    plain.sourceline = min(element.sourceline or 0, LAST_LINE)
    is_html = is_html or plain.tag == "foreignObject"
    for child in element.iterchildren(etree.Element):
        tag = child.tag.removeprefix(f"{{{SVG}}}")
        if is_html and tag.startswith((XHTML, MATHML)):
            tag = etree.QName(child).localname
        if ":" not in tag and "{" not in tag:
            copy_into(twin := etree.SubElement(plain, tag), child, depth + 1, is_html)
            twin.tail = child.tail


def by_id(root: Element) -> dict[str, Element]:
    """The first element to bear each id."""
    return {element.get("id"): element for element in reversed(root.xpath("//*[@id]"))}


def referred_to(element: Element, ids: dict[str, Element]) -> Iterator[Element]:
    for key, value in element.items():
        names = [value[1:]] if key == "href" and value.startswith("#") else REFERENCE.findall(value[:2000])
        yield from (ids[name] for name in names if name in ids)


def vertices_in(element: Element) -> int:
    """Roughly, and in all of its branch."""
    return max(1, sum(len(VERTEX.findall(data)) for data in element.xpath("descendant-or-self::*/@d | .//@points")))


def refuse_bombs(root: Element, ids: dict[str, Element]) -> None:
    """A few nested references can stand for billions of elements, so count before drawing."""
    sizes: dict[Element, tuple[int, int]] = {}

    def expanded(element: Element, depth: int) -> tuple[int, int]:
        within(depth, MAX_DEPTH, "levels of nesting and references")
        if element not in sizes:
            sizes[element] = 1, 1  # what a circular reference counts as
            parts = [*element, *(one for one in referred_to(element, ids) if one.tag not in GRADIENTS)]
            inner = [expanded(part, depth + 1) for part in parts]
            copies = vertices_in(element) if element.get("marker-mid", "none") != "none" else 1
            count = 1 + copies * sum(count for count, _ in inner)
            sizes[element] = count, 1 + max((deep for _, deep in inner), default=0)
            within(sizes[element][0], MAX_ELEMENTS, "elements once references are expanded")
            within(sizes[element][1], MAX_DEPTH, "levels of nesting and references")
        return sizes[element]

    expanded(root, 1)
