"""One memory budget for every kept picture."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

BUDGET_BYTES = 384_000_000
ENTRY_BYTES = 2_000
Value = TypeVar("Value")
kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(BUDGET_BYTES, getsizeof=lambda entry: entry[1])


def take(key: Hashable) -> Any:
    """Removes what was kept, for a caller that will change it. None if there is nothing."""
    return kept.pop(key, (None,))[0]


def keep(key: Hashable, value: object, size: int) -> None:
    if size <= BUDGET_BYTES // 2:
        kept[key] = value, size + ENTRY_BYTES


def remembered(key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]) -> Value:
    """`key` must hold everything that `make` depends on. Callers never change the result."""
    value: Value | None = kept.get(key, (None,))[0]
    if value is None:
        value = make()
        keep(key, value, size(value))
    return value
