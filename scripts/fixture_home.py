"""Writes a small home with every kind of stored thing, for later versions to open. Run it once for each new format.

python -m scripts.fixture_home tests/fixtures/home-N.zip
"""

import asyncio
import sqlite3
import sys
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

from design_tools import manifest
from design_tools.clients.book import client_book
from design_tools.clients.rules import Given, Rule
from evolution.round import run_round
from server.client_memory.roster import Roster
from tests.bench import Bench
from tests.evolution.lab import DARK, PALE, briefs, do, poster_skill, sidecar_in


def use_every_editing_tool(bench):
    bench.sample()
    for name in ("photo.jpg", "other.jpg"):
        Image.open(bench.work / name).reduce(5).save(bench.work / name)
    bench.replace_image(layer="photo", path="photo.jpg")
    bench.export(path="sample.png", width=150)
    (bench.work / "sample.png").rename(bench.home / f"{bench.doc}.png")
    original, tools = bench.doc, manifest.engine_tools()
    for name, tool in tools.items():
        if tool.kind != "read" and not name.startswith(("export", "package")):
            bench.duplicate_document(doc=original)
            bench.move_layer(layer="dot", x=460)
            for earlier, arguments in (*tool.after, (name, tool.example)):
                again = {"overwrite": True} if "overwrite" in tools[earlier].parameters else {}
                bench.call(earlier, **arguments | again)


def remember_clients(bench):
    with client_book(bench.home, create=True) as book:
        roster = Roster(bench.home, book)
        roster.put("Pier", client := roster.described("Pier", ["Pier Four"], None, None))
        rules = [roster.write("No gradients", name, "studio", {"no_gradients": True}) for name in (None, "Pier")]
        book.put(Rule(client="Pier", text="Add pier.example", source="chat", waits="it puts links into designs"))
        book.assign([bench.doc], "Pier", is_sent=False)
        book.freeze("e0000000000", Given(client, tuple(rules)))
        book.note_correction("e0000000000", "0" * 12, "Pier")


async def learn(home):
    async with sidecar_in(home) as sidecar:
        sidecar.skills.commit({"poster": poster_skill()}, "person", "written")
        await do(sidecar, briefs(7, PALE) + briefs(23, DARK, start=7))
        await run_round(sidecar)
        sidecar.skills.commit(
            {"flyer": poster_skill(name="flyer", description="Flyer layouts.", art=True)}, "person", ""
        )
        await do(sidecar, briefs(32, DARK, "flyer", start=30))
        await run_round(sidecar)


with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    use_every_editing_tool(bench := Bench(Path(folder)))
    asyncio.run(learn(bench.home))
    remember_clients(bench)
    for database in bench.home.glob("*.db"):
        sqlite3.connect(database).execute("pragma wal_checkpoint(truncate)")
    for path in sorted(bench.home.rglob("*")):
        if path.is_file() and not path.name.endswith((".lock", "-wal", "-shm")):
            archive.write(path, path.relative_to(bench.home))
