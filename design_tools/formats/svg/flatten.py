"""Drawing one element with resvg, for what cannot stay editable."""

import copy
import io
import math

from lxml import etree
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.geometry import Box
from design_tools.document.layers import Image
from design_tools.formats.rebuilding.proof import (
    Cutting,
    flat_layer,
    on_grid,
    our_picture,
    trimmed,
)
from design_tools.formats.svg.cascade import declare
from design_tools.formats.svg.fonts import pin_fonts
from design_tools.formats.svg.links import as_markup
from design_tools.formats.svg.resvg import rendered
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.sheet import data_url
from design_tools.formats.svg.source import Element, referred_to
from design_tools.formats.svg.values import numbers, written_matrix
from design_tools.limits import within
from design_tools.render.extent import ink_box
from design_tools.storage.assets import put_asset

SCREEN_ZOOM = 2
GRID = 4  # a part that is redrawn lies on whole pixels at every quarter step of zoom
LEAST_COST = 200_000  # even a tiny part costs as much as this many pixels
PROBE_SIDE = 256
MOST_READS, MAX_ORDER = 3e8, 100
UNKNOWN_TO_RESVG = "(//foreignObject | //flowRoot)[not(ancestor::foreignObject or @data-pictured)]"
LEFT_TO_THE_LAYER = ("transform", "transform-origin", "opacity", "display", "style")


def inheritance(scope: Scope) -> Element:
    """A group that hands down the scope's style."""
    declare(group := etree.Element("g"), scope.style | {"font-size": str(scope.font_size)})
    return group


def detached(element: Element) -> Element:
    twin = copy.deepcopy(element)
    twin.tail = None
    return twin


def bare(element: Element, *more: str) -> Element:
    """A copy without its clip and mask."""
    twin = detached(element)
    for name in ("clip-path", "mask", *more):
        twin.attrib.pop(name, None)
    return twin


def definitions(element: Element, scope: Scope) -> Element:
    """All that an element refers to, however indirectly, each under the style that it had."""
    defs, seen, waiting = etree.Element("defs"), set(), [element]
    while waiting:
        for part in waiting.pop().iter():
            for target in referred_to(part, scope.ids):
                if target not in seen:
                    seen.add(target)
                    parent = target.getparent()
                    defs.append(holder := etree.Element("g") if parent is None else inheritance(scope.at(parent)))
                    holder.append(detached(target))
                    waiting.append(holder)
    return defs


def picture_in_place_of(element: Element, around: Scope) -> None:
    """Turns an element of an excerpt into a group that holds our own picture of it."""
    job = around.job
    outer = Scope(job, around.ids, around.viewport)
    for ancestor in reversed(list(element.iterancestors())):
        outer = outer.inside(ancestor)
    plain, matrix = bare(element, "filter", "opacity"), outer.inside(element).matrix
    plain.set("data-pictured", "")  # should it have to be flattened in its turn
    if not (layer := job.build(plain, outer)):
        return
    placed = job.typefaces.placed(layer)
    if not (area := ink_box(placed, placed.matrix).overlap(job.page)).area:
        return
    image = our_picture((placed,), area := on_grid(area, job.resolution), job.resolution)
    job.spend_pixels(image.width * image.height)
    image.save(data := io.BytesIO(), "png", compress_level=1)
    element.tag, element.text, element[:] = "g", None, []
    for condition in ("requiredExtensions", "requiredFeatures"):
        element.attrib.pop(condition, None)
    picture = etree.SubElement(element, "image", {key: str(value) for key, value in area._asdict().items()})
    picture.attrib.update({"transform": written_matrix(matrix.inverse()), "href": data_url("", data.getvalue())})


