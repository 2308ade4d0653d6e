import pytest
from PIL import Image

from design_tools.errors import DesignError
from design_tools.storage.workspace import Workspace


def saved(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), "teal").save(path)
    return path


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Screenshot at 9.41.07\u202fAM.png", "Screenshot at 9.41.07 AM.png"),
        ("a b.png", "a\u00a0b.png"),
        ("Cafe\u0301/Zoe\u0308’s – logo.png", "Café/Zoë's - logo.png"),
    ],
)
def test_a_file_is_found_by_the_name_that_one_would_type(tmp_path, name, typed):
    path = saved(tmp_path / name)
    assert Workspace([tmp_path]).existing(typed).samefile(path)


def test_an_exact_name_wins_and_two_lookalikes_are_listed(tmp_path):
    workspace = Workspace([tmp_path])
    saved(tmp_path / "a\u202fb.png"), saved(tmp_path / "a\u00a0b.png")
    with pytest.raises(DesignError, match=r"could be 'a\\xa0b.png' or 'a\\u202fb.png'"):
        workspace.existing("a b.png")
    assert saved(tmp_path / "a b.png") == workspace.existing("a b.png")


def test_a_lookalike_link_does_not_lead_outside(tmp_path):
    saved(tmp_path / "work" / "a.png")
    (tmp_path / "work" / "a\u00a0b.png").symlink_to(saved(tmp_path / "private.png"))
    with pytest.raises(DesignError, match="outside the workspace"):
        Workspace([tmp_path / "work"]).existing("a b.png")


def test_a_merge_finds_pictures_beside_its_table_by_such_names(bench):
    saved(bench.work / "list" / "Zoe\u0308.png"), saved(bench.work / "blank.png")
    (bench.work / "list" / "t.csv").write_text("Photo\nZoë.png", encoding="utf-8")
    bench.new().place_image(path="blank.png", name="face")
    assert bench.merge_data(path="list/t.csv", images={"face": "Photo"})["rows"] == 1
