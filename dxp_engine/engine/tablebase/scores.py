"""What the tables say of a game as it stands, as a score."""

from dataclasses import replace
from functools import cached_property

from dxp_engine import _core
from dxp_engine.engine.info import Bound, Info
from dxp_engine.game import Move, Position, Reason
from dxp_engine.game.position import to_core
from dxp_engine.game.score import TABLE_DRAW, Score

# The positions that may be tried to confirm a win. Few wins need any, and fewer need many.
EFFORT = 200_000


def standing_score(standing: _core.TableStanding) -> Score:
    """Return the score for the side to move."""
    if standing.verdict == 0 or standing.spoilt:
        return TABLE_DRAW
    win = Score.unconfirmed_win() if standing.unconfirmed else Score.table_win(standing.distance)
    return win if standing.verdict > 0 else -win


def move_score(tables: _core.Tables, position: Position, move: Move, effort: int) -> Score | None:
    """Return the score for the side that makes the move, if the tables hold what follows."""
    after = position.play(move)
    standing = tables.standing(to_core(after), effort)
    if standing is None:
        return None
    if is_drawn(after) or (standing.verdict < 0 and _can_repeat(after)):
        return TABLE_DRAW
    return standing_score(standing).before()


def is_drawn(position: Position) -> bool:
    ended = position.outcome()  # Which knows of repetitions
    return bool(ended and not ended.winner)


def _can_repeat(position: Position) -> bool:
    ends = (position.play(move).outcome() for move in position.legal_moves())
    return any(ended and ended.reason == Reason.REPETITION for ended in ends)


class RootScores:
    """Holds the scores of one search to the tables and the counts, if the tables have its root."""

    def __init__(self, tables: _core.Tables, position: Position, effort: int) -> None:
        self._tables, self._position, self._effort = tables, position, effort
        self._root = tables.standing(to_core(position))
        self._known: dict[Move, Score | None] = {}

    @property
    def in_tables(self) -> bool:
        return self._root is not None

    def correct(self, info: Info) -> Info:
        # A game that goes on past a draw by rule is searched with new counts.
        if self._root is None or self._position.outcome():
            return info
        if info.move not in self._known:
            self._known[info.move] = move_score(
                self._tables, self._position, info.move, self._effort
            )
        known, score = self._known[info.move], info.score
        if not score.proven and (known is None or known.unconfirmed):
            return info
        if known is None or (score.proven and score * known > 0):
            self._known[info.move] = score
            return info
        if info.rank == 1 and self._another_may_do_better(info.move, known):
            return info
        return replace(info, score=known, bound=Bound.EXACT)

    def _another_may_do_better(self, move: Move, known: Score) -> bool:
        """The best line's score is taken for the game's, but a search may choose wrongly.

        Among the moves that keep a table's verdict, it cannot tell which of them the counts favour.
        """
        root, after = self._root, self._tables.standing(to_core(self._position.play(move)))
        if not (root and after and root.unconfirmed and after.verdict == -root.verdict):
            return False
        if root.verdict > 0:
            return not known and not (self._tried and self._tried.spoilt)
        return known < 0 and bool(self._tried and (self._tried.spoilt or self._tried.unconfirmed))

    @cached_property
    def _tried(self) -> _core.TableStanding | None:
        return self._tables.standing(to_core(self._position), self._effort)
