import io
import shutil
import subprocess
import sys

import numpy as np
import pytest
from fontTools.ttLib import TTCollection, TTFont

from design_tools.document.type_styles import TextStyle
from design_tools.text import installed
from design_tools.text.fonts import embedded_cuts, face_for, font_named
from design_tools.text.packaged import FAMILIES, NOTO, packaged_cuts
from design_tools.text.subsetting import static_font
from tests.bench import Bench
from tests.text.samples import block, ink, packaged_font, square_font


@pytest.fixture(autouse=True)
def system(tmp_path, monkeypatch):
    folder = tmp_path / "system"
    folder.mkdir()
    monkeypatch.setattr(installed, "system_folders", lambda: (folder,))
    return folder


@pytest.fixture
def fonts(bench):
    (bench.work / "fonts").mkdir()
    return bench.work / "fonts"


def test_every_packaged_family_opens_under_its_name():
    for family in (*FAMILIES, *NOTO):
        face = face_for(TextStyle(font=family.lower()), ())
        assert face.family == family and face.typeface.countGlyphs() == face.shaper.face.glyph_count
        if face.path.suffix == ".otf":  # a browser refuses an exported SVG's font that has a space there
            assert " " not in TTFont(face.path, lazy=True)["CFF "].cff.fontNames[0]


@pytest.mark.parametrize(
    ("font", "family"),
    [
        ("Helvetica Neue", "Inter"),
        ("Arial-BoldMT", "Arimo"),
        ("Arial Black", "Inter"),
        ("Helvetica, serif", "Arimo"),
        ("Times New Roman", "Tinos"),
        ("Georgia", "Lora"),
        ("Courier New", "Cousine"),
        ("'No Such', serif", "Lora"),
        ("UnifrakturCook", "Blankenburg_UNZ1A"),
    ],
)
def test_a_missing_font_is_named_with_its_like(bench, font, family):
    [note] = bench.new().add_text(name="t", text="a", font=font)["notes"]
    assert font.split(",")[0].strip("'") in note and family in note
    assert block(bench).runs[0].face.family == family


def test_postscript_and_generic_names_are_not_missing(bench):
    assert "notes" not in bench.new().add_text(name="t", text="a", font="ABCDEF+Montserrat-SemiBoldItalic")
    face = block(bench).runs[0].face
    assert (face.family, face.weight, "Italic" in face.path.name) == ("Montserrat", 600, True)
    assert "notes" not in bench.add_text(text="a", font="monospace")
    assert font_named("TimesNewRomanPSMT") == ("TimesNewRoman", None, False)
    assert font_named("Open Sans Extra Bold") == ("Open Sans", 800, False)


@pytest.mark.parametrize("suffix", ["ttf", "woff", "woff2", "ttc"])
def test_a_workspace_font_is_copied_in(bench, fonts, suffix):
    font = square_font()
    if suffix == "ttc":
        font = TTCollection()
        font.fonts = [square_font("Other", advance=2000), square_font()]
    elif suffix != "ttf":
        font.flavor = suffix
    font.save(fonts / f"any name.{suffix}")
    (fonts / "broken.woff2").write_bytes(b"wOF2" + bytes(60))
    assert "notes" not in bench.new().add_text(name="t", text="AB", font="blocks", size=40, line_height=1)
    shutil.rmtree(fonts)
    assert "notes" not in bench.set_text(layer="t", text="ABA")
    assert ink(bench.pixels()) == (0, 12, 100, 32)


def test_packaged_comes_before_workspace_and_workspace_before_system(bench, fonts, system):
    square_font("Inter").save(fonts / "a.ttf")
    square_font(advance=600).save(fonts / "b.ttf")
    square_font(advance=700).save(system / "b.ttf")
    square_font("Local", advance=800).save(system / "c.ttf")
    square_font("Local", "Bold", 700, advance=900).save(system / "d.ttf")
    square_font("Runes", characters="ᚠ").save(system / "e.ttf")
    bench.new()

    def width(text="A", **style):
        return bench.measure_text(text=text, size=10, **style)["width"]

    assert width(font="Inter") < 8 and width("ᚠ") == 10
    assert [width(font=font) for font in ("Blocks", "Local", "LocalPS-Bold")] == [6, 8, 9]
    bench.add_text(name="t", text="A", font="Local", size=10)
    bench.format_text(layer="t", weight="bold")
    assert bench.box("t").width == 9 and len(embedded_cuts(bench.document.fonts)) == 2


