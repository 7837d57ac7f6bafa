"""Fit the chances of a win, a draw and a loss to the engine's own games.

    python tools/chances.py --games runs/chances
    python tools/chances.py --games runs/chances english russian --seconds 300

It needs the extra `train`. It plays each variant for --seconds of processor time, adds those games
to the ones in the folder, and writes the variant's entry in dxp_engine/data/chances.json. Take a
new folder after a change of weights. With --seconds 0 it only fits.

It also prints the calibration. The games are split in five, and each part is predicted by a fit to
the other four. For each tenth of the predictions, a row shows what happened less what was
predicted, in points, and the row below it the standard error of that figure.
"""

import argparse
import functools
import json
import math
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# On a busy machine its threads wait for each other, and a fit takes thirty times as long.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from chance_games import Played, play_games
from numpy.typing import NDArray

from dxp_engine.files.atomic import write_atomically
from dxp_engine.game import VARIANTS
from dxp_engine.game.chances import MODELS, material_terms, score_terms
from dxp_engine.game.variant import filed_under

Array = NDArray[np.float64]
_ARMIES = 10  # So many get terms of their own: those most often met with a lead in this range.
_UNEVEN = range(30, 161)
_TERMS = len(material_terms((1, 0, 1, 0), ())) + _ARMIES
_FOLDS = 5
_STEPS = 16
_POSITIONS_A_GAME = 12
# The positions of a game share one result, so the weights are held near 0 as if there were fewer.
_RIDGE, _RIDGE_OF_CONSTANTS = 2.0, 0.05


class Samples(NamedTuple):
    """One row a position. The first axis of the others is for White's win, then Black's."""

    games: NDArray[np.int64]
    scores: Array
    terms: Array
    wins: Array

    def of(self, rows: NDArray[np.bool_]) -> "Samples":
        return Samples(self.games[rows], *(column[:, rows] for column in self[1:]))


def common_armies(games: list[Played]) -> list[list[int]]:
    """Return the men and kings of the side that leads, then those of the other."""
    met = Counter(
        at[1:] if at[0] > 0 else at[3:] + at[1:3]
        for game in games
        for at in map(tuple, _spread(game))
        if abs(at[0]) in _UNEVEN
    )
    found = [list(army) for army, _ in met.most_common(_ARMIES)]
    return found + [[0, 0, 0, 0]] * (_ARMIES - len(found))


def samples_of(games: list[Played], armies: list[list[int]]) -> Samples:
    rows = [(n, game.points, *at) for n, game in enumerate(games) for at in _spread(game)]
    table = np.array(rows)
    sides = table[:, 2:].tolist(), (table[:, [2, 5, 6, 3, 4]] * [-1, 1, 1, 1, 1]).tolist()
    described = functools.cache(lambda *material: material_terms(material, armies))
    terms = np.array([[described(*at[1:]) for at in side] for side in sides])
    scores = np.array([[score_terms(at[0] / 100, at[1:]) for at in side] for side in sides])
    wins = np.array([table[:, 1] == 2, table[:, 1] == 0], dtype=float)
    return Samples(table[:, 0], scores, terms, wins)


