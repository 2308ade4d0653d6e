"""What the commands that use a model share."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from evolution.config import Endpoint, load_config

if TYPE_CHECKING:
    from evolution.sidecar import Sidecar

Command = TypeVar("Command", bound=Callable[..., Any])
Result = TypeVar("Result")
briefs_file = click.Path(exists=True, dir_okay=False, path_type=Path)
MODEL_OPTIONS = [
    click.option(
        "--agent",
        metavar="claude-code|codex|COMMAND",
        help="Run every role through your own headless agent, with no API key.",
    ),
    click.option("--model", help="One model for every role. evolution.toml can set one for each."),
    click.option(
        "--grader", type=click.Choice(["model", "checks"]), help="checks: the engine's checks and quoted copy alone."
    ),
    click.option("--text-only", "vision", flag_value=False, default=None, help="The model takes no pictures."),
    click.option("--parallel", type=int, help="Rollouts at a time."),
    click.option("--run-dollars", type=float, help="The most that this run may spend."),
    click.option("--day-dollars", type=float, help="The most that all of today's runs may spend."),
    click.option("--run-tokens", type=float, help="The same cap for a run, in tokens."),
    click.option("--day-tokens", type=float, help="The same cap for a day, in tokens."),
    click.option("--run-jobs", type=int, help="The most times that this run may start the agent."),
    click.option("--day-jobs", type=int, help="The same cap for a day."),
]
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run rollouts on this Dask cluster.")
ROUND_OPTIONS = [
    click.option("--only", type=click.Choice(["widen", "deepen"]), help="Only write new skills, or only revise."),
    click.option("--review", flag_value=True, default=None, help="Hold accepted changes for `skills approve`."),
    click.option("--batch-grading/--no-batch-grading", default=None, help="Grade at half price; may take hours."),
    scheduler_option,
]


def with_options(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def with_sidecar(home: Path, options: dict[str, Any], work: Callable[["Sidecar"], Awaitable[Result]]) -> Result:
    endpoint = Endpoint.for_config(config := load_config(home, **options))
    from evolution.sidecar import open_sidecar

    progress = logging.getLogger("evolution")
    progress.addHandler(logging.StreamHandler(sys.stderr))
    progress.setLevel(logging.INFO)

    async def main() -> Result:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        async with open_sidecar(home, config, endpoint) as sidecar:
            return await work(sidecar)

    try:
        return asyncio.run(main())
    except (KeyboardInterrupt, asyncio.CancelledError):
        click.echo("Stopped. Paid work is kept; run the same command to go on.", err=True)
        sys.exit(0)
