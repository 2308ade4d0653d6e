"""A call that reports an error changed nothing, or says exactly what it kept."""

import asyncio
import itertools
import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from server.service import Service
from server.settings import Settings
from server.workers import Workers
from tests.evolution.lab import plant, poster_skill
from tests.faults.failing import MODULE, Death, arm, failing

SUGGESTION = {"name": "menu", "description": "Menus.", "body": "## Steps\n1. List the dishes."}
EDIT = "add_rectangle", {"width": 5, "height": 5}
GOOD = [
    EDIT,
    ("save_checkpoint", {"name": "kept"}),
    ("export", {"path": "a.png", "overwrite": True}),
    ("export", {"path": "b.png", "overwrite": True}),
    ("save_template", {"name": "mine", "overwrite": True}),
    ("load_skill", {"name": "poster"}),
    ("give_feedback", {"verdict": "good"}),
    ("suggest_skill", SUGGESTION),
]
BAD = [
    ("move_layer", {"layer": "nope", "x": 1}),
    ("export", {"path": "a.png/below.png"}),
    ("load_skill", {"name": "postr"}),
    ("give_feedback", {"verdict": "so-so"}),
    ("give_feedback", {"verdict": "bad", "doc": "d0"}),
    ("suggest_skill", SUGGESTION | {"name": "Not A Name"}),
]


def batch_of(doc, *calls):
    return {"doc": doc, "calls": [{"tool": tool, "args": args} for tool, args in calls]}


def export(path):
    return "export", {"path": path, "overwrite": True}


def files_in(*folders):
    paths = (path for folder in folders for path in folder.rglob("*"))
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        with Workers(module=MODULE) as workers:
            yield workers


@pytest.fixture
async def service(tmp_path, workers):
    plant(tmp_path / "home", poster_skill())
    service = Service(Settings(tmp_path / "home", (tmp_path / "work",)), workers)
    service.doc = (await service.call("create_document", {"brief": "A test", "width": 9, "height": 9})).data["doc"]
    await service.call("export", {"doc": service.doc, "path": "a.png"})
    return service


async def test_whatever_fails_in_whatever_call(service):
    chance, seen, doc = random.Random(1), Counter(), service.doc
    home, journal, store = service.settings.home, service.journal.db, Store(service.settings.home)

    def state():
        logged = ("* from signals", "* from suggestions", "final_revision, delivered from episodes")
        rows = [journal.execute(f"select {what}").fetchall() for what in logged]
        return store.history(doc), rows, files_in(*service.settings.workspaces, home / "templates")

    for turn in range(150):
        calls = [*chance.sample([*GOOD, export(f"new/{turn}/c.png")], chance.randint(1, 5))]
        if is_bad := chance.random() < 0.25:
            calls.insert(chance.randint(0, len(calls)), chance.choice(BAD))
        fault = chance.choice(["none", "once", "once", "from then on", "journal"])
        arm(home, fault, chance.randrange(7) if fault in ("once", "from then on") else 999)
        journal.execute(f"pragma query_only = {fault == 'journal'}")
        name, arguments = "batch", batch_of(doc, *calls)
        if len(calls) == 1:
            name, arguments = calls[0][0], calls[0][1] | ({} if "skill" in calls[0][0] else {"doc": doc})
        history, rows, files = state()
        try:
            outcome = await service.call(name, arguments)
        except DesignError as error:
            said, (history_now, rows_now, files_now) = str(error), state()
            assert (history_now, rows_now) == (history, rows), said
            changed = {path for path in {*files, *files_now} if files.get(path) != files_now.get(path)}
            if fault == "from then on":  # nothing can be removed either, so folders and hidden files may stay
                changed = {path for path in changed if path.is_file() and not path.name.startswith(".")}
            assert all(str(path) in said for path in changed) and not (changed and "nothing was applied" in said)
            assert "nothing was applied" in said or "were written and stay" in said
            seen["kept" if changed else "bad" if is_bad else fault] += 1
            continue
        (_, (_, suggestions, [(last_revision, _)]), _), tools = state(), [tool for tool, _ in calls]
        assert not is_bad and all(Path(file).is_file() for file in outcome.files)
        assert (store.head(doc) != history[0]) == bool({"add_rectangle", "save_checkpoint"} & {*tools})
        assert all(key == f"{key[0]} {tools[int(key[0])]}" for key in outcome.data.get("results", {}))
        if fault == "journal":
            assert str(outcome.data).count("not recorded") == len({"give_feedback", "suggest_skill"} & {*tools})
        else:
            assert len(suggestions) == len(rows[1]) + ("suggest_skill" in tools)
            assert last_revision == outcome.data.get("revision", last_revision)
        seen["done"] += 1
    assert all(seen[kind] for kind in ("done", "bad", "once", "from then on", "journal", "kept")), seen


