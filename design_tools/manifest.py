"""Every tool's schema, derived ahead of time so that listing tools needs neither Skia nor pydantic.

`python -m design_tools.manifest` writes it again; a test fails when it is stale.
"""

import importlib
import inspect
import json
import pkgutil
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from design_tools.errors import unknown

if TYPE_CHECKING:
    from design_tools.registry import Tool

MANIFEST = Path(__file__).with_name("manifest.jsonl")


class Entry(TypedDict):
    name: str
    module: str
    kind: str
    description: str
    words: str
    example: dict[str, Any]
    schema: dict[str, Any]


def entry_of(tool: "Tool") -> Entry:
    return Entry(
        name=tool.name,
        module=tool.function.__module__,
        kind=tool.kind,
        description=" ".join((inspect.getdoc(tool.function) or "").split()),
        words=tool.words,
        example=tool.example,
        schema=tool.schema,
    )


@cache
def entries() -> dict[str, Entry]:
    return {entry["name"]: entry for entry in map(json.loads, MANIFEST.read_bytes().splitlines())}


def engine_tools() -> dict[str, "Tool"]:
    """Imports every family."""
    from design_tools import registry, tools
    from design_tools.skia_libraries import supply_missing

    supply_missing()
    for module in pkgutil.walk_packages(tools.__path__, "design_tools.tools."):
        importlib.import_module(module.name)
    return {name: tool for name, tool in registry.TOOLS.items() if tool.function.__module__.startswith(tools.__name__)}


def load_tool(name: str) -> "Tool":
    """Imports only the module that has the tool."""
    from design_tools.registry import TOOLS
    from design_tools.skia_libraries import supply_missing

    if name not in TOOLS and name in entries():
        supply_missing()
        importlib.import_module(entries()[name]["module"])
    if name not in TOOLS and name not in engine_tools():
        raise unknown("tool", name, TOOLS)
    return TOOLS[name]


def listing_order(tool: "Tool") -> tuple[str, int]:
    return tool.function.__module__.rpartition(".")[2], tool.function.__code__.co_firstlineno


def derived() -> str:
    tools = sorted(engine_tools().values(), key=listing_order)
    return "".join(json.dumps(entry_of(tool), separators=(",", ":"), ensure_ascii=False) + "\n" for tool in tools)


if __name__ == "__main__":
    MANIFEST.write_bytes(derived().encode())
