"""Drawing SVG into a document: as a new drawing, in place of one, or in place of some parts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.components import with_ids
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Box, Matrix, Point, union
from design_tools.document.layers import Container, Frame, Group, Image, Layer, Shape, Viewport, descendants, is_drawing
from design_tools.document.tree import Found, Layers
from design_tools.editing.animating import moving_like
from design_tools.editing.importing import wanted_box
from design_tools.editing.placement import Place, add_layer
from design_tools.errors import DesignError
from design_tools.formats.rebuilding.clips import is_plain_group
from design_tools.formats.rebuilding.names import with_names
from design_tools.formats.svg.inline import InlineSvg
from design_tools.layout.bleed import TOUCH
from design_tools.layout.placed import Placed
from design_tools.layout.repositioning import carried, parent_matrix, resting

DEFAULT_NAME, CROP = "drawing", "crop"
POSITIONS, SIDES = {"x", "y", "at", "parent"}, {"width", "height"}


class Drawn(NamedTuple):
    doc: Document
    page: str  # an id
    layers: Layers  # those that are new
    drawing: str | None  # the id of the one that holds them


class Space(NamedTuple):
    """The coordinates that a layer is drawn in and read back in: its drawing's, or else its page's."""

    viewport: Viewport
    to_page: Matrix


def drawing_of(found: Found) -> Found | None:
    """The layer itself if it is a drawing, or the innermost one that holds it."""
    chain = (*found.ancestors, found.layer)
    depth = max((at for at, layer in enumerate(chain) if is_drawing(layer)), default=None)
    return None if depth is None else Found(found.page, found.ancestors[:depth], chain[depth])


def space_of(doc: Document, page: Page, drawing: Found | None) -> Space:
    if drawing and isinstance(drawing.layer, Group) and drawing.layer.viewport:
        return Space(drawing.layer.viewport, resting(doc, drawing).matrix)
    return Space(Viewport(width=page.width, height=page.height, view=page.trim_box), IDENTITY)


def named_drawing(doc: Document, place: Place) -> Found | None:
    """The one with the placement's name, on its page if it gives one."""
    pages = [doc.page(place["page"])] if "page" in place else [p for p in doc.pages + doc.masters if not p.linked_to]
    everywhere = (found for page in pages for found in tree.layers_of(page, place.get("name", "")))
    drawings = [found for found in everywhere if is_drawing(found.layer)] if "name" in place else []
    if "parent" in place and drawings:
        parent = tree.find(doc, place["parent"], place.get("page")).layer.id
        drawings = [found for found in drawings if found.parent.id == parent]
    outermost = min((len(found.ancestors) for found in drawings), default=0)
    if len(drawings := [found for found in drawings if len(found.ancestors) == outermost]) > 1:
        paths = ", ".join(found.path for found in drawings[:4])
        raise DesignError(f"{len(drawings)} drawings are named {place['name']!r} ({paths}); give `page` or `parent`")
    return drawings[0] if drawings else None


def draw_whole(ctx: Context, doc: Document, svg: InlineSvg, place: Place) -> Drawn:
    old = named_drawing(doc, place)
    page = old.page if old else tree.destination(doc, place.get("parent"), place.get("page"))[0]
    where: Any = {key: value for key, value in place.items() if key not in SIDES}
    where |= {"page": page.id} | ({"parent": old.parent.id} if old and old.ancestors else {})
    rest = tree.substitute(doc, [old], lambda _: []) if old else doc
    if not old and "parent" not in place and any(layer.name == place.get("name") for layer in page.children):
        raise DesignError(
            f"{place['name']!r} is not a drawing; choose another name, or replace it with `patch` and that id"
        )
    space = space_of(doc, page, old)
    if SIDES & place.keys() or (POSITIONS & place.keys() and not old):
        space = space_asked_for(rest, svg.size or (page.width, page.height), where | place, space.to_page)
    is_on_page = space.to_page == IDENTITY and not {"at", "parent"} & place.keys()
    viewport, layers = artwork(ctx, svg, space, page, is_on_page)
    if not layers:
        raise DesignError("svg: it draws nothing" + "; to remove a drawing, use delete_layers" * bool(old))
    layers = succeeding(with_names(layers), old.layer if old else None, svg)
    group = tree.changed(old.layer if old else Group(name=DEFAULT_NAME), children=layers, viewport=viewport)
    if {"x", "y", "at"} & place.keys():
        group = replace(group, anchor=None)
    added = add_layer(with_fonts(rest, svg), group, where)
    if old:  # back in its place among its siblings
        added = tree.splice(with_fonts(doc, svg), old, [tree.find(added, group.id).layer])
    else:
        note_missed_replacement(ctx, page, place.get("name"))
    return Drawn(added, page.id, layers, group.id)


