"""A client stays connected to a real server while a real sidecar, in its own process, learns from its work."""

import asyncio
import json
import os
import random
import sys
from pathlib import Path
from typing import Any

import click
from mcp import Client, StdioServerParameters
from mcp_types import TextContent

from design_tools.errors import DesignError
from designer_rsi.demo.briefs import demo_briefs
from designer_rsi.demo.stand_in.designer import next_call
from designer_rsi.status_text import one_proposal
from evolution.config import Endpoint
from evolution.records import Proposal, Records
from evolution.rollouts.cases import Case
from skill_store.skill import Skill
from skill_store.store import SkillStore

COMMAND = ["-P", "-m", "designer_rsi"]
SHOWN = 3
Reply = dict[str, Any]


def heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


async def ask(client: Client, tool: str, arguments: Reply) -> Reply:
    result = await client.call_tool(tool, arguments)
    block = result.content[0]
    assert isinstance(block, TextContent)
    if result.is_error:
        raise DesignError(f"{tool}: {block.text}")
    return dict(json.loads(block.text))


async def do_brief(client: Client, case: Case) -> tuple[str, int]:
    """The stand-in works through the client as a chat model would. Returns the document and its check errors."""
    started = await ask(client, "create_document", {"brief": case.brief} | case.canvas)
    messages: list[Reply] = [{"content": f"{json.dumps(started)}\nThe brief:\n{case.brief}"}]
    while call := next_call(messages, 0, random.Random()):
        result = {"tool_use_id": "", "content": [{"text": json.dumps(await ask(client, *call))}]}
        messages.append({"content": [result]})
    return started["doc"], (await ask(client, "check_design", {"doc": started["doc"]}))["errors"]


async def run_sidecar(home: Path, endpoint: Endpoint) -> None:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    own = {"DESIGNER_RSI_HOME": str(home), "ANTHROPIC_BASE_URL": endpoint.url or "", "ANTHROPIC_API_KEY": endpoint.key}
    process = await asyncio.create_subprocess_exec(
        sys.executable, *COMMAND, "evolve", "run", "--now", "--model", "stand-in",
        env=inherited | own | {"NO_PROXY": "127.0.0.1"},
        stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT,
    )  # fmt: skip
    assert process.stdout
    async for line in process.stdout:
        if not line.startswith((b"duel ", b"proposal ")):  # the story tells these
            click.echo(f"   {line.decode().rstrip()}")
    if await process.wait():
        raise DesignError("the sidecar failed")


async def side_by_side(client: Client, count: int) -> str:
    """The before and after pictures on one sheet, made with the same tools."""
    size = {"width": 200 + 440 * count, "height": 1180, "background": "#e9e7e2", "margins": 40}
    doc = (await ask(client, "create_document", {"brief": "A sheet of the demo's posters", "private": True} | size))[
        "doc"
    ]
    calls: list[Reply] = [{"tool": "add_frame", "args": {"name": "rows", "at": "center", "spacing": 40}}]
    for row in ("before", "after"):
        calls += [
            {"tool": "add_frame", "args": {"name": row, "parent": "rows", "direction": "row", "spacing": 32}},
            {"tool": "add_text", "args": {"text": row.title(), "parent": row, "width": 96, "size": 26, "weight": 600}},
            *(
                {"tool": "place_image", "args": {"path": f"{row}-{n + 1}.png", "parent": row, "width": 408}}
                for n in range(count)
            ),
        ]
    await ask(client, "batch", {"doc": doc, "calls": calls})
    return str((await ask(client, "export", {"doc": doc, "path": "before-and-after.png", "overwrite": True}))["path"])


def explain(home: Path, proposal: Proposal) -> None:
    heading(f"   Proposal {proposal.id} was {proposal.status}: {proposal.outcome}")
    found, _ = one_proposal(home, proposal.id, None)
    critiques = [weakness["seen"] for work in found["prompted_by"] for weakness in work["weaknesses"]]
    reasons = [reason for duel in found["pairs"] for reason in duel["reasons"]]
    added = [line for line in proposal.diff().splitlines()[2:] if line.startswith("+- ")]
    for label, lines in (
        ("A critic wrote", critiques),
        ("It adds", [line[3:] for line in added]),
        ("A judge wrote", reasons),
    ):
        if lines:
            click.echo(f"   {label}: {lines[0][:150]}")


async def tell(home: Path, out: Path, skill: Skill, endpoint: Endpoint) -> None:
    store = SkillStore(home)
    store.commit(dict.fromkeys(store.bank().skills) | {skill.name: skill}, "person", "the demo's only skill")
    arguments = [*COMMAND, "serve", "--workspace", str(out)]
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env={"DESIGNER_RSI_HOME": str(home)})
    ) as client:
        heading(
            f"1. A client connects to the server: {len((await client.list_tools()).tools)} tools, and one "
            f"skill, {skill.name}"
        )
        cases = demo_briefs()
        results = [await do_brief(client, case) for case in cases]
        click.echo(f"   It does {len(cases)} briefs. check_design finds errors in {sum(bool(e) for _, e in results)}.")

        heading("2. The sidecar criticises the logged work, and tries changes side by side")
        async with client.listen(resource_subscriptions=[f"skill://{skill.name}/SKILL.md"]) as changes:
            await run_sidecar(home, endpoint)
            proposals = Records(home).proposals()
            for proposal in proposals:
                explain(home, proposal)
            if not any(proposal.status == "shipped" and skill.name in proposal.changes for proposal in proposals):
                heading("3. The skill did not change, so there is nothing to reload")
                return
            event = await asyncio.wait_for(anext(aiter(changes)), 10)
        heading(f"3. The client, still connected, was notified: {event}")

        again = [await do_brief(client, case) for case in cases[-SHOWN:]]
        click.echo(
            f"   It does {SHOWN} of the briefs again. check_design finds errors in {sum(bool(e) for _, e in again)}."
        )
        for name, made in (("before", results[-SHOWN:]), ("after", again)):
            for number, (doc, _) in enumerate(made, 1):
                await ask(client, "export", {"doc": doc, "path": f"{name}-{number}.png", "overwrite": True})
        click.echo(f"   See {await side_by_side(client, SHOWN)}")
