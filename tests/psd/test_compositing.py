"""Blending options, colour modes and depths that our layers have no settings for, against Photoshop's arithmetic."""

import struct

import coloraide
import numpy as np
import pytest
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.psd.descriptor import DescriptorBlock
from psd_tools.psd.image_resources import VersionInfo
from psd_tools.psd.tagged_blocks import MetadataSetting, MetadataSettings

from design_tools.document.press import PRESS_PROFILE
from design_tools.formats.psd.descriptors import degrees, described, pixels
from tests.psd.building import MIDDLE, SIDE, assert_color, effect, group, layer, opened, style, switch

GROUND, PAINT, GREEN = (200, 100, 40), (60, 180, 240), (0, 255, 0)
SHADOW = {"uglg": False, "lagl": degrees(90), "Dstn": pixels(4), "blur": pixels(0)}


def ground(color=GROUND):
    return layer("ground", color, alpha=None)


def halfway(one, other):
    return tuple(np.add(one, other) / 2)


def printed(inks):
    """`inks` are as stored, where 255 is none."""
    ends, flags = (str(PRESS_PROFILE), ImageCms.createProfile("sRGB")), ImageCms.Flags.BLACKPOINTCOMPENSATION
    patch = Image.new("CMYK", (1, 1), tuple(255 - ink for ink in inks))
    return ImageCms.profileToProfile(patch, *ends, 1, "RGB", flags=flags).getpixel((0, 0))


def from_lab(lightness, a, b):
    color = coloraide.Color("lab", [lightness / 2.55, a - 128, b - 128]).convert("srgb")
    return tuple(255 * channel for channel in color.coords())


@pytest.mark.parametrize(
    ("settings", "expected", "reason"),
    [
        ({"brst": struct.pack(">I", 1)}, (60, 100, 240), "choice of channels"),
        ({"blend": "HARD_MIX", "iOpa": switch(128)}, (205, 125, 65), "fill opacity"),
        (
            {"infx": switch(1), "iOpa": switch(128), "lfx2": style(SoFi=effect("SoFi", GREEN))},
            halfway(GROUND, GREEN),
            "blending its effects",
        ),
        (
            {"infx": switch(1), "blend": "MULTIPLY", "lfx2": style(SoFi=effect("SoFi", GREEN))},
            (0, 100, 0),
            "blending its effects",
        ),
        (
            {"iOpa": switch(128), "lfx2": style(DrSh=effect("DrSh", layerConceals=False, **SHADOW))},
            halfway(PAINT, (0, 0, 0)),
            "shadow under its own fill",
        ),
        ({"blend": "COLOR_DODGE", "alpha": 128, "tsly": switch(0)}, (227, 155, 76), "its transparency"),
    ],
    ids=["channels", "hard mix", "interior and fill", "interior and mode", "shadow shows", "shapeless"],
)
def test_a_blending_option_keeps_its_look_and_is_listed(bench, settings, expected, reason):
    [line] = opened(bench, ground() + layer("top", PAINT, MIDDLE, **settings))["flattened"]
    assert line.startswith("top:")
    assert reason in line
    assert_color((picture := bench.pixels())[18, 16], expected)
    assert_color(picture[2, 2], GROUND)


def test_an_option_that_changes_nothing_leaves_the_layer_alone(bench):
    top = layer("top", PAINT, MIDDLE, infx=switch(1), clbl=switch(0), lfx2=style(SoFi=effect("SoFi", GREEN)))
    assert "flattened" not in opened(bench, ground() + top)
    assert len(bench.layer("top").effects) == 1


@pytest.mark.parametrize(("as_group", "expected"), [(1, (0, 100, 0)), (0, GREEN)])
def test_clipped_layers_take_their_bases_mode_only_as_a_group(bench, as_group, expected):
    base = layer("base", PAINT, MIDDLE, blend="MULTIPLY", clbl=switch(as_group))
    opened(bench, ground() + base + layer("top", GREEN, clipped=True))
    assert_color((picture := bench.pixels())[16, 16], expected)
    assert_color(picture[2, 2], GROUND)


