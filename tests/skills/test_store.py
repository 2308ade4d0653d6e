import pytest

from skill_store.errors import SkillError, Unseen
from skill_store.lint import lint
from skill_store.skill import parse
from skill_store.store import SkillStore
from tests.evolution.lab import poster_skill

TOOLS = {"add_text", "define_swatch", "set_background"}


def seed(folder, steps, *names):
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "SKILL.md").write_text(poster_skill(steps, name).text, encoding="utf-8")
    return folder


def test_an_upgrade_refreshes_only_the_seeds_that_nobody_changed(tmp_path):
    names = "kept", "edited", "evolved", "deleted", "broken", "pinned"
    store = SkillStore(tmp_path, seed(tmp_path / "seeds", "old", *names))
    seed(store.folder, "mine", "edited")
    store.commit({"evolved": poster_skill("learnt", "evolved")}, "sidecar", "better")
    store.path("deleted").unlink()
    store.path("broken").write_text("half-typed")
    store.pin("pinned")
    bank = SkillStore(tmp_path, seed(tmp_path / "seeds", "new", *names, "added")).bank()
    steps = {name: skill.sections["Steps"] for name, skill in bank.skills.items()}
    assert steps == {
        "kept": "new",
        "added": "new",
        "edited": "mine",
        "evolved": "learnt",
        "broken": "old",
        "pinned": "old",
    }
    assert store.path("broken").read_text() == "half-typed"
    assert [version.author for version in store.history("edited")] == ["seed", "person"]


def test_the_sidecar_cannot_overwrite_an_edit_that_it_has_not_seen(tmp_path):
    store = SkillStore(tmp_path, seed(tmp_path / "seeds", "old", "poster"))
    seen = {"menu": None, "poster": store.bank().skills["poster"].text}
    seed(store.folder, "mine", "poster")
    with pytest.raises(Unseen):
        store.commit({"menu": poster_skill(name="menu"), "poster": None}, "sidecar", "merge", seen=seen)
    assert [skill.sections["Steps"] for skill in store.bank().skills.values()] == ["mine"]


def test_the_sidecar_cannot_overwrite_a_half_typed_file(tmp_path):
    store = SkillStore(tmp_path, seed(tmp_path / "seeds", "old", "poster"))
    seen = {"poster": store.bank().skills["poster"].text}
    store.path("poster").write_text("half-typed")
    with pytest.raises(Unseen):
        store.commit({"poster": poster_skill("learnt")}, "sidecar", "better", seen=seen)
    assert store.path("poster").read_text() == "half-typed"


def test_a_commit_cut_off_before_its_file_is_finished_by_the_next_reader(tmp_path):
    store = SkillStore(tmp_path, seed(tmp_path / "seeds", "old", "poster"))
    with store.db:
        store.append("poster", poster_skill("learnt").text, "sidecar", "better")
    assert SkillStore(tmp_path, None).bank().skills["poster"].sections["Steps"] == "learnt"
    assert "learnt" in store.path("poster").read_text() and len(store.history("poster")) == 2


@pytest.mark.parametrize(
    ("front", "said"),
    [
        ("name: Bad Name\ndescription: x", "name must be"),
        ("name: a", "description"),
        ("name: a\ndescription: x --- y", "without ---"),
        ("name: a\ndescription: x\nversion: 2", "under metadata"),
        ("name: a\ndescription: x\nmetadata: {n: 2}", "in quotes"),
        ("name: [", "not YAML"),
    ],
)
def test_bad_front_matter_names_its_cause(front, said):
    with pytest.raises(SkillError, match=said):
        parse(f"---\n{front}\n---\nText")


def test_lint():
    skill = poster_skill()
    assert lint(skill, TOOLS) == []
    assert lint(skill.with_section("Steps", "Use `make_pretty`."), TOOLS) == ["unknown tool make_pretty"]
    assert "cap is" in lint(skill.with_section("Tips", "word " * 1300), TOOLS)[0]
    assert "valid ```json" in lint(skill.with_section("Example", "none"), TOOLS)[0]
    assert skill.with_section("Steps", skill.sections["Steps"]).text == skill.text
