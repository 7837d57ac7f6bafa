"""The status line. It has no set form, so a score is read only from an engine that we know."""

import re
from collections.abc import Sequence

from dxp_engine.protocols.search_line import SearchLine

OWN_NAME = "dxp-engine"

_DEPTH = re.compile(r"\bdepth:? (\d{1,3})\b", re.IGNORECASE)
# By the first word of the name: a finished depth's score for the mover, and its units in a man.
# GuiNN's is for Black and in no fixed unit.
_SCORES = {
    "Cake": (re.compile(r"\bvalue=(-?\d{1,6})\b"), 100),
    "KestoG": (re.compile(r"\[eval (-?\d{1,6})\]"), 100),
    OWN_NAME: (re.compile(r"\bscore ([-+]\d{1,3}\.\d\d)\b"), 1),
}
_OWN_VERDICT = re.compile(r"\bscore (?:table )?(?:(?P<won>\+#|win)|-#|loss)")
# Cake and KestoG give a move that they take to be forced a depth of 0 or 1, and any score.
_SEARCHED_DEPTH = 3
# Each engine has its own numbers for a won game, which would read as distances to our win.
_MAX_MEN = 20


def describe(lines: Sequence[SearchLine]) -> str:
    """Return the status line for a search of ours, from its lines in the order that they came."""
    if (best := next((line for line in reversed(lines) if line.rank == 1), None)) is None:
        return "thinking"
    if (score := best.known_score) is None:
        return f"plays {best.pv[0]}"
    head = f"depth {best.depth} score {score.text} time {best.seconds:.2f}s nodes {best.nodes}"
    if all(line.rank == 1 for line in lines):
        return f"{head} pv {' '.join(map(str, best.pv))}"
    # By move, since one that has just lost its rank has no other until the depth is finished.
    scores = {line.pv[0]: line.known_score for line in lines if line.known_score is not None}
    moves = sorted(scores, key=lambda move: (move != best.pv[0], -scores[move]))
    return f"{head} moves {', '.join(f'{move} {scores[move].short}' for move in moves)}"


def read_depth(status: str) -> int | None:
    found = _DEPTH.search(status)
    return int(found[1]) if found else None


def gives_scores(name: str) -> bool:
    return _family(name) in _SCORES


def read_score(name: str, status: str) -> float | None:
    """Return the score in men for the mover, if this engine's line is known to hold one."""
    if _family(name) == OWN_NAME and (verdict := _OWN_VERDICT.search(status)):
        return _MAX_MEN if verdict["won"] else -_MAX_MEN
    pattern, units = _SCORES.get(_family(name), (None, 1))
    found = pattern.search(status) if pattern else None
    if not found or (read_depth(status) or 0) < _SEARCHED_DEPTH:
        return None
    return max(-_MAX_MEN, min(float(found[1]) / units, _MAX_MEN))


def _family(name: str) -> str:
    return name.partition(" ")[0]
