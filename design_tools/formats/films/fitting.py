"""What the writers of films share: their reel, and giving things up in turn until a file is small enough."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.motion import Animation, Timing
from design_tools.errors import DesignError
from design_tools.formats.job import Export
from design_tools.layout.placed import Placed
from design_tools.motion.reel import Reel
from design_tools.motion.scenes import Scene, animations_on, scenes_of
from design_tools.motion.values import end_of

# How much motion goes (1: what is endless; 2: also transitions), and shares of the frame rate and of the quality. Such
# motion changes the whole of every frame, so it saves the most, and it is missed less than a clean picture would be.
STEPS = (
    (0, 1, 1), (0, 0.8, 0.8), (1, 1, 1), (1, 0.8, 0.8), (1, 2 / 3, 0.65), (2, 0.8, 0.8), (2, 2 / 3, 0.65),
    (2, 0.5, 0.55), (2, 0.5, 0.4), (2, 0.4, 0.25), (2, 0.25, 0.1),
)  # fmt: skip


class Attempt(NamedTuple):
    reel: Reel
    fps: float
    quality: int


def reel_of(job: Export, multiple: int = 1) -> Reel:
    return Reel(scenes_of(job.doc, job.pages), job.scale(job.pages[0]) if job.width or job.ppi else 1, multiple)


def is_endless(animation: Animation) -> bool:
    return end_of(animation) is None


def calmed(scene: Scene) -> Scene:
    def calm(placed: Placed) -> Placed:
        motion = tuple(one for one in placed.layer.motion if not is_endless(one))
        return replace(
            placed, layer=tree.changed(placed.layer, motion=motion), children=tuple(map(calm, placed.children))
        )

    return scene._replace(placed=replace(scene.placed, children=tuple(map(calm, scene.placed.children))))


def plainer(reel: Reel) -> Iterator[tuple[Reel, list[str]]]:
    """The reel as it is, without endless motion if it has any other, and then with cuts; and what each has lost."""
    yield reel, []
    animations, losses = [one for scene in reel.scenes for one in animations_on(scene.placed)], list[str]()
    endless = sorted({one.effect for one in animations if is_endless(one)})
    if endless and (len(reel.scenes) > 1 or not all(map(is_endless, animations))):
        reel, losses = Reel(list(map(calmed, reel.scenes)), reel.scale), [f"{', '.join(endless)} is held still"]
    yield reel, losses
    if any(scene.lead_in for scene in reel.scenes):
        scenes = [scene._replace(timing=Timing(transition="cut")) for scene in reel.scenes]
        reel, losses = Reel(scenes, reel.scale), [*losses, "scenes cut"]
    yield reel, losses


def attempts(job: Export, fps: float) -> dict[Attempt, list[str]]:
    """Best first, each with what it gives up. A frame rate that was asked for is kept."""
    reels, found = list(plainer(reel_of(job))), dict[Attempt, list[str]]()
    for level, rate, fineness in STEPS:
        reel, losses = reels[level]
        attempt = Attempt(reel, job.fps or fps * rate, max(1, round(job.quality * fineness)))
        slower = [f"it has {attempt.fps:.3g} frames a second"] * (rate < 1 and not job.fps)
        found.setdefault(attempt, losses + slower + [f"quality is {attempt.quality}"] * (fineness < 1))
    return found


def fitted(job: Export, fps: float, encode: Callable[[Attempt], bytes | None]) -> bytes:
    """`encode` may answer None as soon as it is past the cap."""
    for attempt, losses in attempts(job, fps).items():
        if (data := encode(attempt)) and len(data) <= (job.max_bytes or len(data)):
            job.notes += [f"to fit the size cap, {'; '.join(losses)}"] * bool(losses)
            return data
    raise too_large(job)


def too_large(job: Export) -> DesignError:
    return DesignError(
        f"it does not fit in {(job.max_bytes or 0) / 1000:,.0f} KB even at the lowest quality; move smaller layers, "
        "use fewer photos, or pass a smaller width"
    )


def durations(reel: Reel, fps: float, tick: int) -> Sequence[int]:
    """Each frame's milliseconds, in whole ticks whose rounding never adds up."""
    edges = [number / fps for number in range(reel.count(fps))] + [reel.length]
    ticks = [round(1000 * edge / tick) for edge in edges]
    return [tick * max(1, end - start) for start, end in pairwise(ticks)]
