"""Widening writes a new skill; deepening revises, merges or retires an old one."""

from typing import Any

from evolution.models.model import Question, ask, prompt
from evolution.proposing.agenda import Target
from evolution.proposing.dossier import dossier_on
from evolution.proposing.drafts import Description, Draft, Example, Guide, SectionEdit, WholeSkill, drafted
from evolution.proposing.screening import screen
from evolution.records import Proposal
from evolution.records.proposal import Kind
from evolution.rollouts.cases import words_of
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.bank import EVERY_BRIEF, Bank
from skill_store.errors import SkillError
from skill_store.lint import MAX_TOKENS
from skill_store.skill import Skill

DRAFTS = 3
FORMS: dict[Kind, type[Draft]] = {"edit": SectionEdit, "describe": Description}


async def propose(sidecar: Sidecar, target: Target, successes: list[Episode], number: int) -> Proposal:
    """A proposal that has passed the lint and is open for the gate, or one that the lint has refused."""
    bank, kind, owner = sidecar.bank(), target.kind, f"proposal/{number}/draft"
    skill = bank.skills.get(target.name)
    absorbed = nearest(sidecar, bank, skill) if skill and kind == "merge" else None
    kind = "retire" if kind == "merge" and not absorbed else kind
    seen: dict[str, str | None] = {old.name: old.text for old in (skill, absorbed) if old}
    proposal = Proposal(
        id=number, kind=kind, aim=target.aim, target=target.name, changes=dict.fromkeys(seen), seen=seen, cause=kind
    )
    dossier = await dossier_on(sidecar, target, skill, successes)
    proposal.read, proposal.noticed = sorted(dossier.read), dict[str, int](target.noticed.most_common())
    if kind == "retire":
        proposal.cause = f"retire: {len(target.episodes)} failures, and {len(target.refused)} revisions were refused"
        return proposal

    is_guide = target.name == EVERY_BRIEF
    form, forms = (
        (Guide, ["guide"])
        if is_guide
        else (FORMS[kind], [kind])
        if kind in FORMS
        else (WholeSkill, ["write", "example"])
    )
    task = prompt(__file__, target.aim, "privacy", *forms)
    cap = {"character_cap": bank.room_for(EVERY_BRIEF)} if is_guide else {"token_cap": MAX_TOKENS}
    data: dict[str, Any] = dossier.data | cap | {"merge_with": absorbed and absorbed.text}
    for _ in range(DRAFTS):
        asked = {key: value for key, value in data.items() if value}
        draft: Draft = await ask(sidecar.model, Question("proposer", task, asked, form, dossier.pictures), owner)
        if isinstance(draft, WholeSkill):
            draft = await completed(sidecar, draft, skill, data["subject"], owner)
        try:
            new = drafted(draft, skill, bank)
            proposal.changes, proposal.seen = dict.fromkeys(seen) | {new.name: new.text}, {new.name: None} | seen
            proposal.cause = f"{kind}: {' '.join(draft.why.split())[:300]}"
            problems = await screen(sidecar, proposal, bank, target.refused)
            after = proposal.applied_to(bank)
            is_found = any(new in after.advise(episode.brief).delivered for episode in target.for_the_proposer())
            if kind in ("widen", "describe") and not is_found:
                problems.append(f"search would not find it: start its description with '{data['subject']}'")
        except SkillError as error:
            problems = [str(error)]
        if not problems:
            return proposal
        data |= {"your_last_draft": draft.model_dump(), "why_it_was_not_used": problems}
    # A draft that failed the lint may hold a user's text, so none of it is kept.
    proposal.changes, proposal.seen, proposal.cause = {}, {}, kind
    proposal.decide("refused", "lint: " + "; ".join(dict.fromkeys(problem.partition(":")[0] for problem in problems)))
    return proposal


def nearest(sidecar: Sidecar, bank: Bank, skill: Skill) -> Skill | None:
    closed = {skill.name, *sidecar.skills.pins()}
    return next((s for s in bank.search(skill.description) if s.name not in closed and not s.is_for_every_brief), None)


async def completed(sidecar: Sidecar, draft: WholeSkill, skill: Skill | None, subject: str, owner: str) -> WholeSkill:
    """Supplies what a draft leaves out: a new skill's subject, for search to find, and an example that can run."""
    if not skill and not set(words_of(subject)) <= set(words_of(draft.description)):
        draft = draft.model_copy(update={"description": f"{subject.capitalize()}. {draft.description}"})
    if '"calls"' in draft.example:
        return draft
    if not (example := skill and skill.sections.get("Example")):
        about = {"description": draft.description, "steps": draft.steps}
        question = Question("proposer", prompt(__file__, "example"), about, Example)
        example = (await ask(sidecar.model, question, owner)).example_json
    return draft.model_copy(update={"example": example})
