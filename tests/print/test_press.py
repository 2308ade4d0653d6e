import io
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageCms

from design_tools.document.press import PRESS_PROFILE
from tests.print.readers import by_pdfium, export, operations, plates

MM = 72 / 25.4
PROCESS = ("Cyan", "Magenta", "Yellow", "Black")
SQUARE = {"name": "a", "x": 20, "y": 20, "width": 100, "height": 100}


def printed(bench, **arguments):
    return export(bench, profile="print", **arguments)


def inks_at(separations, x, y, names=PROCESS):
    return pytest.approx([separations[name][y, x] for name in names], abs=1.5)


def fills(path):
    return [[float(ink) for ink in operands] for operator, operands in operations(path) if operator == "k"]


def test_the_file_has_what_pdfx4_asks_for(bench):
    bench.sample().set_bleed(bleed="3mm")
    bench.run(("add_drop_shadow", {"layer": "card"}), ("set_metadata", {"title": "Café <&> menu"}))
    data = (bench.work / printed(bench, marks=True)).read_bytes()
    reader = pypdf.PdfReader(io.BytesIO(data), strict=True)
    root, (page,) = reader.trailer["/Root"], reader.pages
    (intent,) = root["/OutputIntents"]
    assert data.startswith(b"%PDF-1.6") and b"DeviceRGB" not in data and reader.trailer["/ID"]
    assert (intent["/S"], intent["/OutputConditionIdentifier"]) == ("/GTS_PDFX", "FOGRA39")
    assert intent["/DestOutputProfile"].get_data() == PRESS_PROFILE.read_bytes()
    xmp = {
        e.tag.partition("}")[2]: "".join(e.itertext())
        for e in ElementTree.fromstring(root["/Metadata"].get_data()).iter()
    }
    assert (xmp["GTS_PDFXVersion"], xmp["Trapped"], xmp["title"]) == ("PDF/X-4", "False", reader.metadata.title)
    assert xmp["title"] == "Café <&> menu" and xmp["CreateDate"] == reader.metadata.creation_date.isoformat()
    assert all(xmp[name] for name in ("DocumentID", "VersionID", "RenditionClass", "ModifyDate", "MetadataDate"))
    trim, bleed, media = (np.array(box, float) for box in (page.trimbox, page.bleedbox, page.mediabox))
    assert trim[2:] - trim[:2] == pytest.approx([450, 450])
    assert bleed - trim == pytest.approx(np.array([-3, -3, 3, 3]) * MM, abs=0.001)
    assert (media[:2] < bleed[:2]).all() and (media[2:] > bleed[2:]).all()
    assert not {"rg", "RG"} & {operator for operator, _ in operations(io.BytesIO(data))}


def test_cmyk_is_kept_exactly_and_grey_text_is_black_ink(bench):
    bench.new().run(
        ("add_rectangle", SQUARE | {"fill": "cmyk(12.5, 80, 0, 33)"}),
        ("add_text", {"text": "black"}),
        ("add_text", {"text": "grey", "color": "#777"}),
    )
    _, panel, black, grey = fills(printed(bench))
    assert (panel, black) == ([0.125, 0.8, 0, 0.33], [0, 0, 0, 1])
    assert grey[:3] == [0, 0, 0] and 0.55 < grey[3] < 0.75


def test_screen_colours_and_photos_go_through_the_profile(bench):
    noise = np.random.default_rng(1).integers(-6, 7, (100, 100, 3))
    Image.fromarray((np.add(noise, (200, 90, 40))).astype(np.uint8)).save(bench.work / "rust.png")
    bench.new().add_rectangle(x=0, y=0, width=50, height=50, fill="rgb(200 90 40)")
    bench.place_image(path="rust.png", x=100, y=100, width=100)
    sample, srgb = Image.new("RGB", (1, 1), (200, 90, 40)), ImageCms.createProfile("sRGB")
    expected = ImageCms.profileToProfile(sample, srgb, str(PRESS_PROFILE), 1, "CMYK", flags=8192)
    expected, found = np.asarray(expected)[0, 0] / 2.55, plates(printed(bench))
    assert list(expected) == inks_at(found, 25, 25)
    assert [found[name][110:190, 110:190].mean() for name in PROCESS] == pytest.approx(expected, abs=2)


