"""Named styles."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.paint import stroke_of
from design_tools.document.styles import Style
from design_tools.document.type_styles import Case, TextAlign
from design_tools.editing.styles import look_of, styled
from design_tools.errors import unknown
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, LayerRef, LayerRefs, Name, PaintArg, Share, SidesArg, Size
from design_tools.tools.text.text_arguments import FontArg, Weight

MAX_STYLES = 1_000


@tool({"name": "title", "font": "Fraunces", "size": 48}, words="paragraph character object text style update global")
def define_style(
    doc: Document,
    name: Name,
    *,
    like: LayerRef | None = None,
    font: FontArg | None = None,
    size: Size | None = None,
    weight: Weight | None = None,
    italic: bool | None = None,
    color: PaintArg | None = None,
    line_height: Annotated[float, Field(gt=0, le=10)] | None = None,
    letter_spacing: Annotated[float, Field(ge=-1, le=5)] | None = None,
    case: Case | None = None,
    align: TextAlign | None = None,
    space_before: Distance | None = None,
    space_after: Distance | None = None,
    starts_page: bool | None = None,
    stroke: PaintArg | None = None,
    stroke_width: Distance = 1,
    radius: SidesArg | None = None,
    opacity: Share | None = None,
) -> Document:
    """Name a look for text or shapes, from settings or `like` a layer. Defining it again updates every layer that has
    it, except where the layer was changed by hand."""
    within(len(doc.styles), MAX_STYLES, "styles")
    earlier = next((style for style in doc.styles if style.name == name), None)
    model = tree.find(doc, like).layer if like else None
    style = tree.changed(
        Style(name=name, **look_of(model)) if model else earlier or Style(name=name),
        font=font,
        size=size,
        weight=weight,
        italic=italic,
        fill=color,
        case=case,
        align=align,
        line_height=line_height,
        letter_spacing=letter_spacing,
        space_before=space_before,
        space_after=space_after,
        starts_page=starts_page,
        stroke=stroke_of(stroke, stroke_width),
        radius=radius,
        opacity=opacity,
    )
    styles = tuple(style if one is earlier else one for one in doc.styles) if earlier else (*doc.styles, style)
    users = [found for found in tree.every_layer(doc) if found.layer.style_name == name and not found.page.linked_to]
    return tree.substitute(
        replace(doc, styles=styles), users, lambda found: [styled(found.layer, style, earlier)], past_locks=True
    )


@tool(
    {"layers": ["headline"], "style": "title"},
    after=[("define_style", {"name": "title", "font": "Fraunces"})],
    words="paragraph object text format consistent",
)
def apply_style(doc: Document, layers: LayerRefs, style: str) -> Document:
    """Give layers a named style, which they then follow. 'none' keeps the look and ends the tie."""
    styles = {one.name: one for one in doc.styles}
    if style in styles:
        return tree.edit(doc, layers, lambda layer: styled(layer, styles[style]))
    if style != "none":
        raise unknown("style", style, styles)
    return tree.edit(doc, layers, lambda layer: replace(layer, style_name=None))
