"""Inkscape's pages, which are boxes on one canvas."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.components import with_ids
from design_tools.document.geometry import Box
from design_tools.document.layers import Group, Layer, descendants, new_id
from design_tools.formats.rebuilding.clips import is_plain_group, plain
from design_tools.formats.svg import values
from design_tools.formats.svg.scope import Import, Scope
from design_tools.formats.svg.source import PAGE, Element
from design_tools.layout.placed import Placed
from design_tools.limits import MAX_DOCUMENT_LAYERS, MAX_LENGTH, within
from design_tools.render.extent import ink_box

MOST_PAGES = 1_000


class Board(NamedTuple):
    name: str
    box: Box  # on the canvas
    bleed: float = 0


def boards_in(root: Element, scope: Scope) -> list[Board]:
    """None unless there are several. `scope` has the root's viewBox."""
    boards: list[Board] = []
    for page in root.iterchildren(PAGE):
        box = scope.matrix.box(values.view_box(page.get("viewBox")) or scope.box(page))
        if min(box[2:]) > 1e-3:
            within(max(map(abs, box)), 10 * MAX_LENGTH, "pixels across the pages")
            within(max(box[2:]), MAX_LENGTH, "pixels along a side of a page")
            name = " ".join(page.get("data-name", "").split())[:80] or f"page {len(boards) + 1}"
            while name in (board.name for board in boards):
                name = f"{name} {len(boards) + 1}"
            bleed = max(0, min(values.numbers(page.get("bleed")), default=0)) * scope.matrix.scale
            boards.append(Board(name, Box(*(round(side, 4) for side in box)), round(min(bleed, *box[2:]), 4)))
            within(len(boards), MOST_PAGES, "pages")
    return boards if len(boards) > 1 else []


def dealt_out(layers: tuple[Layer, ...], boards: list[Board], job: Import) -> list[tuple[Layer, ...]]:
    """Each page's layers. One that lies across pages is on each, and one that is on none goes to the nearest."""
    pages: list[list[Layer]] = [[] for _ in boards]
    for layer in layers:
        if isinstance(layer, Group) and is_plain_group(layer):
            shares = enumerate(dealt_out(layer.children, boards, job))
            copies: dict[int, Layer] = {at: replace(layer, id=new_id(), children=some) for at, some in shares if some}
        else:
            homes = homes_of(job.typefaces.placed(layer), boards)
            copies = {at: moved(twin(layer, job) if at != homes[0] else layer, boards[at].box) for at in homes}
        for at, copy in copies.items():
            pages[at].append(copy)
    return list(map(tuple, pages))


def homes_of(placed: Placed, boards: list[Board]) -> list[int]:
    # The ink of a text is reckoned generously, and would reach a page that it only comes near.
    box = placed.bounds if placed.text else ink_box(placed, placed.matrix)
    box = box.grown(-0.01 if min(box[2:]) > 1 else 0.01)
    touched = [at for at, board in enumerate(boards) if box.overlap(board.box).area]
    return touched or [min(range(len(boards)), key=lambda at: gap(box, boards[at].box))]


def gap(one: Box, other: Box) -> float:
    return math.hypot(
        max(0, one.x - other.right, other.x - one.right), max(0, one.y - other.bottom, other.y - one.bottom)
    )


def twin(layer: Layer, job: Import) -> Layer:
    ids = {one.id: new_id() for one in descendants((layer,))}
    job.elements += len(ids)
    within(job.elements, MAX_DOCUMENT_LAYERS, "layers once each page has its own")
    job.reasons |= {new: job.reasons[old] for old, new in ids.items() if old in job.reasons}
    return with_ids((layer,), ids)[0]


def moved(layer: Layer, page: Box) -> Layer:
    if isinstance(layer, Group):
        return replace(layer, children=tuple(moved(child, page) for child in layer.children))
    return replace(layer, x=round(plain(layer.x) - page.x, 5), y=round(plain(layer.y) - page.y, 5))
