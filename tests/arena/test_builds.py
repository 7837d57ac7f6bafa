"""A result knows who played it, and another build does not slip into it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from dxp_engine import EngineOptions
from dxp_engine.arena import runner
from dxp_engine.arena.playing import builds, cluster, digests
from dxp_engine.arena.playing.digests import digest_of
from dxp_engine.cli.main import main
from dxp_engine.engine.weights import shipped_weights
from dxp_engine.players.spec import EngineSpec, read_spec
from tests.arena.events import SELF, SHORT, games, match, results, saved, standing
from tests.arena.test_cluster import OneThread


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """An engine whose script, data and version the test may change."""
    shutil.copy(Path(__file__).with_name("mock_hub.py"), tmp_path / "mine.py")
    (tmp_path / "a.dat").write_text("1")
    monkeypatch.setenv("MOCK_VERSION", "1.0")
    words = f"mine.py eval=a.dat knob=0 log={tmp_path.name}.txt pids=pids"
    return [f'hub:"{sys.executable}" {words}', f"folder={tmp_path}"]


def rebuild(path):
    path.write_text(path.read_text() + "\n")


@pytest.mark.parametrize("change", ["mine.py", "a.dat", "version"])
def test_another_build_is_refused_until_it_is_allowed(tmp_path, mine, change, monkeypatch, capsys):
    out = tmp_path / "out"
    assert match(out, mine, SELF, f"{SHORT} --games 1") == 0
    assert games(out)[0].tags["WhiteProgram"] == "Mock Hub 1.0"
    if change == "version":
        monkeypatch.setenv("MOCK_VERSION", "1.1")
    else:
        rebuild(tmp_path / change)
    assert (match(out, mine, SELF, SHORT), saved(out)) == (1, 1)
    assert "mine is another build: it was Mock Hub 1.0, digest " in capsys.readouterr().err
    assert match(out, mine, SELF, f"{SHORT} --mix-builds") == 0
    assert match(out, mine, SELF, f"{SHORT} --games 3") == 0
    assert "Mixed builds of mine" in capsys.readouterr().out
    assert [build["games"] for build in standing(out, "mine")["builds"]] == [1, 2]


@pytest.mark.parametrize(("flag", "status", "played"), [("", 1, 1), ("--mix-builds", 0, 2)])
def test_a_rebuild_during_the_event_is_noticed(tmp_path, mine, monkeypatch, flag, status, played):
    append, out = runner.append_game, tmp_path / "out"
    monkeypatch.setattr(runner, "append_game", lambda *a: [append(*a), rebuild(tmp_path / "a.dat")])
    assert (match(out, mine, SELF, f"{SHORT} {flag}"), saved(out)) == (status, played)
    launches = (tmp_path / "pids").read_text().split()
    assert len(launches) == len(standing(out, "mine")["builds"]) == played


def test_our_own_engine_counts_by_its_code_and_weights(tmp_path, monkeypatch, capsys):
    weights, out = Path(shutil.copy(shipped_weights("international"), tmp_path)), tmp_path / "out"
    assert match(out, SELF, SELF, SHORT) == 0
    monkeypatch.setattr(digests, "shipped_weights", lambda _: weights)
    assert match(out, SELF, SELF, f"{SHORT} --games 3") == 0
    with monkeypatch.context() as patch:
        patch.setattr(digests, "package_digest", lambda: "other")
        assert match(out, SELF, SELF, f"{SHORT} --games 4") == 1
    weights.write_bytes(b"other")
    assert match(out, SELF, SELF, f"{SHORT} --games 4") == 1
    assert capsys.readouterr().err.count("is another build") == 2


def test_our_own_command_counts_by_the_package_behind_it(tmp_path, monkeypatch):
    spec = read_spec({"spec": f'hub:"{sys.executable}" -m dxp_engine hub'}, tmp_path)
    monkeypatch.setattr(digests, "PACKAGE", tmp_path)
    before = digests.digest_of(spec, "international")
    (tmp_path / "search.py").write_text("changed")
    assert digests.digest_of(spec, "international") != before


def test_a_program_on_the_search_path_is_found(tmp_path, monkeypatch):
    program = tmp_path / "mine.exe"
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    spec = read_spec({"spec": "hub:mine.exe hub"}, tmp_path.parent)
    before = digests.digest_of(spec, "international")
    rebuild(program)
    assert digests.digest_of(spec, "international") != before


def test_a_worker_with_another_build_is_refused_until_it_is_allowed(tmp_path, monkeypatch, capsys):
    class Other(OneThread):
        def submit(self, *call, pure):
            monkeypatch.setattr(builds, "package_digest", lambda: "other")
            return super().submit(*call, pure=pure)

    monkeypatch.setattr(cluster, "connect", lambda _: Other())
    flags = f"{SHORT} --scheduler 127.0.0.1:0"
    assert (match(tmp_path, SELF, SELF, flags), saved(tmp_path)) == (1, 0)
    assert "digest other) has another build than this command" in capsys.readouterr().err
    assert match(tmp_path, SELF, SELF, f"{flags} --mix-builds") == 0
    assert results(tmp_path)["workers"] == {builds.worker_name(): 2}


def test_a_tuning_run_keeps_to_one_build(tmp_path, mine, capsys):
    def tune(flags):
        words = f"--param knob=50 --depth 1 {SHORT} {flags}".split()
        return main(["tune", "--out", str(tmp_path / "out"), *words, "--engine", *mine])

    assert tune("--pairs 1") == 0
    rebuild(tmp_path / "mine.py")
    assert tune("--pairs 2") == 1
    assert "is another build" in capsys.readouterr().err
    assert tune("--pairs 2 --mix-builds") == 0
    found = json.loads((tmp_path / "out/tune.json").read_text())["builds"]
    assert [(build["program"], build["pairs"]) for build in found] == [("Mock Hub 1.0", 1)] * 2


def test_the_digest_of_our_engine_takes_in_a_book_that_two_variants_share():
    def digest(book):
        return digest_of(EngineSpec("ours", "self", EngineOptions(book=book)), "portuguese")

    assert digest(True) != digest(False)
