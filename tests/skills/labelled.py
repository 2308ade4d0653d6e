"""Requests with the names that would be right for each. A model wrote and labelled them."""

import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from evolution.rollouts.cases import suite_entries
from server import catalogue
from skill_store.bank import Bank
from skill_store.store import SEEDS, read_skill


class Labelled(NamedTuple):
    text: str
    right: set[str]  # empty for a request that has nothing to do with design

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.text.encode()) % 2 == 1


def requests(name: str) -> list[Labelled]:
    lines = (Path(__file__).with_name("requests") / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [Labelled(text, set(right.split()) - {"-"}) for right, text in (line.split("\t") for line in lines)]


def suite_briefs() -> list[Labelled]:
    return [Labelled(entry["brief"], {entry["subject"]}) for entry in suite_entries()]


def seed_bank() -> Bank:
    """Those that a brief has to find."""
    return Bank(skill for skill in map(read_skill, SEEDS.glob("*/SKILL.md")) if not skill.is_for_every_brief)


def skills_found(bank: Bank, count: int = 3) -> Callable[[str], set[str]]:
    return lambda text: {skill.name for skill in bank.search(text, count)}


def tools_found(count: int = 3) -> Callable[[str], set[str]]:
    return lambda text: {entry["name"] for entry in catalogue.search(text, count)}


def share_found(find: Callable[[str], set[str]], labelled: Iterable[Labelled]) -> float:
    hits = [bool(find(text) & right) for text, right in labelled if right]
    return sum(hits) / len(hits)
