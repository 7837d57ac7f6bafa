"""Weights of version 2, and the one change that loading makes to version 1."""

import json
import zlib

from dxp_engine import Engine, EngineOptions, Position
from dxp_engine.engine.weights import WEIGHTS_FORMAT, Weights, load_evaluator
from dxp_engine.files.binary import BinaryFormat
from dxp_engine.game import VARIANTS
from dxp_engine.training.layouts import hand_set_weights
from tests.promises.make_samples import SAMPLES


def test_a_network_gives_the_same_scores():
    positions = [Position(fen, "italian") for fen in (None, "B:WK9,21,22:B5,6,K30")]
    with Engine(EngineOptions(tt_size=16, weights=SAMPLES / "version-2.weights")) as engine:
        assert [engine.evaluate(position) for position in positions] == [3.12, 1.76]


def test_version_1_keeps_its_eighth_in_the_sixteen_move_endings(tmp_path):
    new, old = tmp_path / "new", tmp_path / "old"
    hand_set_weights(VARIANTS["international"]).save(new)
    body = zlib.decompress(WEIGHTS_FORMAT.read(new, "international"))
    end = 4 + int.from_bytes(body[:4], "little")
    header = json.dumps(
        {key: json.loads(body[4:end])[key] for key in ("regions", "score_per_logit")}
    )
    body = len(header).to_bytes(4, "little") + header.encode() + body[end:]
    BinaryFormat("weights", b"DXPEWGTS", 1).write(old, "international", zlib.compress(body, 1))
    upgraded = load_evaluator("international", old), Weights.load(old, "international").evaluator()
    for fen, divisor in ("W:WK1,K2,36:BK46", 8), ("B:WK1,K2,K3:BK46", 8), ("W:W28,33:BK46", 1):
        board = Position(fen)._board
        plain = load_evaluator("international", new).evaluate(board)
        assert [each.evaluate(board) for each in upgraded] == [int(plain / divisor)] * 2
