"""A layer's name, order and plain settings; deleting and copying layers."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.document import Document, Page
from design_tools.document.effects import BlendMode
from design_tools.document.geometry import IDENTITY, translation, union
from design_tools.document.layers import Role
from design_tools.document.scaling import scaled
from design_tools.document.transfer import copies_of, with_resources_of, without
from design_tools.errors import DesignError
from design_tools.layout.repositioning import carried_together, parent_matrix, resting, shifted
from design_tools.registry import tool
from design_tools.settling import settle
from design_tools.text.moving import ready_for
from design_tools.tools.arguments import LayerRef, LayerRefs, Length, Name, PageRef, Share


@tool({"layer": "card", "name": "panel"}, words="name label, call it")
def rename_layer(doc: Document, layer: LayerRef, name: Name) -> Document:
    """Rename a layer. Anchors and links to it hold."""
    found = tree.find(doc, layer)
    if name != found.layer.name:
        tree.require_free_name(found.parent, name)
    if found.page.is_component and not found.ancestors:
        raise DesignError(f"{layer!r} is a component; rename it with rename_page")
    return tree.update(doc, found.layer.id, name=name)


@tool({"layers": ["dot"]}, words="remove erase discard shape text picture, take out, get rid, unwanted", kind="edit")
def delete_layers(ctx: Context, doc: Document, layers: LayerRefs) -> Reply:
    """Delete layers and all that is in them. What was anchored to them stays where it is."""
    matches = outermost(tree.find_all(doc, layers))
    return Reply({"deleted": len(matches)}, doc=without(doc, matches))


@tool(
    {"layer": "dot", "dx": -100}, words="copy clone paste, another one, second, repeat once, button shape or text, twin"
)
def duplicate_layer(
    doc: Document,
    layer: LayerRef,
    *,
    name: Name | None = None,
    dx: Length = 0,
    dy: Length = 0,
    page: PageRef | None = None,
) -> Document:
    """Copy a layer to just above itself (next, in a stack), or to the same place on another `page`."""
    found = tree.find(doc, layer)
    if page is not None and (sheet := doc.page(page)).id != found.page.id:
        here = resting(doc, found)
        anchor = found.layer.anchor
        copy = found.layer
        if found.ancestors or (anchor and anchor.target):
            (copy,) = carried_together(doc, [(found.layer, here.placed, parent_matrix(here))])
        (copy,) = copies_of([copy])
        doc = tree.insert(doc, replace(copy, name=name or tree.unique_name(copy.name, sheet.keys)), page=sheet.id)
    else:
        tree.require_whole(found)
        (copy,) = copies_of([found.layer])
        tree.require_free_name(found.parent, name := name or tree.unique_name(copy.name, found.page.keys))
        doc = tree.splice(doc, found, [found.layer, replace(copy, name=name)])
    if not (dx or dy):
        return doc
    made = tree.find(doc, copy.id)
    return tree.splice(doc, made, [shifted(doc, made, dx or None, dy or None, keep_anchor=True)])


@tool(
    {"layers": ["card", "dot"]},
    words="paste another file reuse extract, bring over from other file, transfer",
    kind="edit",
)
def copy_to_document(
    ctx: Context, doc: Document, layers: LayerRefs, to: str | None = None, page: PageRef | None = None
) -> Reply:
    """Copy layers, with their fonts, styles and components, onto a `page` of the document `to`. Without `to` they
    make a new document of their own size."""
    doc = ready_for(ctx.draft(to).document.fonts, doc) if to else doc
    matches = tree.in_drawing_order(doc, outermost(tree.find_all(doc, layers)))
    spots = [resting(doc, found) for found in matches]
    area = union(here.bounds for here in spots)
    origin = IDENTITY if to else translation(-area.x, -area.y)
    moves = ((f.layer, here.placed, origin @ parent_matrix(here)) for f, here in zip(matches, spots, strict=True))
    copies = copies_of(carried_together(doc, moves))
    if to is None:
        blank = Page(width=max(1, area.width), height=max(1, area.height), background=None)
        to = ctx.create(Document(pages=(blank,), medium=doc.medium, dpi=doc.dpi, private=doc.private))
    draft = ctx.draft(to)
    if doc.private and not draft.document.private:
        ctx.note(f"{to} is now private, since these layers are")
    target = with_resources_of(doc, draft.document, copies)
    names = []
    for copy in copies:
        names.append(tree.unique_name(copy.name, target.page(page).keys))
        sized = copy if target.dpi == doc.dpi else scaled(copy, target.dpi / doc.dpi)
        target = tree.insert(target, replace(sized, name=names[-1]), page=page)
    draft.document = settle(ctx, draft.document, target)
    return Reply({"to": to, "layers": names[:30]})


@tool(
    {"layer": "card", "to": "front"},
    words="arrange z-order bring forward send back behind stacking, on top, in front, underneath, covering, hidden "
    "behind, above below, stack order, move to back",
)
def reorder_layer(
    doc: Document,
    layer: LayerRef,
    *,
    to: Literal["front", "back", "forward", "backward"] | None = None,
    above: LayerRef | None = None,
    below: LayerRef | None = None,
) -> Document:
    """Restack a layer among its siblings: `to` a place, or just `above` or `below` another. In a stack, back is first
    and above means after."""
    if sum(given is not None for given in (to, above, below)) != 1:
        raise DesignError("give one of to, above and below")
    tree.require_unlocked(found := tree.find(doc, layer))
    at = tree.position_of(siblings := found.parent.children, found.layer)
    others = (*siblings[:at], *siblings[at + 1 :])
    if to:
        at = {"front": len(others), "back": 0, "forward": at + 1, "backward": max(0, at - 1)}[to]
    else:
        other = tree.find(doc, above or below or "", found.page.id)
        level = next((one for one in others if one.id in other.ids), None)
        if level is None:
            raise DesignError(f"{other.layer.name!r} is not beside {layer!r} in {found.parent.name!r}; use move_into")
        at = tree.position_of(others, level) + (above is not None)
    return tree.with_children(doc, found.page, found.ancestors, (*others[:at], found.layer, *others[at:]))


@tool({"layer": "dot", "visible": False}, words="hide show toggle eye, turn off on, temporarily, invisible, unhide")
def set_visibility(doc: Document, layer: LayerRef, visible: bool) -> Document:
    """Hide or show a layer. A stack closes up around a hidden one."""
    return tree.update(doc, layer, visible=visible)


@tool({"layer": "photo"}, words="unlock protect freeze, prevent moving or editing")
def lock_layer(doc: Document, layer: LayerRef, locked: bool = True) -> Document:
    """Make a layer, and all that is in it, refuse edits; or unlock it."""
    matches = tree.find_all(doc, layer)
    return tree.substitute(doc, matches, lambda found: [replace(found.layer, locked=locked)], past_locks=True)


@tool(
    {"layer": "dot", "opacity": 0.5},
    words="transparency fade alpha see-through, fainter, lighter, ghosted, watermark, semi-transparent, percent "
    "transparent, translucent, opaque",
)
def set_opacity(
    doc: Document, layer: LayerRef, opacity: Share | None = None, fill_opacity: Share | None = None
) -> Document:
    """Fade a layer, from 0 to 1. `fill_opacity` fades it but not its effects."""
    if opacity is None and fill_opacity is None:
        raise DesignError("give opacity or fill_opacity")
    return tree.update(doc, layer, opacity=opacity, fill_opacity=fill_opacity)


@tool({"layer": "dot", "mode": "multiply"}, words="blending mix screen overlay multiply darken soft light texture over")
def set_blend_mode(doc: Document, layer: LayerRef, mode: BlendMode, isolate: bool | None = None) -> Document:
    """Set how a layer mixes with what is below it. With `isolate`, a group's layers blend with each other only."""
    return tree.update(doc, layer, blend=mode, isolated=isolate)


@tool({"layer": "headline", "role": "headline"}, words="tag semantic purpose priority, mark as headline or logo")
def set_role(doc: Document, layer: LayerRef, role: Role | None = None) -> Document:
    """Say what a layer is for, which guides adapt_to_sizes, brand kits and the checks. No `role` clears it."""
    return tree.edit(doc, layer, lambda old: replace(old, role=role))


@tool(
    {"layer": "photo", "text": "A cup of espresso"},
    words="accessibility description screen reader, blind readers, image description",
)
def set_alt_text(doc: Document, layer: LayerRef, text: Annotated[str, Field(max_length=2_000)]) -> Document:
    """Describe a layer for people who cannot see it."""
    return tree.update(doc, layer, alt=text)
