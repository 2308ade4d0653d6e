import asyncio
import gc
from pathlib import Path

import click

from designer_rsi.options import tools_option, workspace_option
from server.settings import Profile, Settings
from server.workers import Workers


@click.command()
@workspace_option
@tools_option
def serve(workspaces: tuple[Path, ...], profile: Profile) -> None:
    """Run the MCP server on stdio."""
    with Workers() as workers:  # first, so that the engine loads while the MCP SDK does
        gc.disable()
        from server.app import serve_stdio
        from server.service import Service

        gc.freeze()
        gc.enable()
        asyncio.run(serve_stdio(Service(Settings.of(workspaces, profile), workers)))
