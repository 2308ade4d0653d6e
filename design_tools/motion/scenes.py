"""Which pages make a film, and how long each one lasts."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, translation
from design_tools.document.layers import Text
from design_tools.document.memo import memoized
from design_tools.document.motion import Animation, Timing
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, PlacedPage
from design_tools.motion.easing import easing_named
from design_tools.motion.effects import WAYS
from design_tools.motion.posing import AT_REST, Pose
from design_tools.motion.regrouping import regrouped
from design_tools.motion.splitting import in_parts, moves
from design_tools.motion.values import end_of

CHARACTERS_A_SECOND, GLANCE = 20, 0.8  # a brisk reader of subtitles, and the seconds that one word takes
HOLD, LAST_BEAT = 2, 0.6  # seconds of rest after the last entrance, and after any other movement
LONGEST_READ, ENDLESS = 12, 5  # seconds


class Scene(NamedTuple):
    placed: PlacedPage  # with its text in parts
    timing: Timing
    start: float  # in the film
    length: float

    @property
    def lead_in(self) -> float:
        """The seconds for which the scene before still shows."""
        is_cut = not self.start or self.timing.transition == "cut"
        return 0 if is_cut else min(self.timing.transition_duration, self.length)


@memoized
def rigged(placed: PlacedPage) -> PlacedPage:
    return replace(placed, children=tuple(map(in_parts, regrouped(placed.children))))


def is_animated(doc: Document, page: Page) -> bool:
    return bool(timing_of(doc, page)) or any(map(moves, lay_out(doc, page).children))


def timing_of(doc: Document, page: Page) -> Timing | None:
    return page.timing or (doc.page(page.linked_to).timing if page.linked_to else None)


def animations_on(placed: PlacedPage) -> list[Animation]:
    return [animation for here in placed.walk() for animation in here.layer.motion]


def texts_on(placed: PlacedPage) -> Iterator[tuple[OnPage, float]]:
    """Each text that is meant to be read, and the seconds that takes."""
    for here in placed.walk():
        is_part = bool(here.ancestors) and isinstance(here.ancestors[-1].layer, Text)
        is_exempt = any(one.layer.role in ("decoration", "logo") for one in (*here.ancestors, here))
        if isinstance(layer := here.layer, Text) and not is_part and not is_exempt:
            copy = (here.placed.text.part or layer).text if here.placed.text else layer.text
            if characters := len(" ".join(copy.split())):
                yield here, max(GLANCE, characters / CHARACTERS_A_SECOND)


def settled_by(animations: Sequence[Animation]) -> float:
    return max((end_of(one) or 0 for one in animations if one.kind == "entrance"), default=0)


def read_by(placed: PlacedPage, lead_in: float = 0) -> float:
    """When someone who reads each text as it arrives has finished, and has had a moment's rest."""
    arrivals = []
    for here, seconds in texts_on(placed):
        chain = (*(one.placed for one in (*here.ancestors, here)), *here.placed.children)
        arrivals.append((max(lead_in, settled_by([one for link in chain for one in link.layer.motion])), seconds))
    done = 0.0
    for arrival, seconds in sorted(arrivals):
        done = max(done, arrival) + seconds
    settled = max(lead_in, settled_by(animations_on(placed)))
    return min(max(done, settled + HOLD), settled + LONGEST_READ)


def natural_length(placed: PlacedPage, lead_in: float) -> float:
    animations = animations_on(placed)
    ends = [(end_of(one) or one.start + LAST_BEAT, one.kind) for one in animations]
    last, kind = max(ends, default=(0, ""))
    if kind == "exit" and all(is_leaving(here) for here, _ in texts_on(placed)):
        return round(last + 0.1, 2)
    least = ENDLESS if any(end_of(one) is None for one in animations) else 0
    return math.ceil(10 * max(read_by(placed, lead_in), last + LAST_BEAT, least) - 1e-6) / 10


def is_leaving(text: OnPage) -> bool:
    chain = (*(one.placed for one in (*text.ancestors, text)), *text.placed.children)
    return any(one.kind == "exit" for link in chain for one in link.layer.motion)


def scenes_of(doc: Document, pages: Sequence[Page]) -> tuple[Scene, ...]:
    scenes, start = [], 0.0
    for page in pages:
        scene = Scene(rigged(lay_out(doc, page)), timing_of(doc, page) or Timing(), start, math.inf)
        scenes.append(scene._replace(length=scene.timing.duration or natural_length(scene.placed, scene.lead_in)))
        start = round(start + scenes[-1].length, 3)
    return tuple(scenes)


def length_of(scenes: Sequence[Scene]) -> float:
    return round(scenes[-1].start + scenes[-1].length, 3)


def films_of(doc: Document) -> list[tuple[Page, ...]]:
    """Pages of one size play in turn. Linked pages make films of their own, in the order of their sources."""
    films: dict[tuple[bool, float, float], list[Page]] = {}
    for page in sorted(doc.pages, key=lambda page: (bool(page.linked_to), doc.places[page.linked_to or page.id])):
        films.setdefault((bool(page.linked_to), page.width, page.height), []).append(page)
    return [tuple(pages) for pages in films.values()]


def film_with(doc: Document, page: Page) -> tuple[Page, ...]:
    return next((film for film in films_of(doc) if any(one.id == page.id for one in film)), (page,))


def scene_of(doc: Document, page: Page) -> Scene:
    return next(one for one in scenes_of(doc, film_with(doc, page)) if one.placed.page.id == page.id)


def film_asked_for(doc: Document, reference: int | str | None) -> tuple[Page, ...]:
    """The first film; or one scene alone; or, given a linked page, the film of that size."""
    page = doc.page(reference)
    return film_with(doc, page) if reference is None or page.linked_to else (page,)


def crossing(scene: Scene, seconds: float) -> tuple[Pose, Pose]:
    """The scene before and this one on top of it, so many seconds into this one."""
    if seconds >= scene.lead_in:
        return AT_REST, AT_REST
    (_, _, width, height), kind, share = scene.placed.page.trim_box, scene.timing.transition, seconds / scene.lead_in
    if kind == "fade":
        return AT_REST, Pose(opacity=easing_named("ease-in-out")(share))
    share = easing_named("glide")(share)
    if kind == "wipe":
        return AT_REST, Pose(window=Box(0, 0, width * share, height))
    x, y = next(way for name, way in WAYS.items() if kind.endswith(name))
    leaving = translation(round(x * width * share), round(y * height * share))
    return Pose(leaving), Pose(leaving @ translation(-x * width, -y * height))
