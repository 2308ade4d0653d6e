"""What one call can reach, and what it has done so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from design_tools.document.document import Document
from design_tools.errors import DesignError
from design_tools.outcome import Answers, Choice
from design_tools.storage.staging import StagedFiles
from design_tools.storage.store import Draft, Store, new_draft
from design_tools.storage.workspace import Workspace

Progress = Callable[[float, float], None]


@dataclass
class Reply:
    """A tool's answer when a plain dict or document is not enough."""

    data: dict[str, Any] = field(default_factory=dict)
    pictures: list[bytes] = field(default_factory=list)  # from `encode_preview`
    doc: Document | None = None  # the edited document


@dataclass
class Context:
    """Documents and files are only staged here: the engine stores them all, or none, when the call ends."""

    store: Store
    workspace: Workspace
    progress: Progress = lambda done, total: None
    current: str | None = None  # the document that the call works on
    drafts: dict[str, Draft] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    exported: dict[Path, None] = field(default_factory=dict)  # those of the files that are the user's, in order
    answered: Answers = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    unlogged: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.files = StagedFiles(self.store.home)

    def draft(self, doc: str | None = None) -> Draft:
        """The current document, or another. Assign to its `document` to edit it."""
        if not (doc := doc or self.current):
            raise DesignError("doc: required; it is the id that create_document or open_document replied with")
        if doc not in self.drafts:
            self.drafts[doc] = self.store.draft(doc)
        return self.drafts[doc]

    def create(self, document: Document) -> str:
        """Adds a document, which the rest of a batch then works on."""
        draft = new_draft(document)
        self.drafts[draft.id], self.current = draft, draft.id
        return draft.id

    def note(self, surprise: str) -> None:
        if surprise not in self.notes:
            self.notes.append(surprise)

    def write(self, path: str | Path, data: bytes, overwrite: bool) -> Path:
        destination = self.workspace.resolve(path)
        self.files.add(destination, data, overwrite)
        self.exported[destination] = None
        return destination
