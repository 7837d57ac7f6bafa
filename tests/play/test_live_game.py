import pytest
from hypothesis import given
from hypothesis import strategies as st

from dxp_engine.game import VARIANTS, Color, Game
from dxp_engine.game.clock import Clock, TimeControl
from dxp_engine.play.live_game import LiveGame


@given(st.sampled_from(list(VARIANTS)), st.lists(st.integers(0, 99), min_size=1), st.data())
def test_a_rewind_returns_the_increments_but_not_the_time_spent(variant, choices, data):
    clocks = {color: Clock(TimeControl(1000, 2)) for color in Color}
    live, now = LiveGame(Game(variant=variant), clocks=clocks), 0
    for choice in choices:
        if not live.outcome():
            moves, now = live.game.position.legal_moves(), now + 1
            live.play(moves[choice % len(moves)], now)
    played, ply = live.game.moves, data.draw(st.integers(0, live.plies - 1))

    assert live.rewind(ply, now) == played[ply:]
    assert live.game.moves == played[:ply]
    spent = len(played) - 1  # The first move is free.
    assert sum(clock.remaining(now) for clock in clocks.values()) == 2000 + 2 * ply - spent
    assert [color for color in Color if clocks[color].running] == ([live.turn] if ply else [])


@pytest.mark.parametrize(
    ("fen", "score", "agreed"),
    [(None, -0.4, True), (None, 0.0, False), ("W:W50:B1", 0.15, True), ("W:W50:B1", 0.2, False)],
)
def test_on_a_fresh_score_the_engine_draws_when_worse_or_level_late(fen, score, agreed):
    live = LiveGame(Game(fen), Color.BLACK)
    live.offer_draw(Color.WHITE, 0, score)
    assert bool(live.outcome()) == agreed


def test_a_relayed_game_goes_on_when_the_engine_has_run_out():
    live = LiveGame(Game(), Color.WHITE, {Color.WHITE: Clock(TimeControl(60))})
    live.settle(0)
    live.engine_move(live.game.position.parse_move("32-28"), 100)
    assert (live.plies, live.outcome(), live.relay_clock.remaining(100)) == (1, None, -40)
