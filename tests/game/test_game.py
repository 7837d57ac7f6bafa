import copy

import pytest

from dxp_engine import (
    Color,
    ConfigError,
    Game,
    GameOverError,
    IllegalMoveError,
    Outcome,
    Position,
    Reason,
    parse_pdn,
)


def test_play_and_undo():
    game = Game()
    move = game.play("32-28")
    assert game.moves == (move,)
    assert game.positions == (Position(), Position().play(move))
    assert game.undo() == move
    assert game.position == game.start
    with pytest.raises(IllegalMoveError, match="no move to take back"):
        game.undo()


def test_a_refused_move_changes_nothing():
    game = Game()
    with pytest.raises(IllegalMoveError):
        game.play(Position("W:W28:B1").parse_move("28-23"))
    assert (game.moves, game.positions) == ((), (Position(),))


def test_play_goes_on_past_a_draw_and_undo_restores_the_counts():
    game = Game("W:WK29:BK4", variant="english")
    for move in ["29-25", "4-8", "25-29", "8-4"] * 2:
        game.play(move)
    assert game.outcome() == Outcome(None, Reason.REPETITION)
    game.play("29-25")
    game.undo()
    game.undo()
    assert game.outcome() is None


def test_resignation_and_agreement_end_the_game_until_undone():
    game = Game()
    game.play("32-28")
    game.resign(Color.BLACK)
    assert str(game.outcome()) == "White wins by resignation"
    for action in (game.agree_draw, lambda: game.play("19-23")):
        with pytest.raises(GameOverError, match="resignation"):
            action()
    game.undo()
    game.agree_draw()
    assert game.outcome() == Outcome(None, Reason.AGREEMENT)


def test_a_won_game_cannot_be_resigned():
    with pytest.raises(GameOverError):
        Game("B:W28:B").resign(Color.WHITE)


def test_start_and_variant_must_agree():
    with pytest.raises(ConfigError, match="international, not english"):
        Game(Position(), variant="english")


@pytest.mark.parametrize(
    ("variant", "result"),
    [("english", "1-0"), ("italian", "0-1"), ("international", "0-2"), ("frisian", "0-1")],
)
def test_a_black_win_is_written_for_the_variant_and_read_back(variant, result):
    game = Game(variant=variant)
    game.resign(Color.WHITE)
    assert f'[Result "{result}"]' in game.pdn()
    assert parse_pdn(game.pdn())[0].outcome() == Outcome(Color.BLACK, Reason.RESIGNATION)


def test_results_with_no_winner():
    assert Outcome(None, Reason.AGREEMENT).result("international") == "1-1"
    assert Outcome(None, Reason.AGREEMENT).result("russian") == "1/2-1/2"
    assert Outcome(None, Reason.FORFEIT).result("russian") == "0-0"


@pytest.mark.parametrize("reason", Reason)
def test_every_reason_has_a_sentence(reason):
    assert str(Outcome(Color.BLACK, reason)).startswith("Black wins")


def test_a_game_from_pdn_keeps_its_result_until_undone():
    (tree,) = parse_pdn('[White "A"] 1. 32-28 {solid} 19-23 0-2')
    game = Game.from_tree(tree)
    assert game.pdn().endswith("1. 32-28 {solid} 19-23 *\n")
    assert game.outcome().winner is Color.BLACK
    game.undo()
    assert '[Result "*"]' in game.pdn()


def test_a_copy_is_played_on_without_changing_the_original():
    game = Game()
    game.play("32-28", "first")
    before = game.pdn()
    other = copy.copy(game)
    assert other.pdn() == before
    other.undo()
    other.tags["White"] = "A"
    other.resign(Color.WHITE)
    assert game.pdn() == before


def test_a_wrong_argument_is_refused_at_once_and_leaves_the_game_as_it_was():
    game = Game()
    for call in (
        lambda: game.resign("white"),
        lambda: game.end("2-0"),
        lambda: game.play("32-28", 0.25),
        lambda: game.position.svg(move="32-28"),
    ):
        with pytest.raises(ConfigError, match="expected"):
            call()
    assert game.pdn() == Game().pdn()
