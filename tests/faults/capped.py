"""Run by test_limits.py: input past each limit, under a 2 GB cap. It prints each refusal and its CPU time."""

import gzip
import io
import json
import resource
import struct
import sys
import time
import zipfile
import zlib
from functools import cache
from pathlib import Path

from design_tools.errors import DesignError
from tests.bench import Bench

MEGABYTE, GIGABYTES = 1 << 20, 3
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
USES = "".join(f'<g id="u{n + 1}">' + f'<use href="#u{n}"/>' * 10 + "</g>" for n in range(12))


@cache
def deflated(megabytes, unit=b" "):
    """A raw deflate stream, made of one compressed megabyte over and over."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(unit * (MEGABYTE // len(unit))) + packer.flush(zlib.Z_FULL_FLUSH)
    return block * megabytes + packer.flush()


def zip_bomb(name, megabytes, declared=None):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, deflated(megabytes))
        entry, size = archive.getinfo(name), declared or megabytes * MEGABYTE
        entry.compress_type, entry.file_size, entry.CRC = zipfile.ZIP_DEFLATED, size, zlib.crc32(b" " * (declared or 0))
    return data.getvalue()


def package(document):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("document.json", f'{{"format":"designer-rsi","version":1,"document":{document}}}')
    return data.getvalue()


def page_of(layers):
    return f'{{"pages":[{{"width":9,"height":9,"children":[{layers}]}}]}}'


def png(side):
    chunks = (
        b"IHDR" + struct.pack(">IIB4x", side, side, 8),
        b"IDAT\x78\x9c" + deflated(1024 * GIGABYTES, b"\0"),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def pdf(content, filters):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length %d/Filter[%b]>>stream\n%b\nendstream endobj trailer<</Root 1 0 R>>\n%%%%EOF"
    ) % (len(content), b"/FlateDecode" * filters, content)


def files():
    rectangles = b"\x78\x9c" + deflated(200, b"0 0 1 1 re f    ")
    yield "wide.png", png(56_000)
    yield "spaces.svgz", gzip.compress(b" " * MEGABYTE) * 1024 * GIGABYTES
    yield "entities.svg", f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>{SVG.format("<text>&e9;</text>")}'.encode()
    yield "uses.svg", SVG.format(f'<rect id="u0" width="1" height="1"/>{USES}').encode()
    yield "spaces.xlsx", zip_bomb("xl/sharedStrings.xml", 250)
    yield "understated.xlsx", zip_bomb("[Content_Types].xml", 1024 * GIGABYTES, declared=100)
    yield "spaces.zip", zip_bomb("document.json", 1024 * GIGABYTES)
    yield "understated.zip", zip_bomb("document.json", 1024 * GIGABYTES, declared=100)
    yield "layers.zip", package(page_of(",".join(['{"is":"shape"}'] * 2_000_000)))
    yield "deep.zip", package(page_of('{"is":"group","children":[' * 70 + "]}" * 70))
    yield "rectangles.pdf", pdf(rectangles, 1)
    yield "twice.pdf", pdf(zlib.compress(rectangles), 2)
    yield "wide.psd", b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, 30_000, 30_000, 8, 3) + bytes(14)


def calls(bench):
    """Each call is made while the document is as the lines before it left it."""
    for name, data in files():
        (bench.work / name).write_bytes(data)
        is_table = name.endswith("xlsx")
        yield name, "merge_data" if is_table else "open_document", {"path": name} | ({} if is_table else {"brief": "x"})
    with (bench.work / "long.png").open("wb") as file:
        file.truncate(1_000_000_001)
    yield "file", "place_image", {"path": "long.png"}
    yield "pixels", "export", {"path": "out.png", "width": 13_000}
    yield "length", "add_rectangle", {"width": 100_001}
    yield "repeats", "repeat_grid", {"layer": "dot", "columns": 100, "rows": 51}
    yield "rows", "merge_data", {"csv": "Name\n" + "a\n" * 20_001}
    yield "batch", "batch", {"calls": [{"tool": "add_rectangle"}] * 2_001}
    yield "characters", "add_text", {"text": "a" * 500_001}
    bench.add_page()
    yield "pages", "merge_data", {"csv": "Name\n" + "a\n" * 10_001}
    bench.repeat_grid(layer="dot", columns=30, rows=20, name="dots")
    yield "repeats of repeats", "repeat_grid", {"layer": "dots", "columns": 5_000}
    bench.create_component(layers=["dots"], name="field")
    bench.place_instance(component="field", name="one")
    yield "repeats of an instance", "repeat_grid", {"layer": "one", "columns": 5_000}
    bench.new().add_ellipse(name="dot")
    bench.create_component(layers=["dot"], name="spot")
    bench.place_instance(component="spot", name="one")
    bench.repeat_grid(layer="one", columns=30, rows=20)
    yield (
        "growth of a component",
        "repeat_grid",
        {"layer": bench.document.components[0].children[0].id, "columns": 5_000},
    )
    bench.new().add_ellipse(name="g0")
    bench.run(*(("group_layers", {"layers": [f"g{n}"], "name": f"g{n + 1}"}) for n in range(10)))
    bench.create_component(layers=["g10"], name="deep")
    bench.add_ellipse(name="h0")
    bench.run(*(("group_layers", {"layers": [f"h{n}"], "name": f"h{n + 1}"}) for n in range(64)))
    yield "groups", "group_layers", {"layers": ["h64"]}
    yield "a component in groups", "place_instance", {"component": "deep", "parent": "h5"}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    bench, answers = Bench(Path(sys.argv[1])).new(), {}
    bench.run(("add_ellipse", {"name": "dot", "width": 2}), ("add_text", {"text": "{{Name}}"}))
    for case, tool, arguments in calls(bench):
        start = time.process_time()
        try:
            answer = str(bench.call(tool, **arguments))
        except DesignError as error:
            answer = str(error)
        answers[case] = answer, time.process_time() - start
    print(json.dumps(answers))
