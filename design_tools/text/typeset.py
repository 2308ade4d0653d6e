"""Setting and fitting a text layer, or a thread of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from itertools import groupby
from typing import NamedTuple

import skia
from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.type_styles import Track
from design_tools.text.block import Decoration, Line, TextBlock
from design_tools.text.caches import kept_by_length
from design_tools.text.columns import (
    HEIGHT_TOLERANCE,
    Column,
    Cursor,
    Row,
    Surroundings,
    cursor_after,
    depth,
    is_finished,
    pour,
    pour_evenly,
)
from design_tools.text.decorations import decorations_of, rules_along
from design_tools.text.fonts import Fonts, face_for
from design_tools.text.lines import kept_line
from design_tools.text.spans import Piece, from_pieces, scaled_type
from design_tools.text.story import Story, story_of
from design_tools.text.turning import FINENESS, bent, on_endless, on_subpaths, rulers_of, turned_upright

SIZE_STEP = 0.25
OPEN = Surroundings()


class TextFrame(NamedTuple):
    """A text layer's box. A side that is None takes what the text needs."""

    layer: Text
    width: float | None
    height: float | None
    around: Surroundings = OPEN

    @property
    def sides(self) -> tuple[float, float]:
        """Along its lines and across them."""
        width, height = (math.inf if side is None else side for side in (self.width, self.height))
        return (height, width) if self.layer.flow.vertical else (width, height)


class Pouring(NamedTuple):
    columns: list[list[Row]]
    end: Cursor
    width: float
    overflow: bool


def length_of(block: TextBlock) -> int:
    return sum(len(line.text) + 1 for line in block.lines)


def typeset(
    layer: Text, width: float | None, height: float | None, fonts: Fonts, around: Surroundings = OPEN
) -> TextBlock:
    """Sets a layer's text in a box. A side that is None takes what the text needs."""
    if layer.flow.story:  # the rest of a thread needs the whole document
        return Thread((TextFrame(layer, width, height, around),), fonts).block(layer.id)
    setting = Text(
        id="",
        text=layer.text,
        style=layer.style,
        spans=layer.spans,
        paragraph=layer.paragraph,
        vertical_align=layer.vertical_align,
        min_size=layer.min_size,
        flow=layer.flow,
    )
    return set_alone(TextFrame(setting, width, height, around), fonts)


@kept_by_length(length_of)
def set_alone(frame: TextFrame, fonts: Fonts) -> TextBlock:
    if track := frame.layer.flow.track:
        return set_on_track(frame, track, fonts)
    layer = fitted(frame.layer, [frame], fonts)
    return block_of(frame, pour_frame(story_of(layer, fonts), Cursor(), frame), layer.style.size)


class Thread:
    """One story in several frames. What the last has no room for is not shown, and counts as its overflow."""

    def __init__(self, frames: tuple[TextFrame, ...], fonts: Fonts) -> None:
        vertical = frames[0].layer.flow.vertical
        frames = tuple(
            f._replace(layer=replace(f.layer, flow=replace(f.layer.flow, vertical=vertical))) for f in frames
        )
        self.head = fitted(frames[0].layer, frames, fonts) if len(frames) > 1 else frames[0].layer
        self.story, self.last = story_of(self.head, fonts), frames[-1].layer.id
        pourings = zip(frames, pour_frames(self.story, frames), strict=True)
        self.pourings = {frame.layer.id: (frame, pouring) for frame, pouring in pourings}
        self.blocks: dict[str, TextBlock] = {}

    def block(self, layer_id: str) -> TextBlock:
        """Glyphs are positioned only for the frames that are asked for."""
        if layer_id not in self.blocks:
            frame, pouring = self.pourings[layer_id]
            bare = replace(frame.layer, style=self.head.style, paragraph=self.head.paragraph)
            part = from_pieces(bare, pieces_in([row for rows in pouring.columns for row in rows]))
            block = block_of(frame, pouring, self.head.style.size, part)
            if layer_id == self.last and block.overflow:
                rest = "\n".join(entry.body.text for entry in self.story[pouring.end.paragraph :])
                block = changed(block, overset=rest[pouring.end.offset :].strip())
            self.blocks[layer_id] = block
        return self.blocks[layer_id]


