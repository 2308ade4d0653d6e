import asyncio
import json
from dataclasses import replace

import pytest
from mcp import Client

from design_tools.outcome import Head, Outcome
from server.app import INSTRUCTIONS, build_server
from server.http_app import build_app
from server.journal import Journal
from server.replies import reply_text
from skill_store.bank import Advice
from tests.evolution.lab import plant, poster_skill

URI = "skill://poster/SKILL.md"


async def ask(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error and result.structured_content is None, result.content[0].text
    return json.loads(result.content[0].text)


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.filterwarnings("ignore:resources/subscribe")
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_skills_are_served_every_way_and_reload_without_a_restart(service, mode):
    path = plant(service.settings.home, poster_skill()).path("poster")
    heard = asyncio.Queue()

    async def told(message):
        await heard.put(type(message).__name__)

    async def listen(client, ready):
        async with client.listen(
            prompts_list_changed=True, resources_list_changed=True, resource_subscriptions=[URI]
        ) as events:
            ready.set()
            async for event in events:
                await told(event)

    async def served(client):
        return [
            (await client.read_resource(URI)).contents[0].text,
            (await client.get_prompt("poster")).messages[0].content.text,
            (await ask(client, "load_skill", name="poster"))["skill"],
            (await ask(client, "create_document", brief="A poster", preset="a4"))["skills"][0]["skill"],
        ]

    async with Client(build_server(service), mode=mode, message_handler=told if mode == "legacy" else None) as client:
        if mode == "legacy":
            await client.subscribe_resource(URI)
        else:
            listening = asyncio.create_task(listen(client, ready := asyncio.Event()))
            await ready.wait()
        assert all("Stack the copy" in text for text in await served(client))
        path.write_text(poster_skill("- Go large.").text, encoding="utf-8")
        assert len({await asyncio.wait_for(heard.get(), 20) for _ in range(3)}) == 3
        assert all("Go large" in text for text in await served(client))

        path.write_text("---\nname: [broken", encoding="utf-8")
        (other := path.parent.with_name("menu")).mkdir()
        (other / "SKILL.md").write_text(poster_skill(name="menu", description="Menus.").text, encoding="utf-8")
        await asyncio.wait_for(heard.get(), 20)
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["menu", "poster"]
        assert all("Go large" in text for text in await served(client))
        if mode != "legacy":
            listening.cancel()


async def test_errors_come_all_at_once_and_nothing_is_applied(service):
    async with Client(build_server(service, watch=False)) as client:
        doc = (await ask(client, "create_document", brief="A test", width=100, height=100))["doc"]
        calls = [
            {"tool": "add_rectangle", "args": {"name": "box"}},
            {"tool": "export", "args": {"path": "early.png"}},
            {"tool": "move_layer", "args": {"layer": "bax", "x": 1}},
            {"tool": "add_ellipse", "args": {"colour": "red", "width": "wide"}},
            {"tool": "add_rectangel"},
        ]
        lines = (await refusal(client, "batch", doc=doc, calls=calls)).splitlines()
        assert [line.partition(" ")[0] for line in lines] == ["calls[2]", "calls[3]", "calls[3]", "calls[4]", "nothing"]
        assert "did you mean 'box'" in lines[0] and "did you mean 'add_rectangle'" in lines[3]
        assert (await ask(client, "describe_document", doc=doc))["layers"] == []
        assert not list(service.settings.workspaces[0].glob("*"))
        assert "box" in (await ask(client, "batch", doc=doc, calls=json.dumps(calls[:1])))["boxes"]
        assert "inbox" in await refusal(client, "place_image", doc=doc, path="pasted.png")


async def test_an_episode_holds_the_brief_the_skills_the_calls_and_the_signals(service):
    plant(service.settings.home, poster_skill())
    async with Client(build_server(service, watch=False)) as client:
        doc = (await ask(client, "create_document", brief="A poster for Zoë", preset="300x200"))["doc"]
        await ask(client, "add_text", doc=doc, text="Hi")
        await refusal(client, "move_layer", doc=doc, layer="nope", x=1)
        await ask(client, "undo", doc=doc)
        await ask(client, "batch", doc=doc, calls=[{"tool": "give_feedback", "args": {"verdict": "bad"}}])
        await ask(client, "start_revision", doc=doc, brief="It is empty")
    first, second = service.journal.episodes()
    assert (first.brief, first.final_revision, first.closed, second.start_revision) == ("A poster for Zoë", 3, True, 3)
    assert first.delivered == {"poster": poster_skill().digest}
    assert [call["ok"] for call in service.journal.rows("calls", first.id)] == [1, 0, 1, 1]
    assert [signal["kind"] for signal in service.journal.rows("signals", first.id)] == ["undo", "bad", "next brief"]


def test_a_private_brief_is_not_left_on_the_episode_before_it():
    journal = Journal(None)
    for brief, private in (("Public", False), ("Secret", True)):
        outcome = Outcome({"doc": "d1"}, heads={"d1": Head(1, False, private)})
        journal.begin("start_revision", {"brief": brief}, outcome, Advice([], []), "full", "client")
    assert journal.db.execute("select * from signals").fetchall() == []


@pytest.mark.parametrize("shared", [False, True])
async def test_a_call_without_a_document_is_credited_only_to_a_lone_clients_episode(service, shared):
    plant(service.settings.home, poster_skill())
    if shared:
        build_app(service)  # serving HTTP is what makes it shared
    server = build_server(service, watch=False)
    async with Client(server) as ann, Client(server) as bob:
        for client in (bob, ann):
            await ask(client, "create_document", brief="Something", preset="300x200")
        await ask(bob, "load_skill", name="poster")
        await ask(bob, "suggest_skill", name="menu", description="Menus.", body="## Steps\n1. List the dishes.")
        first, latest = service.journal.episodes()
    assert (first.delivered, list(latest.delivered)) == ({}, [] if shared else ["poster"])
    assert service.journal.db.execute("select episode from suggestions").fetchall() == [
        (None if shared else latest.id,)
    ]
    assert (first.closed, latest.closed) == (not shared, False)


@pytest.mark.parametrize(
    ("profile", "fewest", "most", "size"), [("full", 240, 400, 200_000), ("compact", 8, 14, 9_000)]
)
async def test_tool_lists_fit_clients(service, profile, fewest, most, size):
    service.settings = replace(service.settings, profile=profile)
    async with Client(build_server(service, watch=False)) as client:
        listed = await client.list_tools()
    assert fewest <= len(listed.tools) <= most and listed.next_cursor is None
    assert len(listed.model_dump_json(by_alias=True, exclude_none=True).encode()) <= size
    assert len(INSTRUCTIONS.encode()) < 2_000 and all(len(tool.name) <= 40 for tool in listed.tools)


def test_a_reply_too_long_is_still_one_object_and_says_that_it_was_cut():
    text = reply_text({"doc": "d1", "flattened": ["layer: " + "x" * 90] * 5_000})
    assert len(text) <= 20_000 and json.loads(text).keys() == {"doc", "flattened", "cut"}
