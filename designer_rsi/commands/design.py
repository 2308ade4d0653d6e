from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from designer_rsi.options import workspace_option
from designer_rsi.sidecar_options import MODEL_OPTIONS, briefs_file, with_options, with_sidecar
from server.settings import Settings

if TYPE_CHECKING:
    from evolution.sidecar import Sidecar


@click.command()
@click.argument("brief", required=False)
@click.option("--briefs", type=briefs_file, help="A table or JSON Lines with `brief`, or one brief to a line.")
@click.option("--limit", type=click.IntRange(1), help="Do only the first so many.")
@workspace_option
@with_options(*MODEL_OPTIONS)
def design(
    brief: str | None, briefs: Path | None, limit: int | None, workspaces: tuple[Path, ...], **options: Any
) -> None:
    """Have the built-in agent do briefs. Pictures go to the workspace's designs folder."""
    from evolution.rollouts.cases import Case, brief_case, read_briefs

    if bool(brief and brief.strip()) == bool(briefs):
        raise click.UsageError("give a BRIEF or --briefs FILE")
    cases, settings = read_briefs(briefs)[:limit] if briefs else [brief_case(brief or "")], Settings.of(workspaces)

    async def work(sidecar: "Sidecar") -> list[bool]:
        from evolution.rollouts import logged

        async def one(case: Case) -> bool:
            done = await logged.design(sidecar, case, settings.workspaces)
            made = f"{done.doc}, {done.errors} check errors: {' '.join(done.files)}"
            click.echo(f"{case.brief[:60]!r}: {f'failed: {done.fault}' if done.fault else made}")
            return not done.fault

        return await sidecar.each(cases, one)

    if failed := with_sidecar(settings.home, options, work).count(False):
        raise click.ClickException(f"{failed} of {len(cases)} briefs were not done")
