"""Finding a case by its id: in the log, among the generated briefs, or in the suite."""

from dataclasses import dataclass

import msgspec

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from evolution.grading.word import remarks
from evolution.records import Records
from evolution.rollouts.cases import Case, frozen, suite
from server.journal import Journal


@dataclass
class Casebook:
    journal: Journal
    records: Records
    documents: Store

    def case(self, item: str) -> Case | None:
        """None for an episode that has since been forgotten, made private, or has lost its files."""
        for episode in self.journal.with_ids([item]):
            said = remarks(episode, self.journal.words([item])[item])
            try:
                return None if episode.private else msgspec.structs.replace(frozen(self.documents, episode), said=said)
            except (DesignError, FileNotFoundError):
                return None
        return self.written(item)

    def written(self, item: str) -> Case | None:
        return next((case for case in (*self.records.replays.generated(item), *suite()) if case.id == item), None)

    def brief(self, item: str) -> str:
        source = next(iter(self.journal.with_ids([item])), None) or self.written(item)
        return source.brief if source else ""
