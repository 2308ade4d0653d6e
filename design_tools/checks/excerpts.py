"""A page with only some of its layers, and a stand-in for one."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec.structs import replace

from design_tools.drawing.traits import is_reworked
from design_tools.layout.placed import OnPage, Placed, PlacedPage


def excerpt(page: PlacedPage, wanted: Iterable[OnPage], text: OnPage, stand_in: Placed, bare: bool) -> PlacedPage:
    """`wanted` are in drawing order, with `text` and all their parents among them.

    `bare` unfades the text's parents, and drops the layers clipped to it, which are its paint and do not hide it.
    """
    family = {id(parent.placed) for parent in text.ancestors}
    members: dict[int, list[Placed]] = {}
    for here in wanted:
        members.setdefault(id(here.ancestors[-1].placed if here.ancestors else page), []).append(here.placed)

    def kept(parent: Placed | PlacedPage) -> tuple[Placed, ...]:
        result, base = list[Placed](), None
        for placed in members.get(id(parent), ()):
            if not placed.layer.clipped or (own := base_of(placed, parent.children)) is placed:
                base = placed
            elif own is not base:
                result.append(base := own)
            elif bare and base is text.placed:
                continue
            if placed is text.placed:
                result.append(stand_in)
            elif id(placed) in family:
                layer = replace(placed.layer, opacity=1, blend="normal") if bare else placed.layer
                result.append(replace(placed, layer=layer, children=kept(placed)))
            elif placed.children and not is_reworked(placed.layer):
                result.append(replace(placed, children=kept(placed)))
            else:
                result.append(placed)
        return tuple(result)

    return replace(page, children=kept(page))


def base_of(clipped: Placed, siblings: tuple[Placed, ...]) -> Placed:
    below = list(takewhile(lambda placed: placed is not clipped, siblings))
    return next((placed for placed in reversed(below) if not placed.layer.clipped), siblings[0])
