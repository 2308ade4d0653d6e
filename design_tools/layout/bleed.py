"""Running layers on past the trim."""

from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY, Box, Matrix, translation, union
from design_tools.document.layers import Group, Text
from design_tools.document.memo import KeyedMemo
from design_tools.layout.placed import Placed

TOUCH = 0.75  # an edge this near the trim counts as on it, since replies round boxes to whole pixels
BLED = KeyedMemo[Placed]()


def bled(
    layers: tuple[Placed, ...], page: Page, outer: Matrix = IDENTITY, inherited: bool = False
) -> tuple[Placed, ...]:
    """Nothing else moves: layout is done at the trim size, and only then do the edges grow."""
    return tuple(
        [
            run_on(placed, page, outer, inherited) if inherited or placed.layer.bleeds or placed.children else placed
            for placed in layers
        ]
    )


def run_on(placed: Placed, page: Page, outer: Matrix, inherited: bool) -> Placed:
    layer, matrix = placed.layer, outer @ placed.matrix
    key = page.width, page.height, page.bleed, outer, inherited
    if kept := BLED.get(placed, key):
        return kept
    if isinstance(layer, Text) or abs(matrix.b) + abs(matrix.c) > 1e-9:
        return placed
    bleeds = inherited or layer.bleeds
    children, box, own = bled(placed.children, page, matrix, bleeds), placed.box, placed.matrix
    if isinstance(layer, Group):
        box = union(child.bounds for child in children if child.layer.visible)
    elif bleeds:
        x, y, width, height = matrix.inverse().box(reach(matrix.box(box), page))
        children = tuple(child.moved(-x, -y) for child in children)
        box, own = Box(0, 0, width, height), own @ translation(x, y)
    return BLED.keep(placed, key, Placed(layer, box, own, children))


def reach(box: Box, page: Page) -> Box:
    left, top = (min(edge, -page.bleed) if edge <= TOUCH else edge for edge in (box.x, box.y))
    right, bottom = (
        max(edge, size + page.bleed) if edge >= size - TOUCH else edge
        for edge, size in ((box.right, page.width), (box.bottom, page.height))
    )
    return Box(left, top, right - left, bottom - top)
