"""The studio's page and its routes, behind the guard."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from design_tools.text.packaged import packaged_cuts
from designer_rsi.studio.briefs import brief_routes
from designer_rsi.studio.clients import Clients
from designer_rsi.studio.comments import comment_routes
from designer_rsi.studio.directions import Directions
from designer_rsi.studio.documents import Documents
from designer_rsi.studio.endpoints import REFUSALS, refused
from designer_rsi.studio.inbox import inbox_routes
from designer_rsi.studio.launch import launch_routes
from designer_rsi.studio.learning import Learning
from designer_rsi.studio.looking import FOR_GOOD, Looking
from designer_rsi.studio.pulse import pulse_routes
from designer_rsi.studio.skills import Skills
from designer_rsi.studio.stage import Stage
from server.http_files import file_routes
from server.http_guard import LINK_SECONDS, Guard, refusal_for
from server.settings import Settings
from server.token_file import load_token
from server.workers import Workers

PAGE = Path(__file__).with_name("page")
# Named here, since Windows takes types from a registry in which .js is often text/plain.
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
FONTS = {"text": "Inter", "display": "Fraunces", "code": "JetBrains Mono"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'"
)
SIGN_IN = (
    "open the link that “designer-rsi studio” printed in its terminal. A link works once, within "
    f"{LINK_SECONDS // 60} minutes. For a new one, stop the studio with Ctrl-C and run that command again"
)


def static_route() -> Route:
    headers = {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"}
    files = {path.relative_to(PAGE).as_posix(): path for path in PAGE.rglob("*") if path.suffix in TYPES}
    fonts = {
        f"fonts/{use}.ttf": next(Path(str(cut.source)) for cut in packaged_cuts(family) if not cut.italic)
        for use, family in FONTS.items()
    }

    async def send(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name in fonts:
            return FileResponse(fonts[name], headers={"Cache-Control": FOR_GOOD}, media_type="font/ttf")
        if name in files:
            return FileResponse(files[name], headers=headers, media_type=TYPES[files[name].suffix])
        return refusal_for(request, 404, "the studio has no such page")

    return Route("/{name:path}", send)


def build_studio(settings: Settings, scratch: Path, workers: Workers, stage: Workers) -> Guard:
    home, workspace = settings.home, settings.workspaces[0]
    routes = [
        *Documents(home).routes(),
        *brief_routes(home),
        *(looking := Looking(home, scratch, workers)).routes(),
        *Directions(home, looking).routes(),
        *Stage(settings, stage).routes(),
        *comment_routes(home),
        *Skills(home).routes(),
        *Clients(home).routes(),
        *Learning(home).routes(),
        *inbox_routes(workspace),
        *launch_routes(settings),
        *pulse_routes(home, workspace),
        *file_routes(settings.workspaces),
        static_route(),
    ]
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(REFUSALS, refused))
    return Guard(app, load_token(home), sign_in=SIGN_IN)
