"""A document and all that it uses, as one ZIP file that opens whole in another home."""

import io
import zipfile
import zlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.node import Asset, Node
from design_tools.errors import DesignError
from design_tools.formats.archives import refuse_zip_bomb
from design_tools.formats.job import Imported
from design_tools.limits import MAX_FILE_BYTES, MAX_LENGTH, within
from design_tools.render.previews import encode_preview, page_picture
from design_tools.settling import require_limits
from design_tools.storage.assets import put_asset, read_asset
from design_tools.storage.upgrading import from_format_1
from design_tools.storage.workspace import Workspace

FORMAT, VERSION = "designer-rsi", 2
INDEX, MAX_INDEX_BYTES = "document.json", 200_000_000
MAX_NODES, MAX_VALUES = 1_500_000, 15_000_000
LARGEST_NUMBER, PAGES_TRIED, TRIAL_SIDE = 1e12, 8, 32


class Index(msgspec.Struct):
    format: str
    version: int
    document: msgspec.Raw


def assets_of(doc: Document) -> list[Asset]:
    return list(dict.fromkeys(tree.parts(doc, Asset)))


def pack(doc: Document) -> bytes:
    index = Index(FORMAT, VERSION, msgspec.Raw(msgspec.json.encode(doc)))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INDEX, msgspec.json.encode(index))
        archive.writestr("preview.jpg", encode_preview(page_picture(doc, doc.pages[0], 1024)))
        for asset in assets_of(doc):
            archive.writestr(f"assets/{asset.digest}", read_asset(asset))
    return data.getvalue()


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    """Nothing is unpacked by its name: an asset is stored under the hash of its own bytes."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return Imported(unpack(archive, path.name))
    except DesignError:
        raise
    except msgspec.MsgspecError as error:
        raise DesignError(f"{path.name} holds a damaged document: {str(error)[:200]}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise DesignError(f"{path.name} is cut short, damaged or has a password; ask for it again") from None


def unpack(archive: zipfile.ZipFile, name: str) -> Document:
    names = set(archive.namelist())
    if INDEX not in names:
        raise DesignError(f"{name} is not a package from package_document; unzip it and open the files inside")
    within(max(entry.file_size for entry in archive.infolist()), MAX_FILE_BYTES, f"bytes in one part of {name}")
    within(archive.getinfo(INDEX).file_size, MAX_INDEX_BYTES, f"bytes in the document of {name}")
    refuse_zip_bomb(archive, name, MAX_INDEX_BYTES, 2 * MAX_FILE_BYTES)
    within((text := archive.read(INDEX)).count(b"{"), MAX_NODES, f"parts in the document of {name}")
    within(text.count(b","), MAX_VALUES, f"values in the document of {name}")
    index = msgspec.json.decode(text, type=Index)
    if index.format != FORMAT or not 1 <= index.version <= VERSION:
        raise DesignError(f"{name} is in format version {index.version}, and this reads {VERSION}; update designer-rsi")
    doc = msgspec.json.decode(index.document, type=Document)
    doc = from_format_1(doc) if index.version == 1 else doc
    if not doc.pages or any(min(page.width, page.height) <= 0 for page in doc.pages) or doc.dpi <= 0:
        raise DesignError(f"{name} holds a damaged document: it needs pages that have a size")
    within(max(max(page.width, page.height) for page in doc.pages), MAX_LENGTH, f"pixels along a side of {name}")
    require_limits(Document(), doc)
    for asset in assets_of(doc):
        if (entry := f"assets/{asset.digest}") not in names or put_asset(archive.read(entry)) != asset:
            raise DesignError(f"{name} is damaged: asset {asset.digest[:12]!r} is missing or has been changed")
    if not is_drawable(doc):
        raise DesignError(f"{name} holds a damaged document: it has a value that cannot be drawn")
    return doc


def is_drawable(doc: Document) -> bool:
    """No tool's checks have seen these values, so they are bounded, and the first pages copied and drawn."""
    if not is_bounded(doc):
        return False
    try:
        for page in doc.pages[:PAGES_TRIED]:
            page_picture(doc, replace(page, children=tree.with_fresh_ids(page.children)), TRIAL_SIDE)
    except DesignError:
        raise
    except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError, RuntimeError):
        return False
    return True


def is_bounded(value: object) -> bool:
    if isinstance(value, Color) and not all(0 <= channel <= 255 for channel in value.rgb):
        return False
    if isinstance(value, Node | tuple):
        return all(map(is_bounded, msgspec.structs.astuple(value) if isinstance(value, Node) else value))
    return not isinstance(value, int | float) or abs(value) <= LARGEST_NUMBER
