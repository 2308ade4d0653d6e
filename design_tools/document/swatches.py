"""Named colours."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color, tinted
from design_tools.document.document import Document


def with_swatch(doc: Document, name: str, color: Color) -> Document:
    """Defines a swatch, or redefines it in every use, each of which keeps its own tint and opacity."""
    new, key = replace(color, swatch=name), name.lower()
    old = next((swatch for swatch in doc.swatches if (swatch.swatch or "").lower() == key), None)

    def change(use: Color) -> Color:
        if (use.swatch or "").lower() != key:
            return use
        model = old or replace(use, tint=1, alpha=1)
        alpha = min(1, new.alpha * use.alpha / (model.alpha or 1)) if use.alpha != model.alpha else new.alpha
        return replace(tinted(new, min(1, use.tint / model.tint) if model.tint else 1), alpha=alpha)

    # A brand kit is the standard that the document is held to, so it is not changed with it.
    doc = replace(tree.rewrite(replace(doc, brand=None), Color, change), brand=doc.brand)
    return doc if old else replace(doc, swatches=(*doc.swatches, new))
