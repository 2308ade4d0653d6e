"""What the page needs in order to select, drag and retype without asking the engine at each move of the pointer."""

from collections import Counter, deque
from typing import Any, Literal

from msgspec.structs import replace

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Outline
from design_tools.document.layers import Adjustment, Frame, Image, Shape, Text
from design_tools.document.memo import memoized
from design_tools.document.summary import clipped
from design_tools.editing.recoloring import colors_in
from design_tools.errors import DesignError
from design_tools.layout.place import flows
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.layout.text_edges import alignment_share
from design_tools.registry import tool
from design_tools.render.masks import mask_box
from design_tools.text.font_files import open_font
from design_tools.text.font_search import listings
from design_tools.text.fonts import face_for
from design_tools.vector.reshaping import paints_of
from designer_rsi.studio.views import laid_out, picture_of, stored

MOST_PARTS = 6_000  # past it, a group is one thing
MOST_PATH_CHARACTERS = 20_000  # past it, a path is hit by its box
MOST_COLORS = 16
Json = dict[str, Any]


def path_data(outline: Outline, box: Box) -> str | None:
    text = "".join(
        verb + " ".join(f"{x + box.x:.5g} {y + box.y:.5g}" for x, y in points)
        for verb, points in outline.segments(box.width, box.height)
    )
    return text if len(text) <= MOST_PATH_CHARACTERS else None


@memoized
def part_of(placed: Placed) -> Json:
    """What does not depend on where it is. Whatever is false is left out."""
    layer, (fill, stroke) = placed.layer, paints_of(placed.layer)
    form = layer.form if isinstance(layer, Shape) else None
    masks = [mask for mask in layer.masks if not mask.inverted]
    clips = [path_data(mask.source, mask_box(mask, placed)) for mask in masks if isinstance(mask.source, Outline)]
    part = {
        "id": layer.id,
        "name": clipped(layer.name, 80),
        "type": layer.type,
        "box": [round(value, 3) for value in placed.box],
        "rotation": layer.rotation,
        "hidden": not layer.visible or isinstance(layer, Adjustment),
        "locked": layer.locked,
        "filled": bool(fill) or isinstance(layer, Image | Text),
        "stroke": stroke and stroke.width,
        "round": form == "ellipse",
        "path": isinstance(form, Outline) and path_data(form, placed.box),
        "even_odd": isinstance(form, Outline) and form.even_odd,
        "clips": list(filter(None, clips)),
        "crops": isinstance(layer, Frame) and layer.clip,
        "stacks": isinstance(layer, Frame) and layer.flow is not None,
        "loose": not flows(layer),
        "sheer": layer.opacity < 0.5 or layer.blend != "normal" or any(c.alpha < 0.5 for c in tree.parts(fill, Color)),
    }
    return {key: value for key, value in part.items() if value}


@tool({})
def view_scene(ctx: Context, doc: Document, revision: int, page: int) -> Json:
    """The page's layers, outer ones first and siblings in drawing order. Each matrix is to the page."""
    placed = laid_out(doc := stored(ctx, doc, revision), page)
    parts, waiting = list[Json](), deque((child, child.matrix, -1) for child in placed.children[-MOST_PARTS:])
    while waiting:
        one, matrix, parent = waiting.popleft()
        parts.append(part_of(one) | {"matrix": [round(value, 5) for value in matrix], "parent": parent})
        if len(parts) + len(waiting) + len(one.children) <= MOST_PARTS:
            waiting += [(child, matrix @ child.matrix, len(parts) - 1) for child in one.children]
        else:
            parts[-1]["filled"] = True
    now = ctx.store.revision(ctx.draft().id, revision)
    steps = {"can_undo": now.undo_to is not None, "can_redo": now.redo_to is not None}
    return {"revision": revision, "parts": parts, "margins": placed.page.trim_box.inset(placed.page.insets)} | steps


def chosen(placed: PlacedPage, layers: str) -> list[OnPage]:
    ids = set(layers.split(","))
    if not (found := [here for here in placed.walk(hidden=True) if here.layer.id in ids]):
        raise DesignError("that layer is no longer on this page")
    return found


