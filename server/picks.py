"""Picks among directions in the journal: one signal for each direction that was passed over."""

import json
from typing import Any, Literal

from design_tools.outcome import Outcome
from design_tools.storage.database import transaction
from server.journal import Journal, Pick

AMONG = "kind = 'pick' and json_extract(pair, '$[1]') = ?1 and json_extract(pair, '$[2]')"


def makers(journal: Journal, doc: str, revision: int) -> list[str]:
    """The episodes that led to a revision, oldest first. One that only came to report the pick is not among them."""
    query = "select id from episodes where doc = ? and start_revision < ? order by started"
    own = [episode for (episode,) in journal.db.execute(query, [doc, revision])]
    return own or list(filter(None, [journal.episode_of(doc)]))


def log_choices(journal: Journal, outcome: Outcome, source: Literal["client", "studio"]) -> None:
    """A change of mind about the same designs replaces the earlier pick."""
    for choice in outcome.choices:
        revision = outcome.heads[choice.among].revision
        if not (episodes := makers(journal, choice.among, revision)):
            continue
        current = journal.episode_of(choice.among)
        with transaction(journal.db):
            journal.db.execute("insert or ignore into documents values (?, ?)", [choice.carried, current])
            journal.db.execute(f"delete from signals where {AMONG} = ?2", [choice.among, revision])
            for other in choice.others:
                pair = Pick(choice.carried, choice.among, revision, choice.label, choice.page, other)
                journal.signal(episodes[-1], "pick", choice.comment, source, current, pair)


def latest_pick(journal: Journal, doc: str) -> dict[str, Any] | None:
    query = f"select pair, comment, at from signals where {AMONG} order by rowid desc limit 1"
    if not (row := journal.db.execute(query, [doc]).fetchone()):
        return None
    pick = Pick(*json.loads(row[0]))
    return {"page": pick.page, "label": pick.label, "doc": pick.chosen, "comment": row[1], "at": row[2]}


def unheard_pick(journal: Journal, episode: str | None) -> list[str]:
    """A note for the agent, if the user has picked in the studio since its last call."""
    query = (
        "select pair, comment from signals where episode = ?1 and kind = 'pick' and source = 'studio' "
        "and at > coalesce((select at from calls where episode = ?1 and ok order by rowid desc limit 1), 0) "
        "order by rowid desc limit 1"
    )
    if not (row := journal.db.execute(query, [episode]).fetchone()):
        return []
    pick, saying = Pick(*json.loads(row[0])), f", saying {row[1][:500]!r}" * bool(row[1])
    return [f"in the studio the user picked {pick.label}{saying}; go on with it in document {pick.chosen}"]
