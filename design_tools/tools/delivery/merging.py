"""Data merge."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.document import Document, Page
from design_tools.errors import DesignError
from design_tools.formats.cells import some_rows
from design_tools.formats.picture_files import picture_reader
from design_tools.layout.pages import arranged
from design_tools.limits import MAX_DOCUMENT_LAYERS, MAX_PAGES, within
from design_tools.production.binding import bound_images, page_names, with_fonts
from design_tools.production.merging import Template, with_own_ids
from design_tools.production.records import FIELD, records_of
from design_tools.production.refitting import Refitter
from design_tools.production.sheets import sheets_of
from design_tools.registry import tool
from design_tools.tools.content.table_sources import FileSource, file_rows

MISFITS_SHOWN = 10
NAME_FIELD = [("set_text", {"layer": "headline", "text": "{{Name}}"})]


@tool(
    {"path": "people.csv"},
    after=NAME_FIELD,
    words="mail merge variable data csv excel spreadsheet badges certificates labels tickets personalise bulk, one "
    "for each person, names from list",
    kind="edit",
)
def merge_data(
    ctx: Context,
    doc: Document,
    path: str | None = None,
    *,
    csv: str | None = None,
    worksheet: str | None = None,
    include_hidden: bool = False,
    images: Annotated[dict[str, str], Field(max_length=50)] | None = None,
    page_name: Annotated[str, Field(max_length=200)] | None = None,
    sheet: str | None = None,
) -> Reply:
    """Make a new doc with this one's pages once for each row of a CSV, TSV or XLSX (or inline `csv`). Fills
    {{Column}} in text, QR codes, barcodes and `page_name`. `images` maps image layers to columns of file paths.
    Long text shrinks; `misfits` lists rows that still do not fit. `sheet` ('a4') imposes them with crop marks."""
    if (path is None) == (csv is None):
        raise DesignError("give either path, a table file, or csv, its text")
    source: FileSource = {"csv": csv or ""} if path is None else {"path": path, "include_hidden": include_hidden}
    if worksheet is not None:
        source["worksheet"] = worksheet
    folder = ctx.workspace.roots[0] if path is None else ctx.workspace.existing(path).parent
    doc, paths = bound_images(ctx, doc, images or {})
    template = Template(doc, paths, picture_reader(ctx, folder))
    with file_rows(ctx, source, by_name=True) as rows:
        records = records_of(rows, template.fields + FIELD.findall(page_name or ""), ctx.notes)
    within(len(records) * len(doc.pages), MAX_PAGES, "pages")
    within(len(records) * template.layer_count, MAX_DOCUMENT_LAYERS, "layers; put what never changes on a master")
    doc = template.doc = with_fonts(ctx, doc, template, records)
    refitters = [Refitter(doc, page, template.texts, template.varying) for page in template.pages]
    names = iter(page_names(template, records, page_name))
    pages, shrunk, misfits = list[Page](), [], []
    for done, record in enumerate(records):
        ctx.progress(done, len(records))
        filled = [template.remeasured(ctx, page) for page in template.pages_for(record)]
        fits = [refitter.fit(page) for refitter, page in zip(refitters, filled, strict=True)]
        for page in with_own_ids([replace(fit.page, name=next(names)) for fit in fits]):
            pages.append(arranged(doc, page).page)  # laid out now, while its lines are still in the typesetter's cache
        if problem := next((fit.problem for fit in fits if fit.problem), None):
            misfits.append({"row": record.row, "value": max(record.values.values(), key=len)[:40], "problem": problem})
        elif any(fit.shrunk for fit in fits):
            shrunk.append(record.row)
    if shrunk:
        ctx.note(f"text shrank to fit in {some_rows(shrunk)}")
    merged = replace(doc, pages=tuple(pages))
    data: dict[str, Any] = {"rows": len(records), "pages": len(pages)}
    if sheet:
        merged, about = sheets_of(merged, sheet, "duplex" if len(doc.pages) == 2 else "single", copies=1)
        data |= about
        if len(doc.pages) == 2:
            ctx.note("the two pages are front and back: print double-sided, turning left to right")
    if misfits:
        data |= {"misfits": misfits[:MISFITS_SHOWN], "misfit_count": len(misfits)}
    return Reply({"doc": ctx.create(merged)} | data)
