import asyncio
import contextlib
import signal
import tempfile
import threading
import webbrowser
from pathlib import Path

import click

from design_tools.errors import DesignError
from designer_rsi.options import workspace_option
from server.settings import Settings
from server.workers import Workers

WORKER = "designer_rsi.studio.worker"
USUAL_PORT = 7341  # the same each time, so that a bookmark or an open tab goes on working


@click.command()
@workspace_option
@click.option("--port", type=click.IntRange(0, 65535), help=f"Default: {USUAL_PORT}, or a free one if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def studio(workspaces: tuple[Path, ...], port: int | None, no_browser: bool) -> None:
    """Open a local page to watch and edit documents, give feedback and steer skills."""
    with (
        tempfile.TemporaryDirectory(prefix="designer-rsi-studio-", ignore_cleanup_errors=True) as scratch,
        Workers(most=3, module=WORKER) as workers,
        Workers(most=2, module=WORKER) as stage,  # its own, so that an edit never waits behind the checks
    ):
        from designer_rsi.studio.app import build_studio
        from server.http_listener import Listener

        guard = build_studio(Settings.of(workspaces), Path(scratch), workers, stage)
        try:
            listener = Listener(guard, USUAL_PORT if port is None else port)
        except DesignError:
            if port is not None:
                raise
            listener = Listener(guard, 0)
        click.echo(f"The studio is at {listener.url}{guard.link()}\nThe link lets one browser in. Ctrl-C stops it.")
        if not no_browser:  # with a link of its own, which leaves the printed one for another browser
            threading.Thread(target=webbrowser.open, args=[listener.url + guard.link()], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped too
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(listener.serve())
