"""A film's frames. Each starts from the one before, and only what has moved is drawn again."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, assert_never

import numpy as np
import skia

from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, union
from design_tools.drawing.lowering import lower_all
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed
from design_tools.limits import MAX_FRAME_SIDE, MAX_FRAMES, MAX_SECONDS, within
from design_tools.motion.cels import Cel, Holder, Redrawn, Sprite, cels_of
from design_tools.motion.posing import Pose
from design_tools.motion.scenes import Scene, animations_on, crossing, length_of
from design_tools.motion.values import Moment, end_of
from design_tools.pixels.blending import NATIVE
from design_tools.render.compositor import draw_groups
from design_tools.render.extent import SMOOTHING, footprint_on
from design_tools.render.surface import Patch, Pixels, Surface, blank, is_opaque, skia_matrix, skia_rect

SHARPEST, SMALL_FRAME = 2, 400_000  # times the frame's resolution; pixels
LINEAR = skia.SamplingOptions(skia.FilterMode.kLinear)
# Skia moves pictures ten times as fast in the machine's own order of channels. Both sides are taken to be in that
# order, which is harmless, since moving and fading treat red and blue alike.
# skia-python's kN32 says RGBA even where Skia was built for BGRA.
CHANNELS = skia.kRGBA_8888_ColorType if sys.platform == "darwin" else skia.kBGRA_8888_ColorType
NATIVE_ORDER = {"colorType": CHANNELS, "alphaType": skia.kPremul_AlphaType}


class Held(NamedTuple):
    pose: Pose
    inside: tuple["State", ...]


class Posed(NamedTuple):
    layers: tuple[Placed, ...]
    parent: Matrix


State = Sprite | Held | Posed  # a cel at one moment; equal states look the same


def state_of(cel: Cel, now: Moment) -> State:
    match cel:
        case Sprite():
            return cel
        case Holder():
            pose = cel.pose(now)
            return Held(pose, tuple(state_of(one, now) for one in cel.cels) if pose.opacity else ())
        case Redrawn():
            return Posed(cel.at(now), cel.parent)
        case _:
            assert_never(cel)


def covered(state: State, matrix: Matrix) -> Iterator[Box]:
    match state:
        case Sprite():
            yield matrix.box(state.box)
        case Held(pose, inside):
            for box in (box for one in inside for box in covered(one, matrix @ pose.move @ pose.inner)):
                yield box.overlap((matrix @ pose.move).box(pose.window)) if pose.window else box
        case Posed(layers, parent):
            yield from (footprint_on(placed, matrix @ parent) for placed in layers)


def damage(before: Sequence[State], after: Sequence[State], matrix: Matrix) -> Iterator[Box]:
    for old, new in zip(before, after, strict=True):
        if old == new:
            continue
        if isinstance(old, Held) and isinstance(new, Held) and old.pose == new.pose:
            yield from damage(old.inside, new.inside, matrix @ new.pose.move @ new.pose.inner)
        else:
            yield from (*covered(old, matrix), *covered(new, matrix))


class Stage:
    """One scene's pixels, kept from frame to frame."""

    def __init__(self, scene: Scene, device: Matrix, view: Box) -> None:
        self.scene, self.device, self.cels = scene, device, cels_of(scene.placed)
        self.surface, self.shown = Surface(blank(view).pixels), tuple[State, ...]()
        self.canvas = skia.Canvas(self.surface.pixels, **NATIVE_ORDER)
        self.has_backdrop_readers = any(isinstance(cel, Redrawn) and cel.group.reads_backdrop for cel in self.cels)

    def show(self, seconds: float) -> bool:
        """False if nothing had to change."""
        states = tuple(state_of(cel, Moment(seconds, self.scene.length)) for cel in self.cels)
        view, region = self.surface.view, skia.Region()
        boxes = list(damage(self.shown, states, self.device)) if self.shown else [view]
        boxes, self.shown = [box.grown(SMOOTHING).overlap(view) for box in boxes if box.area], states
        if not (boxes := [box for box in boxes if box.area]):
            return False
        for box in [view] if self.has_backdrop_readers else boxes:
            region.op(skia.IRect.MakeXYWH(*box.whole_pixels()), skia.Region.kUnion_Op)
        for canvas in (canvases := (self.canvas, self.surface.canvas)):
            canvas.save()
            canvas.clipRegion(region)
        self.canvas.clear(0)
        for state in states:
            self.draw(state, IDENTITY, 1)
        for canvas in canvases:
            canvas.restore()
        return True

    def sharper(self, sprite: Sprite) -> Matrix:
        """For a picture that is enlarged, or that lies between the pixels of a small frame, which would blur it."""
        zoom = SHARPEST if self.surface.view.area <= SMALL_FRAME else min(sprite.zoom, SHARPEST)
        return scaling(zoom, zoom) @ self.device

    def draw(self, state: State, moved: Matrix, opacity: float) -> None:
        canvas = self.canvas
        match state:
            case Sprite():
                drawn_at = self.device if moved == IDENTITY else self.sharper(state)
                onto = IDENTITY if moved == IDENTITY else self.device @ moved @ drawn_at.inverse()
                paint = skia.Paint(Alphaf=opacity, BlendMode=NATIVE[state.blend])
                draw_patch(canvas, state.patch(drawn_at), onto, paint)
            case Held(pose, inside) if inside:
                opacity, count = opacity * pose.opacity, canvas.save()
                show_through(canvas, pose, self.device @ moved)
                if opacity < 1 and len(inside) > 1:  # its parts fade as one, and not through each other
                    canvas.resetMatrix()
                    bounds = union(covered(state, self.device @ moved)).grown(SMOOTHING)
                    canvas.saveLayer(skia_rect(bounds), skia.Paint(Alphaf=opacity))
                    opacity = 1
                for one in inside:
                    self.draw(one, moved @ pose.move @ pose.inner, opacity)
                canvas.restoreToCount(count)
            case Posed(layers, parent):
                draw_groups(self.surface, lower_all(layers), self.device @ parent)