def test_a_link_out_of_the_workspace_is_not_followed(bench, fonts, tmp_path):
    square_font().save(tmp_path / "outside.ttf")
    (fonts / "link.ttf").symlink_to(tmp_path / "outside.ttf")
    assert "missing" in bench.new().add_text(text="A", font="Blocks")["notes"][0]


def test_a_face_outlives_the_home_that_first_had_it(tmp_path):
    data = io.BytesIO()
    square_font("Lasting").save(data)
    for name in ("first", "second"):
        bench = Bench(tmp_path / name)
        (bench.work / "a.ttf").write_bytes(data.getvalue())
        bench.new().add_font(path="a.ttf")
        bench.add_text(name="t", text="A", font="Lasting", size=40)
        assert block(bench).runs[0].face.path.is_relative_to(bench.home) and ink(bench.pixels())[2] == 20
        shutil.rmtree(tmp_path / name)


def test_add_font_overrules_or_renames_and_bold_and_italic_are_made_up(bench):
    square_font("Inter").save(bench.work / "a.ttf")
    bench.new().add_font(path="a.ttf")
    assert bench.measure_text(text="AB", size=10)["width"] == 20
    bench.add_font(path="a.ttf", family="Brand")
    bench.add_text(name="t", text="A", font="Brand", size=100, x=20)
    assert ink(bench.pixels())[::2] == (20, 70)
    assert "slanted" in bench.format_text(layer="t", italic=True)["notes"][0]
    assert ink(bench.pixels())[2] == pytest.approx(70 + 50 * np.tan(np.radians(12)), abs=1)
    assert "thickened" in bench.format_text(layer="t", italic=False, weight=700)["notes"][0]
    bench.text_to_outlines(layer="t")
    left, _, right, _ = ink(bench.pixels())
    assert right - left > 51


@pytest.mark.parametrize("share", [0, 0.02, 0.3])
def test_an_unreadable_font_is_refused(bench, share):
    data = io.BytesIO()
    square_font().save(data)
    (bench.work / "a.ttf").write_bytes(data.getvalue()[: int(data.tell() * share)])
    assert "not a readable font" in bench.new().refusal("add_font", path="a.ttf")


@pytest.mark.parametrize("name", ["a.ttf", "a.ttc", "a.woff2"])
def test_a_font_that_lost_its_end_is_refused(bench, fonts, name):
    saved = TTFont(packaged_cuts("Leckerli One")[0].source)
    saved.flavor, collection = "woff2" if name == "a.woff2" else None, TTCollection()
    collection.fonts = [saved]
    (collection if name == "a.ttc" else saved).save(fonts / name)
    (fonts / name).write_bytes((fonts / name).read_bytes()[:-40])
    assert ("damaged" if saved.flavor else "cut short") in bench.new().refusal("add_font", path=f"fonts/{name}")
    assert not bench.document.fonts


def test_a_workspace_font_that_lost_its_end_is_refused_when_it_is_named(bench, fonts):
    square_font().save(fonts / "a.ttf")
    (fonts / "a.ttf").write_bytes((fonts / "a.ttf").read_bytes()[:-8])
    assert "a.ttf is cut short" in bench.new().refusal("add_text", text="A", font="Blocks")


def test_every_family_has_its_licence_beside_it():
    for family in (*FAMILIES, "Noto Sans Symbols2", "Noto Sans Math", "Noto Color Emoji"):
        folder = packaged_cuts(family)[0].source.parent
        (licence,) = (folder.parent if folder.name == "files" else folder).glob("LICEN[CS]E*")
        assert any(name in licence.read_text(encoding="utf-8").lower() for name in ("open font license", "apache"))


