"""A kit's logo on a design."""

from msgspec.structs import replace

from design_tools.checks.logo_ground import MOST_LOST
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.styles import LogoVersion
from design_tools.editing import logos
from design_tools.registry import tool
from design_tools.text.moving import ready_for
from design_tools.tools.arguments import LayerRef, PageRef, PositionArg, Size
from design_tools.tools.styling.brand import SAVED, kit_for


@tool(
    {"kit": "Pier", "at": "top left"},
    after=SAVED,
    words="client brand mark, reversed white mono version for a dark background, invisible logo",
    kind="edit",
)
def place_logo(
    ctx: Context,
    doc: Document,
    *,
    at: PositionArg | None = None,
    width: Size | None = None,
    layer: LayerRef | None = None,
    page: PageRef | None = None,
    version: LogoVersion | None = None,
    kit: str | None = None,
) -> Reply:
    """Add the kit's logo `at` a corner ('top left'), or move, size and mend the logo `layer`. It takes the version that
    shows on its ground, or else gets a plate behind it; it is never recoloured."""
    own = kit_for(ctx, doc, kit) if kit or not layer else doc.brand
    if own:
        own = ready_for(doc.fonts, own)
        doc = replace(doc, brand=doc.brand or own, fonts=tuple(dict.fromkeys(doc.fonts + own.fonts)))
    if layer:
        tree.require_unlocked(found := tree.find(doc, layer, page))
        doc = logos.off_plate(doc, key := found.layer.id)
        doc = logos.redrawn(doc, key, width=width) if width else doc
        doc = logos.moved_to(doc, key, at) if at else doc
    else:
        assert own
        doc, key = logos.with_new_logo(doc, own, doc.page(page), at or (0, 0), width)
    doc = logos.made_visible(doc, key, own, version)
    if logos.loss(doc, key) > MOST_LOST:
        ctx.note("the logo is still hard to see; change the ground behind it")
    chosen = logos.version_of(tree.find(doc, key).layer, own)
    return Reply({"version": chosen} if chosen else {}, doc=doc)
