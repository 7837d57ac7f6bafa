"""Playing games on this machine, with engines that are kept running from one to the next."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from typing import Protocol

from dxp_engine.arena.event import Conditions
from dxp_engine.arena.openings import Opening
from dxp_engine.arena.record import Record
from dxp_engine.arena.referee import Referee, start_failure
from dxp_engine.arena.schedule import Fixture
from dxp_engine.errors import DraughtsError
from dxp_engine.game import get_variant
from dxp_engine.players.player import Player

Keeper = Callable[[Record], Awaitable[None]]


class Executor(Protocol):
    """Runs games, here or on a cluster. Whoever makes one must ``close`` it."""

    referees: list[Referee]  # Of the games in progress that can be watched.

    async def open(self) -> int:
        """Get ready, and return how many games to play at once."""

    async def play(self, fixture: Fixture, opening: Opening, keep: Keeper) -> None:
        """Play a game, and hand it to ``keep`` the moment that it ends."""

    async def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, conditions: Conditions, concurrency: int = 1) -> None:
        self.referees: list[Referee] = []
        self.proven: set[int] = set()  # The entrants that have begun a game on this machine.
        self._conditions = conditions
        self._concurrency = concurrency
        self._players: set[Player] = set()
        self._idle: list[tuple[int, Player]] = []  # The longest unused comes first.
        self._turns = {
            seat: asyncio.Lock()
            for seat, entrant in enumerate(conditions.entrants)
            if entrant.fixed_address
        }

    async def open(self) -> int:
        """Start each engine once, so that a mistake shows now and not in the night."""
        for seat, entrant in enumerate(self._conditions.entrants):
            player = self._hire(seat)
            try:
                await player.start()
            except DraughtsError as error:
                raise start_failure(entrant.name, player, error) from None
            await self._release([(seat, player)])
        return self._concurrency

    async def play(self, fixture: Fixture, opening: Opening, keep: Keeper) -> None:
        async with AsyncExitStack() as stack:
            for seat in sorted({fixture.first, fixture.second} & self._turns.keys()):
                await stack.enter_async_context(self._turns[seat])
            referee = Referee(self._conditions, fixture, opening)
            players = {color: self._hire(seat) for color, seat in referee.seats.items()}
            self.referees.append(referee)
            try:
                record = await referee.run(players, self.proven)
            finally:
                self.referees.remove(referee)
            await keep(record)
            for player in players.values():
                await player.end_game(referee.game)
            await self._release((referee.seats[color], players[color]) for color in players)

    async def close(self) -> None:
        players, self._players, self._idle = self._players, set(), []
        await asyncio.gather(*(player.close() for player in players))

    def _hire(self, seat: int) -> Player:
        for entry in reversed(self._idle):
            if entry[0] == seat:
                self._idle.remove(entry)
                return entry[1]
        player = self._conditions.entrants[seat].player(get_variant(self._conditions.variant))
        self._players.add(player)
        return player

    async def _release(self, players: Iterable[tuple[int, Player]]) -> None:
        """Keep few idle engines, for they take much memory, but never leave a fixed address."""
        self._idle += players
        spare = [entry for entry in self._idle if entry[0] not in self._turns]
        surplus = spare[: -2 * (self._concurrency + 1)]
        self._idle = [entry for entry in self._idle if entry not in surplus]
        for _, player in surplus:
            await player.close()
            self._players.discard(player)
