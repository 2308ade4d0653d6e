"""What to work on next, and how boldly."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from evolution.grades import Grade, Shortfall
from evolution.records import Kind, Proposal
from server.journal import Episode
from skill_store.bank import Bank

WIDEN_AT, DEEPEN_AT, REFUSALS_BEFORE_WAITING, MOST_READ = 3, 2, 3, 3
ESCALATION: tuple[Kind, ...] = ("edit", "edit", "rewrite", "merge", "retire")


@dataclass
class Target:
    """A skill that keeps failing, or a subtask that none covers."""

    name: str
    is_gap: bool
    failures: dict[str, tuple[Episode, list[Shortfall]]] = field(default_factory=dict)  # oldest first
    refused: list[Proposal] = field(default_factory=list)  # since the last change

    @property
    def fresh_refusals(self) -> int:
        latest = max(episode.active for episode, _ in self.failures.values())
        return sum(proposal.decided > latest for proposal in self.refused)

    @property
    def priority(self) -> float:
        return len(self.failures) / (1 + self.fresh_refusals)

    @property
    def is_due(self) -> bool:
        return (
            len(self.failures) >= (WIDEN_AT if self.is_gap else DEEPEN_AT)
            and self.fresh_refusals < REFUSALS_BEFORE_WAITING
        )

    @property
    def kind(self) -> Kind:
        if self.is_gap:
            return "widen"
        causes = Counter(shortfall.cause for _, shortfalls in self.failures.values() for shortfall in shortfalls)
        return "describe" if causes["retrieval"] > causes["skill"] else ESCALATION[len(self.refused) % len(ESCALATION)]

    def for_the_proposer(self) -> list[str]:
        """The earliest failures, so that each new attempt leaves the same ones unseen."""
        return list(self.failures)[: max(1, min(MOST_READ, len(self.failures) // 2))]


def agenda(
    failed: list[tuple[Episode, Grade]], bank: Bank, changed: dict[str, float], proposals: list[Proposal]
) -> list[Target]:
    """The targets that are due, most urgent first. `changed` is when each skill last changed."""
    history: defaultdict[str, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        history[proposal.target].append(proposal)
    shipped = {name: p.decided for name, made in history.items() for p in made if p.status == "shipped"}
    targets: dict[str, Target] = {}
    for episode, grade in failed:
        for shortfall in grade.shortfalls:
            is_gap = shortfall.cause == "uncovered"
            name = f"gap:{shortfall.subtask}" if is_gap else shortfall.skill
            since = shipped.get(name, 0) if is_gap else changed.get(name, 0)
            if (is_gap or name in bank.skills) and episode.started > since:
                if name not in targets:
                    refused = [p for p in history[name] if p.status in ("refused", "rolled back") and p.decided > since]
                    targets[name] = Target(name, is_gap, refused=refused)
                targets[name].failures.setdefault(episode.id, (episode, []))[1].append(shortfall)
    undecided = {proposal.target for proposal in proposals if proposal.status in ("open", "waiting", "held")}
    due = [target for target in targets.values() if target.is_due and target.name not in undecided]
    return sorted(due, key=lambda target: -target.priority)
