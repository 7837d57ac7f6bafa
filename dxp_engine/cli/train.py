"""``dxp-engine train``: learn evaluation weights from self-play."""

import argparse
import importlib.util
from dataclasses import dataclass, replace
from pathlib import Path

from dxp_engine.cli.progress import Progress
from dxp_engine.engine.pool import core_count
from dxp_engine.engine.weights import Weights, shipped_weights
from dxp_engine.errors import ConfigError
from dxp_engine.game import VARIANTS, Variant, get_variant
from dxp_engine.settings import options_of, setting, shared
from dxp_engine.settings.common import SCHEDULER, SEED, VARIANT
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine train --variant english --out runs/english --rounds 4
dxp-engine hub --variant english --weights runs/english/best.weights
"""


@dataclass(frozen=True, slots=True)
class TrainSettings:
    variant: str = shared(VARIANT)
    start: str | None = setting(
        None,
        "begin a new folder from this file, or from that variant's built-in weights "
        "(default: a hand-set evaluation)",
        metavar="FILE|VARIANT",
    )
    scheduler: str | None = shared(SCHEDULER)
    rounds: int = setting(8, "stop when the folder holds so many rounds", 1, 999)
    games: int = setting(50_000, "self-play games a round", 2, 20_000_000)
    nodes: int = setting(3000, "most nodes a move", 10, 10**9)
    window: int = setting(4, "fit to the games of so many of the latest rounds", 1, 999)
    epochs: int = setting(2, "passes over those games", 1, 100)
    gate_games: int = setting(1000, "games of the new weights against the best so far", 2, 10**6)
    threads: int = setting(core_count(), "threads for self-play and the gating match", 1, 1024)
    seed: int = shared(SEED, help="the same seed and flags give the same weights")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the same folder again resumes"
    )
    add_options(parser, options_of(TrainSettings))


def run(args: argparse.Namespace) -> int:
    if importlib.util.find_spec("numpy") is None:
        raise ConfigError("training needs NumPy: install dxp-engine with its 'train' extra")
    from dxp_engine.training.fit import FitSettings
    from dxp_engine.training.games import on_cluster, on_threads
    from dxp_engine.training.loop import STATE_FILE, Plan, Training

    chosen = TrainSettings(**read_flags(args, options_of(TrainSettings)))
    variant = get_variant(chosen.variant)
    start = None if (args.out / STATE_FILE).exists() else _first_weights(chosen.start, variant)
    training = Training(args.out, variant.name, start)
    plan = Plan(
        chosen.games, chosen.nodes, chosen.window, chosen.gate_games, chosen.seed, chosen.threads,
        FitSettings(epochs=chosen.epochs),
    )  # fmt: skip
    self_play = on_cluster(chosen.scheduler) if chosen.scheduler else on_threads(plan.threads)
    while len(training.rounds) < chosen.rounds:
        title = f"round {len(training.rounds) + 1}"
        with Progress(title, 1, done=training.saved_share(plan), interval=60) as progress:
            done = training.run_round(plan, self_play, progress.update)
        print(
            f"round {done.number}: {done.games} games, {done.positions} positions fitted, "
            f"held-out loss {done.loss_before:.5f} -> {done.loss_after:.5f}, "
            f"gate +{done.wins} ={done.draws} -{done.losses}, "
            f"{'accepted' if done.accepted else 'rejected'}",
            flush=True,
        )
    print(f"best weights: {training.best_path}")
    return 0


def _first_weights(start: str | None, variant: Variant) -> Weights | None:
    if start is None:
        return None
    if start not in VARIANTS:
        return Weights.load(Path(start), variant.name)
    lender = VARIANTS[start]
    if (lender.square_count, lender.coordinates(1)) != (
        variant.square_count,
        variant.coordinates(1),
    ):
        raise ConfigError(f"{start} is not played on the same squares as {variant.name}")
    return replace(Weights.load(shipped_weights(start), start), variant=variant.name)
