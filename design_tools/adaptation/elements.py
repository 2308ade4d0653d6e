"""A page taken apart into layers that can each be put anywhere."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from design_tools.checks.lettering import Lettering
from design_tools.checks.probe import is_cut_out
from design_tools.checks.scene import Scene
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation, union
from design_tools.document.layers import Adjustment, Container, Frame, Group, Image, Layer, Shape, Text
from design_tools.document.paint import Gradient
from design_tools.document.scaling import scaled
from design_tools.document.type_styles import TextStyle
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.layout.repositioning import offset_of
from design_tools.motion.regrouping import bequeathed
from design_tools.render.images import shown_box
from design_tools.render.page import render_page
from design_tools.render.surface import Pixels

WHOLE_ROLES = ("logo", "cta", "image")
SMALL = 0.14  # of the page's area: a button, a badge or a card, as against a panel


@dataclass(frozen=True, eq=False)
class Element:
    """A layer that depends on no parent or sibling, where the source shows it."""

    layer: Layer
    bounds: Box
    box: Box  # what it visibly covers: a text's ink, a cut-out's subject
    order: int
    texts: tuple[Lettering, ...]  # the copy in it
    is_photo: bool = False  # it can be cropped to any shape

    @property
    def is_box(self) -> bool:
        layer = self.layer
        plain = isinstance(layer, Shape) and layer.form == "rectangle"
        return (plain or self.is_photo or isinstance(layer, Adjustment)) and is_square_on(layer)


@dataclass(eq=False)
class Piece:
    """Elements that move as one: a text, a button and its label, a logo, a photo and its frame."""

    elements: list[Element]
    role: str = "decoration"

    @cached_property
    def box(self) -> Box:
        return union(element.box for element in self.elements if not element.layer.clipped)

    @cached_property
    def texts(self) -> list[Lettering]:
        return [text for element in self.elements for text in element.texts]

    @cached_property
    def size(self) -> float:
        return max((text.size for text in self.texts), default=0)

    @cached_property
    def characters(self) -> int:
        return sum(len(text.words) for text in self.texts)

    @cached_property
    def text(self) -> Text | None:
        """The layer, if the piece is one text that can be wrapped anew."""
        layer = self.elements[0].layer
        if len(self.elements) > 1 or not isinstance(layer, Text) or not self.texts or not is_square_on(layer):
            return None
        return None if layer.flow.track or layer.flow.vertical or self.role == "logo" else layer

    @property
    def name(self) -> str:
        return max(self.elements, key=lambda element: (bool(element.texts), element.box.area)).layer.name


def joined(pieces: list[Piece]) -> Piece:
    return Piece(sorted((element for piece in pieces for element in piece.elements), key=lambda e: e.order))


def is_square_on(layer: Layer) -> bool:
    return not (layer.rotation or any(layer.skew) or layer.distortion) and layer.matrix == IDENTITY


def alone(doc: Document, layer: Layer) -> Placed:
    return lay_out(doc, Page(id="", width=1e5, height=1e5, children=(layer,))).children[0]


def drawn_alone(doc: Document, layers: list[Layer], region: Box, side: int = 64) -> Pixels:
    page = Page(id="", width=region.right, height=region.bottom, background=None, children=tuple(layers))
    placed = PlacedPage(page, tuple(alone(doc, layer) for layer in layers))
    return render_page(placed, side / max(region.width, region.height), region)


def centred(doc: Document, layer: Layer, on: Box) -> Layer:
    (x, y), (to_x, to_y) = alone(doc, origin := replace(layer, x=0, y=0)).bounds.center, on.center
    return replace(origin, x=round(to_x - x, 2), y=round(to_y - y, 2))


def box_to_box(source: Box, target: Box) -> Matrix:
    zoom = scaling(target.width / (source.width or 1), target.height / (source.height or 1))
    return translation(*target.center) @ zoom @ translation(-source.center[0], -source.center[1])


def resized(doc: Document, element: Element, factor: float, to: Box) -> Layer:
    """In proportion, centred on a box."""
    return centred(doc, scaled(tree.rewrite(element.layer, TextStyle, with_own_cut(element)), factor), to)


def with_own_cut(element: Element) -> Callable[[TextStyle], TextStyle]:
    """A font with optical sizes would grow wider as it shrank, and no longer fit its button or its logo."""
    runs = (run for text in element.texts for run in text.runs)
    cuts = {run.style: axis for run in runs for axis in run.face.axes if axis[0] == "opsz"}
    return lambda style: (
        replace(style, axes=tuple(dict((*style.axes, cuts[style])).items())) if style in cuts else style
    )


def moved_whole(doc: Document, piece: Piece, factor: float, to: Box) -> dict[Element, Layer]:
    (x, y), wide, tall = to.center, piece.box.width * factor, piece.box.height * factor
    matrix = box_to_box(piece.box, Box(x - wide / 2, y - tall / 2, wide, tall))
    return {element: resized(doc, element, factor, matrix.box(element.bounds)) for element in piece.elements}


def stretched(doc: Document, element: Element, factor: float, to: Box) -> Layer:
    """Made to fill a box. `factor` scales its corners, strokes and effects."""
    layer, old = scaled(element.layer, factor), element.bounds
    if not (isinstance(layer, Shape | Image | Adjustment) and is_square_on(layer)):
        cover = max(to.width / (old.width or 1), to.height / (old.height or 1))
        return resized(doc, element, cover, to)
    if isinstance(layer, Shape | Image):  # the round end of an arch or a pill stays round
        half, full = min(to.width, to.height) / 2, 0.49 * min(old.width, old.height) * factor
        a, b, c, d = (half if corner >= full > 0 else min(corner, half) for corner in layer.radius)
        layer = replace(layer, radius=(a, b, c, d))
    x, y, width, height = (round(value, 2) for value in to)
    return replace(layer, x=x, y=y, width=width, height=height)


class Dismantler:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.doc, self.trim = scene, scene.doc, scene.page.trim_box
        self.copy: dict[int, list[Lettering]] = {}
        for text in scene.texts:
            if text in scene.copy or text.layer.role == "logo":
                for here in (*text.here.ancestors, text.here):
                    self.copy.setdefault(id(here.placed), []).append(text)

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        for element in self.elements():
            if element.layer.clipped and pieces:
                pieces[-1] = Piece([*pieces[-1].elements, element])
            elif element.box.grown(1).overlap(self.trim).area or element.texts:
                pieces.append(Piece([element]))
        return pieces

    def elements(self) -> Iterator[Element]:
        opened: set[int] = set()
        for order, here in enumerate(self.scene.items):
            if here.ancestors and id(here.ancestors[-1].placed) not in opened:
                continue
            if not self.opens(here):
                yield self.element(here, order)
                continue
            opened.add(id(here.placed))
            if isinstance(frame := here.layer, Frame) and (frame.fill or frame.stroke):
                shared = {key: getattr(frame, key) for key in Shape.__struct_fields__ if hasattr(frame, key)}
                shared["motion"] = bequeathed(frame)
                plate = Placed(Shape(**shared), here.placed.box, here.placed.matrix)
                yield self.element(here._replace(placed=plate), order)

    def opens(self, here: OnPage) -> bool:
        """True of a container that merely organises the page."""
        layer, texts = here.layer, self.copy.get(id(here.placed), [])
        share = here.bounds.overlap(self.trim).area / self.trim.area
        if not isinstance(layer, Container) or layer.role in WHOLE_ROLES or (isinstance(layer, Frame) and layer.recipe):
            return False
        if "logo" in layer.name.lower() or layer.clipped or layer.distortion or abs(here.matrix.b) > 1e-3:
            return False
        if not texts:
            holds_photo = any(isinstance(child, Image) for child in layer.children)
            return (share > 0.6 or holds_photo) and len(layer.children) <= 200 and not (layer.masks or layer.filters)
        if max(text.size for text in texts) >= max(text.size for text in self.scene.copy or texts):
            return True
        if isinstance(layer, Frame) and (layer.fill or layer.stroke):
            return share > SMALL or here.bounds.width > 0.95 * self.trim.width
        return share > 0.02 or len(texts) > 1 or len(layer.children) == 1

    def element(self, here: OnPage, order: int) -> Element:
        layer, texts, box = self.detached(here), tuple(self.copy.get(id(here.placed), ())), here.bounds
        if isinstance(layer, Text) and texts:
            box = texts[0].ink
        elif isinstance(layer, Text) and here.placed.text:
            layer = replace(layer, role="decoration")  # at another size it may no longer look like a watermark
        elif isinstance(layer, Group) and texts:
            box = self.visible_part(layer, box)
        elif isinstance(here.layer, Image) and isinstance(layer, Image) and box.area:
            shaped = any(isinstance(mask.source, Outline) for mask in layer.masks)
            faded = layer.masks and all(isinstance(mask.source, Gradient) for mask in layer.masks)
            if shaped or (is_cut_out(here) and not faded):
                return Element(layer, box, self.visible_part(layer, box), order, texts)
            if layer.fit == "contain":
                return Element(layer, box, here.matrix.box(shown_box(here.layer, here.placed.box)), order, texts)
            is_disc = min(layer.radius) >= 0.49 * max(box.width, box.height)
            is_photo = is_square_on(layer) and not is_disc and layer.role != "logo" and "logo" not in layer.name.lower()
            return Element(layer, box, box, order, texts, is_photo)
        return Element(layer, here.bounds, box, order, texts)

    def visible_part(self, layer: Layer, box: Box) -> Box:
        alpha = drawn_alone(self.doc, [replace(layer, effects=(), opacity=1)], box, 200)[..., 3] > 64
        if not alpha.any():
            return box
        rows, columns = np.flatnonzero(alpha.any(axis=1)), np.flatnonzero(alpha.any(axis=0))
        used = Box(int(columns[0]), int(rows[0]), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1)
        return box_to_box(Box(0, 0, alpha.shape[1], alpha.shape[0]), box).box(used)

    def detached(self, here: OnPage) -> Layer:
        layer, (a, b, c, d, _, _) = frozen(here.placed), here.matrix
        for parent in here.ancestors:
            layer = replace(layer, opacity=layer.opacity * parent.layer.opacity)
        layer = replace(layer, motion=bequeathed(*(parent.layer for parent in here.ancestors)) + layer.motion)
        outer = here.ancestors[-1].matrix if here.ancestors else IDENTITY
        if abs(b) + abs(c) < 1e-6 and a > 0 and abs(a - d) < 1e-3 * a:
            layer = replace(layer, matrix=IDENTITY, rotation=0, skew=(0, 0), flip_x=False, flip_y=False)
            layer = layer if a == 1 else scaled(layer, a)
        elif outer[:4] != IDENTITY[:4]:
            layer = replace(layer, matrix=Matrix(a, b, c, d), rotation=0, skew=(0, 0), flip_x=False, flip_y=False)
        return centred(self.doc, layer, here.bounds)


def frozen(placed: Placed) -> Layer:
    """The layer with what its parent and siblings decided written into it."""
    layer, box = replace(placed.layer, anchor=None, item=None, bleeds=False), placed.box
    if isinstance(layer, Group):
        return replace(layer, children=tuple(map(pinned, placed.children)))
    if isinstance(layer, Text) and placed.text:
        layer = replace(placed.text.part, anchor=None, item=None) if placed.text.part else layer
        layer = replace(layer, flow=replace(layer.flow, wraps=(), story=None, order=0, snap=False, stays_inside=False))
        wrapped = not all(line.ends_paragraph for line in placed.text.lines)
        if layer.width is None and not wrapped:
            return layer
        return replace(layer, width=box.width + 0.1, height=layer.height and box.height)
    if isinstance(layer, Frame):
        return replace(layer, width=layer.width and box.width, height=layer.height and box.height)
    return replace(layer, width=box.width, height=box.height)


def pinned(placed: Placed) -> Layer:
    """A group's child, whose percentages and anchors may refer to the page."""
    x, y = offset_of(placed)
    return replace(frozen(placed), x=x, y=y)
