"""A sheet that a chart is drawn on. What is drawn is stored in shares of the frame, so it follows a resize."""

from typing import Any, Literal, TypeVar

import skia
from msgspec.structs import replace

from design_tools.content.look import LINING_FIGURES, UNSNAPPED, Look
from design_tools.document.color import Color
from design_tools.document.geometry import Box
from design_tools.document.layers import Layer, Shape, Text
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.document.units import Percent
from design_tools.vector.outlines import shape_of, tight_box

Drawn = TypeVar("Drawn", Shape, Text)
Align = Literal["left", "center", "right"]
ALIGNED = {"left": 0, "center": 0.5, "right": 1}


class Drawing:
    def __init__(self, name: str, look: Look, width: float, height: float) -> None:
        self.name, self.look, self.box = name, look, Box(0, 0, width, height)
        self.layers: list[Layer] = []
        self.lettered: list[Box] = []
        self.em = look.size
        self.plain = look.style(features=LINING_FIGURES[:1])
        self.quiet = replace(self.plain, fill=look.muted)
        self.strong = replace(self.plain, weight=600)

    def put(self, name: str, layer: Drawn, box: Box) -> None:
        wholes = (self.box.width, self.box.height) * 2
        x, y, width, height = (Percent(value=100 * part / whole) for part, whole in zip(box, wholes, strict=True))
        tall = None if isinstance(layer, Text) else height
        self.layers.append(replace(layer, name=f"{self.name} {name}", x=x, y=y, width=width, height=tall))

    def block(self, name: str, box: Box, fill: Color, **fields: Any) -> None:
        self.put(name, Shape(fill=fill, **fields), box)

    def path(self, name: str, path: skia.Path, **fields: Any) -> None:
        self.put(name, shape_of(path, **fields), tight_box(path))

    def width_of(self, words: str, style: TextStyle | None = None) -> float:
        return self.look.measured(words, style or self.plain).width + 1

    def height_of(self, words: str, width: float) -> float:
        return self.look.measured(words, self.plain, width).height

    def text(
        self,
        name: str,
        words: str,
        style: TextStyle,
        x: float,
        y: float,
        align: Align,
        width: float | None = None,
        rotation: float = 0,
    ) -> None:
        """`x` is the edge or centre that it is aligned to, and `y` its middle."""
        if not words.strip():
            return
        width = width or self.width_of(words, style) + self.em * 0.1
        height = self.look.measured(words, style, width).height
        layer = Text(text=words, style=style, paragraph=ParagraphStyle(align=align), rotation=rotation, flow=UNSNAPPED)
        self.lettered.append(Box(x - width * ALIGNED[align], y - height / 2, width, height))
        self.put(name, layer, self.lettered[-1])

    def key(self, number: int, words: str, color: Color, x: float, y: float, width: float | None = None) -> None:
        """One entry of a legend."""
        side = self.em * 0.75
        self.block(f"key {number}", Box(x, y - side / 2, side, side), color, radius=(side * 0.22,) * 4)
        self.text(f"legend {number}", words, self.plain, x + self.em * 1.15, y, "left", width)

    def legend(self, names: list[str], colors: list[Color]) -> float:
        """Keys along the top, wrapping. Returns the height that they take."""
        x, y = 0.0, self.em * 0.6
        for number, (name, color) in enumerate(zip(names, colors, strict=True), 1):
            width = self.width_of(name) + self.em * 1.25
            if x and x + width > self.box.width:
                x, y = 0, y + self.em * 1.5
            self.key(number, name, color, x, y)
            x += width + self.em * 1.2
        return y + self.em * 1.3
