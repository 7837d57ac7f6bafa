import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxp_engine.errors import AmbiguousMoveError, IllegalMoveError, InvalidMoveError
from dxp_engine.game import VARIANTS, Position
from dxp_engine.protocols.hub.notation import (
    format_move,
    format_position,
    parse_move,
    parse_position,
)
from dxp_engine.protocols.numbering import Numbering, Scheme
from tests.effort import EFFORT

SMALL_START = "W" + "b" * 12 + "e" * 8 + "w" * 12
TURKISH_START = "W" + "e" * 8 + "b" * 16 + "e" * 16 + "w" * 16 + "e" * 8


def read(text, position):
    return parse_move(text, position, Numbering(position.variant))


@pytest.mark.parametrize(
    ("variant", "start", "pdn", "index", "native"),
    [
        ("frisian", "W" + "b" * 20 + "e" * 10 + "w" * 20, "31-26", "31-26", "31-26"),
        ("russian", SMALL_START, "a3-b4", "21-17", "9-13"),
        ("brazilian", SMALL_START, "a3-b4", "21-17", "9-13"),
        ("english", SMALL_START, "12-16", "21-17", "12-16"),
        ("italian", SMALL_START, "21-17", "21-17", "21-17"),
        ("turkish", TURKISH_START, "a3-a4", "41-33", "17-25"),
    ],
)
def test_both_numberings_of_pydraughts(variant, start, pdn, index, native):
    position = Position(variant=variant)
    move = position.parse_move(pdn)
    for scheme, text in ((Scheme.INDEX, index), (Scheme.NATIVE, native)):
        numbering = Numbering(position.variant, scheme)
        assert format_position(position, numbering) == start
        assert format_move(move, numbering) == text


@pytest.mark.parametrize("scheme", Scheme)
@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=2 * EFFORT)
@given(rng=st.randoms(use_true_random=True))
def test_a_random_game_survives_the_wire(variant, scheme, rng):
    position = Position(variant=variant)
    numbering = Numbering(position.variant, scheme)
    while not position.outcome():
        assert (
            parse_position(format_position(position, numbering), numbering).fen() == position.fen()
        )
        move = rng.choice(position.legal_moves())
        assert parse_move(format_move(move, numbering), position, numbering) == move
        position = position.play(move)


@pytest.mark.parametrize("text", ["28x8x18", "28x08x18", "28x8"])
def test_a_vertical_frisian_capture(text):
    assert read(text, Position("W:W28:B18", "frisian")).captured == {18}


def test_a_round_trip_lists_its_captures_in_any_order():
    position = Position("W:WK49:B33,34,43,44")
    move = read("49x49x44x33x43x34", position)
    assert format_move(move, Numbering(position.variant)) == "49x49x33x34x43x44"


def test_the_captured_squares_tell_two_captures_apart():
    position = Position("W:WK48:B24,29,39,41")
    with pytest.raises(AmbiguousMoveError):
        read("48x46", position)
    assert read("48x46x39x29x41", position).captured == {29, 39, 41}
    with pytest.raises(IllegalMoveError):
        read("48x46x39", position)


@pytest.mark.parametrize("text", ["", "32", "32-28-23", "32-51", "0-5", "c3-d4", "३२-28"])
def test_text_that_is_no_move_is_refused(text):
    with pytest.raises(InvalidMoveError):
        read(text, Position())
