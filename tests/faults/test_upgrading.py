"""Text keeps the stand-in that it had. The fixture's home, package and pictures were written at format 1."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from design_tools.document.gradients import parse_paint
from design_tools.document.type_styles import TextStyle
from design_tools.storage.upgrading import from_format_1
from design_tools.text import installed, stand_ins
from design_tools.text.fonts import face_for, matches_for
from tests.bench import Bench
from tests.text.samples import block, square_font

KILLED_MIDWAY = """
import os, sys
from pathlib import Path
from design_tools.storage import store, upgrading

def killed(db):
    db.execute("pragma cache_size = 1")  # so that the unfinished work reaches the disk
    upgrading.pin_looks(db)
    os._exit(9)

store.MIGRATIONS[1] = killed
store.Store(Path(sys.argv[1]))
"""


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setattr(installed, "system_folders", tuple)
    shutil.unpack_archive(Path(__file__).parents[1] / "fixtures/stand-ins-1.zip", tmp_path)
    return tmp_path


def upgraded(folder):
    bench = Bench(folder)
    (bench.doc,) = bench.engine.store.ids()
    return bench


def looks_like(bench, name):
    stored = np.asarray(Image.open(bench.home.parent / f"pictures/{name}.png").convert("RGBA"))
    return np.abs(bench.pixels() - stored).max() < 64


def contents(folder):
    with closing(sqlite3.connect(folder / "home/documents.db")) as db:
        return db.execute("pragma user_version").fetchone()[0], list(db.iterdump())


def test_every_revision_looks_as_it_did(old):
    bench = upgraded(old)
    assert contents(old)[0] == 2
    for number in (5, 4, 3, 2):
        assert looks_like(bench, f"revision-{number}")
        bench.undo()


def test_a_template_a_package_and_a_brand_kit_look_as_they_did(old):
    bench = upgraded(old)
    assert bench.use_template(name="Notice") and looks_like(bench, "revision-5")
    assert bench.open_document(path="notice.zip", brief="Edit this") and looks_like(bench, "revision-5")
    assert bench.new(300, 200).apply_brand_kit(name="Pier", logo_at="center") and looks_like(bench, "logo")


def test_an_old_logo_keeps_its_stand_in_beside_text_that_has_the_new_one(old):
    bench = upgraded(old)
    bench.new(300, 200).add_text(name="t", text="a", font="Arial", x=-100, y=0)
    assert bench.apply_brand_kit(name="Pier", logo_at="center") and looks_like(bench, "logo")
    assert block(bench).runs[0].face.family == "Arimo"
    bench.new(220, 200).add_text(name="beside", text="a", font="Arial", x=-100, y=0)
    assert bench.import_file(path="notice.zip", x=0, y=0) and looks_like(bench, "revision-5")


def test_copied_text_keeps_its_stand_in(old):
    bench = upgraded(old)
    source, target = bench.doc, bench.new().add_text(name="t", text="a", font="Arial")["doc"]
    bench.copy_to_document(doc=source, layers="a", to=target)
    bench.doc = target
    assert [block(bench, name).runs[0].face.family for name in "at"] == ["Inter", "Arimo"]


def test_a_process_killed_in_the_upgrade_loses_nothing(old):
    before = contents(old)
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, old / "home"], cwd=root).returncode == 9
    assert contents(old) == before and before[0] == 1
    assert looks_like(upgraded(old), "revision-5")


def test_a_damaged_revision_does_not_lock_away_the_others(old):
    with closing(sqlite3.connect(old / "home/documents.db")) as db, db:
        db.execute("delete from nodes where digest in (select root from revisions where number = 3)")
    assert looks_like(upgraded(old), "revision-5")


def test_an_old_document_changes_its_stand_in_only_when_asked(old):
    bench = upgraded(old)
    assert "replace_font" in bench.set_text(layer="a", text="AB")["notes"][0]
    assert block(bench, "a").runs[0].face.family == "Inter"
    bench.replace_font(old="Arial", new="Arial")
    assert block(bench, "a").runs[0].face.family == "Arimo"
    square_font("Arial").save(bench.work / "arial.ttf")
    bench.add_font(path="arial.ttf")
    assert block(bench, "a").runs[0].face.family == "Arial"


def test_a_stand_in_of_a_later_release_does_not_reach_todays_documents(bench, monkeypatch):
    monkeypatch.setattr(installed, "system_folders", tuple)
    bench.new().add_text(text="a", font="Georgia")
    monkeypatch.setitem(stand_ins.SAME_WIDTHS, "Tinos", "georgia")
    for fonts, family in ((bench.document.fonts, "Lora"), ((), "Tinos")):
        matches_for.cache_clear()
        assert face_for.__wrapped__(TextStyle(font="Georgia"), fonts).family == family
    matches_for.cache_clear()


@pytest.mark.parametrize(
    ("font", "was", "now"),
    [
        ("Lobster", "Pacifico", "Lobster"),
        ("DancingScript-Bold", "Great Vibes", "Dancing Script"),
        ("Permanent Marker", "Caveat", "Permanent Marker"),
        ("Bungee, Anton", "Anton", "Bungee"),
        ("Cinzel", "Inter", "Cinzel"),
        ("Trajan Pro", "EB Garamond", "Cinzel"),
    ],
)
def test_a_stored_text_that_named_a_font_before_it_was_packaged_keeps_its_stand_in(old, font, was, now):
    bench = upgraded(old)
    with ZipFile(bench.work / "notice.zip") as stored, ZipFile(bench.work / "renamed.zip", "w") as renamed:
        for name in stored.namelist():
            renamed.writestr(name, stored.read(name).replace(b'"Arial"', f'"{font}"'.encode()))
    bench.open_document(path="renamed.zip", brief="Edit this")
    bench.set_text(layer="a", text="Edited")
    assert (bench.layer("a").style.font, block(bench, "a").runs[0].face.family) == (font, was)
    bench.new().add_text(name="t", text="a", font=font)
    assert block(bench).runs[0].face.family == now


def test_so_does_one_in_the_store(bench):
    bench.new().add_text(name="t", text="a", font="Lobster")
    assert not bench.document.fonts  # so it is stored just as format 1 stored it
    bench.engine.store.db.execute("pragma user_version = 1")
    assert block(upgraded(bench.home.parent)).runs[0].face.family == "Pacifico"


def test_a_documents_own_copy_of_a_later_family_keeps_its_fallback(bench):
    square_font("Lobster").save(bench.work / "a.ttf")
    bench.new().add_font(path="a.ttf")
    bench.add_text(name="t", text="Aλ", font="Lobster")
    assert [(run.face.family, run.face.weight) for run in block(bench).runs] == [("Lobster", 400), ("Inter", 400)]


def ramp_across(bench):
    return bench.pixels()[5, 5::40, 2].tolist()


@pytest.mark.parametrize(
    ("stored", "drawn"),
    [
        ("red 50%, blue", "red, blue"),
        ("red, blue 50%", "red, blue"),
        ("red 25%, lime 50%, blue 75%", "red, lime, blue"),
        ("red 33.33%, blue 66.67%", "red, blue"),
        ("red 33%, blue 67%", "red 33%, blue 67%"),
        ("red 50%, blue 50%", "red 50%, blue 50%"),
        ("red 50%, blue 150%", "red 50%, blue 150%"),
    ],
)
def test_a_gradient_keeps_its_stops_where_format_1_drew_them(bench, stored, drawn):
    def design(stops):
        bench.new(200, 10).add_rectangle(
            name="r", x=0, y=0, width=200, height=10, fill=f"linear-gradient(90deg, {stops})"
        )
        bench.group_layers(layers=["r"], name="g")
        return ramp_across(bench)

    expected = design(drawn)
    assert (design(stored) == expected) == (stored == drawn)
    assert from_format_1(bench.document).pages[0].children[0].children[0].fill == parse_paint(
        f"linear-gradient(90deg, {drawn})"
    )
    bench.engine.store.db.execute("pragma user_version = 1")
    later = Bench(bench.home.parent)
    later.doc = bench.doc
    later.exports = bench.exports
    assert ramp_across(later) == expected
    assert later.undo() and ramp_across(later) == expected
