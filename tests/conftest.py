import pytest
from hypothesis import HealthCheck, settings

from tests.effort import EFFORT

# The same examples in every run, and no deadline for a busy machine to miss.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50 * EFFORT,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_tables_of_the_user(tmp_path_factory):
    """Keep every engine, in child processes too, away from the real data folder and from builds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXP_ENGINE_TABLES", str(tmp_path_factory.mktemp("no-tables")))
        patch.setenv("DXP_ENGINE_DB", str(tmp_path_factory.mktemp("no-games") / "games.db"))
        patch.setenv("DXP_ENGINE_BB_AUTO", "0")
        yield
