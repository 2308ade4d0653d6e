"""All the words of users' that lie behind a proposal, for the privacy lint to look for."""

import contextlib
import re
from collections.abc import Iterable

from design_tools.clients.book import client_book
from design_tools.document.layers import Text
from design_tools.document.tree import every_layer
from design_tools.errors import DesignError
from evolution.grading.grades import grade_of
from evolution.proposing.dossier import calls_of
from evolution.records import Proposal
from evolution.records.replays import JudgedDuel
from evolution.rollouts.cases import quoted_copy
from evolution.sidecar import Sidecar
from server.journal import Episode

NAME = re.compile(r"(?<=[a-z,;] )[A-Z][\w-]+|\b(?=\w*\d)(?=\w*[A-Za-z]{2})\w{5,}\b")
SET_IN_A_CALL = re.compile(r'"text":"((?:[^"\\]|\\.)+)"|>([^<>]+)</(?:text|tspan)')


def sources(sidecar: Sidecar, proposal: Proposal, refused: list[Proposal]) -> list[str]:
    """One text for each episode or case. What a design shows is in quotes."""
    said = {item: [sidecar.cases.brief(item)] for item in proposal.read}
    for episode in sidecar.journal.with_ids(proposal.read):
        said[episode.id] += of_episode(sidecar, episode)
    for duel in (duel for earlier in refused for duel in sidecar.records.replays.duels(earlier.id)):
        if duel.item in said:
            said[duel.item] += of_duel(sidecar, duel)
    return [". ".join(filter(None, parts)) for parts in said.values()] + remembered(sidecar)


def remembered(sidecar: Sidecar) -> list[str]:
    """Every client's names and rules, as one text: a skill that a chat suggests may have met any of them."""
    with client_book(sidecar.home) as book:
        rules, names = book.rules(), [name for client in book.clients() for name in client.names]
    said = [*names, *(text for rule in rules for text in (rule.text, *rule.check.get("required_words", [])))]
    return [". ".join(quoted(text.replace('"', "") for text in said))] if said else []


def of_episode(sidecar: Sidecar, episode: Episode) -> list[str]:
    said = [*episode.inputs, str(episode.arguments.get("path", ""))]
    said += [signal["comment"] for signal in sidecar.journal.rows("signals", episode.id)]
    said += quoted("".join(groups) for groups in SET_IN_A_CALL.findall(calls_of(sidecar, episode)))
    for doc, number in ((episode.doc, episode.start_revision), (episode.final_doc, episode.final_revision)):
        with contextlib.suppress(DesignError):  # then it was not shown either
            for found in every_layer(sidecar.documents.load(sidecar.documents.revision(doc, number))):
                said += [found.layer.name, found.layer.alt] * (episode.starter == "open_document")
                said += quoted([found.layer.text] if isinstance(found.layer, Text) else [])
    if grade := grade_of(episode):
        said += quoted(grade.words) + cited(text for w in grade.weaknesses or () for text in (w.seen, w.remedy))
    return said


def of_duel(sidecar: Sidecar, duel: JudgedDuel) -> list[str]:
    designs = filter(None, (sidecar.records.replays.design(arm, duel.item) for arm in (duel.incumbent, duel.candidate)))
    shown = [text for design in designs for text in (*design.copy, *(design.grade.words if design.grade else ()))]
    return quoted(shown) + cited(duel.reasons)


def quoted(texts: Iterable[str]) -> list[str]:
    return [f'"{" ".join(text.split())}"' for text in texts]


def cited(remarks: Iterable[str]) -> list[str]:
    """The quotations, names and codes in what a critic or a judge wrote. The rest is craft, and may be passed on."""
    return [found for remark in remarks for found in (*quoted(quoted_copy(remark)), *NAME.findall(remark))]
