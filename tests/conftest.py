import os

import pytest
from hypothesis import HealthCheck, settings

from design_tools.skia_libraries import supply_missing

supply_missing()  # before any test module imports Skia

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=300)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "DESIGNER_RSI_"))]:
    del os.environ[name]


@pytest.fixture
def bench(tmp_path):
    from tests.bench import Bench

    return Bench(tmp_path)
