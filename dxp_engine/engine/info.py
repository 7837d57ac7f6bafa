"""What a search has found."""

from dataclasses import dataclass
from typing import Self

from dxp_engine import _core
from dxp_engine.game import Move
from dxp_engine.game.score import Score


@dataclass(frozen=True, slots=True)
class Info:
    """One line of play and its score.

    ``score`` is in men, for the side to move. A forced win in n plies is 100 - n / 100.
    ``rank`` is 1 for the best line; others appear when ``multipv`` is above 1.
    ``scored`` is false if no search, book or table stands behind ``score``, as for a forced move
    under a clock. It is then only a guess, not to be shown, saved or judged by.
    """

    pv: tuple[Move, ...]
    score: Score
    depth: int
    nodes: int
    seconds: float
    rank: int = 1
    scored: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "score", Score(self.score))

    @classmethod
    def from_line(cls, line: _core.Line) -> Self:
        score = Score(line.score / 100)
        return cls(
            line.moves, score, line.depth, line.nodes, line.seconds, line.rank, line.depth > 0
        )

    @property
    def known_score(self) -> Score | None:
        """``score``, or None if it is only a guess."""
        return self.score if self.scored else None

    @property
    def move(self) -> Move:
        return self.pv[0]

    @property
    def ponder(self) -> Move | None:
        """The expected reply, if the search got that far."""
        return self.pv[1] if len(self.pv) > 1 else None

    def __str__(self) -> str:
        score = self.score.text if self.scored else "none"
        return f"depth {self.depth} score {score} {' '.join(map(str, self.pv))}"
