"""The names and ids in a branch, as a set that gains a few without copying thousands."""

from collections.abc import Iterable, Iterator
from collections.abc import Set as AbstractSet
from itertools import chain
from typing import TypeVar

Key = TypeVar("Key")
MOST_RECENT = 128


class Keys(AbstractSet[str]):
    def __init__(self, settled: frozenset[str], recent: frozenset[str]) -> None:
        self.settled, self.recent = settled, recent  # they share none

    def __contains__(self, key: object) -> bool:
        return key in self.settled or key in self.recent

    def __iter__(self) -> Iterator[str]:
        return chain(self.settled, self.recent)

    def __len__(self) -> int:
        return len(self.settled) + len(self.recent)

    @classmethod
    def _from_iterable(cls, keys: Iterable[Key]) -> frozenset[Key]:
        return frozenset(keys)


def whole(keys: AbstractSet[str]) -> frozenset[str]:
    return keys.settled | keys.recent if isinstance(keys, Keys) else frozenset(keys)


def extended(keys: AbstractSet[str], gained: frozenset[str]) -> AbstractSet[str]:
    old = keys if isinstance(keys, Keys) else Keys(frozenset(keys), frozenset())
    new = Keys(old.settled, old.recent | (gained - old.settled))
    return new if len(new.recent) <= MOST_RECENT < len(new.settled) else whole(new)
