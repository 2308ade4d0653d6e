"""Work on a list of thousands of siblings, at a cost that follows what an edit changed."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress, count
from operator import is_not
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
LONG = 64


def first_difference(one: Iterable[object], other: Iterable[object], most: int) -> int:
    return min(most, next(compress(count(), map(is_not, one, other)), most))


class Running(Generic[Item, Result]):
    """Maps a function over a list, reusing the results for the start that it shares with the last long one."""

    def __init__(self) -> None:
        self.last: tuple[Hashable, Sequence[Item], list[Result]] = None, (), []

    def over(
        self, items: tuple[Item, ...], key: Hashable, rest: Callable[[Sequence[Item]], list[Result]]
    ) -> list[Result]:
        """`rest` gives a result for each item, and depends on nothing else but `key`. Do not change the list."""
        if len(items) < LONG:
            return rest(items)
        old_key, old, results = self.last
        shared = first_difference(old, items, min(len(old), len(items))) if old_key == key else 0
        results = results[:shared] + rest(items[shared:])
        self.last = key, items, results
        return results
