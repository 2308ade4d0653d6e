"""CPU time to lay out a 20-page story, to edit one of its paragraphs, and to refit 1,000 names.

Run `python -m benchmarks.long_text`. The story is English from Python's own reference, so its vocabulary is real.
"""

import random
import re
import time
from pydoc_data.topics import topics

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text
from design_tools.document.type_styles import Hyphenation, ParagraphStyle, TextFlow, TextStyle
from design_tools.layout.pages import lay_out
from design_tools.text.paragraph import paragraph_of
from design_tools.text.typeset import typeset

PAGES, WORDS, PARAGRAPH_WORDS = 20, 16_000, 100


def timed(label, work):
    start = time.process_time()
    result = work()
    print(f"{label}: {(time.process_time() - start) * 1000:.0f} ms")
    return result


def story(paragraph, columns):
    words = re.findall(r"\b[A-Za-z]{2,}\b[,.]?", " ".join(dict.fromkeys(" ".join(topics.values()).split("\n\n"))))
    text = "\n".join(" ".join(words[at : at + PARAGRAPH_WORDS]) for at in range(0, WORDS, PARAGRAPH_WORDS))
    frames = (
        Text(
            id=f"frame{number}",
            text="" if number else text,
            x=70,
            y=70,
            width=654,
            height=983,
            style=TextStyle(font="Lora", size=13),
            paragraph=paragraph,
            flow=TextFlow(story="frame0", order=number, columns=columns, gutter=24),
        )
        for number in range(PAGES)
    )
    return Document(pages=tuple(Page(width=794, height=1123, children=(frame,)) for frame in frames))


def all_pages(doc):
    return [lay_out(doc, page).children[0].text for page in doc.pages]


def measure(name, doc):
    blocks = timed(f"{name}, first layout", lambda: all_pages(doc))
    print(f"  {sum(len(b.lines) for b in blocks):,} lines on {sum(bool(b.lines) for b in blocks)} pages")
    text, known = doc.pages[0].children[0].text, len(paragraph_of.cache)
    at = text.index(" ", 1000)
    edited = tree.edit(doc, "frame0", lambda old: replace(old, text=text[:at] + " and a few more" * 8 + text[at:]))
    timed("  edit on page 1, that page", lambda: lay_out(edited, edited.pages[0]))
    timed("  then all the pages that it pushed", lambda: all_pages(edited))
    print(f"  paragraphs measured again: {len(paragraph_of.cache) - known}")


def badges():
    chance = random.Random(1)
    names = [
        " ".join("".join(chance.choices("aeioulnrstmd", k=chance.randint(4, 12))).title() for _ in range(3))
        for _ in range(1000)
    ]
    badge = Text(text="", style=TextStyle(size=44, weight=700), min_size=10, flow=TextFlow(max_lines=1))
    blocks = timed("1,000 names", lambda: [typeset(replace(badge, text=name), 300, 60, ()) for name in names])
    print(f"  {sum(block.size < 44 for block in blocks)} shrank, {sum(block.overflow for block in blocks)} overflow")


if __name__ == "__main__":
    justified = ParagraphStyle(align="justify", line_height=1.45, space_after=8, hyphenation=Hyphenation())
    measure("Justified and hyphenated in two columns", story(justified, 2))
    badges()
