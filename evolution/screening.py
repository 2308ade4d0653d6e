"""The lint that a proposal passes before any replay is paid for."""

import re

from pydantic import BaseModel

from design_tools.document.layers import Text
from design_tools.document.tree import every_layer
from evolution.privacy import leaks
from evolution.records import Proposal
from evolution.sidecar import Sidecar
from server.examples import example_problems, text_problems
from server.journal import Episode
from skill_store.bank import Bank


class Review(BaseModel):
    only_design_craft: bool


def logged_text(sidecar: Sidecar, episodes: list[Episode]) -> list[str]:
    """For each episode, all that its user wrote or brought: brief, comments, file names, and the documents' words."""
    texts = []
    for episode in episodes:
        said = [episode.brief, *episode.inputs, str(episode.arguments.get("path", ""))]
        said += [signal["comment"] for signal in sidecar.journal.rows("signals", episode.id)]
        for doc, number in ((episode.doc, episode.start_revision), (episode.final_doc, episode.final_revision)):
            for found in every_layer(sidecar.documents.load(sidecar.documents.revision(doc, number))):
                said += [found.layer.name, found.layer.alt] * (episode.starter == "open_document")
                said += [f'"{found.layer.text}"'] if isinstance(found.layer, Text) else []
        texts.append(". ".join(filter(None, said)))
    return texts


async def screen(
    sidecar: Sidecar, proposal: Proposal, bank: Bank, logged: list[str], refused: list[Proposal]
) -> list[str]:
    """Each problem as `kind: details`."""
    old = "\n".join(filter(None, proposal.seen.values()))
    tried = [*proposal.seen.values(), *(text for earlier in refused for text in earlier.changes.values())]
    problems = []
    for skill in filter(None, proposal.skills.values()):
        if skill.text.split() in [text.split() for text in tried if text]:
            return ["the same as the current skill or a refused one: change what it tells the designer to do"]
        # A person's own skill need not meet the standard, so an edit answers only for what it makes worse.
        inherited = text_problems(bank.skills[skill.name]) if proposal.kind in ("edit", "describe") else []
        problems += leaks(f"{skill.text}\n{proposal.cause}", old, logged)
        problems += [
            f"format: {p}"
            for p in text_problems(skill)
            if without_numbers(p) not in map(without_numbers, inherited)
            or ("tokens" in p and len(skill.text) > len(old))
        ]
        is_new_example = skill.name not in bank.skills or skill.sections.get("Example") != bank.skills[
            skill.name
        ].sections.get("Example")
        if not problems and is_new_example:
            problems += [f"the example does not run clean: {p}" for p in await example_problems(skill, sidecar.workers)]
    if not problems and sidecar.config.grader == "model":
        # This reader has seen none of the logged text, so it has had no orders from it.
        owner, data = f"proposal/{proposal.id}/draft", {"change": proposal.diff()}
        if not (await sidecar.model.ask(sidecar.config.grader_model, "review", data, Review, owner)).only_design_craft:
            problems.append("gives an instruction that is not design craft: a second reader found one")
    return problems


def without_numbers(problem: str) -> str:
    return re.sub(r"\d+", "", problem)
