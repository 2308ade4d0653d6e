"""Measure how well and how fast skills and tools are found: `python -m benchmarks.retrieval [--briefs TABLE]`."""

import argparse
import random
import re
import statistics
import time
from pathlib import Path

from evolution.rollouts.cases import read_briefs
from skill_store.bank import Bank
from skill_store.skill import compose
from tests.skills.labelled import Labelled, requests, seed_bank, share_found, skills_found, suite_briefs, tools_found

# An outside brief is labelled by the deliverable that it names first, and left out if it names none of these.
DELIVERABLES = {
    r"thumbnail": "youtube-thumbnail",
    r"instagram story": "instagram-story",
    r"facebook (event )?cover": "cover-banner",
    r"business card": "business-card",
    r"invitation": "invitation",
    r"gift (certificate|card)|coupon|voucher": "gift-voucher",
    r"greeting|(birthday|thank you( message)?) card": "greeting-card",
    r"flyer": "flyer",
    r"poster": "event-poster typographic-poster sale-promotion",
    r"logo": "logo-mark wordmark emblem-badge",
    r"ticket": "ticket",
    r"recruitment": "hiring-announcement",
    r"\bpost\b": "social-post",
    r"\bad\b|advertisement": "product-ad social-post sale-promotion food-promotion banner-set property-listing",
}


def outside_briefs(path: Path) -> list[Labelled]:
    labelled = []
    for case in read_briefs(path):
        opening = case.brief[:90].lower()
        if named := [(m.start(), right) for words, right in DELIVERABLES.items() if (m := re.search(words, opening))]:
            labelled.append(Labelled(case.brief, set(min(named)[1].split())))
    return labelled


def report_skills(title: str, bank: Bank, labelled: list[Labelled]) -> None:
    for half, held_out in (("tuning", False), ("held out", True)):
        chosen = [request for request in labelled if request.right and request.is_held_out == held_out]
        given = [found[0].name in right for text, right in chosen if (found := bank.advise(text).delivered)]
        print(
            f"{title}, {half} ({len(chosen)}): first three {share_found(skills_found(bank), chosen):.0%}, "
            f"one in full {len(given) / len(chosen):.0%}, of which right {sum(given) / len(given):.0%}"
        )


def report_speed(seeds: Bank) -> None:
    """The other skills are the seeds' words shuffled, so every term has many more entries than in a real bank."""
    chance, words = random.Random(1), " ".join(seed.description for seed in seeds.skills.values()).split()
    names = "-".join(seeds.skills).split("-")
    bank = seeds.changed(
        compose("-".join([*chance.sample(names, 2), str(number)]), " ".join(chance.choices(words, k=50)), {}, "")
        for number in range(1_000 - len(seeds.skills))
    )
    times = []
    for brief in suite_briefs():
        start = time.process_time()
        bank.advise(brief.text)
        times.append((time.process_time() - start) * 1000)
    first, *rest = times
    print(
        f"1,000 skills, CPU ms: first query {first:.0f}, median {statistics.median(rest):.1f}, "
        f"99th percentile {statistics.quantiles(rest, n=100)[-1]:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--briefs", type=Path, help="a table with a column named brief")
    path, bank = parser.parse_args().briefs, seed_bank()
    report_skills("requests", bank, requests("skills"))
    report_skills("suite", bank, suite_briefs())
    if path:
        report_skills(path.name, bank, outside_briefs(path))
    unrelated = [request.text for request in requests("skills") if not request.right]
    print(f"unrelated ({len(unrelated)}): {sum(bool(bank.advise(text).delivered) for text in unrelated)} in full")
    for title, labelled in (
        ("tuning", [request for request in requests("tools") if not request.is_held_out] + requests("tools_tuning")),
        ("held out", [request for request in requests("tools") if request.is_held_out]),
        ("unseen", requests("tools_unseen")),
    ):
        three, five = (share_found(tools_found(count), labelled) for count in (3, 5))
        print(f"tools, {title} ({len(labelled)}): first three {three:.0%}, first five {five:.0%}")
    report_speed(bank)


if __name__ == "__main__":
    main()
