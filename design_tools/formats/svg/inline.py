"""SVG that a caller has typed, as layers for a document that already exists."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, Matrix, Point, scaling, translation
from design_tools.document.layers import BaseLayer, Image, Layer, Shape, Text, Viewport, descendants
from design_tools.document.type_styles import DEFAULT_FONT
from design_tools.errors import DesignError
from design_tools.formats.rebuilding.lettering import letters_of
from design_tools.formats.rebuilding.proof import resolution_for
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.formats.svg import values
from design_tools.formats.svg.elements import LEFT_OUT, build, in_viewport, natural_size
from design_tools.formats.svg.geometry import object_box
from design_tools.formats.svg.inline_markup import OF_LAYER, at_line, typed_tree
from design_tools.formats.svg.labels import label_of
from design_tools.formats.svg.links import Loader
from design_tools.formats.svg.reader import top_layers
from design_tools.formats.svg.scope import Import, Scope
from design_tools.formats.svg.source import Element, by_id
from design_tools.formats.svg.transform_boxes import resolve_transform_boxes
from design_tools.layout.repositioning import carried, parent_matrix, pinned, resting
from design_tools.storage.assets import read_asset
from design_tools.storage.workspace import Workspace
from design_tools.text.optical_size import optical_scale

LENT = "lent-layer"  # the element that stands for one of the document's layers


def onto_port(viewport: Viewport) -> Matrix:
    """From the coordinates that a drawing was drawn in to its group's space."""
    x, y, width, height = viewport.view
    return scaling(viewport.width / width, viewport.height / height) @ translation(-x, -y)


@dataclass
class StrictLoader(Loader):
    """The caller can mend a link, so a picture that cannot be had is an error."""

    doc: Document = field(default_factory=Document)

    def leave_out(self, element: Element, link: str, error: DesignError) -> None:
        raise DesignError(at_line(element, error))

    def fetch(self, link: str, folder: Path | None) -> bytes:
        if folder is None or not link.startswith(OF_LAYER):
            return super().fetch(link, folder)
        return read_asset(tree.as_kind(tree.find(self.doc, link.removeprefix(OF_LAYER)).layer, Image).picture.asset)


class InlineSvg:
    """One reading of the markup. Afterwards `job` has the fonts, the notes and what was flattened."""

    def __init__(self, markup: str, doc: Document, workspace: Workspace) -> None:
        loader = StrictLoader(workspace, doc=doc)
        swatches = {"-".join(color.swatch.lower().split()): color for color in doc.swatches if color.swatch}
        self.swatches = {color.rgb: color for name, color in swatches.items() if f"var(--{name})" in markup}
        root = typed_tree(markup, {name: color.hex for name, color in swatches.items()}, loader.notes)
        root.attrib.pop("id", None)
        root.set("font-family", root.get("font-family") or (doc.brand and doc.brand.body_font) or DEFAULT_FONT)
        loader.notes += (f"left out, as not supported: {LEFT_OUT[element.tag]}" for element in root.iter(*LEFT_OUT))
        for text in root.xpath("//text[@inline-size]"):
            break_lines(text)
        for text in root.xpath("//text[.//br]"):
            step_lines(text)
        self.lent: dict[Element, set[str]] = {stand_in(use): set() for use in uses_of_layers(root)}
        self.doc, self.root = doc, loader.linked(root, workspace.roots[0])
        typefaces = Typefaces(workspace, loader.notes, doc.fonts)
        self.job = Import(typefaces, loader.notes, self.build, Box(0, 0, 1, 1), 1, proves_text=False)
        self.from_page = Matrix()

    @property
    def size(self) -> Point | None:
        """None if it gives neither a size nor a viewBox."""
        scope = Scope(self.job, {}, (0, 0)).styled(self.root)
        width, height = natural_size(self.root, scope)
        return (width, height) if min(width, height) > 1e-3 else None

    @property
    def emptied(self) -> list[str]:
        return [label_of(one) for one in self.root.iterchildren("g") if label_of(one) and not len(one)]

    def viewport(self, width: float, height: float) -> Viewport | None:
        """How its own coordinates lie in a box of this size. None if it has none."""
        view = values.view_box(self.root.get("viewBox")) or (Box(0, 0, *self.size) if self.size else None)
        if not view:
            return None
        port = Box(0, 0, width, height)
        fitted = values.fitted(view, port, self.root.get("preserveAspectRatio"))
        self.root.set("viewBox", values.written(*view))
        return Viewport(width=width, height=height, view=fitted.inverse().box(port))

    def layers(self, viewport: Viewport, page: Page, to_page: Matrix, shown: Box) -> tuple[Layer, ...]:
        """In the viewport's space, which `to_page` leads from. `shown` is the part of that space that can be seen."""
        root, port = self.root, Box(0, 0, viewport.width, viewport.height)
        if not values.view_box(root.get("viewBox")):
            root.attrib.update({"viewBox": " ".join(map(repr, viewport.view)), "preserveAspectRatio": "none"})
        self.job.page, self.job.resolution = shown, resolution_for(*shown[2:])
        self.job.optical_scale = optical_scale(self.doc, page) * to_page.scale
        self.from_page = (to_page @ onto_port(viewport)).inverse()
        outer = Scope(self.job, by_id(root), port[2:])
        inner = in_viewport(root, port, outer)
        resolve_transform_boxes(root, Scope(self.job, outer.ids, inner.viewport))
        layers = top_layers(build(root, inner))
        self.note_unwrapped(layers)
        if (paper := values.color(root.get("background-color", "none"))) and paper.alpha:
            layers = (Shape(name="background", width=port.width, height=port.height, fill=paper), *layers)
        if faults := list(self.unlent(layers)):
            raise DesignError("\n".join(faults))
        return tuple(tree.rewrite(layer, Color, self.linked) for layer in layers) if self.swatches else layers

    def note_unwrapped(self, layers: tuple[Layer, ...]) -> None:
        if self.job.reasons and (wrapping := self.root.xpath("//text[@inline-size][not(ancestor::defs)]")):
            live = {letters_of(layer.text) for layer in descendants(layers) if isinstance(layer, Text)}
            cause = "it became pixels, where text does not wrap; draw it outside the flattened part"
            self.job.notes += (
                at_line(one, cause) for one in wrapping if letters_of("".join(one.itertext())) not in live
            )

    def linked(self, color: Color) -> Color:
        return replace(self.swatches[color.rgb], alpha=color.alpha) if color.rgb in self.swatches else color

    def build(self, element: Element, scope: Scope) -> Layer | None:
        if element.tag == "text" and element.get("lengthAdjust") == "spacingAndGlyphs":
            stretch_by_transform(element, scope)
        if element.tag != LENT:
            return build(element, scope)
        try:
            found = tree.find(self.doc, element.get("layer"))
        except DesignError as error:
            raise DesignError(f"line {element.sourceline}, <use>: {error}") from None
        here = resting(self.doc, found)
        change = scope.matrix @ translation(*scope.box(element)[:2]) @ self.from_page @ parent_matrix(here)
        (twin,) = tree.with_fresh_ids((carried(pinned(self.doc, found.layer, here.placed), here.placed, change),))
        self.lent[element].add(twin.id)
        return replace(twin, name=label_of(element) or twin.name, item=None, link=None)

    def unlent(self, layers: tuple[Layer, ...]) -> Iterator[str]:
        kept = {layer.id for layer in tree.parts(layers, BaseLayer)} if self.lent else set()
        for element in (element for element, copies in self.lent.items() if copies.isdisjoint(kept)):
            cause = "is clipped away, unused, or in a part that becomes pixels"
            yield f"line {element.sourceline}, <use>: the layer {element.get('layer')[:60]!r} {cause}"