def _spread(game: Played) -> list[tuple[int, ...]]:
    """Take positions at even steps, so that a few long endings do not outweigh the other games."""
    step = math.ceil(len(game.positions) / _POSITIONS_A_GAME)
    return [*game.positions[step // 2 :: step]]


def parts_of(weights: Array) -> dict[str, Array]:
    return dict(
        zip(("slope", "offset", "curve"), np.split(weights, [_TERMS, 2 * _TERMS]), strict=True)
    )


def predict(weights: Array, samples: Samples) -> tuple[Array, Array]:
    """Return each side's chance to win, and what each part of the score adds to its log odds."""
    slope, offset, curve = parts_of(weights).values()
    leads = np.exp(samples.terms @ slope)[..., None] * samples.scores * np.exp(curve)
    odds = np.exp(np.minimum(leads.sum(axis=2) + samples.terms @ offset, 30))
    return odds / (1 + odds.sum(axis=0)), leads


def fit(samples: Samples, weights: Array, steps: int) -> Array:
    """Maximise the likelihood by Fisher scoring."""
    ridge = np.full(len(weights), _RIDGE)
    ridge[[0, _TERMS]] = _RIDGE_OF_CONSTANTS
    for _ in range(steps):
        chances, leads = predict(weights, samples)
        lead = leads.sum(axis=2, keepdims=True)
        change = np.concatenate([samples.terms * lead, samples.terms, leads], axis=2)
        weighted = change * chances[..., None]
        mean = weighted.sum(axis=0)
        information = weighted[0].T @ change[0] + weighted[1].T @ change[1] - mean.T @ mean
        gradient = np.einsum("sn,snk->k", samples.wins - chances, change) - ridge * weights
        step = np.linalg.solve(information + np.diag(ridge), gradient)
        weights = weights + step / max(1, np.abs(step).max())
    return weights


def misses(games: NDArray[np.int64], predicted: Array, happened: Array) -> Array:
    """Return the miss of each tenth in points, and its standard error over games."""
    tenths, result = np.minimum(predicted * 10, 9).astype(int), np.full((2, 10), np.nan)
    for tenth in np.unique(tenths):
        rows = tenths == tenth
        errors = (happened - predicted)[rows]
        spread = np.bincount(games[rows], errors - errors.mean())
        result[:, tenth] = errors.mean(), np.linalg.norm(spread) / len(errors)
    result *= 100
    return result


def print_calibration(samples: Samples, weights: Array) -> None:
    wins = np.zeros_like(samples.wins)
    for fold in range(_FOLDS):
        held = samples.games % _FOLDS == fold
        wins[:, held] = predict(fit(samples.of(~held), weights, 4), samples.of(held))[0]
    games = np.tile(samples.games, 2)  # Each position counts from both sides.
    expected = ((1 + either - either[::-1]).ravel() / 2 for either in (wins, samples.wins))
    rows = {
        "expected": misses(games, *expected),
        "win": misses(games, wins.ravel(), samples.wins.ravel()),
        "draw": misses(samples.games, 1 - wins.sum(axis=0), 1 - samples.wins.sum(axis=0)),
    }
    print(f"  {'from':8}", *(f"{10 * tenth:4}%" for tenth in range(10)), " worst")
    for name, pair in rows.items():
        for label, row in zip((name, "  error"), pair, strict=True):
            cells = (f"{miss:5.1f}".replace("nan", "  -") for miss in row)
            print(f"  {label:8}", *cells, f"{np.nanmax(np.abs(row)):6.1f}", flush=True)


def gathered(folder: Path, variant: str, nodes: int, seconds: float) -> list[Played]:
    """Return the folder's games, after playing more."""
    with (folder / f"{variant}-{nodes}.jsonl").open("a+") as file:
        file.seek(0)
        games = [Played(*json.loads(line)) for line in file]
        for game in play_games(VARIANTS[variant], nodes, seconds, len(games)) if seconds else ():
            print(json.dumps(game), file=file, flush=True)
            games.append(game)
    return games


def store(variant: str, model: dict[str, object]) -> None:
    models = json.loads(MODELS.read_bytes())["variants"] | {variant: model}
    lines = (f'"{name}": {json.dumps(models[name])}' for name in VARIANTS if name in models)
    text = '{"version": 1, "variants": {\n' + ",\n".join(lines) + "\n}}\n"
    write_atomically(MODELS, text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "variants", nargs="*", default=sorted(set(map(filed_under, VARIANTS))), metavar="VARIANT"
    )
    parser.add_argument("--games", type=Path, required=True, metavar="DIR", help="keeps the games")
    parser.add_argument("--seconds", type=float, default=45, help="of play, for each variant")
    parser.add_argument("--nodes", type=int, default=2000, help="for each move")
    args = parser.parse_args()
    if unknown := set(args.variants) - set(VARIANTS):
        parser.error(f"unknown variant {min(unknown)}")
    args.games.mkdir(parents=True, exist_ok=True)
    for variant in args.variants:
        if len(games := gathered(args.games, variant, args.nodes, args.seconds)) < 10 * _FOLDS:
            parser.error(f"{len(games)} games of {variant} are too few; give more --seconds")
        armies = common_armies(games)
        samples = samples_of(games, armies)
        weights = fit(samples, np.zeros(2 * _TERMS + samples.scores.shape[2]), _STEPS)
        model = {name: part.round(3).tolist() for name, part in parts_of(weights).items()}
        store(variant, {"games": len(games), "nodes": args.nodes, "armies": armies} | model)
        print(f"{variant}: {len(games)} games")
        print_calibration(samples, weights)


if __name__ == "__main__":
    main()
