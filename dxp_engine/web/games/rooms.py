"""Which games are in memory. All others wait on the disk until somebody opens them."""

import asyncio
import time

from dxp_engine.web.engine_menu import EngineMenu
from dxp_engine.web.games.game_store import GameStore, SavedGame
from dxp_engine.web.games.hosted_game import HostedGame
from dxp_engine.web.games.room import Room
from dxp_engine.web.http.limits import RefusedError

_ABANDONED_SECONDS = 3600


class Rooms:
    def __init__(
        self, limit: int, store: GameStore, opponents: EngineMenu, advisers: EngineMenu
    ) -> None:
        self._limit, self._store = limit, store
        self._engines = opponents, advisers
        self._rooms: dict[str, Room] = {}
        self._lock = asyncio.Lock()  # No game may get two rooms.

    async def find(self, key: str) -> Room:
        """A saved game is opened even past the limit."""
        async with self._lock:
            if room := self._rooms.get(key):
                if room.erased:
                    raise RefusedError(room.erased, 404)
                # The disk has the last word on a finished game, which the host may have deleted.
                filed = room.live.outcome() and room.autosave.safe and not room.attended
                if not (filed or room.void):
                    return room
                await self._rooms.pop(key).close()
            if saved := await asyncio.to_thread(self._store.load, key):
                await self._make_space()
                return self._open(saved)
        raise RefusedError("there is no such game here: it may have been cancelled or deleted", 404)

    async def add(self, key: str, live: HostedGame) -> None:
        """Begin a game, unless the key has one already."""
        async with self._lock:
            saved = await asyncio.to_thread(self._store.load, key)
            if saved or key in self._rooms:
                return
            if not await self._make_space():
                raise RefusedError(
                    f"the server has reached its limit of games, {self._limit} (--max-games); "
                    "finish one first, or cancel an invitation",
                    429,
                )
            room = self._open(SavedGame(key, live))
        await room.autosave.caught_up()

    async def close(self) -> None:
        await asyncio.gather(*(room.close() for room in self._rooms.values()))

    def _open(self, game: SavedGame) -> Room:
        room = self._rooms[game.key] = Room(game, self._store, *self._engines)
        return room

    async def _make_space(self) -> bool:
        """At the limit, put away games that nobody has open: the idle, then the abandoned."""
        while len(self._rooms) >= self._limit:
            stale = time.monotonic() - _ABANDONED_SECONDS
            spare = [
                (not _is_idle(room), room.last_seen, key)
                for key, room in self._rooms.items()
                if room.void
                or (
                    (_is_idle(room) or room.last_seen < stale)
                    and not (room.attended or room.autosave.problem)
                )
            ]
            if not spare:
                return False
            await self._rooms.pop(min(spare)[2]).close()
        return True


def _is_idle(room: Room) -> bool:
    return room.void or room.asleep or bool(room.live.outcome())
