"""Quick paired games between two searchers of this build, to gate weights and tune the search."""

import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Lock, local

from dxp_engine import _core
from dxp_engine.engine.budget import DEFAULT_ALLOCATION, Allocation, plan_budget
from dxp_engine.engine.limit import Limit
from dxp_engine.game import Position

_LONGEST_GAME = 300
_DECIDED = 400
_TABLE_BYTES = 1 << 22


@dataclass(frozen=True, slots=True)
class Side:
    evaluator: _core.Evaluator
    limit: Limit  # Its clock is for the whole game.
    tuning: dict[str, int] = field(default_factory=dict)
    allocation: Allocation = DEFAULT_ALLOCATION

    def searcher(self) -> _core.Searcher:
        return _core.Searcher(self.evaluator, _TABLE_BYTES, tuning=self.tuning)


def draw_openings(judge: Side, seed: int) -> Iterator[_core.Board]:
    """Yield random starts that are uneven enough to give results, but not yet decided.

    None comes twice: under a node limit it would count the same pair of games again.
    """
    start = Position(variant=judge.evaluator.variant)._board
    searcher, rng = judge.searcher(), random.Random(seed)
    seen = set()
    while True:
        board = start
        for _ in range(rng.randint(6, 12)):
            if moves := board.moves():
                board = board.play(rng.choice(moves))
        if board.outcome() is None and board not in seen:
            searcher.prepare(board, nodes=2000, hurry=False)
            if abs(searcher.run()[0].score) <= 70:
                seen.add(board)
                yield board


def play_game(board: _core.Board, players: list[tuple[Side, _core.Searcher]]) -> int:
    """Return the points, out of 2, of the first player, who is to move."""
    sign = 1 if board.white_to_move else -1
    scores: list[int] = []
    limits = [side.limit for side, _ in players]
    while (outcome := board.outcome()) is None and len(scores) < _LONGEST_GAME:
        turn = len(scores) % 2
        (side, searcher), limit = players[turn], limits[turn]
        target, deadline = plan_budget(limit, lag_margin=0, allocation=side.allocation)
        searcher.prepare(
            board, depth=limit.depth or 0, nodes=limit.nodes or 0, target=target, deadline=deadline
        )
        line = searcher.run()[0]
        if limit.clock is not None:
            if line.seconds > limit.clock:
                return 2 if turn else 0
            limits[turn] = replace(limit, clock=limit.clock - line.seconds + limit.increment)
        board = board.play(line.moves[0])
        scores.append(-line.score if turn else line.score)
        low, high = min(scores[-6:]), max(scores[-6:])
        if low >= _DECIDED or high <= -_DECIDED:
            return 2 if low > 0 else 0
        if board.reversible_plies >= 8 and max(high, -low) <= 10:
            return 1
    return 1 + (sign * outcome[0] if outcome else 0)


def play_pairs(
    first: Side, second: Side, pairs: int, seed: int, threads: int = 1
) -> Iterator[tuple[int, int]]:
    """Yield the first side's points, out of 2, in the two games from each opening."""
    mine, lock = local(), Lock()
    series = draw_openings(second, seed)
    openings: list[_core.Board] = []

    def play_pair(number: int) -> tuple[int, int]:
        if not hasattr(mine, "players"):
            mine.players = [(side, side.searcher()) for side in (first, second)]
        players = mine.players
        points = []
        with lock:
            while len(openings) <= number:
                openings.append(next(series))
        for order in (players, players[::-1]):
            for _, searcher in players:
                searcher.clear()
            points.append(play_game(openings[number], order))
        return points[0], 2 - points[1]

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(play_pair, range(pairs))
    finally:
        pool.shutdown(cancel_futures=True)
