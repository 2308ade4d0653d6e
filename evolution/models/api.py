"""A model behind the Messages API."""

import base64
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from evolution.config import Config
from evolution.faults import Blind, Void
from evolution.models.budget import tokens_in
from evolution.models.desk import Desk
from evolution.models.model import Question, Unusable, prompt
from evolution.models.session import Block, Session, picture_block, with_session

Send = Callable[[dict[str, Any], str], Awaitable[dict[str, Any]]]
CACHED = {"type": "ephemeral"}
FORCED = {"tool_choice": {"type": "any", "disable_parallel_tool_use": True}}
JUST_CALL, CUT_SHORT = prompt(__file__, "just_call"), prompt(__file__, "cut_short")


def is_claude(model: str) -> bool:
    return "claude" in model


def is_all_thinking(reply: dict[str, Any]) -> bool:
    """Thinking counts toward `max_tokens`, and can use all of it."""
    return reply.get("stop_reason") == "max_tokens" and all("thinking" in b.get("type", "") for b in reply["content"])


@dataclass
class MessagesModel:
    send: Send
    config: Config
    is_blind: bool = False  # learnt from the endpoint's first refusal of a picture

    @property
    def sees(self) -> bool:
        return self.config.vision and not self.is_blind

    def request(self, question: Question[Any], remark: str = "") -> dict[str, Any]:
        name = self.config.model_for(question.role)
        closing = "" if is_claude(name) else f"\n\nCall the function `answer` with your answer. {JUST_CALL}"
        text = question.text(self.sees) + remark + closing
        shown = [picture_block(base64.b64encode(picture).decode()) for picture in question.pictures if self.sees]
        # Some servers silently drop text that comes in blocks, so blocks are sent only beside pictures.
        content = [*shown, {"type": "text", "text": text}] if shown else text
        request: dict[str, Any] = {
            "model": name,
            "max_tokens": self.config.answer_tokens,
            "system": [{"type": "text", "text": question.instructions, "cache_control": CACHED}],
            "messages": [{"role": "user", "content": content}],
        }
        # Claude's newest models refuse a forced tool, and other servers ignore `output_config`.
        if is_claude(name):
            return request | {"output_config": {"format": {"type": "json_schema", "schema": question.schema}}}
        tool = {"name": "answer", "description": "Give your answer.", "input_schema": question.schema}
        return request | {"tools": [tool]} | FORCED

    async def replies(self, request: dict[str, Any], owner: str) -> list[dict[str, Any]]:
        """The last is the answer. One that was all thinking is asked for once more, with less effort."""
        replies = [await self.send(request, owner)]
        if is_all_thinking(replies[0]):
            brisk = {"output_config": request.get("output_config", {}) | {"effort": "low"}}
            replies.append(await self.send(request | brisk, owner))
        if is_all_thinking(replies[-1]):
            raise Void("the model used its whole reply for thinking; raise turn_tokens or answer_tokens")
        return replies

    async def answer(self, question: Question[Any], owner: str, remark: str) -> str:
        try:
            *_, reply = await self.replies(self.request(question, remark), owner)
        except Blind:
            self.is_blind = True
            *_, reply = await self.replies(self.request(question, remark), owner)
        calls = [block.get("input") for block in reply["content"] if block.get("type") == "tool_use"]
        # A small model may repeat its call until it is cut off. The first is whole once a second has begun.
        if len(calls) < 2 and reply.get("stop_reason") not in ("end_turn", "tool_use"):
            raise Unusable(f"it stopped with {reply.get('stop_reason')}")
        return json.dumps(calls[0]) if calls else "".join(block.get("text", "") for block in reply["content"])

    async def design(self, desk: Desk, owner: str) -> int:
        return await with_session(desk, lambda session: self.converse(session, owner))

    async def converse(self, session: Session, owner: str) -> int:
        """Works on the brief until the model stops or runs out of turns."""
        desk, is_small, tools = session.desk, not is_claude(self.config.solver_model), await session.tools()
        request = {
            "model": self.config.solver_model,
            "max_tokens": self.config.turn_tokens,
            "system": [{"type": "text", "text": desk.task, "cache_control": CACHED}],
            "tools": tools,
            "cache_control": CACHED,
        }
        opening, tokens = session.plain(desk.opening) + f"\n\n{JUST_CALL}" * is_small, 0
        messages: list[Block] = [{"role": "user", "content": opening}]
        for _ in range(self.config.max_turns):
            push = FORCED | {"tools": session.next_step(tools)} if is_small and not desk.has_edited else {}
            try:
                replies = await self.replies(request | push | {"messages": messages}, owner)
            except Blind:
                self.is_blind, messages = True, without_pictures(messages)
                continue
            tokens += sum(tokens_in(reply["usage"]) for reply in replies)
            stop, content = replies[-1].get("stop_reason"), replies[-1]["content"]
            if stop == "refusal":
                raise Void("the model refused")
            if stop == "max_tokens":
                messages = [*messages, {"role": "user", "content": CUT_SHORT}]
                continue
            answers = [await session.result_of(b, self.sees) for b in content if b.get("type") == "tool_use"]
            if not answers and stop != "pause_turn":
                break
            if answers and is_small and not desk.has_edited:
                answers[-1]["content"].append({"type": "text", "text": f"\n{JUST_CALL}"})
            messages = [*messages, {"role": "assistant", "content": content}]
            messages += [{"role": "user", "content": answers}] if answers else []
        return tokens


def without_pictures(blocks: list[Block]) -> list[Block]:
    return [
        block | {"content": without_pictures(block["content"])} if isinstance(block.get("content"), list) else block
        for block in blocks
        if block.get("type") != "image"
    ]
