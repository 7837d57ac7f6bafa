"""Running the rounds that the settings ask for, and printing each."""

from pathlib import Path

from dxp_engine.engine.weights import Weights
from dxp_engine.game import get_variant
from dxp_engine.game.variant import own_start
from dxp_engine.jobs.progress import Progress
from dxp_engine.training.fit import FitSettings
from dxp_engine.training.games import on_cluster, on_threads
from dxp_engine.training.inputs import first_weights, require_extra, training_tables
from dxp_engine.training.loop import STATE_FILE, RoundPlan, Training
from dxp_engine.training.settings import TrainSettings


def train(folder: Path, chosen: TrainSettings) -> None:
    variant = get_variant(chosen.variant)
    start = None if (folder / STATE_FILE).exists() else first_weights(chosen.start, variant)
    training = Training(folder, variant.name, start)
    if chosen.network or Weights.load(training.best_path, variant.name).network:
        require_extra("network")
    fitting = FitSettings(
        chosen.epochs,
        foresight=chosen.foresight,
        network_blocks=chosen.network,
        network_epochs=chosen.network_epochs,
    )
    plan = RoundPlan(
        chosen.games, chosen.nodes, chosen.window, chosen.gate_games, chosen.seed, chosen.threads,
        fitting, chosen.refit, training_tables(variant.name, chosen.bb_size, chosen.bb_dir),
        own_start(chosen.variant),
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
