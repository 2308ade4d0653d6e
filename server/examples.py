"""Holding a skill to the standard of seeds and proposals, which needs the tool list and an engine."""

import json
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from design_tools.errors import DesignError
from design_tools.outcome import Outcome
from server import catalogue
from server.settings import Settings
from server.workers import Workers
from skill_store.lint import lint
from skill_store.skill import Skill

INPUTS = Path(__file__).with_name("example_inputs")  # the files that an example may name


@cache
def argument_names() -> frozenset[str]:
    schemas = json.dumps([entry["schema"] for entry in catalogue.everything().values()])
    return frozenset(re.findall(r'"(\w+)"', schemas))


def text_problems(skill: Skill) -> list[str]:
    return lint(skill, catalogue.everything(), argument_names())


async def run_example(skill: Skill, workers: Workers, folder: Path) -> Outcome:
    """The example's findings, with a picture of it."""
    settings, example = Settings(folder / "home", (folder / "work",)), skill.example()
    shutil.copytree(INPUTS, settings.workspaces[0], dirs_exist_ok=True, copy_function=shutil.copyfile)
    doc = (await workers.call(settings, "create_document", {"brief": skill.name} | example["document"])).data["doc"]
    doc = (await workers.call(settings, "batch", {"doc": doc, "calls": example["calls"]})).data.get("doc", doc)
    look: dict[str, Any] = {"doc": doc, "calls": [{"tool": "check_design"}], "preview": True}
    outcome = await workers.call(settings, "batch", look)
    return Outcome(outcome.data["results"]["0 check_design"], outcome.pictures)


async def example_problems(skill: Skill, workers: Workers) -> list[str]:
    if skill.is_for_every_brief:
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            findings = (await run_example(skill, workers, Path(folder))).data["findings"]
        except DesignError as error:
            return str(error).splitlines()[:6]
    return [f"{f['rule']} in {f.get('layer')!r}, {f.get('message')}" for f in findings if f["severity"] == "error"]
