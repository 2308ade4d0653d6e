"""Images, QR codes, and pages with nothing on them."""

import json
import math
from collections.abc import Iterator

import numpy as np

from design_tools.checks import remedies
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.scene import Scene, draws, reach
from design_tools.document.layers import Adjustment, Frame, Image
from design_tools.document.paint import Pattern
from design_tools.layout.placed import OnPage
from design_tools.render.cache import remembered
from design_tools.render.images import picture_box
from design_tools.render.page import render_page
from design_tools.render.previews import on_checkerboard
from design_tools.render.surface import to_pillow

LEAST_PRINT_PPI, MOST_SCREEN_ZOOM = 150, 1.5


def empty_page(scene: Scene) -> Iterator[Finding]:
    trim = scene.page.trim_box
    if any(text.ink.overlap(trim).area for text in scene.texts):
        return
    drawn = (h for h in scene.items if draws(h) and not h.placed.text and not isinstance(h.layer, Adjustment))
    marks = []
    for here in (here for here in drawn if here.layer.opacity and reach(here).overlap(trim).area):
        if isinstance(here.layer, Image) or not here.bounds.contains(trim):
            return
        marks.append(here)
    if marks or isinstance(scene.page.background, Pattern):
        pixels = render_page(scene.placed, 64 / max(trim.width, trim.height)).astype(int)
        if max(np.abs(np.diff(pixels, axis=axis)).max(initial=0) for axis in (0, 1)) > 24:
            return
    fixes = (("delete_page", {"page": scene.page.name}),)
    yield Finding("empty-page", "error", None, "nothing but a background is on the page", fixes)


def images(scene: Scene) -> Iterator[Finding]:
    for here in scene.items:
        layer, box = here.layer, here.placed.box
        if not isinstance(layer, Image) or not box.area or not here.bounds.overlap(scene.page.trim_box).area:
            continue
        if here.ancestors and here.ancestors[-1].layer.type == "text":
            continue
        whole, matrix = picture_box(layer, box), here.matrix
        across = whole.width * math.hypot(matrix.a, matrix.b) / layer.picture.width
        down = whole.height * math.hypot(matrix.c, matrix.d) / layer.picture.height
        if min(layer.picture.width, layer.picture.height) <= 4 or not min(across, down):
            continue  # a strip of colour, made to be stretched
        if (stretch := max(across / down, down / across)) > 1.03:
            side = {"height": box.height * across / down} if across < down else {"width": box.width * down / across}
            fixes = (remedies.resized(here, **{"width": box.width, "height": box.height} | side),)
            yield Finding("stretched", "warning", layer.id, f"out of proportion by {stretch - 1:.0%}", fixes)
        softened = any("Blur" in type(one).__name__ for one in layer.filters)
        zoom, printed = max(across, down), scene.printed
        most = scene.doc.dpi / LEAST_PRINT_PPI if printed else MOST_SCREEN_ZOOM
        if zoom > most * 1.03 and layer.smooth and not softened:
            measure = f"prints at {scene.doc.dpi / zoom:.0f} ppi" if printed else f"is enlarged {zoom:.1f} times"
            message = f"{measure}; use a picture at least {layer.picture.width * zoom / most:.0f}px wide"
            share = 0.98 * most / zoom
            smaller = remedies.resized(here, width=box.width * share, height=box.height * share)
            fits = share > 0.6 and scene.page.trim_box.grown(-1).contains(here.bounds)
            yield Finding("low-resolution", "warning", layer.id, message, (smaller,) * fits)


def qr_data(here: OnPage) -> str | None:
    if not isinstance(here.layer, Frame) or '"qr"' not in here.layer.recipe:
        return None
    recipe = json.loads(here.layer.recipe)
    return str(recipe["data"]) if recipe.get("kind") == "qr" else None


def qr_codes(scene: Scene) -> Iterator[Finding]:
    for here in scene.items:
        if (data := qr_data(here)) is not None and not decodes(scene, here, data):
            box, side = here.bounds, max(here.placed.box.width, 0.12 * scene.short_side)
            fixes: list[Fix] = [("reorder_layer", {"layer": here.layer.id, "to": "front"})]
            fixes += [("set_opacity", {"layer": here.layer.id, "opacity": 1})]
            fixes += [("set_fill", {"layer": here.layer.id, "fill": fill}) for fill in ("#ffffff", "#000000")]
            fixes += remedies.moves(scene, here, [remedies.into(box, remedies.content_box(scene))])
            fixes += [remedies.resized(here, width=side * times, height=side * times) for times in (1, 1.5, 2.5)]
            message = f"does not scan as drawn, at {box.width:.0f}px; it needs size, contrast and a clear border"
            yield Finding("qr-code", "error", here.layer.id, message, tuple(fixes))


def decodes(scene: Scene, here: OnPage, data: str) -> bool:
    area = here.bounds.grown(0.15 * here.bounds.width).overlap(scene.page.trim_box)
    if not area.area:
        return False
    # A phone resolves about 200 ppi on paper, and a screen has no more than its own pixels.
    scale = min(200 / scene.doc.dpi if scene.printed else 1, 700 / max(area.width, area.height))

    def scan() -> bool:
        import zxingcpp

        grey = np.asarray(on_checkerboard(to_pillow(render_page(scene.placed, scale, area))).convert("L"))
        for code in zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode):
            corners = code.position.top_left, code.position.bottom_right
            (left, right), (top, bottom) = sorted(c.x for c in corners), sorted(c.y for c in corners)
            modules = grey[max(0, top) : bottom + 1, max(0, left) : right + 1]
            # The decoder reads a faint code from clean pixels that no camera would.
            if code.text == data and (modules.size < 100 or np.ptp(np.percentile(modules, (10, 90))) >= 64):
                return True
        return False

    return remembered(("qr", scale, scene.signature(scene.near(area))), scan, lambda _: 0)
