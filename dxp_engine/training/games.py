"""Self-play games on disk: many small files, each written whole or not at all."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.weights import Weights
from dxp_engine.storage import BinaryFormat

GAMES_FORMAT = BinaryFormat("self-play", b"DXPEGAME", 1)


@dataclass(frozen=True, slots=True)
class Shard:
    """One file of games. Its content follows from these fields and the weights alone."""

    path: Path
    games: int
    nodes: int
    seed: int


# Plays the shards with the weights, and yields each one's record as it is finished.
SelfPlay = Callable[[Weights, Sequence[Shard]], Iterator[tuple[Shard, bytes]]]


def on_threads(threads: int) -> SelfPlay:
    def play(weights: Weights, shards: Sequence[Shard]) -> Iterator[tuple[Shard, bytes]]:
        evaluator = weights.evaluator()
        pool = ThreadPoolExecutor(threads)
        try:
            jobs = {
                pool.submit(
                    _core.play_games, evaluator, shard.games, shard.nodes, shard.seed
                ): shard
                for shard in shards
            }
            for job in as_completed(jobs):
                yield jobs.pop(job), job.result()
        finally:
            pool.shutdown(cancel_futures=True)

    return play
