"""Automatic values belong to the picture that they were measured from."""

import numpy as np
import pytest
from PIL import Image

from tests.photo.pictures import disc, over

TONE = ("auto_tone", {"layer": "p", "fix_cast": True, "clip": 3, "strength": 0.9})
GRADE = ("add_adjustment_layer", {"name": "grade"})
RECIPES = {
    "tone": [("adjust_exposure", {"layer": "p", "exposure": -0.5}), TONE, ("invert_colors", {"layer": "p"})],
    "match": [("match_color", {"layer": "p", "path": "look.png"})],
    "crop": [("smart_crop", {"layer": "p"})],
    "tight": [("smart_crop", {"layer": "p", "tight": True}), TONE],
    "grade": [GRADE, ("auto_tone", {"layer": "grade"})],
    "group": [("group_layers", {"layers": ["p"], "name": "g"}), ("auto_tone", {"layer": "g"})],
    "follower": [
        ("place_image", {"path": "look.png", "name": "q", "x": 0, "y": 0, "width": 30, "height": 20}),
        ("match_color", {"layer": "q", "source": "p"}),
    ],
}


def made(bench, file, calls):
    for name, ground, x, colour in (
        ("light", (240, 230, 220), 40, (200, 20, 20)),
        ("dark", (70, 80, 90), 200, (10, 10, 60)),
        ("look", (40, 160, 90), 120, (250, 250, 0)),
    ):
        pixels = over(ground, disc(240, 80, (x, 40), 18), colour, noise=2)
        Image.fromarray(pixels.astype(np.uint8)).save(bench.work / f"{name}.png")
    bench.new(80, 80).run(("place_image", {"path": file, "name": "p", "width": 80, "height": 80}), *calls)
    return bench


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_new_picture_looks_as_if_it_had_been_there_from_the_start(bench, recipe):
    dark = made(bench, "dark.png", RECIPES[recipe]).pixels()
    light, template = made(bench, "light.png", RECIPES[recipe]).pixels(), bench.doc
    bench.merge_data(csv="Id\ndark\nlight", images={"p": "{{Id}}.png"})
    assert np.array_equal(bench.pixels(page=1), dark) and np.array_equal(bench.pixels(page=2), light)
    bench.replace_image(doc=template, layer="p", path="dark.png")
    assert np.array_equal(bench.pixels(), dark)


def test_so_does_one_in_an_instance(bench):
    dark = made(bench, "dark.png", RECIPES["tight"]).pixels()
    made(bench, "light.png", RECIPES["tight"]).create_component(layers=["p"], name="card")
    bench.override_instance(layer=bench.document.pages[0].children[0].id, images={"p": "dark.png"})
    assert np.array_equal(bench.pixels(), dark)


def test_so_does_a_locked_one_on_a_master_and_a_row_may_have_none(bench):
    dark = made(bench, "dark.png", RECIPES["tight"]).pixels()
    made(bench, "light.png", RECIPES["tight"]).create_master(name="m", layers=["p"])
    bench.lock_layer(layer="p")
    bench.merge_data(csv="Id,N\ndark,1\n,2", page_name="{{N}}", images={"p": "{{Id}}.png"})
    assert np.array_equal(bench.pixels(page=1), dark) and bench.pixels(page=2).min() == 255


def test_a_focus_that_was_chosen_is_not_overruled(bench):
    made(bench, "light.png", RECIPES["crop"]).replace_image(layer="p", path="dark.png", focus="left")
    assert bench.layer("p").focus == (0, 0.5)
    made(bench, "light.png", [*RECIPES["crop"], ("set_focal_point", {"layer": "p", "focus": "left"})])
    bench.merge_data(csv="Id\ndark", images={"p": "{{Id}}.png"})
    assert bench.layer("p").focus == (0, 0.5)
