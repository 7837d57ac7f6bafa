"""What we send to another Hub engine, and believe of its answers."""

import random

import pytest

from dxp_engine.game import Game, Position
from dxp_engine.protocols.hub.client import Version1, Version2
from dxp_engine.protocols.hub.codec import parse_line
from dxp_engine.protocols.hub.pos import PosReader
from dxp_engine.protocols.numbering import Numbering


def sent(game):
    return parse_line(Version2(Numbering(game.variant)).position(game.positions, game.moves)[0])


def played(fen, moves, variant="international"):
    game = Game(fen, variant=variant)
    for move in moves:
        game.play(move)
    return game


def test_only_the_king_moves_since_the_last_man_move_are_sent():
    game = played("W:WK50,36,37,38:BK1,14,15,16", ["36-31", "1-6", "50-45"])
    assert sent(game).fields["moves"] == "1-6 50-45"
    game.play("15-20")
    assert "moves" not in sent(game).fields


@pytest.mark.parametrize("client", [Version1, Version2])
def test_a_game_of_any_length_fits_scan(client):
    game = played("W:WK50,36:BK1,15", ["50-45", "1-6", "45-50", "6-1"] * 300)
    lines = client(Numbering(game.variant)).position(game.positions, game.moves)
    assert " ".join(lines).count("-") == 1000


@pytest.mark.parametrize(
    ("variant", "fen"),
    [
        ("international", "W:WK50,46,47:BK1"),
        ("frisian", "W:WK50,46,47:BK1,4,5"),
        ("russian", "W:WKc1,a1,e1:BKb8,h8,f8"),
        ("english", "W:WK29,31,32:BK4,1,2"),
    ],
)
def test_what_is_sent_gives_the_same_moves_and_draws_as_the_whole_game(variant, fen):
    rng, draws = random.Random(1), 0
    for _ in range(8):
        game = Game(fen, variant=variant)
        while not game.outcome():
            moves = sorted(game.position.legal_moves(), key=str)
            replies = {move: game.position.play(move).legal_moves() for move in moves}
            safe = [move for move in moves if not any(r.is_capture for r in replies[move])]
            game.play(rng.choice(safe or moves))
            seen = PosReader(game.start).read(sent(game), Numbering(game.variant))
            assert (seen, seen.outcome()) == (game.position, game.outcome())
        draws += game.outcome().winner is None
    assert draws


def test_the_score_is_that_of_the_move_that_was_played():
    position = Position()
    infos = ["info depth=8 score=0.10 move=32-28", 'info depth=8 score=-0.5 pv="31-26 19-23"']
    report = Version2(Numbering(position.variant)).report_on(
        position.parse_move("32-28"), position, infos
    )
    assert report.score == 0.1
