"""A slide's shapes, pictures and groups as layers."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import skia
from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, Matrix, rotation, scaling, translation
from design_tools.document.layers import Group, Image, Layer, Role, Shape, Text
from design_tools.document.masks import Mask
from design_tools.document.paint import Stroke
from design_tools.errors import DesignError
from design_tools.formats.pptx.terms import PER_DEGREE, WHOLE, text_area
from design_tools.formats.pptx_import.charts import chart_of
from design_tools.formats.pptx_import.outlines import adjustments, arrowhead, freeform, preset_path
from design_tools.formats.pptx_import.paints import color_in, effects_of, fill_of, picture_in, stroke_of, unit
from design_tools.formats.pptx_import.parts import Element, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import PIXEL, Scope, kind_of
from design_tools.formats.pptx_import.tables import table_of
from design_tools.formats.pptx_import.text import inherited, shows_number, text_in, words_in
from design_tools.limits import MAX_LAYERS, MAX_LENGTH, MAX_NESTING, within
from design_tools.vector.outlines import outline_in, shape_of, transformed

ROLES: dict[str, Role] = {"title": "headline", "ctrTitle": "headline", "subTitle": "subhead", "body": "body"}
ROLES |= {"obj": "body", "ftr": "detail", "dt": "detail"}
USUAL_ROUNDING = 0.16667


class Place(NamedTuple):
    box: Box
    turn: float
    flip_x: bool
    flip_y: bool

    @property
    def fields(self) -> dict[str, Any]:
        box = {name: round(length, 3) for name, length in self.box._asdict().items()}
        return box | {"rotation": self.turn, "flip_x": self.flip_x, "flip_y": self.flip_y}

    @property
    def spin(self) -> Matrix:
        """Its flips and turn, about its centre."""
        (x, y), flips = self.box.center, scaling(-1 if self.flip_x else 1, -1 if self.flip_y else 1)
        return translation(x, y) @ rotation(self.turn) @ flips @ translation(-x, -y)


class Space(NamedTuple):
    """A group moves and stretches its shapes' boxes, but not their type or their lines."""

    stretch: Matrix = IDENTITY
    groups: tuple[Place, ...] = ()  # innermost first

    def place(self, transform: Element | None) -> Place:
        own, turn = box_of(transform, "off", "ext"), number([transform], "rot") / PER_DEGREE
        across, down = (self.stretch.a, self.stretch.d)[:: -1 if 45 <= turn % 180 < 135 else 1]
        (x, y), width, height = self.stretch.point(*own.center), own.width * across, own.height * down
        within(max(abs(x), abs(y), width, height), MAX_LENGTH, "pixels across a shape")
        return Place(
            Box(x - width / 2, y - height / 2, width, height),
            turn,
            is_on([transform], "flipH"),
            is_on([transform], "flipV"),
        )

    def outermost(self, place: Place) -> Place:
        """Once the groups around it have turned and flipped."""
        for group in self.groups:
            (x, y), box = group.spin.point(*place.box.center), place.box
            turn = group.turn + (place.turn if group.flip_x == group.flip_y else -place.turn)
            box = box._replace(x=x - box.width / 2, y=y - box.height / 2)
            place = Place(box, turn, place.flip_x != group.flip_x, place.flip_y != group.flip_y)
        return place


def box_of(transform: Element | None, corner: str, size: str) -> Box:
    x, y = (number([first([transform], corner)], axis) / PIXEL for axis in "xy")
    return Box(x, y, *(max(0, number([first([transform], size)], side) / PIXEL) for side in ("cx", "cy")))


def layers_of(scope: Scope, shapes: Iterable[Element], space: Space) -> Iterator[Layer]:
    within(len(space.groups), MAX_NESTING - 4, "levels of nesting")
    for shape in shapes:
        if shape.tag == "contentPart":
            scope.lose("ink is left out")
        if shape.tag not in ("sp", "cxnSp", "pic", "grpSp", "graphicFrame"):
            continue
        scope.source.layers += 1
        within(scope.source.layers, MAX_LAYERS, "shapes in the deck")
        label, lineage = shape.find("*/cNvPr"), scope.lineage(shape)
        scope.shape = name = " ".join(setting([label], "name").replace("/", " ").split())[:60]
        href = scope.address(label)
        transform = first(lineage, "spPr/xfrm", "grpSpPr/xfrm", "xfrm")
        if shape.tag == "grpSp":
            layers = [*layers_of(scope, shape, inside(space, transform))]
        else:
            layers = parts_of(scope, lineage, space.outermost(space.place(transform)), name)
        if layers:
            layer = Group(children=tuple(layers)) if len(layers) > 1 or shape.tag == "grpSp" else layers[0]
            yield replace(
                layer,
                name=name,
                href=href,
                alt=setting([label], "descr") or layer.alt,
                visible=not is_on([label], "hidden"),
            )