@pytest.mark.parametrize("edits", [0, 1])
def test_a_death_at_any_step_is_finished_or_taken_back(bench, edits):
    calls = [*[EDIT] * edits, export("a.png"), export("new/deeper/b.png"), export("c.png")]
    bench.new(9, 9).run(export("a.png"))
    outcomes = set()
    for step in itertools.count():
        for old in ("a.png", "c.png"):
            (bench.work / old).write_text("The user's")
        before, head, announced = files_in(bench.work), bench.engine.store.head(bench.doc).number, []
        try:
            with failing("death", step):
                bench.engine.call("batch", batch_of(bench.doc, *calls), announce=announced.append)
            break
        except Death:
            outcomes.add(is_stored := announced[0].commit.recover())
        assert bench.engine.store.head(bench.doc).number == head + edits * is_stored
        if is_stored:
            pictures = [path.name for path, data in files_in(bench.work).items() if data and data[1:4] == b"PNG"]
            assert sorted(pictures) == ["a.png", "b.png", "c.png"] and not list(bench.work.rglob(".*"))
        else:
            assert files_in(bench.work) == before
    assert outcomes == {False, True}


def test_an_export_over_a_file_held_open_stores_no_edit(bench):
    bench.new(9, 9).run(export("a.png"), export("held.png"))
    before = files_in(bench.work)
    with failing("once", 1, only="replace"):
        said = bench.refusal("batch", **batch_of(bench.doc, EDIT, export("a.png"), export("held.png")))
    assert "held.png: Access is denied; close it" in said and files_in(bench.work) == before


def test_a_name_taken_during_the_call_is_not_overwritten(bench):
    def take_it(done, total):
        if done == 1:
            (bench.work / "a.png").write_text("The user's")

    with pytest.raises(DesignError, match="exists"):
        bench.engine.call("batch", batch_of(bench.new(9, 9).doc, ("export", {"path": "a.png"}), EDIT), take_it)
    assert (bench.work / "a.png").read_text() == "The user's"


def test_an_export_removes_only_abandoned_partial_files(bench):
    for name in (".0123456789ab.partial", ".ba9876543210.partial", ".notes.partial"):
        (bench.work / name).touch()
        if "ba98" not in name:
            os.utime(bench.work / name, (0, 0))
    bench.new(9, 9).export(path="a.png")
    assert {path.name for path in bench.work.iterdir()} == {".ba9876543210.partial", ".notes.partial", "a.png"}


async def test_a_silent_call_beats_and_cancelling_it_leaves_nothing(service):
    work, beats = service.settings.workspaces[0], asyncio.Queue()
    before = files_in(work)
    arm(service.settings.home, "hang", 1, "replace")
    arguments = batch_of(service.doc, EDIT, export("a.png"), export("new/b.png"))
    call = asyncio.create_task(service.call("batch", arguments, lambda done, total: beats.put(done)))
    heard = []
    while len(heard) < 2 or (work / "a.png").read_bytes() == before[work / "a.png"]:
        heard.append(await asyncio.wait_for(beats.get(), 30))
    call.cancel()
    await asyncio.wait([call])
    assert heard == sorted(set(heard)) and files_in(work) == before
    assert Store(service.settings.home).head(service.doc).number == 1


async def test_a_worker_that_dies_after_storing_is_answered_for(service):
    arm(service.settings.home, "exit", 0, "unlink")
    dying = service.workers.all[0].process
    outcome = await service.call("batch", batch_of(service.doc, EDIT, export("a.png")))
    assert dying.returncode == 1 and outcome.data["revision"] == service.journal.episodes()[0].final_revision == 2
    assert [path.name for path in service.settings.workspaces[0].iterdir()] == ["a.png"]


async def test_a_batch_numbers_the_servers_calls_with_the_rest(service):
    calls = [("load_skill", json.dumps({"name": "postr"})), EDIT, BAD[0]]
    with pytest.raises(DesignError, match=r"^calls\[0\] load_skill: .*'poster'.*\ncalls\[2\] move_layer"):
        await service.call("batch", batch_of(service.doc, *calls))
    arguments = batch_of(service.doc, ("load_skill", {"name": "poster"}), EDIT, ("describe_document", {}))
    outcome = await service.call("batch", arguments | {"calls": json.dumps(arguments["calls"])})
    assert list(outcome.data["results"]) == ["0 load_skill", "2 describe_document"]
    assert service.journal.episodes()[0].delivered == {"poster": poster_skill().digest}


async def test_a_saved_template_is_not_an_export(service):
    outcome = await service.call("save_template", {"doc": service.doc, "name": "mine"})
    assert outcome.files == [] and len(service.journal.rows("signals", service.latest_episode)) == 1


@pytest.mark.parametrize(
    ("call", "said"),
    [(("export", {"path": "a.png"}), "a.png exists"), (("create_document", {"brief": "More"}), "on its own")],
)
def test_a_batch_refuses_to_overwrite_its_own_file_or_to_start_a_brief(bench, call, said):
    assert said in bench.refusal("batch", **batch_of(bench.new(9, 9).doc, ("export", {"path": "a.png"}), call))


async def test_a_spent_worker_answers_and_is_replaced(service):
    arm(service.settings.home, "spent", 99)
    spent = service.workers.all[0].process
    assert (await service.call("add_rectangle", {"doc": service.doc})).data["revision"] == 2
    assert spent.poll() is not None and service.workers.all[0].process.poll() is None
