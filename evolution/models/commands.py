"""The agent commands: two presets that can be confined, and any other command line."""

import base64
import contextlib
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evolution.faults import Halt
from evolution.models.budget import tokens_in
from evolution.models.hosting import SERVER_NAME, Launch
from evolution.models.session import picture_block

CONFIG_VARIABLE = "DESIGNER_RSI_MCP_CONFIG"


class Task(NamedTuple):
    prompt: str
    pictures: Sequence[Path]
    server: Launch | None  # only for a design
    model: str | None  # None leaves it to the agent


class Output(NamedTuple):
    text: str
    tokens: int | None = None  # None if the agent does not say
    failed: bool = False


class Command:
    """The prompt goes to standard input, and the answer comes from standard output."""

    def __init__(self, words: list[str]) -> None:
        if not (program := words and shutil.which(Path(words[0]).expanduser())):
            raise Halt(f"the agent's program {words[0] if words else ''!r} was not found; install it, or give its path")
        # It runs in a scratch folder, where a path from here would lead nowhere.
        self.words = [str(Path(w).absolute()) if os.path.isfile(w) else w for w in (program, *words[1:])]  # noqa: PTH113

    def arguments(self, task: Task) -> list[str]:
        return self.words

    def environment(self, task: Task) -> dict[str, str]:
        return dict(os.environ) | ({CONFIG_VARIABLE: str(task.server.config)} if task.server else {})

    def input(self, task: Task) -> str:
        names = ", ".join(picture.name for picture in task.pictures)
        return task.prompt + f"\n\nThe pictures are these files in the current folder, in order: {names}" * bool(names)

    def output(self, printed: str) -> Output:
        return Output(printed)


def events(printed: str) -> Iterator[dict[str, Any]]:
    for line in printed.split("\n"):
        with contextlib.suppress(ValueError):
            if isinstance(event := json.loads(line), dict):
                yield event


def without(*names: str) -> dict[str, str]:
    """A key in the environment would be billed in place of the subscription, past every cap in dollars."""
    return {name: value for name, value in os.environ.items() if name not in names}


class ClaudeCode(Command):
    """No built-in tool, no other server, and none of the user's settings, hooks, skills or memory."""

    PROGRAM = "claude"
    FLAGS = (
        "--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--tools", "",
        "--strict-mcp-config", "--setting-sources=", "--disable-slash-commands", "--no-session-persistence",
        "--permission-mode=dontAsk",
    )  # fmt: skip

    def arguments(self, task: Task) -> list[str]:
        server = ["--mcp-config", str(task.server.config), f"--allowedTools=mcp__{SERVER_NAME}"] if task.server else []
        return [*self.words, *self.FLAGS, *server, *([f"--model={task.model}"] if task.model else [])]

    def environment(self, task: Task) -> dict[str, str]:
        quiet = {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
        return without("ANTHROPIC_API_KEY", "CLAUDECODE") | quiet

    def input(self, task: Task) -> str:
        # Claude Code attaches the file that an @ mentions, whatever tools it has.
        text, mentions = re.subn(r"(?<![A-Za-z0-9])@", r"\\u0040", task.prompt)
        text += "\n\n\\u0040 above stands for the at sign." * bool(mentions)
        pictures = [picture_block(base64.b64encode(picture.read_bytes()).decode()) for picture in task.pictures]
        message = {"role": "user", "content": [*pictures, {"type": "text", "text": text}]}
        return json.dumps({"type": "user", "message": message, "parent_tool_use_id": None}) + "\n"

    def output(self, printed: str) -> Output:
        for event in events(printed):
            if event.get("type") == "result":
                text = event.get("result") or " ".join(map(str, event.get("errors") or ()))
                return Output(str(text), tokens_in(event.get("usage") or {}), bool(event.get("is_error")))
        return Output("", failed=True)


class Codex(Command):
    """A read-only sandbox with no shell, web or apps, and none of the user's settings or servers."""

    PROGRAM = "codex"
    FLAGS = ("exec", "--json", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox=read-only")
    FEATURES = ("shell_tool", "unified_exec", "js_repl", "view_image", "multi_agent", "apps", "plugins", "memories")

    def arguments(self, task: Task) -> list[str]:
        settings: dict[str, object] = {f"features.{name}": False for name in self.FEATURES}
        settings |= {"web_search": "disabled", "tools.view_image": False, "project_doc_max_bytes": 0}
        if task.server:
            server = {"command": task.server.command, "args": task.server.args, "required": True}
            server |= {"default_tools_approval_mode": "approve", "tool_timeout_sec": 300}
            settings |= {f"mcp_servers.{SERVER_NAME}.{key}": value for key, value in server.items()}
        flags = [f"--config={key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
        flags += [f"--image={picture.name}" for picture in task.pictures]
        return [*self.words, *self.FLAGS, *flags, *([f"--model={task.model}"] if task.model else [])]

    def environment(self, task: Task) -> dict[str, str]:
        return without("OPENAI_API_KEY", "CODEX_API_KEY")

    def input(self, task: Task) -> str:
        return task.prompt

    def output(self, printed: str) -> Output:
        text = ""
        for event in events(printed):
            match event:
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    text = said
                case {"type": "turn.completed", "usage": dict(usage)}:
                    return Output(text, tokens_in(usage))
                case {"type": "turn.failed", "error": {"message": str(said)}} | {"type": "error", "message": str(said)}:
                    text = said
        return Output(text, failed=True)


PRESETS: dict[str, type[ClaudeCode | Codex]] = {"claude-code": ClaudeCode, "codex": Codex}


def command_for(agent: str) -> Command:
    if preset := PRESETS.get(agent):
        return preset([preset.PROGRAM])
    try:
        # On Windows a backslash is part of a path, not an escape.
        return Command(shlex.split(agent.replace("\\", "\\\\") if os.name == "nt" else agent))
    except ValueError as error:
        raise Halt(f"the agent's command line cannot be read: {error}") from None
