import asyncio
import contextlib
import gc
import signal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from designer_rsi.options import tools_option, workspace_option
from server.settings import Profile, Settings
from server.workers import Workers

if TYPE_CHECKING:
    from server.service import Service


@click.command()
@workspace_option
@tools_option
@click.option("--http", "port", type=click.IntRange(0, 65535), metavar="PORT", help="Serve HTTP; 0 picks a free port.")
@click.option("--host", metavar="ADDRESS", help="With --http, the address to listen on. Default: 127.0.0.1.")
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="A name that clients use; repeatable.")
def serve(workspaces: tuple[Path, ...], profile: Profile, port: int | None, host: str | None, names: list[str]) -> None:
    """Run the MCP server, on stdio unless --http is given."""
    if port is None and (host or names):
        raise click.UsageError("--host and --allow-host need --http PORT")
    with Workers() as workers:  # first, so that the engine loads while the MCP SDK does
        gc.disable()
        from server.app import serve_stdio
        from server.service import Service

        gc.freeze()
        gc.enable()
        service = Service(Settings.of(workspaces, profile), workers)
        if port is None:
            asyncio.run(serve_stdio(service))
        else:
            serve_http(service, port, host or "127.0.0.1", names)


def serve_http(service: "Service", port: int, host: str, names: list[str]) -> None:
    from server.http_app import build_app
    from server.http_guard import LOOPBACK
    from server.http_listener import Listener
    from server.token_file import token_path

    listener = Listener(build_app(service, [host, *names]), port, host)
    click.echo(f"Serving {listener.url}/mcp\nThe bearer token is in {token_path(service.settings.home)}", err=True)
    if host not in LOOPBACK:
        click.echo("Plain HTTP shows the token to the network: put a TLS proxy or a VPN in front.", err=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped too
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(listener.serve())
