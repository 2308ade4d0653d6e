import io
import shutil
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from coloraide import Color
from PIL import ExifTags, Image, ImageCms

from design_tools.document.press import PRESS_PROFILE
from design_tools.storage.assets import read_asset
from tests.photo.pictures import coordinates, disc, place

UPRIGHT = np.kron(
    [[[250, 0, 0], [0, 250, 0], [9, 9, 9]], [[0, 0, 250], [250, 250, 0], [99, 99, 99]]], np.ones((16, 16, 1))
)
STORED = {  # what a camera writes for each EXIF orientation
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}
SRGB = [[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]]  # to XYZ under D50
P3 = [[0.5151, 0.2920, 0.1571], [0.2412, 0.6922, 0.0666], [-0.0011, 0.0419, 0.7841]]
ADOBE = [[0.6097, 0.2053, 0.1492], [0.3111, 0.6257, 0.0632], [0.0195, 0.0609, 0.7446]]


def opened(bench, file):
    bench.open_document(path=file, brief="A test")
    return bench.pixels()


def profile(space, tags):
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += name.encode() + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    head = struct.pack(">I4xI4s4s4s12x4s28x", 128 + len(table + body), 0x02100000, b"mntr", space, b"XYZ ", b"acsp")
    return (head + xyz(0.9642, 1, 0.8249)[8:]).ljust(128, b"\0") + table + body


def xyz(*values):
    return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))


def curve(gamma):
    return b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(gamma * 256))


def encoded(linear):
    return 255 * (1.055 * np.power(linear, 1 / 2.4) - 0.055)


def png(width, height, depth, kind, rows, **chunks):
    parts = {
        "IHDR": struct.pack(">IIBB3x", width, height, depth, kind),
        **chunks,
        "IDAT": zlib.compress(rows),
        "IEND": b"",
    }
    named = [name.encode() + data for name, data in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in named
    )


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tiff", "avif"])
def test_every_orientation_comes_upright(bench, kind):
    for orientation, stored in STORED.items():
        exif = Image.Exif()
        exif[0x0112] = orientation
        Image.fromarray(stored(UPRIGHT).astype(np.uint8)).save(bench.work / f"a.{kind}", exif=exif)
        shown = opened(bench, f"a.{kind}")
        assert shown.shape == (32, 48, 4), orientation
        assert np.abs(shown[8::16, 8::16, :3] - UPRIGHT[8::16, 8::16]).max() < 12, orientation


@pytest.mark.parametrize("primaries", [P3, ADOBE])
@pytest.mark.parametrize("kind", ["png", "jpg", "webp", "tiff", "avif"])
def test_wide_profiles_follow_their_primaries(bench, primaries, kind):
    tags = {f"{c}XYZ": xyz(*column) for c, column in zip("rgb", np.transpose(primaries), strict=True)}
    icc = profile(b"RGB ", tags | {f"{c}TRC": curve(2.2) for c in "rgb"})
    Image.new("RGB", (16, 16), (180, 90, 70)).save(bench.work / f"a.{kind}", icc_profile=icc)
    wanted = encoded(np.linalg.solve(SRGB, primaries @ (np.array([180, 90, 70]) / 255) ** 2.2))
    assert wanted[0] > 190 and np.abs(opened(bench, f"a.{kind}")[8, 8, :3] - wanted).max() < 3


def test_grey_profile_keeps_alpha(bench):
    Image.new("LA", (8, 8), (64, 200)).save(bench.work / "a.png", icc_profile=profile(b"GRAY", {"kTRC": curve(1)}))
    assert np.abs(opened(bench, "a.png")[4, 4] - [*[encoded(64 / 255)] * 3, 200]).max() < 2


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("kind", ["jpg", "tiff"])
def test_cyan_ink_looks_as_it_prints(bench, kind, tagged):
    icc = {"icc_profile": PRESS_PROFILE.read_bytes()} if tagged else {}
    Image.new("CMYK", (16, 16), (255, 0, 0, 0)).save(bench.work / f"a.{kind}", **icc)
    assert np.abs(opened(bench, f"a.{kind}")[8, 8, :3] - [0, 159, 227]).max() < 6  # FOGRA39's well-known cyan


def test_a_broken_profile_is_ignored(bench):
    Image.new("RGB", (8, 8), (180, 90, 70)).save(bench.work / "a.png", icc_profile=b"rubbish")
    assert opened(bench, "a.png")[4, 4].tolist() == [180, 90, 70, 255]


@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_sixteen_bit_grey_is_scaled_not_clipped(bench, kind):
    Image.fromarray(np.arange(256, dtype=np.uint16)[None] * 257).save(bench.work / f"a.{kind}")
    assert opened(bench, f"a.{kind}")[0, :, 0].tolist() == list(range(256))


@pytest.mark.parametrize(
    ("depth", "kind", "row", "key"),
    [(4, 0, "5a", "0005"), (16, 0, "5555aaaa", "5555"), (16, 2, "5555" * 3 + "aaaa" * 3, "5555" * 3)],
)
def test_a_png_colour_key_at_any_depth(bench, depth, kind, row, key):
    (bench.work / "a.png").write_bytes(png(2, 1, depth, kind, bytes.fromhex("00" + row), tRNS=bytes.fromhex(key)))
    assert opened(bench, "a.png")[0].tolist() == [[0, 0, 0, 0], [170, 170, 170, 255]]


