"""Moving through a document's revisions."""

from typing import Annotated, Any

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.comparison import changes
from design_tools.document.document import Document
from design_tools.document.summary import clipped, one_page
from design_tools.editing.history import as_it_was, back_from, revision_named, untouched
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.render.previews import contact_sheet, encode_preview, page_picture
from design_tools.tools.arguments import MEASURE, Count, Name, parsed
from design_tools.tools.documents.describe import Start
from design_tools.tools.documents.document import moment

REVISIONS_LISTED = 30


def revision_reference(value: Any, doc: Document) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise DesignError("write a revision's number or a checkpoint's name")
    return str(value)


RevisionRef = Annotated[str, parsed(revision_reference), MEASURE]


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


@tool(
    {"revision": 1}, words="go back to earlier version roll back revert checkpoint, older, previous state", kind="edit"
)
def restore_revision(ctx: Context, doc: Document, revision: RevisionRef) -> Reply:
    """Go back to a revision's number or a checkpoint's name. This is itself an edit, which undo takes back."""
    ctx.draft().document = as_it_was(ctx, doc, revision_named(ctx, revision))
    return Reply()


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
