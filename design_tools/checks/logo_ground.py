"""Whether a logo can be seen on what is behind it."""

from collections.abc import Hashable, Iterator

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace

from design_tools.checks.brand import logos_on
from design_tools.checks.findings import Finding
from design_tools.checks.measures import luminance, ratio
from design_tools.checks.scene import look, reach
from design_tools.document.color import WHITE
from design_tools.document.document import Document, Page
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, PlacedPage, up_to, walk
from design_tools.render.cache import remembered
from design_tools.render.page import render_page

PROBE_PIXELS = 400
CLEAR_RATIO, CLEAR_DISTANCE = 2, 120  # either sets two colours apart: in contrast, or in steps of RGB
DIM = 0.1  # between colours darker than this, only contrast does
MOST_LOST = 0.2
Mask = npt.NDArray[np.bool_]


def lost_share(page: PlacedPage, logo: OnPage) -> float:
    """How much of a logo's area, or outline, is in pieces that show no edge. A badge in the ground's colour still shows
    by what is inside it, but a letter does not."""
    key = "logo", logo.layer.id, page.page.background, page.page.trim_box, beneath(page, logo)
    return remembered(key, lambda: measured(page, logo), lambda _: 0)


def beneath(page: PlacedPage, logo: OnPage) -> Hashable:
    """All that is drawn where it is, itself included. The pages of a merge mostly share this."""
    drawn = walk(up_to(page.children, [one.layer.id for one in (*logo.ancestors, logo)], inclusive=True))
    return tuple((look(here.placed), here.matrix) for here in drawn if reach(here).overlap(logo.bounds).area)


def measured(page: PlacedPage, logo: OnPage) -> float:
    import cv2

    if not logo.bounds.overlap(page.page.trim_box).area:
        return 0
    scale = PROBE_PIXELS / max(logo.bounds.width, logo.bounds.height)
    region, ids = logo.bounds.grown(4 / scale), [one.layer.id for one in (*logo.ancestors, logo)]
    alone = replace(logo.placed, layer=replace(logo.layer, clipped=False, opacity=1), matrix=logo.matrix)
    ink = render_page(PlacedPage(replace(page.page, background=None), (alone,)), scale, region)[..., 3] > 96
    if not page.page.background:  # it will be laid on a ground that is not known here
        ground = PlacedPage(page.page, up_to(page.children, ids, inclusive=False))
        if (render_page(ground, scale, region)[..., 3][ink] < 128).any():
            return 0
    sheet = replace(page.page, background=page.page.background or WHITE)
    seen = render_page(PlacedPage(sheet, up_to(page.children, ids, inclusive=True)), scale, region)
    light, rgb = luminance(seen.reshape(-1, 4)).reshape(ink.shape), seen[..., :3].astype(np.float32)
    outline: Mask = np.zeros_like(ink)
    edges: Mask = np.zeros_like(ink)
    for axis, step in ((0, 2), (0, -2), (1, 2), (1, -2)):  # two pixels away is past the smoothing
        is_apart = np.linalg.norm(rgb - np.roll(rgb, step, axis), axis=2) >= CLEAR_DISTANCE
        beside = np.roll(light, step, axis)
        edges |= ink & ((is_apart & (np.maximum(light, beside) > DIM)) | (ratio(light, beside) >= CLEAR_RATIO))
        outline |= ink & ~np.roll(ink, step, axis)
    count, pieces = cv2.connectedComponents(ink.astype(np.uint8))
    areas, lengths, shown = (np.bincount(pieces[on].astype(np.intp), minlength=count) for on in (ink, outline, edges))
    return max(float(amounts[shown < 0.4 * lengths].sum() / max(1, amounts.sum())) for amounts in (areas, lengths))


def unseen_logos(doc: Document, page: Page, kit: str | None = None) -> Iterator[Finding]:
    placed = lay_out(doc, page)
    for logo in logos_on(list(placed.walk())):
        if (lost := lost_share(placed, logo)) > MOST_LOST:
            message = f"{lost:.0%} of the logo is lost against its ground"
            fix = "place_logo", {"layer": logo.layer.id} | ({"kit": kit} if kit else {})
            yield Finding("logo-contrast", "error", logo.layer.id, message, (fix,), page.id)
