"""Skills, proposals and rounds, and what a person can do to them."""

import json
import time
from pathlib import Path

import msgspec
from cachetools import TTLCache
from starlette.responses import Response
from starlette.routing import Route

from design_tools.errors import DesignError, unknown
from designer_rsi.studio.endpoints import Asked, Json, in_turn, picture_response
from evolution import control
from evolution.records import Proposal, Records
from evolution.rollouts.cases import Case, suite
from server.journal import Journal
from skill_store.skill import difference, parse
from skill_store.store import SkillStore, Version

FILTERS = {
    "": "true",
    "undecided": control.UNDECIDED,
    "shipped": "status = 'shipped'",
    "refused": "status in ('refused', 'rolled back')",
}
TOUCHES = "(?1 = '' or target = ?1 or ?1 in (select key from json_each(cast(body as text), '$.changes')))"
REREAD_SECONDS = 3
Arm = tuple[bool, bytes | None]  # whether it passed, and its picture


def changed_lines(name: str, old: str | None, new: str | None) -> Json:
    return {"name": name, "lines": difference(name, old, new).split("\n")[2:]}


def proposal_row(proposal: Proposal) -> Json:
    keys = ("id", "round", "kind", "target", "cause", "status", "created")
    return {key: getattr(proposal, key) for key in keys} | proposal.evidence() | {"skills": list(proposal.changes)}


def version_row(version: Version) -> Json:
    about = {key: getattr(version, key) for key in ("number", "author", "cause", "created")}
    return about | {"retired": version.text is None, "proposal": json.loads(version.evidence).get("proposal")}


