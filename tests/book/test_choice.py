import queue
import subprocess
import sys

import pytest

from dxp_engine.engine import Engine, EngineOptions, Limit
from dxp_engine.engine import book as book_module
from dxp_engine.engine.book import book_advice
from dxp_engine.engine.book_file import BookMove, write_book
from dxp_engine.game import Position
from tests.book.conftest import after
from tests.engine.holding import watch_holding
from tests.promises.make_samples import SAMPLES

TIMED = Limit(move_time=0.01)


def engine(book_path, **options):
    return Engine(EngineOptions(tt_size=16, book_file=book_path, **options))


@pytest.mark.parametrize(
    ("line", "options", "moves"),
    [
        ("", {"book_margin": 0}, {"32-28"}),
        ("", {"book_margin": 2}, {"32-28", "33-28"}),
        ("", {"book_margin": 15}, {"32-28", "33-28", "35-30"}),
        ("", {"book_margin": 15, "book_ply": 0}, {"32-28"}),
        ("32-28", {"book_ply": 2}, {"19-23", "17-22", "16-21"}),
        ("32-28", {"book_ply": 1}, {"19-23", "17-22"}),  # Equal moves always vary.
    ],
)
def test_margin_and_ply_decide_among_which_moves_chance_picks(book_path, line, options, moves):
    position = Position(after(line).fen())  # With no history, as a Hub client sends it.
    with engine(book_path, **options) as player:
        assert {str(player.best_move(position, TIMED).move) for _ in range(80)} == moves


def test_a_book_move_has_its_value_and_a_move_to_ponder_on(book_path):
    with engine(book_path, book_margin=0) as player:
        info = player.best_move(Position(), Limit(clock=60))
    assert (info.score, info.depth, info.nodes) == (0.05, 0, 0)
    assert str(info.ponder) in ("19-23", "17-22")


@pytest.mark.parametrize(
    ("line", "limit", "options"),
    [
        ("", TIMED, {"book": False}),
        ("", TIMED, {"multipv": 2}),
        ("", Limit(depth=2), {}),
        ("", Limit(nodes=500, move_time=5), {}),
        ("31-26", TIMED, {}),
    ],
)
def test_the_engine_searches_instead(book_path, line, limit, options):
    with engine(book_path, **options) as player:
        assert player.best_move(after(line), limit).nodes > 0


def shallow_book(path, position, moves, nodes=1000):
    entries = [BookMove(position.parse_move(move), 0, 0, True, chosen=True) for move in moves]
    write_book(path, "international", [e._replace(nodes=nodes).record(position) for e in entries])
    return path


@pytest.mark.parametrize(
    ("limit", "threads", "trusted"),
    [
        (Limit(move_time=1), 1, True),
        (Limit(move_time=1), 4, False),
        (Limit(move_time=3), 1, False),
        (Limit(clock=30), 1, True),
        (Limit(clock=300), 1, False),
        (Limit(clock=30, increment=5), 1, False),
        (Limit(clock=30, moves_to_go=2), 1, False),
        (Limit(clock=300, move_time=1), 1, True),
    ],
)
def test_the_book_is_trusted_only_if_it_searched_longer(tmp_path, limit, threads, trusted):
    path = shallow_book(tmp_path / "b", Position(), ["32-28"], 2 * book_module.NODES_A_SECOND)
    advice = book_advice(Position(), limit, EngineOptions(book_file=path, threads=threads))
    assert (advice.spare_seconds > 0) is trusted


