"""A model behind the user's own headless agent, with a fresh process for each job."""

import asyncio
import contextlib
import io
import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
import psutil
from PIL import Image

from design_tools.errors import DesignError
from evolution.config import Config, Role
from evolution.faults import Halt, UsedUp, Void
from evolution.models.budget import Budget, key_of
from evolution.models.commands import Output, Task, command_for
from evolution.models.desk import Call, Desk
from evolution.models.hosting import Launch, hosting
from evolution.models.model import Question, Unusable, prompt
from evolution.records.ledger import Cost

USED_UP = re.compile(
    r"usage limit|hit your [\w ]*limit|limit reached|out of (extra usage|credits)|quota|credit balance", re.IGNORECASE
)
SIGNED_OUT = re.compile(r"not logged in|/login|codex login|invalid api key|401 unauthorized", re.IGNORECASE)
TRY_LATER = 75  # the exit status EX_TEMPFAIL
FAILURES_IN_A_ROW, NOTICE_CHARACTERS, CALLS_TO_A_TURN = 6, 300, 5


class Done(msgspec.Struct):
    """A finished job, as it is kept until its result is stored."""

    text: str
    tokens: int
    calls: list[Call] = []


class Jobs(Protocol):
    """The caps and the kept answers, which may be on another machine."""

    async def begin(self, key: str, owner: str) -> str | int:
        """The job's kept answer, or else its booking."""

    async def end(self, booking: int, key: str, tokens: int, answer: str | None) -> None: ...


class JobBook:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    async def begin(self, key: str, owner: str) -> str | int:
        kept = self.budget.ledger.reply(key)
        return kept.decode() if kept else self.budget.book(owner, Cost(tokens=1, jobs=1))

    async def end(self, booking: int, key: str, tokens: int, answer: str | None) -> None:
        self.budget.ledger.settle(booking, Cost(tokens, jobs=1), (key, answer.encode()) if answer else None)


