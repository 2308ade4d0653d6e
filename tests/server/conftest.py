import pytest

from server.service import Service
from server.settings import Settings
from server.workers import Workers


@pytest.fixture
def service(tmp_path):
    with Workers() as workers:
        yield Service(Settings(tmp_path / "home", (tmp_path / "work",)), workers)
