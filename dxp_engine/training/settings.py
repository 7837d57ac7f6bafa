"""The settings of ``dxp-engine train``."""

from dataclasses import dataclass
from pathlib import Path

from dxp_engine.jobs.cores import core_count
from dxp_engine.settings import setting, shared
from dxp_engine.settings.common import BB_DIR, SCHEDULER, SEED, VARIANT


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
    network: int = setting(0, "add a network of N blocks, or grow a smaller one to that", 0, 4)
    network_epochs: int = setting(6, "passes of the network's fit", 1, 1000)
    foresight: float = setting(
        0.85, "share of the next position's target in a position's own", 0, 1
    )
    refit: bool = setting(False, "fit from the folder's first weights, not from its latest")
    bb_size: int | None = setting(
        None, "learn endings from the tables of N pieces (default: the small ones)", 0, 8
    )
    bb_dir: Path | None = shared(BB_DIR)
    gate_games: int = setting(1000, "games of the new weights against the best so far", 2, 10**6)
    threads: int = setting(core_count(), "threads for self-play and the gating match", 1, 1024)
    seed: int = shared(SEED, help="the same seed and flags give the same weights")
