"""The engine under either reading of the russian draw counts."""

import pytest

from dxp_engine import ConfigError, Engine, EngineOptions, Limit, Position
from dxp_engine.game import get_variant
from dxp_engine.training.layouts import hand_set_weights


def after_king_moves(plies):
    """Four kings against two, with no repetition on the way."""
    position, seen = Position("W:WKa1,Kc1,Ke1,Kg1:BKh4,Kd8", "russian"), set()

    def extend(position, left):
        if not left:
            return position
        for move in position.legal_moves():
            after = position.play(move)
            quiet = not any(reply.is_capture for reply in after.legal_moves())
            if quiet and after not in seen:
                seen.add(after)
                if end := extend(after, left - 1):
                    return end
        return None

    return extend(position, plies)


def test_the_search_plays_on_where_lidraughts_does(tmp_path):
    weights = tmp_path / "weights"  # Learned ones may doubt that four kings beat two.
    hand_set_weights(get_variant("russian")).save(weights)

    def score(position, **options):
        with Engine(EngineOptions(tt_size=16, bb_size=0, weights=weights, **options)) as engine:
            return engine.best_move(position, Limit(depth=2)).score

    late = after_king_moves(29)  # Black, two kings down, has the last move of the count.
    assert score(late, draw_rules="lidraughts") == score(late.with_draw_rules("lidraughts"))
    assert score(late, draw_rules="lidraughts") < -1
    assert score(late) == 0


def test_an_unknown_reading_is_refused():
    with pytest.raises(ConfigError, match="standard, lidraughts"):
        EngineOptions(draw_rules="fmjd")
