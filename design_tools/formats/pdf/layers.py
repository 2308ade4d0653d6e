"""The flattened drawing tree as page content."""

from collections.abc import Hashable
from typing import assert_never

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation
from design_tools.document.layers import Image, Shape
from design_tools.document.masks import Mask
from design_tools.drawing.lowering import lower
from design_tools.drawing.tree import Glyphs, Group, Path, Picture
from design_tools.formats.flattening.flatten import flatten, is_opaque_frame
from design_tools.formats.flattening.items import Clip, Clipped, Item, Live, Raster, Where
from design_tools.formats.flattening.rasters import render_in_place, scale_in_place
from design_tools.formats.job import Export
from design_tools.formats.pdf.abilities import PdfAbilities
from design_tools.formats.pdf.objects import concat
from design_tools.formats.pdf.paints import Paints, clip_to, clip_to_box
from design_tools.formats.pdf.patches import Patches, colors_of, look_of, trimmed
from design_tools.formats.pdf.tags.marking import Marking
from design_tools.formats.pdf.text import Texts
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.coats import flat_color
from design_tools.render.extent import footprint, ink_box
from design_tools.render.images import shown_box
from design_tools.render.masks import mask_box
from design_tools.render.paths import layer_path, outline_path, rounded_path
from design_tools.vector.outlines import transformed

RICH_BLACK_INCHES = 2  # a larger panel in black ink alone looks grey
WORTH_SHARING = 1_000  # characters of content


