"""The bound on all that a worker keeps between calls: in its caches, on nodes, and inside libraries."""

import time

import psutil

MOST_RESIDENT_BYTES = 900_000_000
CHECK_SECONDS = 1  # of processor time, since only work takes memory


class MemoryWatch:
    def __init__(self) -> None:
        self.checked = time.process_time()

    def is_spent(self) -> bool:
        """True when the process should give way to a fresh one. Freeing would not return what has fragmented."""
        if time.process_time() - self.checked < CHECK_SECONDS:
            return False
        self.checked = time.process_time()
        return bool(psutil.Process().memory_info().rss > MOST_RESIDENT_BYTES)
