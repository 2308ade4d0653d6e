"""Makes the nth step of storing a call go wrong. As a module, it is a worker that does so when a file tells it to."""

import errno
import itertools
import json
import os
import shutil
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from design_tools import worker
from design_tools.engine import Engine
from design_tools.memory import MemoryWatch
from design_tools.storage.store import Store

MODULE = "tests.faults.failing"
STEPS = (os, "replace"), (os, "unlink"), (Path, "write_bytes"), (shutil, "copy2"), (Store, "commit")


class Death(BaseException):
    """Stands for a kill, if every later step raises it too."""


@contextmanager
def failing(how, step, only=None):
    """`how` is "once", "from then on", "death", "exit", "hang" or "spent". `only` names the steps that count."""
    count = itertools.count()

    def unreliable(real):
        def run(*arguments, **options):
            if (at := next(count)) == step or (at > step and how in ("from then on", "death")):
                if how == "exit":
                    os._exit(1)
                if how == "hang":
                    time.sleep(600)
                raise Death if how == "death" else PermissionError(errno.EACCES, "Access is denied")
            return real(*arguments, **options)

        return run

    with ExitStack() as patches:
        for owner, name in STEPS:
            if only in (None, name):
                patches.enter_context(patch.object(owner, name, unreliable(getattr(owner, name))))
        if how == "spent":
            patches.enter_context(patch.object(MemoryWatch, "is_spent", return_value=True))
        yield


def arm(home, *fault):
    """For the next call that reaches the worker."""
    (home / "fault").write_text(json.dumps(fault))


def call_with_fault(engine, *arguments, real=Engine.call):
    if not (order := engine.store.path.with_name("fault")).exists():
        return real(engine, *arguments)
    fault = json.loads(order.read_text())
    order.unlink()
    with failing(*fault):
        return real(engine, *arguments)


if __name__ == "__main__":
    Engine.call = call_with_fault
    worker.main()
