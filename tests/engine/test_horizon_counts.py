"""A search claims no win that comes after a draw count has run out."""

import pytest

from dxp_engine import Engine, EngineOptions, Limit, Position


@pytest.mark.parametrize(
    ("variant", "rules", "fen"),
    [
        # A man's move completes the 30 moves with the same material.
        ("russian", "standard", "B:WKa1:Bg5,g7,Kh8:H59"),
        ("russian", "standard", "W:WKa1:BKh2,e7,h8:H58"),
        ("russian", "lidraughts", "W:Wc3,d4,Kf6:BKa1:H59"),
        # A capture completes a countdown, and another capture would follow.
        ("international", "standard", "B:WK6,K44,K46:BK11:H29"),
        ("pool", "standard", "W:WK2,K4,K22:BK31:H24"),
    ],
)
@pytest.mark.parametrize("depth", [1, 2, 3, 4, 6])
def test_a_draw_by_a_mans_move_or_a_capture_is_seen(variant, rules, fen, depth):
    late = Position(fen, variant, draw_rules=rules)

    def wins(position, side):
        if outcome := position.outcome():
            return outcome.winner is side
        after = (wins(position.play(move), side) for move in position.legal_moves())
        return (any if position.turn is side else all)(after)

    assert not wins(late, late.turn)
    assert not wins(late, late.turn.opponent)
    with Engine(EngineOptions(tt_size=16, bb_size=0)) as engine:
        assert not engine.start(late, Limit(depth=depth), analyze=True).lines()[0].score.proven
