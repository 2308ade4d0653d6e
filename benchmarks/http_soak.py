"""32 HTTP clients on two servers that share a home, all on loopback: python -m benchmarks.http_soak [SECONDS]

Each client does one small job after another, on a new connection and to the other server each time: it builds a
document, previews it, uploads, exports and downloads. Every job also adds a layer to a document that all share.
Exits with 1 on any error, lost edit, or growth in memory.
"""

import asyncio
import io
import json
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import httpx2
import psutil
from PIL import Image

from tests.connect.serving import Served, serving

EDITS_A_JOB = 5
SHARED_LAYERS = 100  # then a new shared document begins, so that the work stays the same size
ALLOWED_GROWTH = 1.10  # of the last quarter's memory over the third's
JOBS_TO_JUDGE = 1_000  # a worker's caches take about 200 jobs to reach their bound


@dataclass
class Report:
    jobs: int = 0
    edits: int = 0
    waits: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    answered: dict[str, set[str]] = field(default_factory=dict)  # each shared document's layers

    async def call(self, client, tool, /, **arguments):
        start = time.monotonic()
        result = await client.call_tool(tool, arguments)
        self.waits.append(time.monotonic() - start)
        if result.is_error:
            raise RuntimeError(f"{tool}: {result.content[0].text}")
        return json.loads(result.content[0].text)

    async def new_document(self, client):
        return (await self.call(client, "create_document", brief="A soak test", width=200, height=100))["doc"]

    async def check_layers(self, client, doc, expected):
        found = {layer["name"] for layer in (await self.call(client, "describe_document", doc=doc))["layers"]}
        if found != expected:
            self.faults.append(f"{doc} lost {sorted(expected - found)} and gained {sorted(found - expected)}")


async def job(report: Report, server: Served, mode: str, name: str, http: httpx2.AsyncClient) -> None:
    async with server.client(mode) as client:
        doc, layers = await report.new_document(client), [f"box{n}" for n in range(EDITS_A_JOB)]
        for x, layer in enumerate(layers):
            await report.call(client, "add_rectangle", doc=doc, name=layer, x=x * 40, y=0, width=40, fill="#204080")
        await report.check_layers(client, doc, set(layers))
        await report.call(client, "preview", doc=doc)
        (url,) = (await report.call(client, "export", doc=doc, path=f"{name}.png"))["download"]["urls"]
        picture = (await http.get(url)).raise_for_status().content
        if Image.open(io.BytesIO(picture)).convert("RGB").getpixel((190, 5)) != (0x20, 0x40, 0x80):
            report.faults.append(f"{url} is the wrong picture")
        (await http.put(f"{server.url}/files/inbox/{name}.png", content=picture)).raise_for_status()

        if len(report.answered[shared := next(reversed(report.answered))]) >= SHARED_LAYERS:
            shared = await report.new_document(client)
        added = report.answered.setdefault(shared, set())
        await report.call(client, "add_ellipse", doc=shared, name=name, x=0, y=0, width=9, height=9)
        added.add(name)
    report.jobs, report.edits = report.jobs + 1, report.edits + EDITS_A_JOB + 1


async def soak(servers: list[Served], clients: int, seconds: float) -> Report:
    report = Report()
    async with servers[0].client() as client:
        report.answered[await report.new_document(client)] = set()
    end = time.monotonic() + seconds

    async def work(number: int, http: httpx2.AsyncClient) -> None:
        for turn in count():
            try:
                server, mode = servers[(number + turn) % len(servers)], ("auto", "legacy")[number // 2 % 2]
                await job(report, server, mode, f"c{number}-{turn}", http)
            except Exception as error:
                report.faults.append(repr(error))
            if time.monotonic() > end:
                return

    async with httpx2.AsyncClient(headers=servers[0].bearer, timeout=120, trust_env=False) as http:
        await asyncio.gather(*(work(number, http) for number in range(clients)))
    async with servers[-1].client() as client:
        for doc, layers in report.answered.items():
            await report.check_layers(client, doc, layers)
    return report


def processes(servers: list[Served]) -> list[psutil.Process]:
    parents = [psutil.Process(server.process.pid) for server in servers]
    return [each for parent in parents for each in (parent, *parent.children())]


async def main(seconds: float) -> bool:
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as first, serving(Path(folder)) as second:
        working, memory = asyncio.create_task(soak([first, second], 32, seconds)), []
        while not working.done():
            memory.append(sum(each.memory_info().rss for each in processes([first, second])) / 1e6)
            await asyncio.wait([working], timeout=seconds / 100)
        report, workers = working.result(), len(processes([first, second])) - 2
    quarters = [statistics.median(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    if report.jobs < JOBS_TO_JUDGE:
        print("Too few jobs to fill the caches, so memory is not judged.")
    elif quarters[3] > quarters[2] * ALLOWED_GROWTH:
        report.faults.append("memory is still growing")
    cuts = statistics.quantiles(report.waits, n=100)
    print(f"{report.jobs} jobs, {len(report.waits)} calls, {report.edits} edits, {len(report.faults)} faults")
    print(f"a call takes {cuts[49] * 1000:.0f} ms at the median, and {cuts[98] * 1000:.0f} ms at the 99th percentile")
    print(f"MB in each quarter, with {workers} workers at the end:", *(f"{each:.0f}" for each in quarters))
    print(*report.faults[:20], sep="\n")
    return not report.faults


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(float(sys.argv[1]) if sys.argv[1:] else 300)) else 1)
