"""A page's content in reading order. Whatever is not among it is decoration."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from design_tools.document.geometry import IDENTITY, Box, union
from design_tools.document.layers import Group, Image, Layer, Shape, Text, recipe_of
from design_tools.document.paint import ImageFill
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.reading.descriptions import description_of
from design_tools.reading.links import is_address
from design_tools.reading.order import in_order

UNREAD_ROLES = ("background", "decoration")
BACKDROP = 0.9  # of the page: a picture this large, with words on it and no alt text, is their ground
LONGEST_AMOUNT, MOST_UNGROUPED = 14, 200


class Passage(NamedTuple):
    kind: Literal["text", "figure", "table"]
    here: OnPage
    alt: str = ""  # a figure's; empty if it still needs one
    cells: tuple["Passage", ...] = ()  # all that a table holds
    linked: OnPage | None = None  # the layer, itself or one around it, that is a link


class Cluster(NamedTuple):
    """Passages that are read together."""

    box: Box
    passages: list[Passage]
    parts: "list[Cluster] | None" = None  # of a plain group, which may be no more than a way to select them

    @property
    def is_picture(self) -> bool:
        return all(passage.kind == "figure" for passage in self.passages)

    @property
    def is_amount(self) -> bool:
        words = words_of(self.passages[0].here.placed)
        return len(self.passages) == 1 and len(words) <= LONGEST_AMOUNT and any(map(str.isdigit, words))


def words_of(placed: Placed) -> str:
    return " ".join([line.text for line in placed.text.lines]).strip() if placed.text else ""


def passages_of(page: PlacedPage) -> list[Passage]:
    trim = page.page.trim_box
    passages = ordered(clusters_in(page.children, (), trim))
    if any(passage.kind != "figure" for passage in passages):
        passages = [one for one in passages if not is_backdrop(one, trim)]
    return with_threads_in_order(without_echoes(passages), page)


def clusters_in(layers: tuple[Placed, ...], ancestors: tuple[OnPage, ...], view: Box) -> list[Cluster]:
    matrix = ancestors[-1].matrix if ancestors else IDENTITY
    found = (cluster_of(OnPage(one, matrix @ one.matrix, ancestors), view) for one in layers if may_be_read(one))
    return [cluster for cluster in found if cluster and cluster.box.grown(1).overlap(view).area]


def may_be_read(placed: Placed) -> bool:
    layer = placed.layer
    if not (layer.visible and layer.opacity):
        return False
    if layer.alt or layer.href:
        return True
    return layer.role not in UNREAD_ROLES and bool(placed.text or placed.children or is_picture(layer))


def is_picture(layer: Layer) -> bool:
    is_filled = isinstance(layer, Shape) and isinstance(layer.fill, ImageFill)
    return is_filled or isinstance(layer, Image) or layer.role in ("logo", "image")


def cluster_of(here: OnPage, view: Box) -> Cluster | None:
    layer, alt = here.layer, description_of(here.layer)
    cluster = content_of(here, alt, view)
    if not layer.href:
        return cluster
    label = layer.href if is_address(layer.href) else layer.name
    box, (first, *rest), _ = cluster or Cluster(here.bounds, [Passage("figure", here, label)])
    return Cluster(box, [first._replace(linked=first.linked or here), *rest])


def content_of(here: OnPage, alt: str, view: Box) -> Cluster | None:
    placed, layer, kind = here.placed, here.layer, recipe_of(here.layer).get("kind")
    figure = Passage("figure", here, alt)
    if placed.text and not alt:
        lines = [line.box for line in placed.text.lines if line.text.strip()]
        return Cluster(here.matrix.box(union(lines)), [Passage("text", here)]) if lines else None
    if alt and (kind in ("chart", "qr", "barcode") or layer.role == "logo"):
        return Cluster(here.bounds, [figure])
    parts = clusters_in(placed.children, (*here.ancestors, here), view)
    if all(part.is_picture for part in parts) and (alt or (is_picture(layer) and not parts)):
        return Cluster(here.bounds, [figure])
    if not parts:
        return None
    inner = [passage for part in parts for passage in part.passages]
    if kind == "story":  # its blocks are stored in the order in which they flow
        return Cluster(here.bounds, inner)
    if kind in ("table", "table continued"):
        return Cluster(here.bounds, [Passage("table", here, alt, tuple(inner))])
    if alt:  # a described drawing: its words are still read, and the description stands for all the rest
        return Cluster(here.bounds, [*(one for one in ordered(parts) if one.kind != "figure" or one.alt), figure])
    return Cluster(union(part.box for part in parts), ordered(parts), parts if isinstance(layer, Group) else None)


def ordered(clusters: list[Cluster]) -> list[Passage]:
    clusters = list(ungrouped(clusters)) if len(clusters) <= MOST_UNGROUPED else clusters
    if len(clusters) < 2:
        return clusters[0].passages if clusters else []
    blocks = (one.here.placed.text for cluster in clusters for one in cluster.passages)
    lines = [block.lines[0] for block in blocks if block and block.lines]
    leaning = sum(len(run.text) * (1 if run.right_to_left else -1) for line in lines for run in line.runs)
    is_vertical = bool(lines) and all(any(run.upright for run in line.runs) for line in lines)
    return [passage for cluster in in_order(clusters, leaning > 0 or is_vertical) for passage in cluster.passages]


def ungrouped(clusters: list[Cluster]) -> Iterator[Cluster]:
    """A group that has other words among its own does not keep them together."""
    for cluster in clusters:
        others = (other for other in clusters if other is not cluster and not other.is_picture)
        if cluster.parts and any(interrupts(other.box, cluster) for other in others):
            yield from cluster.parts
        else:
            yield cluster


def interrupts(box: Box, group: Cluster) -> bool:
    """It lies mostly inside the group, or wholly in a band that the group leaves empty."""
    is_level = any(part.box.y < box.bottom and box.y < part.box.bottom for part in group.parts or ())
    is_between = group.box.y < box.y and box.bottom < group.box.bottom and not is_level
    return is_between or group.box.overlap(box).area > box.area / 2


def is_backdrop(passage: Passage, trim: Box) -> bool:
    is_bare = passage.kind == "figure" and not (passage.alt or passage.linked or passage.here.layer.role)
    return is_bare and passage.here.bounds.overlap(trim).area >= BACKDROP * trim.area


def without_echoes(passages: list[Passage]) -> list[Passage]:
    """Words that are set twice in one place, for a shadow or an outline, are read once."""
    kept, last = list[Passage](), dict[str, Box]()
    for passage in passages:
        if passage.kind == "text":
            words, box = words_of(passage.here.placed), passage.here.bounds
            if words in last and last[words].overlap(box).area > box.area / 2 and not passage.linked:
                continue
            last[words] = box
        kept.append(passage)
    return kept


def story_of(here: OnPage) -> str:
    """The story through whose frame it flows, if any."""
    return str(recipe_of(here.ancestors[0].layer).get("story", "")) if here.ancestors else ""


def with_threads_in_order(passages: list[Passage], page: PlacedPage) -> list[Passage]:
    """The frames of a thread or a story are read one after another, from where the first of them is met."""
    starts, keys = dict[str, int](), []
    for at, passage in enumerate(passages):
        layer = passage.here.layer
        if story := story_of(passage.here):
            place = next(n for n, placed in enumerate(page.children) if placed is passage.here.ancestors[0].placed)
            keys.append((starts.setdefault(story, at), place, at))
        elif isinstance(layer, Text) and layer.flow.story:
            keys.append((starts.setdefault(layer.flow.story, at), layer.flow.order, at))
        else:
            keys.append((at, 0, at))
    return [passages[at] for *_, at in sorted(keys)]
