"""Writing files."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.press import Press, printers_press
from design_tools.document.type_styles import FontFile
from design_tools.errors import DesignError
from design_tools.formats.catalogue import FILMS, MULTI_PAGE, PACKAGES, RASTER_OUTPUTS, WRITERS, writer_for
from design_tools.formats.file_names import file_stem
from design_tools.formats.job import Export
from design_tools.formats.saving import write_file, write_film
from design_tools.limits import MAX_LENGTH
from design_tools.motion.scenes import film_asked_for, is_animated
from design_tools.production.flat_pages import layer_as_page
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRefs, PageRef

PATHS_SHOWN, FONTS_SHOWN = 12, 60
Profile = Literal["screen", "print"]
Format = Literal["png", "jpg", "webp", "svg", "pdf", "psd", "pptx", "tif"]
Kilobytes = Annotated[float, Field(ge=1, le=1e6)]


def press_from(ctx: Context, icc: str | None) -> Press | None:
    return printers_press(ctx.workspace.existing(icc).read_bytes()) if icc else None


def listed(paths: Sequence[Path]) -> dict[str, Any]:
    if len(paths) == 1:
        return {"path": str(paths[0])}
    more = {"count": len(paths)} if len(paths) > PATHS_SHOWN else {}
    return {"paths": [str(path) for path in paths[:PATHS_SHOWN]]} | more


def fonts_needed(names: Sequence[str]) -> dict[str, Any]:
    return {"fonts": sorted(set(names))[:FONTS_SHOWN]} if names else {}


@tool(
    {"path": "poster.png"},
    words="save download write output press ready cmyk printer, PDF PNG JPEG file, final, high resolution, SVG PSD "
    "PowerPoint WebP",
    kind="destroy",
)
def export(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    page: PageRef | None = None,
    width: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = None,
    ppi: Annotated[float, Field(ge=10, le=2400)] | None = None,
    quality: Annotated[int, Field(ge=1, le=100)] = 90,
    max_kb: Kilobytes | None = None,
    profile: Profile = "screen",
    icc: str | None = None,
    marks: bool = False,
    outline_text: bool = False,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write a png, jpg, webp, svg, pdf, psd, pptx, ico, gif or mp4, by its ending. Pages make one PDF or PPTX, or
    numbered files. profile 'print' is PDF/X-4, with the printer's `icc` file and crop `marks` if asked."""
    target, pages = ctx.workspace.resolve(path), doc.some_pages(None if page is None else [page])
    writer_for(target)
    if (suffix := target.suffix.lower()) != ".pdf" and (profile == "print" or icc or marks):
        raise DesignError("profile 'print', icc and marks are for a .pdf; for a sharp picture pass ppi: 300")
    job = Export(doc, pages, width, ppi, quality, "print" if icc else profile, outline_text, marks)
    job.press, job.max_bytes, job.progress = press_from(ctx, icc), int(1000 * (max_kb or 0)) or None, ctx.progress
    if suffix in FILMS and (suffix not in WRITERS or any(is_animated(doc, sheet) for sheet in pages)):
        return write_film(ctx, dataclasses.replace(job, pages=film_asked_for(doc, page)), target, overwrite)
    if suffix == ".pdf" and job.profile == "screen" and any(sheet.bleed for sheet in pages):
        ctx.note("this PDF is RGB, for the screen; a printer needs profile: 'print'")
    if suffix in MULTI_PAGE or len(pages) == 1:
        return listed([write_file(ctx, job, target, overwrite)]) | fonts_needed(job.fonts)
    paths = []
    for number, sheet in enumerate(pages, 1):
        ctx.progress(number - 1, len(pages))
        named = target.with_stem(f"{target.stem}-{number:0{len(str(len(pages)))}}")
        paths.append(write_file(ctx, dataclasses.replace(job, pages=(sheet,)), named, overwrite))
    return listed(paths) | fonts_needed(job.fonts)


@tool(
    {"folder": "out", "formats": ["png", "pdf"]},
    words="handover deliver every size retina assets, separate files, each slide, one per page",
    kind="destroy",
)
def export_all(
    ctx: Context,
    doc: Document,
    folder: str,
    formats: Annotated[list[Format], Field(min_length=1, max_length=8)],
    *,
    name: str | None = None,
    scales: Annotated[list[Annotated[float, Field(ge=0.05, le=16)]], Field(min_length=1, max_length=8)] | None = None,
    layers: LayerRefs | None = None,
    separate: bool = False,
    max_kb: Kilobytes | None = None,
    profile: Profile = "screen",
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write every page, or each of `layers` alone on a clear ground, in several formats, named after the page or
    layer. `scales` [1, 2] adds @2x pictures. A PDF or PPTX is one file called `name`, unless `separate`."""
    home, taken = ctx.workspace.resolve(folder), set[str]()
    pages = tuple(layer_as_page(doc, found) for found in tree.find_all(doc, layers)) if layers else doc.pages
    whole = file_stem(name or doc.title or "design", set())
    if len(pages) == 1 and not layers:
        singles = [(whole, pages)]
    else:
        singles = [(file_stem(f"{name}-{page.name}" if name else page.name, taken), (page,)) for page in pages]
    jobs: list[tuple[str, tuple[Page, ...], float]] = []
    for suffix in (f".{kind}" for kind in dict.fromkeys(formats)):
        for stem, group in [(whole, pages)] if suffix in MULTI_PAGE and not (separate or layers) else singles:
            for scale in dict.fromkeys(scales or [1]) if suffix in RASTER_OUTPUTS else [1]:
                jobs.append((stem + f"@{scale:g}x" * (scale != 1) + suffix, group, scale))
    paths, fonts = list[Path](), list[str]()
    for file, group, scale in jobs:
        ctx.progress(len(paths), len(jobs))
        job = Export(doc, group, profile=profile if file.endswith(".pdf") else "screen", fonts=fonts)
        if file.endswith(RASTER_OUTPUTS):
            job.ppi, job.max_bytes = job.scale(group[0]) * doc.dpi * scale, int(1000 * (max_kb or 0)) or None
        paths.append(write_file(ctx, job, home / file, overwrite))
    more = {"count": len(paths)} if len(paths) > 2 * PATHS_SHOWN else {}
    return {"folder": str(home), "files": [path.name for path in paths[: 2 * PATHS_SHOWN]]} | more | fonts_needed(fonts)


@tool({"path": "poster.zip"}, words="archive collect for output hand off backup share native file", kind="destroy")
def package_document(ctx: Context, doc: Document, path: str, overwrite: bool = False) -> dict[str, Any]:
    """Save the editable document with its pictures and fonts as one .zip, which open_document opens on any machine.
    It keeps cropped-away pixels, and leaves out the brief and the history."""
    from design_tools.formats.package import pack

    if ctx.workspace.resolve(path).suffix.lower() not in PACKAGES:
        raise DesignError(f"a package's name must end in {' or '.join(PACKAGES)}")
    if families := ", ".join(dict.fromkeys(font.family for font in doc.fonts if isinstance(font, FontFile))):
        ctx.note(f"it holds font files ({families[:200]}); check that their licences allow sharing")
    return listed([ctx.write(path, pack(doc), overwrite)])
