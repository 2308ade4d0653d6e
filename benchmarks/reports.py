"""CPU time to open a long Markdown report, export it, and edit it with a preview; and Typst's for the same text.

Run `python -m benchmarks.reports`. Each size runs in a fresh process, imports included. Typst is timed if its Python
package is installed. The text is English from Python's own reference, and no two paragraphs are alike.
"""

import gc
import importlib.util
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from pydoc_data.topics import topics

WORDS = re.findall(r"\b[A-Za-z]{2,}\b[,.]?", " ".join(topics.values()))
SIZES, EDITS = (2, 20, 200), 15  # chapters, of about five pages each
TYPST = """#set page(paper: "a4", margin: (x: 33.6mm, y: 30mm), numbering: "1")
#set text(font: "Lora", size: 10.5pt, lang: "en", hyphenate: true)
#set par(leading: 0.85em, spacing: 1.65em)
#outline()
"""


def chapters(count, for_typst=False):
    dice, parts = random.Random(1), []

    def words(length):
        return " ".join(WORDS[(at := dice.randrange(len(WORDS) - length)) : at + length])

    for chapter in range(count):
        parts.append(("#pagebreak()\n= " if for_typst else "# ") + words(4))
        for section in range(4):
            parts.append(("== " if for_typst else "## ") + words(3))
            parts += [f"{words(40)} _{words(2)}_ {words(38)} mark{chapter}x{section}x{n}z." for n in range(5)]
            parts[-1] += f"#footnote[{words(20)}]" if for_typst else f"^[{words(20)}]"
        rows = [[words(2), words(3), str(dice.randrange(999))] for _ in range(9)]
        if for_typst:
            cells = ", ".join(f'"{cell}"' for row in rows for cell in row)
            parts.append(f"#table(columns: (1fr, 1fr, 1fr), inset: 6pt, {cells})")
        else:
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["-"] * 3, *rows[1:]]))
    return "\n\n".join(parts)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def ours(count, folder):
    (folder / "report.md").write_text(f"---\ntitle: A report\nlang: en\n---\n{chapters(count)}", encoding="utf-8")
    start = time.process_time()
    from design_tools import skia_libraries

    skia_libraries.supply_missing()
    from design_tools.engine import Engine

    gc.freeze()  # as the worker does
    gc.set_threshold(20_000)
    engine = Engine(folder / "home", [folder])
    opened = engine.call("open_document", {"path": "report.md", "brief": "A report"}).data
    opening, doc = time.process_time() - start, opened["doc"]
    _, export = timed(engine.call, "export", {"doc": doc, "path": "report.pdf"})

    size = f"{len(chapters(count).split()):,} words, {opened['pages']} pages"
    print(f"{size}: open {opening:.2f} s, export {export:.2f} s")

    def edit(number, chapter):
        mark = f"mark{chapter}x{number % 4}x{number % 3}z"
        change = {"doc": doc, "find": mark, "replace": f"{mark} {' '.join(WORDS[number * 50 : number * 50 + 45])}"}
        engine.call("preview", {"doc": doc, "page": engine.call("replace_text", change).data["on_page"]})

    def report(label, chapter_of):
        edits = [timed(edit, number, chapter_of(number))[1] * 1000 for number in range(EDITS)]
        print(f"  45 more words and a preview, {label}: {statistics.median(edits):.0f} ms, at worst {max(edits):.0f}")

    report("chapters starting pages", lambda number: number % count)
    engine.call("define_style", {"doc": doc, "name": "heading 1", "starts_page": False})
    report("at the start of unbroken text", lambda number: 0)


def theirs(count, folder):
    import pypdf
    import typst

    from design_tools.text.packaged import packaged_cuts

    (source := folder / "report.typ").write_text(TYPST + chapters(count, for_typst=True), encoding="utf-8")
    fonts = [str(Path(packaged_cuts("Lora")[0].source).parent)]
    _, spent = timed(lambda: typst.compile(source, folder / "typst.pdf", font_paths=fonts, ignore_system_fonts=True))
    print(f"  Typst {typst.__version__}, {len(pypdf.PdfReader(folder / 'typst.pdf').pages)} pages: {spent:.2f} s")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        with tempfile.TemporaryDirectory() as scratch:
            ours(int(sys.argv[1]), Path(scratch))
            if importlib.util.find_spec("typst"):
                theirs(int(sys.argv[1]), Path(scratch))
    else:
        for size in SIZES:
            subprocess.run([sys.executable, "-m", "benchmarks.reports", str(size)], check=True)
