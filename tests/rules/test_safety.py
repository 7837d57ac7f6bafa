"""Whatever Python hands the core, the answer is a value or an exception, never a crash."""

import copy
import pickle
import random
from contextlib import suppress

import pytest

from dxp_engine import (
    VARIANTS,
    Color,
    DraughtsError,
    IllegalMoveError,
    InvalidPositionError,
    Piece,
    Position,
    _core,
)

ODD_VALUES = [None, -1, 0, 65, 2**31, 2**70, 1.5, "28", b"x", [], [None], [2**40], object()]
REFUSALS = (TypeError, ValueError, OverflowError)


def exercise(position):
    """Call everything, and tell whether the core took the position on. It stays the same."""
    fen = position.fen()
    try:
        moves = position.legal_moves()
    except InvalidPositionError as refusal:
        assert "too many capture routes" in str(refusal)
        return False
    if not moves:
        assert position.outcome()
    assert position.perft(1) == len(moves)
    for move in moves[:3]:
        assert position.parse_move(str(move)) == move
        after = position.play(move)
        assert len(after.pieces()) == len(position.pieces()) - len(move.captured)
    assert position.fen() == fen
    return True


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_crowded_boards_of_kings(variant):
    rng = random.Random(variant.name)
    taken_on = 0
    for _ in range(150):
        full, white = rng.choice([0.3, 0.5, 0.9, 1]), rng.choice([0, 0.1, 0.5, 1])
        pieces = {
            square: Piece(Color.WHITE if rng.random() < white else Color.BLACK, rng.random() < 0.9)
            for square in variant.squares
            if rng.random() < full
        }
        taken_on += exercise(Position.from_pieces(variant, rng.choice(list(Color)), pieces))
    assert taken_on >= 145


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
@pytest.mark.parametrize("offset", [0, 1])
def test_a_lattice_of_victims_with_countless_routes(variant, offset):
    def is_victim(row, column):
        inside = 0 < row < variant.size - 1 and 0 < column < variant.size - 1
        return inside and (row + column * variant.orthogonal) % 2 == offset

    victims = {s: Piece(Color.BLACK) for s in variant.squares if is_victim(*variant.coordinates(s))}
    king = Piece(Color.WHITE, king=True)
    taken_on = [
        exercise(Position.from_pieces(variant, Color.WHITE, victims | {s: king}))
        for s in [s for s in variant.squares if s not in victims][::7]
    ]
    # Only a flying king with more than the diagonals has more routes than can be listed.
    assert all(taken_on) or variant.name in ("frisian", "turkish")


def test_moves_from_other_positions_and_variants_are_refused():
    rng = random.Random(1)
    positions = []
    for variant in VARIANTS:
        position = Position(variant=variant)
        for _ in range(25):
            positions.append(position)
            position = position.play(rng.choice(position.legal_moves()))
    for _ in range(3000):
        here, move = rng.choice(positions), rng.choice(rng.choice(positions).legal_moves())
        if move in here.legal_moves():
            assert Position(here.play(move).fen(), here.variant) == here.play(move)
        else:
            with pytest.raises(IllegalMoveError):
                here.play(move)


def test_an_equal_move_from_elsewhere_is_played_by_the_rules_of_this_position():
    by_king = Position("W:WK7:B20").parse_move("7-1")
    assert Position("W:W7:B20").play(by_king).fen() == "B:WK1:B20"
    assert not by_king.crowns


@pytest.mark.parametrize("value", ODD_VALUES, ids=lambda value: type(value).__name__)
def test_public_calls_refuse_odd_values(value):
    start = Position()
    for call in (
        lambda: start.play(value),
        lambda: start.find_move(value, 28),
        lambda: start.find_move(32, 28, [value]),
        lambda: Position("W:W28:B1", value),
        lambda: Position.from_pieces("english", value, {}),
        lambda: Position.from_pieces("english", Color.WHITE, {1: value}),
    ):
        with pytest.raises(DraughtsError):
            call()


@pytest.mark.parametrize("value", ODD_VALUES, ids=lambda value: type(value).__name__)
def test_the_core_itself_refuses_odd_values(value):
    board = Position()._board
    for call in (
        lambda: board.play(value),
        lambda: _core.Board(value, True, [], [], []),
        lambda: _core.Board("english", True, [value], [], []),
        lambda: _core.Board("english", True, [1], [2], [value]),
        lambda: _core.square_names(value),
        lambda: _core.Searcher(value, 1 << 16),
    ):
        with pytest.raises(REFUSALS):
            call()
    with suppress(*REFUSALS):
        assert board.moves_between(value, value) == []
    assert board != value
    assert board.moves()[0] != value


@pytest.mark.parametrize(
    ("white", "black", "kings"), [([1], [1], []), ([1], [2], [3]), ([33], [], []), ([0], [], [])]
)
def test_the_core_refuses_impossible_boards(white, black, kings):
    with pytest.raises(ValueError):
        _core.Board("english", True, white, black, kings)


@pytest.mark.parametrize("kind", [_core.Board, _core.Move, _core.Evaluator, _core.Searcher])
def test_objects_made_without_their_constructor_are_harmless(kind):
    board = Position()._board
    with suppress(Exception):
        blank = kind.__new__(kind)
        calls = [repr, str, hash, board.play, lambda b: _core.Searcher(b, 1 << 16).prepare(board)]
        for name in (name for name in dir(kind) if not name.startswith("_")):
            for arguments in [(), (1,), (1, 2), (board,), (board.moves()[0],)]:
                calls.append(lambda b, n=name, a=arguments: n == "run" or getattr(b, n)(*a))
        for call in calls:
            with suppress(Exception):
                call(blank)
    assert len(board.moves()) == 9


def test_a_board_cannot_be_changed_by_initialising_it_again():
    position = Position()
    with suppress(TypeError):
        position._board.__init__("english", True, [1], [2], [])
    assert position == Position()


@pytest.mark.parametrize("depth", [-1, 65, 10**30, 2.0, None])
def test_perft_depth_is_bounded(depth):
    with pytest.raises(DraughtsError, match="depth"):
        Position().perft(depth)


def test_a_very_long_game_is_freed_without_recursion():
    position = Position("W:WK29:BK4", "english")
    cycle = []
    for text in ("29-25", "4-8", "25-29", "8-4"):
        cycle.append(position.parse_move(text))
        position = position.play(cycle[-1])
    for move in cycle * 100_000:
        position = position.play(move)
    assert position.outcome().winner is None
    del position


def test_positions_are_copied_and_pickled_with_their_history():
    position = Position("W:WK29:BK4", "english")
    for move in ["29-25", "4-8", "25-29", "8-4"] * 2:
        position = position.play(move)
    for twin in (copy.deepcopy(position), pickle.loads(pickle.dumps(position))):
        assert (twin, twin.outcome().reason) == (position, "repetition")
