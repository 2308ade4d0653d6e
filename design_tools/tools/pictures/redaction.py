"""The one edit that is meant to lose something."""

from msgspec.structs import replace

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.layers import Image, Shape
from design_tools.editing.placement import add_layer
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.redaction.artwork import forget, redact_shapes
from design_tools.redaction.pictures import redact_pictures
from design_tools.redaction.words import redact_words
from design_tools.registry import tool
from design_tools.render.extent import flat_box
from design_tools.tools.arguments import BoxArg, ColorArg, LayerRef, PageRef


@tool(
    {"region": [40, 250, 200, 140]},
    words="censor black out hide private confidential face number plate address anonymise",
    kind="destroy",
)
def redact_region(
    ctx: Context,
    doc: Document,
    region: BoxArg,
    *,
    layer: LayerRef | None = None,
    page: PageRef | None = None,
    color: ColorArg = BLACK,
) -> Reply:
    """Destroy the pixels, words and paths under a page `region`, in every layer there or only `layer`, and cover
    it. Other uses of the same picture lose them too. No export holds them; undo still does."""
    only = tree.find(doc, layer, page) if layer else None
    sheet, color = only.page if only else doc.page(page), replace(color, alpha=1)
    under = [
        here
        for here in lay_out(doc, sheet).walk(hidden=True)
        if flat_box(here.placed, here.matrix).overlap(region).area or here.bounds.overlap(region).area
    ]
    covered = [here for here in under if not only or only.layer.id in [o.layer.id for o in (here, *here.ancestors)]]
    if not covered:
        raise DesignError(f"{region.rounded()} covers nothing" + (f" of {only.layer.name!r}" if only else ""))
    if bent := [one.layer.name for here in covered for one in (here, *here.ancestors) if one.layer.distortion]:
        raise DesignError(
            f"{bent[0]!r} is warped, so what lies under the region is uncertain; rasterize_layer it first"
        )
    doc, pictures = redact_pictures(doc, covered, region, color)
    ctx.progress(1, 2)
    doc, words = redact_words(doc, sheet, covered, region)
    doc, shapes = redact_shapes(doc, covered, region)
    doc = forget(doc, covered, words)
    if spared := [here.layer.name for here in under if here.placed.text and here not in covered]:
        ctx.note(f"the text of {spared[0]!r} is there too, and was kept; leave `layer` out to redact it")
    if not (only and isinstance(only.layer, Image)):  # a picture carries its own cover wherever it is moved
        x, y, width, height = region
        cover = Shape(name="redaction", x=x, y=y, width=width, height=height, fill=color, role="decoration")
        doc = add_layer(doc, cover, {"page": sheet.id})
    return Reply({"redacted": {"pictures": pictures, "words": len(words), "shapes": shapes}}, doc=doc)
