import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from design_tools.document.geometry import Box
from design_tools.layout.collage import collage_cells
from design_tools.render.images import shown_picture
from tests.bench import LOGO
from tests.photo.pictures import coordinates, disc, opaque_box, over, place

RED = (220, 30, 30)


def test_cover_follows_the_focal_point(bench):
    place(bench, coordinates(200, 100), page=(100, 100), width=100, height=100)
    assert bench.pixels()[10, 0, :2].tolist() == [50, 10]
    bench.set_focal_point(layer="p", focus="60% 50%")
    assert bench.pixels()[10, 0, :2].tolist() == [70, 10]
    bench.set_focal_point(layer="p", focus="right", fit="contain")
    assert opaque_box(bench.pixels()) == [0, 25, 100, 50]


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_cropping_to_a_region_moves_no_pixel(bench, rotation):
    place(bench, coordinates(), rotation=rotation)
    bench.add_gradient_mask(layer="p", start=0.4)
    before = bench.pixels()
    bench.crop_image(layer="p", region=[30, 50, 100, 60])
    after = bench.pixels()
    assert bench.box("p").rounded() == [30, 50, 100, 60] and not after[:50, :, 3].any()
    assert np.abs(after - before)[50:110, 30:130].max() <= 3


def test_cropping_by_aspect_zoom_and_source(bench):
    place(bench, coordinates())
    bench.crop_image(layer="p", zoom=2)
    assert np.abs(bench.pixels()[20, 180, :2] - [140, 60]).max() <= 1
    bench.crop_image(layer="p", source=[0, 100, 100, 100])
    assert np.abs(bench.pixels()[20, 180, :2] - [90, 110]).max() <= 1
    bench.crop_image(layer="p", zoom=1)
    bench.crop_image(layer="p", aspect="2:1")
    assert bench.box("p").rounded() == [0, 50, 200, 100]
    assert "one of" in bench.refusal("crop_image", layer="p")
    assert "16:9" in bench.refusal("crop_image", layer="p", aspect="1:0")


def test_exporters_get_only_what_is_shown(bench):
    place(bench, coordinates())
    bench.crop_image(layer="p", region=[30, 50, 100, 60])
    picture, box = shown_picture(bench.layer("p"), bench.placed("p").placed.box)
    assert np.array_equal(picture, coordinates()[50:110, 30:130]) and box.rounded() == [0, 0, 100, 60]


@pytest.mark.parametrize("centre", [(70, 90), (520, 120)])
def test_smart_crop_keeps_an_off_centre_subject(bench, centre):
    place(bench, over((90, 130, 160), disc(600, 200, centre, 45), RED, noise=6), page=(200, 200), width=200, height=200)
    for tight, least in ((False, 0.97), (True, 2)):
        bench.smart_crop(layer="p", tight=tight)
        red = bench.pixels()[..., 0] > 160
        assert red.sum() > least * np.pi * 45**2 and not (red[0].any() or red[-1].any() or red[:, [0, -1]].any())


def test_trimming_fits_the_box_to_the_alpha(bench):
    place(bench, np.dstack([coordinates(), 255 * (disc(200, 200, (120, 70), 40) > 0.5)]))
    before = bench.pixels()
    bench.trim_transparent(layer="p")
    assert bench.box("p").rounded() == [80, 30, 80, 80] and np.abs(bench.pixels() - before).max() <= 1


def test_describing_an_image(bench):
    place(bench, over((255, 255, 255), disc(600, 300, (480, 150), 60), RED), width=300)
    facts = bench.describe_image(layer="p")
    assert (facts["pixels"], facts["ppi"], facts["transparent"]) == ([600, 300], 192, False)
    assert facts["sides"]["left"] == {"color": "#ffffff", "detail": 0} and facts["sides"]["right"]["detail"] > 10
    assert np.abs(np.subtract(facts["subject"], [210, 45, 60, 60])).max() <= 6


def test_replacing_keeps_the_box_and_drops_the_old_cut_out(bench):
    place(bench, coordinates(200, 100), page=(200, 200), y=20, radius=30)
    bench.mask_from_color(layer="p", color="black")
    Image.new("RGB", (50, 300), RED).save(bench.work / "new.png")
    bench.replace_image(layer="p", path="new.png")
    shown = bench.pixels()
    assert opaque_box(shown) == [0, 20, 200, 100] and shown[35, 15].tolist() == [*RED, 255] and not shown[21, 1, 3]


def test_a_round_placeholder_makes_a_round_picture(bench):
    Image.new("RGB", (50, 300), RED).save(bench.work / "new.png")
    bench.new(background="transparent").add_ellipse(name="face", x=50, y=50, width=100, height=100)
    bench.replace_image(layer="face", path="new.png")
    assert np.abs(bench.pixels()[..., 3] / 255 - disc(200, 200, (100, 100), 50)).mean() < 0.002


def test_svg_is_placed_and_swapped_as_vectors(bench):
    bench.new(background="transparent").place_image(name="logo", path=LOGO, x=20, y=40, width=80, height=80)
    assert opaque_box(bench.pixels()) == [24, 44, 72, 72] and bench.layer("logo").type != "image"
    place(bench, coordinates(), x=100, y=10, width=80, height=120)
    (bench.work / "logo.svg").write_text(LOGO)
    bench.replace_image(layer="p", path="logo.svg")
    assert opaque_box(bench.pixels()) == [104, 34, 72, 72] and bench.layer("p").children


def test_a_collage_fills_its_box_with_even_gaps(bench):
    for name in ("red", "lime", "blue"):
        Image.new("RGB", (60, 40), name).save(bench.work / f"{name}.png")
    bench.new(290, 210).add_collage(paths=["red.png", "lime.png", "blue.png"], layout="feature", spacing=10)
    assert [bench.box(f"collage {n}").rounded() for n in (1, 2, 3)] == [
        [0, 0, 190, 210],
        [200, 0, 90, 100],
        [200, 110, 90, 100],
    ]
    assert bench.pixels()[150, 250].tolist() == [0, 0, 255, 255]


@given(st.lists(st.floats(0.3, 3), min_size=1, max_size=20), st.sampled_from(["rows", "grid", "feature"]))
def test_collage_cells_tile_the_box(aspects, layout):
    cells = collage_cells(aspects, Box(0, 0, 900, 600), layout, 0)
    assert len(cells) == len(aspects) and sum(cell.area for cell in cells) == pytest.approx(900 * 600)
    assert not any(one.overlap(other).area for one, other in itertools.combinations(cells, 2))


def test_finding_assets_stays_inside_the_workspace(bench, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (bench.work / "shoot").mkdir()
    Image.new("RGB", (90, 60), "blue").save(outside / "beach private.png")
    Image.new("RGB", (90, 60), "red").save(bench.work / "shoot" / "beach.jpg")
    (bench.work / "logo.svg").write_text(LOGO)
    (bench.work / "broken.png").write_bytes(b"no")
    (bench.work / "linked").symlink_to(outside)
    (bench.work / "beach link.png").symlink_to(outside / "beach private.png")
    found = bench.find_assets(query="Beach")["assets"]
    assert found == [{"number": 1, "path": str(bench.work / "shoot" / "beach.jpg"), "size": [90, 60]}]
    assert (
        np.abs(np.asarray(sheet := bench.pictures[0], int)[sheet.height // 2, sheet.width // 2] - [255, 0, 0]).max() < 6
    )
    everything = bench.find_assets()
    assert everything["total"] == 3 and sum("unreadable" in asset for asset in everything["assets"]) == 1
    assert "outside the workspace" in bench.refusal("find_assets", folder="linked")
