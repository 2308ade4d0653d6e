import pytest
from anyio.from_thread import start_blocking_portal

from server.service import Service
from server.settings import Settings
from server.workers import Workers
from tests.studio.running import Agent


@pytest.fixture(scope="package")
def engine():
    with start_blocking_portal() as portal, Workers() as workers:
        yield portal, workers


@pytest.fixture
def new_chat(engine, tmp_path):
    """Each is a new server on the same home."""
    (tmp_path / "work").mkdir(exist_ok=True)
    portal, workers = engine
    return lambda: Agent(portal, Service(Settings(tmp_path / "home", (tmp_path / "work",)), workers, seeds=None))


@pytest.fixture
def chat(new_chat):
    return new_chat()


@pytest.fixture
def brief(new_chat):
    """The reply that a new chat gets."""
    return lambda text, **more: new_chat()("create_document", brief=text, width=300, height=200, **more)
