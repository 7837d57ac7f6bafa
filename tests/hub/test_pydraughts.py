"""Whole games with pydraughts as the client and the judge of our moves."""

import logging
import subprocess
import sys

import draughts
import pytest
from draughts.engine import HubEngine, Limit

from tests.hub.wire import COMMAND, PATIENCE

VARIANTS = [
    "standard",
    "frisian",
    "frysk!",
    "breakthrough",
    "antidraughts",
    "russian",
    "brazilian",
    "english",
    "italian",
    "turkish",
]


class Client(HubEngine):
    def _open_process(self, command, cwd=None):
        # pydraughts resolves the link that a virtual environment's Python is, and so leaves it.
        return super()._open_process(subprocess.list2cmdline(COMMAND), cwd)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_whole_game(variant, caplog):
    caplog.set_level(logging.WARNING, "pydraughts")
    board = draughts.Board(variant)
    engine = Client(sys.executable)
    with engine.p:
        engine.configure({"variant": variant})
        engine.init()
        while not board.is_over():
            # Unequal depths make for a short game.
            limit = Limit(depth=1 if len(board.move_stack) % 2 else 6)
            result = engine.play(board, limit, ponder=False)
            assert {"depth", "score", "nodes", "time"} <= set(result.info)
            assert {"pv", "move"} & set(result.info)
            board.push(result.move)
        engine.quit()
        assert engine.p.wait(PATIENCE) == 0
    assert len(board.move_stack) > 10
    assert caplog.messages == []
