"""Which module reads or writes each file type. They load on first use, since most are slow to import."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from design_tools.errors import DesignError
from design_tools.formats.job import Export, Imported
from design_tools.storage.workspace import Workspace

Reader = Callable[[bytes, Path, Workspace], Imported]  # the path names the file and anchors its relative links
Writer = Callable[[Export], bytes]

RASTERS = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".avif", ".heic", ".heif", ".bmp")
PACKAGES = (".zip", ".designer")
READERS = {
    **dict.fromkeys(PACKAGES, "package:read"),
    **dict.fromkeys(RASTERS, "raster_document:read"),
    # vectors
    ".svg": "svg.reader:read",
    ".svgz": "svg.reader:read",
    ".pdf": "pdf_import.reader:read",
    ".ai": "pdf_import.reader:read",
    # long documents
    ".md": "manuscripts:read",
    ".markdown": "manuscripts:read",
    ".docx": "manuscripts:read",
    # layered files
    ".psd": "psd.reader:read",
    ".psb": "psd.reader:read",
    **dict.fromkeys((".pptx", ".potx", ".ppsx"), "pptx_import.reader:read"),
}
WRITERS = {
    ".png": "raster_writer:write_png",
    ".jpg": "raster_writer:write_jpeg",
    ".jpeg": "raster_writer:write_jpeg",
    ".webp": "raster_writer:write_webp",
    ".tif": "raster_writer:write_tiff",
    ".tiff": "raster_writer:write_tiff",
    ".ico": "raster_writer:write_ico",
    ".svg": "svg.writer:write",
    ".pdf": "pdf.writer:write",
    ".psd": "psd.writer:write",
    ".pptx": "pptx.writer:write",
}
FILMS = {suffix: f"films.{suffix[1:]}:write" for suffix in (".gif", ".webp", ".mp4", ".html")}
RASTER_OUTPUTS = tuple(suffix for suffix, writer in WRITERS.items() if writer.startswith("raster_writer"))
MULTI_PAGE = (".pdf", ".pptx")


def entry(table: dict[str, str], path: Path, verb: str) -> str:
    if path.suffix.lower() not in table:
        raise DesignError(f"cannot {verb} {path.name}: the name must end in one of {' '.join(table)}")
    return f"design_tools.formats.{table[path.suffix.lower()]}"


def reader_for(path: Path) -> Reader:
    reader: Reader = resolve_name(entry(READERS, path, "open"))
    return reader


def writer_for(path: Path, moving: bool = False) -> Writer:
    writer: Writer = resolve_name(entry(WRITERS | FILMS if moving else FILMS | WRITERS, path, "write"))
    return writer
