"""Feeding self-play games to a fit, a batch at a time, so that they need not fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from dxp_engine import _core
from dxp_engine.errors import DataFileError
from dxp_engine.game import VARIANTS
from dxp_engine.training.games import GAMES_FORMAT

_BYTES_A_PLY = 4


def _plies(path: Path) -> int:
    return path.stat().st_size // _BYTES_A_PLY


@dataclass(frozen=True, slots=True)
class Samples:
    fitter: _core.Fitter
    variant: str
    foresight: float
    batch_size: int
    rng: Random

    @staticmethod
    def capacity(files: Sequence[Path], variant: str, batch_size: int) -> int:
        images = 2 if VARIANTS[variant].orthogonal else 1  # A position, and its mirror image
        sizes = [images * _plies(path) for path in files]
        return min(sum(sizes), batch_size + max(sizes))

    def load(self, files: Sequence[Path]) -> None:
        self.fitter.empty(forget=True)
        for path in files:
            self._add(path)

    def batches(
        self, files: Sequence[Path], epochs: int, prepare: Callable[[], object]
    ) -> Iterator[tuple[float, float]]:
        """Put each batch in the fitter, and yield the shares of the work before and after it.

        ``prepare`` is called for samples that have just been read.
        """
        total, read, done = epochs * sum(map(_plies, files)), 0, 0
        for epoch in range(epochs):
            self.fitter.empty(forget=True)
            order = self.rng.sample(files, len(files))
            for path in order:
                self._add(path)
                read += _plies(path)
                if self.fitter.size < self.batch_size and path is not order[-1]:
                    continue
                prepare()
                if path is order[-1] and not done:  # One batch holds all, and can stay.
                    for again in range(epoch, epochs):
                        self.fitter.shuffle(self.rng.getrandbits(64))
                        yield again / epochs, (again + 1) / epochs
                    return
                self.fitter.shuffle(self.rng.getrandbits(64))
                yield done / total, read / total
                done = read
                self.fitter.empty(forget=False)

    def _add(self, path: Path) -> None:
        try:
            self.fitter.add_games(GAMES_FORMAT.read(path, self.variant), self.foresight)
        except ValueError as error:
            raise DataFileError(f"self-play file {path} is damaged: {error}") from error
