"""Named styles."""

from typing import Annotated, Any

from msgspec.structs import asdict, replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Layer, Text
from design_tools.document.styles import Style
from design_tools.document.type_styles import Case, TextAlign
from design_tools.errors import unknown
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.text.spans import restyle_paragraphs, restyled
from design_tools.tools.arguments import Distance, LayerRef, LayerRefs, Name, PaintArg, Share, SidesArg, Size
from design_tools.tools.placement import stroke_of
from design_tools.tools.text_arguments import FontArg, Weight

CHARACTER = ("font", "size", "weight", "italic", "letter_spacing", "case", "fill", "stroke")
PARAGRAPH = ("line_height", "space_after", "align")
MAX_STYLES = 1_000


def look_of(layer: Layer) -> dict[str, Any]:
    """The layer's value for each setting of a style that applies to its kind."""
    look = {
        key: getattr(layer, key) for key in ("fill", "stroke", "radius", "opacity", "effects") if hasattr(layer, key)
    }
    if isinstance(layer, Text):
        look |= {key: getattr(layer.style, key) for key in CHARACTER}
        look |= {key: getattr(layer.paragraph, key) for key in PARAGRAPH}
    return look


def styled(layer: Layer, style: Style, earlier: Style | None = None) -> Layer:
    """With the `earlier` definition, what the layer has since changed for itself is kept."""
    own = look_of(layer)
    new = {key: value for key, value in asdict(style).items() if key in own and value is not None}
    if earlier:
        new = {key: value for key, value in new.items() if getattr(earlier, key) in (None, own[key])}
    if isinstance(layer, Text):
        layer = restyled(layer, **{key: new.pop(key) for key in CHARACTER if key in new})
        layer = restyle_paragraphs(layer, None, **{key: new.pop(key) for key in PARAGRAPH if key in new})
    return replace(layer, **new, style_name=style.name)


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
    space_after: Distance | None = None,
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
        space_after=space_after,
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
