"""The three views of `evolve status`, each as data and as lines."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from design_tools.storage.store import Store
from evolution import account
from evolution.account import Json
from evolution.config import SET_A_MODEL, load_config
from evolution.gate.casebook import Casebook
from evolution.records import Records
from evolution.status import describe_cost, describe_round, outlook_lines, proposal_summary, status
from server.journal import Journal

EPISODES_SHOWN, ROUNDS_SHOWN, PROPOSALS_SHOWN, DUELS_SHOWN = 50, 10, 15, 3
SAID = {"good": "thumbs up", "bad": "thumbs down", "withdrawn": "thumb taken back", "next brief": "change request"}


def one_line(text: str, most: int = 400) -> str:
    """Users' text cannot move the terminal's cursor."""
    plain = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return plain if len(plain) <= most else f"{plain[:most]}…"


def casebook(home: Path) -> Casebook:
    return Casebook(Journal(home), Records(home), Store(home))


def overview(home: Path) -> tuple[Json, list[str]]:
    found, cases = status(home), casebook(home)
    lines = [
        "{episodes} episodes: {passed} of {graded} passed, {ungraded} to grade, {private} private".format(**found),
        f"{found['skills']} skills, {found['suggestions']} suggestions; today {describe_cost(found['today'])}; "
        f"in all {describe_cost(found['spent'])}",
        *(f"round {past['round']}: {describe_round(past)}" for past in found["rounds"][-ROUNDS_SHOWN:]),
        *(line for proposal in found["proposals"][-PROPOSALS_SHOWN:] for line in proposal_lines(proposal)),
    ]
    if duelled := [proposal["proposal"] for proposal in found["proposals"] if proposal["duels"]]:
        lines.append(
            f"the first duels of proposal {duelled[-1]} (all of them: evolve status --proposal {duelled[-1]}):"
        )
        for duel in cases.records.replays.duels(duelled[-1])[:DUELS_SHOWN]:
            lines += duel_lines(account.duel_account(cases, duel))[:2]
    lines += outlook_lines(found)
    lines += [one_line("engine fault in {episode}: {unmet}".format(**fault)) for fault in found["engine_faults"]]
    lines += [f"skills/{name}/SKILL.md is broken: {problem}" for name, problem in found["broken_skills"].items()]
    lines += [
        f"{name} is past the cap on skills for every brief, so it is only named" for name in found["past_the_cap"]
    ]
    if not (
        os.environ.get("ANTHROPIC_API_KEY")
        or os.environ.get("ANTHROPIC_BASE_URL")
        or found["spent"]["jobs"]
        or load_config(home).agent
    ):
        lines.append(f"For learning, {SET_A_MODEL}.")
    return found, lines


def proposal_lines(proposal: Json) -> list[str]:
    head = "proposal {proposal} ({kind} {target}) {status}: {verdict}".format(**proposal)
    noticed = "; ".join(f"{one['weakness']} ({one['designs']} designs)" for one in proposal["noticed"])
    tried = one_line(proposal["cause"].partition(": ")[2])
    return [
        f"{one_line(head, 800)} [{describe_cost(proposal)}]",
        *[f"  noticed: {noticed}"] * bool(noticed),
        *[f"  tried: {tried}"] * bool(tried),
    ]


def duel_lines(duel: Json) -> list[str]:
    return [
        f"  {duel['result']}: {one_line(duel['brief'], 90)}",
        *(f"    {one_line(why, 800)}" for why in duel["reasons"]),
    ]


def episode_lines(episode: Json) -> list[str]:
    when = f"{datetime.fromtimestamp(episode['started']):%Y-%m-%d %H:%M}"
    return [
        f"{episode['episode']}  {episode['doc']}  {when}  {episode['result']:14} {episode['brief'][:60]!r}",
        *(f"    unmet: {one_line(requirement)}" for requirement in episode["unmet"]),
        *(f"    {weakness['kind']}: {one_line(weakness['seen'])}" for weakness in episode["weaknesses"]),
        *(f"    {SAID.get(s['kind'], s['kind'])}: {one_line(s['comment'])}".rstrip(": ") for s in episode["feedback"]),
    ]


def episodes(home: Path) -> tuple[list[Json], list[str]]:
    found = [account.episode_account(journal, e) for journal in [Journal(home)] for e in journal.latest(EPISODES_SHOWN)]
    return found, [line for episode in found for line in episode_lines(episode)]


def one_proposal(home: Path, number: int, folder: Path | None) -> tuple[Json, list[str]]:
    cases = casebook(home)
    proposal, replays = cases.records.proposal(number), cases.records.replays
    found: dict[str, Any] = proposal_summary(proposal) | {
        "prompted_by": account.prompted_by(cases.journal, proposal),
        "pairs": [account.duel_account(cases, duel) for duel in replays.duels(number)],
    }
    lines = [*proposal_lines(found), *(line for episode in found["prompted_by"] for line in episode_lines(episode))]
    lines += [line for duel in found["pairs"] for line in duel_lines(duel)]
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        items = [duel["case"] for duel in found["pairs"]] or [pair.item for pair in replays.pairs(number)]
        for index, item in enumerate(items, 1):
            for side, picture in zip(("old", "new"), account.pair_pictures(cases, number, item), strict=True):
                if picture:
                    (folder / f"proposal-{number}-{index:02}-{side}.jpg").write_bytes(picture)
        lines.append(f"{len(items)} pairs are in {folder.absolute()}")
    return found, lines
