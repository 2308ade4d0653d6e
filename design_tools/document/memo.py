"""What has been worked out about an immutable node is kept on the node, so it is never stale and is freed with it."""

from collections.abc import Callable
from functools import wraps
from itertools import count
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")
SLOTS = (f"memo {number}" for number in count())


class Memo(Generic[Value]):
    """One value for each node. Given the name of a `cached_property`, it reads and sets that."""

    def __init__(self, slot: str = "") -> None:
        self.slot = slot or next(SLOTS)

    def get(self, node: object) -> Value | None:
        value: Value | None = node.__dict__.get(self.slot)
        return value

    def keep(self, node: object, value: Value) -> Value:
        node.__dict__[self.slot] = value
        return value


class KeyedMemo(Generic[Value]):
    """For a value that also depends on something outside the node. Only the one for the latest key is kept."""

    def __init__(self) -> None:
        self.slot = next(SLOTS)

    def get(self, node: object, key: object) -> Value | None:
        kept: tuple[object, Value] | None = node.__dict__.get(self.slot)
        return kept[1] if kept and (kept[0] is key or kept[0] == key) else None

    def keep(self, node: object, key: object, value: Value) -> Value:
        node.__dict__[self.slot] = key, value
        return value


def memoized(work: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """For a function of nothing but its node."""
    slot = next(SLOTS)

    @wraps(work)
    def kept(node: Owner) -> Value:
        value: Value | None = node.__dict__.get(slot)
        if value is None:
            value = node.__dict__[slot] = work(node)
        return value

    return kept