@pytest.mark.parametrize(("seen_lag", "trusted"), [(0.01, True), (0.0, False)])
def test_time_that_no_lag_takes_counts_against_the_book(tmp_path, seen_lag, trusted):
    path = shallow_book(tmp_path / "b", Position(), ["32-28"], book_module.NODES_A_SECOND // 20)
    limit = Limit(clock=1, increment=0.025)
    advice = book_advice(Position(), limit, EngineOptions(book_file=path), seen_lag)
    assert (advice.spare_seconds > 0) is trusted


@pytest.mark.parametrize(
    "limit", [Limit(move_time=0.05), Limit(clock=2), Limit(nodes=20000), Limit(depth=8)]
)
def test_a_shallow_book_cannot_lead_into_a_shot(tmp_path, limit):
    position = after("33-28 18-22")
    with engine(shallow_book(tmp_path / "b", position, ["39-33"])) as player:
        info = player.best_move(position, limit)
    assert info.nodes > 0
    assert str(info.move) != "39-33"


def test_a_shallow_book_still_varies_among_moves_that_prove_as_good(tmp_path):
    path = shallow_book(tmp_path / "b", Position(), ["35-30", "31-26"])
    with engine(path, book_margin=50) as player:
        infos = [player.best_move(Position(), Limit(move_time=0.005)) for _ in range(30)]
    assert {str(info.move) for info in infos} == {"35-30", "31-26"}
    assert all(info.nodes > 0 and info.score < 0.3 for info in infos)  # The margin is no score.


def test_a_book_that_does_not_say_its_depth_is_never_trusted():
    with engine(SAMPLES / "version-1.book") as player:
        assert player.best_move(Position(), Limit(move_time=0.001)).nodes > 0


def test_a_long_ponder_becomes_a_search(tmp_path):
    path = shallow_book(tmp_path / "b", Position(), ["32-28"], book_module.NODES_A_SECOND // 50)
    with engine(path) as player:
        infos = queue.SimpleQueue()
        search = player._start(Position(), TIMED, ponder=True, report=infos.put)
        assert infos.get(timeout=60).nodes > 0
        search.ponder_hit()
        assert search.lines()[0].nodes > 0


def test_the_book_has_no_say_where_a_move_may_repeat_a_position(tmp_path):
    position = Position("W:WK46,31:BK1,20")
    path = shallow_book(tmp_path / "b", position, ["46-41"], 10**12)
    assert book_advice(position, TIMED, EngineOptions(book_file=path))
    for move in "46-41", "1-6", "41-46", "6-1":
        position = position.play(move)
    assert book_advice(position, TIMED, EngineOptions(book_file=path)) is None


def test_analysis_never_uses_the_book(book_path):
    with engine(book_path) as player:
        assert list(player.analyze(Position(), TIMED))[-1].nodes > 0


@pytest.mark.parametrize("release", ["ponder_hit", "stop"])
def test_pondering_holds_a_book_move_back(book_path, release, monkeypatch):
    holding = watch_holding(monkeypatch)
    with engine(book_path) as player:
        search = player.start(Position(), TIMED, ponder=True)
        assert holding.wait(60)
        assert not search.done
        getattr(search, release)()
        assert search.lines()[0].nodes == 0


def hub_lines(*commands):
    """Send the commands, and return what the engine says up to its move."""
    command = [sys.executable, "-m", "dxp_engine", "hub", "--tt-size", "16"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as hub:
        hub.stdin.write("\n".join([*commands, "pos", "level move-time=0.01", "go think\n"]))
        hub.stdin.flush()
        lines = []
        while (line := hub.stdout.readline()) and not line.startswith("done"):
            lines.append(line)
    return "".join([*lines, line])


def test_a_hub_client_sets_the_book(book_path):
    text = hub_lines(
        "hub",
        f'set-param name=book-file value="{book_path}"',
        "set-param name=book-margin value=0",
        "init",
    )
    assert "param name=book value=true type=bool" in text
    assert "depth=0 score=0.05" in text
    assert "done move=32-28" in text


def test_a_hub_client_gets_no_moves_after_naming_a_bad_book(tmp_path):
    text = hub_lines(f'set-param name=book-file value="{tmp_path / "none.book"}"', "init")
    assert "none.book" in text
    assert text.endswith("\ndone\n")
