"""How quickly the studio answers on a large home, and how soon its page shows an agent's edit.

python -m benchmarks.studio [FOLDER]    (a folder keeps the home, for the next run or for a look)
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.every_tool import milliseconds
from benchmarks.large_home import add_graded_episodes, add_skills
from evolution.records import Proposal, Records
from tests.bench import Bench
from tests.studio.running import studio_on

SUMMARY = {"episodes": 200, "skills": 1_000, "shipped": 2, "refused": 3, "tokens": 2_000_000}


def fill(bench):
    for n in range(997):
        bench.new(600, 800).add_text(text=f"Poster {n}", size=80, at="center")
    bench.new(1280, 720, title="pages")
    for n in range(200):
        bench.run(*[("add_page", {})] * bool(n), ("add_text", {"text": f"Slide {n + 1}", "size": 90, "page": n + 1}))
    bench.new(1000, 1000, title="layers")
    for start in range(0, 5_000, 1_000):
        boxes = ({"x": n % 100 * 10, "y": n // 100 * 20, "width": 8, "height": 16} for n in range(start, start + 1_000))
        bench.run(*(("add_rectangle", box) for box in boxes))
    bench.sample().set_metadata(title="revisions")
    for n in range(10_000):
        bench.move_layer(layer="dot", x=n % 500)
    add_skills(bench.home, 1_000)
    add_graded_episodes(bench.home, bench.doc, 100_000)
    records = Records(bench.home)
    for n in range(500):
        records.end_round(records.begin_round(), SUMMARY | {"passed": 120 + n // 8 + n % 7, "dollars": 2 + n % 3})
        for _ in range(5):
            records.save(
                Proposal(kind="retire", target="flyer", changes={"flyer": None}, seen={}, cause="", status="refused")
            )


def measure(folder):
    is_new, bench = not (folder / "home").exists(), Bench(folder)
    if is_new:
        fill(bench)
    with studio_on(bench.home, bench.work) as studio, sync_playwright() as driver:

        def get(path):
            return studio.http.get(f"/api/{path}").raise_for_status()

        pages, layers, revisions = (
            get(f"documents?search={t}").json()["items"][0] for t in ("pages", "layers", "revisions")
        )
        long, dense = (f"documents/{one['doc']}/{one['revision']}" for one in (pages, layers))
        get(f"{long}/pages/1/picture?size=16")  # waits for the engine to start
        paths = {
            "the last of 1,000 documents": "documents?offset=976",
            "a search of them": "documents?search=jazz",
            "20 of 200 pages": f"{long}/pages?offset=180&limit=20",
            "the picture of page 200": f"{long}/pages/200/picture?size=1800",
            "the picture of 5,000 layers": f"{dense}/pages/1/picture?size=1800",
            "50 of 5,000 layers": f"{dense}/pages/1/layers?offset=4950&limit=50",
            "their findings": f"{dense}/pages/1/findings",
            "50 of 10,000 revisions": f"documents/{revisions['doc']}/history?offset=9950&limit=50",
            "40 of 1,000 skills": "skills?offset=960&limit=40",
            "one of them": "skills/flyer",
            "30 of 2,500 proposals": "proposals?limit=30",
            "500 rounds, 100,000 episodes": "rounds",
            "what has changed": "pulse",
        }
        print(f"{'ms':32}{'first':>8}{'again':>8}")
        for name, path in paths.items():
            first, *again = (milliseconds(lambda path=path: get(path)) for _ in range(6))
            print(f"{name:32}{first:8.0f}{statistics.median(again):8.0f}")
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{studio.link}#/documents/{revisions['doc']}")

        def edit_and_see():
            revision = bench.move_layer(doc=revisions["doc"], layer="dot", dx=1)["revision"]
            page.wait_for_function(
                "part => [...document.images].some(one => one.src.includes(part) && one.complete)",
                arg=f"/{revision}/pages/",
            )

        first, *again = (milliseconds(edit_and_see) for _ in range(10))
        print(f"{'from an edit to its picture':32}{first:8.0f}{statistics.median(again):8.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
