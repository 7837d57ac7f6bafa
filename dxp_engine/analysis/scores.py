"""What a score means to a player."""

import math

from dxp_engine import _core

# A lead of one man is taken to be worth 83% of the points.
_LOGITS_PER_MAN = 1.6


def expected_result(score: float) -> float:
    """Return the share of the points, from 0 to 1, for the side whose score in men this is."""
    if forced_plies(score) is not None:
        return float(score > 0)
    return 1 / (1 + math.exp(-_LOGITS_PER_MAN * score))


def forced_plies(score: float) -> int | None:
    """Return the plies to the end of a forced win or loss, or None for any other score."""
    size = round(abs(score) * 100)
    return _core.WIN - size if size >= _core.FORCED else None


def score_text(score: float) -> str:
    """Return ``+0.35``, or ``+#4`` for a forced win in four of the winner's moves."""
    plies = forced_plies(score)
    if plies is None:
        return f"{round(score, 2) or 0.0:+.2f}"
    return f"{'+' if score > 0 else '-'}#{(plies + 1) // 2}"
