from PIL import Image

from designer_rsi.commands.demo import STARTING_SKILL
from tests.evolution.lab import shell


def test_the_whole_loop_with_server_and_sidecar_as_separate_processes(home, tmp_path):
    result = shell(home, "demo", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    for said in (
        "stand-in",
        "32 of 32 new episodes passed",
        "A critic wrote: The art covers",
        "1 was refused: is not preferred; won 0 of",
        "The old design has less clutter",
        "2 was shipped: is preferred, and breaks no success; won 16 of 16",
        "was notified",
        "again. check_design finds errors in 0.",
        "Claude Desktop",
    ):
        assert said in result.stdout
    assert Image.open(tmp_path / "before-1.png").tobytes() != Image.open(tmp_path / "after-1.png").tobytes()
    assert not home.exists()


def test_the_demo_follows_the_skill_that_it_is_given(home, tmp_path):
    order = '- Call `scale_layer` with `{"layer": "art", "factor": 2}`.'
    (tmp_path / "SKILL.md").write_text(
        STARTING_SKILL.read_text("utf-8").replace("## Tips", f"{order}\n\n## Tips"), "utf-8"
    )
    said = shell(home, "demo", "--out", tmp_path, "--skill", tmp_path / "SKILL.md").stdout
    assert "none has been seen" in said and "Proposal" not in said and "nothing to reload" in said
