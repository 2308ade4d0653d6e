"""Which of the layers above and below a text decide how it shows. In a pile of thousands, few do."""

from collections.abc import Iterator

from design_tools.checks.box_index import nearest
from design_tools.checks.lettering import Lettering
from design_tools.checks.scene import CROWD, Scene, draws, reach
from design_tools.document.geometry import Box
from design_tools.document.layers import Adjustment, Frame, Layer, Shape
from design_tools.document.paint import is_opaque_color
from design_tools.layout.placed import OnPage


def is_plain(layer: Layer) -> bool:
    altered = layer.filters or layer.masks or layer.clipped or layer.distortion or isinstance(layer, Adjustment)
    return not altered and layer.opacity == layer.fill_opacity == 1 and layer.blend == "normal"


def flat_inside(here: OnPage) -> Box | None:
    """The part of a rectangle or frame that is clear of its corners and stroke, in its own space."""
    layer, box = here.layer, here.placed.box
    if not (isinstance(layer, Frame) or (isinstance(layer, Shape) and layer.form == "rectangle")):
        return None
    corner = min(max(layer.radius), box.width / 2, box.height / 2)
    return box.grown(-0.3 * corner - (layer.stroke.width if layer.stroke else 0))


def opaque_box(here: OnPage) -> Box | None:
    """Where on the page nothing shows through a layer, if that is sure without drawing it."""
    if (
        not is_opaque_color(getattr(here.layer, "fill", None))
        or here.matrix.b
        or here.matrix.c
        or not is_plain(here.layer)
    ):
        return None
    for outer in here.ancestors:
        if not is_plain(outer.layer) or (isinstance(outer.layer, Frame) and outer.layer.clip):
            return None
    inside = flat_inside(here)
    return here.matrix.box(inside) if inside and min(inside.width, inside.height) > 0 else None


def artwork_reach(here: OnPage) -> Box | None:
    """None for bare lettering: glyphs on glyphs are a collision, and not a cover."""
    return None if here.placed.text and not here.placed.text.decorations else reach(here)


def cover_reach(here: OnPage) -> Box | None:
    return artwork_reach(here) if draws(here) else None


def may_cover(here: OnPage, text: Lettering) -> bool:
    return bool((box := cover_reach(here)) and box.overlap(text.ink).area)


def lid_over(scene: Scene, text: Lettering) -> OnPage | None:
    """The topmost layer that hides all of a text by itself."""
    slabs = scene.index(opaque_box).containing(text.ink)
    return scene.items[slabs[-1]] if slabs.size and slabs[-1] > text.order else None


def floor_under(scene: Scene, text: Lettering, area: Box) -> int:
    """The lowest place in the drawing order that can show in an area behind a text."""
    slabs = scene.index(opaque_box).containing(area)
    return int(slabs[below - 1]) if (below := slabs.searchsorted(text.order)) else 0


def with_family(scene: Scene, text: Lettering, orders: list[int]) -> list[int]:
    """With the text, and with the groups and frames that any of them lies in."""
    own = {text.order, *orders}
    return sorted(own | {scene.order_of[outer.layer.id] for order in own for outer in scene.items[order].ancestors})


def likely_covers(scene: Scene, text: Lettering) -> Iterator[list[int]]:
    """Under a pile, ever more of the layers that overlap a text most. What a few hide, all of them hide."""
    index = scene.index(cover_reach)
    orders = index.touching(text.ink)
    above, count = orders[orders.searchsorted(text.order, "right") :], 2
    while len(above) >= 2 * count:
        sample = above[-8 * CROWD * count :]
        best = sample[index.shared_areas(sample, text.ink).argsort(kind="stable")[-count:]]
        yield with_family(scene, text, best.tolist())
        count *= 4


def bearing_on(scene: Scene, text: Lettering, area: Box) -> list[int]:
    """The layers to draw an area of a text with. Other lettering counts where it can be the text's ground."""
    floor, art = floor_under(scene, text, area), scene.index(artwork_reach).touching(area)
    grounds = [
        order
        for order in nearest(scene.inks.touching(area), text.order, CROWD)
        if floor <= order < text.order and is_ground(scene, scene.text_at[order], text)
    ]
    return with_family(scene, text, [*art[art.searchsorted(floor) :].tolist(), *grounds])


def is_ground(scene: Scene, other: Lettering, text: Lettering) -> bool:
    return scene.is_giant(other) or scene.face_of(other) is text or scene.is_decorative(other)


def texts_beneath(scene: Scene, text: Lettering, margin: float) -> Iterator[Lettering]:
    """Those that come within `margin` of it with nothing opaque between, from the top down."""
    orders = scene.inks.touching(area := text.ink.grown(margin))
    if below := orders.searchsorted(text.order):
        floor = orders.searchsorted(floor_under(scene, text, area))
        yield from (scene.text_at[order] for order in orders[floor:below][::-1][: 8 * CROWD])
