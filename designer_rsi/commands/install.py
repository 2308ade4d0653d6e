import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from designer_rsi.clients import jsonc, toml
from designer_rsi.clients.config_file import NAME, ConfigFile, launch_entry
from designer_rsi.clients.known import CLIENTS, Client
from designer_rsi.options import workspace_option
from server.settings import Profile, Settings

GUARDED_ON_MACOS = ("Documents", "Desktop", "Downloads")


@click.command()
@click.argument("name", metavar="CLIENT", type=click.Choice(list(CLIENTS)))
@workspace_option
@click.option("--tools", "profile", type=click.Choice(get_args(Profile)), help="Default: what suits the client.")
@click.option("--print", "only_print", is_flag=True, help="Show the entry, and change nothing.")
@click.option("--remove", is_flag=True, help="Take the entry out.")
def install(name: str, workspaces: tuple[Path, ...], profile: Profile | None, only_print: bool, remove: bool) -> None:
    """Add the server to claude-desktop, claude-code, cursor, vscode, codex or windsurf.

    Every other entry and comment is kept, and the file is backed up. Run again, it keeps the earlier workspaces,
    tools and home unless you give new ones. Quit Claude Desktop first: while it runs, it can overwrite the entry.
    """
    client = CLIENTS[name]
    if only_print and remove:
        raise click.UsageError("give --print or --remove, not both")
    if only_print:
        syntax = toml if client.path().suffix == ".toml" else jsonc
        click.echo(f"For {client.path()}:", err=True)
        click.echo(syntax.put("", [client.table], {NAME: launch_entry(client, profile, workspaces)}), nl=False)
        return
    config = ConfigFile(client)
    if remove:
        text = config.without_entry()
    else:
        profile = profile or next((each for each in get_args(Profile) if each in config.values_of("--tools")), None)
        folders = workspaces or [Path(folder) for folder in config.values_of("--workspace")]
        text = config.with_entry(launch_entry(client, profile, folders))
        make_inbox(folders)
        warn_of_guarded_folder(client)
    if text == config.text:
        click.echo(f"{NAME} is {'not' if remove else 'already'} in {config.path}")
        return
    backup = config.save(text)
    click.echo(f"{'Removed' if remove else 'Wrote'} {NAME} {'from' if remove else 'to'} {config.path}")
    if backup:
        click.echo(f"The earlier file is {backup}")
    if client.overwrites_config:
        click.echo(f"Quit {client.title} first: while it runs, it can overwrite this change.")
        click.echo("If it is running, quit it from the menu bar or tray, and run this command again. Then start it.")
    else:
        click.echo(f"Quit {client.title} and start it again.")


def make_inbox(workspaces: Sequence[Path]) -> None:
    inbox = Settings.of(workspaces).workspaces[0] / "inbox"
    try:
        inbox.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        click.echo(f"Warning: cannot make {inbox}: {error.strerror}", err=True)
    else:
        click.echo(f"Put photos, logos and tables for your designs in {inbox}")


def warn_of_guarded_folder(client: Client) -> None:
    for folder in GUARDED_ON_MACOS if sys.platform == "darwin" else ():
        if Path(sys.prefix).is_relative_to(Path.home() / folder):
            click.echo(
                f"Warning: this Python environment is in ~/{folder}, which macOS may not let {client.title} read. "
                "If the server does not start, make an environment elsewhere, such as ~/.venvs/designer-rsi, "
                "and run `install` from that one.",
                err=True,
            )
