"""The tables that the engine builds for itself."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from dxp_engine import VARIANTS, Engine, EngineOptions, Limit, Position, Tablebase
from dxp_engine.cli.main import main
from dxp_engine.engine import build_small_tables
from dxp_engine.engine.tablebase import reader, small
from dxp_engine.engine.tablebase.catalog import small_pieces
from dxp_engine.engine.tablebase.locks import background_turn, sole_build

THREE = EngineOptions(tt_size=16, bb_size=3, book=False)
WON = Position("W:WK1,K3:BK32", "english")
START = Position(variant="english")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The english folder of a fresh install."""
    monkeypatch.setenv("DXP_ENGINE_TABLES", str(tmp_path / "fresh tables"))
    monkeypatch.delenv("DXP_ENGINE_BB_AUTO")
    find, made = small._find, []
    monkeypatch.setattr(small, "_find", lambda *key: made.append(find(*key)) or made[-1])
    yield tmp_path / "fresh tables" / "english"
    for tables in made:
        tables.close()


def until(condition):
    deadline = time.monotonic() + 300  # The builder gets only the time that nobody else wants.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_small_size_of_each_variant():
    sizes = {str(variant): small_pieces(variant) for variant in VARIANTS}
    assert {name for name in sizes if sizes[name] == 5} == {
        *("english", "italian", "russian", "brazilian", "spanish", "portuguese"),
        *("pool", "czech", "thai"),
    }
    assert {name for name in sizes if sizes[name] < 4} == {"frisian"}


def test_petrovs_triangle_is_won_on_a_fresh_install(folder, caplog):
    position = Position("W:WKa1,Ke1,Kg1:BKb8", "russian")
    with Engine(EngineOptions(tt_size=16)) as engine:
        while not (outcome := position.outcome()):
            position = position.play(engine.best_move(position, Limit(move_time=0.05)).move)
    assert str(outcome.winner).lower() == "white"
    [notice] = caplog.messages
    assert "russian" in notice
    assert str(folder.with_name("russian")) in notice


def test_a_server_answers_without_tables_and_takes_them_into_use_later(folder):
    with Engine(THREE, wait_for_tables=False) as engine:
        with background_turn(folder):
            assert not engine.best_move(WON, Limit(depth=2)).score.decided
        until(lambda: engine.best_move(WON, Limit(depth=2)).score.decided)
    until(lambda: Tablebase("english").pieces == 3)


def test_a_larger_position_does_not_wait(folder):
    with sole_build(folder), Engine(THREE) as engine:
        assert engine.best_move(START, Limit(depth=2)).depth == 2
        assert Tablebase("english").pieces == 0


def test_a_clock_or_a_stop_ends_the_wait(folder):
    with sole_build(folder), Engine(THREE) as engine:
        assert engine.best_move(WON, Limit(clock=0.5)).move in WON.legal_moves()
        search = engine.start(WON, Limit())
        search.stop()
        assert search.lines()[0].move in WON.legal_moves()


def test_whoever_waits_does_not_depend_on_a_background_build(folder):
    with background_turn(folder):
        build_small_tables("english", THREE)
    assert Tablebase("english").pieces == 3


def test_of_many_processes_one_builds(folder):
    program = (
        "from dxp_engine.engine import *; "
        "build_small_tables('english', EngineOptions(bb_size=3)); "
        "print(Tablebase('english').pieces)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    children = [subprocess.Popen([sys.executable, "-c", program], **pipes) for _ in range(3)]
    outputs, notices = zip(*(child.communicate() for child in children), strict=True)
    assert outputs == ("3\n",) * 3
    assert "".join(notices).count("Building") == 1


@pytest.mark.parametrize(
    "off", [{"bb_auto": False}, {"bb_size": 0}, {"skill": 5}, {"bb_dir": "elsewhere"}]
)
def test_it_can_be_turned_off(folder, tmp_path, monkeypatch, off):
    monkeypatch.chdir(tmp_path)
    options = EngineOptions(tt_size=16, **off)
    build_small_tables("english", options)
    with Engine(options) as engine:
        assert not engine.best_move(WON, Limit(depth=2)).score.decided
    assert list(tmp_path.iterdir()) == []


def test_the_suite_itself_builds_nothing():
    assert small.small_tables("english", EngineOptions()) is None


def test_a_folder_that_cannot_be_written_costs_one_notice(folder, caplog):
    folder.parent.write_text("in the way")
    with Engine(THREE) as engine:
        for position in WON, START, WON:
            assert engine.best_move(position, Limit(depth=2)).depth == 2
    build_small_tables("english", THREE)
    [notice] = caplog.messages
    assert f"Cannot build endgame tables in {folder}" in notice


def test_probe_builds_only_what_the_position_needs(folder, capsys):
    assert main(["tablebase", "probe", "--variant", "english", "--no-bb-auto", WON.fen()]) == 1
    assert main(["tablebase", "probe", "--variant", "english", WON.fen()]) == 0
    assert capsys.readouterr().out.startswith("win in ")
    assert Tablebase("english").pieces == 3


def test_an_emptied_table_is_built_again(folder, built):
    shutil.copytree(built("english") / "english", folder)
    (folder / "0201.wdl").write_bytes(b"")
    build_small_tables("english", THREE)
    assert (Tablebase("english").pieces, Tablebase("english").problems) == (3, ())


@pytest.mark.parametrize("version", [1, 2])
def test_counts_of_an_earlier_format_that_left_one_out_are_built_again(folder, built, version):
    russian = shutil.copytree(built("russian", 4) / "russian", folder.with_name("russian"))
    path = russian / "1101.dtc", russian / "0301.dtc"
    fresh = path[1].read_bytes()
    for file in path:
        data = file.read_bytes()
        file.write_bytes(data[:8] + version.to_bytes(4, "little") + data[12:])
    assert (Tablebase("russian").pieces, Tablebase("russian").problems) == (4, ())
    build_small_tables("russian", EngineOptions(bb_size=4))
    assert (path[0].read_bytes()[8], path[1].read_bytes()) == (version, fresh)


def test_a_second_build_command_is_refused(folder, capsys):
    with sole_build(folder):
        assert main(["tablebase", "build", "--variant", "english", "--pieces", "2"]) == 1
    assert "another dxp-engine command is building" in capsys.readouterr().err


def test_bundled_tables_are_used_and_not_built_again(folder, built, monkeypatch):
    for module in small, reader:
        monkeypatch.setattr(module, "bundled_folder", lambda name: built(name) / name)
    with Engine(THREE) as engine:
        assert engine.best_move(WON, Limit(depth=2)).score.decided
    assert not folder.exists()


def test_a_small_table_may_be_overwritten_while_it_is_open(built, tmp_path):
    directory = shutil.copytree(built("turkish"), tmp_path / "copy")
    tablebase, position = Tablebase("turkish", directory), Position("W:Wa2,h2:Bd7", "turkish")
    before = tablebase.probe(position), tablebase.distance(position)
    for path in (directory / "turkish").iterdir():
        os.truncate(path, 0)
    assert before[0] == "win"
    assert (tablebase.probe(position), tablebase.distance(position)) == before
