import os
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest

from design_tools.engine import Engine
from design_tools.errors import DesignError
from design_tools.storage.assets import put_asset
from design_tools.storage.cleaning import clean
from design_tools.storage.store import Store
from tests.bench import Bench

resource = pytest.importorskip("resource")


@contextmanager
def disk_with_room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_loses_nothing(bench):
    bench.sample().export(path="poster.png")
    exported, document, files = (bench.work / "poster.png").read_bytes(), bench.document, set(bench.work.iterdir())
    with disk_with_room_for(1_000):
        refusals = [
            bench.refusal("export", path="poster.png", overwrite=True),
            bench.refusal("place_image", path="other.jpg"),
            bench.refusal("move_layer", layer="dot", x=1),
        ]
    assert all("cannot write" in said or "storage failed" in said for said in refusals)
    assert (bench.work / "poster.png").read_bytes() == exported and set(bench.work.iterdir()) == files
    assert (store := Store(bench.home)).load(store.head(bench.doc)) == document
    assert bench.move_layer(layer="dot", x=1)["boxes"]["dot"][0] == 1


def test_a_read_only_workspace_is_named(bench):
    bench.sample().export(path="first.png")
    bench.work.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        said = bench.refusal("export", path="second.png")
    finally:
        os.seteuid(user)
        bench.work.chmod(0o755)
    assert "Permission denied" in said and str(bench.work) in said and not (bench.work / "second.png").exists()


def test_a_locked_database_is_waited_for_and_then_named(bench):
    bench.sample()
    other = sqlite3.connect(bench.home / "documents.db", isolation_level=None, check_same_thread=False)
    other.execute("begin immediate")
    threading.Timer(0.2, other.rollback).start()
    assert bench.move_layer(layer="dot", x=1)["boxes"]["dot"][0] == 1
    bench.engine.store.db.execute("pragma busy_timeout = 10")
    other.execute("begin immediate")
    assert "database is locked" in bench.refusal("move_layer", layer="dot", x=2) and bench.describe_document()


def test_a_document_outlives_its_source_files(bench):
    bench.sample().add_text(text="Brand", font="Anton")
    before = bench.pixels()
    for file in bench.work.iterdir():
        file.unlink()
    bench.engine = Engine(bench.home, [bench.work])
    assert bench.pixels(width=601).shape[1] == 601 and (bench.pixels() == before).all()


def test_an_edit_that_loses_the_race_is_done_again_on_top_while_others_wait(bench, tmp_path):
    bench.sample()
    rival, edits = Bench(tmp_path), []

    def overtake(done, total):
        """Another server edits during every run of the batch, unless it is made to wait."""
        assert len(edits) < 2, "the batch starves"
        edits.append(other.submit(rival.move_layer, doc=bench.doc, layer="card", dx=7))
        wait(edits, timeout=None if len(edits) == 1 else 0.3)

    calls = [{"tool": "move_layer", "args": {"layer": "dot", "dx": 9}}]
    with ThreadPoolExecutor(1) as other:
        bench.engine.call("batch", {"doc": bench.doc, "calls": calls}, overtake)
    assert (bench.box("card").x, bench.box("dot").x) == (380 + 14, 470 + 9)


def test_an_edit_stores_only_its_own_branch(bench):
    bench.new().run(*[("add_rectangle", {"name": f"r{n}", "x": n}) for n in range(1_000)])
    query = "select sum(length(body) + length(links)) from nodes"
    (before,) = bench.engine.store.db.execute(query).fetchone()
    bench.move_layer(layer="r500", x=-1)
    assert bench.engine.store.db.execute(query).fetchone()[0] - before < 2_500


def test_a_home_from_a_newer_version_is_refused(bench):
    bench.new().engine.store.db.execute("pragma user_version = 99")
    with pytest.raises(DesignError, match="newer designer-rsi"):
        Store(bench.home)


@pytest.mark.parametrize(
    "path", ["../work-2/secret.jpg", "link/secret.jpg", "alias.jpg", "{outside}/secret.jpg", "~/x.jpg"]
)
def test_no_path_leads_out_of_the_workspace(bench, tmp_path, path):
    bench.sample()
    (outside := tmp_path / "work-2").mkdir()  # its name starts with the workspace's
    (outside / "secret.jpg").write_bytes(secret := (bench.work / "other.jpg").read_bytes())
    (bench.work / "link").symlink_to(outside)
    (bench.work / "alias.jpg").symlink_to(outside / "secret.jpg")
    for tool, more in (("place_image", {}), ("open_document", {"brief": "Open it"}), ("export", {"overwrite": True})):
        assert "outside the workspace" in bench.refusal(tool, path=path.format(outside=outside), **more)
    assert [file.read_bytes() for file in outside.iterdir()] == [secret]


def test_cleaning_keeps_heads_checkpoints_and_pins(bench):
    bench.sample().save_checkpoint(name="first")
    bench.replace_image(layer="photo", path="other.jpg")
    pinned = bench.move_layer(layer="dot", x=1)["revision"]
    bench.delete_layers(layers=["photo"])
    kept, document = bench.doc, bench.document
    bench.new().place_image(path=bench.export(doc=kept, path="flat.png")["path"])
    bench.delete_document()
    for asset in bench.engine.store.assets.iterdir():
        os.utime(asset, (0, 0))
    assert clean(Store(bench.home), time.time() - 60, (), ())["revisions"] == 0
    assert clean(store := Store(bench.home), time.time(), {(kept, pinned)}, ())["assets"] >= 1
    assert [revision.number for revision in store.history(kept)] == [6, 5, 3] and store.ids() == [kept]
    bench.engine, bench.doc = Engine(bench.home, [bench.work]), kept
    assert bench.document == document
    for revision in ("first", pinned):
        bench.restore_revision(revision=revision)
        assert bench.pixels(width=77).shape[1] == 77


def test_cleaning_spares_the_assets_of_episodes_and_of_running_calls(bench):
    bench.new()
    pinned, reused, unused = (put_asset(data).digest for data in (b"pinned", b"reused", b"unused"))
    for digest in (pinned, reused, unused):
        os.utime(bench.engine.store.assets / digest, (0, 0))
    fresh, _ = put_asset(b"fresh").digest, put_asset(b"reused")
    clean(bench.engine.store, time.time(), (), {pinned})
    assert {path.name for path in bench.engine.store.assets.iterdir()} == {pinned, reused, fresh}


def test_a_deleted_document_cannot_be_edited_back_to_life(bench):
    doc = bench.new().doc
    bench.delete_document()
    with pytest.raises(DesignError, match="no document"):
        bench.add_rectangle(doc=doc)


def test_a_calls_inputs_are_only_the_files_that_it_read(bench):
    bench.sample()
    assert list(bench.engine.call("place_image", {"doc": bench.doc, "path": "other.jpg"}).inputs) == ["other.jpg"]
