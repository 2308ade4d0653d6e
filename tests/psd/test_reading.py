"""Files that psd-tools makes, opened and compared with its compositor or with a formula."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, Resource
from psd_tools.psd.image_resources import GridGuidesInfo, ImageResource
from psd_tools.psd.tagged_blocks import TaggedBlock
from skimage import data as photos

from design_tools.document.press import PRESS_PROFILE
from design_tools.errors import DesignError
from tests.psd.viewers import composited, share_wrong


def block(file, name, color, box, **settings):
    x, y, width, height = box
    return file.create_pixel_layer(Image.new("RGBA", (width, height), color), name=name, left=x, top=y, **settings)


def opened(bench, file, name="client.psd"):
    file.save(bench.work / name)
    return bench.open_document(path=name, brief="A test")


def with_photo():
    file = PSDImage.new("RGBA", (120, 80))
    file.create_pixel_layer(Image.fromarray(photos.coffee()).resize((120, 80)), name="photo")
    return file


def test_names_groups_masks_clipping_and_blends_are_kept(bench):
    file = with_photo()
    base = block(file, "Größe 🙂", "navy", (10, 10, 60, 50))
    left, right = block(file, "left", "red", (0, 20, 30, 20)), block(file, "right", "lime", (40, 20, 60, 20))
    left.clipping = right.clipping = True
    shade = block(file, "shade", "orange", (60, 0, 60, 80), blend_mode=BlendMode.MULTIPLY, opacity=128)
    shade.create_mask(Image.linear_gradient("L").resize((60, 80)))
    block(file, "draft", "black", (0, 0, 120, 80)).visible = False
    file.create_group([base, left, right], name="badge")
    assert "flattened" not in opened(bench, file)
    assert [layer.name for layer in bench.layer("badge").children] == ["Größe 🙂", "left", "right"]
    assert (bench.layer("shade").blend, len(bench.layer("shade").masks)) == ("multiply", 1)
    assert not bench.layer("draft").visible
    assert share_wrong(composited(bench.work / "client.psd"), pixels := bench.pixels()) == 0
    assert tuple(pixels[30, 45]) == (0, 255, 0, 255)  # clipped to the base, and not to its neighbour


def test_a_knockout_shows_what_is_behind_its_group_and_is_listed(bench):
    file = PSDImage.new("RGBA", (40, 40))
    block(file, "ground", "yellow", (0, 0, 40, 40))
    card, hole = block(file, "card", "blue", (0, 0, 40, 40)), block(file, "hole", "black", (10, 10, 20, 20))
    hole.tagged_blocks.set_data(b"knko", 1)
    hole.fill_opacity = 0
    file.create_group([card, hole], name="group")
    assert opened(bench, file)["flattened"][0].startswith("hole: its knockout")
    assert [tuple(pixel[:3]) for pixel in bench.pixels()[20, [5, 20]]] == [(0, 0, 255), (255, 255, 0)]


def test_blend_if_hides_a_layer_over_dark_pixels(bench):
    file = PSDImage.new("RGBA", (256, 256))
    file.create_pixel_layer(Image.linear_gradient("L").convert("RGB"), name="ramp")
    block(file, "red", "red", (0, 0, 256, 256)).low_level.blending_ranges.composite_ranges[1] = (0x6464, 0xFFFF)
    assert opened(bench, file)["flattened"] == ["red: Blend If became a mask"]
    assert [tuple(pixel[:3]) for pixel in bench.pixels()[[99, 100], 9]] == [(99, 99, 99), (255, 0, 0)]


def test_a_smart_object_and_unreadable_settings_are_listed(bench):
    file = with_photo()
    file[0].tagged_blocks[b"SoLd"] = TaggedBlock(key=b"SoLd", data=b"junk")
    block(file, "words", "red", (0, 0, 9, 9)).tagged_blocks[b"TySh"] = TaggedBlock(key=b"TySh", data=b"junk")
    assert [line.split(":")[0] for line in opened(bench, file)["flattened"]] == ["photo", "words"]
    assert tuple(bench.pixels()[4, 4]) == (255, 0, 0, 255)


def flat_file(mode, depth, channels, palette=b"", version=1):
    header = struct.pack(">4sH6xHIIHH", b"8BPS", version, len(channels), 1, 1, depth, mode)
    return header + struct.pack(">I", len(palette)) + palette + bytes(6 + 4 * version) + b"".join(channels)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (flat_file(0, 1, [b"\x80"]), (0, 0, 0)),
        (flat_file(1, 16, [b"\x80\x00"]), (128, 128, 128)),
        (flat_file(2, 8, [b"\x01"], bytes([0, 200] * 128 + [0, 100] * 128 + [0, 50] * 128)), (200, 100, 50)),
        (flat_file(3, 8, [b"\x0a", b"\x14", b"\x1e"], version=2), (10, 20, 30)),
        (flat_file(3, 32, [struct.pack(">f", light) for light in (0.2159, 0, 4)]), (128, 0, 255)),
        (flat_file(9, 8, [bytes([138]), bytes([128 + 81]), bytes([128 + 70])]), (255, 0, 0)),  # sRGB's red in Lab
    ],
    ids=["bitmap", "grey16", "indexed", "psb", "linear32", "lab"],
)
def test_colour_modes_and_depths(bench, data, expected):
    (bench.work / "flat.psb").write_bytes(data)
    bench.open_document(path="flat.psb", brief="A test")
    assert np.abs(bench.pixels()[0, 0, :3] - expected).max() <= 6


def test_an_adjustment_in_a_cmyk_file_acts_on_the_inks(bench):
    profile, file = PRESS_PROFILE.read_bytes(), PSDImage.new("CMYK", (8, 8))
    file.image_resources[Resource.ICC_PROFILE] = ImageResource(key=Resource.ICC_PROFILE, data=profile)
    for name in ("ink", "invert"):
        layer = file.create_pixel_layer(Image.new("CMYK", (8, 8), (200, 40, 0, 215)), name=name)
    layer.tagged_blocks[b"nvrt"] = TaggedBlock(key=b"nvrt", data=b"")
    assert opened(bench, file)["flattened"][0].startswith("invert:")
    ends = str(PRESS_PROFILE), ImageCms.createProfile("sRGB")
    expected = ImageCms.profileToProfile(Image.new("CMYK", (1, 1), (55, 215, 255, 40)), *ends, outputMode="RGB")
    assert np.abs(bench.pixels()[4, 4, :3] - expected.getpixel((0, 0))).max() <= 24


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a Photoshop file"),
        (b"Salted__" + bytes(99), "encrypted"),
        (struct.pack(">4sH6xHIIHH", b"8BPS", 2, 3, 90_000, 90_000, 8, 3) + bytes(20), "too many pixels"),
        (flat_file(3, 8, [b"\0"] * 3)[:-2], "damaged or incomplete"),
        (flat_file(5, 8, [b"\0"] * 3), "damaged or incomplete"),
    ],
    ids=["empty", "encrypted", "huge", "truncated", "unknown mode"],
)
def test_a_bad_file_is_refused(bench, data, words):
    (bench.work / "bad.psd").write_bytes(data)
    assert words in bench.refusal("open_document", path="bad.psd", brief="A test")


def test_damage_anywhere_gives_a_document_or_a_clear_error(bench):
    bench.new(40, 30).add_text(name="words", text="Hi", size=12)
    bench.add_ellipse(name="dot", width=9, height=9, fill="linear-gradient(red, blue)")
    bench.add_drop_shadow(layer="dot", blur=1)
    data, chance, refused = Path(bench.export(path="good.psd")["path"]).read_bytes(), random.Random(0), 0
    for trial in range(40):
        broken, at = bytearray(data), chance.randrange(26, len(data))
        broken[at : at + 2 if trial % 4 else None] = chance.randbytes(2)
        (bench.work / "bad.psd").write_bytes(broken)
        try:
            bench.open_document(path="bad.psd", brief="A test")
            bench.preview(max_size=64)
        except DesignError:
            refused += 1
    assert 5 <= refused < 40


def test_guides_and_saved_paths_are_not_dropped_silently(bench):
    file = with_photo()
    assert "left out" not in str(opened(bench, file))
    file.image_resources[1032] = ImageResource(key=1032, data=GridGuidesInfo(data=[(320, 0)]))
    file.image_resources[2000] = ImageResource(key=2000, data=bytes(26))
    assert {"the file's guides were left out", "the file's saved paths were left out"} <= set(
        opened(bench, file)["notes"]
    )
