"""The parts of a deck, as XML without namespaces, so that strict and transitional files read alike."""

import io
import posixpath
import zipfile
from collections.abc import Iterable
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from lxml import etree

from design_tools.errors import DesignError
from design_tools.formats.archives import refuse_zip_bomb
from design_tools.formats.pptx.terms import LINK_SCHEMES
from design_tools.limits import MAX_FILE_BYTES, within

Element = Any
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
ALLOWANCE, MOST_MARKUP, LARGEST_NUMBER = 20_000_000, 60_000_000, 1e11


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        if data.startswith(COMPOUND_FILE):
            raise DesignError(f"{name} has a password or is an old .ppt; save it as .pptx with no password")
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.entries = {entry.filename.lower(): entry for entry in self.archive.infolist()}
        refuse_zip_bomb(self.archive, name, ALLOWANCE, 2 * MAX_FILE_BYTES)
        self.markup, self.parts = 0, dict[str, Part]()
        self.paths: dict[Element, str] = {}  # by root

    def part(self, path: str) -> "Part":
        return self.parts.setdefault(path, Part(self, path))

    def owner(self, element: Element) -> "Part":
        """An inherited picture is linked from the layout or the theme that names it."""
        return self.part(self.paths[element.getroottree().getroot()])

    def parsed(self, path: str) -> Element:
        entry = self.entries[path]
        self.markup += entry.file_size
        within(self.markup, MOST_MARKUP, "bytes of XML in the deck")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self.archive.read(entry), parser)
        etree.strip_elements(root, etree.Entity, with_tail=False)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        for choice in list(root.iter("AlternateContent")):  # the fallback is for readers such as this
            parent, plain = choice.getparent(), choice.find("Fallback")
            at = parent.index(choice)
            parent[at : at + 1] = list(choice[0] if plain is None or not len(plain) else plain)
        self.paths[root] = path
        return root


class Part:
    def __init__(self, package: Package, path: str) -> None:
        self.package, self.path = package, path

    @cached_property
    def root(self) -> Element:
        return self.package.parsed(self.path)

    @property
    def data(self) -> bytes:
        return self.package.archive.read(self.package.entries[self.path])

    @cached_property
    def relationships(self) -> list[Element]:
        folder, name = posixpath.split(self.path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return list(self.package.parsed(listing)) if listing in self.package.entries else []

    @cached_property
    def addresses(self) -> dict[str, str]:
        targets = {link.get("Id"): link.get("Target", "") for link in self.relationships}
        return {key: target for key, target in targets.items() if target.lower().startswith(LINK_SCHEMES)}

    @cached_property
    def links(self) -> dict[str, tuple[str, "Part"]]:
        """By id, the kind and target of each link that stays inside the file."""
        folder, links = posixpath.dirname(self.path), {}
        for link in self.relationships:
            target = (
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/").lower()
            )
            if link.get("TargetMode") != "External" and target in self.package.entries:
                links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], self.package.part(target)
        return links

    def related(self, kind: str) -> "Part | None":
        return next((part for own, part in self.links.values() if own == kind), None)

    def linked(self, element: Element | None, attribute: str = "id") -> "Part | None":
        key = link_id(element, attribute)
        return self.links[key][1] if key in self.links else None


def link_id(element: Element | None, attribute: str = "id") -> str:
    names = {} if element is None else element.attrib
    return next((value for name, value in names.items() if name.endswith(f"}}{attribute}")), "")


def first(elements: Iterable[Element | None], *paths: str) -> Element | None:
    """From the nearest of a line of ancestors that has any of these."""
    found = (element.find(path) for element in elements if element is not None for path in paths)
    return next((one for one in found if one is not None), None)


def setting(elements: Iterable[Element | None], name: str, default: str = "") -> str:
    return next((one.get(name) for one in elements if one is not None and name in one.attrib), default)


def number(elements: Iterable[Element | None], name: str, default: float = 0) -> float:
    """A percentage is in thousandths, however it was written."""
    if not (text := setting(elements, name)):
        return default
    value = float(text[:-1]) * 1000 if text.endswith("%") else float(text)
    if not abs(value) < LARGEST_NUMBER:
        raise ValueError(f"{name} is {text[:20]}")
    return value


def is_on(elements: Iterable[Element | None], name: str, default: bool = False) -> bool:
    return setting(elements, name, str(int(default))) in ("1", "true", "on")
