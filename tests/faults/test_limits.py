"""The limits of docs/architecture.md, and the edge of the workspace."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from design_tools import settling
from design_tools.formats.package import INDEX

REFUSALS = {
    "wide.png": "too many pixels",
    "spaces.svgz": "too many bytes",
    "entities.svg": "amplification",
    "uses.svg": "once references are expanded",
    "spaces.xlsx": "too many unpacked bytes",
    "understated.xlsx": "damaged",
    "spaces.zip": "too many bytes",
    "understated.zip": "damaged",
    "layers.zip": "too many parts",
    "deep.zip": "levels of nesting",
    "rectangles.pdf": "too many unpacked bytes",
    "twice.pdf": "too many unpacked bytes",
    "wide.psd": "too many pixels",
    "file": "1,000,000,000",
    "pixels": "150,000,000",
    "length": "100,000",
    "repeats": "5,000",
    "rows": "too many rows",
    "batch": "2000",
    "characters": "500,000",
    "pages": "too many pages",
    "repeats of repeats": "100,000",
    "repeats of an instance": "100,000",
    "growth of a component": "too many layers in the document",
    "groups": "levels of nesting",
    "a component in groups": "levels of nesting",
}
RUNAWAY = 10  # seconds of CPU: a bomb that went off would take far longer


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_input_past_a_limit_is_refused_within_two_gigabytes(tmp_path):
    command = [sys.executable, "-m", "tests.faults.capped", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()[-2_000:]
    answers = json.loads(done.stdout)
    assert answers.keys() == REFUSALS.keys()
    assert {case: said for case, (said, cpu) in answers.items() if REFUSALS[case] not in said or cpu > RUNAWAY} == {}


def test_small_steps_cannot_pass_the_documents_limit(bench, monkeypatch):
    bench.new().run(*[("add_ellipse", {})] * 12)
    monkeypatch.setattr(settling, "MAX_DOCUMENT_LAYERS", 10)
    assert "layers in the document: 13" in bench.refusal("add_ellipse")
    assert bench.move_layer(layer="ellipse", x=5) and bench.delete_layers(layers=["ellipse"])


def test_no_entry_of_a_package_leads_outside(bench, tmp_path):
    path = bench.sample().package_document(path="whole.zip")["path"]
    with zipfile.ZipFile(path, "a") as package:
        for name in ("../escaped", "assets/../../escaped", str(tmp_path / "escaped")):
            package.writestr(zipfile.ZipInfo(name), b"x")
        index = package.read(INDEX)
    digest, picture = bench.layer("photo").picture.asset.digest, (bench.work / "other.jpg").read_bytes()
    bench.open_document(path="whole.zip", brief="Open it")
    assert not list(tmp_path.rglob("escaped"))
    (tmp_path / "secret.jpg").write_bytes(picture)
    with zipfile.ZipFile(bench.work / "linked.zip", "w") as package:
        package.writestr(INDEX, index.replace(digest.encode(), b"../../secret.jpg"))
        package.writestr("assets/../../secret.jpg", picture)
    assert "is missing or has been changed" in bench.refusal("open_document", path="linked.zip", brief="Open it")


def test_no_link_in_a_table_a_drawing_or_a_folder_leads_outside(bench, tmp_path):
    bench.sample()
    (outside := tmp_path / "outside").mkdir()
    for name in ("other.jpg", "brand.ttf", "look.cube", "people.csv"):
        (bench.work / name).rename(outside / name)
    (bench.work / "link").symlink_to(outside)
    for tool, arguments in {
        "merge_data": {"csv": "Face,Id\nlink/other.jpg,1", "images": {"photo": "Face"}},
        "add_font": {"path": "link/brand.ttf"},
        "add_chart": {"path": "link/people.csv"},
        "export_all": {"folder": "link", "formats": ["png"]},
        "export_icon_set": {"folder": "link/icons"},
        "package_document": {"path": "link/a.zip"},
    }.items():
        assert "outside the workspace" in bench.refusal(tool, **arguments), tool
    for link in ("link/other.jpg", "../outside/other.jpg", "%2e%2e/outside/other.jpg", outside / "other.jpg"):
        (bench.work / "a.svg").write_text(f'<svg width="9" height="9"><image href="{link}"/></svg>', encoding="utf-8")
        reply = bench.open_document(path="a.svg", brief="Open it")
        assert not bench.document.pages[0].children and "outside the workspace" in reply["notes"][0]
    assert len(list(outside.iterdir())) == 4
