"""Components, their instances, and templates."""

from typing import Annotated, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Frame, Group, Image, Instance, Text, new_id
from design_tools.document.outline import outline
from design_tools.document.summary import one_page
from design_tools.document.transfer import unlinked
from design_tools.editing.frames import as_frame
from design_tools.editing.grouping import chosen, gathered
from design_tools.editing.instances import filled_in, painted, require_parts
from design_tools.editing.pages import require_free_name
from design_tools.editing.placement import add_layer
from design_tools.errors import DesignError, unknown
from design_tools.layout.listing import entries
from design_tools.layout.place import scope_of
from design_tools.layout.repositioning import resting, with_fixed_size
from design_tools.registry import tool
from design_tools.settling import settle
from design_tools.storage.shelf import TEMPLATES
from design_tools.tools.arguments import Copy, LayerRef, LayerRefs, Name, PaintArg
from design_tools.tools.documents.document import Line, started
from design_tools.tools.placement import Placement

Texts = Annotated[dict[str, Copy], Field(max_length=500)]
Paths = Annotated[dict[str, str], Field(max_length=100)]
POSITION = (
    "x",
    "y",
    "rotation",
    "skew",
    "flip_x",
    "flip_y",
    "matrix",
    "anchor",
    "item",
    "bleeds",
    "visible",
    "clipped",
)
AS_COMPONENT = [("create_component", {"layers": ["row"], "name": "details"})]


@tool(
    {"layers": ["row"], "name": "details"},
    words="symbol reusable card master copy linked, reuse, copies stay in sync",
    kind="edit",
)
def create_component(doc: Document, layers: LayerRefs, name: Name) -> Reply:
    """Turn layers into a component, and leave an instance in their place. Editing 'NAME/part' changes every instance;
    editing 'INSTANCE/part' changes only that one."""
    found, *others = matches = chosen(doc, layers)
    require_free_name(doc, name)
    own_name = found.layer.name
    if others or type(found.layer) not in (Frame, Group):
        doc, group = gathered(doc, matches, new_id())
        found, own_name = tree.find(doc, group.id), name if others else own_name
    frame, placed = as_frame(doc, found), resting(doc, found).placed
    root = with_fixed_size(doc, frame, placed) if isinstance(found.layer, Frame) else frame
    root = replace(unlinked(root), id=new_id(), name=name, **{key: getattr(Frame(), key) for key in POSITION})
    # An instance with its component's name would make 'NAME/part' mean two things.
    own_name = own_name if own_name != name else tree.unique_name(f"{name} 1", found.page.keys)
    given = {key: getattr(frame, key) for key in POSITION}
    given |= {side: getattr(frame, side) for side in ("width", "height") if getattr(frame, side) != getattr(root, side)}
    instance = Instance(id=frame.id, name=own_name, component=root.id, link=frame.link, **given)
    width, height = (max(1, side) for side in placed.box[2:])
    sheet = Page(name=name, width=width, height=height, background=None, children=(root,), is_component=True)
    doc = tree.substitute(doc, [found], lambda _: [instance])
    return Reply({"instance": own_name}, doc=replace(doc, masters=(*doc.masters, sheet)))


@tool(
    {"component": "details", "x": 40, "y": 560, "text": {"date": "19 June"}},
    after=AS_COMPONENT,
    words="symbol reuse copy card",
)
def place_instance(
    ctx: Context,
    doc: Document,
    component: str,
    *,
    text: Texts | None = None,
    images: Paths | None = None,
    **place: Unpack[Placement],
) -> Document:
    """Add a copy of a component that follows it. `text` and `images` map its parts' names to their own copy or file."""
    known = {root.name: root for root in doc.components}
    if component not in known:
        raise unknown("component", component, known)
    taken = tree.destination(doc, place.get("parent"), place.get("page"))[0].keys
    instance = Instance(name=tree.unique_name(component, taken | {component}), component=known[component].id)
    doc = add_layer(doc, instance, place)
    scope_of(doc)  # refuses a component that now holds itself
    require_parts(doc, instance, [*(text or ()), *(images or ())])
    return filled_in(ctx, doc, f"{instance.id}/", text, images)


@tool(
    {"layer": "row", "text": {"venue": "Pier Nine"}},
    after=AS_COMPONENT,
    words="symbol variant reset swap, just one copy differs",
)
def override_instance(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    text: Texts | None = None,
    images: Paths | None = None,
    colors: Annotated[dict[str, PaintArg], Field(max_length=500)] | None = None,
    hide: LayerRefs | None = None,
    reset: bool = False,
) -> Document:
    """Change parts of one instance, each by its name; the rest still follows the component. `reset` first drops its
    earlier overrides."""
    instance = tree.find(doc, layer).layer
    if not isinstance(instance, Instance):
        raise DesignError(f"{instance.name!r} is a {instance.type} layer, and this needs an instance")
    require_parts(doc, instance, [*(text or ()), *(images or ()), *(colors or ()), *(hide or ())])
    if reset:
        kept = {key: getattr(instance, key) for key in (*POSITION, "id", "name", "width", "height", "link")}
        doc = tree.edit(doc, instance.id, lambda _: Instance(component=instance.component, **kept))
    for part, paint in (colors or {}).items():
        doc = tree.edit(doc, f"{instance.id}/{part}", painted(paint))
    if hide:
        doc = tree.update(doc, [f"{instance.id}/{part}" for part in hide], visible=False)
    return filled_in(ctx, doc, f"{instance.id}/", text, images)


@tool({"name": "Gig poster"}, words="reuse later starting point library", kind="destroy")
def save_template(ctx: Context, doc: Document, name: Name, overwrite: bool = False) -> Reply:
    """Keep this design, with its pictures and fonts, as a template for use_template in any later chat."""
    TEMPLATES.save(ctx, name, doc, overwrite)
    return Reply({"template": name})


@tool(
    {"name": "Gig poster", "text": {"headline": "Golden Hour"}},
    after=[("save_template", {"name": "Gig poster"})],
    words="new from saved fill in",
    kind="edit",
)
def use_template(
    ctx: Context, name: str, *, text: Texts | None = None, images: Paths | None = None, title: Line | None = None
) -> Reply:
    """Make a new document from a template that list_documents shows. `text` and `images` map its layers' names to new
    copy or files."""
    saved = TEMPLATES.load(ctx, name)
    doc = settle(ctx, saved, filled_in(ctx, tree.changed(saved, title=title), "", text, images))
    slots = (found for found in outline(doc, doc.pages) if isinstance(found.layer, Text | Image))
    return Reply(started(ctx, doc) | {"layers": one_page("layers", entries(doc, slots), 0, 2_000)["layers"]})