def test_a_gif_shows_its_first_frame_with_transparency(bench):
    frame = Image.frombytes("P", (2, 1), b"\0\1")
    frame.putpalette([0, 0, 0, 200, 30, 10])
    frame.save(bench.work / "a.gif", transparency=0, save_all=True, append_images=[Image.new("RGB", (2, 1), "blue")])
    assert opened(bench, "a.gif")[0].tolist() == [[0, 0, 0, 0], [200, 30, 10, 255]]


def test_heic(bench):
    pytest.importorskip("pi_heif", reason="needs the heic extra")
    Image.fromarray(UPRIGHT.astype(np.uint8)).resize((192, 128), 0).save(bench.work / "a.png")
    if not shutil.which("convert") or subprocess.run(["convert", "a.png", "a.heic"], cwd=bench.work).returncode:
        pytest.skip("needs ImageMagick with a HEIC encoder")
    assert np.abs(opened(bench, "a.heic")[32::64, 32::64, :3] - UPRIGHT[8::16, 8::16]).max() < 25


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff", "gif", "avif"])
def test_a_truncated_file_is_refused(bench, kind):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (90, 90, 3), np.uint8)).save(data := io.BytesIO(), kind)
    for share in (0, 0.002, 0.6):
        (bench.work / "a.img").write_bytes(data.getvalue()[: int(data.tell() * share)])
        assert "a.img is" in bench.new().refusal("place_image", path="a.img")


def test_a_bomb_and_postscript_are_refused(bench):
    (bench.work / "a.png").write_bytes(png(60_000, 60_000, 1, 0, b""))
    assert "too many pixels" in bench.new().refusal("place_image", path="a.png")
    Image.new("RGB", (8, 8)).save(bench.work / "b.png", "EPS")
    assert "not a readable" in bench.refusal("place_image", path="b.png")


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tiff", "avif"])
def test_a_location_never_enters_the_home(bench, kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {18: "SECRET-DATUM"}
    Image.fromarray(np.rot90(UPRIGHT).astype(np.uint8)).save(path := bench.work / f"a.{kind}", exif=exif.tobytes())
    assert b"SECRET-DATUM" in path.read_bytes()
    assert opened(bench, path.name)[8, 8, 0] > 240
    assert b"SECRET-DATUM" not in read_asset(bench.layer("photo").picture.asset)


def test_shrinking_neither_aliases_nor_darkens_edges(bench):
    place(bench, np.indices((900, 900)).sum(0) % 2 * 255, page=(70, 70), width=70)
    assert np.abs(bench.pixels()[..., 0] - 127.5).max() < 4
    inside = disc(400, 400, (200, 200), 150) > 0.5
    place(bench, np.dstack([inside * 255] * 4), page=(57, 57), width=57)
    shown = bench.pixels()
    assert shown[shown[..., 3] > 20][:, :3].min() >= 250


def test_a_large_odd_jpeg_stays_registered(bench):
    place(
        bench,
        disc(3203, 401, (3000, 200), 100) * 255,
        file="a.jpg",
        page=(800, 100),
        width=800,
        height=100,
        fit="stretch",
    )
    light = bench.pixels()[..., 0].sum(0)
    assert (light * (np.arange(800) + 0.5)).sum() / light.sum() == pytest.approx(3000 * 800 / 3203, abs=0.08)


def test_placing_and_previewing_do_not_load_opencv(bench):
    Image.fromarray(coordinates().astype(np.uint8)).save(
        bench.work / "a.jpg", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    )
    script = """
import pathlib, sys
from tests.bench import Bench
bench = Bench(pathlib.Path(sys.argv[1])).new()
bench.place_image(path="a.jpg"), bench.add_gradient_mask(layer="image"), bench.preview()
assert "cv2" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, str(bench.work.parent)], check=True)


def named_space(folder, kind, color, primaries, curve=13):
    """A file that names its colour space, and has no profile."""
    image, path = Image.new("RGB", (16, 16), color), folder / f"named.{kind}"
    if kind == "png":
        path.write_bytes(png(1, 1, 8, 2, bytes([0, *color]), cICP=bytes([primaries, curve, 0, 1])))
    elif kind == "avif":
        image.save(path, quality=100, subsampling="4:4:4")
        head, mark, rest = path.read_bytes().partition(b"colrnclx")
        path.write_bytes(head + mark + struct.pack(">HH", primaries, curve) + rest[4:])
    else:
        exif = Image.Exif()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 0xFFFF, ExifTags.IFD.Interop: {1: "R03"}}
        image.save(path, quality=100, exif=exif)
    return path.name


@pytest.mark.parametrize(("kind", "space"), [("png", "display-p3"), ("avif", "display-p3"), ("jpg", "a98-rgb")])
def test_a_colour_space_that_is_only_named_is_converted(bench, kind, space):
    color = 190, 90, 60
    expected = np.multiply(Color(space, np.divide(color, 255)).convert("srgb").coords(), 255)
    assert np.abs(expected - color).max() > 10
    assert opened(bench, named_space(bench.work, kind, color, 12))[0, 0, :3] == pytest.approx(expected, abs=2.5)


def test_hdr_is_refused_rather_than_washed_out(bench):
    assert "HDR" in bench.new().refusal("place_image", path=named_space(bench.work, "png", (9, 9, 9), 9, curve=16))
