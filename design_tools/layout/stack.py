"""Rows and columns, after CSS flexbox."""

from collections.abc import Callable

from design_tools.document.arrangement import Stack
from design_tools.document.layers import Frame, Layer, Text
from design_tools.layout.placed import Placed, walk

Placer = Callable[[Layer, float | None, float | None], Placed]
SHARE = {"center": 0.5, "end": 1.0}


def stack(
    flow: Stack, layers: list[Layer], width: float | None, height: float | None, place: Placer
) -> tuple[list[Placed], float, float]:
    """The layers in their places, and the width and height that they take."""
    is_row = flow.direction == "row"
    if not flow.wrap or (length := width if is_row else height) is None:
        return line(flow, layers, width, height, place)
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
        items, wide, tall = line(flow, members, width if is_row else None, None if is_row else height, place)
        result += [item.moved(0, pen) if is_row else item.moved(pen, 0) for item in items]
        pen += (tall if is_row else wide) + flow.gap
    return (result, length, pen - flow.gap) if is_row else (result, pen - flow.gap, length)


def yielding(layers: list[Layer], items: list[Placed], main: int, excess: float) -> dict[int, float]:
    """Which layers give way when a line is too long, and how they share what is left."""
    if main == 1:
        fitted = (i for i, text in enumerate(layers) if isinstance(text, Text) and text.min_size and not text.height)
        return {i: items[i].box.height for i in fitted}
    hugging = [i for i, layer in enumerate(layers) if layer.width is None and isinstance(layer, Text | Frame)]
    hugging.sort(key=lambda i: items[i].box.width)
    # The widest wrap first, down to the width of the next, so that a price stays whole beside a long name.
    chosen: list[int] = []
    while hugging and -excess < items[hugging[-1]].box.width * len(chosen):
        chosen.append(hugging.pop())
        excess -= items[chosen[-1]].box.width
    return dict.fromkeys(chosen, 1.0)


def line(
    flow: Stack, layers: list[Layer], width: float | None, height: float | None, place: Placer
) -> tuple[list[Placed], float, float]:
    main, cross = (0, 1) if flow.direction == "row" else (1, 0)
    room = (width, height)

    def sized(layer: Layer, along: float | None, across: float | None) -> Placed:
        return place(layer, along, across) if main == 0 else place(layer, across, along)

    def align(layer: Layer) -> str:
        return (layer.item and layer.item.align) or flow.align

    def stretches(layer: Layer) -> bool:
        own = (layer.width, layer.height)[cross]
        return own == "fill" or (own is None and align(layer) == "stretch")

    def measured(layer: Layer, along: float | None, across: float | None) -> Placed:
        placed = sized(layer, along, across if stretches(layer) else None)
        wraps = main == 1 and layer.width is None and isinstance(layer, Text | Frame)
        return sized(layer, along, width) if wraps and width is not None and placed.box.width > width else placed

    items = [measured(layer, None, room[cross]) for layer in layers]
    gaps, length = flow.gap * max(0, len(items) - 1), room[main]
    lengths: dict[int, float] = {}
    if length is not None:
        weights = {
            i: weight
            for i, layer in enumerate(layers)
            if (weight := (layer.item.grow if layer.item else 0) or float((layer.width, layer.height)[main] == "fill"))
        }
        if not weights and (excess := sum(item.bounds[2 + main] for item in items) + gaps - length) > 0.01:
            weights = yielding(layers, items, main, excess)
        spare = length - gaps - sum(item.bounds[2 + main] for i, item in enumerate(items) if i not in weights)
        unit = max(0, spare) / (sum(weights.values()) or 1)
        lengths = {i: unit * weight for i, weight in weights.items()}
        for i, share in lengths.items():
            items[i] = measured(layers[i], share, room[cross])
    if (breadth := room[cross]) is None:
        breadth = max((item.bounds[2 + cross] for item in items), default=0)
        items = [sized(i.layer, lengths.get(n), breadth) if stretches(i.layer) else i for n, i in enumerate(items)]

    used = sum(item.bounds[2 + main] for item in items) + gaps
    spare = 0 if length is None else length - used
    between = max(0, spare) / max(1, len(items) - (flow.justify == "space-between")) if "space" in flow.justify else 0
    pen = between / 2 if flow.justify == "space-around" else spare * SHARE.get(flow.justify, 0)
    baselines = {
        i: first_baseline(item) for i, item in enumerate(items) if main == 0 and align(item.layer) == "baseline"
    }
    result = []
    for i, item in enumerate(items):
        bounds, shift = item.bounds, [0.0, 0.0]
        offset = (breadth - bounds[2 + cross]) * SHARE.get(align(item.layer), 0)
        shift[cross] = (max(baselines.values()) - baselines[i] if i in baselines else offset) - bounds[cross]
        shift[main] = pen - bounds[main]
        result.append(item.moved(*shift))
        pen += bounds[2 + main] + flow.gap + between
    breadth = max([breadth, *(result[i].bounds.bottom for i in baselines)])
    return (result, used, breadth) if main == 0 else (result, breadth, used)


def first_baseline(item: Placed) -> float:
    for inner in walk((item,)):
        if inner.placed.text and inner.placed.text.lines:
            return inner.matrix.point(0, inner.placed.text.lines[0].baseline)[1] - item.bounds.y
    return item.bounds.height
