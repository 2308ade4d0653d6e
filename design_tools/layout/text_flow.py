"""Text whose lines depend on other layers: threads, wraps, the baseline grid and the page's edge."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Frame, Layer, Text, descendants
from design_tools.document.memo import KeyedMemo, Memo, memoized
from design_tools.document.siblings import Running
from design_tools.layout.overruns import kept_inside, room_for
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.text.block import TextBlock
from design_tools.text.columns import Obstacle, Surroundings
from design_tools.text.fonts import Fonts
from design_tools.text.typeset import TextFrame, Thread, typeset

PlacePage = Callable[[Document, Page], PlacedPage]
Sizes = dict[str, dict[str, float]]  # by layer id: the width or height that it turned out to need
WRAP_PASSES, GRID_PASSES = 4, 60  # on a grid, each pass settles at least one more text of a stack
DEPENDENT = Running[Placed, Sequence[OnPage]]()
SETTLED, THREADED, DEPENDENT_IN = KeyedMemo["Settled"](), KeyedMemo[PlacedPage](), KeyedMemo[list[OnPage]]()
THREADS = Memo[dict[tuple[str | None, bool], Thread | None]]()


class Settled(NamedTuple):
    """A page with all but its threads set, and those threads' frames."""

    placed: PlacedPage
    threaded: tuple[tuple[OnPage, TextFrame], ...] = ()


def flow_text(doc: Document, page: Page, place_page: PlacePage) -> PlacedPage:
    placed, threaded = settled(doc, page, place_page)
    if not threaded:
        return placed
    blocks = {}
    for here, frame in threaded:
        if thread := thread_of(doc, page, frame.layer.flow.story, place_page):
            blocks[here.layer.id] = thread.block(here.layer.id)
    if flowed := THREADED.get(page, key := (placed, blocks)):
        return flowed
    touched = {step.layer.id for here, _ in threaded for step in (*here.ancestors, here)}
    return THREADED.keep(page, key, PlacedPage(page, grafted(placed.children, placed.children, touched, blocks)))


def thread_of(doc: Document, page: Page, story: str | None, place_page: PlacePage) -> Thread | None:
    """None once its first frame is deleted. `page` may be a trial that the document does not hold."""
    is_own = page.id in doc.places and doc.page(page.id) is page
    kept = (THREADS.get(doc) or THREADS.keep(doc, {})) if is_own else {}
    if (key := (story, bool(page.linked_to))) not in kept:
        pages = tuple({other.id: other for other in (*pages_by_story(doc).get(story, ()), page)}.values())
        # Another size of a page must not take text from the original's thread.
        own = (o for o in pages if o is page or bool(o.linked_to) == bool(page.linked_to))
        sheets = (settled(doc, other, place_page) for other in own)
        frames = [frame for sheet in sheets for _, frame in sheet.threaded if frame.layer.flow.story == story]
        frames.sort(key=lambda frame: frame.layer.flow.order)
        has_head = frames[0].layer.id == story
        kept[key] = shared_thread(tuple(frames), doc.fonts) if has_head else None
    return kept[key]


shared_thread: Callable[..., Thread] = lru_cache(8)(Thread)


@memoized
def pages_by_story(doc: Document) -> dict[str | None, list[Page]]:
    pages = dict[str | None, list[Page]]()
    for page in doc.pages + doc.masters:
        for story in stories_on(page):
            pages.setdefault(story, []).append(page)
    return pages


@memoized
def stories_on(page: Page) -> frozenset[str | None]:
    return frozenset(text.flow.story for text in descendants(page.children) if isinstance(text, Text))


def settled(doc: Document, page: Page, place_page: PlacePage) -> Settled:
    first = place_page(doc, page)
    return SETTLED.get(page, first) or SETTLED.keep(page, first, settle_text(doc, first, place_page))


def settle_text(doc: Document, first: PlacedPage, place_page: PlacePage) -> Settled:
    """Text that grows moves its neighbours, which may change it again, so the page is placed until it stands still."""
    page, placed = first.page, first
    if not (watched := list(dependent_text(first))):
        return Settled(first)
    frames = {here.layer.id: frame_of(here, page, doc.fonts) for here in watched}
    sizes: Sizes = {}
    for passes_left in reversed(range(GRID_PASSES if page.baseline_grid else WRAP_PASSES)):
        now = [placed.at([step.layer.id for step in (*here.ancestors, here)]) for here in watched]
        frames = {h.layer.id: frames[h.layer.id]._replace(around=surroundings(h, placed)) for h in now}
        alone = {key: frame for key, frame in frames.items() if not frame.layer.flow.story}
        blocks = {key: typeset(layer, w, h, doc.fonts, around) for key, (layer, w, h, around) in alone.items()}
        needed = {key: own for key, frame in alone.items() if (own := needed_sides(frame, blocks[key]))}
        if needed == sizes or not passes_left:
            break
        sizes = needed
        masters = tuple(with_sizes(master, sizes) for master in doc.masters)
        placed = place_page(replace(doc, masters=masters), with_sizes(page, sizes))
    touched = {step.layer.id for here in watched for step in (*here.ancestors, here)}
    result = PlacedPage(page, grafted(first.children, placed.children, touched, blocks))
    return Settled(result, tuple((here, frames[here.layer.id]) for here in now if here.layer.id not in alone))


