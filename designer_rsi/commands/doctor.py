import sys
from pathlib import Path

import click

from designer_rsi.options import workspace_option
from server.settings import Settings

COLOURS = {"ok": "green", "skip": "yellow", "FAIL": "red"}


@click.command()
@workspace_option
def doctor(workspaces: tuple[Path, ...]) -> None:
    """Check the home, workspace, fonts, renderer, clients and model, and say how to fix each.

    If a model endpoint is set, each model is asked for one token. Exits with 1 if a check fails.
    """
    from designer_rsi.diagnosis import CHECKS, results_of

    settings, failed = Settings.of(workspaces), False
    for area in CHECKS:
        for state, found, fix in results_of(area, settings):
            click.echo(f"{click.style(f'{state:<4}', fg=COLOURS[state])}  {area:<9}  {found}")
            if fix:
                click.echo(f"{'':<15}  To fix: {fix}" if state == "FAIL" else f"{'':<15}  If wanted: {fix}")
            failed |= state == "FAIL"
    sys.exit(int(failed))
