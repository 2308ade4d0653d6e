import io
import zipfile

import msgspec
import numpy as np
import pypdf
import pytest
from PIL import Image

from design_tools.document import tree
from design_tools.document.paint import Picture
from design_tools.storage.assets import read_asset
from tests.photo.pictures import coordinates, disc, over, place

SECRET = (255, 0, 255)


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_healing_restores_texture_and_lighting(bench, shape):
    y, x = np.indices((200, 200))
    clean = np.dstack([60 + x / 2 + 25 * (y // 4 % 2), 90 + y / 3, 80 + 0 * x]).round()
    place(bench, over(clean, disc(200, 200, (100, 100), 9), SECRET))
    bench.heal_region(layer="p", region=[86, 86, 28, 28], shape=shape)
    assert np.abs(bench.pixels()[..., :3] - clean).max() <= 4
    bench.remove_retouch(layer="p")
    assert bench.pixels()[100, 100, :3].tolist() == list(SECRET)


def test_cloning_copies_from_the_source_and_follows_a_crop(bench):
    place(bench, coordinates())
    bench.clone_region(layer="p", region=[20, 20, 40, 40], source=[150, 120], shape="rectangle", softness=0)
    wanted = coordinates()
    wanted[20:60, 20:60] = wanted[100:140, 130:170]
    assert np.array_equal(bench.pixels()[..., :3], wanted)
    bench.crop_image(layer="p", source=[0, 0, 100, 100])
    assert np.abs(bench.pixels()[80, 80, :2] - [150, 120]).max() <= 1


@pytest.mark.parametrize("stops", [1, -1])
def test_a_stop_doubles_the_light(bench, stops):
    place(bench, np.full((200, 200, 3), 120))
    bench.dodge_burn(layer="p", region=[50, 50, 100, 100], stops=stops)
    light = ((bench.pixels()[..., 0] / 255 + 0.055) / 1.055) ** 2.4
    assert light[100, 100] / light[10, 10] == pytest.approx(2**stops, rel=0.05) and light[52, 52] == light[10, 10]


def secret_photo():
    pixels = coordinates()
    pixels[60:90, 100:160] = SECRET
    return pixels


def holds_secret(data):
    pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int)
    return (pixels[..., 2] - pixels[..., 1] > 100).any()


def test_redaction_reaches_every_use_of_the_picture(bench):
    place(bench, secret_photo(), page=(600, 200))
    bench.clone_region(layer="p", region=[10, 150, 40, 40], source=[130, 75])
    bench.place_image(name="twin", path="p.png", x=200, width=100, rotation=30)
    bench.mask_from_color(layer="twin", color="magenta", tolerance=2, softness=0)
    bench.add_rectangle(name="card", x=400, width=200, height=200)
    bench.set_image_fill(layer="card", path="p.png")
    bench.lock_layer(layer="twin")
    bench.redact_region(layer="p", region=[100, 60, 60, 30])
    shown = bench.pixels()
    assert not (shown[..., 2] - shown[..., 1] > 100).any() and shown[75, 130].tolist() == [0, 0, 0, 255]
    assert np.array_equal(shown[:55, :150, :3], coordinates()[:55, :150])
    assert not any(holds_secret(read_asset(picture.asset)) for picture in tree.parts(bench.document, Picture))
    assert Image.open(io.BytesIO(read_asset(bench.layer("twin").masks[0].source.asset))).getextrema() == (255, 255)


def test_no_package_holds_the_original(bench):
    place(bench, secret_photo(), rotation=90)
    bench.redact_region(region=[110, 100, 30, 60])
    with zipfile.ZipFile(bench.package_document(path="out.zip")["path"]) as package:
        pictures = [
            data for data in map(package.read, package.namelist()) if data.startswith((b"\x89PNG", b"\xff\xd8"))
        ]
    assert pictures and not any(map(holds_secret, pictures))


@pytest.mark.parametrize("style", [{}, {"case": "upper"}, {"align": "right"}])
def test_redacted_words_go_and_the_others_stay_put(bench, style):
    bench.new(500, 120).add_text(
        name="Zorblat", text="Pay Zorblat today\nor else", x=10, y=10, width=480, size=30, **style
    )
    before = bench.pixels()
    ink = np.flatnonzero((before[10:46, :, 0] < 128).any(0))
    gaps = np.sort(np.argsort(np.diff(ink))[-2:])
    left, right = int(ink[gaps[0] + 1]), int(ink[gaps[1]])
    assert bench.redact_region(region=[left - 2, 10, right - left + 5, 36])["redacted"]["words"] == 1
    assert b"zorblat" not in msgspec.json.encode(bench.document).lower()
    before[10:46, left - 2 : right + 3, :3] = 0
    assert np.abs(bench.pixels() - before).mean() < 0.05


def test_redaction_cuts_paths_and_forgets_a_table(bench):
    bench.new(400, 300).add_table(name="t", rows=[["Name", "Pay"], ["Zorblat", "1"]], x=0, y=0, width=300)
    bench.add_path(name="scrawl", d="M0 0H200V60L0 40Z", x=0, y=200, fill="red")
    bench.redact_region(region=[0, 0, 100, 300])
    assert b"Zorblat" not in msgspec.json.encode(bench.document)
    bench.set_visibility(layer="redaction", visible=False)
    assert bench.pixels()[220, [50, 150], 1].tolist() == [255, 0]


def test_redaction_reaches_other_sizes_and_vector_exports(bench):
    place(bench, secret_photo(), page=(200, 300))
    bench.add_text(name="note", text="Zorblat", x=100, y=60, size=14)
    bench.adapt_to_sizes(sizes=["300x600"])
    bench.redact_region(region=[98, 58, 64, 34])
    assert b"Zorblat" not in msgspec.json.encode(bench.document)
    pages = pypdf.PdfReader(bench.export(path="out.pdf")["path"]).pages
    embedded = [image.data for page in pages for image in page.images]
    assert embedded and not any(map(holds_secret, embedded))
    assert not any("Zorblat" in page.extract_text() for page in pages)


def test_redaction_follows_a_thread_and_a_component(bench):
    bench.new(400, 400).add_text(name="a", text="one two three four Zorblat", width=190, height=30, size=20)
    bench.add_text(name="b", text="", y=100, width=190, height=60, size=20)
    bench.thread_text(layers=["a", "b"])
    bench.add_text(name="tag", text="Quenvil", y=200, size=20)
    bench.create_component(layers=["tag"], name="badge")
    bench.redact_region(region=[0, 100, 400, 200])
    stored = msgspec.json.encode(bench.document)
    assert b"one two" in stored and b"Zorblat" not in stored and b"Quenvil" not in stored
