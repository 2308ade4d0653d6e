"""Files in and out."""

from typing import Annotated, Any, Literal

from pydantic import Field

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.formats.catalogue import MULTI_PAGE, writer_for
from design_tools.formats.job import Export
from design_tools.registry import tool
from design_tools.tools.arguments import PageRef


@tool({"path": "poster.png"}, words="save download write png jpg pdf svg psd pptx", kind="destroy")
def export(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    page: PageRef | None = None,
    width: Annotated[int, Field(ge=1)] | None = None,
    ppi: Annotated[float, Field(ge=10, le=2400)] | None = None,
    quality: Annotated[int, Field(ge=1, le=100)] = 90,
    profile: Literal["screen", "print"] = "screen",
    outline_text: bool = False,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write a file; the path's ending picks the format. Several pages make one PDF or PPTX, or numbered pictures.
    profile 'print' makes a PDF/X-4."""
    target = ctx.workspace.resolve(path)
    write, pages = writer_for(target), doc.some_pages(None if page is None else [page])
    groups = [pages] if target.suffix.lower() in MULTI_PAGE else [(sheet,) for sheet in pages]
    paths = []
    for number, group in enumerate(groups, 1):
        job = Export(doc, group, width, ppi, quality, profile, outline_text)
        named = target.with_stem(f"{target.stem}-{number}") if len(groups) > 1 else target
        paths.append(str(ctx.write(named, write(job), overwrite)))
        for note in job.notes:
            ctx.note(note)
    return {"path": paths[0]} if len(paths) == 1 else {"paths": paths}
