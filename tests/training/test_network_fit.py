import importlib.util
import json
from dataclasses import replace

import pytest

from dxp_engine import Position, _core
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.weights import Weights, load_evaluator
from dxp_engine.training.fit import rate_scales
from tests.search.test_network import with_random_network
from tests.training.tiny import rounds_of, train

needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch")


def some_positions(weights, network):
    """The patterns' place is taken by the core's own value of the network."""
    from dxp_engine.training.network import Positions

    fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 300)
    fitter.add_games(_core.play_games(load_evaluator("english"), 8, 100, 1), 0.85)
    fitter.hold_network(weights.evaluator())
    return Positions.read(fitter, 0, fitter.size, network.rows)


@needs_torch
@pytest.mark.parametrize("grown", [0, 4])
def test_pytorch_values_a_position_as_the_core_does(grown):
    from dxp_engine.training.network import Network

    weights = with_random_network("english", 2)
    network = Network.restored(32, weights.network, grown)
    assert (network.stored() == weights.network) is (not grown)
    positions = some_positions(weights, network)
    assert positions.patterns.std() > 0.2
    assert (network.visit(positions) - positions.patterns).abs().max() < 0.1


@needs_torch
def test_the_gradients_are_the_slopes_of_the_loss():
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

    from dxp_engine.training.network import Network

    network = Network(32, 2, seed=1)
    positions = some_positions(with_random_network("english", 1), network)

    def loss():
        logits = (positions.patterns + network.visit(positions)) * positions.scale
        return float(loss_of(logits.double(), positions.target.double()))

    for tensor in vars(network).values():
        before = loss()
        size = float(torch.linalg.norm(tensor.grad))
        tensor += 0.002 * tensor.grad / size
        assert (loss() - before) / 0.002 == pytest.approx(size, rel=0.03)


@needs_torch
def test_a_round_adds_a_network_that_lowers_the_loss_and_plays(played, tmp_path):
    assert train(tmp_path, "--network", "1") == 0
    (done,) = rounds_of(tmp_path)
    assert done["loss_after"] < 0.95 * done["loss_before"]
    assert Weights.load(tmp_path / "round-001.weights", "english").kind == "network"


def test_a_network_without_pytorch_is_refused_before_any_game(tmp_path, capsys, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "torch" else find(n))
    assert train(tmp_path, "--network", "1") == 1
    assert "'network' extra" in capsys.readouterr().err
    assert not json.loads((tmp_path / "training.json").read_text()).get("begun_with")


def test_the_tables_teach_that_an_ending_is_drawn(tmp_path):
    """Shallow games often lose a king to two, which the tables know to be a draw in russian."""
    TableBuild("russian", 3, tmp_path).run()
    board, scores = Position("W:WKa1,Kc1:BKh6", "russian")._board, []
    for size in "03":
        flags = "--variant", "russian", "--bb-size", size, "--bb-dir", str(tmp_path)
        assert train(tmp_path / size, *flags, "--gate-games", "2") == 0
        weights = Weights.load(tmp_path / size / "round-001.weights", "russian")
        scores.append(replace(weights, score_per_logit=100).evaluator().evaluate(board))
    assert 0 <= scores[1] < 0.8 * scores[0]


def test_tables_that_were_asked_for_must_be_there(tmp_path, capsys):
    assert train(tmp_path, "--bb-size", "3") == 1
    assert "training needs the english tables of 3 pieces; run: " in capsys.readouterr().err
