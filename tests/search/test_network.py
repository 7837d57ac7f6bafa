import os
import random
import shutil
import subprocess
import sys
import zlib
from array import array
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from dxp_engine import _core
from dxp_engine.engine.weights import WEIGHTS_FORMAT, Weights, load_evaluator
from dxp_engine.errors import DataFileError
from dxp_engine.game import VARIANTS, Position
from dxp_engine.training.layouts import LayoutBuilder, hand_set_weights
from tests.search.test_evaluation import CHOICES, line_of_play

VIEW, HIDDEN, PHASES = (_core.NETWORK_SHAPE[key] for key in ("view", "hidden", "phases"))
CEXT = Path(__file__).parents[2] / "cext"


def with_random_network(name, blocks):
    """The patterns are all zero, so that the score is the network's output in weight units."""
    layout, rng = LayoutBuilder(VARIANTS[name]), random.Random(name)
    layout.add_balance()
    layout.add_tempo()
    weights = hand_set_weights(layout.variant, tuple(layout.regions))
    block = [(4 * layout.variant.square_count * VIEW, 30), (VIEW, 200), (VIEW * HIDDEN, 60)]
    phase = [(HIDDEN, 4000), (HIDDEN, 1000), (1, 50_000)]
    sizes = block * blocks + phase * PHASES
    return replace(
        weights,
        parameters=array("h", [0]) * len(weights.parameters),
        score_per_logit=_core.WEIGHT_UNITS,
        network=array("i", (rng.randint(-most, most) for n, most in sizes for _ in range(n))),
    )


def by_the_description(network, board):
    """Work the output out from the stored numbers, with none of the core's code."""
    squares, full = (
        VARIANTS[board.variant].square_count,
        len(Position(None, board.variant).pieces()),
    )
    pieces = [
        (2 * black + (square in board.kings), square - 1)
        for black, side in enumerate((board.white, board.black))
        for square in side
    ]
    views = [pieces, [(kind ^ 2, squares - 1 - index) for kind, index in pieces]]
    phase = min((4 * len(pieces) - 1) // full, 3) + 4 * bool(board.kings)
    heads = len(network) - PHASES * (2 * HIDDEN + 1)
    head = network[heads + phase * (2 * HIDDEN + 1) :]
    hidden = list(head[:HIDDEN])
    for start in range(0, heads, (4 * squares + 1 + HIDDEN) * VIEW):
        biases, products = start + 4 * squares * VIEW, []
        for view in views if board.white_to_move else views[::-1]:
            rows = [biases, *(start + (kind * squares + index) * VIEW for kind, index in view)]
            sums = [min(max(sum(network[row + i] for row in rows), 0), 255) for i in range(VIEW)]
            products += [(sums[i] * sums[i + VIEW // 2] + 256) >> 9 for i in range(VIEW // 2)]
        for unit in range(HIDDEN):
            at = biases + VIEW + unit
            hidden[unit] += sum(p * network[at + i * HIDDEN] for i, p in enumerate(products))
    total = sum(min(max(h >> 5, 0), 256) * head[HIDDEN + unit] for unit, h in enumerate(hidden))
    return (total + head[2 * HIDDEN]) >> 10


@pytest.mark.parametrize(("variant", "blocks"), [("italian", 1), ("frisian", 2), ("turkish", 1)])
def test_the_updated_network_gives_what_its_description_does(variant, blocks):
    weights = with_random_network(variant, blocks)
    evaluator, scores = weights.evaluator(), set()

    @settings(max_examples=4)
    @given(CHOICES)
    def check(choices):
        boards, moves = line_of_play(variant, choices)
        for last in range(0, len(boards), 7):
            scores.add(score := evaluator.evaluate(boards[0], moves[:last]))
            assert score == by_the_description(weights.network, boards[last])

    check()
    assert len(scores) > 10


def test_a_network_survives_a_round_trip_and_the_file_names_its_kind(tmp_path):
    weights = with_random_network("english", 2)
    weights.save(tmp_path / "w")
    assert Weights.load(tmp_path / "w", "english") == weights
    assert b'"kind": "network"' in zlib.decompress(WEIGHTS_FORMAT.read(tmp_path / "w", "english"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda network: network[:-1], "wrong number of weights"),
        (lambda network: network[:5], "wrong number of weights"),
        (lambda network: network[:-1] + array("i", [2**31 - 1]), "out of range"),
    ],
)
def test_a_network_that_cannot_run_is_refused_by_name(tmp_path, damage, cause):
    weights = with_random_network("english", 1)
    replace(weights, network=damage(weights.network)).save(tmp_path / "mine.weights")
    with pytest.raises(DataFileError, match=rf"mine\.weights is damaged.*{cause}"):
        load_evaluator("english", tmp_path / "mine.weights")


def test_the_plain_code_searches_the_same_nodes(tmp_path):
    with_random_network("english", 1).save(tmp_path / "w")
    program = (
        "import sys; from dxp_engine import *; from dxp_engine._core import CODE_PATH;"
        "engine = Engine(EngineOptions(tt_size=16, weights=sys.argv[1], book=False));"
        "print(engine.best_move(Position(None, 'english'), Limit(depth=9)).nodes, CODE_PATH)"
    )
    chosen, plain = (
        subprocess.check_output(
            [sys.executable, "-c", program, tmp_path / "w"],
            env=os.environ | {"DXP_ENGINE_VECTORS": vectors},
            text=True,
        ).split(maxsplit=1)
        for vectors in ("", "plain")
    )
    assert (plain[0], plain[1].strip()) == (chosen[0], "plain C")


@pytest.mark.parametrize(
    ("compiler", "runner", "path"),
    [("cc", [], _core.CODE_PATH), ("aarch64-linux-gnu-gcc", ["qemu-aarch64"], "NEON")],
)
def test_vector_code_gives_the_same_integers(tmp_path, compiler, runner, path):
    if not all(map(shutil.which, [compiler, *runner])):
        pytest.skip(f"needs {' and '.join([compiler, *runner])}")
    source, program = Path(__file__).with_name("vector_check.c"), tmp_path / "check"
    flags = ["-O2", "-I", CEXT, *["-static"] * len(runner)]
    subprocess.run([compiler, *flags, source, "-o", program], check=True)
    assert subprocess.check_output([*runner, program], text=True).strip() == path