@pytest.mark.parametrize(("depth", "expected"), [(1, PAINT), (2, GROUND)], ids=["shallow", "deep"])
def test_a_knockout_stops_at_its_group_or_at_the_background(bench, depth, expected):
    hole = layer("hole", (0, 0, 0), MIDDLE, knko=switch(depth), iOpa=switch(0))
    opened(bench, ground() + layer("wash", PAINT) + group("card", layer("face", GREEN) + hole))
    assert_color((picture := bench.pixels())[16, 16], expected)
    assert_color(picture[2, 2], GREEN)


def test_a_knockout_cuts_a_shadow_and_casts_none(bench):
    card = layer("card", PAINT, (2, 2, 28, 24), lfx2=style(DrSh=effect("DrSh", **SHADOW)))
    opened(bench, ground() + card + layer("hole", (0, 0, 0), (8, 8, 16, 24), knko=switch(1), iOpa=switch(0)))
    picture = bench.pixels()
    for row, column, expected in [(9, 16, GROUND), (28, 16, GROUND), (28, 4, (0, 0, 0))]:
        assert_color(picture[row, column], expected)
    assert len(bench.layer("card").effects) == 1


def test_a_patch_over_translucent_layers_does_not_double_them(bench):
    opened(bench, layer("mist", GROUND, alpha=128) + layer("top", PAINT, MIDDLE, alpha=128, brst=bytes(4)))
    assert bench.pixels()[[2, 16], 16, 3].tolist() == [128, 192]


BELOW, ABOVE = (40, 220, 220, 250), (230, 230, 230, 60)


@pytest.mark.parametrize(
    ("blend", "inks"),
    [
        ("LUMINOSITY", (171, 255, 255, 60)),  # its own black
        ("SATURATION", (166, 166, 166, 250)),  # the backdrop's black
        ("DARKER_COLOR", ABOVE),  # whole, and darker only by its black
        ("DIFFERENCE", (190, 10, 10, 190)),
    ],
)
def test_cmyk_layers_blend_as_inks(bench, blend, inks):
    opened(bench, ground(BELOW) + layer("top", ABOVE, MIDDLE, blend=blend), mode="CMYK")
    assert_color(bench.pixels()[16, 16], printed(inks), 4)


