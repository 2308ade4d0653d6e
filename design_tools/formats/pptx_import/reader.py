"""A PowerPoint deck as a document: slides as pages, layouts as masters, and the theme as swatches and styles."""

import dataclasses
import zipfile
import zlib
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Layer, Text, descendants
from design_tools.document.styles import Style
from design_tools.errors import DesignError
from design_tools.formats.exporting import MOST_NAMED
from design_tools.formats.job import Imported
from design_tools.formats.pptx.terms import FONT_STYLES, SWATCHES
from design_tools.formats.pptx_import.paints import ground_of
from design_tools.formats.pptx_import.parts import Element, Package, Part, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import PIXEL, Scope, Source, kind_of, mark_of
from design_tools.formats.pptx_import.shapes import Space, layers_of
from design_tools.formats.pptx_import.text import scheme_color
from design_tools.formats.rebuilding.names import with_names
from design_tools.limits import MAX_LENGTH, within
from design_tools.storage.workspace import Workspace

MOST_SLIDES = 2_000
DAMAGE = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, LookupError, ValueError)
PROMPTED = ("title", "ctrTitle", "subTitle", "body", "obj")
UNKEPT = {"timing//spTgt": "animations", "transition/*": "transitions", "cSld//buBlip": "picture bullets"}
UNKEPT_OF_A_DECK = {"extLst//section": "sections", "embeddedFontLst/*": "embedded fonts"}


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    try:
        root = Package(data, path.name).part("")
        presentation = root.related("officeDocument")
        if not presentation or presentation.root.tag != "presentation":
            raise DesignError(f"{path.name} holds no presentation; save it from PowerPoint as .pptx")
        imported = Deck(presentation).read()
        imported.document = described(imported.document, root.related("core-properties"))
    except DesignError:
        raise
    except (*DAMAGE, TypeError, AttributeError, OverflowError) as error:
        raise DesignError(
            f"{path.name} is damaged or is not a PowerPoint file ({str(error)[:80]}); save it again as .pptx"
        ) from error
    return imported


def described(doc: Document, details: Part | None) -> Document:
    if not details:
        return doc
    title, author, subject = (details.root.findtext(name) or "" for name in ("title", "creator", "subject"))
    return replace(doc, title=title, author=author, subject=subject, language=details.root.findtext("language") or "")


def listed(part: Part, path: str) -> list[Part]:
    parts = [part.linked(entry) for entry in part.root.iterfind(path)]
    if None in parts:
        raise LookupError("a slide or a layout is missing")
    return [one for one in parts if one]


def parent_of(part: Part, kind: str) -> Part:
    if not (parent := part.related(kind)):
        raise LookupError(f"{part.path} has no {kind}")
    return parent


def shapes_on(sheet: Part) -> list[Element]:
    return list(sheet.root.iterfind("cSld/spTree/*"))


