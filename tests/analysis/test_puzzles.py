import datetime
import json

import pytest

from dxp_engine.analysis.difficulty import Difficulty
from dxp_engine.analysis.mining import Miner
from dxp_engine.analysis.puzzles import daily_puzzle, read_puzzles, shipped_puzzles
from dxp_engine.cli.main import main
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.pool import Analyst
from dxp_engine.errors import DataFileError
from dxp_engine.game import VARIANTS, Position
from dxp_engine.game.pdn import parse_pdn
from dxp_engine.game.score import Score


def test_a_missed_shot_is_mined_from_a_game(tmp_path, capsys):
    (tmp_path / "in.pdn").write_text("1. 33-28 18-22 2. 39-33 12-18 3. 44-39 *\n" * 2)
    assert main(["puzzles", str(tmp_path / "in.pdn"), "--nodes", "100000"]) == 0
    (puzzle,) = parse_pdn(capsys.readouterr().out)
    first, *_, sacrifice, forced, last = map(str, puzzle.moves())
    assert (first, sacrifice, forced, last) == ("22-27", "19-23", "28x19", "17x30")


@pytest.mark.parametrize("fen", [None, "W:W31-50:B1-5", "W:W28:B23", "B:W28:B"])
def test_no_puzzle_where_nothing_or_everything_wins(fen):
    assert Miner(20000, 2).puzzle(Analyst(EngineOptions(tt_size=16)), Position(fen)) is None


def test_self_play_gives_the_same_shots_on_any_number_of_threads(tmp_path):
    for threads in "12":
        out = str(tmp_path / f"{threads}.json")
        flags = ["--count", "3", "--nodes", "40000", "--threads", threads, "--out", out]
        assert main(["puzzles", *flags]) == 0
    puzzles = read_puzzles(tmp_path / "1.json")
    assert puzzles == read_puzzles(tmp_path / "2.json")
    assert len(puzzles) == 3
    for puzzle in puzzles:
        assert not puzzle.solution[0].is_capture
        assert all(reply.is_capture for reply in puzzle.solution[1::2])


@pytest.mark.parametrize("variant", ["international", "english"])
def test_every_day_of_a_leap_year_has_a_puzzle_of_its_own(variant):
    days = [datetime.date(2028, 1, 1) + datetime.timedelta(days) for days in range(366)]
    puzzles = [daily_puzzle(variant, day) for day in days]
    assert len({puzzle.position for puzzle in puzzles}) == len(shipped_puzzles(variant)) == 366
    assert all(len(puzzle.solution) >= 5 for puzzle in puzzles)
    assert daily_puzzle(variant, datetime.date(2031, 12, 31)) == puzzles[-1]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_has_daily_puzzles_of_each_difficulty(variant):
    days = [datetime.date(2028, 1, day) for day in range(1, 22)]
    puzzles = [daily_puzzle(variant, day) for day in days]
    assert len({puzzle.position for puzzle in puzzles}) == len(days)
    assert {puzzle.position.variant.name for puzzle in puzzles} == {variant}
    assert all(reply.is_capture for puzzle in puzzles for reply in puzzle.solution[1::2])
    for level in Difficulty:
        assert daily_puzzle(variant, days[0], level).difficulty == level


@pytest.mark.parametrize("nodes", [20_000, 100_000])
def test_where_pieces_are_given_away_a_shot_is_a_forced_win_by_gifts(nodes):
    analyst, miner = Analyst(EngineOptions(tt_size=16)), Miner(nodes, 3)
    puzzle = miner.puzzle(analyst, Position("W:WK1,22,41,48:B3,4,5,6,9,14,15,30,K35", "losing"))
    assert list(map(str, puzzle.solution)) == ["1-34", "30x39", "48-43", "39x48", "41-37"]
    assert Score(puzzle.score).forced_plies == 6


def test_puzzles_are_mined_by_difficulty(tmp_path):
    flags = ["--count", "2", "--nodes", "20000", "--threads", "1", "--difficulty", "easy"]
    assert main(["puzzles", *flags, "--out", str(tmp_path / "p.json")]) == 0
    assert [puzzle.difficulty for puzzle in read_puzzles(tmp_path / "p.json")] == ["easy"] * 2


def document(version=1, **changes):
    puzzle = {"fen": "W:W28:B23", "solution": ["28x19"], "score": 1} | changes
    return json.dumps({"version": version, "variant": "international", "puzzles": [puzzle]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "p.json").write_text(document(), encoding=encoding)
    assert [str(puzzle.solution[0]) for puzzle in read_puzzles(tmp_path / "p.json")] == ["28x19"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (document(version=2), "version 2"),
        (document(solution=["28-22"]), "illegal move"),
        (document(solution=[]), "does not end"),
        (document(score=float("nan")), "not a number"),
        (document(fen="W:W77:B1"), "77"),
        ("{}", "'version' is missing"),
        ("[1", "not a usable puzzle file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(DataFileError, match=cause):
        read_puzzles(tmp_path / "p.json")