def uses_of_layers(root: Element) -> list[Element]:
    return [use for use in root.iter("use") if use.get("href", "").strip().startswith(OF_LAYER)]


def stand_in(use: Element) -> Element:
    """The <use> becomes a group, which keeps its transform, clip and mask."""
    own = {key: use.attrib.pop(key) for key in ("id", "data-name", "x", "y") if key in use.attrib}
    use.tag = "g"
    element = etree.SubElement(use, LENT, own, layer=use.attrib.pop("href").strip().removeprefix(OF_LAYER))
    element.sourceline = use.sourceline
    return element


def stretch_by_transform(text: Element, outer: Scope) -> None:
    """One line that is stretched to its `textLength` stays live as plain text, scaled about its anchor."""
    length, scope = outer.x(text.get("textLength")), outer.inside(text)
    if (
        length <= 0
        or text.xpath(".//*[@x or @y or @href]")
        or "transform-origin" in text.attrib
        or not scope.is_drawable
    ):
        return
    plain = copy.copy(text)
    etree.strip_attributes(plain, "textLength", "lengthAdjust", "transform", "filter", "mask", "clip-path")
    if natural := object_box(build(plain, outer), outer).width:
        x = scope.x(next(iter(values.words(text.get("x"))), None))
        stretch = translation(x, 0) @ scaling(length / natural, 1) @ translation(-x, 0)
        text.set("transform", f"{text.get('transform', '')} matrix({values.written(*stretch)})")
        etree.strip_attributes(text, "textLength", "lengthAdjust")


def break_lines(text: Element) -> None:
    """In text that wraps, <br/> starts a line, and so does a <tspan> that is put on another one."""
    for child in list(text.iter("br", "tspan")):
        if child.tag == "br":
            child.tag = "flowLine"
        elif "y" in child.attrib or {"x", "dy"} <= set(child.attrib):
            place = {key: child.attrib.pop(key) for key in ("x", "y", "dy") if key in child.attrib}
            if child.getprevious() is None and not (child.getparent().text or "").strip():
                text.attrib.update({key: value for key, value in place.items() if key != "dy"})
                continue
            child.addprevious(etree.Element("flowLine"))
            if step := place.get("dy"):
                text.set("line-height", text.get("line-height") or (step if step[-1].isalpha() else f"{step}px"))


def step_lines(text: Element) -> None:
    """In text that does not wrap, what follows each <br/> is a <tspan> one line further down."""
    given = text.get("line-height", "normal").replace("normal", "1.2")
    step = given if given[-1:].isalpha() else f"{given[:-1]}e-2em" if given.endswith("%") else f"{given}em"
    for line in list(text.iter("br")):
        line.tag, line.text, line.tail = "tspan", line.tail, None
        line.attrib.update({"x": next(iter(values.words(text.get("x"))), "0"), "dy": step})
        line.extend(list(takewhile(lambda one: one.tag != "br", line.itersiblings())))
        if not "".join(line.itertext()).strip():
            line.text = "\N{NO-BREAK SPACE}"  # only a character takes a position
