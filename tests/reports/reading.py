"""Manuscripts for the tests, and what their pages show."""

from design_tools.document.layers import Text
from design_tools.layout.pages import lay_out

FILLER = "The river runs past the mill and under the old stone bridge before it turns for the sea. "


def prose(count, tag="p", sentences=5):
    return "\n\n".join(f"{tag}{number}start {FILLER * sentences}{tag}{number}end." for number in range(count))


def opened(bench, markdown):
    (bench.work / "report.md").write_text(markdown, encoding="utf-8")
    return bench.open_document(path="report.md", brief="A report")


def shown(bench, style=None):
    """For each page, the lines that are really set on it."""
    doc = bench.document
    return [
        [
            line.text
            for here in lay_out(doc, page).walk()
            if isinstance(here.layer, Text) and style in (None, here.layer.style_name)
            for line in here.placed.text.lines
        ]
        for page in doc.pages
    ]


def lines(bench, style=None):
    return [line for page in shown(bench, style) for line in page]


def page_of(bench, words, style=None):
    (number,) = [n for n, page in enumerate(shown(bench, style), 1) if any(words in line for line in page)]
    return number


def assert_sound(bench):
    """Nothing overflows, overlaps or leaves its frame, and no heading ends one."""
    doc = bench.document
    for page in doc.pages:
        for frame in (one for one in lay_out(doc, page).children if '"story"' in getattr(one.layer, "recipe", "")):
            blocks, bottom = [one for one in frame.children if one.layer.role != "decoration"], 0
            for block in blocks:
                assert block.bounds.y >= bottom - 0.01 and not (block.text and block.text.overflow), block.layer.name
                assert block.bounds.right <= frame.box.width + 0.01
                bottom = block.bounds.bottom
            assert bottom <= frame.box.height + 0.1
            assert not (blocks and (blocks[-1].layer.style_name or "").startswith("heading"))