class AgentModel:
    def __init__(self, jobs: Jobs, config: Config) -> None:
        self.jobs, self.config, self.command = jobs, config, command_for(config.agent or "")
        self.turn, self.failures = asyncio.Semaphore(config.parallel), 0

    async def answer(self, question: Question[Any], owner: str, remark: str) -> str:
        form = f"{prompt(__file__, 'json_only')}{json.dumps(question.schema, separators=(',', ':'))}"
        text = f"{question.instructions}\n{question.text(self.config.vision)}\n\n{form}{remark}"
        pictures = question.pictures if self.config.vision else ()
        key = key_of([text, [picture.hex() for picture in pictures]], owner)
        async with self.turn:
            if isinstance(booking := await self.jobs.begin(key, owner), str):
                return msgspec.json.decode(booking, type=Done).text
            output = await self.run(text, pictures, question.role)
        self.check(output, is_idle="{" not in output.text)
        done = Done(output.text, output.tokens or rough_tokens(text + output.text, pictures))
        await self.jobs.end(booking, key, done.tokens, msgspec.json.encode(done).decode())
        return done.text

    async def design(self, desk: Desk, owner: str) -> int:
        key, begun = key_of([desk.brief, desk.bank.digest], owner), len(desk.calls)
        desk.most_calls = CALLS_TO_A_TURN * self.config.max_turns
        text = f"{desk.task}\n{prompt(__file__, 'through_mcp')}\n{desk.opening}"
        async with self.turn:
            if isinstance(booking := await self.jobs.begin(key, owner), str):
                return await redo(desk, msgspec.json.decode(booking, type=Done))
            async with hosting(desk) as launch:
                output = await self.run(text, (), "solver", launch)
        try:
            self.check(output, is_idle=len(desk.calls) == begun)
        except Unusable as error:
            raise Void(str(error)) from None
        tokens = output.tokens or conversation_tokens(text, desk.calls[begun:])
        calls = [Call(call.tool, call.arguments, "", call.doc) for call in desk.calls]
        await self.jobs.end(booking, key, tokens, msgspec.json.encode(Done("", tokens, calls)).decode())
        return tokens

    def check(self, output: Output, is_idle: bool) -> None:
        """Raises unless the job was done. Some agents print a notice, and still exit as if all were well."""
        if not (output.failed or is_idle):
            self.failures = 0
            return
        said = " ".join(output.text.split())[-NOTICE_CHARACTERS:] or "nothing"
        if USED_UP.search(said):
            raise UsedUp(f"the agent's allowance is used up: {said}. The round is paused; run again to go on")
        self.failures += 1
        if SIGNED_OUT.search(said) or self.failures >= FAILURES_IN_A_ROW:
            raise Halt(f"the agent does not work. Check that it is signed in and up to date. It said: {said}")
        raise Unusable(f"the agent {'failed' if output.failed else 'did not do the job'}, and said: {said}")

    async def run(self, text: str, pictures: Sequence[bytes], role: Role, server: Launch | None = None) -> Output:
        with tempfile.TemporaryDirectory(prefix="designer-rsi-job-", ignore_cleanup_errors=True) as folder:
            paths = [Path(folder, f"picture-{number}.jpg") for number in range(1, len(pictures) + 1)]
            for path, picture in zip(paths, pictures, strict=True):
                path.write_bytes(picture)
            task = Task(text, paths, server, self.config.chosen_model_for(role))
            status, printed, complained = await self.process(task, folder)
        output = self.command.output(printed)
        if status == TRY_LATER:
            return Output(f"{printed} {complained} (limit reached)", failed=True)
        if status or output.failed:
            return Output(f"{complained} {output.text}", failed=True)
        return output

    async def process(self, task: Task, folder: str) -> tuple[int, str, str]:
        """Its streams are files, since a child that it leaves behind would hold a pipe open."""
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            given.write(self.command.input(task).encode())
            given.seek(0)
            words, environment = self.command.arguments(task), self.command.environment(task)
            process = await asyncio.create_subprocess_exec(
                *words, stdin=given, stdout=out, stderr=err, cwd=folder, env=environment
            )
            try:
                status = await asyncio.wait_for(process.wait(), self.config.job_timeout)
            except TimeoutError:
                return 1, "", f"no answer within {self.config.job_timeout:g} s; see job_timeout"
            finally:
                if process.returncode is None:
                    kill_family(process.pid)
                    await process.wait()
            out.seek(0)
            err.seek(0)
            return status, out.read().decode(errors="replace"), err.read().decode(errors="replace")


def kill_family(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


async def redo(desk: Desk, done: Done) -> int:
    """Makes a paid design again from its calls, on documents that now have other ids."""
    ids = {old.doc: new.doc for old, new in zip(done.calls, desk.calls, strict=False)}
    for call in done.calls[len(desk.calls) :]:
        arguments = re.sub(r"\bd[0-9a-f]{6}\b", lambda doc: ids.get(doc[0]) or doc[0], json.dumps(call.arguments))
        with contextlib.suppress(DesignError):
            ids[call.doc] = (await desk.call(call.tool, json.loads(arguments))).data.get("doc")
    return done.tokens


def rough_tokens(text: str, pictures: Sequence[bytes] = ()) -> int:
    """For an agent that does not report them: four characters, or 750 pixels, to a token."""
    sizes = (Image.open(io.BytesIO(picture)).size for picture in pictures)
    return len(text) // 4 + sum(width * height // 750 for width, height in sizes)


def conversation_tokens(opening: str, calls: list[Call]) -> int:
    """As the API counts them: each turn reads all that came before it."""
    total = context = rough_tokens(opening)
    for call in calls:
        written = rough_tokens(json.dumps(call.arguments, separators=(",", ":")))
        context += written + rough_tokens(call.reply, call.pictures)
        total += written + context
    return total