def dependent_text(placed: PlacedPage) -> Iterator[OnPage]:
    page = placed.page
    key = page.width, page.insets, page.baseline_grid

    def found_in(child: Placed) -> list[OnPage]:
        if (found := DEPENDENT_IN.get(child, key)) is None:
            found = DEPENDENT_IN.keep(child, key, [h for h in texts_in((child,), page) if is_dependent(h, page)])
        return found

    each = DEPENDENT.over(
        placed.children, key, lambda some: [found_in(c) if c.text or c.children else () for c in some]
    )
    return chain.from_iterable(filter(None, each))


def texts_in(layers: tuple[Placed, ...], page: Page, ancestors: tuple[OnPage, ...] = ()) -> Iterator[OnPage]:
    """Cheaper than a whole walk, since an imported group can hold thousands of shapes, and a table of cells."""
    for placed in [placed for placed in layers if placed.text or placed.children]:
        if page.baseline_grid or may_depend(placed):
            here = OnPage(placed, ancestors[-1].matrix @ placed.matrix if ancestors else placed.matrix, ancestors)
            yield from texts_in(placed.children, page, (*ancestors, here)) if placed.children else (here,)


@memoized
def may_depend(placed: Placed) -> bool:
    """False where no text in the branch could depend on a page without a baseline grid, wherever it lay."""
    if isinstance(layer := placed.layer, Text):
        flow = layer.flow
        return bool(flow.story or flow.wraps or flow.grid or (flow.stays_inside and layer.width is None))
    return any(map(may_depend, [child for child in placed.children if child.text or child.children]))


def is_dependent(here: OnPage, page: Page) -> bool:
    if not (isinstance(layer := here.layer, Text) and here.placed.text) or layer.flow.track:
        return False
    return bool(layer.flow.story or layer.flow.wraps or grid_for(here, page) or room_for(here, page))


def frame_of(here: OnPage, page: Page, fonts: Fonts) -> TextFrame:
    layer, box, block = here.layer, here.placed.box, here.placed.text
    assert isinstance(layer, Text) and block
    # A stack or a grid may have given a size to a layer that has none of its own.
    height = None if layer.height is None and box.height == block.height else box.height
    if room := room_for(here, page):
        return TextFrame(*kept_inside(layer, room, height, fonts), height)
    return TextFrame(layer, box.width, height)


def needed_sides(frame: TextFrame, block: TextBlock) -> dict[str, float]:
    sides = {"height": round(block.height, 4)} if frame.height is None else {}
    return sides | ({"width": frame.width} if frame.layer.width is None and frame.width else {})


def grid_for(here: OnPage, page: Page) -> tuple[float, float] | None:
    layer, matrix = here.layer, here.matrix
    assert isinstance(layer, Text)
    if layer.flow.grid:
        return layer.flow.grid
    if not page.baseline_grid or layer.flow.snap is False or layer.flow.vertical or matrix.b or matrix.d <= 0:
        return None
    if layer.flow.snap is None and is_label(here):
        return None
    first, step = page.baseline_grid
    return round((first - matrix.f) % step / matrix.d, 4), step / matrix.d


def is_label(here: OnPage) -> bool:
    """Whether it is centred in something, as in a button, a table or a chart, and would look wrong on the grid."""
    layer, parent = here.layer, here.ancestors[-1].layer if here.ancestors else None
    assert isinstance(layer, Text)
    is_pill = isinstance(parent, Frame) and (parent.fill or parent.stroke) and len(parent.children) <= 2
    is_centred = layer.vertical_align != "top" or (layer.anchor and layer.anchor.y)
    in_figure = any(isinstance(o.layer, Frame) and o.layer.recipe for o in here.ancestors)
    return bool(is_centred or in_figure or (is_pill and here.placed.text and len(here.placed.text.lines) < 2))


def surroundings(here: OnPage, placed: PlacedPage) -> Surroundings:
    assert isinstance(here.layer, Text)
    obstacles = list[Obstacle]()
    if (wraps := {wrap.target: wrap for wrap in here.layer.flow.wraps}) and not here.layer.flow.vertical:
        from design_tools.layout.obstacles import obstacle_of

        for other in placed.walk():
            if other.layer.id in wraps and all(other.layer.id != outer.layer.id for outer in here.ancestors):
                obstacles.append(obstacle_of(other.placed, here.matrix.inverse() @ other.matrix, wraps[other.layer.id]))
    return Surroundings(tuple(obstacles), grid_for(here, placed.page))


def with_sizes(page: Page, sizes: Sizes) -> Page:
    def sized(layer: Layer) -> Layer:
        if isinstance(layer, Container) and not layer.keys.isdisjoint(sizes):
            return replace(layer, children=tuple(map(sized, layer.children)))
        return replace(layer, **sizes[layer.id]) if layer.id in sizes else layer

    return page if page.keys.isdisjoint(sizes) else replace(page, children=tuple(map(sized, page.children)))


def grafted(
    first: tuple[Placed, ...], last: tuple[Placed, ...], touched: set[str], blocks: dict[str, TextBlock]
) -> tuple[Placed, ...]:
    """The geometry of `last` with the layers of `first`, which are the document's own, and these blocks."""

    def graft(original: Placed, placed: Placed) -> Placed:
        layer, box = original.layer, placed.box
        if (block := blocks.get(layer.id)) and layer.height is None and block.part:
            box = box._replace(height=block.height)
        children = grafted(original.children, placed.children, touched, blocks)
        return Placed(layer, box, placed.matrix, children, block or placed.text)

    return tuple(
        graft(one, other) if one.layer.id in touched else other for one, other in zip(first, last, strict=True)
    )
