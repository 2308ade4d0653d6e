"""A scene taken apart as an animator would: pictures that are drawn once, and the holders that move them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from design_tools.document.effects import BlendMode
from design_tools.document.geometry import IDENTITY, NO_SIDES, Box, Matrix, translation, union
from design_tools.document.layers import Frame, Image
from design_tools.drawing.lowering import changed, lower_all
from design_tools.drawing.tree import Group, Mark
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.motion.posing import Pose, body_of, extents, largest_zoom, pose_of, posed
from design_tools.motion.splitting import moves
from design_tools.motion.values import Moment
from design_tools.pixels.blending import NATIVE
from design_tools.render.cache import remembered
from design_tools.render.compositor import draw_groups, draw_mark
from design_tools.render.extent import SMOOTHING, footprint_on, is_upright
from design_tools.render.images import shown_box
from design_tools.render.page import drawn
from design_tools.render.surface import Patch, Surface, blank

BY_CHANNEL = NATIVE.keys() - {"hue", "saturation", "color", "luminosity"}


@dataclass(frozen=True, eq=False)
class Sprite:
    box: Box  # on the page
    draw: Callable[[Surface, Matrix], None]  # given the matrix from the page to the surface
    zoom: float = 1  # the most that it is enlarged
    blend: BlendMode = "normal"

    def patch(self, device: Matrix) -> Patch:
        def make() -> Patch:
            patch = blank(device.box(self.box).grown(SMOOTHING))
            self.draw(Surface(patch.pixels), translation(-patch.x, -patch.y) @ device)
            return patch

        return remembered((self, device), make, lambda patch: patch.pixels.nbytes)


@dataclass(frozen=True, eq=False)
class Holder:
    pose: Callable[[Moment], Pose]
    cels: tuple["Cel", ...]
    centre: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Redrawn:
    """What no moved picture can stand for, such as a change of colour, or glass over something that moves."""

    group: Group
    parent: Matrix
    page: Box

    def at(self, now: Moment) -> tuple[Placed, ...]:
        run = (one.placed for one in (self.group, *self.group.clipped))
        return tuple(posed(placed, self.parent, self.page, now) for placed in run)


Cel = Sprite | Holder | Redrawn


def is_moving(group: Group) -> bool:
    return moves(group.placed) or any(moves(one.placed) for one in group.clipped)


def trimmed(group: Group) -> Placed:
    """A letter of a text has the whole text's box, but needs only a small picture."""
    return replace(group.placed, box=body_of(group.placed)) if group.placed.text and group.is_direct else group.placed


def is_inert(group: Group) -> bool:
    return not is_moving(group) and not group.reads_backdrop


