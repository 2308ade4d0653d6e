import io
import json
import shutil
import zipfile

import numpy as np
import pytest
import tinycss2
from click.testing import CliRunner
from PIL import Image

from design_tools.document.type_styles import TextStyle
from design_tools.formats.png import encode_png
from design_tools.text.fonts import face_for
from designer_rsi.cli import main
from tests.bench import LOGO, Bench
from tests.print.readers import by_pdfium

WIDE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"><path id="bar" d="M0 0h40v20H0z" fill="red"/></svg>'


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (900, 400)])
@pytest.mark.parametrize("channels", [3, 4])
def test_png_decodes_to_the_same_pixels(size, channels):
    pixels = np.random.default_rng(1).integers(0, 256, (*size[::-1], channels), np.uint8)
    pixels[: size[1] // 2] = np.arange(size[0])[:, None] % 256
    decoded = Image.open(io.BytesIO(encode_png(Image.fromarray(pixels), 300)))
    assert (np.asarray(decoded) == pixels).all() and decoded.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_png_is_about_as_small_as_pillows(bench):
    path = bench.work / bench.sample().export(path="a.png")["path"]
    Image.open(path).save(usual := io.BytesIO(), "PNG")
    assert path.stat().st_size < 1.15 * usual.tell()


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_size_cap_is_met_without_wasting_it(bench, name):
    path = bench.work / bench.sample().export(path=name, max_kb=30)["path"]
    assert 25_000 < path.stat().st_size <= 30_000 and Image.open(path).size == (600, 600)
    assert "smaller width" in bench.refusal("export", path=f"small-{name}", max_kb=1)
    assert not (bench.work / f"small-{name}").exists()


def test_export_all_names_files_by_page_and_scale(bench):
    bench.new(100, 50, title="Spring sale").add_page(name="story")
    reply = bench.export_all(folder="out", formats=["png", "pdf"], scales=[1, 2])
    assert reply["files"] == ["page-1.png", "page-1@2x.png", "story.png", "story@2x.png", "Spring-sale.pdf"]
    assert Image.open(bench.work / "out/story@2x.png").size == (200, 100)
    assert "exists" in bench.refusal("export_all", folder="out", formats=["jpg", "pdf"])
    assert not list(bench.work.glob("out/*.jpg"))


def test_a_layer_is_exported_alone_with_its_shadow(bench):
    bench.sample().export_all(folder="out", formats=["png"], layers=["dot"])
    dot = Image.open(bench.work / "out/dot.png")
    assert (dot.size, dot.getpixel((1, 1))[3], dot.getpixel((45, 45))) == ((90, 90), 0, (0xE4, 0x57, 0x2E, 255))
    bench.add_drop_shadow(layer="dot", dx=30, dy=0, blur=0, color="black")
    bench.export_all(folder="out", formats=["png"], layers=["dot"], overwrite=True)
    assert Image.open(bench.work / "out/dot.png").size == pytest.approx((120, 90), abs=2)


def test_an_icon_set(bench):
    bench.sample().export_icon_set(folder="icons", layer="dot", background="navy")
    folder = bench.work / "icons"
    assert Image.open(folder / "favicon.ico").info["sizes"] == {(16, 16), (32, 32), (48, 48)}
    apple = Image.open(folder / "apple-touch-icon.png")
    assert (apple.mode, apple.size, apple.getpixel((0, 0))) == ("RGB", (180, 180), (0, 0, 128))
    for icon in json.loads((folder / "site.webmanifest").read_text())["icons"]:
        picture = Image.open(folder / icon["src"]).convert("RGB")
        assert f"{picture.width}x{picture.height}" == icon["sizes"]
        assert picture.getpixel((picture.width // 2,) * 2) == (0xE4, 0x57, 0x2E)


def test_tokens(bench):
    bench.new().define_swatch(name="Deep Sea", color="#123456")
    bench.define_style(name="Title", font="Lora", size="18pt", weight=700)
    (rule,) = tinycss2.parse_stylesheet(
        (bench.work / bench.export_tokens(path="t.css")["path"]).read_text(), True, True
    )
    found = {
        d.name: tinycss2.serialize(d.value).strip() for d in tinycss2.parse_declaration_list(rule.content, True, True)
    }
    assert found == {
        "--color-deep-sea": "#123456",
        "--font-title": '"Lora"',
        "--font-size-title": "24px",
        "--font-weight-title": "700",
    }
    tokens = json.loads((bench.work / bench.export_tokens(path="t.json")["path"]).read_text())
    assert tokens["font-size"]["title"] == {"$type": "dimension", "$value": {"value": 24, "unit": "px"}}


@pytest.mark.parametrize(
    ("arguments", "box"),
    [
        ({"width": 100}, (10, 20, 100, 50)),
        ({"height": "20%"}, (10, 20, 80, 40)),
        ({"width": 100, "height": 100}, (10, 45, 100, 50)),
        ({"width": 100, "height": 100, "fit": "cover"}, (10, 20, 100, 100)),
        ({"width": 60, "height": 100, "fit": "stretch"}, (10, 20, 60, 100)),
    ],
)
def test_an_import_is_fitted_to_its_box(bench, arguments, box):
    bench.new().import_file(path=WIDE, name="logo", x=10, y=20, **arguments)
    rows, columns = np.nonzero(bench.pixels()[..., 1] < 128)
    assert (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) == box
    assert bench.layer("logo/bar").type == "shape"


def test_a_package_opens_whole_in_another_home(bench, tmp_path):
    (bench.work / "fonts").mkdir()
    shutil.copy(face_for(TextStyle(font="Pacifico"), ()).path, bench.work / "own.ttf")
    bench.sample().add_font(path="own.ttf", family="House Script")
    bench.format_text(layer="headline", font="House Script")
    bench.package_document(path="job.zip")
    other = Bench(tmp_path / "elsewhere")
    shutil.copy(bench.work / "job.zip", other.work)
    other.open_document(path="job.zip", brief="Carry on")
    assert other.document.pages == bench.document.pages and other.document.fonts == bench.document.fonts != ()
    assert (other.pixels() == bench.pixels()).all()
    other.new(300, 300).import_file(path="job.zip", name="job")
    assert other.box("job/card") == pytest.approx((190, 170, 70, 50))


def repacked(bench, change):
    with zipfile.ZipFile(bench.work / "job.zip") as old, zipfile.ZipFile(bench.work / "odd.zip", "w") as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
    return bench.refusal("open_document", path="odd.zip", brief="Open it")


def test_a_faulty_package_is_refused_with_its_cause(bench):
    bench.sample().package_document(path="job.zip")
    assert "version 3" in repacked(bench, lambda name, data: (name, data.replace(b'"version":2', b'"version":3')))
    assert "changed" in repacked(bench, lambda name, data: (name, data[:-1] if "assets" in name else data))
    assert "missing" in repacked(bench, lambda name, data: (name.replace("assets", "../assets"), data))
    assert "not a package" in repacked(bench, lambda name, data: (f"job/{name}", data))
    assert not (bench.work.parent / "assets").exists()
    (bench.work / "odd.zip").write_bytes((bench.work / "job.zip").read_bytes()[:5000])
    assert "cut short" in bench.refusal("open_document", path="odd.zip", brief="Open it")


def test_convert_works_anywhere_and_keeps_nothing(tmp_path):
    (source := tmp_path / "logo.svg").write_text(LOGO)
    target, runner = tmp_path / "far/away/logo.pdf", CliRunner(env={"DESIGNER_RSI_HOME": str(tmp_path / "home")})
    assert runner.invoke(main, ["convert", str(source), str(target)]).stdout.strip() == str(target)
    assert by_pdfium(target).getpixel((20, 20)) == (0xE4, 0x57, 0x2E)
    assert "--overwrite" in runner.invoke(main, ["convert", str(source), str(target)]).stderr
    assert "same file" in runner.invoke(main, ["convert", str(source), str(source), "--overwrite"]).stderr
    assert not (tmp_path / "home").exists() and source.read_text() == LOGO
