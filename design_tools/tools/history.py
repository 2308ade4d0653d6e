"""Moving through a document's revisions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.components import differences
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.summary import clipped, one_page
from design_tools.document.tree import every_layer
from design_tools.errors import DesignError, unknown
from design_tools.registry import tool
from design_tools.render.previews import contact_sheet, encode_preview, page_picture
from design_tools.storage.store import Draft, Revision
from design_tools.tools.arguments import MEASURE, Count, Name, parsed
from design_tools.tools.describe import Start
from design_tools.tools.document import moment

REVISIONS_LISTED = 30


def revision_reference(value: Any, doc: Document) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise DesignError("write a revision's number or a checkpoint's name")
    return str(value)


RevisionRef = Annotated[str, parsed(revision_reference), MEASURE]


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


@tool({}, words="revert back mistake, cancel last step, oops", kind="edit")
def undo(ctx: Context, doc: Document, steps: Count = 1) -> Reply:
    """Take back the last edit. A batch is one edit."""
    draft, head = untouched(ctx, doc, "undo")
    passed = [revision for _, revision in zip(range(steps + 1), back_from(ctx, head), strict=False)]
    if len(passed) <= steps:
        raise DesignError(
            f"only {len(passed) - 1} edits can be undone" if passed[1:] else "there is nothing more to undo"
        )
    draft.document = as_it_was(ctx, doc, passed[-1])
    draft.rewound = draft.document, passed[-1].undo_to, head.number
    return Reply()


@tool({}, after=[("undo", {})], words="again forward, reapply undone", kind="edit")
def redo(ctx: Context, doc: Document, steps: Count = 1) -> Reply:
    """Bring back what undo took away. A new edit ends the chance."""
    draft, reached = untouched(ctx, doc, "redo")
    redo_to = reached.redo_to
    for done in range(steps):
        if redo_to is None:
            raise DesignError(f"only {done} edits can be redone" if done else "there is nothing to redo")
        # One undo may have passed several edits, and they come back one at a time.
        ahead = []
        for revision in back_from(ctx, ctx.store.revision(draft.id, redo_to)):
            if revision.undo_to == reached.undo_to:
                break
            ahead.append(revision)
        reached, redo_to = ahead[-1], ahead[0].redo_to if len(ahead) == 1 else redo_to
    draft.document = as_it_was(ctx, doc, reached)
    draft.rewound = draft.document, reached.undo_to, redo_to
    return Reply()


@tool({}, words="versions revisions log checkpoints, past edits, changes made")
def list_history(ctx: Context, doc: Document, offset: Start = 0, checkpoints_only: bool = False) -> dict[str, Any]:
    """List the stored revisions, newest first, with the tool that made each."""
    key, most = ctx.draft().id, REVISIONS_LISTED + 1
    if checkpoints_only:
        revisions = [revision for revision in ctx.store.history(key) if revision.checkpoint][offset : offset + most]
    else:
        revisions = ctx.store.history(key, most, offset)
    listed = [
        {"revision": one.number, "tool": one.label, "at": moment(one.created)}
        | ({"checkpoint": clipped(one.checkpoint, 80)} if one.checkpoint else {})
        for one in revisions[:REVISIONS_LISTED]
    ]
    return {"revisions": listed} | ({"next": offset + REVISIONS_LISTED} if len(revisions) == most else {})


@tool({"name": "sent to client"}, words="snapshot version bookmark milestone", kind="edit")
def save_checkpoint(ctx: Context, doc: Document, name: Name) -> Reply:
    """Name the document as it is now, for restore_revision and compare_revisions. A name used again moves here."""
    ctx.draft().checkpoints[name] = doc
    return Reply({"checkpoint": name})


def revision_named(ctx: Context, reference: str) -> Revision:
    key = ctx.draft().id
    marked = {one.checkpoint: one for one in reversed(ctx.store.history(key)) if one.checkpoint}
    if reference in marked:
        return marked[reference]
    if not reference.isdecimal():
        raise unknown("checkpoint", reference, marked)
    return ctx.store.revision(key, int(reference[:15]))


@tool(
    {"revision": 1}, words="go back to earlier version roll back revert checkpoint, older, previous state", kind="edit"
)
def restore_revision(ctx: Context, doc: Document, revision: RevisionRef) -> Reply:
    """Go back to a revision's number or a checkpoint's name. This is itself an edit, which undo takes back."""
    ctx.draft().document = as_it_was(ctx, doc, revision_named(ctx, revision))
    return Reply()


def changes(old: Document, new: Document) -> Iterator[dict[str, Any]]:
    if settings := [name for name in differences(old, new) if name not in ("pages", "masters")]:
        yield {"document": settings}
    was, now = ({page.id: page for page in one.pages + one.masters} for one in (old, new))
    if [key for key in was if key in now] != [key for key in now if key in was]:
        yield {"document": ["page order"]}
    for key, page in (was | now).items():
        if key not in was or key not in now:
            yield {"page": page.name, "change": "added" if key in now else "removed"}
        elif fields := list(differences(was[key], page)):
            yield {"page": page.name, "change": fields}
    before, after = ({found.layer.id: found for found in every_layer(one)} for one in (old, new))
    shared = (before.keys() & after.keys()) | (was.keys() & now.keys())
    below = [
        {upper: lower for lower, upper in pairwise(kept)}
        for kept in ([key for key in one if key in before and key in after] for one in (before, after))
    ]
    for key, found in (before | after).items():
        entry: dict[str, Any] = {"layer": clipped(found.path, 200)}
        if key not in before or key not in after:
            if found.parent.id in shared:  # what came or went with its parent is not listed again
                yield entry | {"change": "added" if key in after else "removed"}
            continue
        first, last = before[key].layer, found.layer
        fields = list(differences(first, last)) if type(first) is type(last) else ["type"]
        fields += (
            ["parent"]
            if before[key].parent.id != found.parent.id
            else ["order"] * (below[0].get(key) != below[1].get(key))
        )
        if isinstance(first, Text) and isinstance(last, Text) and "text" in fields:
            entry |= {"was": clipped(first.text, 200), "now": clipped(last.text, 200)}
        if fields:
            yield entry | {"change": fields}


@tool({"before": 1}, words="diff what changed before after side by side versions", kind="read")
def compare_revisions(
    ctx: Context,
    doc: Document,
    before: RevisionRef,
    after: RevisionRef | None = None,
    offset: Start = 0,
    max_size: Annotated[int, Field(ge=64, le=768)] = 600,
) -> Reply:
    """List what changed between two revisions or checkpoints (`after` is now, by default), and show the first changed
    page both ways."""
    old = ctx.store.load(revision_named(ctx, before))
    new = doc if after is None else ctx.store.load(revision_named(ctx, after))
    earlier = {page.id: page for page in old.pages}
    pairs = [(earlier[page.id], page) for page in new.pages if page.id in earlier] or [(old.pages[0], new.pages[0])]
    first, last = next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
    pictures = [("before", page_picture(old, first, max_size)), ("after", page_picture(new, last, max_size))]
    listed = one_page("changes", list(changes(old, new))[offset:], offset)
    return Reply(listed, [encode_preview(contact_sheet(pictures, max_size * 2))])
