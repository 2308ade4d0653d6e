"""Filling and stroking paths."""

from collections.abc import Iterable
from itertools import chain

import skia
from msgspec.structs import replace

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import Box, Outline, Point, scaling, translation
from design_tools.document.paint import Gradient, ImageFill, Paint, Pattern, Stroke
from design_tools.formats.flattening.rasters import paint_picture
from design_tools.formats.pdf.objects import concat, number, numbers
from design_tools.formats.pdf.pictures import Drawn, Pictures
from design_tools.formats.pdf.seamless import seamless
from design_tools.formats.pdf.shadings import gradient_fill
from design_tools.render.glyphs import merged
from design_tools.render.paints import stroke_paint
from design_tools.render.paths import outline_path
from design_tools.vector.outlines import between, segments_of, tight_box

OPERATORS = {"M": "%.4f %.4f m\n", "L": "%.4f %.4f l\n", "C": "%.4f " * 6 + "c\n", "Z": "h\n"}
CAPS, JOINS = ("butt", "round", "square"), ("miter", "round", "bevel")
MAX_PAINT_PIXELS, MESH_PIXELS = 40_000_000, 500_000


def path_operators(path: skia.Path) -> str:
    if path.isRect(rect := skia.Rect()) and path.isLastContourClosed() and path.getPoint(0) == (rect.x(), rect.y()):
        return f"{numbers((rect.x(), rect.y(), rect.width(), rect.height()))} re\n"
    return traced(segments_of(path))


def traced(segments: Iterable[tuple[str, list[Point]]]) -> str:
    verbs: list[str] = []
    through: list[Point] = []
    for verb, points in segments:
        if verb == "Q":
            verb, points = (
                "C",
                [between(through[-1], points[0], 2 / 3), between(points[1], points[0], 2 / 3), points[1]],
            )
        verbs.append(OPERATORS[verb])
        through += points
    return ("".join(verbs) % tuple(chain.from_iterable(through))).replace(".0000 ", " ")


def rule(path: skia.Path) -> str:
    return "*" if path.getFillType() == skia.PathFillType.kEvenOdd else ""


def clip_to(path: skia.Path) -> str:
    return f"{path_operators(path) or '0 0 0 0 re '}W{rule(path)} n\n"


def clip_to_box(box: Box) -> str:
    return f"{numbers(box)} re W n\n"


