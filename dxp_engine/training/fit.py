"""Fitting weights to self-play games, a batch at a time, so that the data need not fit memory."""

import random
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dxp_engine import _core
from dxp_engine.engine.weights import Weights
from dxp_engine.errors import DataFileError
from dxp_engine.game import Position
from dxp_engine.training.games import GAMES_FORMAT

_BYTES_A_PLY = 4
_LARGE_FACTOR = 10_000


@dataclass(frozen=True, slots=True)
class FitSettings:
    epochs: int = 2
    rate: float | None = None  # Falls in a straight line to nothing; None suits it to the start.
    decay: float = 0.02
    foresight: float = 0.85  # The share of the next position's target in this one's.
    batch_plies: int = 6_000_000  # Shuffled together; 32 bytes each.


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
) -> Fit:
    rng = random.Random(seed)
    plies = {path: path.stat().st_size // _BYTES_A_PLY for path in (*files, *held_out)}
    capacity = min(sum(plies.values()), settings.batch_plies + max(plies.values()))
    fitter = _core.Fitter(start.features(), start.parameters, rate_scales(start), capacity)

    def add(path: Path) -> None:
        try:
            fitter.add_games(GAMES_FORMAT.read(path, start.variant), settings.foresight)
        except ValueError as error:
            raise DataFileError(f"self-play file {path} is damaged: {error}") from error

    def held_out_loss() -> float:
        fitter.empty(forget=True)
        for path in held_out:
            add(path)
        return fitter.loss()

    loss_before = held_out_loss()
    rate = settings.rate or _rate_for(start)
    total = settings.epochs * sum(plies[path] for path in files)
    read = trained = positions = 0
    for _ in range(settings.epochs):
        fitter.empty(forget=True)
        order = rng.sample(files, len(files))
        for path in order:
            add(path)
            read += plies[path]
            if fitter.size >= settings.batch_plies or path is order[-1]:
                rates = [rate * (1 - done / total) for done in (trained, read)]
                fitter.train(rates[0], rates[1], settings.decay, rng.getrandbits(64))
                positions += fitter.size
                trained = read
                fitter.empty(forget=False)
                progress(read / total)
    weights = calibrate(replace(start, parameters=_quantise(fitter, len(start.parameters))))
    return Fit(weights, positions // settings.epochs, loss_before, held_out_loss())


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


paces = rate_scales  # As tests/promises imports it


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
        board = Position(variant=weights.variant)._board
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
