"""Cutting one wide page into slides that join up."""

from msgspec.structs import replace

from design_tools.adaptation.elements import pinned
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Container, Frame, Layer, Shape, Text
from design_tools.drawing.lowering import clip_runs
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.extent import ink_box


def slide_of(placed: PlacedPage, view: Box, name: str) -> Page:
    source, layers = placed.page, within(placed.children, IDENTITY, view)
    flat = source.background is None or isinstance(source.background, Color)
    if not flat:  # a gradient must run across all of the slides, not start again on each
        layers = (Shape(name="panorama", width=source.width, height=source.height, fill=source.background), *layers)
    shifted = tuple(replace(layer, x=layer.x - view.x) for layer in layers if isinstance(layer.x, int | float))
    page = Page(name=name, width=view.width, height=view.height, children=tree.with_fresh_ids(shifted))
    return replace(page, background=source.background if flat else None, margins=source.margins)


def within(layers: tuple[Placed, ...], parent: Matrix, view: Box) -> tuple[Layer, ...]:
    """The layers that show in a view, fixed where they are."""
    kept: list[Layer] = []
    for base, clipped in clip_runs(layers):
        if shows(base, parent @ base.matrix, view):
            kept += [fixed(placed, parent, view) for placed in (base, *clipped)]
    return tuple(kept)


def shows(placed: Placed, matrix: Matrix, view: Box) -> bool:
    return bool(ink_box(placed, matrix).overlap(view).area) and not (
        isinstance(placed.layer, Text) and not placed.layer.effects and not matrix.box(placed.box).overlap(view).area
    )


def fixed(placed: Placed, parent: Matrix, view: Box) -> Layer:
    layer, matrix = pinned(placed), parent @ placed.matrix
    whole = view.contains(matrix.box(placed.box)) or layer.masks or layer.rotation or layer.flip_x or layer.flip_y
    if not isinstance(layer, Container) or whole or layer.distortion or any(layer.skew):
        return layer
    if isinstance(layer, Frame):
        layer = replace(layer, flow=None, width=placed.box.width, height=placed.box.height)
    return replace(layer, children=within(placed.children, matrix, view))
