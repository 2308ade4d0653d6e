"""What to work on next, and how boldly."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from evolution.grading.grades import Flaw, Grade, Shortfall, Weakness, skills_given
from evolution.records import Proposal, Records
from evolution.records.proposal import TURNED_DOWN, UNDECIDED, Aim, Kind
from server.journal import Episode
from skill_store.bank import EVERY_BRIEF, Bank
from skill_store.store import SkillStore

WIDEN_AT, DEEPEN_AT, RECURS_AT, REFUSALS_BEFORE_WAITING = 3, 2, 3, 3
FAILURES_READ, DESIGNS_READ = 3, 12
ESCALATION: tuple[Kind, ...] = ("edit", "edit", "rewrite", "merge", "retire")
Graded = list[tuple[Episode, Grade]]


@dataclass
class Target:
    """A skill that keeps failing or keeps a weakness, or a subtask that none covers."""

    name: str
    aim: Aim
    refused: list[Proposal]  # since the last change
    episodes: dict[str, Episode] = field(default_factory=dict)
    shortfalls: defaultdict[str, list[Shortfall]] = field(default_factory=lambda: defaultdict(list))  # by episode
    noticed: Counter[Flaw] = field(default_factory=Counter)

    @property
    def is_gap(self) -> bool:
        return self.name.startswith("gap:")

    @property
    def needed(self) -> int:
        return RECURS_AT if self.aim == "craft" else WIDEN_AT if self.is_gap else DEEPEN_AT

    @property
    def fresh_refusals(self) -> int:
        latest = max(episode.active for episode in self.episodes.values())
        return sum(proposal.decided > latest for proposal in self.refused)

    @property
    def priority(self) -> float:
        return len(self.episodes) / (1 + self.fresh_refusals)

    @property
    def kind(self) -> Kind:
        if self.is_gap:
            return "widen"
        if self.aim == "craft":
            return "rewrite"
        causes = Counter(shortfall.cause for shortfalls in self.shortfalls.values() for shortfall in shortfalls)
        return "describe" if causes["retrieval"] > causes["skill"] else ESCALATION[len(self.refused) % len(ESCALATION)]

    def for_the_proposer(self) -> list[Episode]:
        """The earliest, and about half, so that each new attempt leaves the same ones unseen to test it."""
        fewest, most = (RECURS_AT, DESIGNS_READ) if self.aim == "craft" else (1, FAILURES_READ)
        episodes = sorted(self.episodes.values(), key=lambda episode: episode.started)
        return episodes[: max(fewest, min(most, len(episodes) // 2))]


class Agenda:
    """`changed` is when each skill last changed, and `noise` has the failures that passed when they were replayed."""

    def __init__(
        self,
        graded: Graded,
        bank: Bank,
        changed: dict[str, float],
        proposals: list[Proposal],
        noise: Collection[str] = (),
        pins: Collection[str] = (),
    ) -> None:
        self.bank, self.proposals, self.pins = bank, proposals, pins
        self.changed = changed | {p.target: p.decided for p in proposals if p.status == "shipped" and p.kind == "widen"}
        self.undecided = {p.target: p for p in proposals if p.status in UNDECIDED}
        self.targets: dict[tuple[str, Aim], Target] = {}
        self.noticed: Counter[Flaw] = Counter()
        self.pool_failures([(episode, grade) for episode, grade in graded if episode.id not in noise])
        self.pool_weaknesses(graded)

    def target(self, name: str, aim: Aim) -> Target:
        if (name, aim) not in self.targets:
            tried = [p for p in self.proposals if (p.target, p.aim) == (name, aim) and p.decided > self.since(name)]
            self.targets[name, aim] = Target(name, aim, [p for p in tried if p.status in TURNED_DOWN])
        return self.targets[name, aim]

    def since(self, name: str) -> float:
        return self.changed.get(name, 0)

    def pool_failures(self, graded: Graded) -> None:
        for episode, shortfall in ((e, s) for e, grade in graded if not grade.passed for s in grade.shortfalls):
            name = f"gap:{shortfall.subtask}" if shortfall.cause == "uncovered" else shortfall.skill
            if (shortfall.cause == "uncovered" or name in self.bank.skills) and episode.started > self.since(name):
                (target := self.target(name, "repair")).episodes[episode.id] = episode
                target.shortfalls[episode.id].append(shortfall)

    def pool_weaknesses(self, graded: Graded) -> None:
        """By kind. One that recurs within a kind of job, and is particular to it, belongs to that job's skill. The
        rest are pooled for every brief."""
        pools: defaultdict[tuple[str, Flaw], dict[str, Episode]] = defaultdict(dict)
        for episode, name, weakness in self.weaknesses(graded):
            pools[name, weakness.kind][episode.id] = episode
        for (name, kind), episodes in list(pools.items()):
            if name != EVERY_BRIEF and len(episodes) < RECURS_AT:
                pools[EVERY_BRIEF, kind] |= pools.pop((name, kind))
        for (name, kind), episodes in pools.items():
            self.noticed[kind] += len(episodes)
            if len(episodes) >= RECURS_AT:
                (target := self.target(name, "craft")).noticed[kind] = len(episodes)
                target.episodes |= episodes

    def weaknesses(self, graded: Graded) -> Iterator[tuple[Episode, str, Weakness]]:
        """Of work that was done with today's skills."""
        for episode, grade in graded:
            own = next((skill.name for skill in skills_given(episode, self.bank)), f"gap:{grade.subject}")
            for weakness in {weakness.kind: weakness for weakness in reversed(grade.weaknesses or ())}.values():
                name = EVERY_BRIEF if weakness.is_general else own
                if episode.started > max(self.since(name), self.since(EVERY_BRIEF)):
                    yield episode, name, weakness

    def obstacle(self, target: Target) -> str | None:
        """What the target waits for, in plain words. None if it is due."""
        count, subject = len(target.episodes), target.name.removeprefix("gap:")
        if target.name in self.pins:
            return f"{subject} is pinned, so it is left alone"
        if waiting := self.undecided.get(target.name):
            return f"{subject} waits for proposal {waiting.id}, which is {waiting.status}"
        if count < target.needed:
            return f"{subject} has {count} of the {target.needed} failures that earn a proposal"
        if target.fresh_refusals >= REFUSALS_BEFORE_WAITING:
            return f"{subject} has had {target.fresh_refusals} changes refused, and waits for new work"
        return None

    def due(self) -> list[Target]:
        """Most urgent first."""
        return sorted((t for t in self.targets.values() if not self.obstacle(t)), key=lambda target: -target.priority)


def current_agenda(graded: Graded, skills: SkillStore, records: Records) -> Agenda:
    bank = skills.bank()
    # A seed that an upgrade has only just added for every brief does not outdate the work before it.
    is_new_seed = [version.author for version in skills.history(EVERY_BRIEF)] == ["seed"]
    changed = {name: head.created for name, head in skills.heads().items() if name != EVERY_BRIEF or not is_new_seed}
    return Agenda(graded, bank, changed, records.proposals(), records.replays.passed_on_trial(), skills.pins())
