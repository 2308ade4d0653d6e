"""One memory budget for every kept picture."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

BUDGET_BYTES = 384_000_000
Value = TypeVar("Value")
kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(BUDGET_BYTES, getsizeof=lambda entry: entry[1])


def remembered(key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]) -> Value:
    """`key` must hold everything that `make` depends on. Callers never change the result."""
    if (entry := kept.get(key)) is None:
        value = make()
        entry = value, size(value) + 2_000
        if entry[1] <= BUDGET_BYTES // 2:
            kept[key] = entry
    result: Value = entry[0]
    return result
