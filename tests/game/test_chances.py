import itertools

import pytest

from dxp_engine import VARIANTS, Chances, Color, Engine, EngineOptions, Limit, Position
from dxp_engine.game import chances
from dxp_engine.game.chances import chances_of
from dxp_engine.game.score import Score


@pytest.mark.parametrize("variant", VARIANTS)
def test_chances_add_up_rise_with_the_score_and_mirror(variant):
    start = Position(variant=variant)
    all_of = [chances_of(Score(men), start) for men in (-69, -3, -0.4, 0, 0.4, 3, 69)]
    assert [sum(one) for one in all_of] == pytest.approx([1] * 7)
    assert [one.expected for one in all_of] == sorted({one.expected for one in all_of})
    assert all_of[3].expected == pytest.approx(0.5)
    assert all_of[2] == pytest.approx(-all_of[4])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_better_score_never_gives_worse_chances(variant):
    armies = (1, 0), (0, 1), (2, 1), (0, 3), (0, 4), (5, 2), (9, 0)
    scores = -3, -0.4, -0.1, -0.05, 0, 0.05, 0.1, 0.4, 3
    for own, other in itertools.product(armies, repeat=2):
        odds = [chances._log_odds(VARIANTS[variant], men, own + other) for men in scores]
        assert odds == sorted(odds), (own, other)


def test_the_other_side_has_the_other_chances():
    position = Position("W:WK46,K47,28,33:BK5,12")
    black = chances_of(Score(-1), position, Color.BLACK)
    assert -black == pytest.approx(chances_of(Score(1), position))


def test_a_known_result_is_certain():
    assert chances_of(Score.win_in(7), Position()) == (1, 0, 0)
    assert chances_of(-Score.table_win(), Position()) == (0, 0, 1)


@pytest.mark.parametrize(
    ("variant", "fen", "likely"),
    [
        ("international", "W:WK47,K48,K49,K50:BK4,K5", "draw"),
        ("russian", "W:WKc1,Ke1,Kg1,Kh2:BKh8,Kd8", "draw"),
        ("english", "W:WK29,K30,K31,K32:BK1,K2", "win"),
    ],
)
def test_four_kings_against_two(variant, fen, likely):
    with Engine(EngineOptions(tt_size=16)) as engine:
        info = engine.best_move(Position(fen, variant), Limit(nodes=50_000))
    assert getattr(info.wdl, likely) > 0.75


def test_a_variant_with_no_weights_borrows_those_of_its_like(monkeypatch, tmp_path):
    lines = chances.MODELS.read_text().splitlines()
    (tmp_path / "m").write_text("".join(x for x in lines if not x.startswith('"english"')))
    monkeypatch.setattr(chances, "MODELS", tmp_path / "m")
    borrowed = chances._model.__wrapped__(VARIANTS["english"])
    monkeypatch.undo()
    assert borrowed in [chances._model(v) for v in VARIANTS.values() if not v.flying_kings]


def test_rounding_keeps_the_sum():
    assert Chances(0.334, 0.332, 0.334).rounded(2) == (0.33, 0.34, 0.33)
    assert str(Chances(0.506, 0.0, 0.495)) == "51/0/49%"
