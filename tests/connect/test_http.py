import asyncio
import io
import json
import subprocess

import httpx2
import pytest
from PIL import Image

from benchmarks.http_soak import soak
from tests.connect.serving import COMMAND, serving
from tests.evolution.lab import poster_skill
from tests.server.test_protocol import ask, refusal


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_remote_client_is_told_how_to_upload_and_download(served, mode):
    photo = io.BytesIO()
    Image.new("RGB", (40, 40), "#c03020").save(photo, "PNG")
    async with served.client(mode) as client, httpx2.AsyncClient(headers=served.bearer, trust_env=False) as http:
        assert "files/inbox/NAME" in client.instructions and len(client.instructions.encode()) < 2_000
        doc = (await ask(client, "create_document", brief="A test", width=40, height=40))["doc"]
        told = await refusal(client, "place_image", doc=doc, path=f"inbox/{mode}.png")
        await http.put(told.split()[-1].replace("NAME", f"{mode}.png"), content=photo.getvalue())
        await ask(client, "place_image", doc=doc, path=f"inbox/{mode}.png", x=0, y=0, width=40, height=40)
        (url,) = (await ask(client, "export", doc=doc, path=f"out/Zoë {mode}.png"))["download"]["urls"]
        picture = Image.open(io.BytesIO((await http.get(url)).content))
    assert picture.convert("RGB").getpixel((20, 20)) == (0xC0, 0x30, 0x20)


def test_the_server_is_on_loopback_and_guards_every_route(served):
    assert served.url.startswith("http://127.0.0.1:")
    with httpx2.Client(base_url=served.url, trust_env=False) as http:
        for method, path in [("POST", "/mcp"), ("GET", "/mcp"), ("GET", "/files/a"), ("PUT", "/files/a"), ("GET", "/")]:
            assert http.request(method, path).status_code == 401
        assert http.post("/mcp", headers=served.bearer | {"Origin": "http://other.test"}).status_code == 403
        assert http.post("/mcp", headers=served.bearer | {"Host": "other.test"}).status_code == 421
        assert http.get("/files/a", headers=served.bearer | {"Host": "studio.test"}).status_code == 404


async def test_hot_reload_reaches_clients_of_both_generations(served):
    heard = asyncio.Event()

    async def told(message):
        if "Prompt" in type(message).__name__:
            heard.set()

    async with (
        served.client("legacy", message_handler=told) as old,
        served.client() as new,
        new.listen(prompts_list_changed=True) as events,
    ):
        await old.list_prompts()
        text = poster_skill("- Go large.").text
        (served.home / "skills" / "poster" / "SKILL.md").write_text(text, encoding="utf-8")
        await asyncio.wait_for(asyncio.gather(anext(aiter(events)), heard.wait()), 20)
        for client in (old, new):
            assert "Go large" in (await client.get_prompt("poster")).messages[0].content.text


async def test_many_clients_and_a_second_server_lose_no_edit(served):
    with serving(served.home.parent) as second:
        report = await soak([served, second], clients=8, seconds=1)
    assert report.faults == [] and report.jobs >= 8


def test_stdio_carries_only_protocol_in_utf8_and_loads_nothing_of_http(tmp_path, monkeypatch):
    for name, value in {"DESIGNER_RSI_HOME": tmp_path, "PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}.items():
        monkeypatch.setenv(name, str(value))
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    requests = [("initialize", hello), ("tools/call", {"name": "日本語"}), ("tools/list", {})]
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "serve", "--workspace", str(tmp_path)]
    with (
        (tmp_path / "log").open("wb") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        replies = []
        for index, (method, params) in enumerate(requests):
            request = {"jsonrpc": "2.0", "id": index, "method": method, "params": params}
            server.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
            server.stdin.flush()
            replies.append(json.loads(server.stdout.readline().decode("utf-8"))["result"])
        assert server.communicate()[0] == b""
    assert "日本語" in replies[1]["content"][0]["text"]
    imported = {line.split("|")[-1].strip() for line in (tmp_path / "log").read_text(encoding="utf-8").splitlines()}
    assert "server.app" in imported and not imported & {"server.http_guard", "server.http_files", "skia", "anthropic"}