def inside(space: Space, transform: Element | None) -> Space:
    place, inner = space.place(transform), box_of(transform, "chOff", "chExt")
    across = place.box.width / inner.width if inner.width else space.stretch.a
    down = place.box.height / inner.height if inner.height else space.stretch.d
    stretch = translation(*place.box[:2]) @ scaling(across, down) @ translation(-inner.x, -inner.y)
    return Space(stretch if inner.width or inner.height else space.stretch, (place, *space.groups))


def parts_of(scope: Scope, lineage: list[Element], place: Place, name: str) -> list[Layer]:
    if lineage[0].tag == "graphicFrame":
        return framed(scope, lineage[0], place, name or "table")
    if lineage[0].tag == "pic":
        return picture_of(scope, lineage, place)
    drawn, words = figure_of(scope, lineage, place, name), text_of(scope, lineage, place)
    if words and not drawn:
        words = replace(words, effects=effects_of(scope, lineage))
    return [*drawn, replace(words, name=f"{name} text")] if words else drawn


def line_of(scope: Scope, lineage: list[Element], box: Box) -> Stroke | None:
    reference = first(lineage, "style/lnRef")
    lines = [*(one.find("spPr/ln") for one in lineage), scope.theme_style(reference, "ln")]
    return stroke_of(scope, lines, box, color_in(scope, reference))


def form_of(scope: Scope, lineage: list[Element], box: Box) -> tuple[Shape, skia.Path | None]:
    """A shape with only its form, and its path unless it is a rectangle or an ellipse."""
    geometry = first(lineage, "spPr/prstGeom", "spPr/custGeom")
    name, handle, short = setting([geometry], "prst", "rect"), adjustments(geometry), min(box.width, box.height)
    one, other = (short * min(handle(at, usual), 0.5) for at, usual in ((1, USUAL_ROUNDING), (2, 0)))
    radii = {
        **dict.fromkeys(("rect", "flowChartProcess"), (0.0, 0.0, 0.0, 0.0)),
        **dict.fromkeys(("roundRect", "flowChartAlternateProcess"), (one, one, one, one)),
        "flowChartTerminator": (short / 2,) * 4,
        "round1Rect": (0, one, 0, 0),
        "round2SameRect": (one, one, other, other),
        "round2DiagRect": (one, other, one, other),
    }
    if geometry is not None and geometry.tag == "custGeom":
        path = freeform(geometry, box.width, box.height, PIXEL)
    elif name in radii:
        return Shape(radius=radii[name]), None
    elif name in ("ellipse", "flowChartConnector"):
        return Shape(form="ellipse"), None
    elif (path := preset_path(name, box.width, box.height, handle)) is None:
        scope.lose(f"the shape {name[:40]} is a rectangle")
        return Shape(), None
    return Shape(form=outline_in(path, Box(0, 0, box.width, box.height))), path


def figure_of(scope: Scope, lineage: list[Element], place: Place, name: str) -> list[Layer]:
    fill, stroke = fill_of(scope, lineage, place.box), line_of(scope, lineage, place.box)
    if not (fill or stroke):
        return []
    shape, path = form_of(scope, lineage, place.box)
    kind = setting([first(lineage, "spPr/prstGeom")], "prst")
    fill = None if lineage[0].tag == "cxnSp" or kind == "line" else fill
    layers: list[Layer] = [
        replace(
            shape, name=f"{name} shape", fill=fill, stroke=stroke, effects=effects_of(scope, lineage), **place.fields
        )
    ]
    for end in ("head", "tail"):
        if (
            stroke
            and path
            and path.countPoints()
            and setting([first(lineage, f"spPr/ln/{end}End")], "type", "none") != "none"
        ):
            tip = arrowhead(path, end == "head", 3 * max(stroke.width, 2.5))
            onto = place.spin @ translation(*place.box[:2])
            layers.append(shape_of(transformed(tip, onto), name=f"{name} {end}", fill=stroke.paint))
    return layers


