import pytest


@pytest.fixture(autouse=True, scope="session")
def no_tables_of_the_user(tmp_path_factory):
    """Keep every engine, in child processes too, away from the real data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXP_ENGINE_TABLES", str(tmp_path_factory.mktemp("no-tables")))
        yield
