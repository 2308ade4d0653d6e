"""Tool calls from any interface: engine or skill tools, with retrieval and logging around them."""

import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from design_tools.errors import DesignError, unknown
from design_tools.limits import MAX_BATCH
from design_tools.manifest import Entry
from design_tools.outcome import NOTHING_APPLIED, STARTERS, Answers, Outcome
from design_tools.registry import TOOLS, require_text
from design_tools.storage.database import is_damage, transaction
from server import catalogue
from server.client_memory.briefing import Briefing, follow
from server.client_memory.client_rules import without_rules
from server.hand_news import names_changed_untold, require_no_erasure, take_news
from server.handwork import Handwork
from server.heartbeat import Report
from server.journal import Journal, Origin
from server.picks import log_choices, unheard_pick
from server.recovery import bank_on_disk, mend
from server.replies import compact, how_to_work, skills_in_reply
from server.request_briefs import unquoted, with_briefs
from server.retries import Retries
from server.settings import Settings
from server.skill_tools import call_episode
from server.workers import Workers
from skill_store.bank import Advice, Bank
from skill_store.errors import SkillError
from skill_store.store import SEEDS, SkillStore

log = logging.getLogger(__name__)
Write = Callable[[], object]
Store = Literal["journal", "skills"]
staged_writes: ContextVar[list[Write]] = ContextVar("staged_writes")


