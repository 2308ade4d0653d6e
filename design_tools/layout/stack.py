"""Rows and columns, after CSS flexbox."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import accumulate

import msgspec

from design_tools.document.arrangement import Stack
from design_tools.document.geometry import Point
from design_tools.document.layers import Frame, Layer, Text
from design_tools.document.memo import Memo
from design_tools.layout.placed import Placed, walk

Placer = Callable[[Layer, float | None, float | None], Placed]
SHARE = {"center": 0.5, "end": 1.0}
KEPT_MEASURES = 6
MEMBERS = Memo[dict[object, "Member"]]()


class Member(msgspec.Struct):
    """A layer measured for one line. It stays on the layer, so an edit in a long line does little for the others."""

    placed: Placed
    length: float
    breadth: float
    weight: float
    stretches: bool
    baseline: float | None
    # The latest results, each with what it was made for.
    stretched: "tuple[float, Member] | None" = None
    shown: tuple[float, object, Placed] | None = None


@lru_cache(1024)
def mark_of(*setting: Hashable) -> object:
    """Stands for these values, and compares faster than they do."""
    return object()


def stack(
    flow: Stack, layers: list[Layer], width: float | None, height: float | None, place: Placer, room: object, at: Point
) -> tuple[list[Placed], float, float]:
    """The layers in their places from `at`, and the width and height that they take. `room` stands for `place`."""
    is_row = flow.direction == "row"
    if not flow.wrap or (length := width if is_row else height) is None:
        return line(flow, layers, width, height, place, room, at)
    lines: list[list[Layer]] = [[]]
    used = 0.0
    for layer in layers:
        extent = place(layer, None, None).bounds[2 if is_row else 3]
        if lines[-1] and used + extent > length + 0.01:
            lines.append([])
            used = 0
        lines[-1].append(layer)
        used += extent + flow.gap
    result: list[Placed] = []
    pen = 0.0
    for members in lines:
        start = (at[0], at[1] + pen) if is_row else (at[0] + pen, at[1])
        items, wide, tall = line(
            flow, members, width if is_row else None, None if is_row else height, place, room, start
        )
        result += items
        pen += (tall if is_row else wide) + flow.gap
    return (result, length, pen - flow.gap) if is_row else (result, pen - flow.gap, length)


def yielding(layers: list[Layer], items: list[Member], main: int, excess: float) -> dict[int, float]:
    """Which layers give way when a line is too long, and how they share what is left."""
    if main == 1:
        fitted = (i for i, text in enumerate(layers) if isinstance(text, Text) and text.min_size and not text.height)
        return {i: items[i].placed.box.height for i in fitted}
    hugging = [i for i, layer in enumerate(layers) if layer.width is None and isinstance(layer, Text | Frame)]
    hugging.sort(key=lambda i: items[i].placed.box.width)
    # The widest wrap first, down to the width of the next, so that a price stays whole beside a long name.
    chosen: list[int] = []
    while hugging and -excess < items[hugging[-1]].placed.box.width * len(chosen):
        chosen.append(hugging.pop())
        excess -= items[chosen[-1]].placed.box.width
    return dict.fromkeys(chosen, 1.0)


def line(
    flow: Stack, layers: list[Layer], width: float | None, height: float | None, place: Placer, room: object, at: Point
) -> tuple[list[Placed], float, float]:
    main, cross = (0, 1) if flow.direction == "row" else (1, 0)
    length, breadth = (width, height) if main == 0 else (height, width)
    mark = mark_of(room, flow, width, height)

    def sized(layer: Layer, along: float | None, across: float | None) -> Placed:
        return place(layer, along, across) if main == 0 else place(layer, across, along)

    def align(layer: Layer) -> str:
        return (layer.item and layer.item.align) or flow.align

    def stretches(layer: Layer) -> bool:
        own = (layer.width, layer.height)[cross]
        return own == "fill" or (own is None and align(layer) == "stretch")

    def member(layer: Layer, placed: Placed) -> Member:
        weight = (layer.item.grow if layer.item else 0) or float((layer.width, layer.height)[main] == "fill")
        baseline = first_baseline(placed) if main == 0 and align(placed.layer) == "baseline" else None
        bounds = placed.bounds
        return Member(placed, bounds[2 + main], bounds[2 + cross], weight, stretches(placed.layer), baseline)

    def measured(layer: Layer, along: float | None) -> Member:
        placed = sized(layer, along, breadth if stretches(layer) else None)
        wraps = main == 1 and layer.width is None and isinstance(layer, Text | Frame)
        is_too_wide = wraps and width is not None and placed.box.width > width
        return member(layer, sized(layer, along, width) if is_too_wide else placed)

    def measured_and_kept(layer: Layer) -> Member:
        if len(kept := MEMBERS.get(layer) or MEMBERS.keep(layer, {})) >= KEPT_MEASURES:
            kept.clear()
        kept[mark] = own = measured(layer, None)
        return own

    def stretched(item: Member, along: float | None, across: float) -> Member:
        if not item.stretched or item.stretched[0] != across:
            item.stretched = across, member(item.placed.layer, sized(item.placed.layer, along, across))
        return item.stretched[1]

    items: list[Member] = [
        ((kept := MEMBERS.get(layer)) and kept.get(mark)) or measured_and_kept(layer) for layer in layers
    ]
    gaps = flow.gap * max(0, len(items) - 1)
    lengths: dict[int, float] = {}
    if length is not None:
        weights = {i: item.weight for i, item in enumerate(items) if item.weight}
        if not weights and (excess := sum([item.length for item in items]) + gaps - length) > 0.01:
            weights = yielding(layers, items, main, excess)
        if weights:
            spare = length - gaps - sum([item.length for i, item in enumerate(items) if i not in weights])
            unit = max(0, spare) / (sum(weights.values()) or 1)
            lengths = {i: unit * weight for i, weight in weights.items()}
        for i, share in lengths.items():
            items[i] = measured(layers[i], share)
    if breadth is None:
        breadth = max([item.breadth for item in items], default=0)
        items = [stretched(item, lengths.get(i), breadth) if item.stretches else item for i, item in enumerate(items)]

    sizes = [item.length for item in items]
    used = sum(sizes) + gaps
    spare = 0 if length is None else length - used
    between = max(0, spare) / max(1, len(items) - (flow.justify == "space-between")) if "space" in flow.justify else 0
    first = between / 2 if flow.justify == "space-around" else spare * SHARE.get(flow.justify, 0)
    pens = accumulate([size + flow.gap + between for size in sizes], initial=first)
    baselines = [(item.baseline, item.breadth) for item in items if item.baseline is not None]
    lowest = max((baseline for baseline, _ in baselines), default=0)
    setting = mark_of(breadth, lowest, at)

    def shown(item: Member, pen: float) -> Placed:
        bounds, shift = item.placed.bounds, [*at]
        offset = (breadth - item.breadth) * SHARE.get(align(item.placed.layer), 0)
        shift[cross] += (offset if item.baseline is None else lowest - item.baseline) - bounds[cross]
        shift[main] += pen - bounds[main]
        item.shown = pen, setting, item.placed.moved(*shift)
        return item.shown[2]

    result = [
        last[2] if (last := item.shown) and last[0] == pen and last[1] is setting else shown(item, pen)
        for item, pen in zip(items, pens, strict=False)
    ]
    taken = max([breadth, *(lowest - baseline + tall for baseline, tall in baselines)])
    return (result, used, taken) if main == 0 else (result, taken, used)


def first_baseline(item: Placed) -> float:
    for inner in walk((item,)):
        if inner.placed.text and inner.placed.text.lines:
            return inner.matrix.point(0, inner.placed.text.lines[0].baseline)[1] - item.bounds.y
    return item.bounds.height
