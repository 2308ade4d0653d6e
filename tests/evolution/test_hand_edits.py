"""No text that a person wrote is lost, whatever else happens to the bank."""

import contextlib
import random

import pytest

from design_tools.errors import DesignError
from evolution import control
from evolution.gate import Verdict
from evolution.gate.hearing import Rules
from evolution.records import Proposal, Records
from evolution.round import run_round
from server.journal import Journal
from skill_store.errors import SkillError
from skill_store.store import SkillStore
from tests.evolution.lab import plant, poster_skill, sidecar_in


class Shelf:
    def __init__(self, home):
        self.home, self.store = home, plant(home, poster_skill())
        self.records, self.journal, self.path = Records(home), Journal(home), self.store.path("poster")

    @property
    def skill(self):
        return self.store.bank().skills["poster"]

    def edit(self, section, text):
        self.path.write_text(self.skill.with_section(section, text).text, encoding="utf-8")

    def suggest(self, section, text):
        self.journal.suggest(None, self.skill.with_section(section, text).text, "", self.skill.text)

    def hold(self, section, text):
        texts = {
            "changes": {"poster": self.skill.with_section(section, text).text},
            "seen": {"poster": self.skill.text},
        }
        self.records.save(Proposal(kind="edit", target="poster", cause="", status="held", **texts))

    def everything(self):
        files = [path.read_text(encoding="utf-8") for path in self.home.glob("skills*/**/*.md")]
        return "".join([*files, *(version.text or "" for version in self.store.history("poster"))])


@pytest.fixture
def shelf(home):
    return Shelf(home)


@pytest.mark.parametrize("offer", [Shelf.suggest, Shelf.hold])
def test_an_approved_change_joins_a_later_edit_of_another_section(shelf, cli, offer):
    offer(shelf, "Steps", "- Theirs.")
    shelf.edit("Tips", "Mine.")
    assert "is shipped" in cli("skills", "approve", "poster").output
    assert shelf.skill.sections.items() >= {"Steps": "- Theirs.", "Tips": "Mine."}.items()


@pytest.mark.parametrize("offer", [Shelf.suggest, Shelf.hold])
def test_one_that_clashes_is_retired_as_stale(shelf, cli, offer):
    offer(shelf, "Steps", "- Theirs.")
    shelf.edit("Steps", "- Mine.")
    assert cli("skills", "approve", "poster").exit_code == 1 and shelf.skill.sections["Steps"] == "- Mine."
    assert [(p.status, p.reason[:5]) for p in shelf.records.proposals()] == [("refused", "stale")]


def test_a_pinned_skill_is_not_changed_by_approval(shelf, cli):
    shelf.hold("Steps", "- Theirs.")
    cli("skills", "pin", "poster")
    assert "poster is pinned" in cli("skills", "approve", "poster").output and shelf.skill.text == poster_skill().text
    cli("skills", "pin", "poster", "--off")
    assert "is shipped" in cli("skills", "approve", "poster").output


async def test_a_skill_that_is_pinned_while_its_gate_runs_is_not_changed(graded):
    async def pin_meanwhile(*arguments):
        SkillStore(graded).pin("poster")
        return Verdict(True, "yes")

    async with sidecar_in(graded) as sidecar:
        await run_round(sidecar, Rules(pin_meanwhile))
        assert sidecar.bank().skills["poster"].text == poster_skill().text


def test_rolling_back_keeps_a_broken_file_and_says_where(shelf, cli):
    shelf.edit("Tips", "Mine.")
    shelf.store.bank()
    shelf.path.write_text(broken := "---\nname poster\n---\nAn evening's work", encoding="utf-8")
    said = cli("skills", "rollback", "poster").output
    (kept,) = shelf.home.glob("skills-kept/*")
    assert str(kept) in said and kept.read_text(encoding="utf-8") == broken and shelf.skill.text == poster_skill().text


def test_rolling_back_never_deletes_a_skill_unasked(shelf, cli):
    shelf.path.unlink()
    shelf.store.bank()
    shelf.store.commit({"poster": poster_skill("- Again.")}, "person", "")
    assert "version 2 is when poster was deleted" in cli("skills", "rollback", "poster", 2).output
    assert "back to version 1" in cli("skills", "rollback", "poster").output and shelf.skill.text == poster_skill().text


@pytest.mark.parametrize("seed", range(8))
async def test_no_sequence_of_steps_loses_what_a_person_wrote(shelf, seed):
    """It is always kept somewhere, and only the person's own step takes it out of service."""
    chance, written, standing = random.Random(seed), [], dict[str, str]()

    def by_hand(is_broken):
        shelf.store.bank()
        if shelf.store.broken:  # a person mends their own file
            shelf.path.write_text(shelf.path.read_text(encoding="utf-8").removeprefix("oops"), encoding="utf-8")
        written.append(words := f"Own words {len(written)}.")
        section = chance.choice(["Tips", "Steps", "Clarify"])
        text = shelf.skill.with_section(section, f"{shelf.skill.sections[section]}\n{words}").text
        shelf.path.write_text("oops" * is_broken + text, encoding="utf-8")
        standing.update({} if is_broken else {words: section})

    def offer(how):
        section = chance.choice(["Tips", "Steps", "Errors"])
        how(section, f"{shelf.skill.sections[section]}\nAlso keep {chance.randrange(999)} px clear.")

    def roll_back():
        control.rollback(shelf.store, shelf.records, "poster", chance.randint(1, len(shelf.store.history("poster"))))
        standing.clear()

    def approve():
        control.take_in(shelf.journal, shelf.store, shelf.records)
        control.approve(shelf.store, shelf.records, str(chance.randint(1, shelf.records.next_proposal_id())))

    steps = [
        lambda: by_hand(False), lambda: by_hand(chance.random() < 0.5), lambda: offer(shelf.suggest),
        lambda: offer(shelf.hold), approve, approve, roll_back,
        lambda: shelf.store.pin("poster", chance.random() < 0.3),
    ]  # fmt: skip

    def step():
        with contextlib.suppress(DesignError, SkillError):
            chance.choice(steps)()
        assert all(words in shelf.everything() for words in written)
        assert all(words in shelf.skill.sections[section] for words, section in standing.items())

    async def meddle(*arguments):
        step()
        return Verdict(True, "yes")

    async with sidecar_in(shelf.home) as sidecar:
        for number in range(60):
            step()
            if number % 6 == 5:
                await run_round(sidecar, Rules(meddle, meddle))
    assert any(version.author == "sidecar" for version in shelf.store.history("poster"))
