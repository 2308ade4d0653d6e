from PIL import Image

from designer_rsi.commands.demo import STARTING_SKILL
from tests.evolution.lab import shell


def test_the_whole_loop_with_server_and_sidecar_as_separate_processes(home, tmp_path):
    result = shell(home, "demo", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    for said in (
        "stand-in",
        "1 was refused: breaks a success",
        "2 was accepted",
        "was notified",
        "errors in 0.",
        "Claude Desktop",
    ):
        assert said in result.stdout
    assert Image.open(tmp_path / "before-1.png").tobytes() != Image.open(tmp_path / "after-1.png").tobytes()
    assert not home.exists()


def test_the_demo_follows_the_skill_that_it_is_given(home, tmp_path):
    sound = STARTING_SKILL.read_text(encoding="utf-8").replace(
        "## Tips", "## Tips\nRun `check_design` and apply each `fix`."
    )
    (tmp_path / "SKILL.md").write_text(sound, encoding="utf-8")
    said = shell(home, "demo", "--out", tmp_path, "--skill", tmp_path / "SKILL.md").stdout
    assert "errors in 0." in said and "Proposal" not in said and "nothing to reload" in said
