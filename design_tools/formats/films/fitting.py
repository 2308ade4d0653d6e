"""What the writers of films share: their reel, and giving things up in turn until a file is small enough."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.motion import Animation
from design_tools.errors import DesignError
from design_tools.formats.job import Export
from design_tools.layout.placed import Placed
from design_tools.motion.reel import Reel
from design_tools.motion.scenes import Scene, animations_on, scenes_of
from design_tools.motion.values import end_of

# The share of the frame rate, the share of the quality, and whether endless motion goes on. That motion changes most
# of every frame, so holding it still saves far more than anything else, and is missed less than a coarse picture is.
STEPS = (
    (1, 1, True), (0.8, 0.8, True), (1, 1, False), (0.8, 0.8, False), (2 / 3, 0.65, False), (0.5, 0.55, False),
    (0.5, 0.4, False), (0.4, 0.25, False), (0.25, 0.1, False),
)  # fmt: skip


class Attempt(NamedTuple):
    reel: Reel
    fps: float
    quality: int


def reel_of(job: Export, multiple: int = 1) -> Reel:
    return Reel(scenes_of(job.doc, job.pages), job.width / job.pages[0].width if job.width else 1, multiple)


def is_endless(animation: Animation) -> bool:
    return end_of(animation) is None


def calmed(scene: Scene) -> Scene:
    def calm(placed: Placed) -> Placed:
        motion = tuple(one for one in placed.layer.motion if not is_endless(one))
        return replace(
            placed, layer=tree.changed(placed.layer, motion=motion), children=tuple(map(calm, placed.children))
        )

    return scene._replace(placed=replace(scene.placed, children=tuple(map(calm, scene.placed.children))))


def attempts(job: Export, fps: float) -> Iterator[tuple[Attempt, list[str]]]:
    """Best first, each with what it gives up. A frame rate that was asked for is kept."""
    reel = calm = reel_of(job)
    animations = [one for scene in reel.scenes for one in animations_on(scene.placed)]
    endless = sorted({one.effect for one in animations if is_endless(one)})
    if can_calm := bool(endless) and (len(reel.scenes) > 1 or not all(map(is_endless, animations))):
        calm = Reel([calmed(scene) for scene in reel.scenes], reel.device.a)
    for rate, fineness, goes_on in STEPS if can_calm else STEPS[2:]:
        attempt = Attempt(reel if goes_on else calm, job.fps or fps * rate, max(1, round(job.quality * fineness)))
        losses = [f"{', '.join(endless)} is held still"] * (can_calm and not goes_on)
        losses += [f"it has {attempt.fps:.3g} frames a second"] * (rate < 1 and not job.fps)
        yield attempt, losses + [f"quality is {attempt.quality}"] * (fineness < 1)


def fitted(job: Export, fps: float, encode: Callable[[Attempt], bytes | None]) -> bytes:
    """`encode` may answer None as soon as it is past the cap."""
    for attempt, losses in attempts(job, fps):
        if (data := encode(attempt)) and len(data) <= (job.max_bytes or len(data)):
            job.notes += [f"to fit the size cap, {'; '.join(losses)}"] * bool(losses)
            return data
    raise too_large(job)


def too_large(job: Export) -> DesignError:
    return DesignError(
        f"it does not fit in {(job.max_bytes or 0) / 1000:,.0f} KB even at the lowest quality; move smaller layers, "
        "cut between scenes, keep photos still, or pass a smaller width"
    )


def durations(reel: Reel, fps: float, tick: int) -> Sequence[int]:
    """Each frame's milliseconds, in whole ticks whose rounding never adds up."""
    edges = [number / fps for number in range(reel.count(fps))] + [reel.length]
    ticks = [round(1000 * edge / tick) for edge in edges]
    return [tick * max(1, end - start) for start, end in pairwise(ticks)]
