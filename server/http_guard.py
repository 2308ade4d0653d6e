"""Demands the token, and checks Host and Origin, on any address."""

import html
import secrets
import time
from collections.abc import Iterable
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server.token_file import derived, matches

LOOPBACK = ("localhost", "127.0.0.1", "::1")
COOKIE = "designer_rsi"
COOKIE_SECONDS = 30 * 24 * 3600
LINK_SECONDS = 15 * 60
DEFAULT_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
CHALLENGES = {401: {"WWW-Authenticate": "Bearer"}}
REFUSAL_PAGE = Path(__file__).with_name("refusal_page.html")
TITLES = {401: "This browser is not signed in", 404: "There is no such page"}


def refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status, CHALLENGES.get(status))


def wants_page(request: HTTPConnection) -> bool:
    return "text/html" in request.headers.get("accept", "")


def refusal_for(request: HTTPConnection, status: int, message: str) -> Response:
    """A page for a person who opened the address, and JSON for a program."""
    if not wants_page(request):
        return refusal(status, message)
    nonce = secrets.token_urlsafe(16)
    page = Template(REFUSAL_PAGE.read_text(encoding="utf-8")).substitute(
        title=TITLES.get(status, "This address is refused"),
        message=html.escape(f"{message[:1].upper()}{message[1:]}."),
        nonce=nonce,
    )
    policy = f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'"
    return HTMLResponse(page, status, {"Content-Security-Policy": policy, **CHALLENGES.get(status, {})})


def host_name(address: str) -> str | None:
    """`Studio.example:80` is `studio.example`, and `[::1]:80` is `::1`."""
    try:
        return urlsplit(f"//{address}").hostname
    except ValueError:
        return None


class Guard:
    """Wraps an ASGI app. A program sends `Authorization: Bearer TOKEN`; a browser opens `link()`.

    The link works once, and trades its key for a cookie that scripts cannot read. A browser sends a cookie to every
    port of a host, so this one is confined to an unguessable folder, in which the app then appears: a page must use
    relative URLs. `sign_in` tells a person who is turned away how to get a link.
    """

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str] = (), sign_in: str = "") -> None:
        self.app, self.token, self.sign_in = app, token, sign_in
        self.hosts = {*LOOPBACK, *filter(None, map(host_name, hosts))}
        self.folder, self.cookie = f"/{derived(token, 'folder')[:16]}", derived(token, "cookie")
        self.keys: dict[str, float] = {}  # those not yet used, and when each expires

    def link(self) -> str:
        """The path and query that let one browser in."""
        key = secrets.token_urlsafe(24)
        self.keys[key] = time.time() + LINK_SECONDS
        return f"{self.folder}/?key={key}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(raw=list(message.get("headers", [])))
                for name, value in DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
                message = {**message, "headers": headers.raw}
            await send(message)

        if scope["path"].startswith(f"{self.folder}/"):
            scope = {**scope, "root_path": self.folder}
        request = HTTPConnection(scope)
        answer = self.misdirected(request) or self.unauthorised(request) or self.app
        await answer(scope, receive, send_with_headers)

    def misdirected(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        reached, _ = request.scope.get("server") or ("", 0)  # a bare address cannot be rebound, as a name can
        if host_name(host) not in {*self.hosts, reached}:
            return refusal_for(
                request, 421, f"this server does not answer to {host[:100]!r}; start it with --allow-host NAME"
            )
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return refusal_for(request, 403, f"pages from {origin[:100]!r} may not use this server")
        return None

    def unauthorised(self, request: HTTPConnection) -> Response | None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and matches(given.strip(), self.token):
            return None
        if request.scope.get("root_path") != self.folder:
            return self.turned_away(
                request, "send the header 'Authorization: Bearer TOKEN', or open the link that was printed"
            )
        # SameSite counts another port as the same site, and images and links carry no Origin.
        is_own = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        is_known = is_own and matches(request.cookies.get(COOKIE, ""), self.cookie)
        key = request.query_params.get("key") if request.scope["path"] == f"{self.folder}/" else None
        if key and (self.keys.pop(key, 0) > time.time() or is_known):
            welcome, is_secure = RedirectResponse(f"{self.folder}/", 303), request.scope["scheme"] == "https"
            welcome.set_cookie(
                COOKIE,
                self.cookie,
                COOKIE_SECONDS,
                path=self.folder,
                secure=is_secure,
                httponly=True,
                samesite="strict",
            )
            return welcome
        return None if is_known else self.turned_away(request, "a link works once; run the command again for a new one")

    def turned_away(self, request: HTTPConnection, message: str) -> Response:
        return refusal_for(request, 401, self.sign_in if self.sign_in and wants_page(request) else message)
