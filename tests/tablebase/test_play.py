"""The engine with tables."""

import itertools
import logging
import shutil
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from dxp_engine import VARIANTS, Engine, EngineOptions, Limit, Position, Tablebase
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.errors import IllegalMoveError
from tests.tablebase.positions import random_position

LONG_WIN = Position("W:W21:B3,4")  # In 33 plies


def play_out(position, options, limit):
    with Engine(options) as first, Engine(options) as second:
        engines = itertools.cycle([first, second])
        while not position.outcome():
            position = position.play(next(engines).best_move(position, limit).move)
    return position.outcome()


@pytest.mark.parametrize("name", VARIANTS)
def test_play_ends_as_the_tables_foretell(built, name):
    tablebase, random = Tablebase(name, built(name)), Random(name)
    options = EngineOptions(tt_size=16, bb_dir=built(name))
    positions = [random_position(random, name, 3) for _ in range(400)]
    positions.sort(key=lambda position: tablebase.distance(position) or 0, reverse=True)
    for position in positions[:6]:
        assert tablebase.distance(position)
        outcome = play_out(position, options, Limit(depth=1))
        assert outcome.winner is tablebase.outcome(position).winner, position


def test_the_winner_allows_no_reply_that_repeats_a_position_for_the_third_time(built):
    folder, random, tried = built("english"), Random(1), 0
    tablebase = Tablebase("english", folder)

    def holds(position):
        replies = [position.play(reply).outcome() for reply in position.legal_moves()]
        return tablebase.probe(position) == "loss" and not any(replies)

    with Engine(EngineOptions(tt_size=16, bb_dir=folder)) as engine:
        while tried < 20:
            kings = random.sample(range(1, 33), 3)
            start = Position("W:WK{},K{}:BK{}".format(*kings), "english")
            if tablebase.probe(start) != "win" or tablebase.distance(start) < 9:
                continue
            line = tablebase.best_line(start)[:2]
            back = [f"{move.target}-{move.origin}" for move in line]
            position = Position(start.play(line[0]).play(line[1]).fen(), "english")
            with suppress(IllegalMoveError):
                for move in *back, *map(str, line), *back:
                    position = position.play(move)
                if any(holds(position.play(move)) for move in position.legal_moves()):
                    tried += 1
                    move = engine.best_move(position, Limit(depth=1)).move
                    assert holds(position.play(move)), start


@pytest.mark.parametrize("lines", [1, 2, 8])
def test_a_move_that_allows_a_third_repetition_is_a_draw_in_any_line(built, lines):
    position = Position("W:WK13,K24:BK1", "english")
    for move in "24-28", "1-6", "28-24", "6-1", "24-28", "1-5":
        position = position.play(move)
    with Engine(EngineOptions(tt_size=16, bb_dir=built("english"), multipv=lines)) as engine:
        found = engine.start(position, Limit(depth=4)).lines()
        alone = engine.best_move(position, Limit(depth=4), only="28-24")
    assert position.play("28-24").play("5-1").outcome().reason == "repetition"
    assert alone.score == 0
    assert {str(info.move) for info in found[:2]} <= {"13-17", "28-32"}
    assert [info.score > 0 for info in found] == [True, True, False, False][:lines]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_table_win_scores_about_89_and_shows_its_whole_line(built, threads):
    with Engine(
        EngineOptions(tt_size=16, threads=threads, bb_dir=built("international"))
    ) as engine:
        info = engine.best_move(LONG_WIN, Limit(depth=8))
    assert 88 < info.score < 90
    assert len(info.pv) == 33


def test_the_search_sees_a_win_beyond_an_exchange(built):
    tablebase = Tablebase(directory=built("international"))
    position = Position("W:W21:B3,4,17")
    verdict = tablebase.probe(position.play(position.legal_moves()[0]))
    with Engine(EngineOptions(tt_size=16, bb_dir=built("international"))) as engine:
        score = list(engine.analyze(position, Limit(depth=2)))[-1].score
    assert verdict == "loss"
    assert 88 < score < 90


def test_a_drawn_game_scores_0_and_stays_drawn(built):
    tablebase = Tablebase(directory=built("international"))
    position = Position("B:WK1,K2:BK46")
    with Engine(EngineOptions(tt_size=16, bb_dir=built("international"))) as engine:
        while not position.outcome():
            assert tablebase.probe(position) == "draw"
            info = engine.best_move(position, Limit(depth=2))
            assert info.score == 0
            position = position.play(info.move)