def text_of(scope: Scope, lineage: list[Element], place: Place) -> Text | None:
    if (body := lineage[0].find("txBody")) is None:
        return None
    if not (any(words.strip() for words in body.xpath(".//t/text()")) or shows_number(body)):
        return None
    box, frames = place.box, [one.find("txBody/bodyPr") for one in lineage]
    form = first(lineage, "spPr/prstGeom")
    name = setting([form], "prst")
    box = text_area(box, name, adjustments(form)(1, USUAL_ROUNDING if name == "roundRect" else 0.5))
    if (own := lineage[0].find("txXfrm")) is not None:  # SmartArt places its words apart from their shape
        shape, words = box_of(lineage[0].find("spPr/xfrm"), "off", "ext"), box_of(own, "off", "ext")
        box = words._replace(x=words.x + place.box.x - shape.x, y=words.y + place.box.y - shape.y)
        place = Place(box, place.turn + number([own], "rot") / PER_DEGREE, False, False)
    if shows_number(body) and scope.number is not None:
        scope.lose("a slide number in a text box no longer updates")
    layer = text_in(scope, words_in(scope, body, inherited(scope, lineage)), frames, box)
    layer = replace(layer, role=ROLES.get(kind_of(lineage)))
    if not (turn := (place.turn + 180 * place.flip_y) % 360):  # words are never mirrored
        return layer
    x, y, width, height = (
        side if isinstance(side, float | int) else box.width for side in (layer.x, layer.y, layer.width, layer.height)
    )
    to_x, to_y = Place(place.box, turn, False, False).spin.point(x + width / 2, y + height / 2)
    return replace(layer, x=to_x - width / 2, y=to_y - height / 2, width=width, rotation=layer.rotation + turn)


def picture_of(scope: Scope, lineage: list[Element], place: Place) -> list[Layer]:
    fill = lineage[0].find("blipFill")
    if first(lineage, "*/nvPr/videoFile", "*/nvPr/audioFile") is not None:
        scope.lose("a video or sound is only its picture")
    if not (place.box.area and (picture := picture_in(scope, fill))):
        return []
    left, top, right, bottom = (number([first([fill], "srcRect")], side) / WHOLE for side in "ltrb")
    asked = Box(left, top, 1 - left - right, 1 - top - bottom)
    if not (crop := asked.overlap(Box(0, 0, 1, 1))).area > 0:
        return []
    box = place.box  # a crop may reach past the picture, which then fills only part of the box
    onto = translation(box.x, box.y) @ scaling(box.width / asked.width, box.height / asked.height)
    place = place._replace(box=(onto @ translation(-asked.x, -asked.y)).box(crop))
    shape, _ = form_of(scope, lineage, place.box)
    image = Image(
        picture=picture,
        fit="stretch",
        crop=crop,
        radius=shape.radius,
        effects=effects_of(scope, lineage),
        **place.fields,
    )
    image = replace(image, opacity=unit(number([first([fill], "blip/alphaModFix")], "amt", WHOLE) / WHOLE))
    stroke, own = line_of(scope, lineage, place.box), Box(0, 0, place.box.width, place.box.height)
    if shape.form == "rectangle":
        return [replace(image, stroke=stroke)]
    edge = outline_in(skia.Path().addOval(skia.Rect(*own)), own) if isinstance(shape.form, str) else shape.form
    return [
        replace(image, masks=(Mask(source=edge),)),
        *([replace(shape, stroke=stroke, **place.fields)] if stroke else []),
    ]


def framed(scope: Scope, frame: Element, place: Place, name: str) -> list[Layer]:
    """A table, a chart, SmartArt or another program's object."""
    content = frame.find("graphic/graphicData")
    if (table := first([content], "tbl")) is not None:
        return [replace(table_of(scope, table, name), x=place.box.x, y=place.box.y)]
    if chart := scope.part.linked(first([content], "chart")):
        try:
            return chart_of(dataclasses.replace(scope, part=chart), chart.root, name, place.box)
        except DesignError as error:
            scope.lose(f"a chart is left out ({error})")
            return []
    if (data := scope.part.linked(first([content], "relIds"), "dm")) is not None:
        _, drawing = scope.part.links.get(setting([data.root.find(".//dataModelExt")], "relId"), ("", None))
        if drawing:
            scope.lose("SmartArt is plain shapes")
            shapes, space = drawing.root.iterfind("spTree/*"), Space(translation(*place.box[:2]))
            return list(layers_of(dataclasses.replace(scope, part=drawing), shapes, space))
    if (preview := first([content], ".//pic")) is not None:
        scope.lose("an embedded object is only its picture")
        return picture_of(scope, [preview], place)
    scope.lose("an embedded object or diagram with no picture is left out")
    return []
