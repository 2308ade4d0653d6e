import re
from pathlib import Path

import pytest

from designer_rsi.reference import PAGES

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", PAGES)
def test_generated_pages_are_current(path):
    assert (ROOT / path).read_text(encoding="utf-8") == PAGES[path](), "run python -m designer_rsi.reference"


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = list(ROOT.glob("docs/*.md"))
    assert [page.name for page in pages if f"docs/{page.name}" not in README] == []
    for page in [ROOT / "README.md", *pages]:
        links = re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"`.*?`", "", page.read_text(encoding="utf-8")))
        assert [link for link in links if not (page.parent / link).exists()] == [], page.name


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in README.splitlines() if line.startswith("python3") and "pytest" in line]
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")
