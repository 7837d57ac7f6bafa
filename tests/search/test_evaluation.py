"""The evaluation is the same whether it is updated, made afresh, or worked out by the fitter."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxp_engine import _core
from dxp_engine.engine.weights import Weights, load_evaluator, shipped_weights
from dxp_engine.game import VARIANTS, Position
from dxp_engine.training.fit import rate_scales

CHOICES = st.lists(st.integers(0, 255), min_size=100, max_size=120)


def line_of_play(variant, choices):
    boards, moves = [Position(variant=variant)._board], []
    for choice in choices:
        if legal := boards[-1].moves():
            moves.append(legal[choice % len(legal)])
            boards.append(boards[-1].play(moves[-1]))
    return boards, moves


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=10)
@given(choices=CHOICES, first=st.integers(0, 10))
def test_an_updated_evaluation_equals_a_fresh_one(variant, choices, first):
    evaluator = load_evaluator(variant)
    boards, moves = line_of_play(variant, choices)
    for last in range(first, len(boards)):
        updated = evaluator.evaluate(boards[first], moves[first:last])
        assert updated == evaluator.evaluate(boards[last])


@pytest.mark.parametrize("variant", ["english", "turkish", "frisian"])
def test_the_fitter_values_a_position_as_the_engine_does(variant):
    weights = Weights.load(shipped_weights(variant), variant)
    fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 1)
    evaluator = replace(weights, network=None).evaluator()

    @settings(max_examples=10)
    @given(CHOICES)
    def check(choices):
        for board in line_of_play(variant, choices)[0]:
            score = fitter.logit(board) * weights.score_per_logit
            assert evaluator.evaluate(board) == pytest.approx(score, abs=1.01)

    check()