class Service:
    is_sent = False  # whether the replies go to the sidecar's model, and not the user's own

    def __init__(
        self, settings: Settings, workers: Workers, origin: Origin = "client", seeds: Path | None = SEEDS
    ) -> None:
        self.settings, self.workers, self.origin, self.seeds = settings, workers, origin, seeds
        self.latest_episode: str | None = None  # for calls that name no document
        self.shared = False  # with several clients, the latest episode may be somebody else's
        self.notices: dict[str, bool] = {}  # what went wrong beside the calls, and whether a reply has said it

    @cached_property
    def skills(self) -> SkillStore:
        return SkillStore(self.settings.home, self.seeds)

    @cached_property
    def bank(self) -> Bank:
        """Hot reload assigns a new one."""
        return self.read_bank()

    def read_bank(self) -> Bank:
        for _ in self.tries("skills"):
            with self.surviving("skills"):
                return self.skills.bank()
        return bank_on_disk(self.settings.home)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.settings.home)

    async def call(self, name: str, arguments: dict[str, Any], report: Report | None = None) -> Outcome:
        """Raises DesignError, whose message is for the caller."""
        require_text(arguments)  # the journal and the pipe meet them before any tool does
        episode, retries, retry = None, Retries(self.settings.home), name == "batch" and arguments.get("retry")
        arguments = retries.resumed(arguments) if retry else arguments
        doc, by_hand, picked = str(arguments.get("doc") or ""), set[str](), list[str]()
        if doc:
            with self.surviving("journal"):
                picked = unheard_pick(self.journal, current := self.journal.episode_of(doc))
                if name not in STARTERS:
                    episode, by_hand = current, names_changed_untold(Handwork(self.journal), doc)
        call_episode.set(episode or (None if self.shared else self.latest_episode))
        briefing = Briefing(self.settings, is_sent=self.is_sent)
        try:
            require_no_erasure(by_hand, name, arguments)
            outcome = await self.dispatch(name, briefing.read(arguments) if name in STARTERS else arguments, report)
        except DesignError as error:
            self.log_call(episode, name, arguments, str(error))
            said = retries.offered(name, arguments, str(error))
            error.args = (f"{compact(news)}\n{said}" if (news := self.news(doc, name)) else said,)
            raise
        # The call is stored, so nothing from here on may raise.
        if retry:
            retries.forget(retry)
        self.log_call(episode, name, arguments, outcome)
        outcome.data |= self.news(doc, name)  # before the skills, so that they leave room for it
        if name in STARTERS:
            await self.start_work(name, arguments, outcome, briefing)
        try:
            if name in STARTERS:
                briefing.record(outcome.data["doc"], episode := self.latest_episode)
            follow(self.settings, outcome, doc, episode)
        except (DesignError, OSError) as error:
            self.notices.setdefault(f"whose work this is was not recorded: {error}", False)
        self.add_notes(outcome, picked)
        return outcome

    def log_call(self, episode: str | None, name: str, arguments: dict[str, Any], result: Outcome | str) -> None:
        if episode:
            with self.surviving("journal"):
                self.journal.record(episode, name, *without_rules(arguments, result))

    async def start_work(self, starter: str, arguments: dict[str, Any], outcome: Outcome, briefing: Briefing) -> None:
        """Gives the reply what a designer needs for the brief, and begins its episode."""
        await briefing.deliver(outcome, self.workers, lambda: self.journal)
        outcome.data["how"] = how_to_work(outcome.data["size"])
        with self.surviving("skills"):
            advice = self.bank.advise(str(arguments["brief"]))
            outcome.data["skills"] = skills_in_reply(advice, outcome.data)
            self.end_episode()
            self.begin_episode(starter, arguments, outcome, advice)

    def add_notes(self, outcome: Outcome, picked: list[str]) -> None:
        notes = list[str]()
        if self.origin == "client":  # a designer who works alone has no user to pick, and its replies are sent out
            if outcome.choices:
                with self.surviving("journal"):
                    log_choices(self.journal, outcome, "client")
            notes = picked + outcome.unlogged
        notes += [notice for notice, is_said in self.notices.items() if not is_said]
        self.notices = dict.fromkeys(self.notices, True)
        if notes:
            outcome.data.setdefault("notes", []).extend(notes)

    def news(self, doc: str, tool: str) -> dict[str, Any]:
        """What the person has done to the document in the studio."""
        with self.surviving("journal"):
            return take_news(Handwork(self.journal), doc, tool) if doc else {}
        return {}

    def begin_episode(self, starter: str, arguments: dict[str, Any], outcome: Outcome, advice: Advice) -> None:
        def begin() -> None:
            profile = self.settings.profile
            self.latest_episode = self.journal.begin(starter, arguments, outcome, advice, profile, self.origin)

        self.latest_episode = None
        self.store([begin])

    def end_episode(self) -> None:
        """A lone client has moved on, or left. If it edits the document again, the episode reopens."""
        if self.latest_episode and not self.shared:
            with self.surviving("journal"):
                self.journal.close(self.latest_episode)

    async def dispatch(self, name: str, arguments: dict[str, Any], report: Report | None) -> Outcome:
        if name not in catalogue.everything():
            raise unknown("tool", name, catalogue.everything())
        arguments = with_briefs(name, arguments, lambda: self.journal)
        if name in catalogue.SKILL_TOOLS:
            data, writes = self.skill_tool(name, arguments)
            if not self.store(writes) and TOOLS[name].kind != "read":
                raise DesignError(f"storage failed: the journal cannot be written; try again\n{NOTHING_APPLIED}")
            return Outcome(data)
        answers: Answers = {}
        waiting: dict[str, list[Write]] = {}
        for index, (tool, given) in (calls_for_server(arguments) if name == "batch" else {}).items():
            try:
                answers[index], waiting[f"{index} {tool}"] = self.skill_tool(tool, given)
            except DesignError as error:
                answers[index] = str(error)
        outcome = await self.workers.call(self.settings, name, arguments, report, answers)
        if not self.store([write for writes in waiting.values() for write in writes]):
            for key in (key for key in waiting if TOOLS[key.partition(" ")[2]].kind != "read"):
                outcome.data["results"][key] = {"error": "not recorded; the rest was applied, so repeat only this call"}
        return outcome

    def skill_tool(self, name: str, arguments: dict[str, Any]) -> tuple[dict[str, Any], list[Write]]:
        """The tool's result, and the writes that it has asked for."""
        writes: list[Write] = []
        staged_writes.set(writes)
        checked = TOOLS[name].arguments(arguments)
        try:
            return TOOLS[name].function(self, **checked), writes
        except (sqlite3.Error, OSError) as error:
            raise DesignError(f"storage failed: {self.recover('journal', error)}") from error

    def search_tools(self, query: str, limit: int) -> list[Entry]:
        return catalogue.search(query, limit)

    def on_success(self, write: Write) -> None:
        """How the server's own tools change anything: only once the call, or the batch that holds it, has succeeded."""
        staged_writes.get().append(write)

    def store(self, writes: list[Write]) -> bool:
        """All of them, or none."""
        if not writes:
            return True
        for _ in self.tries("journal"):
            with self.surviving("journal"):
                with transaction(self.journal.db):
                    for write in writes:
                        write()
                return True
        return False

    def tries(self, store: Store) -> Iterator[None]:
        """One, and another if the first left the store closed, as mending does."""
        yield
        if store not in self.__dict__:
            yield

    @contextlib.contextmanager
    def surviving(self, store: Store) -> Iterator[None]:
        """Design work goes on whatever happens to these two stores, and the next reply says what did."""
        try:
            yield
        except Exception as error:
            notice = self.recover(store, error)
            log.warning("%s", notice, exc_info=not isinstance(error, sqlite3.Error | OSError | ValueError))
            self.notices.setdefault(notice, False)

    def recover(self, store: Store, error: Exception) -> str:
        """Replaces the store's database if the error is damage. Returns what to tell the user."""
        path = self.settings.home / f"{store}.db"
        if is_damage(error):
            with contextlib.suppress(sqlite3.Error, OSError, SkillError):
                if opened := self.__dict__.pop(store, None):
                    opened.db.close()
                return " ".join(mend(error, [path], self.seeds)) or f"{path} was damaged, and has been replaced"
        return f"{path} could not be used, and design work goes on without it: {error!s:.200}"


def calls_for_server(batch: dict[str, Any]) -> dict[int, tuple[str, dict[str, Any]]]:
    """The calls in a batch that need skills or the journal, which the engine does not have."""
    calls, found = unquoted(batch.get("calls")), {}
    for index, call in enumerate(calls[:MAX_BATCH] if isinstance(calls, list) else []):
        if (
            isinstance(call, dict)
            and call.get("tool") in catalogue.SKILL_TOOLS
            and isinstance(given := unquoted(call.get("args", {})), dict)
        ):
            implied = {"doc": batch.get("doc")} if "doc" in TOOLS[call["tool"]].parameters else {}
            found[index] = call["tool"], implied | given
    return found