def pieces_in(rows: list[Row]) -> Iterator[Piece]:
    for _, group in groupby(rows, key=lambda row: row.cursor.paragraph):
        own = list(group)
        body, cap = own[0].entry.body, own[0].entry.cap
        if cap and not own[0].cursor.offset:
            yield cap.text, replace(cap.first_style, size=body.first_style.size)
        yield from body.between(own[0].cursor.offset, own[-1].end.end)
        if own[-1] is not rows[-1]:
            yield "\n", body.first_style


def pour_frames(story: Story, frames: Sequence[TextFrame], zoom: float = 1) -> Iterator[Pouring]:
    cursor = Cursor()
    for frame in frames:
        pouring = pour_frame(story, cursor, frame, zoom)
        cursor = pouring.end
        is_overset = frame is frames[-1] and not is_finished(story, cursor)
        yield pouring._replace(overflow=pouring.overflow or is_overset)


def pour_frame(story: Story, cursor: Cursor, frame: TextFrame, zoom: float = 1) -> Pouring:
    """`zoom` enlarges the box, which tells how smaller type would break without shaping it again."""
    flow, (width, height) = frame.layer.flow, (side * zoom for side in frame.sides)
    count, gutter = flow.columns if width < math.inf else 1, flow.gutter * zoom
    wide = max(0, width - gutter * (count - 1)) / count
    around = frame.around if width < math.inf else frame.around._replace(obstacles=())
    columns = [Column(n * (wide + gutter) if n else 0, wide, around) for n in range(count)]
    if story[0].body.right_to_left:
        columns.reverse()
    poured = pour(story, cursor, columns, height, spills=not flow.story)
    end = cursor_after(poured, cursor)
    is_deep = depth(poured) > height + HEIGHT_TOLERANCE
    if count > 1 and (flow.even_columns or height == math.inf or is_deep) and is_finished(story, end):
        poured = pour_evenly(story, cursor, columns, poured)
    rows = [row for column in poured for row in column]
    needed = max((row.indent + row.end.width for row in rows), default=0)
    overflow = depth(poured) > height + HEIGHT_TOLERANCE or any(row.is_overfull for row in rows)
    if count > 1 or around.obstacles:
        needed = width + max([0, *(row.end.width - row.room for row in rows)])
    return Pouring(poured, end, needed, overflow or len(rows) > (flow.max_lines or math.inf))


def fitted(layer: Text, frames: Sequence[TextFrame], fonts: Fonts) -> Text:
    """The layer at the largest size from `min_size` to its own at which nothing overflows."""
    full = layer.style.size
    if layer.min_size is None or layer.min_size >= full:
        return layer

    def fits(sized: Text, zoom: float = 1) -> bool:
        return not any(pouring.overflow for pouring in pour_frames(story_of(sized, fonts), frames, zoom))

    def would_fit(size: float) -> bool:
        return fits(trial, trial.style.size / size) if zooms else fits(scaled_type(layer, size / full))

    trial, zooms = layer, all(frame.around == OPEN for frame in frames) and "\t" not in layer.text
    while trial.style.size > layer.min_size + 1e-6 and not fits(trial):  # again if the optical size made it wider
        widest = max(entry.body.width(0, len(entry.body.text)) for entry in story_of(trial, fonts))
        unwrapped = trial.style.size * min(1, frames[0].sides[0] / (widest or 1))
        trial = scaled_type(layer, largest(would_fit, layer.min_size, trial.style.size, unwrapped) / full)
    return trial


