"""The engine's process: `python -P -m design_tools.worker`, with calls on stdin."""

import gc
import json
import os
import signal
import sys
import time
import traceback
from functools import lru_cache
from pathlib import Path

import msgspec

from design_tools.errors import DesignError
from design_tools.outcome import NOTHING_APPLIED, Failure, Message, Outcome, Step, Stored, Storing, plain, receive, send
from design_tools.skia_libraries import supply_missing

PROGRESS_SECONDS = 0.25


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when a worker ends
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library that prints must not corrupt the pipe
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    last_word, announced = 0.0, None

    def answer(message: Message) -> None:
        if isinstance(message, Outcome | Failure):
            message.spent = memory.is_spent()
        send(replies, msgspec.msgpack.encode(message, enc_hook=plain))

    def announce(storing: Storing) -> None:
        nonlocal announced
        announced, storing.outcome.spent = storing.outcome, memory.is_spent()
        answer(storing)

    def progress(done: float, total: float) -> None:
        nonlocal last_word
        if time.monotonic() - last_word > PROGRESS_SECONDS:
            last_word = time.monotonic()
            answer(Step(done, total))

    try:
        supply_missing()
    except DesignError as error:  # Skia cannot load, so each call says how to mend that
        while receive(sys.stdin.buffer):
            send(replies, msgspec.msgpack.encode(Failure(str(error))))
        return

    gc.disable()
    from design_tools.engine import Engine
    from design_tools.manifest import load_tool
    from design_tools.memory import MemoryWatch

    for name in ("create_document", "batch", "add_text", "add_rectangle", "preview"):
        _ = load_tool(name).model
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    memory = MemoryWatch()

    @lru_cache(1)  # replays take turns on one worker, each in its own home
    def engine_in(home: str, *workspaces: str) -> Engine:
        return Engine(Path(home), [Path(folder) for folder in workspaces])

    while request := receive(sys.stdin.buffer):
        last_word = time.monotonic()
        folders, name, arguments, answered = json.loads(request)
        try:
            outcome = engine_in(*folders).call(name, arguments, progress, announce, dict(answered))
            answer(Stored() if outcome is announced else outcome)
        except DesignError as error:
            answer(Failure(str(error)))
        except Exception as error:
            traceback.print_exc()
            answer(Failure(f"engine fault in {name}: {error!r:.300}\n{NOTHING_APPLIED}"))


if __name__ == "__main__":
    main()
