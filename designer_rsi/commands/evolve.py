import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from designer_rsi import status_text
from designer_rsi.sidecar_options import (
    MODEL_OPTIONS,
    ROUND_OPTIONS,
    briefs_file,
    scheduler_option,
    with_options,
    with_sidecar,
)
from evolution import control, estimate
from evolution import status as reading
from evolution.config import Endpoint, load_config
from server.journal import Journal
from server.settings import default_home

if TYPE_CHECKING:
    from evolution.rollouts.cases import Case
    from evolution.sidecar import Sidecar


@click.group()
def evolve() -> None:
    """Learn skills from the logged work."""


def disclose(options: dict[str, Any]) -> None:
    home = default_home()
    config = load_config(home, **options)
    click.echo(estimate.disclosure(home, config, Endpoint.for_config(config)), err=True)


@evolve.command()
@click.option("--dry-run", is_flag=True, help="Estimate the cost, and send nothing.")
@click.option("--now", is_flag=True, help="Also grade work that was active in the last 15 minutes.")
@with_options(*MODEL_OPTIONS, *ROUND_OPTIONS)
def run(dry_run: bool, now: bool, **options: Any) -> None:
    """Run one round: criticise, propose, gate and commit."""
    home = default_home()
    if now:
        Journal(home).close_all()
    if dry_run:
        endpoint = Endpoint(os.environ.get("ANTHROPIC_BASE_URL") or None, "")
        click.echo(estimate.estimate(home, load_config(home, **options), endpoint))
        return
    disclose(options)
    from evolution.round import run_round

    with control.holding(home):
        click.echo(reading.describe_round(with_sidecar(home, options, run_round)))
    click.echo("\n".join(reading.outlook_lines(reading.status(home))))
    if active := sum(not episode.is_over for episode in Journal(home).unfinished()):
        click.echo(f"{active} episodes are still active and were left for later; --now grades them too")


@evolve.command()
@click.option("--round-after", type=int, help="How many finished episodes start a round.")
@click.option("--poll", type=click.FloatRange(0.05), default=20, help="Seconds between looks at the journal.")
@with_options(*MODEL_OPTIONS, *ROUND_OPTIONS)
def watch(poll: float, **options: Any) -> None:
    """Keep running, with a round whenever enough work has been logged."""
    disclose(options)
    from evolution import daemon

    with control.holding(default_home()):
        with_sidecar(default_home(), options, lambda sidecar: daemon.watch(sidecar, poll))


@evolve.command()
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option("--episodes", is_flag=True, help="List the last 50 episodes with their critiques and comments instead.")
@click.option("--proposal", type=int, help="Show one proposal instead: the work behind it, and each duel.")
@click.option(
    "--pictures",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --proposal, save its pairs in this folder.",
)
def status(as_json: bool, episodes: bool, proposal: int | None, pictures: Path | None) -> None:
    """Show what was noticed, what was tried, how it ended, and what it cost."""
    home = default_home()
    if pictures and proposal is None:
        raise click.UsageError("--pictures needs --proposal")
    found: Any
    if proposal is not None:
        found, lines = status_text.one_proposal(home, proposal, pictures)
    else:
        found, lines = status_text.episodes(home) if episodes else status_text.overview(home)
    click.echo(json.dumps(found, ensure_ascii=False) if as_json else "\n".join(lines))


async def report_on(sidecar: "Sidecar", cases: list["Case"], names: tuple[str, str], out: Path) -> None:
    from evolution.experiments import report
    from evolution.experiments.compare import compare, named_bank

    banks = named_bank(sidecar, names[0]), named_bank(sidecar, names[1])
    pairs = await compare(sidecar, cases, banks)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(report.page(names, pairs, len(cases)), encoding="utf-8")
    click.echo(f"{report.table(report.figures(names, pairs, len(cases)))}\nThe pairs are in {out.absolute()}\n")


@evolve.command()
@click.argument("first")
@click.argument("second")
@click.option("--briefs", type=briefs_file, required=True, help="The briefs that both banks do.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="compare.html", help="The page of pairs."
)
@with_options(*MODEL_OPTIONS, scheduler_option)
def compare(first: str, second: str, briefs: Path, out: Path, **options: Any) -> None:
    """Judge two banks blind. Each is none, seeds, current, round:N or a folder."""
    from evolution.rollouts.cases import read_briefs

    cases = list({case.id: case for case in read_briefs(briefs)}.values())
    with_sidecar(default_home(), options, lambda sidecar: report_on(sidecar, cases, (first, second), out))


@evolve.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--briefs", type=briefs_file, required=True, help="All the briefs, held-out ones included.")
@click.option("--rounds", type=click.IntRange(1), default=5, help="How many rounds share the briefs.")
@click.option("--held-out", type=click.IntRange(1), default=200, help="How many briefs are kept for the comparison.")
@with_options(*MODEL_OPTIONS, *ROUND_OPTIONS)
def protocol(folder: Path, briefs: Path, rounds: int, held_out: int, **options: Any) -> None:
    """Repeat the paper's experiment, with FOLDER as its home."""
    from evolution.experiments.protocol import split, train
    from evolution.rollouts.cases import read_briefs

    tests, shares = split(read_briefs(briefs), held_out, rounds)

    async def work(sidecar: "Sidecar") -> None:
        await train(sidecar, shares)
        for baseline in ("none", "seeds"):
            await report_on(sidecar, tests, ("current", baseline), folder / f"against-{baseline}.html")

    with control.holding(folder):
        with_sidecar(folder.absolute(), options, work)


@evolve.command()
@click.argument("episode")
def forget(episode: str) -> None:
    """Erase an episode, or all of a document's, and everything learnt from it."""
    with control.holding(default_home()):
        erased = control.forget(default_home(), episode)
    click.echo("Erased " + ", ".join(f"{count} {what}" for what, count in erased.items()))