class Paints:
    """`scale` is always the pixels that a picture should have for each local unit."""

    def __init__(self, pictures: Pictures) -> None:
        self.pictures, self.inks, self.file = pictures, pictures.inks, pictures.file

    def draw(
        self, path: skia.Path, box: Box, fill: Paint | None, stroke: Stroke | None, scale: float, rich: bool = False
    ) -> str:
        filled, stroked = self.fill(path, box, fill, scale, rich=rich), self.stroke(path, box, stroke, scale)
        return stroked + filled if stroke and stroke.behind_fill else filled + stroked

    def fill(
        self, path: skia.Path, box: Box, paint: Paint | None, scale: float, opacity: float = 1, rich: bool = False
    ) -> str:
        if not paint or path.countPoints() < 3 or not (area := tight_box(path)).area:
            return ""
        if isinstance(paint, Color):
            color = self.file.alpha(paint.alpha * opacity) + self.inks.select(paint, rich=rich)
            return f"q {color}{path_operators(path)}f{rule(path)} Q\n" if paint.alpha else ""
        return f"q {clip_to(path)}{self.faded(self.flood(paint, box, area, scale), area, opacity)}Q\n"

    def flat(self, outline: Outline, box: Box, color: Color) -> str:
        """The commonest fill, without the cost of making a Skia path."""
        if not (box.area and outline.width and outline.height and color.alpha):
            return ""
        stretch = concat(scaling(box.width / outline.width, box.height / outline.height))
        ink = self.file.alpha(color.alpha) + self.inks.select(color)
        return f"q {ink}{stretch}{traced(outline.segments(outline.width, outline.height))}f{'*' * outline.even_odd} Q\n"

    def faded(self, content: str, area: Box, opacity: float) -> str:
        if opacity == 1 or not content:
            return content
        return f"q {self.file.alpha(opacity)}{self.file.group(content, area)} Do Q\n"

    def stroke(self, path: skia.Path, box: Box, stroke: Stroke | None, scale: float, opacity: float = 1) -> str:
        if not stroke or stroke.width <= 0 or path.isEmpty():
            return ""
        clip = clip_to(path) if stroke.align == "inside" else ""
        if stroke.align != "outside" and isinstance(stroke.paint, Color):
            color = self.file.alpha(stroke.paint.alpha * opacity) + self.inks.select(stroke.paint, stroking=True)
            pen = f"{number(stroke.width * (2 if clip else 1))} w {number(max(1, stroke.miter_limit))} M "
            pen += f"{CAPS.index(stroke.cap)} J {JOINS.index(stroke.join)} j "
            if period := 2 * sum(stroke.dash):
                pen += f"[{numbers(stroke.dash)}] {number(stroke.dash_offset % period)} d "
            return f"q {clip}{color}{pen}{path_operators(path)}S Q\n"
        stroke_paint(replace(stroke, paint=BLACK), box).getFillPath(path, outline := skia.Path(), None, 4 * scale)
        if stroke.align == "outside":
            whole = skia.Path(path) if rule(path) else merged(path)
            clip = f"{numbers(tight_box(outline).grown(1))} re {path_operators(whole)}W* n\n"
        return f"q {clip}{self.fill(outline, box, stroke.paint, scale, opacity)}Q\n"

    def flood(self, paint: Paint, box: Box, area: Box, scale: float) -> str:
        """Covers the current clip, which lies within `area`, with a paint that is laid out in `box`."""
        if isinstance(paint, Gradient):
            return gradient_fill(self.inks, paint, box, area.grown(1))
        if isinstance(paint, Pattern):
            return self.tiles(paint, box, area, scale)
        return self.pictures.draw((paint, box, area, scale), lambda: sampled(paint, box, area, scale))

    def tiles(self, pattern: Pattern, box: Box, area: Box, scale: float) -> str:
        """A tiling pattern, inside a form: a pattern is laid out in its form's space, whatever the matrix is."""
        tile, matrix = Box(0, 0, pattern.width, pattern.height), translation(box.x, box.y) @ pattern.matrix
        scale *= pattern.matrix.scale
        # The ground is one fill, since readers leave hairlines between tiles.
        ground = self.fill(skia.Path.Rect(skia.Rect.MakeXYWH(*area)), box, pattern.background, scale)
        covered = matrix.inverse().box(area)
        if coats := seamless(pattern, covered):
            return ground + concat(matrix) + "".join([self.fill(path, tile, color, scale) for path, color in coats])
        content = ""
        if pattern.picture:
            content = self.flood(ImageFill(picture=pattern.picture, fit="stretch"), tile, tile, scale)
        for mark in pattern.marks:
            own = Box(0, 0, mark.outline.width, mark.outline.height)
            path = outline_path(mark.outline, own.width, own.height)
            drawn = f"q {concat(mark.matrix)}{self.draw(path, own, mark.fill, mark.stroke, scale)}Q\n"
            content += self.faded(drawn, tile, mark.opacity)
        about = {"PatternType": 1, "PaintType": 1, "TilingType": 2, "BBox": list(tile)}
        about |= {"XStep": tile.width, "YStep": tile.height, "Resources": self.file.resources_of(content)}
        name = self.file.named("Pattern", (content, tile), lambda: self.file.stream(about, content.encode()))
        tiled = self.file.form(f"/Pattern cs {name} scn {numbers(covered)} re f", covered)
        return f"{ground}{concat(matrix)}{tiled} Do\n"


def sampled(paint: Paint, box: Box, area: Box, scale: float) -> Drawn:
    most = MAX_PAINT_PIXELS if isinstance(paint, ImageFill) else MESH_PIXELS
    if isinstance(paint, ImageFill):
        finest = max(paint.picture.width / (box.width or 1), paint.picture.height / (box.height or 1))
        scale = min(scale, finest)
    scale = min(scale, (most / area.area) ** 0.5)
    return Drawn(paint_picture(paint, box, area, scale), area)
