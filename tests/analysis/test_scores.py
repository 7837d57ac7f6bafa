import pytest

from dxp_engine.analysis.scores import expected_result, score_text


def test_expected_results():
    assert expected_result(0) == 0.5
    assert expected_result(1) == pytest.approx(0.83, abs=0.005)
    assert expected_result(-0.4) == pytest.approx(1 - expected_result(0.4))
    assert (expected_result(99.93), expected_result(-99.93)) == (1, 0)


@pytest.mark.parametrize(
    ("score", "text"), [(0.35, "+0.35"), (-0.0, "+0.00"), (99.99, "+#1"), (-99.92, "-#4")]
)
def test_score_text(score, text):
    assert score_text(score) == text
