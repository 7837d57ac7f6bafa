"""Analysing with ``checkerboard:PATH``."""

import pytest

from dxp_engine import Limit, Position, open_engine
from dxp_engine.errors import ConfigError, ProtocolError

QUICK = Limit(move_time=0.05)
START = Position(variant="english")


@pytest.fixture(scope="module")
def spec(compile_library, tmp_path_factory):
    library = compile_library("small_engine.c", tmp_path_factory.mktemp("engines") / "small.so")
    return f"checkerboard:{library}"


def test_a_known_engine_analyses(spec, monkeypatch):
    monkeypatch.setenv("SMALL_NAME", "Cake 1.89")
    with open_engine(spec) as engine:
        (info,) = engine.analyze(START, QUICK)
    assert (info.score, info.depth) == (-0.35, 7)


def test_an_engine_whose_scores_cannot_be_read_is_refused_and_still_plays(spec):
    with open_engine(spec) as engine:
        with pytest.raises(ConfigError, match=r"small: it cannot analyse: .* of Small is"):
            list(engine.analyze(START, QUICK))
        assert engine.best_move(START, QUICK).move in START.legal_moves()


def test_a_missing_score_points_to_the_book(spec, monkeypatch):
    monkeypatch.setenv("SMALL_NAME", "KestoG")  # Whose form its status line does not have
    with open_engine(spec) as engine, pytest.raises(ProtocolError, match="give it book=0"):
        list(engine.analyze(START, QUICK))