@pytest.mark.parametrize(
    ("look", "family"),
    [
        ("blackletter", "Blankenburg_UNZ1A"),
        ("military stencil", "Black Ops One"),
        ("art deco", "Righteous"),
        ("fat slab", "Alfa Slab One"),
        ("energetic brush", "Kaushan Script"),
        ("chalk hand lettering", "Cabin Sketch"),
    ],
)
def test_a_look_finds_its_face_and_a_partner(bench, look, family):
    assert bench.find_fonts(query=look)["fonts"][0]["family"] == family
    assert bench.pair_fonts(mood=look)["pairs"][0]["heading"] == family


def test_a_static_subset_keeps_glyph_ids_and_the_instance():
    face, whole = face_for(TextStyle(font="Montserrat", weight=700), ()), packaged_font("Montserrat")
    subset = TTFont(io.BytesIO(data := static_font(face, [glyph := whole.getGlyphID("M")])))
    advance = subset["hmtx"][subset.getGlyphName(glyph)][0]
    assert "fvar" not in subset and len(data) < 20_000
    assert advance == pytest.approx(whole.getGlyphSet(location={"wght": 700})["M"].width, abs=1)


def test_find_fonts_by_look_coverage_and_source(bench, fonts):
    def families(**query):
        return [font["family"] for font in bench.find_fonts(**query)["fonts"]]

    square_font().save(fonts / "a.ttf")
    assert families(query="wedding invitation")[0] == "Great Vibes" and families(source="workspace") == ["Blocks"]
    cyrillic = [family for family in FAMILIES if ord("Ж") in packaged_font(family).getBestCmap()]
    assert [family for family in families(covers="Ж") if family in FAMILIES] == cyrillic
    assert len(families() + families(offset=30) + families(offset=60)) == len(FAMILIES) + len(NOTO) + 1


def test_pairs_have_a_readable_body(bench):
    assert bench.pair_fonts(mood="luxury fashion")["pairs"][0]["heading"] == "Bodoni Moda"
    for family in FAMILIES:
        pairs = bench.pair_fonts(font=family)["pairs"]
        assert pairs and all(family in pair.values() and pair["heading"] != pair["body"] for pair in pairs)
        assert all(FAMILIES[pair["body"]].category in ("sans", "serif", "mono") for pair in pairs)


def test_replace_font_keeps_weights_and_other_fonts(bench):
    bench.new().add_text(name="t", text="ab cd", font="Montserrat-Bold", size=10)
    bench.format_span(layer="t", match=" cd", font="Lora")
    bench.replace_font(old="montserrat", new="JetBrains Mono")
    first, second = block(bench).runs
    assert (first.box.width, first.face.weight, second.face.family) == (12, 700, "Lora")
    assert "Lora" in bench.refusal("replace_font", old="Lorra", new="Inter")


def test_preview_fonts_shows_each_font(bench, fonts):
    square_font().save(fonts / "a.ttf")
    assert bench.preview_fonts(fonts=["Blocks", "Georgia"], text="AAAA")["fonts"] == ["Blocks", "Lora"]
    picture = np.asarray(bench.pictures[0].convert("L")) < 100
    scale = picture.shape[1] / 1200
    assert picture[: len(picture) // 2].sum(axis=1).max() == pytest.approx(4 * 22 * scale, abs=5)


def test_latin_text_opens_one_font_and_no_slow_library(tmp_path):
    script = f"""
import sys
from pathlib import Path
from design_tools.engine import Engine
from design_tools.text import installed, packaged
engine = Engine(Path({str(tmp_path)!r}), [Path({str(tmp_path)!r})])
doc = engine.call("create_document", dict(brief="A test", width=99, height=99)).data["doc"]
engine.call("add_text", dict(doc=doc, text="Café – “open” today", width=90))
print(packaged.packaged_cuts.cache_info().currsize, installed.cuts_under.cache_info().currsize)
print(*(name in sys.modules for name in ("fontTools", "pyphen")))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["1", "0", "False", "False"]


def test_a_replaced_font_leaves_the_document_once_nothing_uses_it(bench):
    bench.sample().add_font(path="brand.ttf")
    bench.run(*(("format_text", {"layer": name, "font": "Anton"}) for name in ("headline", "body")))
    bench.replace_font(old="Anton", new="Lora", layers=["body"])
    assert [file.family for file in bench.document.fonts] == ["Anton"]
    bench.replace_font(old="Anton", new="Lora")
    assert bench.document.fonts == ()
