import itertools
import json
import shutil

import pytest

from dxp_engine import Color, ConfigError, Limit, Position, Tablebase, parse_pdn, solve
from dxp_engine.cli.main import main
from dxp_engine.engine.proof.inquiry import ProofInquiry
from tests.flags import with_defaults
from tests.proof.checker import check_proof

SHOT = "W:W14,25,35:B15,20,29"


@pytest.fixture
def run(built, capsys):
    def run(*words, status=0):
        flags = ["--nodes", "200000", "--memory", "8", "--bb-dir", str(built("international"))]
        assert main(["solve", *with_defaults(flags, list(map(str, words)))]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("fen", "result", "moves"),
    [
        (SHOT, "win", ["35-30"]),
        ("B:W14,25,30:B15,20,29", "loss", ["20x9"]),
        ("W:W6:B45", "draw", ["6-1"]),
        ("W:W:B1", "loss", []),
        ("W:W31-50:B1-20", "unknown", []),
    ],
)
def test_the_result_is_the_first_word_and_in_the_json(run, fen, result, moves):
    assert run(fen, "--nodes", 20000).out.split()[0] == result
    found = json.loads(run(fen, "--nodes", 20000, "--json").out)
    assert (found["result"], found["moves"]) == (result, moves)
    assert [line[0] for line in found["lines"]] == moves
    assert (found["opinion"] is not None) == (result == "unknown")


def test_moves_are_played_first(run):
    assert run(SHOT, "--moves", "35-30").out.startswith("loss for Black")
    assert run("W:WK46:BK1", "--moves", "46-41 1-6 41-46 6-1 " * 2, "--json").out.count("[]") == 3


def test_a_fen_that_fits_a_smaller_board_names_the_flag_unless_that_is_given(run):
    assert "--variant english" in run("W:WK10,K19:BK8").err
    assert "--variant" not in run("W:WK10,K19:BK8", "--variant", "international").err


def test_an_opinion_is_called_one(run):
    assert "opinion, not proved: " in run("W:W31-50:B1-20", "--nodes", 5000).out


def test_the_proof_is_written_and_checks(run, built, tmp_path):
    run(SHOT, "--proof", tmp_path / "proof.pdn")
    tables = Tablebase("international", built("international"))
    assert check_proof((tmp_path / "proof.pdn").read_text(), tables) is Color.WHITE


def test_a_table_without_distances_still_gives_lines_and_a_first_move(run, built, tmp_path):
    folder, proof = tmp_path / "tables", tmp_path / "proof.pdn"
    shutil.copytree(built("english"), folder, ignore=shutil.ignore_patterns("*.dtw"))
    start, tables = Position("W:WK29,K30:BK1", "english"), Tablebase("english", folder)
    assert tables.distance(start) is None
    flags = ["--variant", "english", "--bb-dir", folder, "--proof", proof, "--json"]
    lines = json.loads(run(start.fen(), *flags).out)["lines"]
    assert len(lines) == 3
    for line in lines:
        assert len(line) >= 5
        for position in itertools.accumulate(line, Position.play, initial=start):
            assert tables.outcome(position).winner is Color.WHITE
    (first,) = next(iter(parse_pdn(proof.read_text()))).root.children
    assert first.comments == ("table",)
    assert check_proof(proof.read_text(), tables) is Color.WHITE


def test_a_file_is_kept_when_there_is_no_proof(run, tmp_path):
    (tmp_path / "proof.pdn").write_text("mine")
    assert "was not written" in run("W:W6:B45", "--proof", tmp_path / "proof.pdn").err
    assert (tmp_path / "proof.pdn").read_text() == "mine"


def test_a_depth_bounds_the_lines(run):
    assert run(SHOT, "--depth", 2).out.startswith("unknown")


def test_ctrl_c_prints_what_is_proved(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ProofInquiry, "opinions", interrupt)
    out = run("W:W11,17,23:B13,27,32", status=130).out
    assert out.startswith("win")
    assert "winning moves: 23-18\nnot decided" in out


def test_a_search_with_threads_ends_with_its_time(run):
    words = ["W:W31-50:B1-20", "--move-time", 0.05, "--nodes", 10**12, "--threads", 3]
    assert run(*words).out.startswith("unknown")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["W:W77:B1"], "77"),
        (["missing.pdn"], "missing.pdn"),
        ([SHOT, "--out", "x.pdn"], "--proof"),
        (["some.pdn", "--proof", "x.pdn"], "goes with a FEN"),
        (["some.pdn", "--moves", "32-28"], "--moves goes with a FEN"),
        ([SHOT, "--moves", "32-28"], "illegal move 32-28"),
        (["W:Wc3:Bf6"], "it fits --variant english"),
        ([SHOT, "--proof", "no/such/folder.pdn"], "no folder"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, words, cause):
    result = run(*words, status=1)
    assert cause in result.err
    assert not result.out


@pytest.mark.parametrize("keywords", [{"limit": Limit(clock=5)}, {"limit": 5}, {"memory": 0}])
def test_the_library_refuses_a_bad_limit(keywords):
    with pytest.raises(ConfigError):
        solve(Position(SHOT), **keywords)
