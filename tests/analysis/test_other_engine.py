import sys
from pathlib import Path

import pytest

from dxp_engine.cli.main import main
from dxp_engine.game.pdn import parse_pdn

# It claims a score of 300 for every position, and exits when asked about one whose text has a word.
MOCK = """
import sys
from dxp_engine.game import Position, get_variant
from dxp_engine.protocols.hub.codec import parse_line
from dxp_engine.protocols.hub.notation import format_move
from dxp_engine.protocols.hub.pos import PosReader
from dxp_engine.protocols.numbering import Numbering

numbering, reader = Numbering(get_variant("normal")), PosReader(Position())
for line in sys.stdin:
    word = line.split()[0]
    if word == "pos":
        position = reader.read(parse_line(line), numbering)
    elif word == "quit" or (word == "go" and sys.argv[1] in position.fen()):
        break
    elif word == "go":
        move = format_move(position.legal_moves()[0], numbering)
        print(f"info depth=3 score=300 pv={move}\\ndone move={move}", flush=True)
    elif word in ("hub", "init", "ping"):
        print({"hub": "wait", "init": "ready", "ping": "pong"}[word], flush=True)
"""
SMALL = ["--threads", "1", "--tt-size", "16"]
PROBLEM = '[GameType "20"] [FEN "W:W46:B5"] '


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    Path("mock.py").write_text(MOCK)


def mock(fatal):
    return [*SMALL, "--depth", "3", "--engine", f'hub:"{sys.executable}" mock.py {fatal}', "name=M"]


def test_a_crash_costs_one_move_and_a_score_of_300_is_a_win(capsys):
    Path("in.pdn").write_text(PROBLEM + "1. 46-41 {[%eval +0.10][%auto]} 5-10 *")
    assert main(["analyze", "in.pdn", "--html", "r.html", *mock("B:W41:B5")]) == 0
    out, err = capsys.readouterr()
    (game,) = parse_pdn(out)
    assert [node.commands()["eval"] for node in game.mainline()] == ["+0.10", "+win"]
    assert game.tags["AnalysisEngine"] == "M (hub)"
    assert "46-41 in W:W46:B5 is not analysed" in err
    assert "engine failed: 1" in Path("r.html").read_text(encoding="utf-8")


def test_an_engine_that_always_fails_replaces_no_file(capsys):
    Path("in.pdn").write_text(PROBLEM + "1. 46-41 *")
    Path("out.pdn").write_text("mine")
    assert main(["analyze", "in.pdn", "--out", "out.pdn", *mock(":")]) == 1
    assert "failed on every move" in capsys.readouterr().err
    assert Path("out.pdn").read_text() == "mine"


def test_one_position(capsys):
    assert main(["analyze", "--fen", "W:W47:B5", *mock("never")]) == 0
    assert capsys.readouterr().out.endswith("(loss)\n")


@pytest.mark.parametrize("command", [["analyze", "--fen", "W:W46:B5"], ["puzzles"]])
def test_dxp_is_refused_by_name_before_it_is_started(command, capsys):
    assert main([*command, "--engine", "dxp:127.0.0.1:0", "command=none {port}", "name=Old"]) == 1
    assert "Old cannot analyse" in capsys.readouterr().err
