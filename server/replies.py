"""The text of a reply."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from design_tools.limits import MAX_REPLY_CHARACTERS
from design_tools.manifest import Entry
from skill_store.bank import Advice

SKILL_CHARACTERS = 14_000
HOW_TO_WORK = Path(__file__).with_name("how_to_work.txt")


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def reply_text(data: dict[str, Any]) -> str:
    """One JSON object within the limit. Tools page their own lists; this is the last resort, and says that it cut."""
    text, items = compact(data), 256
    while len(text) > MAX_REPLY_CHARACTERS and items:
        text, items = compact(shortened(data, items) | {"cut": "too long to show whole; ask for less"}), items // 2
    return text


def shortened(value: Any, items: int, top: bool = True) -> Any:
    if isinstance(value, dict):
        return {
            key: shortened(part, items, False) for key, part in list(value.items())[: None if top else max(8, items)]
        }
    if isinstance(value, list):
        return [shortened(part, items, False) for part in value[: max(4, items)]]
    return value[: 70 * items] if isinstance(value, str) else value


def how_to_work(size: list[float]) -> str:
    """Some clients drop the server's instructions, so the reply that starts a document says enough to design by."""
    from design_tools.text.packaged import FAMILIES  # brings in HarfBuzz, which start-up does not need

    kinds: dict[str, list[str]] = {}
    for name, family in FAMILIES.items():
        kinds.setdefault(family.category, []).append(name)
    fonts = "; ".join(f"{', '.join(names)} ({kind})" for kind, names in kinds.items())
    return (
        HOW_TO_WORK.read_text(encoding="utf-8").strip().format(width=f"{size[0]:g}", height=f"{size[1]:g}", fonts=fonts)
    )


def skills_in_reply(advice: Advice, rest: dict[str, Any]) -> list[dict[str, str]]:
    """In full while they fit beside the `rest` of the reply. Those for every brief have a cap of their own."""
    named = {s: {"name": s.name, "description": s.description.partition(". ")[0]} for s in chain(*advice)}
    always = [skill for skill in advice.delivered if skill.is_for_every_brief]
    taken = len(compact([rest, *named.values(), *(skill.body for skill in always)]))
    room, full = min(SKILL_CHARACTERS, MAX_REPLY_CHARACTERS - taken), {}
    for skill in advice.delivered:
        if skill in always or (room := room - len(compact(skill.body))) > 0:
            full[skill] = {"name": skill.name, "skill": skill.body}
    return list((named | full).values())


def signature(entry: Entry) -> str:
    """A tool's arguments on one line; required ones end in `!`."""
    return fields_of(entry["schema"])


def fields_of(schema: dict[str, Any]) -> str:
    properties, required = schema.get("properties", {}), schema.get("required", [])
    return ", ".join(
        f"{name}{'!' * (name in required)}{shape_of(part)}" for name, part in properties.items() if name != "doc"
    )


def shape_of(schema: dict[str, Any]) -> str:
    default = f"={schema['default']}" if "default" in schema else ""
    if "enum" in schema:
        return f"{default} ({'|'.join(map(str, schema['enum']))})"
    if schema.get("type") == "array":
        return f" [{shape_of(schema['items']).strip()}]"
    return f" {{{fields_of(schema)}}}" if "properties" in schema else default
