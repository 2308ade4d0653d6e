"""How often the likeness of directions is flagged, for the seeds' examples: python -m benchmarks.likeness"""

import shutil
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace

from design_tools.directions.features import features_of
from design_tools.directions.likeness import ASPECTS, TOO_ALIKE, Design, likeness
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.type_styles import TextStyle
from design_tools.engine import Engine
from design_tools.layout.pages import lay_out
from server.examples import INPUTS
from skill_store.store import SEEDS, read_skill


def design_of(doc: Document) -> Design:
    return Design(features_of(lay_out(doc, doc.pages[0])))


def recoloured(doc: Document) -> Document:
    return tree.rewrite(doc, Color, lambda color: replace(color, red=color.blue, green=color.red, blue=color.green))


def reset(doc: Document) -> Document:
    return tree.rewrite(doc, TextStyle, lambda style: replace(style, font="Kaushan Script"))


def report(name: str, pairs: list[tuple[Design, Design]]) -> None:
    flags = [[key for key, value in likeness(*pair).items() if value >= TOO_ALIKE] for pair in pairs]
    counts = Counter(key for flagged in flags for key in flagged)
    shares = ", ".join(f"{key} {counts[key] / len(pairs):.1%}" for key in ASPECTS)
    print(f"{name}, {len(pairs)} pairs: {shares}; three or more {sum(len(f) >= 3 for f in flags) / len(pairs):.1%}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(INPUTS, work := Path(folder) / "work")
        engine, docs = Engine(Path(folder) / "home", [work]), []
        for skill in map(read_skill, sorted(SEEDS.glob("*/SKILL.md"))):
            if skill.metadata.get("mode") in ("vector", "page"):
                example = skill.example()
                doc = engine.call("create_document", {"brief": skill.name} | example["document"]).data["doc"]
                doc = engine.call("batch", {"doc": doc, "calls": example["calls"]}).data.get("doc", doc)
                docs.append(engine.store.draft(doc).document)
        start = time.process_time()
        designs = [design_of(doc) for doc in docs]
        print(f"{len(docs)} designs, {1000 * (time.process_time() - start) / len(docs):.0f} ms of CPU each")
        report("unrelated", list(combinations(designs, 2)))
        for change in (recoloured, reset):
            report(change.__name__, [(one, design_of(change(doc))) for one, doc in zip(designs, docs, strict=True)])


if __name__ == "__main__":
    main()
