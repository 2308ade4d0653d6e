"""Proposals and rounds, and what a person can do to them."""

from pathlib import Path

import msgspec
from cachetools import TTLCache
from starlette.responses import Response
from starlette.routing import Route

from design_tools.errors import DesignError
from designer_rsi.studio.endpoints import Asked, Json, in_turn, picture_response
from evolution import control
from evolution.cases import Case, suite
from evolution.records import Proposal, Records
from server.journal import Journal
from skill_store.skill import difference
from skill_store.store import SkillStore

FILTERS = {
    "": "true",
    "undecided": control.UNDECIDED,
    "shipped": "status = 'shipped'",
    "refused": "status in ('refused', 'rolled back')",
}
TOUCHES = "(?1 = '' or target = ?1 or ?1 in (select key from json_each(cast(body as text), '$.changes')))"
Arm = tuple[bool, bytes | None]  # whether it passed, and its picture


def changed_lines(name: str, old: str | None, new: str | None) -> Json:
    return {"name": name, "lines": difference(name, old, new).split("\n")[2:]}


def proposal_row(proposal: Proposal) -> Json:
    keys = ("id", "round", "kind", "target", "cause", "status", "created")
    return {key: getattr(proposal, key) for key in keys} | proposal.evidence() | {"skills": list(proposal.changes)}


class Learning:
    def __init__(self, home: Path) -> None:
        self.skills, self.records, self.journal = SkillStore(home), Records(home), Journal(home)
        # A verdict's pictures are asked for together, just after its pairs.
        self.recent_pairs: TTLCache[int, dict[str, dict[str, Arm]]] = TTLCache(2, ttl=2)

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "undecided", self.undecided),
            ("GET", "proposals", self.proposals),
            ("GET", "proposals/{proposal}", self.proposal),
            ("GET", "proposals/{proposal}/picture", self.picture),
            ("POST", "proposals/{proposal}/decision", self.decide),
            ("GET", "rounds", self.rounds),
        )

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
