"""Moving through a document's revisions."""

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.tools.arguments import Count


@tool({}, words="revert back mistake", kind="edit")
def undo(ctx: Context, doc: Document, steps: Count = 1) -> Reply:
    """Take back the last edit. A batch is one edit."""
    draft = ctx.draft()
    if draft.base is None or doc is not draft.stored:
        raise DesignError("undo must come before any edit in a batch")
    revision = draft.base
    for _ in range(steps):
        if revision.undo_to is None:
            raise DesignError("there is nothing more to undo")
        revision = ctx.store.revision(draft.id, revision.undo_to)
    draft.document = ctx.store.load(revision)
    draft.rewound = draft.document, revision.undo_to, draft.base.number
    return Reply()
