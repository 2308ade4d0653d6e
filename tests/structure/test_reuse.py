import json
import shutil
import zipfile

import numpy as np
from pytest import approx

from design_tools.document.color import contrast_ratio
from tests.bench import LOGO, Bench


def test_a_redefined_style_reaches_its_layers_but_not_their_own_changes(page):
    page.define_style(name="head", size=40, color="red")
    for name in "ab":
        page.add_text(name=name, text="Hi")
    page.rect("plate", 200, 200)
    page.apply_style(layers=["*"], style="head")
    page.format_text(layer="b", color="blue")
    page.define_style(name="head", size=20, color="lime")
    assert [(round(page.box(name).height), page.layer(name).style.fill.hex) for name in "ab"] == [
        (24, "#00ff00"),
        (24, "#0000ff"),
    ]
    assert tuple(page.pixels()[205, 205, :3]) == (0, 255, 0)
    page.define_style(name="other", like="b")
    page.apply_style(layers=["a"], style="other")
    assert page.layer("a").style == page.layer("b").style


def card(page):
    page.add_frame(name="first", x=10, y=10, padding=10, spacing=4, fill="gold")
    page.add_text(name="title", text="One", size=20, parent="first")
    page.rect("rule", parent="first", fill="red")
    before = page.pixels()
    page.create_component(layers=["first"], name="card")
    assert np.array_equal(page.pixels(), before)
    page.place_instance(component="card", name="second", x=200, y=10, text={"title": "Two\nlines"})


def test_instances_follow_their_component_and_keep_overrides(page):
    card(page)
    page.override_instance(layer="second", colors={"title": "blue"})
    page.format_text(layer="card/title", size=30)
    page.set_fill(layer="card", fill="teal")
    assert (page.box("first").height, page.box("second").height) == approx((70, 106))
    assert (page.layer("second/title").style.fill.hex, page.layer("first/title").text) == ("#0000ff", "One")
    assert tuple(page.pixels()[12, 202, :3]) == (0, 128, 128)
    page.set_visibility(layer="second/rule", visible=False)
    page.add_ellipse(page="card", width=6, height=6)
    assert (page.box("first").height, page.box("second").height) == approx((80, 102))
    page.override_instance(layer="second", reset=True)
    assert page.box("second")[2:] == page.box("first")[2:]


def test_what_an_instance_refuses(page):
    card(page)
    assert "edit its component" in page.refusal("delete_layers", layers=["second/rule"])
    assert "edit its component" in page.refusal("add_ellipse", parent="second")
    assert "itself" in page.refusal("place_instance", component="card", parent="card")
    assert "did you mean 'title'" in page.refusal("override_instance", layer="second", text={"titel": "x"})
    assert "instance of it" in page.refusal("delete_page", page="card")


def test_nested_and_duplicated_instances_keep_their_own_overrides(page):
    card(page)
    page.create_component(layers=["first", "second"], name="pair")
    page.duplicate_layer(layer="pair 1", name="again", dy=150)
    page.set_text(layer="again/second/title", text="Deep")
    page.scale_layer(layer="again", factor=0.5)
    assert [page.layer(f"{name}/second/title").text for name in ("pair 1", "again")] == ["Two\nlines", "Deep"]
    assert page.box("again/first").width == approx(page.box("pair 1/first").width / 2)


def test_a_template_carries_its_pictures_to_another_home(bench, tmp_path):
    before = bench.sample().pixels()
    bench.save_template(name="Gig & poster")
    assert "overwrite" in bench.refusal("save_template", name="gig & POSTER")
    other = Bench(tmp_path / "other")
    shutil.copytree(bench.home / "templates", other.home / "templates")
    assert other.list_documents()["templates"] == ["Gig & poster"]
    other.use_template(name="gig & poster", text={"venue": "Hall"})
    assert other.layer("venue").text == "Hall" and np.array_equal(other.pixels()[:500], before[:500])


def test_a_failed_batch_saves_no_template_and_a_newer_format_is_refused(page):
    page.refusal("batch", calls=[{"tool": "save_template", "args": {"name": "t"}}, {"tool": "redo"}])
    assert "templates" not in page.list_documents()
    page.save_template(name="t")
    (path,) = (page.home / "templates").glob("*.zip")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("about.json", json.dumps({"format": 99, "name": "t"}))
    assert "newer" in page.refusal("use_template", name="t")
    path.write_bytes(b"not a zip")
    assert "damaged" in page.refusal("use_template", name="t")


