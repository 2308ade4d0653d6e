"""Finding an earlier revision, and going back to it."""

from collections.abc import Iterator

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.errors import DesignError, unknown
from design_tools.storage.store import Draft, Revision


def untouched(ctx: Context, doc: Document, verb: str) -> tuple[Draft, Revision]:
    draft = ctx.draft()
    if draft.base is None or doc is not draft.stored or draft.rewound:
        raise DesignError(f"{verb} must come first in a batch, and once; use `steps` to go further")
    return draft, draft.base


def back_from(ctx: Context, revision: Revision) -> Iterator[Revision]:
    """A revision, then each that one more undo would reach."""
    yield revision
    while revision.undo_to is not None:
        yield (revision := ctx.store.revision(revision.doc, revision.undo_to))


def as_it_was(ctx: Context, doc: Document, revision: Revision) -> Document:
    earlier = ctx.store.load(revision)
    if doc.private and not earlier.private:
        ctx.note("it stays private; only set_metadata changes that")
        return replace(earlier, private=True)
    return earlier


def revision_named(ctx: Context, reference: str) -> Revision:
    key = ctx.draft().id
    marked = {one.checkpoint: one for one in reversed(ctx.store.history(key)) if one.checkpoint}
    if reference in marked:
        return marked[reference]
    if not reference.isdecimal():
        raise unknown("checkpoint", reference, marked)
    return ctx.store.revision(key, int(reference[:15]))
