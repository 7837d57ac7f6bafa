"""Quick paired games between two searchers of this build, to gate weights and tune the search."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

from dxp_engine import _core
from dxp_engine.arena.adjudication import Adjudication
from dxp_engine.arena.engine_limit import EngineLimit
from dxp_engine.arena.entrant import Entrant
from dxp_engine.arena.event import Conditions
from dxp_engine.arena.openings import Opening, uneven_openings
from dxp_engine.arena.referee import Referee
from dxp_engine.arena.schedule import Schedule
from dxp_engine.engine import EngineOptions, Limit
from dxp_engine.engine.budget import DEFAULT_ALLOCATION, Allocation, plan_budget
from dxp_engine.game import Game
from dxp_engine.players.player import Choice, Player, Terms

_HASH_BYTES = 1 << 22
_ADJUDICATION = Adjudication(
    draw_score=0.1, draw_moves=4, win_score=4, win_moves=3, max_moves=150, settle_nodes=0
)


@dataclass(frozen=True, slots=True)
class Side:
    evaluator: _core.Evaluator
    limit: EngineLimit
    tuning: dict[str, int] = field(default_factory=dict)
    allocation: Allocation = DEFAULT_ALLOCATION
    node_rate: int = 0  # So many nodes count as a second, which makes timed games repeat.


class _SearcherPlayer(Player):
    """Searches on the referee's own thread: a hand-over would cost as much as a short search."""

    def __init__(self, side: Side) -> None:
        self._searcher = _core.Searcher(
            side.evaluator, _HASH_BYTES, tuning=side.tuning, node_rate=side.node_rate
        )
        self._allocation = side.allocation

    async def begin_game(self, terms: Terms) -> None:
        self._searcher.clear()

    async def play(self, game: Game, limit: Limit) -> Choice:
        target, deadline = plan_budget(limit, lag_margin=0, allocation=self._allocation)
        board, depth, nodes = game.position._board, limit.depth or 0, limit.nodes or 0
        self._searcher.prepare(board, depth=depth, nodes=nodes, target=target, deadline=deadline)
        line = self._searcher.run()[0]
        # A search ends just after its move time. Only a clock is to lose a game.
        return Choice(line.moves[0], line.score / 100, seconds=limit.move_time or line.seconds)

    async def moved(self, game: Game, limit: Limit) -> None: ...

    async def end_game(self, game: Game) -> None: ...

    async def close(self) -> None: ...


def play_pairs(
    first: Side, second: Side, pairs: int, seed: int, threads: int = 1
) -> Iterator[tuple[int, int]]:
    """Yield the first side's points, out of 2, in the two games from each opening.

    The second side judges the openings. Unless real time is a limit, the seed decides all.
    """
    series, lock = uneven_openings(second.evaluator, seed), Lock()
    openings: list[Opening] = []

    def play_pair(number: int) -> tuple[int, int]:
        with lock:
            while len(openings) <= number:
                openings.append(next(series))
        return asyncio.run(_play_pair((first, second), openings[number]))

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(play_pair, range(pairs))
    finally:
        pool.shutdown(cancel_futures=True)


async def _play_pair(sides: tuple[Side, Side], opening: Opening) -> tuple[int, int]:
    entrants = tuple(Entrant("self", "self", EngineOptions(), side.limit) for side in sides)
    conditions = Conditions("Duel", sides[0].evaluator.variant, entrants, _ADJUDICATION, margin=0)
    players = [_SearcherPlayer(side) for side in sides]

    async def points(index: int) -> int:
        referee = Referee(conditions, Schedule.match(2).fixture(index), opening)
        seated = {color: players[seat] for color, seat in referee.seats.items()}
        outcome = (await referee.play(seated, set())).outcome
        return 2 * (referee.seats[outcome.winner] == 0) if outcome and outcome.winner else 1

    return await points(0), await points(1)
