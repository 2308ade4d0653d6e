"""What `redact_region` removes is in no layered export, and in no rasterised copy."""

import base64
import io
import zipfile

import pytest
from lxml import etree
from psd_tools import PSDImage

from design_tools.document import tree
from design_tools.document.paint import Picture
from design_tools.storage.assets import read_asset
from tests.photo.pictures import place
from tests.photo.test_retouch import holds_secret, secret_photo


def contents(path):
    """A file's pictures, and the bytes in which its words are."""
    if path.suffix == ".svg":
        links = etree.parse(path).xpath("//*[local-name()='image']/@*[local-name()='href']")
        return [base64.b64decode(link.partition(",")[2]) for link in links], path.read_bytes()
    if path.suffix == ".pptx":
        with zipfile.ZipFile(path) as deck:
            parts = {name: deck.read(name) for name in deck.namelist()}
        return [data for name, data in parts.items() if name.endswith(("png", "jpg", "jpeg"))], b"".join(parts.values())
    file, pictures = PSDImage.open(path), []
    for image in filter(None, (layer.topil() for layer in (file, *file.descendants()))):
        image.save(data := io.BytesIO(), "PNG")
        pictures.append(data.getvalue())
    return pictures, path.read_bytes().replace(b"\0", b"")


@pytest.mark.parametrize("kind", ["svg", "psd", "pptx"])
def test_no_layered_export_holds_what_was_redacted(bench, kind):
    def leaks(name):
        bench.export(path=f"{name}.{kind}")
        pictures, words = contents(bench.work / f"{name}.{kind}")
        return any(map(holds_secret, pictures)), b"Zorblat" in words, b"Public" in words

    place(bench, secret_photo())
    bench.add_text(name="Zorblat", text="Zorblat\n\n\n\nPublic", x=100, y=60, size=14)
    assert leaks("before") == (True, True, True)
    bench.redact_region(region=[98, 58, 64, 34])
    assert leaks("after") == (False, False, True)


def with_copy(bench, *changes):
    place(bench, secret_photo(), page=(600, 200))
    bench.place_image(name="copy", path="p.png", x=300, y=0, width=200)
    bench.run(*((tool, {"layer": "copy"} | more) for tool, more in (*changes, ("rasterize_layer", {"scale": 1}))))


def secrets_in(bench):
    return sum(holds_secret(read_asset(picture.asset)) for picture in set(tree.parts(bench.document, Picture)))


@pytest.mark.parametrize(
    "changes",
    [
        [("rotate_layer", {"angle": 30})],
        [("rotate_layer", {"angle": 90}), ("rasterize_layer", {"scale": 1}), ("rotate_layer", {"angle": 180})],
        [("warp_layer", {"style": "arc"})],
    ],
)
def test_a_rasterised_copy_loses_the_place_too(bench, changes):
    with_copy(bench, *changes)
    assert secrets_in(bench) == 2
    bench.redact_region(layer="p", region=[10, 150, 20, 20])
    bench.redact_region(layer="p", region=[98, 58, 64, 34])
    assert secrets_in(bench) == 0


def test_redacting_the_copy_reaches_its_source_and_spares_the_rest(bench):
    with_copy(bench, ("adjust_vibrance", {"vibrance": 1}))
    before = bench.pixels()
    bench.redact_region(layer="copy", region=[400, 60, 60, 30])
    changed = (bench.pixels() != before).any(axis=2)
    changed[58:92, 98:162] = changed[58:92, 398:462] = False
    assert secrets_in(bench) == 0 and not changed.any()
