"""<textPath> as live text on a track."""

from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec.structs import replace

from design_tools.document.geometry import scaling, translation
from design_tools.document.layers import Layer, Text
from design_tools.document.type_styles import TextFlow, Track
from design_tools.formats.rebuilding.lettering import ANCHORS, Row, painted_in, text_of
from design_tools.formats.svg.characters import Character
from design_tools.formats.svg.geometry import SHAPES, figure_of, unit_along
from design_tools.formats.svg.scope import Scope, Unsupported
from design_tools.formats.svg.source import Element
from design_tools.text.turning import rulers_of
from design_tools.vector.outlines import outline_in, tight_box, transformed

REASON = "text on a path that is missing or has no length"


def is_on_path(characters: list[Character]) -> bool:
    return any(track_of(character) is not None for character in characters)


def text_on_path(
    characters: list[Character], rows_of: Callable[[list[Character]], Iterable[Row]], scope: Scope
) -> tuple[Layer, ...]:
    """A layer for each stretch of text that starts at a place of its own, such as the two arcs of a badge."""
    layers = []
    for track, group in groupby(characters, track_of):
        own = list(group)
        if not "".join(one.text for one in own).strip():
            continue
        if track is None:
            raise Unsupported("text that is partly on a path")
        layers += [along(track, row, scope) for row in rows_of(own) if row.text.strip()]
    return tuple(layers)


def track_of(character: Character) -> Element:
    return next((element for element, _ in character.chain if element.tag == "textPath"), None)


def along(track: Element, row: Row, scope: Scope) -> Text:
    """The row's x is a distance along the path, and its baseline a distance from it."""
    guide, zoom, typefaces = scope.linked(track), scope.matrix.scale, scope.job.typefaces
    if guide is None or guide.tag not in SHAPES or not (figure := figure_of(guide, scope)):
        raise Unsupported(REASON)
    path = transformed(figure.path, scaling(zoom, zoom) @ scope.transform(guide, "transform"))
    if not (lengths := [ruler.getLength() for ruler in rulers_of(path)]):
        raise Unsupported(REASON)
    length, unit, layer = sum(lengths), zoom * unit_along(guide, figure.path), text_of([row])
    box, anchor = tight_box(path), row.x + scope.length(track.get("startOffset"), 0, length / unit) * unit
    start = anchor - (width := typefaces.set(layer).width) * ANCHORS[row.align]
    is_ruled = any(style.underline or style.strikethrough for _, style in row.pieces)
    bounded = is_ruled or len(lengths) > 1 or not -0.5 <= start <= length - width + 0.5
    drop = row.baseline / (typefaces.face(layer.style).metrics.cap_height * layer.style.size)
    flow = TextFlow(track=Track(outline=outline_in(path, box), at=anchor / length, drop=drop, bounded=bounded))
    layer = replace(layer, flow=flow, width=box.width, height=box.height)
    return painted_in(layer, *box[2:], scope.matrix @ scaling(1 / zoom, 1 / zoom) @ translation(box.x, box.y))
