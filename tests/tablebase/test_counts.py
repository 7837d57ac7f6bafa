"""No verdict ignores a draw count."""

import functools
import shutil
from random import Random

import pytest

from dxp_engine import VARIANTS, Engine, EngineOptions, Limit, Position, Tablebase
from dxp_engine.cli.main import main
from dxp_engine.game.score import TABLE_DRAW, Score
from tests.tablebase.positions import random_position

LATE = "B:WK1,K2:BK30,K31,K32:H70"
COUNTED = [name for name in VARIANTS if name not in ("turkish", "bt", "losing", "portuguese")]


@pytest.fixture
def bare(built, tmp_path):
    """English tables that, like the large ones, have no distances."""
    ignored = shutil.ignore_patterns("*.dtw", "*.dtc")
    return shutil.copytree(built("english"), tmp_path / "bare", ignore=ignored)


def wins_within(position, winner, plies):
    """Search every line under the rules alone."""
    if outcome := position.outcome():
        return outcome.winner is winner
    after = (wins_within(position.play(m), winner, plies - 1) for m in position.legal_moves())
    return plies > 0 and (any if position.turn is winner else all)(after)


def with_count(position, plies):
    fen = f"{position.fen()}:H{plies}"
    return Position(fen, position.variant, draw_rules=position.draw_rules)


@pytest.mark.parametrize("name", COUNTED)
def test_the_last_plies_of_a_count_against_a_search_of_every_line(built, name):
    tablebase, random = Tablebase(name, built(name)), Random(name)
    verdicts = set()
    for _ in range(150):
        one, other = random.sample(range(1, VARIANTS[name].square_count + 1), 2)
        start = Position(f"W:WK{one}:BK{other}", name)
        if tablebase.probe(start, counts=False) == "draw":
            continue
        limit = next(n for n in range(1, 100) if with_count(start, n).outcome())
        for left in 1, 2, 3:
            late = with_count(start, limit - left)
            winner = tablebase.outcome(late).winner
            verdicts.add(winner is None)
            for side in late.turn, late.turn.opponent:
                assert wins_within(late, side, left) == (winner is side), late.fen(counts=True)
    assert False in verdicts


@pytest.mark.parametrize("rules", ["standard", "lidraughts"])
def test_each_result_is_the_best_of_those_that_follow_whatever_has_been_counted(
    both_readings, rules
):
    """The counts make the game finite, so results that agree move by move are the true ones."""
    tablebase, random = Tablebase("russian", both_readings), Random(rules)

    def result(position, side):
        winner = tablebase.outcome(position).winner
        return 0 if winner is None else 1 if winner is side else -1

    spoilt = 0
    for _ in range(60):
        start = random_position(random, "russian", 4).with_draw_rules(rules)
        position = with_count(start, random.choice([0, 20, 26, 45, 55]))
        for _ in range(12):
            if position.outcome() or tablebase.probe(position, counts=False) == "draw":
                break
            children = [position.play(move) for move in position.legal_moves()]
            if any((ended := c.outcome()) and ended.reason == "repetition" for c in children):
                break
            best = max(result(child, position.turn) for child in children)
            assert result(position, position.turn) == best, position.fen(counts=True)
            spoilt += best == 0
            won = [c for c in children if tablebase.probe(c, counts=False) != "draw"]
            position = random.choice(won)
    assert spoilt > 3


def test_a_man_that_cannot_crown_within_the_30_moves_wins_nothing(both_readings):
    tablebase, random = Tablebase("russian", both_readings), Random(1)
    starts = (random_position(random, "russian", 4) for _ in range(2000))
    start = next(
        p
        for p in starts
        if sorted(piece.king for piece in p.pieces().values()) == [False, False, True, True]
        and (tablebase.distance(p) or 0) > 30
        and tablebase.probe(p) == "win"
        and not any(move.crowns or move.is_capture for move in p.legal_moves())
    )
    assert tablebase.probe(with_count(start, 59)) == "draw"


def test_ten_plies_are_too_few_for_three_kings_against_two(built, capsys):
    folder, late = built("english", 5), Position(LATE, "english")
    tablebase = Tablebase("english", folder)
    assert (tablebase.probe(late), tablebase.probe(late, counts=False)) == ("draw", "win")
    assert tablebase.outcome(late).winner is None
    assert tablebase.outcome(Position(late.fen(), "english")).winner is late.turn
    assert {tablebase.score(late, move).text for move in late.legal_moves()} == {"table draw"}
    flags = ["--variant", "english", "--bb-dir", str(folder)]
    assert main(["tablebase", "probe", LATE, *flags]) == 0
    assert capsys.readouterr().out.startswith("draw under the draw rules, and otherwise a win")
    assert main(["analyze", "--fen", LATE, "--depth", "4", "--tt-size", "16", *flags]) == 0
    assert capsys.readouterr().out.count("(table draw") == 1


