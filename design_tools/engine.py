"""Runs one call to its end: every document and file that it changes is stored, or none is."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from design_tools.context import Context, Progress, Reply
from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.manifest import load_tool
from design_tools.outcome import Head, Outcome
from design_tools.registry import require_text
from design_tools.settling import describe_change, settle
from design_tools.storage.assets import current_assets, put_asset
from design_tools.storage.lost_assets import naming_lost_assets
from design_tools.storage.store import Conflict, Store
from design_tools.storage.workspace import Workspace


def run_tool(ctx: Context, name: str, given: dict[str, Any]) -> Reply:
    tool, given = load_tool(name), dict(given)
    needs_doc = "doc" in tool.parameters
    if "doc" in given and (needs_doc or name == "batch") and (doc := given.pop("doc")):
        require_text(doc)
        ctx.current = str(doc)
    draft = ctx.draft() if needs_doc or ctx.current else None
    supplied = {"ctx": ctx, "doc": draft and draft.document}
    arguments = tool.arguments(given, draft.document if draft else None)
    with naming_lost_assets(draft.document if draft else None):
        result = tool.function(**{key: value for key, value in supplied.items() if key in tool.parameters}, **arguments)
    reply = Reply(doc=result) if isinstance(result, Document) else Reply(result) if isinstance(result, dict) else result
    if draft and reply.doc is not None:
        draft.document = settle(ctx, draft.document, reply.doc)
    assert isinstance(reply, Reply)
    return reply


class Engine:
    def __init__(self, home: Path, workspaces: Sequence[Path]) -> None:
        self.store, self.workspace = Store(home), Workspace(workspaces)

    def call(self, name: str, arguments: dict[str, Any], progress: Progress = lambda done, total: None) -> Outcome:
        current_assets.set(self.store.assets)
        while True:
            self.workspace.read.clear()
            ctx = Context(self.store, self.workspace, progress)
            try:
                return self.attempt(ctx, name, arguments)
            except Conflict:
                continue  # another server edited first, so do the call again on top of its edit
            except DesignError as error:
                raise DesignError(f"{error}\nnothing was applied") from error
            except (OSError, sqlite3.OperationalError) as error:
                raise DesignError(f"storage failed: {error}\nnothing was applied") from error
            finally:
                for partial in ctx.files.values():
                    partial.unlink(missing_ok=True)

    def attempt(self, ctx: Context, name: str, arguments: dict[str, Any]) -> Outcome:
        reply = run_tool(ctx, name, arguments)
        changed = [draft for draft in ctx.drafts.values() if draft.is_changed]
        data = dict(reply.data)
        for draft in changed:
            if draft.id == ctx.current and not draft.deleted:
                data = {"doc": draft.id} | describe_change(ctx, draft.stored, draft.document) | data
        # A replay needs the files as they were. An opened file is not one of them: its first revision stands for it.
        read = {} if name == "open_document" else ctx.workspace.read
        inputs = {relative: put_asset(path.read_bytes()).digest for relative, path in read.items()}
        revisions = self.store.commit(changed, name) if changed else {}
        for destination, partial in ctx.files.items():
            partial.replace(destination)
        if ctx.current in revisions:
            data["revision"] = revisions[ctx.current]
        if ctx.notes:
            data["notes"] = ctx.notes[:12] + [f"and {len(ctx.notes) - 12} more"] * (len(ctx.notes) > 12)
        heads = {
            doc: Head(
                revisions.get(doc) or (draft.base.number if draft.base else 0), doc in revisions, draft.document.private
            )
            for doc, draft in ctx.drafts.items()
        }
        return Outcome(data, reply.pictures, heads, [str(path) for path in ctx.files], inputs)
