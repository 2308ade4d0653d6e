import asyncio
import shutil

import pytest
from click.testing import CliRunner

from designer_rsi.cli import main
from evolution.round import run_round
from tests.evolution.lab import DARK, PALE, briefs, do, plant, poster_skill, sidecar_in


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """One home as it stands after 30 briefs, after grading them, and after a whole round."""
    folder = tmp_path_factory.mktemp("homes")

    async def build():
        plant(home := folder / "home", poster_skill())
        async with sidecar_in(home, max_proposals=0) as sidecar:
            await do(sidecar, briefs(7, PALE) + briefs(23, DARK, start=7))
            shutil.copytree(home, folder / "logged")
            await run_round(sidecar)
        shutil.copytree(home, folder / "graded")
        async with sidecar_in(home) as sidecar:
            await run_round(sidecar)
        shutil.copytree(home, folder / "evolved")

    asyncio.run(build())
    return folder


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def logged(homes, home):
    return shutil.copytree(homes / "logged", home)


@pytest.fixture
def graded(homes, home):
    return shutil.copytree(homes / "graded", home)


@pytest.fixture
def evolved(homes, home):
    return shutil.copytree(homes / "evolved", home)


@pytest.fixture
def cli(home):
    """Runs a command that needs no model, in this process."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), env={"DESIGNER_RSI_HOME": str(home)})
