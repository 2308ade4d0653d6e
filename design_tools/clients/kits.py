"""A client's kit, as a brief's reply describes it and a new document carries it."""

from typing import Any

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.styles import BrandKit
from design_tools.errors import DesignError
from design_tools.storage.shelf import BRAND_KITS


def kit_named(ctx: Context, name: str) -> BrandKit | None:
    """A client need not have one, and a damaged one does not stop the work."""
    if not (name and BRAND_KITS.path(ctx, name).exists()):
        return None
    try:
        return BRAND_KITS.load(ctx, name)
    except DesignError as error:
        ctx.note(str(error))
        return None


def carrying(new: Document, kit: BrandKit | None) -> Document:
    return replace(new, brand=kit, fonts=kit.fonts, swatches=kit.colors) if kit else new


def kit_entry(kit: BrandKit | None) -> dict[str, Any]:
    if not kit:
        return {}
    about = {
        "name": kit.name,
        "colors": {color.swatch: color.hex for color in kit.colors},
        "heading_font": kit.heading_font,
        "body_font": kit.body_font,
        "logo": list(kit.logos),
        "add_logo": kit.logos and f"after drawing, in batch: place_logo(at, width, kit={kit.name!r})",
    }
    return {"kit": {key: value for key, value in about.items() if value}}
