import json
import re
from collections import Counter
from itertools import combinations

from design_tools.document.presets import find_preset
from evolution.rollouts.cases import are_variants, quoted_copy, read_briefs, suite, suite_entries
from server.examples import INPUTS
from skill_store.bank import EVERY_BRIEF
from skill_store.store import SEEDS


def test_every_seed_has_four_briefs():
    subjects = Counter(entry["subject"] for entry in suite_entries())
    assert len({case.id for case in suite()}) == subjects.total() >= 320
    assert set(subjects) == {path.parent.name for path in SEEDS.glob("*/SKILL.md")} - {EVERY_BRIEF}
    assert min(subjects.values()) >= 4


def test_a_brief_has_a_size_and_gives_its_copy_or_asks_for_none():
    for case in suite():
        find_preset(case.canvas["preset"])
        assert case.brief.count('"') == 2 * len(quoted_copy(case.brief)), case.brief
        assert quoted_copy(case.brief) or "no text" in case.brief.lower(), case.brief
        assert not re.search(r"\.(com|org|net|io|co)\b", case.brief)


def test_a_brief_carries_the_files_that_it_names():
    inputs = {path.name: path.read_bytes() for path in INPUTS.iterdir()}
    for case in suite():
        named = re.findall(r"[a-z0-9]+\.(?:jpg|svg|csv)", case.brief)
        assert case.files == {name: inputs[name] for name in named}


def test_no_two_briefs_are_variants():
    assert not [pair for pair in combinations((case.brief for case in suite()), 2) if are_variants(*pair)]


def test_a_users_briefs_cannot_name_files(tmp_path):
    (tmp_path / "briefs.jsonl").write_text(json.dumps({"brief": "A poster", "files": ["photo.jpg"]}))
    assert read_briefs(tmp_path / "briefs.jsonl")[0].files == {}
