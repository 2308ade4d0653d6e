"""Caches whose bound is in characters, since one entry may be a word or a book."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached

from design_tools.limits import MAX_TEXT

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
BUDGET, OVERHEAD = MAX_TEXT * 3 // 2, 40


def kept_by_length(
    length: Callable[[Any], int],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """`length` gives the number of characters that a result stands for."""
    return cached(LRUCache(BUDGET, getsizeof=lambda result: length(result) + OVERHEAD))
