"""Runs an ASGI app on a port."""

import socket

import uvicorn
from starlette.types import ASGIApp

from design_tools.errors import DesignError


class Listener:
    """Takes the port at once, so that `url` can be shown before `serve` is awaited. Port 0 picks a free one."""

    def __init__(self, app: ASGIApp, port: int, host: str = "127.0.0.1") -> None:
        try:
            self.socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            raise DesignError(f"cannot listen on {host} port {port}: {error.strerror}; choose another") from error
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{self.socket.getsockname()[1]}"
        # No access log, since a link holds a key. Event streams never end, so shutdown does not wait long for them.
        # Idle connections outlast the clients' own, or a request could be sent down one that is being closed.
        self.server = uvicorn.Server(
            uvicorn.Config(
                app,
                log_level="warning",
                access_log=False,
                ws="none",
                timeout_graceful_shutdown=2,
                timeout_keep_alive=120,
            )
        )

    async def serve(self) -> None:
        """Until `stop` or a signal."""
        await self.server.serve([self.socket])

    def stop(self) -> None:
        self.server.should_exit = True
