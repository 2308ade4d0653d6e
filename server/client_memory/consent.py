"""Asking the person, through their MCP client, whether a waiting rule is theirs. The model cannot answer for them."""

import secrets
from pathlib import Path
from typing import Any

import anyio
import mcp_types as types
from cachetools import TTLCache
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import is_version_at_least

from design_tools.clients.book import client_book
from design_tools.clients.rules import Rule
from design_tools.errors import DesignError
from design_tools.outcome import Outcome
from server.client_memory.client_rules import reply_for
from server.replies import compact

ANSWER_SECONDS = 50  # some clients give a call up after a minute
ASKS_BY_RESULT = "2026-07-28"  # from this version, the question is a result and the answer comes with a second call
FORM: Any = {
    "type": "object",
    "properties": {"keep": {"type": "boolean", "title": "Yes, this is my rule", "default": False}},
    "required": ["keep"],
}
Request = ServerRequestContext[Any, Any]


def question(rule: Rule) -> str:
    whose = f"all work for {rule.client}" if rule.client else "all of your work"
    check = f"\nIt is checked as: {compact(rule.check)}" * bool(rule.check)
    return f"Keep this rule for {whose}?\n\n“{rule.text}”{check}\n\nYou are asked because {rule.waits}."


def can_ask(request: Request) -> bool:
    offered = able.elicitation if (able := request.session.client_capabilities) else None
    return offered is not None and (offered.form is not None or offered.url is None)


class Consent:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.asked: TTLCache[str, tuple[Outcome, list[Rule]]] = TTLCache(64, 3_600)

    async def ask(self, request: Request, outcome: Outcome, rules: list[Rule]) -> types.InputRequiredResult | None:
        """With no answer, a rule goes on waiting."""
        if not ((waiting := [rule for rule in rules if rule.waits]) and can_ask(request)):
            return None
        if is_version_at_least(request.session.protocol_version, ASKS_BY_RESULT):
            self.asked[state := secrets.token_urlsafe(24)] = outcome, waiting
            forms = {r.id: types.ElicitRequestFormParams(message=question(r), requested_schema=FORM) for r in waiting}
            questions: Any = {key: types.ElicitRequest(params=form) for key, form in forms.items()}
            return types.InputRequiredResult(input_requests=questions, request_state=state)
        with anyio.move_on_after(ANSWER_SECONDS):
            for rule in waiting:
                try:
                    answer = await request.session.elicit_form(question(rule), FORM, request.request_id)
                except (MCPError, ValueError):
                    break
                self.settle(outcome, rule, answer)
        return None

    def resumed(self, params: types.CallToolRequestParams) -> Outcome:
        """The call has been made already, and is not made again."""
        if not (asked := self.asked.pop(params.request_state or "", None)):
            raise DesignError("the call was applied, but its question has lapsed, so its rule still waits")
        outcome, waiting = asked
        for rule in waiting:
            if isinstance(answer := (params.input_responses or {}).get(rule.id), types.ElicitResult):
                self.settle(outcome, rule, answer)
        return outcome

    def settle(self, outcome: Outcome, rule: Rule, answer: types.ElicitResult) -> None:
        keep = (answer.content or {}).get("keep") if answer.action == "accept" else None
        if keep is not True and keep is not False and answer.action != "decline":
            return
        try:
            with client_book(self.home, create=True) as book:
                said = reply_for(book.confirm(rule.id, "by the user's own yes")) if keep else {"declined": rule.text}
                if not keep and book.rule(rule.id).waits:
                    book.forget(rule.id)
        except DesignError:
            return  # it has been dealt with elsewhere meanwhile
        for reply in (outcome.data, *outcome.data.get("results", {}).values()):
            if reply.get("waiting") == rule.id:
                for key in ("waiting", "why", "next"):
                    del reply[key]
                reply |= said
