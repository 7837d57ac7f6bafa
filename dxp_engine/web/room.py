"""A game brought to life: its viewers, the engine's turns and the fall of a flag."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dxp_engine.engine import Limit
from dxp_engine.errors import DraughtsError
from dxp_engine.game import Position
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.fields import Json, choice, field
from dxp_engine.web.hosted_game import HostedGame
from dxp_engine.web.limits import MAX_VIEWERS, RefusedError
from dxp_engine.web.views import diagram_view, game_view, move_view

_HINT = Limit(move_time=0.5)
_UNTIMED_MOVE = Limit(move_time=1.0)
_LONGEST_THOUGHT_SECONDS = 5.0
_MOVES_AHEAD = 30
_MAX_NAME = 40
_ACTIONS = ("move", "join", "undo", "draw", "decline", "resign", "hint")


def player_name(document: Json, key: str = "name") -> str:
    name = " ".join(field(document, key, str, "").split())
    if len(name) > _MAX_NAME:
        raise RefusedError(f"a name may have {_MAX_NAME} characters")
    return name.encode(errors="replace").decode()


class Room:
    """``opponents`` play the engine's moves, and ``advisers`` give hints."""

    def __init__(self, live: HostedGame, opponents: EnginePool, advisers: EnginePool) -> None:
        self.live = live
        self.last_seen = time.monotonic()
        self._opponents = opponents
        self._advisers = advisers
        self._history = [diagram_view(live.game.start)]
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
        held = self.live.held_by(token)
        if sum(self.live.held_by(other) == held for other in self._viewers.values()) >= MAX_VIEWERS:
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
        present = {c.value for other in self._viewers.values() for c in self.live.held_by(other)}
        view = game_view(self.live, token, time.monotonic())
        return view | {"history": self._history, "present": sorted(present)}

    async def act(self, token: str, message: Json) -> Json | None:
        """Do what a page asks, and return any answer that is for that page alone."""
        live, now = self.live, time.monotonic()
        try:
            match choice(message, "do", _ACTIONS):
                case "move":
                    live.move(token, field(message, "move", str), field(message, "ply", int), now)
                case "join":
                    live.join(token, player_name(message))
                case "undo":
                    live.undo(token, now)
                case "draw":
                    live.offer_draw(live.acting_side(token), now)
                case "decline":
                    live.decline(live.acting_side(token))
                case "resign":
                    live.resign(live.acting_side(token), now)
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
        side, position = self.live.side_to_move(token), self.live.game.position
        async with self._advisers.borrow() as engine:
            best = await engine.best_move_async(position, _HINT)
        self.live.note_hint(side)
        return {"hint": move_view(best.move), "fen": position.fen()}

    def _changed(self) -> None:
        live, now = self.live, time.monotonic()
        live.check_flag(now)
        # One change is a move or an undo, never both, so the rest of the history still holds.
        del self._history[live.plies + 1 :]
        if len(self._history) == live.plies:
            last = move_view(live.game.moves[-1])
            self._history.append(diagram_view(live.game.position) | {"move": last})
        if self._flag:
            self._flag.cancel()
        if (seconds := live.seconds_to_flag(now)) is not None:
            self._flag = asyncio.get_running_loop().call_later(seconds, self._changed)
        skill = live.seats[live.turn].skill if live.engine_to_move else None
        position = live.game.position
        if self._thinking and (skill is None or self._thinking[0] is not position):
            self._thinking[1].cancel()
            self._thinking = None
        if skill is not None and not self._thinking:
            self._thinking = position, asyncio.create_task(self._think(position, skill))
        self._tell_viewers()

    async def _think(self, position: Position, skill: int) -> None:
        try:
            async with self._opponents.borrow(skill=skill) as engine:
                best = await engine.best_move_async(position, self._limit())
        except DraughtsError as error:
            self._thinking = None  # The next change, such as a reload, tries again.
            self.live.notice = f"The engine cannot move: {error}"
            self._tell_viewers()
            return
        self._thinking = None
        self.live.engine_move(best.move, best.score, time.monotonic())
        self._changed()

    def _limit(self) -> Limit:
        """Nobody is kept waiting long, however much time the engine has."""
        limit = self.live.engine_limit(time.monotonic()) or _UNTIMED_MOVE
        if (limit.clock or 0) / _MOVES_AHEAD + limit.increment > _LONGEST_THOUGHT_SECONDS:
            return Limit(move_time=_LONGEST_THOUGHT_SECONDS, clock=limit.clock)
        return limit

    def _tell_viewers(self) -> None:
        for news in self._viewers:
            news.set()
