"""The server over Streamable HTTP at /mcp, beside the file routes and behind the guard."""

from collections.abc import Iterable
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request

from design_tools.outcome import Outcome
from server.app import INSTRUCTIONS, Transfers, build_server
from server.http_files import file_routes, file_url
from server.http_guard import Guard
from server.service import Service
from server.token_file import load_token

MAX_REQUEST_BYTES = 32_000_000  # a call may carry an SVG or a table inline
DOWNLOADS_LISTED = 20
CURL = 'curl -f -H "Authorization: Bearer $DESIGNER_RSI_TOKEN"'


def upload_command(base: str) -> str:
    return f"{CURL} -T FILE {base}files/inbox/NAME"


class HttpTransfers(Transfers):
    """A remote client shares no disk with the server, so paths alone are of no use to it."""

    instructions = (
        f"{INSTRUCTIONS}\nThe workspace is on this server's machine. To use a local file, upload it with "
        f"`{upload_command('BASE/')}` and pass the path inbox/NAME. BASE is this server's URL without /mcp, and the "
        "token is the one that the client connects with. An export's reply has URLs to download.\n"
    )

    def __init__(self, workspaces: tuple[Path, ...]) -> None:
        self.workspaces = workspaces

    def explain_outcome(self, request: Request, outcome: Outcome) -> None:
        if outcome.files:
            listed = outcome.files[:DOWNLOADS_LISTED]
            urls = [f"{request.base_url}{file_url(self.workspaces, Path(file))}" for file in listed]
            more = {"more": len(outcome.files) - len(urls)} if len(outcome.files) > len(urls) else {}
            outcome.data["download"] = {"urls": urls, **more, "with": f"{CURL} -o FILE URL"}

    def explain_error(self, request: Request, message: str) -> str:
        if "no file " not in message:
            return message
        return f"{message}\nFrom another machine, upload it: {upload_command(str(request.base_url))}"


def build_app(service: Service, hosts: Iterable[str] = ()) -> Guard:
    settings, service.shared = service.settings, True
    app = build_server(service, transfers=HttpTransfers(settings.workspaces)).streamable_http_app(
        max_request_body_size=MAX_REQUEST_BYTES,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # the guard's job
        custom_starlette_routes=file_routes(settings.workspaces),
    )
    return Guard(app, load_token(settings.home), hosts)
