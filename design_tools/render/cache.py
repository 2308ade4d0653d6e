"""One memory budget for layers' kept pictures, and a smaller one for whole views, which are quick to draw from them."""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, TypeVar

from cachetools import LRUCache

BUDGET_BYTES = 384_000_000
VIEW_BYTES = 64_000_000
ENTRY_BYTES = 2_000
Value = TypeVar("Value")
Pool = LRUCache[Hashable, tuple[Any, int]]
kept: Pool = LRUCache(BUDGET_BYTES, getsizeof=itemgetter(1))
views: Pool = LRUCache(VIEW_BYTES, getsizeof=itemgetter(1))


def take(pool: Pool, key: Hashable) -> Any:
    """Removes what was kept, for a caller that will change it. None if there is nothing."""
    return pool.pop(key, (None,))[0]


def keep(pool: Pool, key: Hashable, value: object, size: int) -> None:
    if size <= pool.maxsize // 2:
        pool[key] = value, size + ENTRY_BYTES


def remembered(key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]) -> Value:
    """`key` must hold everything that `make` depends on. Callers never change the result."""
    value: Value | None = kept.get(key, (None,))[0]
    if value is None:
        value = make()
        keep(kept, key, value, size(value))
    return value
