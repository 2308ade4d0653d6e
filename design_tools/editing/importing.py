"""Fitting another file's page into a document."""

from typing import Any, Literal

from msgspec.structs import replace

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import WHITE
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, scaling
from design_tools.document.layers import Adjustment, Frame, Group, Layer, Shape, Viewport, descendants
from design_tools.document.scaling import scaled
from design_tools.editing.placement import Place, add_layer
from design_tools.errors import DesignError
from design_tools.formats.catalogue import reader_for
from design_tools.layout.pages import arranged, on_page
from design_tools.limits import MAX_LAYERS, within
from design_tools.production.flat_pages import pages_as_frames
from design_tools.text.moving import ready_for

Fit = Literal["contain", "cover", "stretch"]
FLATTENED_SHOWN = 12


def wanted_box(doc: Document, page: Page, place: Place) -> Box:
    """The box that the placement asks for. A side that it leaves out follows the page's proportions."""
    probe = Frame(name="artwork", width=page.width, height=page.height)
    trial = add_layer(doc, probe, place)
    box = on_page(trial, tree.find(trial, probe.id)).placed.box
    has_width, has_height = (place.get(side, "hug") != "hug" for side in ("width", "height"))
    if has_width == has_height:
        sheet = tree.find(trial, probe.id).page
        zoom = min(1, sheet.width / page.width, sheet.height / page.height)
        return box if has_width else Box(0, 0, page.width * zoom, page.height * zoom)
    zoom = box.width / page.width if has_width else box.height / page.height
    return Box(0, 0, page.width * zoom, page.height * zoom)


def artwork(source: Document, page: Page) -> tuple[Layer, ...]:
    """A page's layers, in a clipping frame only if they depend on the page's edges."""
    laid_out = arranged(source, page)
    is_loose = not page.master and all(
        page.trim_box.grown(0.5).contains(placed.bounds)
        and not (placed.layer.anchor or isinstance(placed.layer, Adjustment))
        and all(isinstance(side, int | float | None) for side in (placed.layer.x, placed.layer.y))
        and all(isinstance(side, int | float | None) for side in (placed.layer.width, placed.layer.height))
        for placed in laid_out.children
    )
    background = None if page.background == WHITE else page.background  # paper is no part of the artwork
    if not is_loose or source.components:
        return (replace(next(pages_as_frames(source, [page], [page.trim_box])), name="page", fill=background),)
    ground = Shape(name="background", width=page.width, height=page.height, fill=background)
    return tree.with_fresh_ids(((ground,) if background else ()) + page.children)


def fitted(layers: tuple[Layer, ...], page: Page, box: Box, fit: Fit) -> tuple[Layer, ...]:
    zoom_x, zoom_y = box.width / page.width, box.height / page.height
    zoom = max(zoom_x, zoom_y) if fit == "cover" else min(zoom_x, zoom_y)
    if zoom < 1e-6:
        raise DesignError("width and height must be more than 0")
    layers = tuple(scaled(layer, zoom) for layer in layers)
    if abs(zoom_x - zoom_y) < 1e-9:
        return layers
    if fit == "stretch":
        return (Group(name="stretched", children=layers, matrix=scaling(zoom_x / zoom, zoom_y / zoom)),)
    dx, dy = (box.width - page.width * zoom) / 2, (box.height - page.height * zoom) / 2
    layers = tuple(replace(layer, x=layer.x + dx, y=layer.y + dy) for layer in layers)  # type: ignore[operator]
    return (
        (Frame(name="crop", width=box.width, height=box.height, clip=True, children=layers),)
        if fit == "cover"
        else layers
    )


def place_file(
    ctx: Context, doc: Document, source: str, place: Place, fit: Fit = "contain", from_page: int | str | None = None
) -> Reply:
    """Fits a page of a file, or inline SVG, into the placement's box as a group."""
    is_inline = source.lstrip().startswith("<")
    path = ctx.workspace.resolve("artwork.svg") if is_inline else ctx.workspace.existing(source)
    imported = reader_for(path)(source.strip().encode() if is_inline else path.read_bytes(), path, ctx.workspace)
    other = ready_for(doc.fonts, imported.document)
    page = other.page(from_page)
    within(sum(1 for _ in descendants(page.children)), MAX_LAYERS, f"layers in {path.name}")
    if len(other.pages) > 1 and from_page is None:
        ctx.note(f"{path.name} has {len(other.pages)} pages; this is the first")
    for note in imported.notes:
        ctx.note(note)
    doc = replace(doc, fonts=tuple(dict.fromkeys(doc.fonts + other.fonts)), private=doc.private or other.private)
    children = fitted(artwork(other, page), page, box := wanted_box(doc, page, place), fit)
    name = "".join(letter for letter in path.stem if letter not in "*?")[:100] or "artwork"
    position: Any = {key: value for key, value in place.items() if key not in ("width", "height")}
    viewport = Viewport(width=box.width, height=box.height, view=box._replace(x=0, y=0))
    group = Group(name=name, children=children, isolated=True, viewport=viewport)
    return Reply(flattened_entry(imported.flattened), doc=add_layer(doc, group, position))


def flattened_entry(losses: list[str]) -> dict[str, Any]:
    more = len(losses) - FLATTENED_SHOWN
    return {"flattened": losses[:FLATTENED_SHOWN] + [f"and {more} more"] * (more > 0)} if losses else {}
