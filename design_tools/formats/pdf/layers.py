"""Placed layers as page content. Whatever PDF can say stays vector; the rest comes from the compositor."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.effects import BlendMode
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation
from design_tools.document.layers import Frame, Image, Shape
from design_tools.document.masks import Mask
from design_tools.formats.job import Export
from design_tools.formats.pdf.objects import concat
from design_tools.formats.pdf.paints import Paints, clip_to, clip_to_box
from design_tools.formats.pdf.patches import (
    Clip,
    Patches,
    colors_of,
    look_of,
    render_inside,
    softness,
    trimmed,
)
from design_tools.formats.pdf.text import Texts
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render import traits
from design_tools.render.coats import flat_color
from design_tools.render.compositor import render_layer
from design_tools.render.extent import footprint, ink_box
from design_tools.render.flattening import (
    depends_on_backdrop,
    has_only_behind_effects,
    holds_dependent,
    render_behind,
    render_in_place,
    scale_in_place,
)
from design_tools.render.images import shown_box
from design_tools.render.masks import mask_box
from design_tools.render.paths import layer_path, outline_path, rounded_path
from design_tools.vector.outlines import transformed

SCREEN_BLENDS: tuple[BlendMode, ...] = (
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
    "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
)  # fmt: skip
PRESS_BLENDS: tuple[BlendMode, ...] = ("normal", "multiply")  # the others look different when inks are blended
RICH_BLACK_INCHES = 2  # a larger panel in black ink alone looks grey
WORTH_SHARING = 1_000  # characters of content


class Where(NamedTuple):
    matrix: Matrix  # to the page
    view: Box  # the part of the page that can show
    clips: tuple[Clip, ...] = ()


class Layers:
    def __init__(self, job: Export, paints: Paints, texts: Texts, page: PlacedPage, drawn: dict[Hashable, str]) -> None:
        self.job, self.paints, self.texts, self.page, self.drawn = job, paints, texts, page, drawn
        self.file, self.is_press = paints.file, bool(paints.inks.press)
        self.blends = PRESS_BLENDS if self.is_press else SCREEN_BLENDS
        self.scale = job.picture_scale(page.page)
        self.patches = Patches(paints.pictures, self.scale)

    def page_content(self, view: Box) -> str:
        page = self.page.page
        ground = self.paints.fill(
            rounded_path(view, (0, 0, 0, 0)), page.trim_box, page.background, self.scale, rich=True
        )
        return ground + self.all(self.page.children, Where(IDENTITY, view))

    def all(self, layers: tuple[Placed, ...], parent: Where) -> str:
        """In the parent's space."""
        content = []
        for placed, clipped in traits.clip_runs(layers):
            here = Where(parent.matrix @ placed.matrix, parent.view, parent.clips)
            if here.matrix.scale < 1e-9:
                continue
            if depends_on_backdrop(unclipped(placed), self.blends):
                content += [self.in_place(one, parent) for one in (placed, *clipped)]
            elif drawing := self.run(placed, clipped, here) if clipped else self.remembered(placed, here, parent):
                content.append(f"q {concat(placed.matrix)}{drawing}Q\n")
        return "".join(content)

    def remembered(self, placed: Placed, here: Where, parent: Where) -> str:
        """A layer that is drawn again, on whatever page, is written once."""
        if not parent.matrix.box(footprint(placed)).grown(1).overlap(here.view).area:
            return ""
        layer = placed.layer
        if placed.children or isinstance(layer, Image) or layer.masks or traits.is_reworked(layer):
            return self.layer(placed, here)  # how much of it is written depends on where it lies
        if (content := self.drawn.get(key := (look_of(placed), here.matrix[:4], self.scale))) is None:
            content = self.drawn[key] = self.layer(placed, here)
        elif len(content) > WORTH_SHARING and not placed.text and layer.blend == "normal":
            content = self.drawn[key] = f"{self.file.form(content, ink_box(placed, IDENTITY).grown(1))} Do\n"
        return content

    def layer(self, placed: Placed, here: Where) -> str:
        layer = placed.layer
        if not traits.is_reworked(layer):
            content = self.masked(placed, here)
        elif has_only_behind_effects(placed) or has_plain_effects(placed):
            outside = any(map(traits.reaches_outside, layer.effects))
            content = self.pixels(placed, here, "behind") * outside + self.content(placed, here)
            content += "" if has_only_behind_effects(placed) else self.pixels(placed, here, "inside")
        else:
            content = self.pixels(placed, here, "whole") + self.unseen_text(placed, here.matrix, here.view)
        return self.composited(placed, content, here)

    def composited(self, placed: Placed, content: str, here: Where) -> str:
        layer = placed.layer
        mode = "" if layer.blend == "normal" else self.file.state(BM=layer.blend.title().replace("-", ""))
        if layer.overprint:
            content = self.file.overprint() + content
        needs_isolation = placed.children and traits.is_isolated(placed) and traits.children_read_backdrop(placed)
        if not content or (layer.opacity == 1 and not mode and not needs_isolation):
            return content
        if (color := flat_color(placed)) and not (layer.masks or traits.is_reworked(layer)):  # one fill needs no group
            fill = self.paints.fill(layer_path(placed), placed.box, color, 1, layer.opacity)
            return mode + (self.file.overprint() if layer.overprint else "") + fill
        area = here.matrix.inverse().box(ink_box(placed, here.matrix)).grown(1)
        return f"{mode}{self.file.alpha(layer.opacity)}{self.file.group(content, area)} Do\n"

    def masked(self, placed: Placed, here: Where) -> str:
        if not (masks := placed.layer.masks):
            return self.content(placed, here)
        clips = ""
        for mask in masks:
            if isinstance(mask.source, Outline) and is_hard(mask):
                box = mask_box(mask, placed)
                clips += clip_to(transformed(outline_path(mask.source, box.width, box.height), translation(*box[:2])))
        content = self.content(placed, here._replace(clips=(*here.clips, Clip(placed, here.matrix, True))))
        if not content or all(isinstance(mask.source, Outline) and is_hard(mask) for mask in masks):
            return content and f"q {clips}{content}Q\n"
        group = self.file.group(content, ink_box(placed, IDENTITY).grown(1))
        return f"q {self.patches.soft_mask(placed, here.matrix, here.view)}{group} Do Q\n"

    def content(self, placed: Placed, here: Where) -> str:
        layer, box, scale = placed.layer, placed.box, self.scale * here.matrix.scale
        inches = here.matrix.scale / self.job.doc.dpi
        if placed.text:
            return self.texts.draw(placed.text, box, scale, inches)
        if not isinstance(layer, Shape | Image | Frame):
            return self.all(placed.children, here)
        if isinstance(layer, Shape) and isinstance(layer.form, Outline) and (color := flat_color(placed)):
            return self.paints.flat(layer.form, box, color)
        path = layer_path(placed)
        edge = self.paints.stroke(path, box, layer.stroke, scale)
        if isinstance(layer, Image):
            photo = self.patches.photo(placed, layer, here.matrix, here.view, within(placed, here).clips)
            clips = clip_to(path) * any(layer.radius) + clip_to_box(shown_box(layer, box)) if photo else ""
            return f"q {clips}{photo}Q\n{edge}"
        is_panel = not (isinstance(layer, Shape) and isinstance(layer.form, Outline))
        fill = self.paints.fill(
            path, box, layer.fill, scale, rich=is_panel and min(box[2:]) * inches > RICH_BLACK_INCHES
        )
        if isinstance(layer, Shape):
            return edge + fill if layer.stroke and layer.stroke.behind_fill else fill + edge
        if layer.clip:
            return f"{fill}q {clip_to(path)}{self.all(placed.children, within(placed, here))}Q\n{edge}"
        return fill + self.all(placed.children, here) + edge

    def run(self, base: Placed, clipped: tuple[Placed, ...], here: Where) -> str:
        """A layer with those that are clipped to it."""
        layer, inward = base.layer, base.matrix.inverse()
        inner = tuple(replace(unclipped(one), matrix=inward @ one.matrix) for one in clipped)
        is_solid = isinstance(layer, Shape) and is_opaque_panel(layer) and not layer.stroke and layer.opacity == 1
        if is_solid and traits.draws_directly(base) and not any(map(needs_page, inner)):
            on_top = self.all(inner, within(base, here))
            return f"{self.layer(base, here)}{clip_to(layer_path(base))}{on_top}"
        key = tuple((look_of(one), one.matrix) for one in inner)
        self.note_lost_inks(base, *clipped)
        render = partial(render_layer, clipped=clipped)
        content = self.patches.rendered(base, here.matrix, here.view, render, key, clipped=clipped)
        flat = replace(base, layer=replace(layer, fill_opacity=0))  # not a single fill any more
        return self.composited(flat, content + self.unseen_text(base, here.matrix, here.view), here)

    def pixels(self, placed: Placed, here: Where, part: str) -> str:
        render = {"whole": render_layer, "behind": render_behind, "inside": render_inside}[part]
        blur = 0 if part == "inside" else softness(placed, part == "behind")
        if part == "whole":
            self.note_lost_inks(placed)
        elif isinstance(placed.layer, Frame) and is_opaque_panel(placed.layer) and holds_its_children(placed):
            placed = Placed(replace(placed.layer, children=()), placed.box, placed.matrix)  # they change no effect
        return self.patches.rendered(placed, here.matrix, here.view, render, part, blur)

    def in_place(self, placed: Placed, parent: Where) -> str:
        """A layer that needs its backdrop, as the pixels of both."""
        layer, page = placed.layer, self.page
        if self.is_press:
            self.job.notes.append(f"{layer.name!r} prints as pixels in process inks, and so does what it covers")
        scale = scale_in_place(page, layer.id, self.scale, parent.view)
        device = scaling(scale, scale)
        picture = self.paints.pictures.draw(
            ("in place", page, layer.id, scale, parent.view),
            lambda: trimmed(render_in_place(page, layer.id, scale, parent.view), device.box(parent.view)),
        )
        on_top = self.unseen_text(placed, parent.matrix @ placed.matrix, parent.view)
        return f"q {concat((device @ parent.matrix).inverse())}{picture}Q\nq {concat(placed.matrix)}{on_top}Q\n"

    def unseen_text(self, placed: Placed, matrix: Matrix, view: Box) -> str:
        """The words in a layer that is shown as pixels, unless a filter or a mask may be there to hide them."""
        layer = placed.layer
        if not layer.visible or layer.masks or any(step.reach(placed.box) for step in layer.filters):
            return ""
        if placed.text:
            return self.texts.unseen(placed.text) if matrix.box(placed.box).overlap(view).area else ""
        inner = ((child, self.unseen_text(child, matrix @ child.matrix, view)) for child in placed.children)
        return "".join(f"q {concat(child.matrix)}{words}Q\n" for child, words in inner if words)

    def note_lost_inks(self, *layers: Placed) -> None:
        for placed in layers if self.is_press else ():
            if len(colors := set(colors_of(placed))) > 1 and any(color.spot or color.cmyk for color in colors):
                self.job.notes.append(f"{placed.layer.name!r} prints as pixels, so its inks are separated afresh")


