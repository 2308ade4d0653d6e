"""A case is a brief with everything needed to do it again somewhere else."""

import hashlib
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from design_tools.clients.book import client_book
from design_tools.clients.rules import Given
from design_tools.document.document import Document
from design_tools.document.node import Asset
from design_tools.document.tree import parts
from design_tools.errors import DesignError
from design_tools.formats.tables import column_key, read_rows
from design_tools.storage.store import Store
from server.examples import INPUTS
from server.journal import Episode, Origin

SUITE = Path(__file__).with_name("suite")


class Remark(msgspec.Struct, frozen=True):
    """What the user said or did after a design."""

    kind: Literal[
        "complaint", "praise", "change request", "changed by hand", "chose it", "chose another", "chose a direction"
    ]
    words: str


class Case(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    brief: str
    origin: Origin = "agent"
    canvas: dict[str, Any] = {}  # create_document's arguments; the solver chooses if there are none
    document: bytes | None = None  # or the document to start from, as JSON
    assets: dict[str, bytes] = {}
    files: dict[str, bytes] = {}  # by path within the workspace
    given: Given | None = None  # the client and the rules that came with a logged brief
    said: list[Remark] = []  # for its grader and its judges, and never for its solver


def quoted_copy(brief: str) -> list[str]:
    found = re.findall(r'"([^"\n]+)"|“([^”\n]+)”|(?<!\w)\'(\S[^\n]*?)\'(?!\w)', brief)
    return ["".join(groups) for groups in found]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def label(subtask: str) -> str:
    words = [re.sub(r"(?<=[^su])s$", "", word) for word in re.findall(r"[a-z0-9]+", subtask.lower())]
    return "-".join(word for word in words if word not in ("a", "an", "the"))[:48].strip("-") or "general"


@lru_cache(4096)
def vocabulary(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


def are_variants(one: str, other: str) -> bool:
    first, second = vocabulary(one), vocabulary(other)
    return len(first & second) > 0.8 * len(first | second)


def brief_case(brief: str, preset: str | None = None, origin: Origin = "agent") -> Case:
    digest = hashlib.sha256(f"{brief} {preset}".encode()).hexdigest()[:10]
    return Case(id=f"{origin}-{digest}", brief=brief, origin=origin, canvas={"preset": preset} if preset else {})


def with_document(store: Store, case: Case, document: Document) -> Case:
    assets = {asset.digest: (store.assets / asset.digest).read_bytes() for asset in set(parts(document, Asset))}
    return msgspec.structs.replace(case, document=msgspec.json.encode(document), assets=assets)


def frozen(store: Store, episode: Episode) -> Case:
    """The episode as it began."""
    files = {path: (store.assets / digest).read_bytes() for path, digest in episode.inputs.items()}
    with client_book(store.home) as book:
        case = Case(
            id=episode.id, brief=episode.brief, origin=episode.origin, files=files, given=book.frozen(episode.id)
        )
    if episode.starter == "create_document":
        canvas = {key: value for key, value in episode.arguments.items() if key not in ("brief", "client")}
        return msgspec.structs.replace(case, canvas=canvas)
    return with_document(store, case, store.load(store.revision(episode.doc, episode.start_revision)))


@cache
def suite() -> list[Case]:
    """The shipped briefs. Only these may name files, which are the inputs of the skills' examples."""
    inputs = {path.name: path.read_bytes() for path in INPUTS.iterdir()}
    return [
        msgspec.structs.replace(
            brief_case(entry["brief"], entry["preset"], "suite"),
            files={name: inputs[name] for name in entry.get("files", [])},
        )
        for entry in suite_entries()
    ]


def suite_entries() -> list[dict[str, Any]]:
    return [entry for path in sorted(SUITE.glob("*.jsonl")) for entry in entries_in(path)]


def read_briefs(path: Path, origin: Origin = "agent") -> list[Case]:
    """A table or JSON Lines with `brief` and perhaps `preset`, or plain text with a brief on each line."""
    try:
        entries = [{"brief": entry} if isinstance(entry, str) else entry for entry in entries_in(path)]
        cases = [brief_case(e["brief"].strip(), e.get("preset") or None, origin) for e in entries if e["brief"].strip()]
    except UnicodeDecodeError:
        raise DesignError(f"{path} is not UTF-8; save it again as UTF-8") from None
    except DesignError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DesignError(f"cannot read {path}: each entry needs a text `brief` ({error})") from None
    if not cases:
        raise DesignError(f"{path} holds no briefs")
    return cases


def entries_in(path: Path) -> list[Any]:
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        rows = [list(map(row.text, range(len(row.cells)))) for row in read_rows(path)]
        headers = [[column_key(cell) for cell in cells] for cells in rows]
        top = next((index for index, keys in enumerate(headers) if "brief" in keys), None)
        if top is None:
            raise DesignError(f"{path} has no column named brief")
        return [{"brief": ""} | dict(zip(headers[top], cells, strict=False)) for cells in rows[top + 1 :]]
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix.lower() not in (".jsonl", ".json"):
        return text.split("\n")
    return json.loads(text) if text.lstrip()[:1] == "[" else [json.loads(x) for x in text.split("\n") if x.strip()]
