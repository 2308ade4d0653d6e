"""The server as a designing model meets it: held to one brief, and watched."""

from typing import Any

import msgspec

from design_tools.errors import DesignError
from design_tools.outcome import STARTERS, Outcome
from evolution.faults import is_engine_fault
from server.client_memory.client_rules import CLIENT_TOOLS
from server.heartbeat import Report
from server.replies import reply_text
from server.service import Service, calls_for_server

# A designer who works alone has no user to speak for.
USERS_OWN = ("give_feedback", "suggest_skill", *CLIENT_TOOLS)


class Call(msgspec.Struct):
    tool: str
    arguments: dict[str, Any]
    reply: str
    doc: str | None = None  # the one that the reply named
    pictures: list[bytes] = []


class Desk(Service):
    """A model's instructions are `task`, and the brief with what has been started for it is `opening`."""

    brief = client = task = opening = ""
    most_calls = 0
    is_sent = True
    unused: tuple[str, ...] = USERS_OWN
    doc: str | None = None  # the last one that changed
    engine_failed = has_edited = False

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.calls: list[Call] = []

    async def call(self, name: str, arguments: dict[str, Any], report: Report | None = None) -> Outcome:
        if self.most_calls and len(self.calls) >= self.most_calls:
            raise DesignError("this job has used all of its calls; stop now")
        self.calls.append(call := Call(name, arguments, ""))
        tools = [name, *(tool for tool, _ in calls_for_server(arguments).values() if name == "batch")]
        try:
            if refused := next((tool for tool in tools if tool in self.unused), None):
                raise DesignError(f"{refused} is not part of this job" + f"; work on {self.doc}" * bool(self.doc))
            held = {"brief": self.brief, "client": self.client} if name in STARTERS else {}
            outcome = await super().call(name, arguments | held, report)
        except DesignError as error:
            call.reply = str(error)
            self.engine_failed |= is_engine_fault(call.reply)
            raise
        call.reply, call.doc, call.pictures = reply_text(outcome.data), outcome.data.get("doc"), outcome.pictures
        if call.doc:
            self.doc, self.has_edited = call.doc, name not in STARTERS
        return outcome
