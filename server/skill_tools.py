"""The tools that need skills or the journal, and so run in the server."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field

from design_tools.errors import DesignError, unknown
from design_tools.manifest import Entry
from design_tools.registry import tool
from server.journal import Journal, Pick
from server.replies import signature
from skill_store.bank import Bank
from skill_store.errors import SkillError
from skill_store.skill import compose

Limit = Annotated[int, Field(ge=1, le=20)]
Remark = Annotated[str, Field(max_length=4000)]
call_episode: ContextVar[str | None] = ContextVar("call_episode", default=None)


class Host(Protocol):
    """What these tools need of the service that runs them."""

    @property
    def bank(self) -> Bank: ...
    @property
    def journal(self) -> Journal: ...
    def read_bank(self) -> Bank: ...
    def search_tools(self, query: str, limit: int) -> list[Entry]: ...
    def on_success(self, write: Callable[[], object]) -> None: ...


@tool({"query": "remove the background"}, words="search which help arguments")
def find_tools(ctx: Host, query: str, limit: Limit = 5) -> dict[str, Any]:
    """Find tools by what you want done, or by their names, with their arguments. Run them through `batch`."""
    return {
        "tools": [
            {"name": entry["name"], "does": entry["description"], "args": signature(entry), "example": entry["example"]}
            for entry in ctx.search_tools(query, limit)
        ]
    }


@tool({"query": "text over a photo"}, words="how to advice technique, guide, best way, how do I design")
def find_skills(ctx: Host, query: str, limit: Limit = 5) -> dict[str, Any]:
    """Find skills, which are tested ways to do a design task, best first."""
    return {"skills": [{"name": s.name, "description": s.description} for s in ctx.bank.search(query, limit)]}


@tool({"name": "event-poster"}, words="read instructions")
def load_skill(ctx: Host, name: str) -> dict[str, Any]:
    """Read a skill in full, with its prerequisites."""
    if name not in ctx.bank.skills:
        raise unknown("skill", name, ctx.bank.skills)
    skill, *before = delivered = ctx.bank.with_prerequisites(ctx.bank.skills[name])
    if episode := call_episode.get():
        ctx.on_success(lambda: ctx.journal.deliver(episode, delivered))
    return {"name": name, "skill": skill.body} | ({"prerequisites": {s.name: s.body for s in before}} if before else {})


@tool(
    {
        "name": "wine-label",
        "description": "Wine bottle labels.",
        "body": "## Steps\n1. ...",
        "reason": "None covers it",
    },
    words="teach lesson propose",
    kind="edit",
)
def suggest_skill(ctx: Host, name: str, description: str, body: str, reason: Remark = "") -> dict[str, Any]:
    """Propose a new skill, or a new text for one, in Markdown and free of any client's details. It ships only after
    the replay gate or the user's approval."""
    known = ctx.read_bank().skills.get(name)  # hot reload may not have caught up
    try:
        skill = compose(name, description, known.metadata if known else {}, body)
    except SkillError as error:
        raise DesignError(str(error)) from None
    ctx.on_success(lambda: ctx.journal.suggest(call_episode.get(), skill.text, reason, known.text if known else None))
    return {"proposed": name, "next": f"it waits for the gate, or for: designer-rsi skills approve {name}"}


@tool({"verdict": "bad", "comment": "The date is too small"}, words="rate like dislike thumbs", kind="edit")
def give_feedback(
    ctx: Host, doc: str, verdict: Literal["good", "bad"], comment: Remark = "", compared_with: str | None = None
) -> dict[str, Any]:
    """Record what the user said of a design. Skills improve from it. If they chose between two documents, give the
    other as `compared_with`: good means that they chose `doc`."""
    episode = episode_of(ctx, doc)
    if compared_with is None:
        ctx.on_success(lambda: ctx.journal.signal(episode, verdict, comment))
    elif compared_with == doc:
        raise DesignError("compared_with must be another document")
    else:
        other = episode_of(ctx, compared_with)
        pair = Pick(doc, compared_with) if verdict == "good" else Pick(compared_with, doc)
        for one, about in {(episode, other), (other, episode)}:
            ctx.on_success(partial(ctx.journal.signal, one, "pick", comment, about=about, pair=pair))
    # A verdict reaches no later chat by itself.
    return {"recorded": verdict} | ({"next": "if this holds for later work too, call remember"} if comment else {})


def episode_of(ctx: Host, doc: str) -> str:
    if not (episode := ctx.journal.episode_of(doc)):
        raise DesignError(f"no work on a document {doc[:40]!r} is logged")
    return episode