def space_asked_for(doc: Document, natural: Point, place: Place, to_page: Matrix) -> Space:
    box = wanted_box(doc, Page(width=natural[0], height=natural[1]), place)._replace(x=0, y=0)
    if min(box[2:]) < 0.01:
        raise DesignError("width and height must be more than 0")
    if POSITIONS & place.keys():
        probe = Frame(width=box.width, height=box.height)
        trial = add_layer(doc, probe, {**place, "width": box.width, "height": box.height, "bleed": False})
        to_page = resting(trial, tree.find(trial, probe.id)).matrix
    return Space(Viewport(width=box.width, height=box.height, view=box), to_page)


def artwork(ctx: Context, svg: InlineSvg, space: Space, page: Page, is_on_page: bool) -> tuple[Viewport, Layers]:
    """What fills the page runs on into its bleed. What has a smaller box is cut to that."""
    port = Box(0, 0, space.viewport.width, space.viewport.height)
    own, fills_page = svg.viewport(*port[2:]), is_on_page and port.grown(TOUCH).contains(page.trim_box)
    is_cut = own and not fills_page and svg.root.get("overflow") not in ("visible", "auto")
    shown = port if is_cut else union([port, space.to_page.inverse().box(page.bleed_box)])
    layers, placed = svg.layers(own or space.viewport, page, space.to_page, shown), svg.job.typefaces.placed
    if fills_page:
        note_other_shape(ctx, svg, page)
        layers = tuple(bleeding(placed(layer), layer, page) for layer in layers)
    elif is_cut and not all(port.grown(0.5).contains(placed(layer).bounds) for layer in layers):
        layers = (Frame(name=CROP, width=port.width, height=port.height, clip=True, children=layers),)
    return own or space.viewport, layers


def note_other_shape(ctx: Context, svg: InlineSvg, page: Page) -> None:
    is_fitted = "preserveAspectRatio" not in svg.root.attrib
    if svg.size and is_fitted and abs(svg.size[0] * page.height / (svg.size[1] * page.width) - 1) > 0.005:
        sizes = f"{svg.size[0]:g}x{svg.size[1]:g} and the page is {page.width:.5g}x{page.height:.5g}"
        ctx.note(f"the drawing is {sizes}, so it is centred; give x, y and width to place it")


def note_missed_replacement(ctx: Context, page: Page, name: str | None) -> None:
    if not (other := next(tree.layers_of(page, name or DEFAULT_NAME), None)):
        return
    if name and other.drawings_around:
        ctx.note(f"this is a new drawing, and {other.path!r} is as it was; `patch` replaces a part")
    elif not name and is_drawing(other.layer):
        ctx.note(f"this lies over {DEFAULT_NAME!r}; a drawing is replaced by giving its `name`")


def bleeding(placed: Placed, layer: Layer, page: Page, outer: Matrix = IDENTITY) -> Layer:
    """What was drawn exactly to the page's edge runs on to the bleed."""
    matrix = outer @ placed.matrix
    if isinstance(layer, Group):
        pairs = zip(placed.children, layer.children, strict=True)
        return replace(layer, children=tuple(bleeding(at, child, page, matrix) for at, child in pairs))
    if not isinstance(layer, Image) and not (isinstance(layer, Shape) and layer.fill and layer.form != "ellipse"):
        return layer
    box = matrix.box(placed.box)
    gaps = box.x, box.y, page.width - box.right, page.height - box.bottom
    return replace(layer, bleeds=True) if any(abs(gap) <= TOUCH for gap in gaps) else layer