def without(layers: tuple[Placed, ...], gone: set[str], around: set[str]) -> tuple[Placed, ...]:
    """Nothing is laid out again, so the rest stay where they are."""
    return tuple(
        replace(one, children=without(one.children, gone, around)) if one.layer.id in around else one
        for one in layers
        if one.layer.id not in gone
    )


@tool({}, kind="read")
def view_plate(
    ctx: Context, doc: Document, revision: int, page: int, size: int, layers: str, part: Literal["alone", "without"]
) -> Reply:
    """Some layers alone, or the page without them. During a drag the first slides over the second."""
    lifted = chosen(placed := laid_out(stored(ctx, doc, revision), page), layers)
    if part == "without":
        around = {outer.layer.id for here in lifted for outer in here.ancestors}
        rest = without(placed.children, {here.layer.id for here in lifted}, around)
        return picture_of(PlacedPage(placed.page, rest), size)
    alone = tuple(replace(here.placed, matrix=here.matrix, layer=replace(here.layer, clipped=False)) for here in lifted)
    return picture_of(PlacedPage(replace(placed.page, background=None), alone), size)


def setting_of(doc: Document, here: OnPage) -> Json | None:
    """Enough for the browser to set the text as the engine does, while it is being typed."""
    layer, block = here.layer, here.placed.text
    if not (isinstance(layer, Text) and block):
        return None
    story = tree.as_kind(tree.find(doc, layer.flow.story).layer, Text) if layer.flow.story else layer
    style, face = layer.style, face_for(layer.style, doc.fonts)
    is_level = block.lines and not (layer.flow.track or layer.flow.vertical)
    return {
        "layer": story.id,
        "text": story.text,
        "font": face.family,
        "italic": face.italic,
        "axes": face.axes,
        "size": style.size,
        "fitted": block.size,
        "weight": style.weight,
        "color": next((color.hex for color in tree.parts(style.fill, Color)), "#000000"),
        "spacing": style.letter_spacing,
        "case": style.case,
        "leading": layer.paragraph.line_height,
        "share": alignment_share(layer, doc.fonts),
        "wraps": layer.width is not None or len(block.lines) > layer.text.count("\n") + 1,
        "top": block.lines[0].box.y if is_level else 0,
    }


@tool({})
def view_properties(ctx: Context, doc: Document, revision: int, page: int, layers: str) -> Json:
    lifted = chosen(placed := laid_out(doc := stored(ctx, doc, revision), page), layers)
    free = [here.layer.id for here in lifted if not any(one.layer.locked for one in (*here.ancestors, here))]
    weights = Counter[str]()
    for here in placed.walk():
        for color in tree.parts(paints_of(here.layer), Color):
            weights[color.hex[:7]] = max(weights[color.hex[:7]], round(here.bounds.area * color.alpha))
    palette = [color.hex[:7] for color in (*doc.swatches, *tree.parts(placed.page.background, Color))]
    fills = {color.rgb for color in tree.parts(paints_of(lifted[0].layer)[0], Color)}
    colors = sorted(colors_in(doc, free, None) if free else [], key=lambda color: color.rgb not in fills)
    return {
        "colors": list(dict.fromkeys(color.hex for color in colors))[:MOST_COLORS],
        "palette": list(dict.fromkeys([*palette, *(color for color, _ in weights.most_common())]))[:MOST_COLORS],
        "setting": setting_of(doc, lifted[0]) if len(lifted) == 1 else None,
    }


@tool({}, kind="read")
def view_font(ctx: Context, doc: Document, revision: int, page: int, layers: str) -> Reply:
    """The file of a text layer's font, in place of a picture."""
    here = chosen(laid_out(doc := stored(ctx, doc, revision), page), layers)[0]
    face = face_for(tree.as_kind(here.layer, Text).style, doc.fonts)
    return Reply(pictures=[open_font(face.source, face.index).blob.data])


@tool({})
def view_families(ctx: Context) -> Json:
    families: dict[str, list[str]] = {"workspace": [], "packaged": [], "system": []}
    for one in listings(ctx, None):
        families[one.origin].append(one.family)
    return {origin: sorted(names) for origin, names in families.items()}
