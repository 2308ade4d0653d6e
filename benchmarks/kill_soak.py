"""Kills the server, its worker or the sidecar at random moments, and checks that nothing answered was lost.

python -m benchmarks.kill_soak [--kills 200] [--seed 0]
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

import psutil
from PIL import Image

from design_tools.storage.store import Store
from designer_rsi.commands.demo import STARTING_SKILL
from designer_rsi.demo.briefs import demo_briefs
from designer_rsi.demo.stand_in.api import StandIn, serving
from skill_store.skill import parse
from skill_store.store import SkillStore

COMMAND = [sys.executable, "-P", "-m", "designer_rsi"]
VICTIMS = ("server", "worker", "sidecar")


class Connection:
    """A bare stdio client, since the SDK's hides the process."""

    def __init__(self, environment, work):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([*COMMAND, "serve", "--workspace", str(work)], env=environment, **pipes)
        self.ids = itertools.count()
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "soak", "version": "1"}}
        self.request("initialize", hello)

    def request(self, method, params):
        message = {"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        while line := self.process.stdout.readline():
            if line.endswith(b"\n") and "id" in (answer := json.loads(line)):
                return answer["result"]
        raise ConnectionError

    def call(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise RuntimeError(result["content"][0]["text"])
        return json.loads(result["content"][0]["text"])

    def close(self):
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()


def edit_until_killed(folder, environment, victim, chance):
    """Returns how many edits were answered."""
    client = Connection(environment, folder / "work")
    doc, answered = client.call("create_document", brief="A soak", width=600, height=400, private=True)["doc"], []
    server = psutil.Process(client.process.pid)
    target = server if victim == "server" else server.children()[0]
    (timer := threading.Timer(chance.uniform(0.02, 0.4), target.kill)).start()
    try:
        while timer.is_alive():
            name = f"dot {len(answered)}"
            calls = [{"tool": "add_ellipse", "args": {"name": name, "x": len(answered)}}]
            calls += [{"tool": "export", "args": {"path": "soak.png", "overwrite": True}}] * (chance.random() < 0.3)
            client.call("batch", doc=doc, calls=calls)
            answered.append(name)
    except OSError:
        assert victim == "server"
    except RuntimeError as error:
        assert victim == "worker" and "engine_crashed" in str(error), error
    if victim == "worker":
        with contextlib.suppress(RuntimeError):  # the kill may land on this one
            client.call("describe_document", doc=doc)
        assert client.call("describe_document", doc=doc)
    client.close()
    store = Store(folder / "home")
    names = [layer.name for layer in store.load(store.head(doc)).pages[0].children]
    assert names[: len(answered)] == answered and len(names) <= len(answered) + (victim == "server")
    assert store.db.execute("pragma integrity_check").fetchone() == ("ok",)
    store.db.close()
    if (exported := folder / "work/soak.png").exists():
        with Image.open(exported) as picture:
            picture.load()
    return len(answered)


class Counting(StandIn):
    """Calls `then` once it has had `left` more requests."""

    left, then = 0, None

    def respond(self, request):
        self.left -= 1
        if self.left == 0:
            self.then()
        return super().respond(request)


def evolve_until_killed(folder, environment, stand_in, chance):
    """Returns whether the round reached its end, in which case the next starts afresh."""
    home, logged = folder / "learning", folder / "logged"
    environment = environment | {"DESIGNER_RSI_HOME": str(home)}
    if not logged.exists():
        store, skill = SkillStore(logged), parse(STARTING_SKILL.read_text(encoding="utf-8"))
        store.commit(dict.fromkeys(store.bank().skills) | {skill.name: skill}, "person", "planted")
        store.db.close()
        (briefs := folder / "briefs.json").write_text(json.dumps([case.brief for case in demo_briefs()]))
        words = [*COMMAND, "design", "--briefs", briefs, "--model", "stand-in", "--workspace", folder / "work"]
        subprocess.run(words, env=environment | {"DESIGNER_RSI_HOME": str(logged)}, check=True, capture_output=True)
    if not home.exists():
        shutil.copytree(logged, home)
    process = subprocess.Popen(
        [*COMMAND, "evolve", "run", "--model", "stand-in"],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    stand_in.left, stand_in.then = chance.randint(1, 60), threading.Timer(chance.uniform(0, 0.1), process.kill).start
    finished = process.wait() == 0
    assert process.returncode != 1
    store = SkillStore(home)
    skill = store.bank().skills["gig-poster"]
    assert not store.broken and [version.author for version in store.history(skill.name)] in (
        ["person"],
        ["person", "sidecar"],
    )
    store.db.close()
    if finished:
        assert "apply the `fix`" in skill.text
        shutil.rmtree(home)
    return finished


def soak(folder, kills, seed=0, victims=VICTIMS):
    chance, counts = random.Random(seed), Counter()
    with serving(stand_in := Counting()) as endpoint:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
        environment |= {
            "DESIGNER_RSI_HOME": str(folder / "home"),
            "ANTHROPIC_BASE_URL": endpoint.url,
            "ANTHROPIC_API_KEY": endpoint.key,
        }
        for victim in itertools.islice(itertools.cycle(victims), kills):
            if victim == "sidecar":
                while evolve_until_killed(folder, environment, stand_in, chance):
                    counts["rounds finished"] += 1
            else:
                counts["edits answered"] += edit_until_killed(folder, environment, victim, chance)
            counts[f"{victim} killed"] += 1
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(soak(Path(scratch), **vars(parser.parse_args()))), "and nothing was lost")
