"""The scripts that try a change to the search."""

import runpy
import sys
from pathlib import Path

import pytest

from dxp_engine.training import duel

TOOLS = Path(__file__).parents[2] / "tools"


@pytest.mark.parametrize("script", [["tune.py"], ["screen.py", "futility_margin=20"]])
def test_frysk_is_tried_from_its_own_start(script, monkeypatch, capsys):
    starts = []

    def play_pair(first, second, opening):
        starts.append(opening.fen)
        return 2, 1

    monkeypatch.setattr(duel, "play_pair", play_pair)
    monkeypatch.syspath_prepend(TOOLS)
    monkeypatch.setattr(sys, "argv", [*script, "--variant", "frysk", "--pairs", "2"])
    runpy.run_path(str(TOOLS / script[0]), run_name="__main__")
    assert starts == ["W:W46-50:B1-5"] * 2
    assert capsys.readouterr().out.startswith("frysk")
