import random
import threading

import pytest

from dxp_engine import _core
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import VARIANTS, Color, Position


def searcher_for(variant, threads=1):
    return _core.Searcher(load_evaluator(variant), 1 << 22, threads)


def search(position, **limits):
    searcher = searcher_for(position.variant.name)
    searcher.prepare(position._board, **limits)
    return searcher.run()


def after(position, *moves):
    for move in moves:
        position = position.play(move)
    return position


def exact_score(board, plies, ply=0):
    """Plain minimax: a forced result within so many plies, else 0."""
    if outcome := board.outcome():
        return outcome[0] * (1 if board.white_to_move else -1) * (_core.WIN - ply)
    if ply == plies:
        return 0
    return max(-exact_score(board.play(move), plies, ply + 1) for move in board.moves())


@pytest.mark.parametrize(
    ("fen", "plies"), [("W:W33:B2", 17), ("W:W40,44:B3", 23), ("W:W32:B28", 1)]
)
def test_a_forced_win_is_scored_by_its_distance(fen, plies):
    assert search(Position(fen), depth=60, nodes=20_000_000)[0].score == _core.WIN - plies


@pytest.mark.parametrize("variant", VARIANTS)
def test_short_forced_results_agree_with_plain_minimax(variant):
    rng = random.Random(variant)
    checked = 0
    while checked < 4:
        boards = [Position(variant=variant)._board]
        while boards[-1].outcome() is None and len(boards) < 300:
            boards.append(boards[-1].play(rng.choice(boards[-1].moves())))
        board = boards[-4]
        if expected := exact_score(board, 3):
            searcher = searcher_for(variant)
            searcher.prepare(board, depth=10, hurry=False)
            assert searcher.run()[0].score == expected
            checked += 1


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_node_limit_gives_the_same_legal_line_every_time(variant):
    position = Position(variant=variant)
    (first,), (second,) = (search(position, nodes=30_000) for _ in range(2))
    assert first._replace(seconds=0) == second._replace(seconds=0)
    assert 30_000 <= first.nodes < 31_000
    assert len(first.moves) > 3
    after(position, *first.moves)


def test_a_lost_side_takes_a_repetition():
    start = Position("B:WK1,K2,K3,K4,K5,K15:BK47,K48", "killer")
    position = after(start, "47-36", "1-6", "36-47", "6-1")
    (line,) = search(position, depth=6)
    assert (str(line.moves[0]), line.score) == ("47-36", 0)
    assert search(start, depth=6)[0].score < -100


def test_the_search_sees_a_draw_count_run_out():
    assert abs(search(Position("W:WK1,K2:BK46"), depth=14)[0].score) <= 1


def test_the_last_move_before_a_rule_draw_avoids_a_trap():
    moves = "47-33 4-18 33-6 18-1 6-50 1-45 46-28 45-1 28-19"
    position = after(Position("W:WK46,K47:BK4"), *moves.split())
    reply = search(position, depth=10)[0].moves[0]
    assert search(position.play(reply), depth=10)[0].score < _core.FORCED


def test_past_a_rule_draw_the_search_still_guards_its_pieces():
    position = Position("W:WK46,K47:BK4")
    for _ in range(60):
        position = position.play(search(position, depth=6)[0].moves[0])
    assert {piece.color for piece in position.pieces().values()} == set(Color)


def test_a_stop_before_the_start_still_gives_a_legal_move():
    searcher = searcher_for("international")
    searcher.prepare(Position()._board)
    searcher.stop()
    assert searcher.run()[0].moves[0] in Position().legal_moves()


def test_several_lines_are_distinct_and_best_first():
    lines = search(Position(), depth=8, lines=20)
    assert {line.moves[0] for line in lines} == set(Position().legal_moves())
    assert [line.rank for line in lines] == list(range(1, 10))
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


@pytest.mark.parametrize("variant", ["international", "english"])
def test_a_search_cut_short_keeps_all_its_lines(variant):
    position = Position(variant=variant)
    for nodes in range(2000, 30_000, 500):
        lines = search(position, nodes=nodes, lines=3)
        assert len({line.moves[0] for line in lines}) == 3
        assert lines[0].score >= lines[1].score >= lines[2].score
        for line in lines:
            after(position, *line.moves)


def test_a_refuted_move_does_not_tie_with_the_one_that_has_overtaken_it():
    positions, margins = [], []
    for rng in map(random.Random, range(3, 9)):  # The case is rare, and one game may lack it.
        position = Position()
        positions += [
            position := position.play(rng.choice(position.legal_moves())) for _ in range(30)
        ]
    for position in positions:
        for nodes in range(3000, 15_000, 500):
            searcher, reports = searcher_for("international"), []
            searcher.prepare(position._board, nodes=nodes, lines=2)
            first, *others = searcher.run(reports.append)
            if others and others[0].depth < first.depth and others[0].moves == reports[-2].moves:
                margins.append(first.score - others[0].score)
    assert margins
    assert min(margins) > 0


def test_depth_1_gives_several_lines():
    assert len(search(Position(), depth=1, lines=3)) == 3


def test_helper_threads_end_with_the_search():
    before = threading.active_count()
    searcher = searcher_for("international", threads=3)
    searcher.prepare(Position()._board, depth=12)
    (line,) = searcher.run()
    assert line.depth == 12
    after(Position(), *line.moves)
    assert threading.active_count() <= before


def test_an_error_in_the_listener_ends_the_search_and_reaches_the_caller():
    searcher = searcher_for("international")
    searcher.prepare(Position()._board)
    with pytest.raises(RuntimeError, match="a search is running"):
        searcher.run(lambda _: searcher.clear())


def test_low_skill_varies_with_the_seed_and_full_skill_does_not():
    def choices(skill):
        return {search(Position(), depth=6, skill=skill, seed=n)[0].moves[0] for n in range(12)}

    assert len(choices(1)) > 3
    assert len(choices(20)) == 1


@pytest.mark.parametrize(("weaker", "stronger"), [(1, 5), (5, 10), (10, 15)])
def test_a_higher_skill_beats_a_lower_one(weaker, stronger):
    searchers = {skill: searcher_for("international") for skill in (weaker, stronger)}
    lead = 0
    for seed in range(10):
        board, sign = Position()._board, 1 if seed % 2 else -1
        while (outcome := board.outcome()) is None:
            skill = stronger if board.white_to_move == (sign == 1) else weaker
            searchers[skill].prepare(board, nodes=30_000, skill=skill, seed=seed)
            board = board.play(searchers[skill].run()[0].moves[0])
        lead += sign * outcome[0]
    assert lead >= 5


def test_men_are_given_up_for_a_block():
    block = Position("W:W5,17,22,25,26,29,30,32:B4,10,11,12,15,16,19,23,27,28", "english")
    line = search(block, nodes=3_000_000)[0]
    assert (str(line.moves[0]), line.score > _core.FORCED) == ("22-18", True)