def largest(fits: Callable[[float], bool], least: float, too_large: float, guess: float) -> float:
    """A bisection that starts on either side of a guess, which is right for text that stays on one line."""
    low, high = math.floor(least / SIZE_STEP), math.ceil(too_large / SIZE_STEP - 1e-6)
    guesses = [math.floor(guess / SIZE_STEP) + 1, math.floor(guess / SIZE_STEP)]
    while high - low > 1:
        middle = next((step for step in guesses if low < step < high), (low + high) // 2)
        low, high = (middle, high) if fits(middle * SIZE_STEP) else (low, middle)
    return max(least, low * SIZE_STEP)


def block_of(frame: TextFrame, pouring: Pouring, size: float, part: Text | None = None) -> TextBlock:
    (width, height), tall = frame.sides, depth(pouring.columns)
    share = {"top": 0, "center": 0.5, "bottom": 1}[frame.layer.vertical_align]
    drop = (height - tall) * share if height < math.inf and not frame.around.obstacles else 0
    if frame.around.grid:
        drop -= drop % frame.around.grid[1]
    rows = [row for column in pouring.columns for row in column]
    if drop:
        rows = [row._replace(baseline=row.baseline + drop) for row in rows]
    if width == math.inf:
        rows = [row._replace(room=pouring.width - row.indent) for row in rows]
    block = shared_block(tuple(map(kept_line, rows)), pouring.width, tall, size, pouring.overflow, part)
    return turned_upright(block, tall if height == math.inf else height) if frame.layer.flow.vertical else block


@kept_by_length(length_of)
def shared_block(
    lines: tuple[Line, ...], width: float, height: float, size: float, overflow: bool, part: Text | None
) -> TextBlock:
    """A frame of a thread that an edit did not reach keeps its block, and so its pixels."""
    lacking = (run for line in lines for run in line.runs if 0 in run.glyphs)
    missing = {run.text[at] for run in lacking for glyph, at in zip(run.glyphs, run.clusters, strict=True) if not glyph}
    return TextBlock(lines, width, height, size, overflow, "".join(sorted(missing)), decorations_of(lines), part)


def set_on_track(frame: TextFrame, track: Track, fonts: Fonts) -> TextBlock:
    from design_tools.render.paths import outline_path  # rendering imports layout, which imports this

    width = track.outline.width if frame.width is None else frame.width
    height = track.outline.height if frame.height is None else frame.height
    ruler = skia.PathMeasure(path := outline_path(track.outline, width, height), False, FINENESS)
    rulers = rulers_of(path) if track.bounded else [ruler]
    length = sum(one.getLength() for one in rulers)
    place_at = partial(on_subpaths, rulers) if track.bounded else partial(on_endless, ruler)
    straight = replace(frame.layer, flow=replace(frame.layer.flow, track=None, columns=1, vertical=False))
    one_line_each = replace(straight, flow=replace(straight.flow, max_lines=straight.text.count("\n") + 1))
    layer = fitted(straight, [TextFrame(one_line_each, length, None)], fonts)
    pouring = pour_frame(story_of(layer, fonts), Cursor(), TextFrame(layer, None, None))
    block = block_of(TextFrame(layer, None, None), pouring, layer.style.size)
    if not length:
        return changed(block, overflow=True)
    rules: list[Decoration] = []
    lines, runs_off = [], block.width > length + 0.5
    level = block.lines[0].baseline - track.drop * face_for(layer.style, fonts).metrics.cap_height * block.size
    for line, row in zip(block.lines, pouring.columns[0], strict=True):
        start = track.at * length - line.box.width * row.entry.body.share_before
        runs_off |= (track.bounded or not ruler.isClosed()) and not -0.5 <= start <= length - line.box.width + 0.5
        lines.append(bent(line, place_at, start, level))
        if track.bounded:
            rules += rules_along(changed(line, runs=lines[-1].runs))
    return changed(block, lines=tuple(lines), width=width, height=height, overflow=runs_off, decorations=tuple(rules))