def test_more_lines_show_the_moves_that_throw_the_win_away(built):
    options = EngineOptions(tt_size=16, multipv=2, bb_dir=built("international"))
    with Engine(options) as engine:
        lines = engine.start(Position("W:W33:B2"), Limit(depth=3), analyze=True).lines()
    assert [round(line.score) for line in lines] == [89, -89]


def test_wins_are_converted_by_search_where_there_are_no_distances(built, tmp_path):
    ignored = shutil.ignore_patterns("*.dtw", "*.dtc")
    directory = shutil.copytree(built("international"), tmp_path / "bare", ignore=ignored)
    tablebase = Tablebase(directory=directory)
    assert (tablebase.probe(LONG_WIN), tablebase.distance(LONG_WIN)) == ("win", None)
    assert tablebase.score(LONG_WIN) > 70
    outcome = play_out(LONG_WIN, EngineOptions(tt_size=16, bb_dir=directory), Limit(depth=8))
    assert outcome.winner is LONG_WIN.turn


def test_the_default_folder_is_used_unasked_within_bb_size_and_at_full_skill(built, monkeypatch):
    monkeypatch.setenv("DXP_ENGINE_TABLES", str(built("international")))
    options = EngineOptions(tt_size=16)
    for changes, known in ({}, True), ({"bb_size": 2}, False), ({"skill": 19}, False):
        with Engine(replace(options, **changes)) as engine:
            assert (engine.best_move(LONG_WIN, Limit(depth=1)).score > 88) == known


def test_asking_for_more_than_is_there_gives_one_notice(english, caplog):
    for size in 3, 8, 6, 6:
        with Engine(EngineOptions(tt_size=16, bb_dir=english, bb_size=size)) as engine:
            assert (
                engine.best_move(Position("B:WK1:BK30,K31", "english"), Limit(depth=1)).score > 88
            )
    (notice,) = [record for record in caplog.records if record.levelno == logging.WARNING]
    assert "for 3 pieces, not 6" in notice.getMessage()
    assert f'build --variant english --pieces 6 --bb-dir "{english}"' in notice.getMessage()


def test_the_tables_count_as_the_positions_reading_of_the_rules_does(built):
    tablebase, random = Tablebase("russian", built("russian", 4)), Random(1)

    def late_win():
        """Move kings at random until, 32 to 45 plies on, the mover has a win without a capture."""
        position = Position("W:WKa1,Kc1:BKh4,Kd8", "russian", draw_rules="lidraughts")
        for ply in range(45):
            if position.outcome():
                break
            if ply >= 32 and tablebase.probe(position, counts=False) == "win":
                return position
            after = [position.play(move) for move in sorted(position.legal_moves(), key=str)]
            quiet = [p for p in after if not any(move.is_capture for move in p.legal_moves())]
            if not quiet:
                break
            position = random.choice(quiet)
        return None

    position = next(filter(None, (late_win() for _ in range(2000))))
    assert tablebase.outcome(position).winner is position.turn
    assert tablebase.outcome(position.with_draw_rules("standard")).winner is None
    last_ply = Position(f"{position.fen()}:H59", "russian", draw_rules="lidraughts")
    assert tablebase.outcome(last_ply).winner is None


def test_short_kings_force_the_exchange_in_a_win_without_distances(built):
    folder, random = built("english", 5), Random(1)
    tablebase = Tablebase("english", folder)
    starts = (
        Position("W:WK{},K{},K{}:BK{},K{}".format(*random.sample(range(1, 33), 5)), "english")
        for _ in range(100)
    )
    wins = [start for start in starts if tablebase.probe(start) == "win"][:30]
    assert len(wins) == 30
    for start in wins:
        outcome = play_out(start, EngineOptions(tt_size=16, bb_dir=folder), Limit(nodes=10_000))
        assert outcome.winner is start.turn, start.fen()


@pytest.mark.parametrize(
    "fen", ["W:WK2,K25,K32:BK1,K28", "W:WK11,K24,K26:BK2,K32", "W:WK3,K8,K18:BK6,K28"]
)
def test_short_kings_close_in_on_both_double_corners(built, fen):
    start = Position(fen, "english")
    options = EngineOptions(tt_size=16, bb_dir=built("english", 5))
    assert play_out(start, options, Limit(nodes=3000)).winner is start.turn


def test_slices_that_are_solved_in_bands_agree_with_their_successors(built):
    findings = verify_tables("english", built("english", 5), sample=20_000)
    assert (findings.problems, findings.pieces) == ([], 5)
