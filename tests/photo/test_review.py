import numpy as np
import pytest
from coloraide import Color

from tests.photo.pictures import coordinates, place


def middle(picture):
    return np.asarray(picture, int)[picture.height // 2, picture.width // 2]


def test_a_close_up_shows_its_region(bench):
    place(bench, coordinates())
    assert tuple(bench.preview(region=[120, 20, 40, 20], max_size=400)["size"]) == (400, 200)
    assert np.abs(middle(bench.pictures[0]) - [140, 30, 0]).max() <= 3


def test_a_preview_of_noise_still_fits_a_reply(bench):
    place(bench, np.random.default_rng(0).integers(0, 255, (1600, 1600), np.uint8))
    [picture] = bench.engine.call("preview", {"doc": bench.doc, "max_size": 9000}).pictures
    assert len(picture) * 4 / 3 < 700_000


def test_a_contact_sheet_compares_documents(bench):
    other = bench.new(background="blue").doc
    assert len(bench.new(background="red").preview_contact_sheet(other_docs=[other])["pages"]) == 2
    sheet = np.asarray(bench.pictures[0], int)
    red, blue = ((np.abs(sheet - colour).max(2) < 12).mean() for colour in ([255, 0, 0], [0, 0, 255]))
    assert red == pytest.approx(blue, abs=0.01) and red > 0.4


@pytest.mark.parametrize(
    ("vision", "name"), [("protanopia", "protan"), ("deuteranopia", "deutan"), ("tritanopia", "tritan")]
)
def test_colour_blindness_agrees_with_coloraide(bench, vision, name):
    bench.new(background="#d04030").simulate_vision(vision=vision)
    wanted = Color("#d04030").filter(name, method="machado", out_space="srgb").clip().coords()
    assert np.abs(middle(bench.pictures[0]) - np.multiply(wanted, 255)).max() <= 3


def test_sampling_reads_the_finished_page(bench):
    bench.new(background="transparent").add_rectangle(width=100, height=200, fill="#3060c0")
    assert bench.sample_pixels(points=[[99, 0], [200, 200]])["colors"] == ["#3060c0", "#00000000"]
    assert bench.sample_pixels(points=[[100, 50]], size=20)["colors"] == ["#3060c080"]
    assert "off the page" in bench.refusal("sample_pixels", points=[[-5, 0]])