def within(placed: Placed, here: Where) -> Where:
    """Inside a layer's outline."""
    is_upright = not (here.matrix.b or here.matrix.c) and layer_path(placed).isRect(None)
    clips = here.clips if is_upright else (*here.clips, Clip(placed, here.matrix, False))
    return Where(here.matrix, here.view.overlap(here.matrix.box(placed.box)), clips)


def needs_page(placed: Placed) -> bool:
    return depends_on_backdrop(placed) or holds_dependent(placed, traits.NORMAL)


def unclipped(placed: Placed) -> Placed:
    return replace(placed, layer=replace(placed.layer, clipped=False)) if placed.layer.clipped else placed


def is_hard(mask: Mask) -> bool:
    return not (mask.inverted or mask.feather) and mask.strength == 1


def is_opaque_panel(layer: Shape | Frame) -> bool:
    return isinstance(layer.fill, Color) and layer.fill.alpha == 1


def holds_its_children(placed: Placed) -> bool:
    return all(placed.box.contains(child.bounds) and not child.layer.effects for child in placed.children)


def has_plain_effects(placed: Placed) -> bool:
    """True of a panel whose effects can be laid under and over it as two pictures."""
    layer = placed.layer
    is_panel = isinstance(layer, Frame) and is_opaque_panel(layer) and not traits.children_read_backdrop(placed)
    plain = not (layer.filters or layer.masks or layer.distortion) and layer.fill_opacity == 1
    return is_panel and plain and all(traits.blends_of(effect) == {"normal"} for effect in layer.effects)
