import pytest

from dxp_engine import ConfigError
from dxp_engine.game.clock import Clock, TimeControl


@pytest.mark.parametrize(
    ("text", "control", "tag"),
    [
        ("300", TimeControl(300), "300"),
        ("180+2", TimeControl(180, 2), "180+2"),
        ("10+0.1", TimeControl(10, 0.1), None),
        ("50/7200", TimeControl(7200, moves=50), "50/7200"),
        ("75/1200+2", TimeControl(1200, 2, 75), None),
    ],
)
def test_time_control_forms(text, control, tag):
    assert TimeControl.parse(text) == control
    assert (str(control), control.pdn()) == (text, tag)


@pytest.mark.parametrize("text", ["", "0", "-5", "5m", "nan", "1+", "1/2/3"])
def test_bad_time_control(text):
    with pytest.raises(ConfigError):
        TimeControl.parse(text)


def test_increment_and_new_period_come_after_the_move():
    clock = Clock(TimeControl(10, 1, moves=2))
    clock.start(100)
    assert (clock.remaining(103), clock.moves_to_go) == (7, 2)
    assert clock.press(104) == 4
    assert (clock.remaining(999), clock.moves_to_go) == (7, 1)
    clock.start(200)
    assert clock.remaining(208) == -1
    clock.press(205)
    assert (clock.remaining(999), clock.moves_to_go) == (13, 2)
    clock.take_back()
    assert (clock.remaining(999), clock.moves_to_go) == (2, 1)


def test_increment_alone_leaves_time_for_the_first_move():
    assert Clock(TimeControl(0, 2)).remaining(0) == 2
