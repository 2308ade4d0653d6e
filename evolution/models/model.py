"""What the sidecar needs of a model: a typed answer to a question, and a design for a brief."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from design_tools.registry import flat
from evolution.config import Role
from evolution.faults import Void
from evolution.models.desk import Desk

Answer = TypeVar("Answer", bound=BaseModel)
ATTEMPTS = 3


@cache
def prompt(beside: str, *names: str) -> str:
    """The text files of those names, from the folder of the module `beside`."""
    return "\n".join(Path(beside).with_name(f"{name}.txt").read_text(encoding="utf-8") for name in names)


@dataclass(frozen=True)
class Question(Generic[Answer]):
    role: Role
    task: str
    data: Mapping[str, object]
    answer: type[Answer]
    pictures: Sequence[bytes] = ()  # JPEG
    unseen: Mapping[str, object] = field(default_factory=dict)  # in their place, for a model that takes none

    @property
    def instructions(self) -> str:
        return f"{self.task}\n{prompt(__file__, 'data')}"

    @property
    def schema(self) -> dict[str, Any]:
        return schema_of(self.answer)

    def text(self, sees: bool) -> str:
        """The data as JSON, in a tag that nothing inside it can close."""
        data = {**self.data, **({} if sees else self.unseen)}
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
        return f"<data>{text}</data>"


class Unusable(Exception):
    """A reply that was cut short or refused. Asking again may help."""


class Model(Protocol):
    """Each call has a fresh context. `owner` names the work: it is charged, and is never charged twice for one call."""

    async def answer(self, question: Question[Any], owner: str, remark: str) -> str:
        """Text that holds a JSON object. `remark` says what was wrong with the last attempt."""

    async def design(self, desk: Desk, owner: str) -> int:
        """Works at the desk until the design is done, and returns the tokens that it took."""


async def ask(model: Model, question: Question[Answer], owner: str) -> Answer:
    """Raises Void after refusals, or replies that are cut short or malformed."""
    problem = ""
    for attempt in range(ATTEMPTS):
        again = f"\nAttempt {attempt} could not be used ({problem}). Answer briefly, in the form asked for."
        try:
            text = await model.answer(question, owner, again if problem else "")
            return question.answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except Unusable as error:
            problem = str(error)
        except ValidationError as error:
            problem = "; ".join(f"{'.'.join(map(str, e['loc']))} {e['msg']}" for e in error.errors()[:3])
    raise Void(f"no usable answer: {problem}")


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """Structured outputs need every object closed and every key required."""
    if "items" in schema:
        return {"type": "array", "items": closed(schema["items"])}
    if "properties" not in schema:
        return {key: value for key, value in schema.items() if key in ("type", "enum")}
    properties = {name: closed(part) for name, part in schema["properties"].items()}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@cache
def schema_of(answer: type[BaseModel]) -> dict[str, Any]:
    full = answer.model_json_schema()
    return closed(flat(full, full.get("$defs", {})))
