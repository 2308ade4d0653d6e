"""Grading and criticising the logged episodes, and setting aside those that are no evidence."""

import logging
from collections import Counter

import msgspec

from design_tools.clients.book import client_book
from design_tools.errors import DesignError
from evolution.faults import Void
from evolution.grading.authorship import agents_design
from evolution.grading.blame import LABELS_SHOWN, attribute
from evolution.grading.critique import Critique, critique_of, with_critique
from evolution.grading.grader import Exhibit
from evolution.grading.grades import Grade, Shortfall, graded, to_grade
from evolution.grading.inspection import Inspection, inspect
from evolution.grading.word import Signal, remarks, with_user_verdict
from evolution.models.model import Question, ask
from evolution.rollouts.cases import Case, with_document
from evolution.rollouts.scratch import scratch
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.bank import Bank

log = logging.getLogger(__name__)
GROUP, RIVALS_SHOWN = 100, 2


class Grading:
    def __init__(self, sidecar: Sidecar, number: int) -> None:
        self.sidecar, self.journal, self.round, self.bank = sidecar, sidecar.journal, number, sidecar.bank()
        known = [grade for _, grade in graded(self.journal)]
        self.gaps = Counter(s.subtask for grade in known for s in grade.shortfalls if s.cause == "uncovered")
        self.subjects = [name for name, _ in Counter(g.subject for g in known if g.subject).most_common(LABELS_SHOWN)]

    async def grade_new(self) -> None:
        episodes, grades = to_grade(self.journal, self.sidecar.config), list[Grade]()
        for start in range(0, len(episodes), GROUP):
            group = [Pending(self, episode) for episode in episodes[start : start + GROUP]]
            await self.sidecar.each(group, Pending.prepare)
            await self.sidecar.prefetch([(one.question, one.owner) for one in group if one.question])
            grades += filter(None, await self.sidecar.each(group, Pending.finish))
            log.info("graded %d of %d episodes: %d sound", len(grades), len(episodes), sum(g.passed for g in grades))


class Pending:
    """One episode on its way to a grade."""

    def __init__(self, grading: Grading, episode: Episode) -> None:
        self.grading, self.sidecar, self.episode, self.owner = grading, grading.sidecar, episode, f"grade/{episode.id}"
        self.signals = grading.journal.rows("signals", episode.id)
        self.words: list[Signal] = grading.journal.words([episode.id])[episode.id]
        self.seen: Exhibit | Grade = Grade("abandoned", False)
        self.question: Question[Critique] | None = None

    async def prepare(self) -> None:
        episode, is_new = self.episode, self.episode.starter == "create_document"
        is_untouched = (episode.final_doc, episode.final_revision) == (episode.doc, episode.start_revision)
        if (
            is_untouched
            and episode.origin == "client"
            and all(c["ok"] for c in self.sidecar.journal.rows("calls", episode.id))
        ):
            exported = any(signal["kind"] == "export" for signal in self.signals)
            self.seen = Grade("conversion" if exported and not is_new else "abandoned", False)
            return
        try:
            before = None if is_new else await look_at(self.sidecar, episode, episode.doc, episode.start_revision)
            after = await look_at(self.sidecar, episode, *self.answer())
        except (Void, DesignError, FileNotFoundError) as fault:
            self.seen = Grade("abandoned", False, shortfalls=[Shortfall(f"can be opened: {fault}", cause="engine")])
            return
        self.seen = Exhibit(episode.brief, remarks(episode, self.words), before, after)
        if self.sidecar.config.grader == "model":
            with client_book(self.sidecar.home) as book:
                rules = [rule.text for rule in book.frozen(episode.id).rules]
            self.question = critique_of(self.seen, await self.rivals(), self.grading.subjects, rules)

    def answer(self) -> tuple[str, int]:
        """A brief for directions is answered by all of them, though the work went on with one."""
        offered = [(s["pair"].other, s["pair"].revision) for s in self.words if s["pair"] and s["pair"].label]
        return offered[-1] if offered else (self.episode.final_doc, self.episode.final_revision)

    async def rivals(self) -> list[tuple[str, bytes]]:
        """The other designs of the user's picks."""
        picks = [signal["pair"] for signal in self.words if signal["pair"] and not signal["pair"].label]
        labels = {p.other: "a design that the user passed over" for p in picks}
        labels |= {p.chosen: "the design that the user chose" for p in picks}
        labels.pop(self.episode.final_doc, None)
        shown, store = [], self.sidecar.documents
        for doc, name in list(labels.items())[-RIVALS_SHOWN:]:
            try:
                if not store.load(head := store.head(doc)).private:
                    shown.append((name, (await look_at(self.sidecar, self.episode, doc, head.number)).pictures[0]))
            except (Void, DesignError, FileNotFoundError):
                continue  # it has since been deleted
        return shown

    async def finish(self) -> Grade | None:
        sidecar, grading = self.sidecar, self.grading
        try:
            result = with_user_verdict(await self.grade(), self.words)
            if result.kind == "replayable" and not result.passed:
                await attribute(sidecar, self.episode, result, self.words, grading.bank, grading.gaps)
        except Void as fault:
            log.info("episode %s was not graded, and will be tried again: %s", self.episode.id, fault)
            sidecar.records.ledger.release(self.owner)
            return None
        sidecar.journal.set_grade(self.episode, msgspec.json.encode(result).decode(), len(self.signals), grading.round)
        sidecar.records.ledger.release(self.owner)
        return result

    async def grade(self) -> Grade:
        if isinstance(self.seen, Grade):
            return self.seen
        if not self.question:
            return self.seen.by_checks()
        said = await ask(self.sidecar.model, self.question, self.owner)
        return with_critique(self.seen.by_model(said), said)


async def look_at(sidecar: Sidecar, episode: Episode, doc: str, revision: int) -> Inspection:
    store, is_final = sidecar.documents, (doc, revision) == (episode.final_doc, episode.final_revision)
    document = agents_design(store, sidecar.journal, episode) if is_final else store.load(store.revision(doc, revision))
    case = with_document(store, Case(id=episode.id, brief=episode.brief), document)
    with scratch(case, Bank(()), sidecar.workers) as (desk, copy):
        return await inspect(desk, copy or "", episode.brief)
