import os
import shutil
import sqlite3
from contextlib import closing
from itertools import product

import pytest
from click.testing import CliRunner

from design_tools.engine import Engine
from design_tools.errors import DesignError
from designer_rsi.cli import main
from evolution.records import Records
from server.journal import Journal
from server.recovery import mend
from server.service import Service
from server.settings import Settings
from server.workers import Workers
from tests.evolution.lab import poster_skill

POSTER = {"brief": "A poster", "width": 9, "height": 9}


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def overwrite(path):
    path.write_text("not a database" * 20)


def scramble(path):
    """It still opens, since the first page holds the schema."""
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


def garble(path):
    path.write_bytes(path.read_bytes().replace(b"Go large", b"\xff" * 8))


@pytest.fixture(scope="module")
def workers():
    with Workers() as workers:
        yield workers


@pytest.fixture
def start(tmp_path, workers):
    for name in ("poster", "menu", "retired"):
        (folder := tmp_path / "seeds" / name).mkdir(parents=True)
        description = {} if name == "poster" else {"description": "Something else."}
        (folder / "SKILL.md").write_text(poster_skill(name=name, **description).text, encoding="utf-8")
    return lambda: Service(Settings(tmp_path / "home", (tmp_path / "work",)), workers, seeds=tmp_path / "seeds")


@pytest.mark.parametrize(
    ("name", "damage"), [*product(["journal.db", "skills.db"], [truncate, overwrite, scramble]), ("skills.db", garble)]
)
async def test_design_work_goes_on_and_the_damaged_file_is_kept(start, name, damage):
    home = (service := start()).settings.home
    doc = (await service.call("create_document", POSTER)).data["doc"]
    service.skills.commit({"poster": poster_skill("- Go large."), "retired": None}, "sidecar", "learnt")
    service.journal.db.close()
    service.skills.db.close()
    damage(home / name)
    damaged, service = (home / name).read_bytes(), start()
    edit = (await service.call("add_rectangle", {"doc": doc})).data
    new = (await service.call("create_document", POSTER)).data
    (kept,) = home.glob(f"{name}.damaged-*[0-9]")
    (note,) = edit.get("notes", []) + new.get("notes", [])
    assert kept.read_bytes() == damaged and kept.name in note
    assert edit["revision"] == 2 and "Go large" in new["skills"][0]["skill"]
    assert service.journal.episodes()[-1].doc == new["doc"]
    assert set(start().bank.skills) == {"poster", "menu"} and service.skills.heads()["menu"].author == "seed"


@pytest.mark.parametrize("name", ["journal.db", "skills.db"])
async def test_a_database_that_cannot_be_opened_is_done_without(start, tmp_path, name):
    shutil.copytree(tmp_path / "seeds", tmp_path / "home/skills")
    (tmp_path / "home" / name).mkdir()
    reply = (await start().call("create_document", POSTER)).data
    assert reply["skills"][0]["name"] == "poster" and f"{name} could not be used" in reply["notes"][0]


def test_a_database_that_another_server_has_mended_is_left_alone(tmp_path):
    Journal(tmp_path).suggest(None, "text", "reason", None)
    assert mend(sqlite3.DatabaseError(), [tmp_path / "journal.db"]) == [] and not list(tmp_path.glob("*damaged*"))


def change_a_row(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("update nodes set body = cast(replace(body, '200', '900') as blob)")


@pytest.mark.parametrize("damage", [truncate, overwrite, scramble, change_a_row])
def test_damaged_documents_are_named_and_left_as_they_are(bench, damage):
    bench.new().engine.store.db.close()
    damage(path := bench.home / "documents.db")
    damaged = path.read_bytes()
    with pytest.raises(DesignError, match=r"^storage failed: .*documents\.db is damaged.*backup"):
        Engine(bench.home, [bench.work]).call("add_rectangle", {"doc": bench.doc})
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(("store", "name", "is_mended"), [(Records, "evolution", False), (Journal, "journal", True)])
def test_a_command_names_the_damaged_file(tmp_path, store, name, is_mended):
    store(tmp_path).db.close()
    truncate(tmp_path / f"{name}.db")
    first, second = (CliRunner(env={"DESIGNER_RSI_HOME": str(tmp_path)}).invoke(main, "evolve status") for _ in "12")
    assert first.exit_code == 1 and f"{name}.db {'was' if is_mended else 'is'} damaged" in first.output
    assert (second.exit_code == 0) == is_mended