class Excerpt:
    """A small SVG file that holds one element as it appears on the page. `scope.matrix` has its transform."""

    def __init__(self, element: Element, scope: Scope, outer: Scope) -> None:
        self.scope, self.root = scope, etree.Element("svg", preserveAspectRatio="none")
        self.root.append(holder := inheritance(outer))
        holder.set("transform", written_matrix(scope.matrix))
        width, height = map(str, scope.viewport)  # what its percentages are measured against
        viewport = etree.SubElement(holder, "svg", width=width, height=height, overflow="visible")
        if rules := " ".join(filter(None, (around.get("text-decoration") for around in outer.entered))):
            holder.set("text-decoration", rules)
        viewport.append(twin := detached(element))
        for name in LEFT_TO_THE_LAYER:
            twin.attrib.pop(name, None)
        twin.attrib.pop("id", None)
        for name in ("fill", "stroke"):
            for part in holder.iter():
                if scope.context and part.get(name) in ("context-fill", "context-stroke"):
                    part.set(name, scope.context[0].style.get(part.get(name)[8:], "none"))
        self.root.append(definitions(holder, scope))
        for part in self.root.xpath(UNKNOWN_TO_RESVG):
            picture_in_place_of(part, scope)
        self.fonts = pin_fonts(self.root, scope)

    def drawn(self, area: Box, zoom: float) -> Pillow.Image:
        job = self.scope.job
        width, height = max(1, round(area.width * zoom)), max(1, round(area.height * zoom))
        job.spend_pixels(max(width * height, LEAST_COST))
        # resvg lays text along paths by the file's own size, so it is given that size and magnifies afterwards.
        times = max(1, round(zoom))
        wide, tall = math.ceil(width / times), math.ceil(height / times)
        self.root.attrib.update({"width": str(wide), "height": str(tall)})
        self.aim_at(Box(area.x, area.y, wide * times / zoom, tall * times / zoom))
        return rendered(self.root, self.fonts, times).crop((0, 0, width, height))

    def aim_at(self, area: Box) -> None:
        self.root.set("viewBox", " ".join(map(str, area)))

    def affordable(self, area: Box) -> float:
        """The finest resolution at which its filters, some of which read many pixels for each, end in seconds."""
        zoom = self.scope.job.resolution
        if self.root.xpath("//feConvolveMatrix | //feDiffuseLighting | //feSpecularLighting"):
            zoom = min(
                zoom, max(SCREEN_ZOOM, PROBE_SIDE / max(area[2:]))
            )  # they act on single pixels, so finer fades them
        for step in self.root.iter("feMorphology", "feConvolveMatrix", "feTurbulence"):
            size = max(map(abs, numbers(step.get("radius") or step.get("order") or step.get("numOctaves"))), default=3)
            if step.tag == "feMorphology":
                is_share = step.getparent().get("primitiveUnits") == "objectBoundingBox"
                reach = 2 * size * (max(area[2:]) if is_share else self.scope.matrix.scale)
                zoom = min(zoom, (MOST_READS / area.area / max(1e-6, min(reach**2, 4 * area.area))) ** 0.25)
            else:
                within(size, MAX_ORDER, f"steps in a <{step.tag}>")
                zoom = min(zoom, math.sqrt(5 * MOST_READS / area.area / max(1, size**2)))
        return zoom

    def cutting(self, area: Box) -> Cutting | None:
        """The pixels that it covers within an area of the page."""
        zoom, coarse = self.affordable(area), PROBE_SIDE / max(area.width, area.height)
        if coarse < zoom / 2 and (found := trimmed(self.drawn(grid := on_grid(area, coarse), coarse), grid)):
            area = found[1].grown(3 / coarse).overlap(area)
        return trimmed(self.drawn(area := on_grid(area, zoom), zoom), area)


def flattened(element: Element, scope: Scope, outer: Scope) -> Image | None:
    """The element with its filter, clip and mask, but not its opacity. None if it leaves no mark on the page."""
    excerpt = Excerpt(element, scope, outer)
    if not (found := excerpt.cutting(page := scope.job.page)):
        return None
    (image, box), zoom = found, excerpt.affordable(page)
    if excerpt.fonts or zoom != scope.job.resolution or zoom * GRID % 1 or min(page[2:]) < 25 * GRID:
        return flat_layer(found)
    area = on_grid(box, 1 / GRID)
    x, y = round((area.x - box.x) * zoom), round((area.y - box.y) * zoom)
    layer = flat_layer((image.crop((x, y, x + round(area.width * zoom), y + round(area.height * zoom))), area))
    excerpt.aim_at(area)
    return replace(layer, picture=replace(layer.picture, drawing=put_asset(as_markup(excerpt.root).encode())))