@dataclass(frozen=True)
class Cutter:
    page: Box
    reach: Box  # what lies outside it never shows
    zoom: float = 1

    def sprite(self, groups: tuple[Group, ...], parent: Matrix, blend: BlendMode = "normal") -> Iterator[Cel]:
        box = union(footprint_on(trimmed(group), parent) for group in groups).overlap(self.reach)
        if box.area:
            yield Sprite(box, lambda surface, device: draw_groups(surface, groups, device @ parent), self.zoom, blend)

    def marks(self, group: Group, marks: tuple[Mark, ...], parent: Matrix) -> Iterator[Cel]:
        box = footprint_on(replace(group.placed, children=()), parent).overlap(self.reach)
        for mark in marks if box.area else ():
            yield Sprite(box, partial(draw_one, mark, parent @ group.placed.matrix), self.zoom)

    def cels(self, groups: tuple[Group, ...], parent: Matrix) -> Iterator[Cel]:
        for inert, run in groupby(groups, is_inert):
            if inert:
                yield from self.sprite(tuple(run), parent)
                continue
            for group in run:
                cels = self.taken_apart(group, parent)
                yield from [Redrawn(group, parent, self.page)] if cels is None else cels

    def taken_apart(self, group: Group, parent: Matrix) -> tuple[Cel, ...] | None:
        placed, layer, matrix = group.placed, group.layer, parent @ group.placed.matrix
        if any(one.colors for one in layer.motion) or (group.clipped and is_moving(group)):
            return None
        if group.adjusts or group.effects_read_backdrop or group.blend not in BY_CHANNEL:
            return None
        inside, opacity = self, 1.0
        if layer.motion:
            zoom = self.zoom * largest_zoom(placed, ("scale", "scale_x", "scale_y", "zoom"))
            inside = Cutter(self.page, self.page.grown(max(self.page[2:])), zoom)
        if any(map(is_moving, group.children)) or (group.children_read_backdrop and not group.is_isolated):
            cels, opacity = inside.opened(group, parent), group.opacity
        elif isinstance(layer, Image) and largest_zoom(placed, ("zoom",)) > 1:
            cels = inside.photo(group, layer, parent)
        else:
            plain = group if group.blend == "normal" else changed(group, blend="normal")
            cels = tuple(inside.sprite((plain,), parent, group.blend))
        if cels is None or (not layer.motion and opacity == 1):
            return cels
        if (group.children_read_backdrop and not group.is_isolated) or any(isinstance(cel, Redrawn) for cel in cels):
            return None

        def pose(now: Moment) -> Pose:
            own = pose_of(placed, matrix, self.page, now)
            return own._replace(opacity=own.opacity * opacity, zoom=IDENTITY)

        return (Holder(pose, cels, extents(placed, matrix)[0].center),)

    def opened(self, group: Group, parent: Matrix) -> tuple[Cel, ...] | None:
        """A container as its fill, its children and its stroke."""
        matrix = parent @ group.placed.matrix
        if group.is_reworked or group.masks or group.clipped or group.blend != "normal":
            return None
        if group.children_read_backdrop and (group.is_isolated or group.clip):
            return None
        cels = tuple(self.cels(group.children, matrix))
        if group.clip and isinstance(frame := group.layer, Frame):
            if not is_upright(matrix) or any(isinstance(cel, Redrawn) for cel in cels):
                return None
            window = window_of(frame, group.placed.box, matrix)
            cels = (Holder(lambda now: window, cels, (0, 0)),)
        return (*self.marks(group, group.under, parent), *cels, *self.marks(group, group.over, parent))

    def photo(self, group: Group, layer: Image, parent: Matrix) -> tuple[Cel, ...] | None:
        """A photo that zooms inside its box."""
        placed, matrix = group.placed, parent @ group.placed.matrix
        is_framed = group.effects or group.distortion or any(not mask.on_picture for mask in group.masks)
        if is_framed or group.blend != "normal" or not is_upright(matrix):
            return None
        window = window_of(layer, shown_box(layer, placed.box), matrix)
        picture = tuple(self.sprite((changed(group, radius=NO_SIDES, stroke=None),), parent))

        def pose(now: Moment) -> Pose:
            return window._replace(inner=pose_of(placed, matrix, self.page, now).zoom)

        return Holder(pose, picture, (0, 0)), *self.marks(group, group.over, parent)


def draw_one(mark: Mark, matrix: Matrix, surface: Surface, device: Matrix) -> None:
    draw_mark(surface.canvas, mark, device @ matrix, 1)


def window_of(layer: Frame | Image, box: Box, matrix: Matrix) -> Pose:
    first, second, third, fourth = (corner * matrix.scale for corner in layer.radius)
    return Pose(window=matrix.box(box), radius=(first, second, third, fourth))


def cels_of(placed: PlacedPage) -> tuple[Cel, ...]:
    """Bottom first. The first is the background, with all that lies below the first thing that moves."""
    groups, page = lower_all(placed.children), placed.page.trim_box
    first = next((at for at, group in enumerate(groups) if is_moving(group)), len(groups))
    ground = replace(placed, children=tuple(one.placed for group in groups[:first] for one in (group, *group.clipped)))

    def draw_ground(surface: Surface, device: Matrix) -> None:
        surface.pixels[:] = drawn(ground, device, surface.view)

    return Sprite(page, draw_ground), *Cutter(page, page).cels(groups[first:], IDENTITY)