class Learning:
    def __init__(self, home: Path) -> None:
        self.skills, self.records, self.journal = SkillStore(home), Records(home), Journal(home)
        self.reread_at = 0.0
        # A verdict's pictures are asked for together, just after its pairs.
        self.recent_pairs: TTLCache[int, dict[str, dict[str, Arm]]] = TTLCache(2, ttl=2)

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "skills", self.listed),
            ("GET", "skills/{name}", self.skill),
            ("POST", "skills/{name}/pin", self.pin),
            ("POST", "skills/{name}/rollback", self.roll_back),
            ("GET", "undecided", self.undecided),
            ("GET", "proposals", self.proposals),
            ("GET", "proposals/{proposal}", self.proposal),
            ("GET", "proposals/{proposal}/picture", self.picture),
            ("POST", "proposals/{proposal}/decision", self.decide),
            ("GET", "rounds", self.rounds),
        )

    def take_in_edits(self) -> None:
        """Those made by hand. It reads every file, which is too slow for each key of a search."""
        if time.monotonic() >= self.reread_at:
            with self.skills.editing():
                self.reread_at = time.monotonic() + REREAD_SECONDS

    def listed(self, asked: Asked) -> Json:
        """Those in service first."""
        self.take_in_edits()
        heads, pins = self.skills.heads(), self.skills.pins()
        bank = {name: parse(head.text) for name, head in heads.items() if head.text}
        described = {name: bank[name].description if name in bank else "" for name in (*heads, *self.skills.broken)}
        names = sorted(
            (name for name, description in described.items() if asked.search in f"{name}\n{description}".casefold()),
            key=lambda name: (name not in bank and name not in self.skills.broken, name),
        )

        def row(name: str) -> Json:
            state = {"pinned": name in pins, "broken": self.skills.broken.get(name)}
            head = version_row(heads[name]) if name in heads else None
            return {"name": name, "description": described[name], "head": head} | state

        return asked.window(names, row)

    def history(self, name: str) -> list[Version]:
        if not (history := self.skills.history(name)):
            raise DesignError(self.skills.broken.get(name) or unknown("skill", name, self.skills.heads()))
        return history

    def skill(self, asked: Asked) -> Json:
        self.take_in_edits()
        history = self.history(asked.name)
        numbers = [version.number for version in history]
        if (number := asked.version or numbers[-1]) not in numbers:
            raise DesignError(f"{asked.name} has no version {number}; its last is {numbers[-1]}")
        at = numbers.index(number)
        shown, before = history[at], history[at - 1] if at else None
        skill = parse(shown.text) if shown.text else None
        return {
            "name": asked.name,
            "description": skill and skill.description,
            "body": skill and skill.body,
            "pinned": asked.name in self.skills.pins(),
            "broken": self.skills.broken.get(asked.name),
            "head": version_row(history[-1]),
            "previous": numbers[-2] if numbers[1:] else 0 if history[0].author == "sidecar" else None,
            "shown": version_row(shown),
            "before": before and before.number,
            "diff": changed_lines(asked.name, before.text if before else None, shown.text),
            "versions": asked.window(history[::-1], version_row),
        }

    def pin(self, asked: Asked) -> Json:
        self.history(asked.name)
        self.skills.pin(asked.name, pinned := asked.one_of("on", "off") == "on")
        return {"pinned": pinned}

    def roll_back(self, asked: Asked) -> Json:
        return {"version": control.rollback(self.skills, asked.name, asked.version)}

    def undecided(self, asked: Asked) -> Json:
        control.suggestions(self.journal, self.skills, self.records)
        (total,) = self.records.db.execute(f"select count(*) from proposals where {control.UNDECIDED}").fetchone()
        return {"total": total}

    def proposals(self, asked: Asked) -> Json:
        """Those that wait for a decision first, then the newest."""
        control.suggestions(self.journal, self.skills, self.records)
        where = f"status != 'erased' and {FILTERS[asked.one_of(*FILTERS)]} and {TOUCHES}"
        query = f"select id from proposals where {where} order by {control.UNDECIDED} desc, id desc"
        found = self.records.db.execute(query, [asked.name]).fetchall()
        return asked.window(found, lambda row: proposal_row(self.records.proposal(row[0])))

    def pairs(self, proposal: int) -> dict[str, dict[str, Arm]]:
        if (pairs := self.recent_pairs.get(proposal)) is None:
            pairs = self.recent_pairs[proposal] = {
                case: {"before": (was, old), "after": (now, new)}
                for case, was, old, now, new in self.records.pairs(proposal)
            }
        return pairs

    def brief(self, case: str) -> str:
        query = "select body from generated where id = ?"
        written = [msgspec.json.decode(body, type=Case) for (body,) in self.records.db.execute(query, [case])]
        sources = self.journal.with_ids([case]) or written or [one for one in suite() if one.id == case]
        return sources[0].brief if sources else ""

    def proposal(self, asked: Asked) -> Json:
        """Its pairs come broken first, then repaired, then unchanged."""
        proposal = self.records.proposal(asked.proposal)
        self.recent_pairs.pop(proposal.id, None)
        pairs, order = self.pairs(proposal.id), [(True, False), (False, True), (False, False), (True, True)]
        results = {case: (arms["before"][0], arms["after"][0]) for case, arms in pairs.items()}

        def row(case: str) -> Json:
            arms = {arm: {"passed": passed, "pictured": bool(seen)} for arm, (passed, seen) in pairs[case].items()}
            return {"case": case, "brief": self.brief(case)} | arms

        broken, repaired = map(list(results.values()).count, order[:2])
        query = (
            "select count(distinct item), count(distinct iif(passed, item, null)) from rollouts "
            "where proposal = ? and arm = 'candidate' and attempt = 0 and passed is not null"
        )
        tried, passed = self.records.db.execute(query, [proposal.id]).fetchone()
        return proposal_row(proposal) | {
            "diffs": [changed_lines(name, proposal.seen.get(name), text) for name, text in proposal.changes.items()],
            "known": [name for name in proposal.changes if self.skills.history(name)],
            "pairs": asked.window(sorted(pairs, key=lambda case: order.index(results[case])), row),
            "counts": {"broken": broken, "repaired": repaired, "tried": tried, "passed": passed},
        }

    def picture(self, asked: Asked) -> Response:
        arm = self.pairs(asked.proposal).get(asked.case, {}).get(asked.one_of("before", "after"))
        if not (arm and arm[1]):
            raise DesignError("that rollout left no picture")
        return picture_response(arm[1], "no-store")

    def decide(self, asked: Asked) -> Json:
        accept = asked.one_of("approve", "reject") == "approve"
        return proposal_row(control.approve(self.skills, self.records, str(asked.proposal), accept))

    def rounds(self, asked: Asked) -> Json:
        rounds = self.records.rounds()
        return {
            "rounds": [{"number": one.number, "ended": one.ended} | one.summary for one in rounds if one.ended],
            "unfinished": next((one.number for one in rounds if not one.ended), None),
            "episodes": self.journal.db.execute("select count(*) from episodes").fetchone()[0],
        }
