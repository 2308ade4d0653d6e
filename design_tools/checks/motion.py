"""What only shows when a design plays: text that goes before it can be read, and flashing."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
import numpy.typing as npt

from design_tools.checks.findings import Finding, Fix
from design_tools.checks.measures import LINEAR
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY
from design_tools.document.luminance import LUMINANCE
from design_tools.layout.placed import OnPage, walk
from design_tools.limits import MAX_SECONDS
from design_tools.motion.posing import extents, pose_of
from design_tools.motion.reel import Reel, on_white
from design_tools.motion.scenes import Scene, films_of, is_animated, scenes_of, texts_on
from design_tools.motion.values import Moment
from design_tools.storage.assets import MissingAsset

Floats = npt.NDArray[np.float64]
TICK = 0.05  # seconds
LEAST_OPACITY, LEAST_SHOWN, LEAST_SCALE = 0.6, 0.8, 0.6  # shares of the resting text that can still be read

# WCAG 2.2, 2.3.1: no more than three flashes in a second, over a quarter of any 341x256 part of a 1024x768 screen.
SCREEN, FIELD, FIELD_SHARE, MOST_CHANGES = (1024, 768), (341, 256), 0.25, 6
LUMINANCE_STEP, BRIGHT, SATURATED_RED, CHROMA_STEP = 0.1, 0.8, 0.8, 0.2
FPS, CELL = 30, 8  # screen pixels that are taken as one
TO_XYZ = np.array([(0.4124, 0.3576, 0.1805), LUMINANCE, (0.0193, 0.1192, 0.9505)])


def is_legible(text: OnPage, scene: Scene, seconds: float) -> bool:
    page, moved, opacity = scene.placed.page.trim_box, IDENTITY, 1.0
    body = extents(text.placed, text.matrix)[0]
    for here in (*text.ancestors, text):
        pose = pose_of(here.placed, here.matrix, page, Moment(seconds, scene.length))
        if pose.window and pose.inner.box(body).overlap(pose.window).area < LEAST_SHOWN * body.area:
            return False
        moved, opacity = moved @ pose.move, opacity * pose.opacity
    shown = moved.box(body).overlap(page).area / moved.scale**2
    return opacity >= LEAST_OPACITY and moved.scale >= LEAST_SCALE and shown >= LEAST_SHOWN * body.overlap(page).area


def brief_text(scene: Scene) -> Iterator[Finding]:
    page = scene.placed.page
    times = np.arange(scene.lead_in / 2 + TICK / 2, scene.length, TICK).tolist()
    for text, needs in texts_on(scene.placed):
        parts = list(walk(text.placed.children, (*text.ancestors, text))) or [text]
        # Words can be read as they arrive, so the first part and the last are timed apart.
        spells = [[is_legible(part, scene, time) for time in times] for part in (parts[0], parts[-1])]
        shown = TICK * sum(map(sum, spells)) / 2
        if shown + TICK < needs:
            longer = math.ceil(10 * (scene.length + needs - shown)) / 10
            stays = all(spell and spell[-1] for spell in spells) and longer <= MAX_SECONDS
            fixes: tuple[Fix, ...] = (("set_scene", {"page": page.name, "duration": longer}),) if stays else ()
            message = f"can be read for {shown:.1f} s, and needs {needs:.1f} s"
            yield Finding(
                "too-brief", "error" if shown < needs / 2 else "warning", text.layer.id, message, fixes, page.id
            )


class Changes:
    """For each cell, the opposing changes of one measure during the last second."""

    def __init__(self, first: Floats, step: float) -> None:
        self.low, self.high, self.step = first, first, step
        self.way, self.recent = np.zeros(first.shape, np.int8), deque[npt.NDArray[np.bool_]](maxlen=FPS)

    def is_flashing(self, level: Floats, ceiling: float = math.inf) -> npt.NDArray[np.bool_]:
        """A change counts only if its lower end is under `ceiling`."""
        up = (self.way <= 0) & (level - self.low >= self.step) & (self.low < ceiling)
        down = (self.way >= 0) & (self.high - level >= self.step) & (level < ceiling)
        self.way = np.where(up, 1, np.where(down, -1, self.way)).astype(np.int8)
        self.low = np.where(up | down, level, np.minimum(self.low, level))
        self.high = np.where(up | down, level, np.maximum(self.high, level))
        self.recent.append(up | down)
        return np.asarray(np.sum(self.recent, axis=0) > MOST_CHANGES)


def levels(reel: Reel, seconds: float) -> tuple[Floats, Floats]:
    """Each cell's luminance, and how red it is: u' of CIE 1976, which only a saturated red takes past the step."""
    light = LINEAR[on_white(reel.frame(seconds).pixels)[..., :3]] + 1e-4
    x, y, z = np.moveaxis(light @ TO_XYZ.T, -1, 0)
    redness = 4 * x / (x + 15 * y + 3 * z)
    is_red = light[..., 0] >= SATURATED_RED * light.sum(axis=-1)
    return y, np.where(is_red, redness, np.minimum(redness, 0.2))


def fullest_field(cells: npt.NDArray[np.bool_]) -> float:
    wide, tall = (round(side / CELL) for side in FIELD)
    sums = np.pad(cells, ((tall, 0), (wide, 0))).cumsum(axis=0).cumsum(axis=1)
    return float((sums[tall:, wide:] - sums[:-tall, wide:] - sums[tall:, :-wide] + sums[:-tall, :-wide]).max()) / (
        wide * tall
    )


def flashing(scenes: Sequence[Scene]) -> Iterator[Finding]:
    """It plays on for a second into its next loop."""
    page = scenes[0].placed.page
    reel = Reel(scenes, min(1, SCREEN[0] / page.width, SCREEN[1] / page.height) / CELL)
    luminance, redness = levels(reel, 0)
    general, red = Changes(luminance, LUMINANCE_STEP), Changes(redness, CHROMA_STEP)
    for number in range(1, round(FPS * (min(reel.length, MAX_SECONDS) + 1))):
        luminance, redness = levels(reel, seconds := number / FPS % reel.length)
        cells = general.is_flashing(luminance, BRIGHT) | red.is_flashing(redness)
        if cells.any() and fullest_field(cells) > FIELD_SHARE:
            scene = next(one for one in reversed(scenes) if one.start <= seconds)
            message = f"flashes more than three times in the second before {seconds:.1f} s, which can cause seizures"
            yield Finding("flashing", "error", None, f"{message}; slow it, or shrink it", page=scene.placed.page.id)
            return


def check_motion(doc: Document, page_id: str | None = None) -> list[Finding]:
    """Of every film that has been animated, or of the one that has this page."""
    findings: list[Finding] = []
    for pages in films_of(doc):
        try:
            if page_id in (None, *(page.id for page in pages)) and any(is_animated(doc, page) for page in pages):
                scenes = scenes_of(doc, pages)
                findings += (finding for scene in scenes for finding in brief_text(scene))
                findings += flashing(scenes)
        except MissingAsset:  # the still checks report it
            continue
    return [finding for finding in findings if page_id in (None, finding.page)]
