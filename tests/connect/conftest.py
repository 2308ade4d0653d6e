import pytest

from tests.connect.serving import serving
from tests.evolution.lab import plant, poster_skill


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("http")
    plant(folder / "home", poster_skill())
    with serving(folder, "--allow-host", "studio.test") as server:
        yield server


@pytest.fixture
def scratch_home(tmp_path, monkeypatch):
    """No test may find a real client's config."""
    for name in ("APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path
