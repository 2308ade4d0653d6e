"""What a proposer is shown: the work with its pictures and critiques, and what became of earlier attempts."""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from design_tools.errors import DesignError
from evolution.faults import Void
from evolution.grading.grades import FLAWS, grade_of
from evolution.grading.triage import look_at
from evolution.grading.word import remarks
from evolution.proposing.agenda import Target
from evolution.records import Proposal
from evolution.sidecar import Sidecar
from server import catalogue
from server.journal import Episode
from server.replies import signature
from skill_store.skill import Skill

CALL_CHARACTERS, SUCCESSES_READ, DUELS_READ, REFUSALS_READ = 2_500, 2, 3, 3
TOOLS_SHOWN = {"repair": 14, "craft": 36}
BASIC_TOOLS = ("add_frame", "add_text", "add_rectangle")


@dataclass
class Dossier:
    sidecar: Sidecar
    data: dict[str, Any] = field(default_factory=dict)
    pictures: list[bytes] = field(default_factory=list)
    read: set[str] = field(default_factory=set)  # every episode and case behind any of it

    def picture(self, jpeg: bytes | None) -> int | None:
        """Its number among the pictures, from 1."""
        if not (jpeg and self.sidecar.config.vision):
            return None
        self.pictures.append(jpeg)
        return len(self.pictures)

    async def work(self, episode: Episode) -> dict[str, Any]:
        journal, grade = self.sidecar.journal, grade_of(episode)
        words = journal.words([episode.id])[episode.id]
        self.read |= {episode.id, *(signal["about"] for signal in words if signal["about"])}
        try:
            picture = (await look_at(self.sidecar, episode, episode.final_doc, episode.final_revision)).pictures[0]
        except (Void, DesignError, FileNotFoundError):
            picture = None
        entry = {
            "brief": episode.brief,
            "picture": self.picture(picture),
            "weaknesses": [
                {"kind": w.kind, "seen": w.seen, "remedy": w.remedy} for w in (grade and grade.weaknesses) or ()
            ],
            "user_said": msgspec.to_builtins(remarks(episode, words)),
            "calls": abridged(calls_of(self.sidecar, episode)),
        }
        canvas = {
            key: value for key, value in episode.arguments.items() if key in ("preset", "width", "height", "bleed")
        }
        return {key: value for key, value in entry.items() if value} | {"canvas": canvas}

    def refusal(self, proposal: Proposal, with_duels: bool) -> dict[str, Any]:
        """The duels that it lost come first. A case that is shown here can never test a change again."""
        sidecar, shown = self.sidecar, list[dict[str, Any]]()
        self.read |= set(proposal.read)
        for duel in sorted(sidecar.records.replays.duels(proposal.id) if with_duels else (), key=lambda d: d.margin):
            if len(shown) < DUELS_READ and (case := sidecar.cases.case(duel.item)):
                self.read |= {case.id, *(s["about"] for s in sidecar.journal.words([case.id])[case.id] if s["about"])}
                old, new = (sidecar.records.replays.design(arm, case.id) for arm in (duel.incumbent, duel.candidate))
                pictures = {
                    "old": self.picture(old.picture if old else None),
                    "new": self.picture(new.picture if new else None),
                }
                shown.append(
                    {"brief": case.brief, "pictures": pictures, "result": duel.result, "reasons": duel.reasons}
                )
        added = (line[1:] for line in proposal.diff().splitlines() if line.startswith("+") and line[:3] != "+++")
        return {"added": "\n".join(added), "verdict": proposal.outcome} | ({"duels": shown} if shown else {})


async def dossier_on(sidecar: Sidecar, target: Target, skill: Skill | None, successes: list[Episode]) -> Dossier:
    dossier = Dossier(sidecar, {"subject": target.name.removeprefix("gap:").replace("-", " ")})
    data, episodes = dossier.data, target.for_the_proposer()
    data["skill"] = skill and {"name": skill.name, "description": skill.description, "body": skill.body}
    if target.aim == "craft":
        data["recurring"] = {FLAWS[kind]: count for kind, count in target.noticed.most_common()}
        data["designs"] = [await dossier.work(episode) for episode in episodes]
    else:
        unmet = {item: [s.finding or s.requirement for s in found] for item, found in target.shortfalls.items()}
        data["failures"] = [await dossier.work(episode) | {"unmet": unmet[episode.id]} for episode in episodes]
        data["successes"] = [
            await dossier.work(e) for e in [e for e in successes if target.name in e.delivered][:SUCCESSES_READ]
        ]
    # What a private episode has since taken back is not sent again.
    refused = [p for p in target.refused if not any(e.private for e in sidecar.journal.with_ids(p.read))]
    duelled = next((earlier for earlier in reversed(refused) if earlier.tally.duels), None)
    data["refused"] = [dossier.refusal(earlier, earlier is duelled) for earlier in refused[-REFUSALS_READ:]]
    data["tools"] = tools_for(sidecar, episodes, skill, TOOLS_SHOWN[target.aim])
    data["other_tools"] = target.aim == "craft" and " ".join(
        n for n in catalogue.everything() if n not in data["tools"]
    )
    return dossier


def calls_of(sidecar: Sidecar, episode: Episode) -> str:
    return "\n".join(
        f"{call['tool']} {call['arguments']}" + ("" if call["ok"] else f" -> error {call['result'][:300]}")
        for call in sidecar.journal.rows("calls", episode.id)
        if call["tool"] not in ("preview", "export", "describe_document")
    )


def abridged(text: str) -> str:
    half = CALL_CHARACTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]} ... {text[-half:]}"


def tools_for(sidecar: Sidecar, episodes: list[Episode], skill: Skill | None, most: int) -> dict[str, str]:
    """Those that the work and the skill use, then those that would carry out the critics' remedies."""
    grades, known = list(filter(None, map(grade_of, episodes))), catalogue.everything()
    fixes = [str(shortfall.finding) for grade in grades for shortfall in grade.shortfalls]
    texts = [
        *fixes,
        *(calls_of(sidecar, episode) for episode in episodes),
        skill.text if skill else " ".join(BASIC_TOOLS),
    ]
    used = [name for name in dict.fromkeys(re.findall(r"[a-z]+(?:_[a-z]+)+", " ".join(texts))) if name in known]
    apt = [tool["name"] for grade in grades for w in grade.weaknesses or () for tool in catalogue.search(w.remedy, 1)]
    return {
        name: f"{known[name]['description']} ({signature(known[name])})"
        for name in list(dict.fromkeys(used + apt))[:most]
    }
