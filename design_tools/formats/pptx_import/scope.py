"""What a slide's shapes are read against: its layout, master and theme."""

from dataclasses import dataclass, field
from functools import cached_property

from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.paint import Picture
from design_tools.document.units import CSS_DPI
from design_tools.formats.pptx.terms import PER_INCH, USUAL_MAP
from design_tools.formats.pptx_import.parts import Element, Part, first, link_id

PIXEL = PER_INCH / CSS_DPI
MASTER_KINDS = {"ctrTitle": "title", "title": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}


@dataclass
class Source:
    """What all the slides share."""

    presentation: Part
    blank: Document  # with the swatches, to measure text against
    pictures: dict[tuple[str, tuple[Color, ...]], Picture] = field(default_factory=dict)
    losses: dict[str, list[str]] = field(default_factory=dict)  # what was not kept, and where
    layers: int = 0


@dataclass
class Scope:
    source: Source
    part: Part  # whose links the shapes use
    sheets: tuple[Part, ...]  # the slide, its layout and its master, or the last of those
    name: str
    number: int | None = None  # None on a layout
    shape: str = ""  # the name of the one being read

    def lose(self, what: str) -> None:
        places = self.source.losses.setdefault(what, [])
        if (place := f"{self.name}/{self.shape}".rstrip("/")) not in places[-1:]:
            places.append(place)

    def address(self, holder: Element | None) -> str:
        click = first([holder], "hlinkClick")
        if click is None:
            return ""
        if not (address := self.part.package.owner(click).addresses.get(link_id(click), "")):
            self.lose("a link to a slide, a file or an action is left out")
        return address

    @cached_property
    def theme(self) -> Element | None:
        part = self.sheets[-1].related("theme")
        return part.root.find("themeElements") if part else None

    @cached_property
    def color_map(self) -> dict[str, str]:
        mapping = first((sheet.root for sheet in self.sheets), "clrMapOvr/overrideClrMapping", "clrMap")
        return USUAL_MAP if mapping is None else dict(mapping.attrib)

    def theme_font(self, kind: str) -> str:
        font = first([self.theme], f"fontScheme/{kind}Font/latin")
        return (font is not None and font.get("typeface")) or "Arial"

    def theme_style(self, reference: Element | None, kind: str) -> Element | None:
        """The fill, line or effects that a shape names by number. From 1001, they are backgrounds."""
        at = 0 if reference is None else int(reference.get("idx", 0))
        styles = first([self.theme], f"fmtScheme/{'bgFill' if at > 1000 else kind}StyleLst")
        return styles[at % 1000 - 1] if styles is not None and 0 < at % 1000 <= len(styles) else None

    def lineage(self, shape: Element) -> list[Element]:
        """A shape, then the placeholders that it inherits from: the layout's by number, and the master's by kind."""
        line = [shape]
        for sheet in self.sheets[1:] if mark_of(shape) is not None else ():
            marks = [(mark, one) for one in sheet.root.iterfind("cSld/spTree/sp") if (mark := mark_of(one)) is not None]
            own, kind = mark_of(shape), MASTER_KINDS.get(kind_of(line), "body")
            alike = [(mark, one) for mark, one in marks if MASTER_KINDS.get(mark.get("type"), "body") == kind]
            numbered = [pair for pair in marks if own is not None and pair[0].get("idx", "0") == own.get("idx", "0")]
            best = (
                alike if sheet is self.sheets[-1] else [pair for pair in numbered if pair in alike] or alike or numbered
            )
            line += [one for _, one in best[:1]]
        return line


def mark_of(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def kind_of(lineage: list[Element]) -> str:
    """Of a placeholder; empty for any other shape."""
    marks = [mark for mark in map(mark_of, lineage[:2]) if mark is not None]
    return next((mark.get("type") for mark in marks if mark.get("type")), "obj" if marks else "")
