"""Another engine's score is passed on only if a search stands behind it."""

import sys
from pathlib import Path

import pytest

from dxp_engine import Limit, Position, ProtocolError, open_engine

FORCED = Position().play("32-28").play("19-23")


def scripted(*answers):
    words = sys.executable, Path(__file__).with_name("scripted_hub.py"), *answers
    return open_engine("hub:" + " ".join(f'"{word}"' for word in words))


@pytest.mark.parametrize(("depth", "score"), [(1, None), (9, 1.75)])
def test_a_forced_move_has_no_score_of_one_ply(depth, score):
    with scripted(f"info depth={depth} score=1.75 pv=28x19x23;done move=28x19x23") as engine:
        assert engine.best_move(FORCED, Limit(60)).known_score == score


def test_a_forced_move_is_analysed_by_way_of_the_reply():
    answers = "done move=28x19x23", "info depth=8 score=0.3 pv=14x23x19;done move=14x23x19"
    with scripted(*answers) as engine:
        infos = list(engine.analyze(FORCED, Limit(60)))
    assert list(map(str, infos)) == ["depth 9 score -0.30 28x19 14x23"]


def test_an_engine_that_is_silent_at_a_low_depth_searches_on():
    with scripted("done move=31-26", "info depth=12 score=0.1 pv=32-28;done move=32-28") as engine:
        assert str(list(engine.analyze(Position(), Limit(depth=2)))[-1].move) == "32-28"


def test_an_engine_that_never_gives_a_score_cannot_analyse():
    refusal = pytest.raises(ProtocolError, match="scripted_hub gave no score")
    with scripted(*["done move=31-26"] * 2) as engine, refusal:
        list(engine.analyze(Position(), Limit(depth=2)))
