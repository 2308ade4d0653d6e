"""Runs one call to its end: every document and file that it changes is stored, or none is."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from design_tools.context import Context, Progress, Reply
from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.manifest import load_tool
from design_tools.outcome import IN_HOME, NOTHING_APPLIED, Answers, Head, Outcome, Storing
from design_tools.registry import require_text
from design_tools.settling import describe_change, settle
from design_tools.storage.assets import current_assets, put_asset
from design_tools.storage.commit import Commit, Kept
from design_tools.storage.database import damage_advice, is_damage
from design_tools.storage.lost_assets import naming_lost_assets
from design_tools.storage.store import DOCUMENTS, Conflict, Store
from design_tools.storage.turns import Turns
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
        with explained(home):
            self.store, self.workspace, self.turns = Store(home), Workspace(workspaces), Turns(home)

    def call(
        self,
        name: str,
        arguments: dict[str, Any],
        progress: Progress = lambda done, total: None,
        announce: Callable[[Storing], None] = lambda storing: None,
        answered: Answers | None = None,
    ) -> Outcome:
        """The outcome is complete, and announced, before anything is stored, so nothing is left to fail afterwards."""
        current_assets.set(self.store.assets)
        with explained(self.store.home), closing(self.turns):
            while True:
                self.workspace.read.clear()
                ctx = Context(self.store, self.workspace, progress, answered=answered or {})
                try:
                    outcome = self.attempt(ctx, name, arguments)
                    if commit := self.prepare(ctx):
                        announce(Storing(outcome, commit))
                        self.carry_out(ctx, commit, name)
                    return outcome
                except Conflict:  # another server edited first, so do the call again on top of its edit
                    self.turns.take(doc for doc, draft in ctx.drafts.items() if draft.base and draft.is_changed)
                finally:
                    ctx.files.close()

    def attempt(self, ctx: Context, name: str, arguments: dict[str, Any]) -> Outcome:
        reply = run_tool(ctx, name, arguments)
        data = dict(reply.data)
        if (draft := ctx.drafts.get(ctx.current or "")) and draft.is_changed:
            if not draft.deleted:
                data = {"doc": draft.id} | describe_change(ctx, draft.stored, draft.document) | data
            data["revision"] = draft.head
        # A replay needs the files as they were. An opened file is not one of them: its first revision stands for it.
        read = {k: path for k, path in ctx.workspace.read.items() if name != "open_document" or k.startswith(IN_HOME)}
        inputs = {relative: put_asset(path.read_bytes()).digest for relative, path in read.items()}
        if ctx.notes:
            data["notes"] = ctx.notes[:12] + [f"and {len(ctx.notes) - 12} more"] * (len(ctx.notes) > 12)
        heads = {doc: Head(draft.head, draft.is_changed, draft.document.private) for doc, draft in ctx.drafts.items()}
        files = [str(path) for path in ctx.exported]
        return Outcome(data, reply.pictures, heads, files, inputs, choices=ctx.choices, unlogged=ctx.unlogged)

    def prepare(self, ctx: Context) -> Commit | None:
        revisions = {doc: draft.head for doc, draft in ctx.drafts.items() if draft.is_changed}
        self.turns.wait_for(revisions)
        if not (files := ctx.files.placements()) and not revisions:
            return None
        return Commit(str(self.store.path), time.time(), revisions, files, ctx.files.missing_folders())

    def carry_out(self, ctx: Context, commit: Commit, label: str) -> None:
        try:
            ctx.files.place(commit)
            if commit.revisions:
                self.store.commit([ctx.drafts[doc] for doc in commit.revisions], label, commit.at)
        except BaseException as error:
            try:
                commit.take_back()
            except Kept as kept:
                raise Kept(f"storage failed: {error}\n{kept}") from error
            raise
        commit.tidy()


@contextmanager
def explained(home: Path) -> Iterator[None]:
    """Ends every error with what was applied."""
    try:
        yield
    except Kept:
        raise
    except DesignError as error:
        raise DesignError(f"{error}\n{NOTHING_APPLIED}") from error
    except (OSError, sqlite3.DatabaseError) as error:
        cause = damage_advice(home / DOCUMENTS) if is_damage(error) else error
        raise DesignError(f"storage failed: {cause}\n{NOTHING_APPLIED}") from error
