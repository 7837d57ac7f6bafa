"""A table brought to life: its viewers, the engine's turns and the fall of a flag."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dxp_engine.engine import Limit
from dxp_engine.errors import DraughtsError
from dxp_engine.game import Position
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.fields import Json, choice, field
from dxp_engine.web.limits import MAX_VIEWERS, RefusedError
from dxp_engine.web.table import Table
from dxp_engine.web.views import move_view

_HINT = Limit(move_time=0.5)
_MAX_NAME = 40
_ACTIONS = ("move", "join", "undo", "draw", "decline", "resign", "hint")


def player_name(document: Json, key: str = "name") -> str:
    name = " ".join(field(document, key, str, "").split())
    if len(name) > _MAX_NAME:
        raise RefusedError(f"a name may have {_MAX_NAME} characters")
    return name.encode(errors="replace").decode()


class Room:
    """``opponents`` play the engine's moves, and ``advisers`` give hints."""

    def __init__(self, table: Table, opponents: EnginePool, advisers: EnginePool) -> None:
        self.table = table
        self.last_seen = time.monotonic()
        self._opponents = opponents
        self._advisers = advisers
        # A viewer is owed the newest state only, so a slow one costs no memory.
        self._viewers: dict[asyncio.Event, str] = {}
        self._thinking: tuple[Position, asyncio.Task[None]] | None = None
        self._flag: asyncio.TimerHandle | None = None
        self._changed()

    @property
    def attended(self) -> bool:
        return bool(self._viewers)

    @contextmanager
    def viewer(self, token: str) -> Iterator[asyncio.Event]:
        """Yield an event that is set whenever there is something new to see."""
        # Onlookers cannot crowd a player out: each seat has an allowance of its own.
        held = self.table.held_by(token)
        if (
            sum(self.table.held_by(other) == held for other in self._viewers.values())
            >= MAX_VIEWERS
        ):
            raise RefusedError(
                f"this game is already open on the limit of {MAX_VIEWERS} pages", 429
            )
        news = asyncio.Event()
        self._viewers[news] = token
        self._changed()
        try:
            yield news
        finally:
            del self._viewers[news]
            self.last_seen = time.monotonic()
            self._tell_viewers()

    def view(self, token: str) -> Json:
        present = {c.value for other in self._viewers.values() for c in self.table.held_by(other)}
        return self.table.view(token, time.monotonic()) | {"present": sorted(present)}

    async def act(self, token: str, message: Json) -> Json | None:
        """Do what a page asks, and return any answer that is for that page alone."""
        table, now = self.table, time.monotonic()
        try:
            match choice(message, "do", _ACTIONS):
                case "move":
                    table.move(token, field(message, "move", str), field(message, "ply", int), now)
                case "join":
                    table.join(token, player_name(message))
                case "undo":
                    table.undo(token, now)
                case "draw":
                    table.draw(token, now)
                case "decline":
                    table.decline(token)
                case "resign":
                    table.resign(token, now)
                case "hint":
                    return await self._hint(token)
        finally:
            self._changed()
        return None

    def close(self) -> None:
        if self._thinking:
            self._thinking[1].cancel()
        if self._flag:
            self._flag.cancel()

    async def _hint(self, token: str) -> Json:
        side, position = self.table.side_to_move(token), self.table.game.position
        async with self._advisers.borrow() as engine:
            best = await engine.best_move_async(position, _HINT)
        if self.table.by_link:
            self.table.notice = f"{side} took a hint."
        return {"hint": move_view(best.move), "fen": position.fen()}

    def _changed(self) -> None:
        table, now = self.table, time.monotonic()
        table.check_flag(now)
        if self._flag:
            self._flag.cancel()
        if (seconds := table.seconds_to_flag(now)) is not None:
            self._flag = asyncio.get_running_loop().call_later(seconds, self._changed)
        skill, position = table.engine_skill(), table.game.position
        if self._thinking and (skill is None or self._thinking[0] is not position):
            self._thinking[1].cancel()
            self._thinking = None
        if skill is not None and not self._thinking:
            self._thinking = position, asyncio.create_task(self._think(position, skill))
        self._tell_viewers()

    async def _think(self, position: Position, skill: int) -> None:
        try:
            async with self._opponents.borrow(skill=skill) as engine:
                limit = self.table.engine_limit(time.monotonic())
                best = await engine.best_move_async(position, limit)
        except DraughtsError as error:
            self._thinking = None  # The next change, such as a reload, tries again.
            self.table.notice = f"The engine cannot move: {error}"
            self._tell_viewers()
            return
        self._thinking = None
        self.table.engine_move(best.move, best.score, time.monotonic())
        self._changed()

    def _tell_viewers(self) -> None:
        for news in self._viewers:
            news.set()