def test_a_gradient_between_inks_uses_no_other_ink(bench):
    bench.new().add_rectangle(**SQUARE, fill="linear-gradient(90deg, cmyk(100,0,0,0), cmyk(0,0,60,0))")
    found = plates(printed(bench))
    assert inks_at(found, 70, 70) == [50, 0, 30, 0]
    assert found["Magenta"].max() == found["Black"].max() == 0


def test_spot_colours_tints_gradients_and_blurs_stay_on_their_plate(bench):
    bench.new(400, 200).define_spot_color(name="Deep Sea 7", color="cmyk(100, 40, 0, 20)")
    bench.run(
        ("add_rectangle", SQUARE | {"fill": "tint(Deep Sea 7, 40%)"}),
        ("add_rectangle", SQUARE | {"name": "b", "x": 140, "fill": "linear-gradient(Deep Sea 7, cmyk(0,0,80,0))"}),
        ("add_rectangle", SQUARE | {"name": "c", "x": 270, "fill": "Deep Sea 7"}),
        ("gaussian_blur", {"layer": "c", "radius": 4}),
    )
    found, names = plates(printed(bench)), ("Deep Sea 7", "Cyan", "Yellow")
    assert [inks_at(found, x, 70, names) for x in (70, 190, 320)] == [[40, 0, 0], [50, 0, 40], [100, 0, 0]]


@pytest.mark.parametrize(("overprint", "cyan"), [(True, 100), (False, 0)])
def test_overprint_keeps_the_ink_below(bench, overprint, cyan):
    bench.new(background="cmyk(100,0,0,0)").add_rectangle(**SQUARE, fill="cmyk(0,0,100,0)")
    bench.set_overprint(layers=["a"], overprint=overprint)
    assert inks_at(plates(printed(bench)), 70, 70) == [cyan, 0, 100, 0]
    bench.soft_proof(max_size=200)
    red, green, _ = bench.pictures[0].getpixel((70, 70))
    assert (red < 80 < green) == overprint


def test_small_black_text_is_not_knocked_out(bench):
    bench.new(background="cmyk(50,0,0,0)").add_text(text="Hill", size="20pt", weight=900)
    found = plates(printed(bench))
    assert found["Black"].max() == 100 and found["Cyan"].min() > 48


def test_a_die_line_is_an_overprinting_spot_at_its_offset(bench):
    bench.new(background="cmyk(0,0,100,0)").add_ellipse(
        name="a", x=50, y=50, width=100, height=100, fill="none", stroke="black"
    )
    bench.add_die_line(layer="a", offset=20)
    found = plates(printed(bench))
    rows, columns = np.nonzero(found["CutContour"] > 50)
    assert len(rows) > 300 and np.abs(np.hypot(rows - 99.5, columns - 99.5) - 70).max() < 1.5
    assert found["Yellow"][rows, columns].min() == 100


def test_a_die_line_round_the_trim(bench):
    bench.new(bleed=10).add_die_line(radius=20, spot="Kiss Cut")
    assert bench.box("die line") == pytest.approx((0, 0, 200, 200))
    assert bench.preflight() == {"findings": [], "errors": 0, "warnings": 0, "spot_colors": ["Kiss Cut"]}


def test_crop_marks_print_on_every_plate_outside_the_bleed(bench):
    bench.new("50mm", "50mm", bleed="3mm")
    found = plates(path := printed(bench, marks=True))
    trim, bleed = (
        round(float(box.left) * 96 / 72) for box in (lambda p: (p.trimbox, p.bleedbox))(pypdf.PdfReader(path).pages[0])
    )
    for name in PROCESS:
        assert found[name][bleed - 8, trim - 1 : trim + 2].max() > 90
        assert found[name][bleed + 1 : -bleed - 1, bleed + 1 : -bleed - 1].max() == 0


