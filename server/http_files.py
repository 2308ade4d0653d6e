"""Uploads and downloads: PUT and GET of /files/PATH, within the workspaces."""

import errno
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from design_tools.errors import DesignError
from design_tools.limits import MAX_FILE_BYTES
from design_tools.storage.workspace import Workspace, stage
from server.http_guard import refusal

# An SVG or HTML file that a browser showed from this origin could act with the user's cookie.
INERT = {"Content-Security-Policy": "sandbox; default-src 'none'", "Cache-Control": "no-store"}
STATUS = {errno.ENOSPC: 507, errno.EACCES: 403, errno.EROFS: 403}


def file_url(workspaces: Sequence[Path], file: Path) -> str:
    """Where a file in a workspace is served, relative to the app's root."""
    workspace = Workspace(workspaces)
    real = workspace.resolve(file)
    index, root = next((index, root) for index, root in enumerate(workspace.roots) if real.is_relative_to(root))
    return f"files/{quote(real.relative_to(root).as_posix())}" + (f"?workspace={index}" if index else "")


def file_routes(workspaces: Sequence[Path], limit: int = MAX_FILE_BYTES) -> list[Route]:
    workspace = Workspace(workspaces)
    roots = {str(index): root for index, root in enumerate(workspace.roots)}

    async def transfer(request: Request) -> Response:
        if not (root := roots.get(request.query_params.get("workspace", "0"))):
            return refusal(404, f"workspace must be one of {', '.join(roots)}")
        try:
            path = workspace.resolve(root / request.path_params["path"])
            return await upload(request, path, limit) if request.method == "PUT" else download(path)
        except DesignError as error:
            return refusal(403, str(error))
        except (OSError, RuntimeError) as error:  # the second is a loop of links
            return refusal(STATUS.get(getattr(error, "errno", 0), 400), str(error)[:300])

    return [Route("/files/{path:path}", transfer, methods=["GET", "PUT"])]


def download(path: Path) -> Response:
    if not path.is_file():
        return refusal(404, f"no file {path}")
    path.open("rb").close()  # an unreadable file must fail before the status is sent
    return FileResponse(path, headers=INERT, media_type="application/octet-stream", filename=path.name)


async def upload(request: Request, path: Path, limit: int) -> Response:
    """The file appears whole or not at all."""
    overwrite = request.query_params.get("overwrite") == "true"
    taken = refusal(409, f"{path} exists; add ?overwrite=true, or choose another name")
    too_large = refusal(413, f"a file may have at most {limit:,} bytes")
    if path.is_dir() or request.path_params["path"][-1:] in ("", "/"):
        return refusal(400, f"{path} is a folder; end the address with the file's name")
    if path.exists() and not overwrite:
        return taken
    if float(request.headers.get("content-length", 0)) > limit:
        return too_large
    partial, size = stage(path, b""), 0
    try:
        async with await anyio.open_file(partial, "wb") as file:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit:
                    return too_large
                await file.write(chunk)
        if not overwrite:
            path.touch(exist_ok=False)  # of two uploads to one name, only one gets past this
        partial.replace(path)
    except FileExistsError:
        return taken
    except ClientDisconnect:
        return refusal(400, "the upload was cut short, and nothing was kept")
    finally:
        partial.unlink(missing_ok=True)
    return JSONResponse({"path": str(path), "bytes": size}, 201)
