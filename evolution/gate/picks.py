"""The user's picks as pairs of stored designs, and how often the judge has agreed with them."""

import contextlib
from collections import Counter
from typing import Any, NamedTuple

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from evolution.records import Records
from server.journal import Journal, Pick
from server.picks import makers

MOST_IN_A_ROUND = 24  # pairs, so that a backlog cannot take a run's whole allowance


class Side(NamedTuple):
    doc: str
    revision: int
    page: str = ""  # the id of one direction


class Pair(NamedTuple):
    sides: list[Side]  # sorted, so that their order says nothing, and a change of mind needs no new judgement
    chosen: Side
    brief: str
    episodes: list[str]

    @property
    def key(self) -> str:
        return " ".join(f"{doc}@{revision}:{page}" for doc, revision, page in self.sides)


def pairs_picked(journal: Journal, store: Store) -> list[Pair]:
    """Newest first, each as it was when picked. Private and deleted work is left out."""
    pairs: dict[str, Pair] = {}
    for signal in reversed(journal.picks()):
        with contextlib.suppress(DesignError):
            sides = sides_of(store, signal["pair"], signal["at"])
            sources = journal.with_ids({one for side in sides for one in makers(journal, side.doc, side.revision)})
            if not any(source.private for source in sources) and not any(is_private(store, side) for side in sides):
                brief = "\n".join(dict.fromkeys(source.brief for source in sources))
                episodes = list(dict.fromkeys([*(source.id for source in sources), signal["episode"]]))
                pair = Pair(sorted(sides), sides[0], brief, episodes)
                pairs.setdefault(pair.key, pair)
    return list(pairs.values())


def sides_of(store: Store, pick: Pick, moment: float) -> list[Side]:
    """The chosen one first."""
    if pick.page:
        return [Side(pick.other, pick.revision, page) for page in (pick.page, pick.other_page)]
    return [Side(doc, store.at_time(doc, moment).number) for doc in (pick.chosen, pick.other)]


def is_private(store: Store, side: Side) -> bool:
    """Then or now."""
    return any(store.load(one).private for one in (store.head(side.doc), store.revision(side.doc, side.revision)))


def agreement(journal: Journal, store: Store, records: Records) -> dict[str, Any]:
    """Counts of pairs. As in a duel, the judge takes a side only if it does so in both orders."""
    margins, counts = records.replays.judged_picks(), Counter[str]()
    for pair in pairs_picked(journal, store):
        if (margin := margins.get(pair.key)) is None:
            counts["waiting"] += 1
        elif abs(margin) < 1:
            counts["split"] += 1
        else:
            counts["agreed" if (margin > 0) == (pair.chosen == pair.sides[0]) else "disagreed"] += 1
    return {key: counts[key] for key in ("agreed", "split", "disagreed", "waiting")}
