"""The only calls to resvg. It is given bytes and font files, never a link."""

import copy
import io

import resvg_py
from PIL import Image

from design_tools.document.node import Asset
from design_tools.document.units import CSS_DPI
from design_tools.errors import DesignError
from design_tools.formats.svg.links import Loader, as_markup
from design_tools.formats.svg.source import Element
from design_tools.storage.assets import read_asset
from design_tools.storage.workspace import Workspace


def rendered(root: Element, fonts: list[str], zoom: int = 1) -> Image.Image:
    """`root` must have come through a `Loader`."""
    markup = as_markup(copy.deepcopy(root))
    try:
        png = resvg_py.svg_to_bytes(
            markup, dpi=CSS_DPI, zoom=zoom, skip_system_fonts=True, font_files=fonts, languages=["en"]
        )
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is not an Exception
        raise DesignError(f"part of the SVG cannot be drawn: {str(error)[:100]}") from None
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def redrawn(drawing: Asset, size: tuple[int, int]) -> Image.Image:
    """A flattened part at the size being shown. It is loaded afresh, since a package can bring any asset."""
    root = Loader(Workspace([])).load(read_asset(drawing), "a flattened part", None)
    root.attrib.update({"width": str(size[0]), "height": str(size[1]), "preserveAspectRatio": "none"})
    return rendered(root, [])