def test_the_bleed_is_printed_and_the_screen_pdf_is_trimmed(bench):
    bench.new(bleed=10).add_rectangle(width="fill", height=50, fill="red")
    assert by_pdfium(export(bench)).size == (200, 200)
    red, green, _ = by_pdfium(printed(bench)).getpixel((1, 1))
    assert red > 200 and green < 60


def test_the_printers_own_profile(bench):
    own = PRESS_PROFILE.read_bytes().replace(b"ISO Coated", b"Own Coated")
    (bench.work / "own.icc").write_bytes(own)
    (bench.work / "screen.icc").write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    (bench.work / "cut.icc").write_bytes(own[:5000])
    (intent,) = pypdf.PdfReader(export(bench.new(), icc="own.icc")).trailer["/Root"]["/OutputIntents"]
    assert intent["/DestOutputProfile"].get_data() == own and "Own Coated" in intent["/Info"]
    assert "not a CMYK output profile" in bench.refusal("export", path="a.pdf", icc="screen.icc")
    assert "ask the printer" in bench.refusal("export", path="a.pdf", icc="cut.icc")
    assert "are for a .pdf" in bench.refusal("export", path="a.png", profile="print")


def test_soft_proof_dulls_only_what_a_press_cannot_print(bench):
    bench.new(background="#b08060").add_rectangle(x=0, y=0, width=50, height=200, fill="#00f")
    assert bench.soft_proof(max_size=200)["out_of_gamut"] == "25%"
    assert bench.pictures[0].getpixel((150, 100)) == pytest.approx((176, 128, 96), abs=4)
    assert bench.pictures[0].getpixel((20, 100))[2] < 190
    bench.soft_proof(max_size=200, mark_gamut=True)
    assert bench.pictures[0].getpixel((20, 100)) == pytest.approx((0, 255, 0), abs=6)


FAULTS = {
    "resolution": ([("place_image", {"name": "a", "path": "small.png", "x": 40, "y": 40, "width": "1in"})], "100 ppi"),
    "ink-limit": ([("add_rectangle", SQUARE | {"fill": "cmyk(90,90,80,90)"})], "350%"),
    "hairline": ([("add_rectangle", SQUARE | {"stroke": "black", "stroke_width": "0.1pt"})], "0.10pt"),
    "missing-bleed": ([("add_rectangle", SQUARE | {"x": 0, "fill": "red"})], "0mm past"),
    "text-near-trim": ([("add_text", {"name": "a", "text": "Hi", "x": "1mm", "y": 80})], "1mm from"),
    "white-overprint": ([("add_rectangle", SQUARE | {"fill": "white"}), ("set_overprint", {"layers": ["a"]})], "white"),
    "merge-field": ([("add_text", {"name": "a", "text": "{{Name}}", "x": 20, "y": 80})], "{{Name}}"),
    "small-text-inks": (
        [("add_text", {"name": "a", "text": "Hi", "x": 40, "y": 80, "size": 7, "color": "#543"})],
        "inks",
    ),
}


@pytest.mark.parametrize("rule", FAULTS)
def test_preflight_finds_each_fault_and_its_fix_mends_it(bench, rule):
    Image.new("RGB", (100, 100), "teal").save(bench.work / "small.png")
    calls, measurement = FAULTS[rule]
    bench.new(bleed="3mm").run(*calls)
    (finding,) = bench.preflight()["findings"]
    assert (finding["rule"], finding["layer"]) == (rule, "a") and measurement in finding["message"]
    if fix := finding.get("fix"):
        bench.call(fix["tool"], **fix["args"])
        assert not bench.preflight()["findings"]


def test_preflight_adds_up_overprinted_ink_and_asks_for_a_bleed(bench):
    bench.new(background="cmyk(90,80,70,0)").add_rectangle(**SQUARE, fill="cmyk(0,0,0,100)")
    bench.set_overprint(layers=["a"])
    bleed, ink = bench.preflight()["findings"]
    assert bleed["fix"] == {"tool": "set_bleed", "args": {"bleed": "3mm"}} and "340%" in ink["message"]
    assert not bench.preflight(ink_limit=350, bleed=0)["findings"]
