"""Options that several commands share."""

from pathlib import Path

import click

workspace_option = click.option(
    "--workspace",
    "workspaces",
    multiple=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder that tools may read and write; repeatable. Default: 'Designer RSI' in your documents.",
)
tools_option = click.option(
    "--tools",
    "profile",
    type=click.Choice(["full", "compact"]),
    default="full",
    help="compact lists the main tools, with the rest behind find_tools and batch.",
)
