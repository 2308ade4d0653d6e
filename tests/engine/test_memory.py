import psutil

from design_tools import memory


def test_a_worker_is_spent_only_past_its_memory_bound(monkeypatch):
    monkeypatch.setattr(memory, "CHECK_SECONDS", 0)
    monkeypatch.setattr(memory, "MOST_RESIDENT_BYTES", psutil.Process().memory_info().rss + 50_000_000)
    watch = memory.MemoryWatch()
    assert not watch.is_spent()
    held = b"x" * 100_000_000
    assert watch.is_spent()
    del held
