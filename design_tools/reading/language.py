"""The language of a document that does not name one."""

import re
from collections import Counter
from collections.abc import Iterable

from design_tools.document.document import Document, Page
from design_tools.layout.pages import lay_out
from design_tools.text import icu
from design_tools.text.block import GlyphRun
from design_tools.text.languages import east_asian_language

UNDETERMINED = "und"  # a screen reader keeps its user's own voice
SAMPLE = 4_000  # characters
COMMONEST = {
    "en": "the and of to for with your our you is are at from this that by every",
    "de": "der die das und für mit ist nicht von zu ein eine im auf wir sie den",
    "fr": "le les des et pour avec est une du dans vous nous au sur de la",
    "es": "el los las y para con es una del por que en su de la",
    "it": "il gli di e per con è una della che nel sono la",
    "pt": "os e para com é uma do da não que em você de",
    "nl": "het een en van voor met is niet op wij zijn de",
}
SHARED_SCRIPTS = ("Latn", "Cyrl", "Arab", "Deva")  # too many languages are written in each to name one


def language_of(doc: Document, pages: Iterable[Page]) -> str:
    blocks = (here.placed.text for page in pages for here in lay_out(doc, page).walk())
    return doc.language or guessed(run for block in blocks if block for run in block.runs)


def guessed(runs: Iterable[GlyphRun]) -> str:
    """What most of its opening text is marked as, or else what its script or its commonest words show."""
    marked, text = Counter[str](), ""
    for run in runs:
        marked[run.style.language] += len(run.text)
        if len(text := f"{text} {run.text}") > SAMPLE:
            break
    scripts = Counter(filter(None, map(icu.script_of, text[:400])))
    if not scripts or marked.most_common(1)[0][0]:
        return max(marked, key=marked.__getitem__, default="") or UNDETERMINED
    if (script := scripts.most_common(1)[0][0]) in ("Hani", "Hang"):
        return east_asian_language(text, False)
    if script not in SHARED_SCRIPTS:
        return icu.full_tag(f"und-{script}")[0]
    words = Counter(re.findall(r"\w+", text.lower()))
    votes = Counter({tag: sum(words[word] for word in common.split()) for tag, common in COMMONEST.items()})
    (best, most), (_, second) = votes.most_common(2)
    return best if most >= second + 2 and most >= words.total() / 12 else UNDETERMINED
