"""Proposals and rounds, and what a person can do to them."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from designer_rsi.studio.endpoints import Asked, Json, in_turn, picture_response
from evolution import account, control, status
from evolution.gate.casebook import Casebook
from evolution.records import Proposal, Records
from evolution.records.proposal import TURNED_DOWN, UNDECIDED, Status
from server.journal import Journal
from skill_store.skill import difference
from skill_store.store import SkillStore

FILTERS: dict[str, tuple[Status, ...]] = {
    "": (),
    "undecided": UNDECIDED,
    "shipped": ("shipped",),
    "refused": TURNED_DOWN,
}
CHANGES = {
    (True, False): "broken",
    (False, True): "repaired",
    (False, False): "still fails",
    (True, True): "still passes",
}


def changed_lines(name: str, old: str | None, new: str | None) -> Json:
    return {"name": name, "lines": difference(name, old, new).split("\n")[2:]}


def proposal_row(proposal: Proposal) -> Json:
    about = {"id": proposal.id, "round": proposal.round, "created": proposal.created, "skills": list(proposal.changes)}
    return status.proposal_summary(proposal) | about


class Learning:
    def __init__(self, home: Path) -> None:
        self.skills, self.records, self.journal = SkillStore(home), Records(home), Journal(home)
        self.cases = Casebook(self.journal, self.records, Store(home))

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "undecided", self.undecided),
            ("GET", "proposals", self.proposals),
            ("GET", "proposals/{proposal}", self.proposal),
            ("GET", "proposals/{proposal}/picture", self.picture),
            ("POST", "proposals/{proposal}/decision", self.decide),
            ("GET", "rounds", self.rounds),
            ("GET", "outlook", lambda _: status.outlook(self.journal, self.skills, self.records)),
        )

    def undecided(self, asked: Asked) -> Json:
        control.take_in(self.journal, self.skills, self.records)
        return {"total": len(self.records.proposal_ids(*UNDECIDED))}

    def proposals(self, asked: Asked) -> Json:
        control.take_in(self.journal, self.skills, self.records)
        found = self.records.proposal_ids(*FILTERS[asked.one_of(*FILTERS)], skill=asked.name)
        return asked.window(found, lambda number: proposal_row(self.records.proposal(number)))

    def pairs(self, proposal: Proposal) -> list[Json]:
        """Duels in the order that they were judged. Replays come broken first, then repaired, then unchanged."""
        replays = self.records.replays
        if duels := replays.duels(proposal.id):
            return [account.duel_account(self.cases, duel) for duel in duels]
        pairs = [(pair.item, pair.passed_before, pair.passed_after) for pair in replays.pairs(proposal.id)]
        return [
            {"case": item, "brief": self.cases.brief(item), "result": CHANGES[was, now], "reasons": []}
            | {"old_sound": was, "new_sound": now}
            for item, was, now in sorted(pairs, key=lambda pair: list(CHANGES).index(pair[1:]))
        ]

    def proposal(self, asked: Asked) -> Json:
        pairs = self.pairs(proposal := self.records.proposal(asked.proposal))
        results = [pair["result"] for pair in pairs]
        counts = {result: results.count(result) for result in ("won", "lost", "split", "broken", "repaired")}
        tried, passed = self.records.replays.first_tries(proposal.id)

        def row(pair: Json) -> Json:
            old, new = account.pair_pictures(self.cases, proposal.id, pair["case"])
            before, after = (
                {"passed": pair["old_sound"], "pictured": bool(old)},
                {"passed": pair["new_sound"], "pictured": bool(new)},
            )
            return pair | {"before": before, "after": after}

        return proposal_row(proposal) | {
            "diffs": [changed_lines(name, proposal.seen.get(name), text) for name, text in proposal.changes.items()],
            "known": [name for name in proposal.changes if self.skills.history(name)],
            "pinned": sorted(self.skills.pins() & proposal.changes.keys()),
            "prompted_by": account.prompted_by(self.journal, proposal),
            "pairs": asked.window(pairs, row),
            "counts": counts | {"tried": tried, "passed": passed},
        }

    def picture(self, asked: Asked) -> Response:
        old, new = account.pair_pictures(self.cases, asked.proposal, asked.case)
        if not (picture := old if asked.one_of("before", "after") == "before" else new):
            raise DesignError("that rollout left no picture")
        return picture_response(picture, "no-store")

    def decide(self, asked: Asked) -> Json:
        accept = asked.one_of("approve", "reject") == "approve"
        return proposal_row(control.approve(self.skills, self.records, str(asked.proposal), accept))

    def rounds(self, asked: Asked) -> Json:
        rounds = [
            summary | {"number": summary["round"]} for summary in status.round_summaries(self.journal, self.records)
        ]
        return {
            "rounds": [one for one in rounds if one["finished"]],
            "unfinished": next((one["number"] for one in rounds if not one["finished"]), None),
            "episodes": sum(counts["episodes"] for counts in self.journal.census().values()),
            "spent": self.records.ledger.spent()._asdict(),
        }
