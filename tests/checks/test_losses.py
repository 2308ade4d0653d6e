"""Work that would reach the client without its ending, its picture or its bleed."""

import shutil

import pytest
from PIL import Image

from design_tools.text.packaged import packaged_cuts
from designer_rsi.diagnosis import results_of
from server.settings import Settings

STORY = " ".join(f"word{number}" for number in range(150))


def errors(reply):
    return [(f["rule"], f["layer"]) for f in reply["findings"] if f["severity"] == "error"]


@pytest.mark.parametrize("height", [100, 5])
def test_a_story_that_loses_its_ending_says_so_and_gains_a_page(bench, height):
    bench.new(400, 400).add_text(name="a", text=STORY, x=20, y=20, width=360, height=200, size=16)
    bench.add_text(name="b", text="", x=20, y=260, width=360, height=height)
    bench.thread_text(layers=["a", "b"])
    shown = sum(len(line.text.split()) for name in "ab" for line in bench.placed(name).placed.text.lines)
    lost = STORY[STORY.index(f"word{shown}") :]
    truth = f"overflows its thread: the last {len(lost)} characters, from '{lost[:12]}"
    for path in ("out.pdf", "out.png"):
        assert any(truth in note for note in bench.export(path=path)["notes"])
    (finding,) = (f for f in bench.check_design()["findings"] if f["rule"] == "overflow")
    assert truth in finding["message"] and truth in str(bench.preflight())
    if height > 5:
        bench.batch(calls=[finding["fix"]])
        assert len(bench.document.pages) > 1 and bench.layer("a").style.size == 16
        assert errors(bench.check_design()) == [] and "notes" not in bench.export(path="whole.pdf")


def net(bench, tool="add_rectangle", offset=0, **more):
    bench.new("120mm", "120mm", bleed="3mm", **more)
    Image.linear_gradient("L").resize((900, 900)).point(lambda level: level // 2).save(bench.work / "art.png")
    paint = {"path": "art.png"} if tool == "place_image" else {"fill": "#e4572e"}
    bench.call(tool, name="net", x="20mm", y="20mm", width="80mm", height="80mm", **paint)
    bench.add_die_line(layer="net", offset=f"{offset}mm")
    return bench


@pytest.mark.parametrize("tool", ["add_rectangle", "add_ellipse", "place_image"])
@pytest.mark.parametrize(("offset", "is_short"), [(0, True), (-1, True), (-3, False), (2, False)])
def test_artwork_must_run_past_its_die_line_or_keep_clear(bench, tool, offset, is_short):
    assert errors(net(bench, tool, offset).preflight()) == [("missing-bleed", "net")] * is_short


def test_a_die_lines_bleed_can_be_mended_and_a_crease_needs_none(bench):
    net(bench, "add_star", background="#08f").batch(calls=[bench.preflight()["findings"][0]["fix"]])
    bench.add_rectangle(name="panel", x="54mm", y="54mm", width="12mm", height="12mm", fill="#fff")
    bench.add_die_line(layer="panel", spot="Crease")
    assert errors(bench.preflight()) == []


def test_a_second_layer_can_be_the_bleed(bench):
    net(bench).add_rectangle(name="under", x="17mm", y="17mm", width="86mm", height="86mm", fill="#e4572e")
    bench.reorder_layer(layer="under", to="back")
    assert errors(bench.preflight()) == []
    bench.set_fill(layer="under", fill="#08f")
    assert errors(bench.preflight()) == [("missing-bleed", "net")]


@pytest.mark.parametrize("kind", ["picture", "font", "colour table"])
def test_a_deleted_asset_is_named_by_its_layer(bench, kind):
    bench.new(400, 400).add_text(name="h", text="Hello", x=20, y=20)
    if kind == "picture":
        Image.effect_noise((99, 99), 40).save(bench.work / "noise.png")
        bench.place_image(name="it", path="noise.png", x=20, y=200)
    elif kind == "font":
        shutil.copy(packaged_cuts("Anton")[0].source, bench.work / "own.ttf")
        bench.add_font(path="own.ttf", family="Own")
        bench.add_text(name="it", text="Hello", x=20, y=200, font="Own")
    else:
        (bench.work / "look.cube").write_text("LUT_1D_SIZE 2\n0.1 0 0.2\n1 0.9 0.8\n", encoding="utf-8")
        bench.add_rectangle(name="it", x=20, y=200, fill="red")
        bench.apply_lut(layer="it", path="look.cube")
    assert errors(bench.check_design()) == []
    shutil.rmtree(bench.home / "assets")
    assert errors(bench.check_design()) == errors(bench.preflight()) == [("missing-asset", "it")]
    _, fault = results_of("home", Settings(bench.home, (bench.work,)))
    for said in (fault.found, bench.refusal("package_document", path="out.zip")):
        assert f"the {kind}" in said and "of 'it'" in said
    assert fault.state == "FAIL" and bench.doc in fault.found
