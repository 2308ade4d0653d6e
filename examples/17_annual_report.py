"""A 16-page report from Markdown, with contents, footnotes, a long table and a chart; then one added paragraph."""

import itertools
import random

from client import run, step

FRONT = """---
title: The River Year
subtitle: What twelve months of repair did for the Wend and the people who live along it
author: Wend Valley Trust
date: March 2027
lang: en-GB
---
"""
SENTENCES = [
    "Volunteers walked the banks each month and recorded what they found at the same forty stations.",
    "Where the channel was given room to wander, gravel came back within a single winter.",
    "The farms upstream agreed to keep cattle ten metres from the water, and we paid for the fences.",
    "Not everything worked: a late flood took out a third of the willows planted in February.",
    "Anglers were the first to notice the change, well before it showed in our own figures.",
    "We compared each restored reach with an untouched one nearby, so that a wet year could not flatter us.",
    "The parish councils asked for fewer meetings and more site visits, and they were right.",
    "Costs stayed close to the budget, largely because the stone came from the weirs that we removed.",
    "It is too early to call this a recovery, but the direction is the same at nearly every station.",
    "Schools borrowed the sampling kits for a term each and returned better records than we had hoped for.",
    "The lower valley remains difficult, since its drains were laid long before anyone mapped them.",
    "Next year’s work depends on *two landowners* who have not yet made up their minds.",
    "Summer temperatures in the shaded pools stayed two degrees below those in the open reaches.",
]
CHART = """```chart column alt="Trout rose from 14 to 52 in restored reaches, and stayed near 15 elsewhere"
Year,Restored reaches,Other reaches
2022,14,15
2023,19,14
2024,31,16
2025,44,15
2026,52,17
```

Figure: Young trout counted per 100 metres, each September."""
PRIORITIES = """1. **Open the river.** Remove the last two weirs below Ashby.
2. **Slow the water.** Reconnect the meadows at:
   - Long Holme, in the spring
   - Carr End, once the hay is in
3. **Keep counting.** Fund the survey until 2032."""
QUOTE = "> I have farmed here for forty years, and this was the first winter that the lane stayed dry."
CHAPTERS = {
    "The year in brief": ["What changed", "What comes next"],
    "Water and wildlife": ["Fish", "Insects and birds", "Water quality"],
    "Work on the ground": ["Weirs", "Meadows and woods", "Farms"],
    "The stations": ["How we measure", "Results by station"],
    "People and money": ["Volunteers", "Where the money went", "Thanks"],
}
NOTES = """[^count]: Counts are by electric fishing, under licence, on three passes of each reach.
[^oxygen]: Dissolved oxygen is measured at dawn, when it is lowest. The method is at https://example.org/wend/method.
[^hours]: Hours are as volunteers logged them, and leave out travel."""


def stations(dice):
    places = itertools.product(
        ["Ashby", "Carr", "Holme", "Thorpe", "Wend"], ["Bridge", "Ford", "Mill", "Pool", "Weir", "End", "Lock", "Ings"]
    )
    rows = (
        f"| {' '.join(place)} | {dice.choice(['Restored', 'Planned', 'Untouched'])} | {dice.uniform(7, 11):.1f} "
        f"| {dice.randint(8, 64)} |"
        for place in places
    )
    head = "Table: September 2026.\n\n| Station | State | Oxygen, mg/l | Trout per 100 m |\n|-|-|-|-|\n"
    return head + "\n".join(rows)


def manuscript():
    dice, parts = random.Random(4), [FRONT]
    extras = {
        "What changed": "The figures for every station begin on [page {page}](#results-by-station).",
        "What comes next": PRIORITIES,
        "Fish": "Young trout have more than trebled where the river was restored.[^count]\n\n" + CHART,
        "Water quality": "Oxygen never fell below the level that trout need.[^oxygen]",
        "Farms": QUOTE,
        "Results by station": stations(dice),
        "Volunteers": "Together they gave 11,400 hours.[^hours]",
    }
    for chapter, sections in CHAPTERS.items():
        parts += [f"# {chapter}", " ".join(dice.sample(SENTENCES, 4))]
        for section in sections:
            text = [" ".join(dice.sample(SENTENCES, dice.randint(3, 5))) for _ in range(4)]
            parts += [f"## {section}", text[0], extras.get(section, ""), *text[1:]]
    return "\n\n".join([*parts, NOTES])


async def job(designer):
    (designer.folder / "river-year.md").write_text(manuscript(), encoding="utf-8")
    opened = await designer.open_document(path="river-year.md", brief="Set the Wend Valley Trust's yearly report.")
    doc = opened["doc"]
    await designer.batch(doc=doc, calls=[step("preview"), step("export", path="river-year.pdf", overwrite=True)])
    added = (
        "Otters were filmed at Holme Pool in November, for the first time since 1974.[^1]\n\n[^1]: By a trail camera."
    )
    await designer.batch(
        doc=doc,
        calls=[
            step("flow_story", markdown=added, after="Insects and birds"),
            step("preview", page=6),
            step("export", path="river-year.pdf", overwrite=True),
        ],
    )


if __name__ == "__main__":
    run(job)
