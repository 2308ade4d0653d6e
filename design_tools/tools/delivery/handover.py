"""What a web developer is handed."""

import json
from typing import Any

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import WHITE, Color
from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.formats.job import Export
from design_tools.formats.png import encode_png
from design_tools.formats.raster_writer import on_color, square_icon, write_ico
from design_tools.formats.saving import write_file
from design_tools.formats.tokens import SYNTAXES, tokens_of
from design_tools.production.flat_pages import layer_as_page
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, LayerRef, PageRef

CLEAR_ICONS = {"favicon-16.png": 16, "favicon-32.png": 32, "icon-192.png": 192, "icon-512.png": 512}
# Phones cut these to their own shape. A square of this share lies within the circle that Android always keeps.
SOLID_ICONS = {"apple-touch-icon.png": (180, 0.8), "icon-maskable-512.png": (512, 0.56)}
MANIFEST_ICONS = {
    "icon-192.png": (192, "any"),
    "icon-512.png": (512, "any"),
    "icon-maskable-512.png": (512, "maskable"),
}


@tool(
    {"folder": "icons", "layer": "dot"}, words="favicon ico app icon apple touch pwa manifest website", kind="destroy"
)
def export_icon_set(
    ctx: Context,
    doc: Document,
    folder: str,
    *,
    page: PageRef | None = None,
    layer: LayerRef | None = None,
    background: ColorArg | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write a site's icons from a page or one layer: favicon.ico, SVG and PNGs, Apple and maskable icons on
    `background`, and site.webmanifest."""
    sheet = layer_as_page(doc, tree.find(doc, layer, page)) if layer else doc.page(page)
    job, home = Export(doc, (sheet,), outline_text=True), ctx.workspace.resolve(folder)
    ground = background or (sheet.background if isinstance(sheet.background, Color) else WHITE)
    files = {"favicon.ico": write_ico(job, (16, 32, 48))}
    files |= {name: encode_png(square_icon(job, side), 72) for name, side in CLEAR_ICONS.items()}
    for name, (side, share) in SOLID_ICONS.items():
        whole = square_icon(job, side)
        icon = whole if whole.getchannel("A").getextrema()[0] == 255 else square_icon(job, side, share)
        files[name] = encode_png(on_color(icon, ground.rgb), 72)
    icons = [
        {"src": name, "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for name, (side, purpose) in MANIFEST_ICONS.items()
    ]
    manifest = ({"name": doc.title} if doc.title else {}) | {"icons": icons, "background_color": ground.hex[:7]}
    files["site.webmanifest"] = json.dumps(manifest, indent=2).encode()
    paths = [ctx.write(home / name, data, overwrite) for name, data in files.items()]
    paths.append(write_file(ctx, job, home / "favicon.svg", overwrite))
    return {"folder": str(home), "files": [path.name for path in paths]}


@tool({"path": "tokens.css"}, words="design system css variables scss developer handoff palette theme", kind="destroy")
def export_tokens(ctx: Context, doc: Document, path: str, overwrite: bool = False) -> dict[str, Any]:
    """Write the swatches, brand fonts and styles (or, with none, those in use) as .css, .scss or DTCG .json tokens."""
    if not (written := SYNTAXES.get(ctx.workspace.resolve(path).suffix.lower())):
        raise DesignError(f"the name must end in one of {' '.join(SYNTAXES)}")
    tokens = tokens_of(doc)
    return {"path": str(ctx.write(path, written(tokens).encode(), overwrite)), "tokens": len(tokens)}
