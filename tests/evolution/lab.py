"""Small skills and briefs for which the stand-in's results are known."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from designer_rsi.demo.stand_in.api import StandIn, answer_schema, serving
from evolution.config import Config
from evolution.rollouts.cases import brief_case
from evolution.rollouts.logged import design
from evolution.round import run_round
from evolution.sidecar import open_sidecar
from skill_store.skill import compose
from skill_store.store import SkillStore

WORDS = [
    "amber",
    "birch",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "grove",
    "heath",
    "inlet",
    "jetty",
    "knoll",
    "larch",
    "marsh",
    "north",
    "olive",
]
DARK, PALE = "#14213d", "#f8efe0"
SETTINGS = {"solver_model": "claude-sonnet-5-6", "top_up": 0, "run_dollars": 1000, "day_dollars": 1000}


def poster_skill(steps="- Stack the copy.", name="poster", description="Poster layouts.", art=False):
    """Its text is always cream, so it fails on pale paper. Its `art` is so small that the critic objects."""
    calls = [
        {"tool": "define_swatch", "args": {"name": "paper", "color": DARK}},
        {"tool": "define_swatch", "args": {"name": "ink", "color": "#10131a"}},  # for a check's fix to choose
        {"tool": "set_background", "args": {"fill": "paper"}},
        {
            "tool": "add_text",
            "args": {"name": "title", "text": "Title", "x": 20, "y": 40, "size": 12, "color": "#fff3e2"},
        },
    ]
    calls += [
        {
            "tool": "add_ellipse",
            "args": {"name": "art", "x": 170, "y": 90, "width": 60, "height": 60, "fill": "#f4a11d"},
        }
    ] * art
    example = json.dumps({"document": {"width": 300, "height": 200}, "calls": calls})
    sections = f"## When to use\nPosters.\n\n## Clarify\nThe copy.\n\n## Steps\n{steps}\n\n## Tips\nBe bold.\n\n"
    body = f"{sections}## Errors\nNone known.\n\n## Example\n```json\n{example}\n```"
    return compose(name, description, {"mode": "vector", "tools": "add_text"}, body)


def briefs(count, paper, kind="poster", start=0, extra="", size="300x200"):
    def title(n):
        return f"{WORDS[n % 15]} {WORDS[(n // 15 + n + 1) % 15]}".title()

    numbers = range(start, start + count)
    return [brief_case(f'A {kind} for event {n}, on {paper}: "{title(n)}".{extra}', size) for n in numbers]


def use_small_suite(monkeypatch, cases=None):
    cases = cases or briefs(24, DARK, start=100)
    for module in ("evidence", "casebook"):
        monkeypatch.setattr(f"evolution.gate.{module}.suite", lambda: cases)


def plant(home, *skills):
    """Leaves these as the home's only skills."""
    store = SkillStore(home)
    store.commit(dict.fromkeys(store.bank().skills) | {skill.name: skill for skill in skills}, "person", "planted")
    return store


class Spy(StandIn):
    """Keeps every request, and answers the first ones from `script`: a status, or a function of the real reply."""

    def __init__(self, script=(), **noise):
        super().__init__(**noise)
        self.requests, self.script = [], list(script)

    def respond(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else None
        if isinstance(step, int):
            return step, {"type": "error", "error": {"type": "api_error", "message": "scripted"}}
        return 200, step(self.message(request)) if step else self.message(request)

    def asked(self, field):
        """The data, and the count of pictures, of each question whose answer has that field."""
        found = []
        for request in self.requests:
            if field in (answer_schema(request) or {}).get("properties", ()):
                content = request["messages"][0]["content"]
                *pictures, text = [{"text": content}] if isinstance(content, str) else content
                found.append((json.loads(re.search("<data>(.*)</data>", text["text"], re.DOTALL)[1]), len(pictures)))
        return found

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)


@asynccontextmanager
async def sidecar_in(home, stand_in=None, **settings):
    with serving(stand_in or StandIn()) as endpoint:
        async with open_sidecar(home, Config(**SETTINGS | settings), endpoint, seeds=None) as sidecar:
            sidecar.gateway.first_wait = 0.001
            yield sidecar


async def do(sidecar, cases):
    return [await design(sidecar, case, (sidecar.home.parent / "work",), export=False) for case in cases]


def learn_from_sound_work(folder):
    """Takes `home` through a round that refuses one change and ships the next, with a copy at each stage."""

    async def build():
        plant(home := folder / "home", poster_skill(art=True))
        async with sidecar_in(home, max_proposals=0) as sidecar:
            await do(sidecar, briefs(6, DARK))
            await run_round(sidecar)
        shutil.copytree(home, folder / "criticised")
        async with sidecar_in(home, spy := Spy(), top_up=1) as sidecar:
            await run_round(sidecar)
        shutil.copytree(home, folder / "improved")
        return spy

    with pytest.MonkeyPatch.context() as monkeypatch:
        use_small_suite(monkeypatch)
        return asyncio.run(build())


def environment(home, endpoint=None):
    model = {"ANTHROPIC_BASE_URL": endpoint.url, "ANTHROPIC_API_KEY": endpoint.key} if endpoint else {}
    return os.environ | {"DESIGNER_RSI_HOME": str(home), "NO_PROXY": "127.0.0.1"} | model


def command(*words):
    return [sys.executable, "-P", "-m", "designer_rsi", *map(str, words)]


def shell(home, *words, endpoint=None):
    return subprocess.run(command(*words), env=environment(home, endpoint), capture_output=True, encoding="utf-8")
