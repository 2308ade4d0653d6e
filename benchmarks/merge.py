"""Time badges from a CSV to one PDF: `python -m benchmarks.merge [ROWS...] [--qr] [--sheet a4] [--profile print]`."""

import argparse
import random
import tempfile
import time
from pathlib import Path

from design_tools.engine import Engine

SYLLABLES = ["an", "bel", "cor", "da", "él", "fin", "gö", "ha", "is", "jun", "ko", "lu", "mar", "ni", "ov", "pe", "ra"]
BADGE = [
    ("add_rectangle", {"name": "band", "x": 0, "y": 0, "width": "fill", "height": "14mm", "fill": "#12343b"}),
    ("add_text", {"text": "Harbour Forum", "x": "6mm", "y": "4mm", "size": "13pt", "color": "white"}),
    ("add_text", {"name": "who", "text": "{{Name}}", "x": "6mm", "y": "20mm", "width": "78mm", "size": "22pt"}),
    ("add_text", {"name": "firm", "text": "{{Company}}", "x": "6mm", "y": "34mm", "width": "56mm", "size": "11pt"}),
    ("add_text", {"name": "number", "text": "No. {{Ticket}}", "x": "6mm", "y": "46mm", "size": "8pt"}),
]
QR = ("add_qr_code", {"data": "https://example.com/t/{{Ticket}}", "x": "66mm", "y": "32mm", "width": "19mm"})


def table(rows):
    rng = random.Random(1)

    def words(count):
        return " ".join("".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))).title() for _ in range(count))

    lines = (f"{words(4 if rng.random() < 0.05 else 2)},{words(2)},{row:05}\n" for row in range(rows))
    return "Name,Company,Ticket\n" + "".join(lines)


def measure(rows, options):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "guests.csv").write_text(table(rows), encoding="utf-8")
        engine = Engine(folder / "home", [folder])
        doc = engine.call("create_document", {"brief": "Badges", "preset": "name-badge", "bleed": "3mm"}).data["doc"]
        calls = [{"tool": tool, "args": args} for tool, args in BADGE + [QR] * options.qr]
        engine.call("batch", {"doc": doc, "calls": calls})
        start, cpu = time.perf_counter(), time.process_time()
        merged = engine.call("merge_data", {"doc": doc, "path": "guests.csv", "sheet": options.sheet}).data
        middle = time.perf_counter()
        engine.call("export", {"doc": merged["doc"], "path": "badges.pdf", "profile": options.profile})
        end, cpu, size = time.perf_counter(), time.process_time() - cpu, (folder / "badges.pdf").stat().st_size
        print(
            f"{rows:6} rows: merge {middle - start:.2f} s + PDF {end - middle:.2f} s = {end - start:.2f} s "
            f"({cpu:.2f} s of CPU), {size / 1e6:.1f} MB, {merged.get('misfit_count', 0)} misfits"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[1_000, 10_000])
    parser.add_argument("--qr", action="store_true", help="give each badge its own QR code")
    parser.add_argument("--sheet", help="impose on sheets of this size")
    parser.add_argument("--profile", default="screen")
    options = parser.parse_args()
    for count in options.rows:
        measure(count, options)
