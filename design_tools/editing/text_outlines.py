"""Text as shapes."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import skia
from msgspec.structs import replace

from design_tools.document.geometry import Box, translation
from design_tools.document.layers import Layer, Shape, Text
from design_tools.render.glyphs import decoration_path, layer_space_path, merged
from design_tools.text.block import GlyphRun, TextBlock
from design_tools.text.fonts import Fonts
from design_tools.text.turning import single_clusters
from design_tools.text.typeset import typeset
from design_tools.vector.outlines import outline_in, tight_box


def emoji_layer(run: GlyphRun, fonts: Fonts) -> Text:
    layer = Text(name=run.text[:20], text=run.text, style=replace(run.style, size=run.size, highlight=None))
    (x, y), (own_x, own_y) = run.positions[0], typeset(layer, None, None, fonts).runs[0].positions[0]
    return replace(layer, matrix=run.matrix @ translation(x - own_x, y - own_y))


def outlined(block: TextBlock, box: Box, letters: bool, fonts: Fonts) -> Iterator[Layer]:
    """Shapes keep the text's whole box, so that gradients, masks and neighbours stay as they were."""

    def shape(path: skia.Path, name: str, **paint: Any) -> Shape:
        own = tight_box(path) if letters else box
        return Shape(name=name, form=outline_in(path, own), **own._asdict(), **paint)

    for decoration in block.decorations:
        yield shape(decoration_path(decoration), "rule", fill=decoration.paint)
    runs = [one for run in block.runs for one in (single_clusters(run) if letters or run.face.is_color else [run])]
    runs = [run for run in runs if run.text.strip()]
    for (fill, stroke, _), group in groupby(runs, key=lambda r: (r.style.fill, r.style.stroke, letters and r)):
        path, own = skia.Path(), [run for run in group if not run.face.is_color]
        for run in own:
            path.addPath(skia.AsWinding(merged(layer_space_path(run))))
        if not path.isEmpty():
            yield shape(path, own[0].text if letters and own[0].text.isalnum() else "letters", fill=fill, stroke=stroke)
    yield from (emoji_layer(run, fonts) for run in runs if run.face.is_color)
