"""Asking a model for a typed answer."""

import base64
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from design_tools.registry import flat
from evolution.config import Config
from evolution.faults import Blind, Void

Answer = TypeVar("Answer", bound=BaseModel)
Send = Callable[[dict[str, Any], str], Awaitable[dict[str, Any]]]
ATTEMPTS = 3
CACHED = {"type": "ephemeral"}


@cache
def prompt(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.txt").read_text(encoding="utf-8")


def is_claude(model: str) -> bool:
    return "claude" in model


def as_data(value: object) -> str:
    """JSON in a tag that nothing inside it can close."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
    return f"<data>{text}</data>"


def picture_block(jpeg: bytes) -> dict[str, Any]:
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/jpeg", "data": base64.b64encode(jpeg).decode()},
    }


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """Structured outputs need every object closed and every key required."""
    if "items" in schema:
        return schema | {"items": closed(schema["items"])}
    if "properties" not in schema:
        return {key: value for key, value in schema.items() if key in ("type", "enum")}
    properties = {name: closed(part) for name, part in schema["properties"].items()}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@cache
def schema_of(answer: type[BaseModel]) -> dict[str, Any]:
    full = answer.model_json_schema()
    return closed(flat(full, full.get("$defs", {})))


@dataclass
class Model:
    send: Send
    config: Config
    is_blind: bool = False  # learnt from the endpoint's first refusal of a picture

    @property
    def sees(self) -> bool:
        return self.config.vision and not self.is_blind

    def question(
        self,
        name: str,
        task: str,
        data: object,
        answer: type[BaseModel],
        pictures: Sequence[bytes] = (),
        remark: str = "",
    ) -> dict[str, Any]:
        closing = "" if is_claude(name) else f"\n\nCall the function `answer` with your answer. {prompt('just_call')}"
        text, shown = as_data(data) + remark + closing, [picture_block(picture) for picture in pictures if self.sees]
        # Some servers silently drop text that comes in blocks, so blocks are sent only beside pictures.
        content = [*shown, {"type": "text", "text": text}] if shown else text
        request: dict[str, Any] = {
            "model": name,
            "max_tokens": self.config.answer_tokens,
            "system": [
                {"type": "text", "text": "\n".join(map(prompt, [*task.split(), "data"])), "cache_control": CACHED}
            ],
            "messages": [{"role": "user", "content": content}],
        }
        # Claude's newest models refuse a forced tool, and other servers ignore `output_config`.
        if is_claude(name):
            return request | {"output_config": {"format": {"type": "json_schema", "schema": schema_of(answer)}}}
        tool = {"name": "answer", "description": "Give your answer.", "input_schema": schema_of(answer)}
        return request | {"tools": [tool], "tool_choice": {"type": "any", "disable_parallel_tool_use": True}}

    async def ask(
        self, name: str, task: str, data: object, answer: type[Answer], owner: str, pictures: Sequence[bytes] = ()
    ) -> Answer:
        """Raises Void after refusals, or replies that are cut short or malformed."""
        problem = ""
        for attempt in range(ATTEMPTS):
            again = f"\nAttempt {attempt} could not be used ({problem}). Answer briefly, in the form asked for."
            request = self.question(name, task, data, answer, pictures, again if problem else "")
            try:
                reply = await self.send(request, owner)
                # A small model may repeat its call until it is cut off. The first is whole once a second has begun.
                repeats = [block.get("type") for block in reply["content"]].count("tool_use") > 1
                if repeats or reply.get("stop_reason") in ("end_turn", "tool_use"):
                    return parsed(reply, answer)
                problem = f"it stopped with {reply.get('stop_reason')}"
            except ValidationError as error:
                problem = "; ".join(f"{'.'.join(map(str, e['loc']))} {e['msg']}" for e in error.errors()[:3])
            except Blind:
                self.is_blind = True
        raise Void(f"no usable answer: {problem}")


def parsed(reply: dict[str, Any], answer: type[Answer]) -> Answer:
    for block in reply["content"]:
        if block.get("type") == "tool_use":
            return answer.model_validate(block.get("input"))
    text = "".join(block.get("text", "") for block in reply["content"])
    return answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
