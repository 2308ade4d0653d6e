"""`designer-rsi studio` as a user starts it, and an agent that works in the same home."""

import re
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
from anyio.from_thread import start_blocking_portal

from server.service import Service
from server.settings import Settings
from server.token_file import load_token
from server.workers import Workers
from tests.evolution.lab import command, environment


@contextmanager
def studio_on(home, work, port=0):
    words = command("studio", "--workspace", work, "--port", port, "--no-browser")
    with subprocess.Popen(words, env=environment(home), stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            link, origin = re.search(r"(http://[^/]+)\S+", process.stdout.readline()).group(0, 1)
            headers = {"Authorization": f"Bearer {load_token(home)}"}
            with httpx2.Client(base_url=origin, headers=headers, timeout=120, trust_env=False) as http:
                yield SimpleNamespace(home=home, work=work, link=link, http=http, process=process, cookies=[])
        finally:
            process.terminate()


class Agent:
    """Its calls are logged as a client's are. They run on a loop of their own, since Playwright has this thread's."""

    def __init__(self, portal, service):
        self.portal, self.service = portal, service

    def __call__(self, tool, /, **arguments):
        return self.portal.call(self.service.call, tool, arguments).data

    def new(self, *calls, brief="A test", **arguments):
        doc = self("create_document", **{"brief": brief, "width": 400, "height": 300} | arguments)["doc"]
        if calls:
            self("batch", doc=doc, calls=[{"tool": tool, "args": args} for tool, args in calls])
        return doc


@contextmanager
def agent_in(home, work):
    with start_blocking_portal() as portal, Workers() as workers:
        yield Agent(portal, Service(Settings(home, (work,)), workers))
