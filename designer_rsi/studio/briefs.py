"""What was asked of each document, and the user's word on how it turned out."""

from collections import defaultdict
from pathlib import Path
from typing import Literal

from starlette.routing import Route

from design_tools.errors import DesignError
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from server.journal import Episode, Journal

THUMBS: tuple[Literal["good", "bad", "withdrawn"], ...] = ("good", "bad", "withdrawn")
BRIEFS_SEARCHED = 200  # of each document
# An episode belongs to the document that it began on, the one that it ended on, and the copies that still share it.
OWNERS = """
    select doc as owner, id, brief, started from episodes
    union all select final_doc, id, brief, started from episodes where final_doc != doc
    union all select d.doc, id, brief, started from documents d join episodes e on id = episode
        where d.doc not in (e.doc, e.final_doc)
"""


def briefs_by_document(journal: Journal) -> dict[str, list[str]]:
    """Newest first."""
    briefs = defaultdict[str, list[str]](list)
    for doc, brief in journal.db.execute(f"select owner, brief from ({OWNERS}) order by started desc"):
        briefs[doc].append(brief)
    return {doc: own[:BRIEFS_SEARCHED] for doc, own in briefs.items()}


def thumbs(journal: Journal, episode: str) -> list[Json]:
    """Newest first."""
    return [signal for signal in reversed(journal.rows("signals", episode)) if signal["kind"] in THUMBS]


def last_word(signals: list[Json]) -> tuple[str, str]:
    """The user's own last thumb, and its comment."""
    return next(((one["kind"], one["comment"]) for one in signals if one["source"] == "studio"), ("withdrawn", ""))


def feedback(signals: list[Json]) -> list[Json]:
    """A thumb that was taken back is left out, but what was written with it is kept."""
    shown, is_withdrawn = [], False
    for signal in signals:
        is_withdrawn |= signal["kind"] == "withdrawn"
        is_void = is_withdrawn and signal["source"] == "studio"
        if signal["comment"] or not is_void:
            shown.append(signal | {"withdrawn": is_void})
    return shown


def episode_row(journal: Journal, episode: Episode) -> Json:
    own, _ = last_word(signals := thumbs(journal, episode.id))
    return {
        "id": episode.id,
        "brief": episode.brief,
        "started": episode.started,
        "private": episode.private,
        "judged": episode.final_doc,
        "skills": list(episode.delivered),
        "grade": episode.grade,
        "feedback": feedback(signals),
        "own": None if own == "withdrawn" else own,
    }


def current_episode(journal: Journal, doc: str) -> Json | None:
    episodes = journal.with_ids(filter(None, [journal.episode_of(doc)]))
    return episode_row(journal, episodes[0]) if episodes else None


def brief_routes(home: Path) -> list[Route]:
    journal = Journal(home)

    def earlier(asked: Asked) -> Json:
        """The briefs before the current one, newest first."""
        query = f"select id from ({OWNERS}) where owner = ? and id is not ? order by started desc"
        ids = [one for (one,) in journal.db.execute(query, [asked.doc, journal.episode_of(asked.doc)])]
        shown = journal.with_ids(ids[asked.offset : asked.offset + asked.limit])
        return {"total": len(ids), "items": [episode_row(journal, episode) for episode in reversed(shown)]}

    def give_feedback(asked: Asked) -> Json:
        """It names the episode that the user was looking at, since the document may have a newer brief by now.
        Saying the same again, as a second press or a retry does, adds nothing."""
        if not journal.with_ids([asked.episode]):
            raise DesignError("this work is no longer in the log")
        kind, comment = asked.one_of(*THUMBS), asked.comment.strip()
        last_kind, last_comment = last_word(thumbs(journal, asked.episode))
        if kind != last_kind or comment not in ("", last_comment):
            journal.signal(asked.episode, kind, comment, "studio")
        return {"recorded": kind}

    return in_turn(
        ("GET", "documents/{doc}/briefs", earlier),
        ("POST", "episodes/{episode}/feedback", give_feedback),
    )