def succeeding(layers: Layers, old: Layer | None, svg: InlineSvg) -> Layers:
    """Each takes the id of its namesake in `old`, so that anchors and other sizes of the page go on following it."""
    earlier = {(layer.name, layer.type): layer.id for layer in descendants((old,))} if old else {}
    if old and is_drawing(old):
        earlier = {key: kept for key, kept in earlier.items() if kept != old.id}
    ids = {new.id: earlier[key] for new in descendants(layers) if (key := (new.name, new.type)) in earlier}
    svg.job.reasons |= {ids[new]: reason for new, reason in svg.job.reasons.items() if new in ids}
    layers = with_ids(layers, ids) if ids else layers
    return moving_like(layers, old) if old else layers


def with_fonts(doc: Document, svg: InlineSvg) -> Document:
    return replace(doc, fonts=svg.job.typefaces.files)


def draw_parts(ctx: Context, doc: Document, svg: InlineSvg, place: Place) -> Drawn:
    """Each outermost element replaces the part that has its id, or goes on top. An empty group removes its part."""
    if extra := sorted(place.keys() - {"name", "page"}):
        raise DesignError(f"a patch is in its drawing's own coordinates, so leave out {', '.join(extra)}")
    drawing = patched_drawing(doc, svg, place)
    page = drawing.page if drawing else doc.page(place.get("page"))
    space = space_of(doc, page, drawing)
    viewport = svg.viewport(space.viewport.width, space.viewport.height) or space.viewport
    shown = space.to_page.inverse().box(page.bleed_box)
    parts = list(ungrouped(svg.layers(viewport, page, space.to_page, shown)))
    if not parts and not svg.emptied:
        raise DesignError("svg: it draws nothing")
    doc, new = with_fonts(doc, svg), list[Layer]()
    holder = drawing.layer.id if drawing else None
    for name in svg.emptied:
        doc = tree.substitute(doc, [tree.find(doc, f"{holder or page.id}/{name}")], lambda _: [])
    for part in parts:
        placed = svg.job.typefaces.placed(part)
        if space.to_page == IDENTITY:
            part = bleeding(placed, part, page)
        within = (tree.find(doc, holder).layer,) if holder else doc.page(page.id).children
        old = part_named(doc, page.id, holder, part.name)
        in_use = {one.name for one in descendants(within) if one.id != holder}
        in_use -= {one.name for one in descendants((old.layer,))} if old else set()
        (named,) = succeeding(with_names((part,), in_use), old.layer if old else None, svg)
        if old:
            tree.require_unlocked(old)
            inward = parent_matrix(resting(doc, old)).inverse() @ space.to_page
            named = replace(carried(named, placed, inward), role=named.role or old.layer.role)
            doc = tree.splice(doc, old, [named])
        else:
            doc = tree.insert(doc, named, top_of(within[0]) if holder else None, page.id)
            if part.name:
                ctx.note(f"there was no part {part.name!r}, so it is added on top")
        new.append(named)
    return Drawn(doc, page.id, tuple(new), holder)


def patched_drawing(doc: Document, svg: InlineSvg, place: Place) -> Found | None:
    """The one that is named; or else the one that has a part with an id of the patch."""
    if "name" in place:
        return drawing_of(named_drawing(doc, place) or tree.find(doc, place["name"], place.get("page")))
    page = doc.page(place.get("page"))
    names = svg.root.xpath("*/@id | g/*/@id")
    return next((drawing_of(found) for name in names if (found := part_named(doc, page.id, None, name))), None)


def part_named(doc: Document, page: str, holder: str | None, name: str) -> Found | None:
    namesakes = tree.layers_of(doc.page(page), name) if name else ()
    if not any(holder is None or holder in found.ids[:-1] for found in namesakes):
        return None
    return tree.find(doc, f"{holder or page}/{name}") if "/" not in name else tree.find(doc, name, page)


def ungrouped(layers: Layers) -> Iterator[Layer]:
    """A group without an id only lends its transform and styles to the parts in it."""
    for layer in layers:
        is_wrapper = isinstance(layer, Group) and is_plain_group(layer) and not layer.name and layer.opacity == 1
        if is_wrapper and isinstance(layer, Group) and any(child.name for child in layer.children):
            yield from ungrouped(layer.children)
        else:
            yield layer


def top_of(drawing: Layer) -> str:
    """The id of the layer that holds a drawing's parts."""
    children = drawing.children if isinstance(drawing, Container) else ()
    is_cropped = len(children) == 1 and isinstance(children[0], Frame) and children[0].name == CROP
    return children[0].id if is_cropped else drawing.id
