import asyncio
import shutil

import pytest
from click.testing import CliRunner

from designer_rsi.cli import main
from evolution.round import run_round
from tests.evolution.lab import (
    DARK,
    PALE,
    briefs,
    do,
    learn_from_sound_work,
    plant,
    poster_skill,
    sidecar_in,
    use_small_suite,
)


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


@pytest.fixture(scope="session")
def sound_homes(tmp_path_factory):
    """A home of six sound designs with one weakness: after their critique, and after a whole round."""
    folder = tmp_path_factory.mktemp("sound")
    return folder, learn_from_sound_work(folder)


@pytest.fixture
def criticised(sound_homes, home, monkeypatch):
    use_small_suite(monkeypatch)
    return shutil.copytree(sound_homes[0] / "criticised", home)


@pytest.fixture
def improved(sound_homes, home):
    return shutil.copytree(sound_homes[0] / "improved", home)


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
