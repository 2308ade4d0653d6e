"""Placing and swapping pictures."""

from typing import Annotated, Any, Literal, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import NO_SIDES, translation
from design_tools.document.layers import BaseLayer, Container, Frame, Group, Image, Layer, Shape, Text
from design_tools.document.masks import Mask
from design_tools.editing.placement import add_layer
from design_tools.editing.remeasuring import remeasured
from design_tools.errors import DesignError
from design_tools.formats.picture_files import picture_at
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.tools.arguments import LayerRef, PositionArg, SidesArg
from design_tools.tools.placement import Placement
from design_tools.vector.outlines import outline_in

Fit = Literal["cover", "contain", "stretch"]
Source = Annotated[str, Field(min_length=1)]


def is_vector(path: str) -> bool:
    return path.lstrip().startswith("<") or path.lower().endswith((".svg", ".svgz"))


def place_vectors(ctx: Context, doc: Document, path: str, place: Placement, fit: Fit | None) -> Reply:
    from design_tools.editing.importing import place_file  # brings in the readers, which a photo does not need

    return place_file(ctx, doc, path, place, fit or "contain")


@tool(
    {"path": "photo.jpg", "x": 0, "y": 0, "width": 300, "height": 200},
    words="add insert put photo picture logo svg jpg png, show photograph on page, upload, drop in, import picture, "
    "headshot",
    kind="edit",
)
def place_image(
    ctx: Context,
    doc: Document,
    path: Source,
    *,
    fit: Fit | None = None,
    focus: PositionArg = (0.5, 0.5),
    radius: SidesArg = NO_SIDES,
    **place: Unpack[Placement],
) -> Reply:
    """Place a picture file. It covers its box, cropped around `focus` ('top', '30% 40%'). An SVG, as a file or
    inline, fits inside its box as editable vectors."""
    if is_vector(path):
        return place_vectors(ctx, doc, path, place, fit)
    image = Image(picture=picture_at(ctx, path), fit=fit or "cover", focus=focus, radius=radius)
    return Reply(doc=add_layer(doc, image, place))


@tool(
    {"layer": "photo", "path": "other.jpg"},
    words="swap change relink photo picture logo placeholder, different new photo",
    kind="edit",
)
def replace_image(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    path: Source,
    *,
    fit: Fit | None = None,
    focus: PositionArg | None = None,
) -> Reply:
    """Put another picture or SVG in place of an image, a logo or a placeholder, keeping its box, effects and
    filters. Automatic tone and crop are worked out again; other crops, cut-outs and retouching go."""
    found, data = tree.find(doc, layer), dict[str, Any]()
    old, box = found.layer, on_page(doc, found).placed.box
    if not isinstance(old, Image | Shape | Container):
        raise DesignError(f"{old.name!r} is a {old.type} layer; name an image, a shape or a group")
    kept = {name: getattr(old, name) for name in BaseLayer.__struct_fields__}
    kept["masks"] = tuple(mask for mask in old.masks if not mask.on_picture)
    if old.width is None or old.height is None:  # or a picture of another shape would change the layout
        kept |= {"width": box.width, "height": box.height}
    if box.x or box.y:  # a group's box starts where its children do
        kept["matrix"] = old.matrix @ translation(box.x, box.y)
    new: Layer
    if is_vector(path):
        scratch = Page(width=max(1, box.width), height=max(1, box.height))
        whole = Placement(name=f"{old.name} art", x=0, y=0, width=scratch.width, height=scratch.height)
        reply = place_vectors(ctx, replace(doc, pages=(scratch,), masters=()), path, whole, fit)
        assert reply.doc
        doc, data = replace(reply.doc, pages=doc.pages, masters=doc.masters), reply.data
        new = Frame(children=reply.doc.pages[0].children, **kept)
    else:
        if isinstance(old, Shape) and old.form != "rectangle":
            kept["masks"] += (Mask(source=outline_in(layer_path(on_page(doc, found).placed), box)),)
        elif isinstance(old, Image | Shape | Frame):
            kept |= {"radius": old.radius, "stroke": old.stroke}
        usual: Fit = old.fit if isinstance(old, Image) else "contain" if isinstance(old, Group) else "cover"
        usual = "contain" if old.role == "logo" else "cover" if usual == "stretch" else usual
        framing = old.framing if isinstance(old, Image) and not focus and (fit or usual) == "cover" else None
        new = Image(picture=picture_at(ctx, path), fit=fit or usual, focus=focus or (0.5, 0.5), framing=framing, **kept)
    if isinstance(old, Container) and any(tree.parts(old, Text)):
        ctx.note(f"the text inside {old.name!r} was replaced too")
    if any(mask.on_picture for mask in old.masks):
        ctx.note(f"the masks made from the old picture of {old.name!r} went with it")
    return Reply(data, doc=remeasured(ctx, tree.edit(doc, old.id, lambda _: new), [old.id]))
