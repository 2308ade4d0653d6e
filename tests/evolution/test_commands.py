import json

import pytest
from skills_ref import validate

from design_tools.errors import DesignError
from designer_rsi.demo.stand_in.api import serving
from evolution.experiments.compare import sign_test, wilson
from evolution.rollouts.cases import read_briefs
from tests.evolution.lab import DARK, PALE, Spy, briefs, poster_skill, shell


def briefs_file(folder, cases):
    path = folder / "briefs.jsonl"
    path.write_text("".join(json.dumps({"brief": case.brief} | case.canvas) + "\n" for case in cases), encoding="utf-8")
    return path


def test_history_diff_and_rollback(evolved, cli):
    history = cli("skills", "history", "poster").output
    assert "proposal 1, refused" in history and "breaks a success" in history and "version 2 by sidecar" in history
    assert "+- Run `check_design`" in cli("skills", "diff", "poster").output
    assert "+- Then always call" in cli("skills", "diff", "--proposal", 1).output
    assert "back to version 1" in cli("skills", "rollback", "poster").output
    assert cli("skills", "show", "poster").output == poster_skill().text != cli("skills", "show", "poster", 2).output
    assert "did you mean 'poster'" in cli("skills", "show", "postr").output
    assert json.loads(cli("evolve", "status", "--json").output).items() >= {"episodes": 30, "skills": 1}.items()


def test_export_and_import_exchange_agent_skills_folders(evolved, cli, tmp_path):
    cli("skills", "export", out := tmp_path / "out")
    assert validate(out / "poster") == []
    (mine := out / "mine").mkdir()
    (mine / "SKILL.md").write_bytes(
        b"\xef\xbb\xbf---\r\nname: mine\r\ndescription: Caf\xc3\xa9 menus\r\n---\r\nBe kind.\r\n"
    )
    (mine / "notes.txt").write_text("kept")
    assert "1 imported, 1 unchanged" in cli("skills", "import", out).output
    assert "Café menus" in cli("skills", "list").output and (evolved / "skills/mine/notes.txt").read_text() == "kept"
    (mine / "SKILL.md").write_text("no front matter")
    assert "nothing was imported" in cli("skills", "import", out).output
    assert "exists and differs" in cli("skills", "export", out).output


def test_design_exports_each_brief_and_compare_reports_on_two_banks(evolved, tmp_path):
    path = briefs_file(
        tmp_path, briefs(3, PALE, start=80, extra=" <script>alert(1)</script>") + briefs(1, DARK, start=90)
    )
    with serving(spy := Spy()) as endpoint:
        made = shell(
            evolved, "design", "--briefs", path, "--limit", 2, "--workspace", tmp_path / "w", endpoint=endpoint
        )
        assert made.stdout.count("0 check errors") == len(list(tmp_path.glob("w/designs/*.png"))) == 2
        spy.tasks["judge"] = lambda data: {"better": "first"}
        words = "evolve", "compare", "current", "round:1", "--briefs", path, "--out", tmp_path / "pairs.html"
        rows = [" ".join(row.split()) for row in shell(evolved, *words, endpoint=endpoint).stdout.splitlines()]
    assert "passed 100.0% (51.0% to 100.0%) 25.0% (4.6% to 69.9%)" in rows and "check errors 0 3" in rows
    assert "ties 4" in rows  # a judge that always prefers the first is cancelled by the second order
    page = (tmp_path / "pairs.html").read_text(encoding="utf-8")
    assert page.count("<img") == 8 and "<script>" not in page


def test_the_protocol_holds_briefs_out(home, tmp_path):
    path = briefs_file(tmp_path, briefs(6, DARK))
    with serving(Spy()) as endpoint:
        words = "evolve", "protocol", tmp_path / "trial", "--briefs", path, "--rounds", 2, "--held-out", 2
        (tmp_path / "trial").mkdir()
        (tmp_path / "trial/evolution.toml").write_text("max_proposals = 0")
        assert shell(home, *words, endpoint=endpoint).returncode == 0
    status = json.loads(shell(tmp_path / "trial", "evolve", "status", "--json").stdout)
    assert (status["episodes"], len(status["rounds"])) == (4, 2) and (tmp_path / "trial/against-seeds.html").exists()


def test_statistics_agree_with_scipy():
    stats = pytest.importorskip("scipy.stats")
    assert sign_test(31, 17) == pytest.approx((expected := stats.binomtest(31, 48)).pvalue)
    assert wilson(31, 48) == pytest.approx(tuple(expected.proportion_ci(method="wilson")), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "A café menu\r\n\r\nA logo\r\n"),
        ("a.csv", "\ufeffOur briefs\n\nid; Brief \n1;A café menu\n;\n2;A logo\n"),
        ("a.jsonl", '{"brief": "A café menu"}\n\n{"brief": "A logo"}'),
        ("a.json", '["A café menu", {"brief": "A logo"}]'),
    ],
)
def test_briefs_as_people_save_them(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode())
    assert [case.brief for case in read_briefs(path)] == ["A café menu", "A logo"]


def test_a_table_without_briefs_names_the_cause(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,request\n1,A logo\n")
    with pytest.raises(DesignError, match="no column named brief"):
        read_briefs(path)
