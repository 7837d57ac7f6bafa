"""Runs of plain moves are read in one step, and must give what single words would."""

import pytest

from dxp_engine import parse_pdn
from dxp_engine.game.pdn.tokens import scan


@pytest.mark.parametrize(
    "text",
    [
        "1. 32-28 19-23 2. 28x19 14x23 1-1 1. 32-28 19-23 2-0 1. 31-27 *",
        "1. c3-d4 f6-e5 2. d4:f6 g7xe5 3. a3-b4 best",
        "7. 1-12 46-41 8. 12x23 x34 19-23 - 28 1-10 0-2",
    ],
)
def test_tokens_do_not_depend_on_the_width_of_the_gaps(text):
    tokens, apart = list(scan([text])), scan([text.replace(" ", "  ")])
    assert [(t[0], t[1].split()) for t in tokens] == [(t[0], t[1].split()) for t in apart]
    assert "".join(token[3] for token in tokens) == text


def test_a_fault_within_a_run_is_still_reported():
    (game,) = parse_pdn('[GameType "20"] 1. 32-28 19-23 3. 28-19 14x23 4. 37-32 10-14 *')
    assert [warning.message for warning in game.warnings] == [
        "move number 3 stands where 2 is due: a move may be missing",
        "28-19 has the wrong sign; read as 28x19",
    ]
    assert game.plies == 6
