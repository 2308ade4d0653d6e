"""<textPath> as live text on a track."""

import skia
from msgspec.structs import replace

from design_tools.document.geometry import scaling, translation
from design_tools.document.layers import Text
from design_tools.document.type_styles import TextFlow, Track
from design_tools.formats.rebuilding.lettering import Row, painted_in, text_of
from design_tools.formats.svg.characters import Character
from design_tools.formats.svg.geometry import SHAPES, figure_of
from design_tools.formats.svg.scope import Scope, Unsupported
from design_tools.vector.outlines import outline_in, tight_box, transformed

REASON = "text on a path with letters placed one by one"


def is_on_path(characters: list[Character]) -> bool:
    return any(element.tag == "textPath" for character in characters for element, _ in character.chain)


def text_on_path(characters: list[Character], rows: list[Row], scope: Scope) -> Text:
    _, (track, _), *_ = (*characters[0].chain, characters[0].chain[0])
    is_one_run = len(rows) == 1 and all(one.chain[1:2] and one.chain[1][0] is track for one in characters)
    guide, zoom = scope.linked(track), scope.matrix.scale
    if not is_one_run or guide is None or guide.tag not in SHAPES:
        raise Unsupported(REASON)
    if not (figure := figure_of(guide, scope)):
        raise Unsupported(REASON)
    path = transformed(figure.path, scaling(zoom, zoom) @ scope.transform(guide, "transform"))
    if not (length := skia.PathMeasure(path, False).getLength()):
        raise Unsupported(REASON)
    box, at = tight_box(path), scope.length(track.get("startOffset"), 0, length / zoom) * zoom / length
    flow = TextFlow(track=Track(outline=outline_in(path, box), at=at))
    layer = replace(text_of(rows), flow=flow, width=box.width, height=box.height)
    scope.job.typefaces.set(layer)
    return painted_in(layer, *box[2:], scope.matrix @ scaling(1 / zoom, 1 / zoom) @ translation(box.x, box.y))
