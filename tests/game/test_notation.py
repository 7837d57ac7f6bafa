"""Reading moves, and what a refusal says."""

import random

import pytest

from dxp_engine import (
    VARIANTS,
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidMoveError,
    MoveError,
    Position,
)

START = None


@pytest.mark.parametrize(
    ("variant", "fen", "text", "written"),
    [
        ("international", START, " 32 - 28!? ", "32-28"),
        ("international", "B:W50:B1", "01-07", "1-7"),
        ("international", "W:W32:B28", "32-23", "32x23"),
        ("international", "W:W15:B9,10", "15x4x13", "15x13"),
        ("international", "W:WK48:B24,29,39,41", "48x34x23x46", "48x34x23x46"),
        ("international", "W:WK48:B24,29,39,41", "48x19x46", "48x30x19x46"),
        ("international", "W:WK46:B19,37", "46x23x5", "46x5"),
        ("english", "B:W6,7,14,15:B2", "2x9x18", "2x9x18"),
        ("english", "B:W6,7,14,15:B2", "2x11x18", "2x11x18"),
        ("russian", START, "C3D4", "c3-d4"),
        ("russian", START, "22-18", "c3-d4"),
        ("russian", "W:Wc3:Bd4", "c3xe5", "c3:e5"),
        ("brazilian", "W:Wc3:Bd4", "c3:e5", "c3xe5"),
    ],
)
def test_forms_of_a_move(variant, fen, text, written):
    assert str(Position(fen, variant).parse_move(text)) == written


@pytest.mark.parametrize("text", ["", "32", "32.28", "32-", "32-51", "0-5", "c3-d4", "32-28 19-23"])
def test_invalid(text):
    with pytest.raises(InvalidMoveError):
        Position().parse_move(text)


def test_ambiguous_names_the_choices():
    position = Position("W:WK48:B24,29,39,41")
    with pytest.raises(AmbiguousMoveError, match="write 48x30x19x46 or 48x34x23x46"):
        position.play("48x46")
    with pytest.raises(AmbiguousMoveError):
        position.find_move(48, 46)
    assert str(position.find_move(48, 46, [41, 29, 39])) == "48x34x23x46"
    with pytest.raises(IllegalMoveError, match="exactly those pieces"):
        position.find_move(48, 46, [39, 41])


def test_illegal_gives_position_rule_and_legal_moves():
    with pytest.raises(IllegalMoveError) as refusal:
        Position("W:W32:B28").play("32-27")
    assert str(refusal.value) == (
        "illegal move 32-27 in international position W:W32:B28: capture is compulsory; "
        "legal moves: 32x23"
    )


@pytest.mark.parametrize(
    ("variant", "fen", "text", "rule"),
    [
        ("international", START, "28-23", "no piece on 28"),
        ("international", START, "19-23", "White's turn"),
        ("international", START, "37-32", "square 32 is occupied"),
        ("international", START, "32-23", "a man moves one square"),
        ("international", START, "32-22", "pieces move diagonally"),
        ("international", "W:W28:B1", "28-32", "a man may not move backward"),
        ("international", "W:WK46,37:B1", "46-28", "the way is blocked"),
        ("international", "B:W28:B", "1-6", "the game is over"),
        ("international", "W:W32,35:B9,19,28,30", "35x24", "must go on"),
        ("international", "W:W32,36:B9,19,28,31", "36x27", "must take the most pieces: 3"),
        ("international", "W:W15:B9,10", "15x24x13", "that route"),
        ("english", "W:W18:B22", "18x25", "a man may not capture backward"),
        ("english", "W:WK29:B1", "29-22", "a king moves one square"),
        ("russian", "W:WKa1:Bc3,f4", "a1:d4", "must go on"),
        ("turkish", START, "a3-b4", "along ranks and files"),
        ("killer", "W:WK46:BK23", "46x5", "stop just behind"),
        ("frisian", "W:W24,K46:B19", "24x13", "a king must capture"),
        ("frisian", "W:W33:B28,K34", "33x22", "highest value: kings 1, men 0"),
        ("italian", "W:W30:BK26", "30x21", "a man may not capture a king"),
        ("italian", "W:W29,K32:B26,28", "29x22", "with a king"),
        ("italian", "W:WK30:BK26,27", "30x23", "most kings: 1"),
        ("italian", "W:WK30:B10,K12,K18,20,K26,K27", "30x7", "a king sooner"),
    ],
)
def test_refusal_names_its_rule(variant, fen, text, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        Position(fen, variant).parse_move(text)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_any_pair_of_squares_is_a_legal_move_or_a_refusal(variant):
    rng = random.Random(variant.name)
    position = Position(variant=variant)
    while moves := position.outcome() is None and position.legal_moves():
        origin = rng.choice(moves).origin
        for target in rng.sample(variant.squares, 8):
            try:
                assert position.parse_move(f"{origin}-{target}") in moves
            except MoveError as error:
                assert position.fen() in str(error)
        position = position.play(rng.choice(moves))


def test_a_wrong_route_is_not_told_that_capture_is_compulsory():
    with pytest.raises(IllegalMoveError, match="no capture along that route; legal moves: 28x19"):
        Position("W:W28:B23").play("28x19x23")
