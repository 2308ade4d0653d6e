import os
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from design_tools.errors import DesignError
from server.http_files import file_routes, file_url
from server.http_guard import Guard
from server.token_file import load_token

TOKEN = "t" * 40
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def guard(tmp_path):
    routes = file_routes([tmp_path / "work", tmp_path / "brand"], limit=1000)
    return Guard(Starlette(routes=[Route("/", lambda _: PlainTextResponse("page")), *routes]), TOKEN, ["Studio.test"])


def visitor(guard, headers=None):
    """Calls the app directly, with no socket."""
    transport = httpx2.ASGITransport(guard)
    return httpx2.AsyncClient(transport=transport, base_url="http://127.0.0.1:8000", headers=headers)


def test_the_token_is_made_once_and_only_its_user_can_read_it(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        (token,) = set(pool.map(load_token, [tmp_path / "home"] * 4))
    assert len(token) >= 43 and token != load_token(tmp_path / "other")
    path = tmp_path / "home" / "token"
    if os.name == "posix":
        assert path.stat().st_mode & 0o777 == 0o600
        path.chmod(0o644)
        assert load_token(path.parent) == token and path.stat().st_mode & 0o777 == 0o600
    path.write_text("short", encoding="utf-8")
    with pytest.raises(DesignError, match="delete it"):
        load_token(path.parent)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (BEARER, 200),
        ({}, 401),
        ({"Authorization": "Bearer "}, 401),
        ({"Authorization": f"Bearer {TOKEN[1:]}"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        (BEARER | {"Host": "studio.test", "Origin": "https://studio.test"}, 200),
        (BEARER | {"Host": "[::1]:8000"}, 200),
        (BEARER | {"Host": "other.test:8000"}, 421),
        (BEARER | {"Host": "localhost.other.test"}, 421),
        (BEARER | {"Host": "["}, 421),
        (BEARER | {"Host": ""}, 421),
        (BEARER | {"Origin": "http://127.0.0.1:8000"}, 200),
        (BEARER | {"Origin": "http://127.0.0.1:9000"}, 403),
        (BEARER | {"Origin": "http://other.test"}, 403),
        (BEARER | {"Origin": "null"}, 403),
    ],
)
async def test_every_request_needs_the_token_and_our_host_and_origin(guard, headers, status):
    assert (await visitor(guard, headers).get("/")).status_code == status


async def test_the_checks_hold_on_an_address_that_is_not_loopback(guard):
    client, url = visitor(guard), "http://192.0.2.7:8000/"
    assert (await client.get(url, headers=BEARER)).status_code == 200
    assert (await client.get(url)).status_code == 401
    assert (await client.get(url, headers=BEARER | {"Host": "other.test"})).status_code == 421
    assert (await client.get(url, headers=BEARER | {"Origin": "http://other.test"})).status_code == 403


async def test_a_link_lets_one_browser_in_without_showing_it_the_token(guard):
    link, browser = guard.link(), visitor(guard)
    welcome = await browser.get(link)
    page, cookie = welcome.headers["location"], welcome.headers["set-cookie"]
    assert TOKEN not in link + cookie and "key" not in page
    assert {"HttpOnly", "SameSite=strict", f"Path={page.rstrip('/')}"} <= set(cookie.split("; "))
    assert (await browser.get(page)).text == "page"
    assert (await browser.put(f"{page}files/a.txt", content=b"a")).status_code == 201
    assert (await browser.get(link)).status_code == 303
    assert (await browser.get("/")).status_code == 401
    assert (await browser.get(page, headers={"Sec-Fetch-Site": "same-site"})).status_code == 401
    assert (await visitor(guard).get(link)).status_code == (await visitor(guard).get(page)).status_code == 401
    stale = guard.link()
    guard.keys = dict.fromkeys(guard.keys, 0)
    assert (await visitor(guard).get(stale)).status_code == 401


async def test_files_go_up_and_come_down_and_are_replaced_only_on_request(guard, tmp_path):
    client, file = visitor(guard, BEARER), tmp_path / "brand" / "in box" / "Zoë #1%.svg"
    url = file_url([tmp_path / "work", tmp_path / "brand"], file)
    assert (await client.put(url, content=b"<svg/>")).json() == {"path": str(file), "bytes": 6}
    assert (await client.put(url, content=b"new")).status_code == 409
    got = await client.get(url)
    assert got.content == b"<svg/>" and got.headers["content-type"] == "application/octet-stream"
    assert got.headers["content-disposition"].startswith("attachment")
    assert "sandbox" in got.headers["content-security-policy"] and got.headers["x-content-type-options"] == "nosniff"
    assert (await client.put(f"{url}&overwrite=true", content=b"new")).status_code == 201
    assert file.read_bytes() == b"new"
    for path, status in [("files/none.png", 404), ("files/", 404), ("files/a?workspace=7", 404)]:
        assert (await client.get(path)).status_code == status
    for path in ("files/", "files/inbox/", "files/" + "n" * 300):
        assert (await client.put(path, content=b"x")).status_code == 400


async def test_an_upload_that_is_too_large_or_loses_a_race_leaves_nothing(guard, tmp_path):
    async def endless():
        while True:
            yield b"x" * 300

    async def overtaken():
        yield b"mine"
        (tmp_path / "work" / "race.txt").write_bytes(b"theirs")

    client = visitor(guard, BEARER)
    assert (await client.put("files/big", content=b"x" * 1001)).status_code == 413
    assert (await client.put("files/big", content=endless())).status_code == 413
    assert (await client.put("files/race.txt", content=overtaken())).status_code == 409
    assert {path.name: path.read_bytes() for path in (tmp_path / "work").iterdir()} == {"race.txt": b"theirs"}


@pytest.mark.parametrize("path", ["%2e%2e/private.txt", "a/%2e%2e/%2e%2e/private.txt", "{outside}", "link.txt", "a%00"])
async def test_no_path_leads_outside_the_workspaces(guard, tmp_path, path):
    (private := tmp_path / "private.txt").write_bytes(b"private")
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "link.txt").symlink_to(private)
    client, url = visitor(guard, BEARER), f"files/{path.format(outside=private)}?overwrite=true"
    assert (await client.get(url)).status_code == (await client.put(url, content=b"x")).status_code == 403
    assert private.read_bytes() == b"private"
