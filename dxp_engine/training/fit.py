"""Fitting weights to self-play games: the network first, if there is one, and then the patterns."""

import random
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dxp_engine import _core
from dxp_engine.engine.weights import Weights
from dxp_engine.game import Position
from dxp_engine.game.position import to_core
from dxp_engine.training.samples import Samples
from dxp_engine.training.settings import TrainSettings

_LARGE_FACTOR = 10_000


@dataclass(frozen=True, slots=True)
class FitSettings:
    epochs: int = TrainSettings().epochs
    rate: float | None = None  # Falls in a straight line to nothing; None suits it to the start.
    decay: float = 0.02
    foresight: float = TrainSettings().foresight
    draw_trust: float = 0.9
    batch_plies: int = 12_000_000  # Shuffled together; 32 bytes each.
    network_blocks: int = 0  # A network is added or grown to have so many.
    network_epochs: int = TrainSettings().network_epochs


@dataclass(frozen=True, slots=True)
class Fit:
    weights: Weights
    positions: int
    loss_before: float  # Mean squared error of the expected result, on the held-out games.
    loss_after: float


def fit(
    start: Weights,
    files: Sequence[Path],
    held_out: Sequence[Path],
    settings: FitSettings,
    seed: int,
    progress: Callable[[float], None] = lambda _: None,
    tables: _core.Tables | None = None,
) -> Fit:
    rng = random.Random(seed)
    capacity = Samples.capacity([*files, *held_out], start.variant, settings.batch_plies)
    fitter = _core.Fitter(start.features(), start.parameters, rate_scales(start), capacity)
    if tables:
        fitter.consult(tables, settings.draw_trust)
    samples = Samples(fitter, start.variant, settings.foresight, settings.batch_plies, rng)

    def held_out_loss(weights: Weights) -> float:
        samples.load(held_out)
        fitter.hold_network(weights.evaluator())
        return fitter.loss()

    loss_before = held_out_loss(start)
    weights, done = start, 0.0
    if start.network or settings.network_blocks:
        from dxp_engine.training.network import fit_network

        done = 0.8
        batches = samples.batches(files, settings.network_epochs, fitter.hold_patterns)
        network = fit_network(
            start, settings.network_blocks, fitter, batches, seed, lambda s: progress(done * s)
        )
        weights = replace(start, network=network)

    rate, evaluator, positions = settings.rate or _rate_for(start), weights.evaluator(), 0
    for begun, ended in samples.batches(
        files, settings.epochs, lambda: fitter.hold_network(evaluator)
    ):
        fitter.train(rate * (1 - begun), rate * (1 - ended), settings.decay)
        positions += fitter.size
        progress(done + (1 - done) * ended)
    weights = replace(weights, parameters=_quantise(fitter, len(start.parameters)))
    weights = calibrate(weights)
    return Fit(weights, positions // settings.epochs, loss_before, held_out_loss(weights))


def _rate_for(start: Weights) -> float:
    """Large steps learn quickly from nothing, but shake loose what is already learned."""
    learned = int(np.count_nonzero(np.frombuffer(start.parameters, np.int16)))
    return max(0.12 / (1 + learned / 100_000), 0.025)


def rate_scales(weights: Weights) -> "array[float]":
    """Scale each parameter's rate: material has far to go, and a large pattern has little data."""
    terms = _core.TERM_LAYOUT
    rates = array("f", [3.0]) * terms["scales"] + array("f", [2.0]) * (
        terms["count"] - terms["scales"]
    )
    for region in weights.regions:
        for factor in region.factors:
            scale = 0.5 if factor.size > _LARGE_FACTOR else 1.0
            rates += array("f", [scale]) * factor.parameter_count
    return rates


def _quantise(fitter: _core.Fitter, count: int) -> "array[int]":
    logits = array("f", [0]) * count
    fitter.export(logits)
    units = np.rint(np.frombuffer(logits, np.float32) * _core.WEIGHT_UNITS)
    return array("h", np.clip(units, -16000, 16000).astype(np.int16).tobytes())


def calibrate(weights: Weights) -> Weights:
    """Set the score's scale so that losing a man in the middle game costs about 100."""
    unit = 100
    evaluator = replace(weights, score_per_logit=unit).evaluator()
    searcher = _core.Searcher(evaluator, 1 << 16)
    costs: list[int] = []
    for seed in range(30):
        board = to_core(Position(variant=weights.variant))
        full = len(board.white)
        while board.outcome() is None and not board.kings and len(board.white) > full // 2:
            searcher.prepare(board, skill=12, depth=3, seed=seed)
            board = board.play(searcher.run()[0].moves[0])
            if board.white_to_move and not board.kings and len(board.white) == len(board.black):
                score = evaluator.evaluate(board)
                for man in board.white:
                    rest = set(board.white) - {man}
                    poorer = _core.Board(weights.variant, True, rest, board.black, ())
                    costs.append(abs(score - evaluator.evaluate(poorer)))
    cost = float(np.median(costs)) if costs else unit
    # The bounds matter where a man has no steady worth, as in losing.
    return replace(weights, score_per_logit=round(min(max(unit * 100 / max(cost, 1), 20), 150)))
