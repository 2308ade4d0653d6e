"""Text as text boxes. What PowerPoint could not flow as we do keeps our line breaks and baselines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from design_tools.document.effects import Effect
from design_tools.document.geometry import IDENTITY, Box, Matrix, union
from design_tools.drawing.tree import Glyphs
from design_tools.formats.exporting import legal
from design_tools.formats.pptx.drawing import Element, Slide, own_fill, placement, preset, shadow_of, shape_element, tag
from design_tools.formats.pptx.paragraphs import ALIGNS, SLACK, as_set, can_reflow, framing, paragraphs_of
from design_tools.formats.pptx.runs import LARGEST, MOST_TABS, SMALLEST, Pen, made_up, run_of
from design_tools.formats.pptx.terms import PER_POINT
from design_tools.layout.text_edges import alignment_share
from design_tools.text.block import GlyphRun, TextBlock
from design_tools.text.fonts import face_for
from design_tools.text.widths import word_spacing

DESCENT = 0.2  # ems of a line of exact height that lie below its baseline
CLOSE = 0.5  # pixels
UNSEEN = str.maketrans({"\xad": "", "\r": " ", "\n": "", "\u2028": "", "\t": "", "\u2060": ""})


class Row(NamedTuple):
    runs: list[GlyphRun]  # left to right
    baseline: float
    ends_paragraph: bool

    @property
    def size(self) -> float:
        return max(run.size for run in self.runs)

    @property
    def is_backwards(self) -> bool:
        return sum(len(run.text) * (1 if run.right_to_left else -1) for run in self.runs) > 0

    @property
    def tabs(self) -> list[GlyphRun]:
        """The runs that start after a gap."""
        gaps = [after for before, after in pairwise(self.runs) if after.box.x - before.box.right > 0.1 * after.size]
        return [] if self.is_backwards else gaps[:MOST_TABS]

    def anchor(self, share: float) -> float:
        return self.runs[0].box.x * (1 - share) + self.runs[-1].box.right * share


def can_be_live(block: TextBlock, box: Box, matrix: Matrix) -> bool:
    return matrix.a * matrix.d > matrix.b * matrix.c and all(
        run.matrix == IDENTITY
        and not (run.upright or run.style.stroke)
        and own_fill(run.style.fill, box) is not None
        and SMALLEST <= run.size * matrix.scale / PER_POINT <= LARGEST
        for run in block.runs
    )


def columns_of(block: TextBlock) -> list[list[Row]]:
    """Runs of lines that go down the page. A drop cap is a column of its own."""
    columns, caps = list[list[Row]](), list[list[Row]]()
    for line in block.lines:
        runs = sorted((run for run in line.runs if run.glyphs), key=lambda run: run.box.x)
        dropped = [
            run for run in runs if run.positions[0][1] > line.baseline + block.size / 2 and run.size > 1.5 * block.size
        ]
        caps += [[Row([run], run.positions[0][1], True)] for run in dropped]
        row = Row([run for run in runs if run not in dropped], line.baseline, line.ends_paragraph)
        if any(run.text.strip() for run in row.runs):
            if not columns or row.baseline <= columns[-1][-1].baseline + CLOSE:
                columns.append([])
            columns[-1].append(row)
    return caps + columns


def text_boxes(
    slide: Slide, mark: Glyphs, matrix: Matrix, opacity: float, effects: tuple[Effect, ...]
) -> Iterator[Element]:
    layer, block, box = mark.layer, mark.block, mark.placed.box
    pen = Pen(slide, box, matrix.scale / PER_POINT, opacity)

    def text_box(where: Element, settings: Element, paragraphs: Iterable[Element]) -> Element:
        looks = where, preset("rect"), tag("a:noFill"), shadow_of(effects, matrix.scale)
        body = tag("p:txBody", settings, tag("a:lstStyle"), *paragraphs)
        return shape_element(slide.label(layer), *looks, body=body, holder=slide.holders.get(layer.id))

    # What only a wider stand-in made us shrink keeps its size.
    is_stand_in = pen.lacks(layer.style, face_for(layer.style, slide.job.doc.fonts))
    if can_reflow(shown := (block.part or layer) if is_stand_in else as_set(layer, block)):
        if block.runs or layer.id in slide.holders:
            yield text_box(*framing(pen, shown, block, matrix), paragraphs_of(pen, shown))
        return
    columns, share = columns_of(block), alignment_share(block.part or layer, slide.job.doc.fonts)
    for column in columns:
        ink = union(run.box for row in column for run in row.runs)
        room = ink if len(columns) > 1 else union([ink, box])
        slack = SLACK * room.width + column[0].size
        room = room._replace(x=room.x - slack * share, width=room.width + slack)
        setter = Setter(pen, room, share)
        paragraphs: list[Element] = []
        top = bottom = 0.0
        for group in setter.paragraphs_in(column):
            first, foot = group[0], group[0].baseline + DESCENT * group[0].size
            height = group[1].baseline - first.baseline if len(group) > 1 else first.size * layer.paragraph.line_height
            if not paragraphs:
                top = bottom = foot - height
            elif foot - height < bottom - CLOSE and len(group) > 1:  # there is no negative space before a paragraph
                paragraphs.append(setter.paragraph([group.pop(0)], foot - bottom, 0))
                bottom, foot = foot, foot + height
            height = min(height, foot - bottom)
            paragraphs.append(setter.paragraph(group, height, foot - height - bottom))
            bottom = group[-1].baseline + DESCENT * group[-1].size
        frame = tag("a:bodyPr", tag("a:noAutofit"), wrap="square", anchor="t", lIns=0, tIns=0, rIns=0, bIns=0)
        yield text_box(placement(Box(room.x, top, room.width, bottom - top), matrix), frame, paragraphs)


class Setter(NamedTuple):
    """Sets lines where ours are, with a hard break after each."""

    pen: Pen
    room: Box  # the text box
    share: float  # of a line's spare room that the layer puts before it

    def share_of(self, row: Row) -> float:
        """A row that the layer's alignment would not put in its place is set from the left."""
        miss = row.anchor(self.share) - self.room.x - self.room.width * self.share
        return self.share if abs(miss) < 0.2 * row.size and not row.tabs else 0

    def paragraphs_in(self, column: Sequence[Row]) -> list[list[Row]]:
        """A paragraph of ours is split only where its lines are unevenly spaced or start in different places."""
        groups = [[column[0]]]
        for last, row in pairwise(column):
            group, share = groups[-1], self.share_of(row)
            is_even = (
                len(group) < 2 or abs(row.baseline - last.baseline - group[1].baseline + group[0].baseline) < CLOSE
            )
            is_aligned = share == self.share_of(last) and (
                share or len(group) < 2 or abs(row.anchor(0) - last.anchor(0)) < CLOSE
            )
            if last.ends_paragraph or row.tabs or not (is_even and is_aligned):
                groups.append([])
            groups[-1].append(row)
        return groups

    def paragraph(self, rows: Sequence[Row], height: float, gap: float) -> Element:
        room, unit, first = self.room, self.pen.points * PER_POINT, rows[0]
        share = self.share_of(first)
        hangs_at = first.tabs[0].box.x if first.tabs and len(rows) == 1 else rows[-1].anchor(0)
        margin = 0 if share else max(0, hangs_at - room.x)
        stops = [tag("a:tab", pos=(run.box.x - room.x) * unit, algn="l") for run in first.tabs]
        settings = tag(
            "a:pPr",
            self.pen.spacing("a:lnSpc", height),
            self.pen.spacing("a:spcBef", gap),
            tag("a:tabLst", *stops) if stops else None,
            algn=ALIGNS[share],
            marL=margin * unit,
            indent=0 if share else (first.anchor(0) - room.x - margin) * unit,
            rtl=1 if first.is_backwards else None,
        )
        paragraph = tag("a:p", settings)
        for row in rows:
            if row is not first:
                paragraph.append(tag("a:br", self.pen.look(row.runs[0].style, row.runs[0].face, row.runs[0].size)))
            paragraph.extend(self.runs(row))
        return paragraph

    def runs(self, row: Row) -> Iterator[Element]:
        tabs, runs = row.tabs, row.runs[::-1] if row.is_backwards else row.runs
        for (face, size, style), same in groupby(runs, lambda run: (run.face, run.size, run.style)):
            some = list(same)
            words = "".join("\t" * (run in tabs) + legal(run.text).translate(UNSEEN) for run in some)
            if some[-1] is runs[-1]:
                words = words.rstrip(" ") + "-" * some[-1].text.endswith("\xad")
            spacing = (style.letter_spacing + made_up(face, words, some[0].right_to_left)) * size
            stretch = word_spacing(some[0]) or 0
            for piece in filter(None, re.split("( )", words) if stretch else [words]):
                yield run_of(piece, self.pen.look(style, face, size, spacing + stretch * (piece == " ")))
