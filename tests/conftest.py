import functools
import gc

import pytest
from hypothesis import HealthCheck, settings

from dxp_engine import VARIANTS
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.jobs.cores import core_count
from tests.effort import EFFORT

# One worker takes all the folders of a row, since they share something that is slow to make.
# They are the longest work, so they start first. Every other file goes to whichever is free.
_TOGETHER = {
    "browser": ("browser",),
    "tables": ("tablebase", "proof"),
    "torch": ("training", "docs", "promises"),
}
_GROUPS = {folder: group for group, folders in _TOGETHER.items() for folder in folders}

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


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return core_count() + 1  # Many tests wait for a child process or a timeout.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name not in _GROUPS)
    for item in items:
        group = _GROUPS.get(item.path.parent.name, f"{item.path.parent.name}.{item.path.stem}")
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    gc.freeze()  # Or every full collection of garbage would go through all the tests.


@pytest.fixture(autouse=True, scope="session")
def every_variants_weights_stay_loaded():
    """Hundreds of tests take the variants in turn, and each load costs a tenth of a second."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dxp_engine.engine.weights._CACHED_EVALUATORS", len(VARIANTS) + 8)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_tables_of_the_user(tmp_path_factory):
    """Keep every engine, in child processes too, away from the real data folder and from builds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DXP_ENGINE_TABLES", str(tmp_path_factory.mktemp("no-tables")))
        patch.setenv("DXP_ENGINE_DB", str(tmp_path_factory.mktemp("no-games") / "games.db"))
        patch.setenv("DXP_ENGINE_BB_AUTO", "0")
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Return a function that gives a folder with a variant's tables. Do not change its files."""

    @functools.cache
    def build(variant, pieces=3):
        directory = tmp_path_factory.mktemp("tables")
        TableBuild(variant, pieces, directory, threads=2).run()
        return directory

    return build