def off_brand(page):
    (page.work / "logo.svg").write_text(LOGO, encoding="utf-8")
    colors = {"navy": "#14304a", "coral": "#f26b4f", "cream": "#fbf3e4"}
    fonts = {"heading_font": "Fraunces", "body_font": "DM Sans"}
    page.save_brand_kit(name="Pier", colors=colors, logo="logo.svg", logo_min_width=40, logo_clear_space=0.5, **fonts)
    page.set_background(fill="#ffffe0")
    page.rect("band", 0, 100, 400, 60, fill="#ff2040")
    page.add_text(name="title", text="Open day", x=20, y=20, size=48, font="Anton", color="#000080")
    page.add_text(name="small", text="Doors at ten", x=20, y=120, size=14, font="Lora", color="white")
    page.rect("pale", 0, 200, fill="tint(#14304a, 30%)")


def test_an_off_brand_design_is_found_out_and_put_right(page):
    off_brand(page)
    assert {(one["rule"], one["layer"]) for one in page.check_brand(name="Pier")["findings"]} == {
        ("brand-color", None), ("brand-color", "band"), ("brand-color", "title"),
        ("brand-font", "title"), ("brand-font", "small"), ("brand-logo-missing", None),
    }  # fmt: skip
    page.apply_brand_kit(name="Pier", logo_at="bottom right")
    assert page.check_brand()["findings"] == []
    pixels, small = page.pixels(), page.layer("small").style
    assert [tuple(pixels[y, 390, :3]) for y in (5, 105)] == [(0xFB, 0xF3, 0xE4), (0xF2, 0x6B, 0x4F)]
    assert (page.layer("title").style.font, small.font) == ("Fraunces", "DM Sans")
    assert contrast_ratio(small.fill, page.layer("band").fill) > 4.4
    x, y = map(round, page.box("logo").center)
    assert tuple(pixels[y, x, :3]) == (0xE4, 0x57, 0x2E)


def test_each_brand_fix_clears_its_finding(page):
    off_brand(page)
    page.import_file(path="logo.svg", x=340, y=240, width=30)
    page.resize_layer(layer="logo", width=30, height=20)
    findings = page.check_brand(name="Pier")["findings"]
    assert {"brand-logo-distorted", "brand-logo-size"} <= {one["rule"] for one in findings}
    page.run(*((one["fix"]["tool"], one["fix"]["args"]) for one in findings))
    assert page.check_brand()["findings"] == [] and page.box("logo")[2:] == approx((40, 40))
    page.move_layer(layer="logo", x=110, y=110)  # orange on coral, and beside the text
    assert [one["rule"] for one in page.check_brand()["findings"]] == ["logo-contrast", "brand-logo-space"]


def test_a_logo_that_was_squashed_in_another_program_is_found(page):
    off_brand(page)
    flyer = LOGO.replace("0 0 40 40", "0 0 400 300").replace("<circle", '<g id="logo" transform="scale(3 2)"><circle')
    (page.work / "flyer.svg").write_text(flyer.replace("</svg>", "</g></svg>"), encoding="utf-8")
    page.open_document(path="flyer.svg", brief="Check it")
    assert "150%" in page.check_brand(name="Pier")["findings"][0]["message"]
    page.apply_brand_kit(name="Pier")
    assert page.box("logo") == approx((6, 4, 72, 72))


def test_a_brand_kit_reaches_components_overrides_and_masters(page):
    off_brand(page)
    page.create_component(layers=["small"], name="note")
    page.place_instance(component="note", name="other", x=200, y=200)
    page.format_text(layer="other/small", font="Oswald", color="purple")
    page.create_master(name="base", layers=["title"])
    page.apply_brand_kit(name="Pier", logo_at="bottom right")
    assert page.check_brand()["findings"] == [] and page.layer("other/small").style.font == "DM Sans"


def test_replace_text_reaches_overrides_without_making_new_ones(page):
    card(page)
    page.replace_text(find="ne", replace="NE")
    assert [page.layer(f"{name}/title").text for name in ("first", "second")] == ["ONE", "Two\nliNEs"]
    assert not page.layer("first").overrides
