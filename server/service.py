"""Tool calls from any interface: engine or skill tools, with retrieval and logging around them."""

import contextlib
import logging
import sqlite3
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from design_tools.errors import DesignError, unknown
from design_tools.outcome import STARTERS, Outcome
from design_tools.registry import TOOLS, require_text
from server import catalogue
from server.journal import Journal, Origin
from server.replies import skills_in_reply
from server.request_briefs import with_briefs
from server.settings import Settings
from server.workers import Report, Workers
from skill_store.bank import Bank
from skill_store.store import SEEDS, SkillStore

log = logging.getLogger(__name__)
call_episode: ContextVar[str | None] = ContextVar("call_episode", default=None)


class Service:
    def __init__(
        self, settings: Settings, workers: Workers, origin: Origin = "client", seeds: Path | None = SEEDS
    ) -> None:
        self.settings, self.workers, self.origin, self.seeds = settings, workers, origin, seeds
        self.latest_episode: str | None = None  # for calls that name no document
        self.shared = False  # with several clients, the latest episode may be somebody else's

    @cached_property
    def skills(self) -> SkillStore:
        return SkillStore(self.settings.home, self.seeds)

    @cached_property
    def bank(self) -> Bank:
        """Hot reload assigns a new one."""
        return self.skills.bank()

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.settings.home)

    async def call(self, name: str, arguments: dict[str, Any], report: Report | None = None) -> Outcome:
        """Raises DesignError, whose message is for the caller."""
        require_text(arguments)  # the journal and the pipe meet them before any tool does
        episode = None
        if name not in STARTERS:
            with logging_only():
                episode = self.journal.episode_of(arguments["doc"]) if arguments.get("doc") else None
        call_episode.set(episode or (None if self.shared else self.latest_episode))
        try:
            outcome = await self.dispatch(name, arguments, report)
        except DesignError as error:
            if episode:
                with logging_only():
                    self.journal.record(episode, name, arguments, str(error))
            raise
        if name in STARTERS:
            advice = self.bank.advise(str(arguments["brief"]))
            outcome.data["skills"] = skills_in_reply(advice)
            self.end_episode()
            with logging_only():
                self.latest_episode = self.journal.begin(
                    name, arguments, outcome, advice, self.settings.profile, self.origin
                )
        elif episode:
            with logging_only():
                self.journal.record(episode, name, arguments, outcome)
        return outcome

    def end_episode(self) -> None:
        """A lone client has moved on, or left. If it edits the document again, the episode reopens."""
        if self.latest_episode and not self.shared:
            with logging_only():
                self.journal.close(self.latest_episode)

    async def dispatch(self, name: str, arguments: dict[str, Any], report: Report | None) -> Outcome:
        if name not in catalogue.everything():
            raise unknown("tool", name, catalogue.everything())
        arguments = with_briefs(name, arguments, lambda: self.journal)
        if name in catalogue.SKILL_TOOLS:
            return Outcome(self.skill_tool(name, arguments))
        own = calls_for_server(arguments) if name == "batch" else {}
        for call in own.values():
            TOOLS[call["tool"]].arguments(call["args"])
        if own:
            arguments = arguments | {"calls": [c for i, c in enumerate(arguments["calls"]) if i not in own]}
        outcome = await self.workers.call(self.settings, name, arguments, report)
        for index, call in own.items():
            outcome.data.setdefault("results", {})[f"{index} {call['tool']}"] = self.skill_tool(
                call["tool"], call["args"]
            )
        return outcome

    def skill_tool(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            data: dict[str, Any] = TOOLS[name].function(self, **TOOLS[name].arguments(arguments))
        except sqlite3.OperationalError as error:
            raise DesignError(f"storage failed: {error}") from error
        return data


def calls_for_server(batch: dict[str, Any]) -> dict[int, dict[str, Any]]:
    """The calls in a batch that need skills or the journal, which the engine does not have."""
    calls, found = batch.get("calls"), {}
    for index, call in enumerate(calls if isinstance(calls, list) else []):
        if (
            isinstance(call, dict)
            and call.get("tool") in catalogue.SKILL_TOOLS
            and isinstance(call.get("args", {}), dict)
        ):
            implied = {"doc": batch.get("doc")} if "doc" in TOOLS[call["tool"]].parameters else {}
            found[index] = {"tool": call["tool"], "args": implied | call.get("args", {})}
    return found


@contextlib.contextmanager
def logging_only() -> Iterator[None]:
    """The edit is already stored, so a journal that cannot be written must not make the call look failed."""
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        log.warning("the journal was not written: %s", error)
