"""One SKILL.md, as the Agent Skills specification defines it."""

import difflib
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import yaml

from skill_store.errors import SkillError

KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
MAX_FILE_CHARACTERS = 200_000
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, eq=False)
class Skill:
    name: str
    description: str
    metadata: dict[str, str]
    body: str
    text: str  # the whole file

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @property
    def prerequisites(self) -> list[str]:
        return self.metadata.get("prerequisites", "").replace(",", " ").split()

    @property
    def several(self) -> list[str]:
        """The things that bring it along when a brief asks for more than one of them."""
        return self.metadata.get("several", "").replace(",", " ").split()

    @property
    def is_for_every_brief(self) -> bool:
        return self.metadata.get("scope", "").strip().casefold() == "always"

    @cached_property
    def sections(self) -> dict[str, str]:
        """The text under each `##` heading."""
        _, *pieces = re.split(r"^## +(.+?) *$", self.body, flags=re.MULTILINE)
        return {heading: text.strip() for heading, text in zip(pieces[::2], pieces[1::2], strict=True)}

    def with_section(self, heading: str, text: str) -> "Skill":
        section = f"## {heading}\n{text.strip()}\n"
        pattern = re.compile(rf"^## +{re.escape(heading)} *\n.*?(?=\n?^## |\Z)", re.MULTILINE | re.DOTALL)
        revised, count = pattern.subn(lambda _: section, self.text, 1)
        return parse(revised if count else f"{self.text.rstrip()}\n\n{section}")

    def example(self) -> dict[str, Any]:
        """The worked example: `document` has create_document's arguments, and `calls` is a batch."""
        block = re.search(r"```json\n(.*?)```", self.sections.get("Example", ""), re.DOTALL)
        try:
            example = json.loads(block[1] if block else "")
        except ValueError as error:
            raise SkillError(f"the Example section needs one valid ```json block ({error})") from None
        if not (isinstance(example, dict) and isinstance(example.get("document"), dict) and example.get("calls")):
            raise SkillError('the example must be {"document": {...}, "calls": [{"tool": ..., "args": {...}}]}')
        return example


@lru_cache(4096)
def parse(text: str) -> Skill:
    if len(text) > MAX_FILE_CHARACTERS:
        raise SkillError(f"the file is past the limit of {MAX_FILE_CHARACTERS:,} characters")
    if not (parts := re.fullmatch(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n(.*))?", text, re.DOTALL)):
        raise SkillError("the file must start with front matter between two --- lines")
    try:
        front = yaml.load(parts[1], LOADER)
    except (yaml.YAMLError, ValueError) as error:
        raise SkillError(f"the front matter is not YAML: {' '.join(str(error).split())}") from None
    if problem := front_matter_problem(front):
        raise SkillError(problem)
    return Skill(front["name"], front["description"].strip(), front.get("metadata", {}), (parts[2] or "").strip(), text)


def front_matter_problem(front: Any) -> str | None:
    if not isinstance(front, dict):
        return "the front matter must be keys and values"
    if extra := [str(key) for key in front if key not in KEYS]:
        return f"unknown front matter {', '.join(extra)}; put it under metadata"
    metadata = front.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(part, str) for pair in metadata.items() for part in pair):
        return "metadata must map names to strings; put numbers in quotes"
    for key in front.keys() - {"metadata"}:
        if not isinstance(front[key], str) or not front[key].strip():
            return f"{key} must be text"
    if not NAME.fullmatch(front.get("name", "")) or len(front["name"]) > 64:
        return "name must be 1 to 64 lower-case letters, digits and single hyphens"
    if not 0 < len(front.get("description", "")) <= 1024 or "---" in front["description"]:
        return "description must be 1 to 1,024 characters, without ---"
    return "compatibility is at most 500 characters" if len(front.get("compatibility", "")) > 500 else None


def compose(name: str, description: str, metadata: dict[str, str], body: str) -> Skill:
    front = {"name": name, "description": " ".join(description.split())} | ({"metadata": metadata} if metadata else {})
    return parse(
        f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=2000)}---\n\n{body.strip()}\n"
    )


def difference(name: str, old: str | None, new: str | None) -> str:
    lines = (old or "").splitlines(), (new or "").splitlines()
    return "\n".join(difflib.unified_diff(*lines, f"{name} before", f"{name} after", n=1, lineterm=""))