def test_a_cmyk_threshold_weighs_the_black_ink(bench):
    black = np.repeat([190, 194], SIDE // 2)  # times 170/255 is either side of 128
    opened(bench, ground((170, 170, 170, black)) + layer("cut", thrs=struct.pack(">H2x", 128)), mode="CMYK")
    assert_color((picture := bench.pixels())[9, 4], printed((255, 255, 255, 0)), 4)
    assert_color(picture[9, 28], (255, 255, 255))


def test_lab_layers_are_opaque_and_blend_in_lab(bench):
    opened(bench, ground((120, 160, 150)) + layer("top", (190, 100, 128), MIDDLE, blend="COLOR"), mode="LAB")
    assert_color((picture := bench.pixels())[2, 2], from_lab(120, 160, 150), 5)
    assert_color(picture[16, 16], from_lab(120, 100, 128), 20)


def test_a_curve_in_a_lab_file_acts_on_its_own_channel(bench):
    lighter = struct.pack(">BHIH4H", 0, 1, 0b10, 2, 100, 0, 255, 255)
    reply = opened(bench, ground((102, 150, 140)) + layer("curve", curv=lighter + bytes(3)), mode="LAB")
    assert reply["flattened"] == ["curve: its Lab settings became a colour lookup table"]
    assert_color(bench.pixels()[9, 9], from_lab(162, 150, 140), 5)


@pytest.mark.parametrize(
    ("block", "edge", "levels"),
    [({"post": struct.pack(">H2x", 3)}, 21845, [0, 128]), ({"thrs": struct.pack(">H2x", 60)}, 60 * 257, [0, 255])],
    ids=["posterize", "threshold"],
)
def test_a_step_in_a_16_bit_file_falls_between_8_bit_levels(bench, block, edge, levels):
    grey = np.repeat([edge - 20, edge + 20], SIDE // 2)
    reply = opened(bench, ground((grey, grey, grey)) + layer("step", **block), depth=16)
    assert reply["flattened"][0].startswith("step:")
    assert bench.pixels()[9, [4, 28], 0].tolist() == levels


@pytest.mark.parametrize(("blend", "words"), [("normal", "so it is pixels"), ("screen", "looks a little different")])
def test_text_stays_live_under_a_layer_that_is_only_a_little_off(bench, blend, words):
    bench.new(SIDE, SIDE, background="#888").add_text(name="words", text="Hi", size=20, x=4, y=2)
    bench.add_rectangle(name="wash", x=0, y=0, width=SIDE, height=SIDE, fill="#fff", opacity=0.25)
    bench.set_blend_mode(layer="wash", mode=blend)
    file = PSDImage.open(bench.export(path="out.psd")["path"])
    file.find("wash").tagged_blocks.set_data(b"brst", [0])
    file.save(bench.work / "client.psd")
    assert words in str(bench.open_document(path="client.psd", brief="A test"))
    before = bench.pixels()
    bench.set_text(layer="words", text="No")
    assert np.abs(bench.pixels() - before).max() > 60


@pytest.mark.parametrize(("writer", "expected"), [("Adobe Photoshop", GREEN), ("Another program", PAINT)])
def test_photoshops_merged_picture_covers_what_the_layers_cannot_give(bench, writer, expected):
    merged = np.full((SIDE, SIDE, 3), GROUND)
    merged[8:24, 8:24] = GREEN
    version = {1057: VersionInfo(has_composite=True, writer=writer, reader=writer)}
    reply = opened(bench, ground() + layer("top", PAINT, MIDDLE), resources=version, merged=[*merged.T])
    assert_color(bench.pixels()[16, 16], expected)
    assert ("Photoshop's picture" in str(reply.get("flattened"))) == (expected == GREEN)
    assert bench.layer("top").visible


def test_layer_comps_are_told_as_layers_to_switch(bench):
    def states(*settings):
        data = described({"layerSettings": list(settings)}, DescriptorBlock)
        return MetadataSettings([MetadataSetting(key=b"cmls", data=data)])

    comps = [{"Nm": name, "compID": number, "capturedInfo": 1} for name, number in (("Day", 7), ("Night", 9))]
    sun = layer("sun", PAINT, MIDDLE, shmd=states({"enab": True, "compList": [7]}, {"enab": False, "compList": [9]}))
    moon = states({"enab": False, "compList": [7]}, {"enab": True, "compList": [0]}, {"compList": [9]})
    layers = ground() + sun + layer("moon", GREEN, MIDDLE, visible=False, shmd=moon)
    assert opened(bench, layers, resources={1065: described({"list": comps}, DescriptorBlock)})["notes"] == [
        "layer comp 'Day' shows the same layers",
        "layer comp 'Night' shows 'moon' and hides 'sun'",
    ]
    assert_color(bench.pixels()[16, 16], PAINT)


def test_unreadable_settings_and_a_far_shadow_do_not_stop_the_check(bench):
    far = style(DrSh=effect("DrSh", **SHADOW | {"Dstn": pixels(30_000)}))
    layers = ground(BELOW) + layer("top", ABOVE, MIDDLE, lfx2=far) + layer("broken", levl=b"junk")
    assert opened(bench, layers, mode="CMYK")["flattened"][0].startswith("broken: its settings cannot be read")
    assert_color(bench.pixels()[16, 16], printed(ABOVE), 4)


def test_type_that_was_saved_without_pixels_survives_the_check(bench):
    bench.new(SIDE, SIDE).add_text(name="words", text="H", size=28, weight=900, x=4, y=0)
    type_block = PSDImage.open(bench.export(path="out.psd")["path"]).find("words").tagged_blocks.get_data(b"TySh")
    assert "flattened" not in opened(bench, ground(BELOW) + layer("words", TySh=type_block), mode="CMYK")
    assert bench.layer("words").text == "H"
