import pytest

from dxp_engine.game.score import Score


def test_expected_results():
    assert Score(0).expected_result == 0.5
    assert Score(1).expected_result == pytest.approx(0.83, abs=0.005)
    assert Score(-0.4).expected_result == pytest.approx(1 - Score(0.4).expected_result)
    assert (Score(99.93).expected_result, Score(-99.93).expected_result) == (1, 0)


@pytest.mark.parametrize(
    ("score", "text"), [(0.35, "+0.35"), (-0.0, "+0.00"), (99.99, "+#1"), (-99.92, "-#4")]
)
def test_score_text(score, text):
    assert Score(score).text == text