def show_through(canvas: skia.Canvas, pose: Pose, device: Matrix) -> None:
    if window := pose.window:
        outline = skia.RRect()
        box = window._replace(width=max(0, window.width), height=max(0, window.height))
        outline.setRectRadii(skia_rect(box), [skia.Point(corner, corner) for corner in pose.radius])
        canvas.setMatrix(skia_matrix(device @ pose.move))
        canvas.clipRRect(outline, True)


def draw_patch(canvas: skia.Canvas, patch: Patch, matrix: Matrix, paint: skia.Paint) -> None:
    canvas.setMatrix(skia_matrix(matrix))
    canvas.drawImage(skia.Image.fromarray(patch.pixels, **NATIVE_ORDER, copy=False), patch.x, patch.y, LINEAR, paint)


class Frame(NamedTuple):
    pixels: Pixels  # good until the next frame is asked for
    is_new: bool


class Reel:
    def __init__(self, scenes: Sequence[Scene], scale: float, multiple: int = 1) -> None:
        """Each side of a frame is a `multiple` of pixels."""
        page = scenes[0].placed.page
        self.scenes, self.scale, self.length = scenes, scale, length_of(scenes)
        self.size = wide, tall = [max(1, round(side * scale / multiple)) * multiple for side in page.trim_box[2:]]
        if max(self.size) > MAX_FRAME_SIDE:
            raise DesignError(
                f"a frame would be {wide}x{tall}, and the limit is {MAX_FRAME_SIDE:,} a side; pass a width"
            )
        self.view, self.device = Box(0, 0, wide, tall), scaling(wide / page.width, tall / page.height)
        self.stages: dict[int, Stage] = {}
        self.last: Pixels | None = None

    def stage(self, number: int) -> Stage:
        if number not in self.stages:
            self.stages = {key: stage for key, stage in self.stages.items() if abs(key - number) == 1}
            self.stages[number] = Stage(self.scenes[number], self.device, self.view)
        return self.stages[number]

    def frame(self, seconds: float) -> Frame:
        number = max(at for at, scene in enumerate(self.scenes) if scene.start <= seconds + 1e-6)
        stage, scene = self.stage(number), self.scenes[number]
        is_new, pixels = stage.show(into := min(max(0, seconds - scene.start), scene.length)), stage.surface.pixels
        if into < scene.lead_in:
            (earlier := self.stage(number - 1)).show(earlier.scene.length)
            canvas = skia.Canvas(pixels := blank(self.view).pixels, **NATIVE_ORDER)
            for one, pose in zip((earlier, stage), crossing(scene, into), strict=True):
                canvas.save()
                show_through(canvas, pose, self.device)
                moved = self.device @ pose.move @ self.device.inverse()
                moved = Matrix(e=round(moved.e), f=round(moved.f))  # whole pixels leave no seam
                draw_patch(canvas, Patch(one.surface.pixels, 0, 0), moved, skia.Paint(Alphaf=pose.opacity))
                canvas.restore()
        is_new, self.last = is_new or pixels is not self.last, pixels
        return Frame(pixels, is_new)

    def count(self, fps: float) -> int:
        within(math.ceil(self.length), MAX_SECONDS, "seconds")
        within(count := max(1, round(self.length * fps)), MAX_FRAMES, "frames")
        return count

    def frames(self, fps: float, progress: Callable[[float, float], None]) -> Iterator[Frame]:
        """The last stays on show, so it waits for whatever is just about to finish."""
        self.last, scene = None, self.scenes[-1]
        finished = min(
            self.length, scene.start + max((end_of(one) or 0 for one in animations_on(scene.placed)), default=0)
        )
        for number in range(count := self.count(fps)):
            progress(number, count)
            yield self.frame(number / fps if number < count - 1 else max(number / fps, finished))


def on_white(pixels: Pixels) -> Pixels:
    return pixels if is_opaque(pixels) else np.asarray(pixels + (255 - pixels[..., 3:]), np.uint8)