def test_analyze_and_suite_know_a_drawn_ending(built, tmp_path, capsys):
    fen, folder = "W:WK47,K48:BK5", str(built("international"))
    flags = ["--depth", "4", "--tt-size", "16", "--bb-dir", folder]
    assert main(["analyze", "--fen", fen, *flags]) == 0
    assert capsys.readouterr().out.count("(table draw") == 1
    (tmp_path / "wrong.fen").write_text(f"{fen} 2-0\n{fen} 1-1\n{fen}:H4 2-0\n")
    engine = ["--engine", "self", "tt-size=16", f"bb-dir={folder}"]
    main(["suite", str(tmp_path / "wrong.fen"), "--depth", "4", *engine])
    out = capsys.readouterr().out
    assert f"line 1 states a win, but {fen} is a table draw" in out
    assert f"line 3 states a win, but {fen}:H4:F1 is a table draw" in out
    assert "solved 1 of 1" in out


def test_without_distances_a_win_is_the_games_only_if_a_search_confirms_it(bare, capsys):
    tablebase = Tablebase("english", bare)
    far, near = (Position(fen, "english") for fen in ("B:WK1:BK30,K31:H40", "B:WK18:BK14,K31:H70"))
    assert (tablebase.probe(far), tablebase.outcome(far)) == ("unconfirmed win", None)
    assert tablebase.outcome(near).winner is near.turn
    assert tablebase.probe(with_count(far, 77)) == "draw"
    with Engine(EngineOptions(tt_size=16, bb_dir=bare)) as engine:
        score = engine.start(far, Limit(depth=4), analyze=True).lines()[0].score
    assert score.text == "table win, but a draw count may spoil it"


@pytest.mark.parametrize("depth", [1, 2, 10])
def test_a_search_gives_no_verdict_from_a_move_that_another_would_better(built, bare, depth):
    tablebase, random = Tablebase("english", built("english")), Random(depth)
    shown = set()
    with Engine(EngineOptions(tt_size=16, bb_dir=bare)) as engine:
        for _ in range(600):
            late = with_count(random_position(random, "english", 3), random.randint(72, 77))
            if late.outcome() or tablebase.probe(late, counts=False) == "draw":
                continue
            score = engine.start(late, Limit(depth=depth), analyze=True).lines()[0].score
            if score.proven or score.text == "table draw":
                shown.add(verdict := "win" if score > 0 else "loss" if score < 0 else "draw")
                assert verdict == tablebase.probe(late), late.fen(counts=True)
    assert shown == {"win", "draw", "loss"}


@pytest.mark.parametrize("score", [TABLE_DRAW, Score.unconfirmed_win(), -Score.table_win()])
def test_what_the_tables_know_survives_pdn(score):
    assert Score.from_comment(score.command).text == score.text


def test_on_lidraughts_a_capture_starts_five_new_moves(built, tmp_path):
    def after(rules):
        start = Position("W:WK39,K14,K3:BK38:H30", draw_rules=rules)
        return functools.reduce(Position.play, ["39-33", "38x9"], start)

    assert after("standard").outcome().winner is None
    site = after("lidraughts")
    assert site.outcome() is None
    assert site.play("3x14").outcome().winner is site.turn
    assert Tablebase(directory=built("international")).outcome(site).winner is site.turn


def plies_to_the_draw(fen, rules, moves):
    position = Position(fen, "russian", draw_rules=rules)
    for ply, move in enumerate(moves.split(), 1):
        position = position.play(move)
        if outcome := position.outcome():
            return ply, outcome.reason
    return None


def test_on_lidraughts_the_long_diagonal_draws_a_ply_sooner():
    fen = "B:WKa3,Kb4,Kh2:BKh6"
    moves = "h6-g7 h2-g1 g7-h8 g1-h2 h8-a1 b4-a5 a1-h8 a3-c1 h8-a1 c1-h6 a1-h8"
    assert plies_to_the_draw(fen, "lidraughts", moves) == (10, "long-diagonal")
    assert plies_to_the_draw(fen, "standard", moves) == (11, "long-diagonal")


def test_on_lidraughts_the_stays_on_the_long_diagonal_add_up():
    fen = "B:WKa3,Kb4,Kh2:BKh6"
    moves = "h6-g7 h2-g1 g7-h8 g1-h2 h8-f6 h2-b8 f6-h4 b8-a7 h4-f6 a7-g1 f6-h8 g1-a7 h8-a1"
    assert plies_to_the_draw(fen, "lidraughts", moves) == (12, "long-diagonal")
    assert plies_to_the_draw(fen, "standard", moves) is None


def test_suite_reports_a_result_that_a_proof_contradicts(tmp_path, capsys):
    won, lost = "W:W28,50:B23", "W:W46:B36"
    (tmp_path / "wrong.fen").write_text(f"{won} 1-1\n{lost} 2-0\n{won} 2-0\n")
    main(
        ["suite", str(tmp_path / "wrong.fen"), "--nodes", "5000", "--engine", "self", "tt-size=16"]
    )
    out = capsys.readouterr().out
    assert f"line 1 states a draw, but {won} is a proved win" in out
    assert f"line 2 states a win, but {lost} is a proved loss" in out
    assert "solved 1 of 1" in out and "Not reached" not in out
