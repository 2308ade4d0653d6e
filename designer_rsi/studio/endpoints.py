"""What the studio's routes share: reading a request, paging, and turning errors into answers."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

import anyio
import msgspec
from filelock import Timeout
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from design_tools.errors import DesignError
from server.http_guard import refusal
from skill_store.errors import SkillError

Item = TypeVar("Item")
Number = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Ordinal = Annotated[int, msgspec.Meta(ge=1, le=10**9)]
Coordinate = Annotated[float, msgspec.Meta(ge=-1e7, le=1e7)]
Json = dict[str, Any]
LONGEST_SEARCH = 200
REFUSALS = (DesignError, SkillError, msgspec.MsgspecError, UnicodeError, OSError, sqlite3.OperationalError, Timeout)


class Asked(msgspec.Struct):
    """Everything that a request can say, in its path, its query or its body."""

    doc: str = ""
    revision: Ordinal | None = None
    page: Ordinal | None = None
    page_id: str = ""
    size: Annotated[int, msgspec.Meta(ge=16, le=4096)] = 1024
    milliseconds: Number = 0
    format: str = ""
    episode: str = ""
    name: str = ""
    version: Number | None = None
    proposal: Number = 0
    case: str = ""
    layers: str = ""  # ids, with commas between
    part: Literal["alone", "without"] = "alone"
    number: Number = 0
    spot: tuple[Coordinate, Coordinate] = (0, 0)
    within: tuple[Coordinate, Coordinate] = (0, 0)  # the same spot, in the unit square of a layer
    choice: str = ""
    comment: Annotated[str, msgspec.Meta(max_length=4000)] = ""
    search: str = ""
    offset: Number = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=200)] = 24

    def __post_init__(self) -> None:
        self.search = self.search.strip().casefold()[:LONGEST_SEARCH]

    def window(self, items: Sequence[Item], row: Callable[[Item], Json]) -> Json:
        return {"total": len(items), "items": [row(item) for item in items[self.offset : self.offset + self.limit]]}

    def one_of(self, *choices: Item) -> Item:
        for choice in choices:
            if choice == self.choice:
                return choice
        raise DesignError(f"choose one of: {', '.join(map(str, choices))}")


async def asked_in(request: Request) -> Asked:
    body = msgspec.json.decode(await request.body() or b"{}", type=Json)
    return msgspec.convert({**request.query_params, **body, **request.path_params}, Asked, strict=False)


def json_response(data: Json) -> Response:
    return Response(msgspec.json.encode(data), headers={"Cache-Control": "no-store"}, media_type="application/json")


def picture_response(picture: bytes, caching: str) -> Response:
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    return Response(picture, headers={"Cache-Control": caching}, media_type=f"image/{kind}")


async def refused(request: Request, error: Exception) -> Response:
    return refusal(400, str(error).removesuffix("\nnothing was applied")[:600])


def in_turn(*routes: tuple[str, str, Callable[[Asked], Json | Response]]) -> list[Route]:
    """Routes that share database connections. They run one at a time, off the event loop, since a lock can wait."""
    turn = anyio.CapacityLimiter(1)

    def route(method: str, path: str, answer: Callable[[Asked], Json | Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            result = await anyio.to_thread.run_sync(answer, await asked_in(request), limiter=turn)
            return result if isinstance(result, Response) else json_response(result)

        return Route(f"/api/{path}", endpoint, methods=[method])

    return [route(*one) for one in routes]
