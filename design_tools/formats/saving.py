"""Writing an export into a workspace, with notes on what it lost."""

import dataclasses
from pathlib import Path
from typing import Any

from design_tools.context import Context
from design_tools.errors import DesignError
from design_tools.formats.catalogue import writer_for
from design_tools.formats.job import Export
from design_tools.layout.overflow import overflow_of
from design_tools.layout.pages import lay_out
from design_tools.motion.scenes import length_of, scenes_of


def write_file(ctx: Context, job: Export, target: Path, overwrite: bool) -> Path:
    data = writer_for(target)(job := dataclasses.replace(job, notes=[]))
    if job.max_bytes and len(data) > job.max_bytes:
        raise DesignError(
            f"{target.name} needs {len(data) / 1000:,.0f} KB, and max_kb is {job.max_bytes / 1000:,.0f}; "
            "pass a smaller width, or choose .jpg or .webp"
        )
    for note in job.notes:
        ctx.note(note)
    for here in (here for page in job.pages for here in lay_out(job.doc, page).walk()):
        if here.placed.text and here.placed.text.overset:
            ctx.note(f"{here.layer.name!r} {overflow_of(here.placed)}; thread_text with add_pages makes room")
    return ctx.write(target, data, overwrite)


def write_film(ctx: Context, job: Export, target: Path, overwrite: bool) -> dict[str, Any]:
    data = writer_for(target, moving=True)(job)
    for note in job.notes:
        ctx.note(note)
    said = {"seconds": length_of(scenes_of(job.doc, job.pages)), "kb": round(len(data) / 1000, 1)}
    return {"path": str(ctx.write(target, data, overwrite))} | said
