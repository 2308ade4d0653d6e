"""The arguments by which tables, charts and merges take their rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from typing_extensions import TypedDict

from design_tools.context import Context
from design_tools.errors import DesignError
from design_tools.formats.cells import Row
from design_tools.formats.tables import parse_rows, read_rows


class FileSource(TypedDict, total=False):
    csv: str
    path: str
    worksheet: str
    include_hidden: bool


@contextmanager
def file_rows(ctx: Context, source: FileSource, *, by_name: bool = False) -> Iterator[list[Row]]:
    """An error raised meanwhile says which sheet was read and what was left out, since that may be its cause.

    Where columns are asked for `by_name`, a hidden one is as good as any.
    """
    if len(source.keys() & {"rows", "series", "csv", "path"}) > 1:
        raise DesignError("give the data in one way only: directly, as csv or as path")
    notes, hidden = list[str](), source.get("include_hidden", False)
    try:
        if "path" in source:
            path = ctx.workspace.existing(source["path"])
            yield read_rows(path, source.get("worksheet"), notes, hidden_rows=hidden, hidden_columns=hidden or by_name)
        else:
            yield parse_rows(source["csv"], notes) if "csv" in source else []
    except DesignError as error:
        raise DesignError(str(error) + "".join(f" ({note})" for note in notes)) from None
    for note in notes:
        ctx.note(note)