class Deck:
    def __init__(self, presentation: Part) -> None:
        size = presentation.root.find("sldSz")
        self.box = Box(
            0,
            0,
            *(round(number([size], side, usual) / PIXEL, 2) for side, usual in (("cx", 9_144_000), ("cy", 6_858_000))),
        )
        within(max(self.box), MAX_LENGTH, "pixels across a slide")
        if min(self.box.width, self.box.height) < 1:
            raise ValueError("its slides have no size")
        self.source, self.names = Source(presentation, Document()), set[str]()
        self.masters: dict[tuple[Part, bool], Page] = {}

    def read(self) -> Imported:
        presentation = self.source.presentation
        slides, masters = listed(presentation, "sldIdLst/sldId"), listed(presentation, "sldMasterIdLst/sldMasterId")
        within(len(slides), MOST_SLIDES, "slides")
        main = (
            parent_of(parent_of(slides[0], "slideLayout"), "slideMaster")
            if slides
            else parent_of(presentation, "slideMaster")
        )
        scope = Scope(self.source, main, (main,), "")
        self.source.blank = Document(
            swatches=tuple(replace(scheme_color(scope, slot), swatch=name) for slot, name in SWATCHES.items()),
            styles=tuple(Style(name=name, font=scope.theme_font(kind)) for kind, name in FONT_STYLES.items()),
            first_number=int(number([presentation.root], "firstSlideNum", 1)),
        )
        for layout in (one for master in masters for one in listed(master, "sldLayoutIdLst/sldLayoutId")):
            self.master_for(layout)
        pages = [self.page_of(slide, at) for at, slide in enumerate(slides, self.source.blank.first_number)]
        for master in list(self.masters.values())[: not pages]:  # a template starts with one empty slide
            pages.append(replace(self.sheet("slide 1"), master=master.id, background=master.background))
        if not pages:
            raise DesignError("the deck has no slides and no layouts")
        doc = replace(self.source.blank, pages=tuple(pages), masters=tuple(self.masters.values()))
        for what in (name for path, name in UNKEPT_OF_A_DECK.items() if presentation.root.find(path) is not None):
            self.source.losses[f"{what} are left out"] = ["the deck"]
        losses = sorted(self.source.losses.items(), key=lambda loss: "left out" not in loss[0])
        return Imported(doc, [f"{what}: {some_of(places)}" for what, places in losses])

    def sheet(self, name: str) -> Page:
        self.names.add(name := tree.unique_name(" ".join(name.replace("/", " ").split())[:60], self.names))
        return Page(name=name, width=self.box.width, height=self.box.height)

    def master_for(self, layout: Part, has_artwork: bool = True) -> Page:
        """A layout with its master's artwork. Its placeholders are hidden texts, which an export makes so again."""
        if (layout, has_artwork) not in self.masters:
            sheets = layout, parent_of(layout, "slideMaster")
            page = self.sheet(
                (setting([layout.root.find("cSld")], "name").strip() or "layout") + " bare" * (not has_artwork)
            )
            scope, layers = Scope(self.source, layout, sheets, page.name), list[Layer]()
            for sheet in reversed(sheets[: has_artwork * (1 + is_on([layout.root], "showMasterSp", True))]):
                artwork = (shape for shape in shapes_on(sheet) if mark_of(shape) is None)
                layers += layers_of(dataclasses.replace(scope, part=sheet), artwork, Space())
            prompts = layers_of(scope, (one for one in shapes_on(layout) if kind_of([one]) in PROMPTED), Space())
            texts = (one for one in descendants(tuple(prompts)) if isinstance(one, Text))
            layers += (replace(text, name=f"{text.role} placeholder", visible=False) for text in texts)
            self.masters[layout, has_artwork] = replace(
                page, children=with_names(tuple(layers)), background=ground_of(scope, self.box)
            )
        return self.masters[layout, has_artwork]

    def page_of(self, slide: Part, at: int) -> Page:
        layout, has_artwork = parent_of(slide, "slideLayout"), is_on([slide.root], "showMasterSp", True)
        master = self.master_for(layout, has_artwork)
        page = self.sheet(setting([slide.root.find("cSld")], "name").strip() or f"slide {at}")
        scope = Scope(self.source, slide, (slide, layout, parent_of(layout, "slideMaster")), page.name, at)
        for what in [name for path, name in UNKEPT.items() if slide.root.find(path) is not None] + ["comments"] * bool(
            slide.related("comments")
        ):
            scope.lose(f"{what} are left out")
        numbers = [shape for shape in shapes_on(slide) if kind_of([shape]) == "sldNum"]
        is_always_numbered = any(
            getattr(one, "folio", False) and one.name != "page number" for one in descendants(master.children)
        )
        if numbers and "page number" not in master.keys:  # the first slide to show one gives it to its master
            folio = descendants(tuple(layers_of(dataclasses.replace(scope, number=None), numbers[:1], Space())))
            texts = (replace(one, name="page number", folio=True) for one in folio if isinstance(one, Text))
            self.masters[layout, has_artwork] = replace(master, children=(*master.children, *texts))
        layers = tuple(layers_of(scope, (shape for shape in shapes_on(slide) if shape not in numbers), Space()))
        return replace(
            page,
            children=with_names(layers),
            master=master.id,
            background=ground_of(scope, self.box),
            numbered=bool(numbers) or is_always_numbered,
            speaker_notes=notes_of(slide),
            skipped=not is_on([slide.root], "show", True),
        )


def notes_of(slide: Part) -> str:
    notes = slide.related("notesSlide")
    body = first((shape for shape in (shapes_on(notes) if notes else ()) if kind_of([shape]) == "body"), "txBody")
    paragraphs = () if body is None else body.iterfind("p")
    lines = ("".join("\n" if one.tag == "br" else one.text or "" for one in own.iter("t", "br")) for own in paragraphs)
    return "\n".join(lines).strip()


def some_of(places: list[str]) -> str:
    return ", ".join(places[:MOST_NAMED]) + f" and {len(places) - MOST_NAMED} more" * (len(places) > MOST_NAMED)