class Layers:
    def __init__(
        self, job: Export, paints: Paints, texts: Texts, page: PlacedPage, drawn: dict[Hashable, str], marking: Marking
    ) -> None:
        self.marking = marking
        self.job, self.paints, self.texts, self.page, self.drawn = job, paints, texts, page, drawn
        self.file, self.is_press = paints.file, bool(paints.inks.press)
        self.scale = job.picture_scale(page.page)
        self.patches = Patches(paints.pictures, self.scale)

    def page_content(self, view: Box) -> str:
        page = self.page.page
        ground = self.paints.fill(
            rounded_path(view, (0, 0, 0, 0)), page.trim_box, page.background, self.scale, rich=True
        )
        items = flatten(self.page.children, PdfAbilities(self.is_press), view)
        return self.marking.art(ground) + self.all(items, Where.top(view))

    def all(self, items: tuple[Item, ...], around: Where) -> str:
        """In the space of the group that holds them."""
        return "".join([self.item(item, around) for item in items])

    def item(self, item: Item, around: Where) -> str:
        match item:
            case Live():
                return self.marking.layer(item.group.placed, lambda: moved(item.group, self.remembered(item)))
            case Raster():
                self.marking.merge(item.group.placed, [one.placed for one in item.group.clipped])
                return self.marking.layer(item.group.placed, lambda: self.raster(item))
            case Clipped():
                edge = clip_to(transformed(item.clip.path, item.clip.placed.matrix))
                return f"q {edge}{self.all(item.items, around)}Q\n"
            case Path():
                return self.marking.art(self.path(item, around.matrix.scale))
            case Glyphs():
                return self.glyphs(item, around.matrix.scale)
            case Picture():
                return self.marking.art(self.picture(item, around))
            case _:
                assert_never(item)

    def remembered(self, live: Live) -> str:
        """A layer that is drawn again, on whatever page, is written once."""
        group, placed, where = live.group, live.group.placed, live.where
        if not shows(group, where):
            return ""
        if placed.children or isinstance(placed.layer, Image) or group.masks or group.is_reworked:
            return self.group(live)  # how much of it is written depends on where it lies
        if self.marking.is_mixed(placed):
            return self.group(live)  # its marks are its own
        if (content := self.drawn.get(key := (look_of(placed), where.matrix[:4], self.scale))) is None:
            content = self.drawn[key] = self.group(live)
        elif len(content) > WORTH_SHARING and not placed.text and group.blend == "normal":
            content = self.drawn[key] = f"{self.file.form(content, ink_box(placed, IDENTITY).grown(1))} Do\n"
        return content

    def group(self, live: Live) -> str:
        group, placed = live.group, live.group.placed
        content = self.effects(live.behind) + self.all(live.under, live.inner)
        children = self.all(live.children, live.inner)
        content += f"q {clip_to(layer_path(placed))}{children}Q\n" if group.clip else children
        content += self.all(live.over, live.inner) + self.effects(live.on_top)
        if group.masks and content:
            content = self.masked(group, content, live.where)
        is_mixed = group.opacity < 1 or group.blend != "normal"
        if content and is_mixed and (color := flat_color(placed)) and not (group.masks or group.is_reworked):
            fill = self.paints.fill(layer_path(placed), placed.box, color, 1, group.opacity)  # one fill needs no group
            return self.mode(group) + self.overprint(group) + self.marking.art(fill)
        return self.composited(group, content, live.where)

    def mode(self, group: Group) -> str:
        return "" if group.blend == "normal" else self.file.state(BM=group.blend.title().replace("-", ""))

    def overprint(self, group: Group) -> str:
        return self.file.overprint() if group.layer.overprint else ""

    def composited(self, group: Group, content: str, where: Where) -> str:
        mode, content = self.mode(group), self.overprint(group) + content
        if not content or (
            group.opacity == 1 and not mode and not (group.is_isolated and group.children_read_backdrop)
        ):
            return content
        area = where.matrix.inverse().box(ink_box(group.placed, where.matrix)).grown(1)
        return f"{mode}{self.file.alpha(group.opacity)}{self.marking.group(content, area)} Do\n"

    def masked(self, group: Group, content: str, where: Where) -> str:
        placed, clips = group.placed, []
        for mask in group.masks:
            if isinstance(mask.source, Outline) and is_hard(mask):
                x, y, width, height = mask_box(mask, placed)
                clips.append(clip_to(transformed(outline_path(mask.source, width, height), translation(x, y))))
        if len(clips) == len(group.masks):
            return f"q {''.join(clips)}{content}Q\n"
        form = self.marking.group(content, ink_box(placed, IDENTITY).grown(1))
        return f"q {self.patches.soft_mask(placed, where.matrix, where.window)}{form} Do Q\n"

    def path(self, mark: Path, zoom: float) -> str:
        layer, box, scale = mark.placed.layer, mark.placed.box, self.scale * zoom
        outline = layer.form if isinstance(layer, Shape) and isinstance(layer.form, Outline) else None
        if outline and isinstance(mark.fill, Color) and not mark.stroke:
            return self.paints.flat(outline, box, mark.fill)
        is_panel = not outline and min(box[2:]) * zoom / self.job.doc.dpi > RICH_BLACK_INCHES
        return self.paints.draw(layer_path(mark.placed), box, mark.fill, mark.stroke, scale, rich=is_panel)

    def glyphs(self, mark: Glyphs, zoom: float) -> str:
        block, box, scale = mark.block, mark.placed.box, self.scale * zoom
        under = self.marking.art(self.texts.decorations(block, box, scale))
        return under + self.marking.words(mark.placed, self.texts.runs(block, box, scale, zoom / self.job.doc.dpi))

    def picture(self, mark: Picture, where: Where) -> str:
        placed, layer = mark.placed, mark.layer
        where = where._replace(clips=(*where.clips, Clip(placed, where.matrix)))
        if not (photo := self.patches.photo(placed, layer, where)):
            return ""
        corners = clip_to(layer_path(placed)) if any(layer.radius) else ""
        return f"q {corners}{clip_to_box(shown_box(layer, placed.box))}{photo}Q\n"

    def raster(self, raster: Raster) -> str:
        return self.in_place(raster) if raster.part == "in place" else moved(raster.group, self.whole(raster))

    def whole(self, raster: Raster) -> str:
        group, where, _ = raster
        if not shows(group, where):
            return ""
        self.note_lost_inks(*(layers := [one.placed for one in (group, *group.clipped)]))
        content = self.marking.pixels(self.patches.rendered(raster), layers)
        content += self.unseen_text(group.placed, where.matrix, where.window)
        return self.composited(group, content, where)

    def effects(self, raster: Raster | None) -> str:
        if raster and is_opaque_frame(raster.group) and holds_its_children(placed := raster.group.placed):
            empty = Placed(replace(placed.layer, children=()), placed.box, placed.matrix)  # they change no effect
            raster = raster._replace(group=lower(empty))
        return self.marking.art(self.patches.rendered(raster)) if raster else ""

    def in_place(self, raster: Raster) -> str:
        """A layer that needs its backdrop, as the pixels of both."""
        placed, page, where, view = raster.group.placed, self.page, raster.where, raster.where.window
        layer = placed.layer
        if self.is_press:
            self.job.notes.append(f"{layer.name!r} prints as pixels in process inks, and so does what it covers")
        scale = scale_in_place(page, layer.id, self.scale, view)
        device = scaling(scale, scale)
        picture = self.paints.pictures.draw(
            ("in place", page, layer.id, scale, view),
            lambda: trimmed(render_in_place(page, layer.id, scale, view), device.box(view)),
        )
        picture, on_top = self.marking.pixels(picture, [placed]), self.unseen_text(placed, where.matrix, view)
        return f"q {concat((device @ where.parent).inverse())}{picture}Q\nq {concat(placed.matrix)}{on_top}Q\n"

    def unseen_text(self, placed: Placed, matrix: Matrix, view: Box) -> str:
        """The words in a layer that is shown as pixels, unless a filter or a mask may be there to hide them."""
        layer = placed.layer
        if not layer.visible or layer.masks or any(step.obscures(placed.box) for step in layer.filters):
            return ""
        if placed.text:
            is_in_view = matrix.box(placed.box).overlap(view).area
            return self.marking.words(placed, self.texts.unseen(placed.text)) if is_in_view else ""
        inner = ((child, self.unseen_text(child, matrix @ child.matrix, view)) for child in placed.children)
        return "".join(f"q {concat(child.matrix)}{words}Q\n" for child, words in inner if words)

    def note_lost_inks(self, *layers: Placed) -> None:
        for placed in layers if self.is_press else ():
            if len(colors := set(colors_of(placed))) > 1 and any(color.spot or color.cmyk for color in colors):
                self.job.notes.append(f"{placed.layer.name!r} prints as pixels, so its inks are separated afresh")


def shows(group: Group, where: Where) -> bool:
    return bool(where.parent.box(footprint(group.placed)).grown(1).overlap(where.window).area)


def moved(group: Group, content: str) -> str:
    return content and f"q {concat(group.placed.matrix)}{content}Q\n"


def is_hard(mask: Mask) -> bool:
    return not (mask.inverted or mask.feather) and mask.strength == 1


def holds_its_children(placed: Placed) -> bool:
    return all(placed.box.contains(child.bounds) and not child.layer.effects for child in placed.children)
