"""Quick paired games between two searchers of this build, to gate weights and tune the search."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Self

from dxp_engine import _core
from dxp_engine.arena.pairing.openings import Opening, uneven_openings
from dxp_engine.arena.pairing.schedule import Schedule
from dxp_engine.arena.playing.adjudication import Adjudication
from dxp_engine.arena.playing.conditions import Conditions
from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.arena.playing.entrant import Entrant
from dxp_engine.arena.playing.referee import Referee
from dxp_engine.arena.scoring.statistics import estimate
from dxp_engine.engine import EngineOptions, Limit
from dxp_engine.engine.budget import DEFAULT_ALLOCATION, Allocation, default_allocation, plan_budget
from dxp_engine.game import Game, get_variant
from dxp_engine.game.position import to_core
from dxp_engine.players.player import Choice, Player, Terms

_HASH_BYTES = 1 << 22
QUICK_ENDS = Adjudication(
    draw_score=0.1, draw_moves=4, win_score=4, win_moves=3, max_moves=150, settle_nodes=0
)


@dataclass(frozen=True, slots=True)
class Side:
    evaluator: _core.Evaluator
    limit: EngineLimit
    tuning: dict[str, int] = field(default_factory=dict)
    allocation: Allocation = DEFAULT_ALLOCATION
    node_rate: int = 0  # So many nodes count as a second, which makes timed games repeat.
    exchange_cost: int = 0

    @classmethod
    def of(
        cls,
        evaluator: _core.Evaluator,
        limit: EngineLimit,
        values: Mapping[str, int],
        node_rate: int = 0,
    ) -> Self:
        """Share out ``values`` between the search and the clock, by their names."""
        tuning = dict(values)
        timing = {name: tuning.pop(name) for name in Allocation._fields if name in tuning}
        allocation = default_allocation(get_variant(evaluator.variant))._replace(**timing)
        return cls(evaluator, limit, tuning, allocation, node_rate)


@dataclass(slots=True)
class Tally:
    """The first side's results. Both lists count by the points that it made."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, pair: tuple[int, int]) -> None:
        self.pairs[sum(pair)] += 1
        for points in pair:
            self.games[points] += 1

    def __str__(self) -> str:
        found, (lost, drawn, won) = estimate(self.pairs), self.games
        figures = found.elo, found.low, found.high
        elo, low, high = ("?" if figure is None else f"{figure:+.0f}" for figure in figures)
        return f"+{won} ={drawn} -{lost}, Elo {elo} ({low} to {high})"


class _SearcherPlayer(Player):
    """Searches on the referee's own thread: a hand-over would cost as much as a short search."""

    def __init__(self, side: Side, abandoned: Callable[[], bool]) -> None:
        self._abandoned = abandoned
        self._searcher = _core.Searcher(
            side.evaluator, _HASH_BYTES, tuning=side.tuning, node_rate=side.node_rate
        )
        self._allocation, self._cost = side.allocation, side.exchange_cost

    async def begin_game(self, terms: Terms) -> None:
        self._searcher.clear()

    async def play(self, game: Game, limit: Limit) -> Choice:
        if self._abandoned():
            raise CancelledError
        target, deadline = plan_budget(limit, lag_margin=0, allocation=self._allocation)
        board, depth, nodes = to_core(game.position), limit.depth or 0, limit.nodes or 0
        self._searcher.prepare(
            board, depth=depth, nodes=nodes, target=target, deadline=deadline,
            exchange_cost=self._cost,
        )  # fmt: skip
        line = self._searcher.run()[0]
        unsearched = line.depth <= 1 and len(game.position.legal_moves()) == 1
        score = None if unsearched else line.score / 100
        # A search ends just after its move time. Only a clock is to lose a game.
        return Choice(line.moves[0], score, seconds=limit.move_time or line.seconds)

    async def moved(self, game: Game, limit: Limit) -> None: ...

    async def end_game(self, game: Game) -> None: ...

    async def close(self) -> None: ...


def play_pairs(
    first: Side, second: Side, pairs: int, seed: int, threads: int = 1, fen: str | None = None
) -> Iterator[tuple[int, int]]:
    """Yield the first side's points, out of 2, in the two games from each opening.

    The openings grow from ``fen`` or the usual start, and the second side judges them. Unless
    real time is a limit, the seed decides all.
    """
    series, lock = uneven_openings(second.evaluator, seed, fen), Lock()
    openings: list[Opening] = []

    def play_number(number: int) -> tuple[int, int]:
        with lock:
            while len(openings) <= number:
                openings.append(next(series))
        return play_pair(first, second, openings[number])

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(play_number, range(pairs))
    finally:
        pool.shutdown(cancel_futures=True)


def play_pair(
    first: Side,
    second: Side,
    opening: Opening,
    ends: Adjudication = QUICK_ENDS,
    abandoned: Callable[[], bool] = lambda: False,
) -> tuple[int, int]:
    """Return the first side's points in two games, or raise CancelledError once ``abandoned``."""
    sides = first, second
    entrants = tuple(Entrant("self", "self", EngineOptions(), side.limit) for side in sides)
    conditions = Conditions("Duel", sides[0].evaluator.variant, entrants, ends, margin=0)
    players = [_SearcherPlayer(side, abandoned) for side in sides]

    async def points(index: int) -> int:
        referee = Referee(conditions, Schedule.match(2).fixture(index), opening)
        seated = {color: players[seat] for color, seat in referee.seats.items()}
        outcome = (await referee.play(seated, set())).outcome
        return 2 * (referee.seats[outcome.winner] == 0) if outcome and outcome.winner else 1

    return asyncio.run(points(0)), asyncio.run(points(1))
