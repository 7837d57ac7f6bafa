"""A score, and what it means to a player."""

import math
from typing import Self

from dxp_engine._core import DECIDED, FORCED, WIN

# A lead of one man is taken to be worth 83% of the points.
_LOGITS_PER_MAN = 1.6


class Score(float):
    """A lead in men. A forced win in n plies is 100 - n / 100."""

    __slots__ = ()

    @classmethod
    def win_in(cls, plies: int) -> Self:
        return cls((WIN - plies) / 100)

    def __neg__(self) -> Self:
        return type(self)(-float(self))

    @property
    def hundredths(self) -> int:
        """As the core and the book count it."""
        return round(self * 100)

    @property
    def decided(self) -> bool:
        """Whether a search or an endgame table has shown who wins. No evaluation goes so far."""
        return abs(self) * 100 >= DECIDED

    @property
    def forced_plies(self) -> int | None:
        """The plies to the end of a forced win or loss, or None for any other score."""
        size = abs(self.hundredths)
        return WIN - size if size >= FORCED else None

    @property
    def expected_result(self) -> float:
        """The share of the points, from 0 to 1."""
        if self.decided:
            return float(self > 0)
        return 1 / (1 + math.exp(-_LOGITS_PER_MAN * self))

    @property
    def text(self) -> str:
        """``+0.35``, or ``+#4`` for a forced win in four of the winner's moves."""
        plies = self.forced_plies
        if plies is None:
            return f"{round(self, 2) or 0.0:+.2f}"
        return f"{'+' if self > 0 else '-'}#{(plies + 1) // 2}"

    def before(self) -> Self:
        """Turn a position's score into that of the move which led to it."""
        plies = self.forced_plies
        if plies is None:
            return type(self)(-self.hundredths / 100)
        return self.win_in(plies + 1) if self < 0 else -self.win_in(plies + 1)
