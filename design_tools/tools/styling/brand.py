"""Brand kits: saving one, checking a design against it, and putting the design right."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.checks import brand
from design_tools.checks.findings import report
from design_tools.checks.logo_ground import unseen_logos
from design_tools.context import Context, Reply
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text
from design_tools.document.styles import BrandKit
from design_tools.document.type_styles import TextStyle
from design_tools.document.units import parse_length
from design_tools.editing.branding import rebranded, with_logo
from design_tools.editing.importing import place_file
from design_tools.errors import DesignError
from design_tools.limits import MAX_LENGTH
from design_tools.registry import tool
from design_tools.storage.shelf import BRAND_KITS
from design_tools.text.embedding import fonts_for
from design_tools.text.fonts import match_in
from design_tools.text.moving import ready_for
from design_tools.tools.arguments import ColorArg, Name, PositionArg
from design_tools.tools.documents.describe import Start
from design_tools.tools.styling.color import SwatchName
from design_tools.tools.text.text_arguments import FontArg

KIT = {
    "name": "Pier",
    "colors": {"navy": "#14304a", "coral": "#f26b4f"},
    "heading_font": "Fraunces",
    "logo": "logo.svg",
}
SAVED = [("save_brand_kit", KIT)]


@tool(KIT, words="brand guidelines identity palette fonts logo", kind="destroy")
def save_brand_kit(
    ctx: Context,
    name: Name,
    *,
    colors: Annotated[dict[SwatchName, ColorArg], Field(max_length=64)] | None = None,
    heading_font: FontArg | None = None,
    body_font: FontArg | None = None,
    logo: str | None = None,
    logo_reversed: str | None = None,
    logo_mono: str | None = None,
    logo_min_width: float | str = 0,
    logo_clear_space: Annotated[float, Field(ge=0, le=5)] = 0,
    overwrite: bool = False,
) -> Reply:
    """Keep a brand's named colours, fonts and logo file for any later chat; a brief that names it brings it.
    `logo_reversed` is for dark grounds. `logo_clear_space` is in multiples of the logo's shorter side."""
    heading, body = heading_font or body_font or "", body_font or heading_font or ""
    if not (colors or heading or logo or logo_reversed or logo_mono):
        raise DesignError("give colors, fonts or a logo")
    scratch = Document(pages=(Page(width=MAX_LENGTH, height=MAX_LENGTH),))
    logos: dict[str, Any] = {}
    for field, path in {"logo": logo, "logo_reversed": logo_reversed, "logo_mono": logo_mono}.items():
        if path:
            placed = place_file(ctx, scratch, path, {"name": "logo", "role": "logo"}).doc or scratch
            logos[field], scratch = placed.pages[0].children[0], replace(scratch, fonts=placed.fonts)
    # Every cut that a later design may ask for is copied in now, while its file is still there.
    samples = [
        Text(text="", style=TextStyle(font=font, weight=weight, italic=italic))
        for font in filter(None, {heading, body})
        for weight in range(100, 1000, 100)
        for italic in (False, True)
    ]
    fonts = fonts_for(Context(ctx.store, ctx.workspace), scratch.fonts, samples)
    for font in filter(None, (heading, body)):
        if not match_in(font, fonts):
            raise DesignError(f"no font {font!r}; put its file in the workspace's fonts folder, or see find_fonts")
    kit = BrandKit(
        name=name,
        colors=tuple(replace(color, swatch=own) for own, color in (colors or {}).items()),
        heading_font=heading,
        body_font=body,
        fonts=fonts,
        **logos,
        logo_min_width=max(0, parse_length(logo_min_width)),
        logo_clear_space=logo_clear_space,
    )
    BRAND_KITS.save(ctx, name, kit, overwrite)
    return Reply({"brand_kit": name})


def kit_for(ctx: Context, doc: Document, name: str | None) -> BrandKit:
    if name is None and doc.brand:
        return doc.brand
    if name is None:
        raise DesignError(f"name: required; the saved kits are: {', '.join(BRAND_KITS.names(ctx)[:12]) or 'none'}")
    return BRAND_KITS.load(ctx, name)


@tool({"name": "Pier"}, after=SAVED, words="on-brand off-brand guidelines compliance audit")
def check_brand(ctx: Context, doc: Document, name: str | None = None, offset: Start = 0) -> dict[str, Any]:
    """Find colours, fonts and logo use that break a brand kit (by default, the one last applied). apply_brand_kit
    fixes them all at once."""
    kit = kit_for(ctx, doc, name)
    unseen = {finding.layer: finding for page in doc.pages for finding in unseen_logos(doc, page, kit.name)}
    return report(doc, [*brand.brand_findings(doc, kit), *unseen.values()], offset)


@tool({"name": "Pier"}, after=SAVED, words="rebrand on-brand fix colours fonts logo theme", kind="edit")
def apply_brand_kit(
    ctx: Context,
    doc: Document,
    name: str,
    *,
    logo_at: PositionArg | None = None,
    layers: Annotated[list[str], Field(max_length=1_000)] | None = None,
) -> Reply:
    """Bring a design (or some `layers`; [] for only page backgrounds) on brand: colours and fonts become the nearest of
    the kit's, text stays legible, and logos are mended. Its colours become swatches. `logo_at` ('top left') adds the
    logo."""
    kit = ready_for(doc.fonts, BRAND_KITS.load(ctx, name))
    doc, changed = rebranded(ctx, doc, kit, layers)
    reply = {"recolored": dict(list(changed.items())[:16])} if changed else {}
    return Reply(reply, doc=with_logo(doc, kit, logo_at) if logo_at else doc)
