import zipfile

import pytest

from design_tools.text import installed
from tests.text.samples import block


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(installed, "system_folders", tuple)


@pytest.mark.parametrize(
    ("font", "widths"),  # of H, e, l and o in thousandths of an em, from Adobe's metrics of the standard PDF fonts
    [
        ("Helvetica", (722, 556, 222, 556)),
        ("Arial-BoldMT", (722, 556, 278, 611)),
        ("Times-Roman", (722, 444, 278, 500)),
        ("TimesNewRomanPS-BoldItalicMT", (778, 444, 278, 500)),
        ("Courier New", (600, 600, 600, 600)),
    ],
)
def test_a_standard_font_has_its_own_widths(bench, font, widths):
    assert "same widths" in bench.new(3000).add_text(name="t", text="Helo", font=font, size=1000)["notes"][0]
    assert block(bench).width == pytest.approx(sum(widths), abs=2)


def test_a_brand_may_use_one_and_powerpoint_gets_the_real_name(bench):
    bench.save_brand_kit(name="Office", body_font="Arial")
    bench.new().add_text(text="Minutes")
    bench.apply_brand_kit(name="Office")
    bench.add_text(text="Agenda", font="Tinos")
    deck = zipfile.ZipFile(bench.export(path="a.pptx")["path"])
    parts = "".join(deck.read(name).decode() for name in deck.namelist() if name.endswith(".xml"))
    assert '<a:minorFont><a:latin typeface="Arial"' in "".join(line.strip() for line in parts.splitlines())
    assert 'typeface="Tinos"' in parts and "Arimo" not in parts
