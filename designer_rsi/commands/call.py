import asyncio
import json
import sys
import tempfile
from pathlib import Path

import click

from designer_rsi.options import workspace_option
from server.settings import Settings
from server.workers import Workers


@click.command()
@click.argument("tool")
@click.argument("arguments", metavar="JSON", default="{}")
@workspace_option
def call(tool: str, arguments: str, workspaces: tuple[Path, ...]) -> None:
    """Run one tool and print its reply. JSON may be - for standard input. Pictures go to temporary files."""
    try:
        given = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="JSON") from None
    if not isinstance(given, dict):
        raise click.BadParameter("must be an object", param_hint="JSON")
    with Workers() as workers:
        from server.replies import compact
        from server.service import Service

        outcome = asyncio.run(Service(Settings.of(workspaces), workers).call(tool, given))
    for picture in outcome.pictures:
        with tempfile.NamedTemporaryFile(prefix="preview-", suffix=".jpg", delete=False) as file:
            file.write(picture)
        outcome.data.setdefault("pictures", []).append(file.name)
    click.echo(compact(outcome.data))
