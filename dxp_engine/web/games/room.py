"""A game brought to life: its viewers, the engine's turns and the fall of a flag."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dxp_engine.engine import Limit
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.game import Color, Position
from dxp_engine.web.engine_menu import EngineMenu
from dxp_engine.web.games.autosave import Autosave, print_unsaved
from dxp_engine.web.games.game_record import file_name
from dxp_engine.web.games.game_store import GameStore, SavedGame
from dxp_engine.web.games.hosted_game import Seat
from dxp_engine.web.http.fields import Json, choice, field
from dxp_engine.web.http.limits import MAX_VIEWERS, RefusedError
from dxp_engine.web.views import diagram_view, game_view, move_view

_ADVICE = Limit(move_time=0.5)
_UNTIMED_MOVE = Limit(move_time=1.0)
_LONGEST_THOUGHT_SECONDS = 5.0
_MOVES_AHEAD = 30
_MAX_NAME = 40
_ACTIONS = (
    "move", "join", "claim", "cancel", "undo", "draw", "accept", "decline", "resign", "hint",
    "retry", "substitute", "discard",
)  # fmt: skip
_FOR_THE_HOST = "The host can see why."  # A cause may name the host's files and commands.


def player_name(document: Json, key: str = "name") -> str:
    name = " ".join(field(document, key, str, "").split())
    if len(name) > _MAX_NAME:
        raise RefusedError(f"a name may have {_MAX_NAME} characters")
    return name.encode(errors="replace").decode()


@dataclass(frozen=True, slots=True)
class Visitor:
    """The browser behind a request."""

    token: str
    is_host: bool


class Room:
    """``opponents`` play the engine's moves, and ``advisers`` give hints.

    In a game that comes from the disk, a player's clock waits until that player has opened it, and
    an engine waits for its opponent.
    """

    def __init__(
        self, game: SavedGame, store: GameStore, opponents: EngineMenu, advisers: EngineMenu
    ) -> None:
        self.live = live = game.live
        self.last_seen = time.monotonic()
        self.erased = ""  # Why the game is gone
        self.autosave = Autosave(store, game, self._saving_changed)
        self._key, self._store = game.key, store
        self._opponents, self._advisers = opponents, advisers
        self._history = [diagram_view(live.game.start)]
        # A viewer is owed the newest state only, so a slow one costs no memory.
        self._viewers: dict[asyncio.Event, str] = {}
        self._thinking: tuple[Position, asyncio.Task[None]] | None = None
        self._stall = ""  # Why the engine cannot move
        self._flag: asyncio.TimerHandle | None = None
        self._closed = False
        people = (side for side, seat in live.seats.items() if not seat.is_engine)
        self._awaited = set(people if game.revision else ())
        self._changed()

    @property
    def attended(self) -> bool:
        return bool(self._viewers)

    @property
    def asleep(self) -> bool:
        live = self.live
        return bool(self._awaited) if live.engine_to_move else live.turn in self._awaited

    @property
    def void(self) -> bool:
        """Whether this is no longer the game: it was erased, or another server has it."""
        return bool(self.erased) or self.autosave.superseded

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
        if held:
            self._go_on()
        self._changed()
        try:
            yield news
        finally:
            del self._viewers[news]
            self.last_seen = time.monotonic()
            self._tell_viewers()

    def view(self, visitor: Visitor) -> Json:
        def cause(text: str) -> str:
            return text if visitor.is_host else text and _FOR_THE_HOST

        return game_view(self.live, visitor.token, time.monotonic()) | {
            "history": self._history,
            "present": sorted(side.value for side in self._present()),
            "claimable": [side.value for side in self._claimable(visitor)],
            "canDiscard": not self._discard_refusal(visitor),
            "fileName": file_name(self.live),
            "asleep": self.asleep,
            "stalled": cause(self._stall),
            "unsaved": cause(self.autosave.problem),
        }

    async def act(self, visitor: Visitor, message: Json) -> Json | None:
        """Do what a page asks, and return any answer that is for that page alone."""
        live, token, now = self.live, visitor.token, time.monotonic()
        if self.void:
            return None
        try:
            match choice(message, "do", _ACTIONS):
                case "move":
                    live.move(token, field(message, "move", str), field(message, "ply", int), now)
                case "join":
                    live.join(token, player_name(message), host=visitor.is_host)
                    self._go_on()
                case "claim":
                    self._claim(visitor, Color(choice(message, "side", ("white", "black"))))
                case "cancel":
                    await self._cancel(token)
                case "discard":
                    if refusal := self._discard_refusal(visitor):
                        raise RefusedError(refusal, 403)
                    await self._erase("the game was discarded")
                case "undo":
                    live.undo(token, now)
                case "draw":
                    await self._offer_draw(token)
                case "accept":
                    live.accept(token, choice(message, "kind", ("draw", "undo")), now)
                case "decline":
                    live.decline(live.acting_side(token))
                case "resign":
                    live.resign(live.acting_side(token), now)
                case "hint":
                    return await self._hint(token)
                case "retry" | "substitute" as remedy:
                    live.acting_side(token)
                    if self._stall and remedy == "substitute":
                        live.substitute(FULL_SKILL)
                    self._go_on()
        finally:
            self._changed()
        return None

    async def close(self) -> None:
        """Stop the clocks and the engine, and save the game as it stands, or else print it."""
        self._halt()
        await self.autosave.close()
        if self.autosave.behind and not self.void:
            print_unsaved(self.live.game, self.autosave.problem)

    def _halt(self) -> None:
        self._closed = True
        self.live.stop_clocks(time.monotonic())
        if self._thinking:
            self._thinking[1].cancel()
        if self._flag:
            self._flag.cancel()

    def _saving_changed(self) -> None:
        if self.autosave.superseded:
            self._halt()
        self._tell_viewers()

    def _go_on(self) -> None:
        halted = self.asleep or self._stall
        self._awaited -= self._present()
        self._stall = ""
        if halted and not self.asleep:
            self.live.run_clocks(time.monotonic())

    def _present(self) -> set[Color]:
        return {side for token in self._viewers.values() for side in self.live.held_by(token)}

    def _claimable(self, visitor: Visitor) -> list[Color]:
        """The host's own seats are not lost with a browser's storage, or with the port."""
        live = self.live
        if not visitor.is_host or live.outcome() or live.held_by(visitor.token):
            return []
        left = [side for side, seat in live.seats.items() if seat.hosts]
        return [side for side in left if side not in self._present()][: 1 + live.by_link]

    def _claim(self, visitor: Visitor, side: Color) -> None:
        if side not in self._claimable(visitor):
            raise RefusedError("that seat is not yours to take", 403)
        self.live.hand_over(side, visitor.token)
        self._go_on()

    async def _cancel(self, token: str) -> None:
        if not self.live.held_by(token):
            raise RefusedError("you have no seat in this game", 403)
        if len(self.live.seats) == 2:
            raise RefusedError("the game has begun: resign or offer a draw instead")
        await self._erase("the invitation was cancelled")

    def _discard_refusal(self, visitor: Visitor) -> str | None:
        """The host, who may delete any finished game, may also clear away an abandoned one."""
        others = self._present().difference(self.live.held_by(visitor.token))
        return self.live.discard_refusal(visitor.token, clears=visitor.is_host and not others)

    async def _erase(self, reason: str) -> None:
        async def erase() -> None:
            await self.close()
            await asyncio.to_thread(self._store.delete, self._key)

        self.erased = reason
        self._halt()
        await asyncio.shield(erase())

    async def _offer_draw(self, token: str) -> None:
        """Our engine judges the offer afresh, for whichever engine has the seat."""
        live, score = self.live, None
        live.acting_side(token)
        if live.engine_side:
            position = live.game.position
            async with self._opponents.borrow() as engine:
                best = await engine.start(position, _ADVICE, analyze=True).wait()
            if (known := best.known_score) is not None:
                score = known if position.turn is live.engine_side else -known
        live.offer_draw(live.acting_side(token), time.monotonic(), score)

    async def _hint(self, token: str) -> Json:
        side, position = self.live.side_to_move(token), self.live.game.position
        async with self._advisers.borrow() as engine:
            best = await engine.best_move_async(position, _ADVICE)
        self.live.note_hint(side)
        return {"hint": move_view(best.move), "fen": position.fen()}

    def _changed(self) -> None:
        if not self._closed:
            self._follow_game()
            self.autosave.note_change()
        self._tell_viewers()

    def _follow_game(self) -> None:
        live, now = self.live, time.monotonic()
        if self.asleep:
            live.stop_clocks(now)
        live.check_flag(now)
        # One change is a move or an undo, never both, so the rest of the history still holds.
        del self._history[live.plies + 1 :]
        moves, positions = live.game.moves, live.game.positions
        for ply in range(len(self._history), live.plies + 1):
            self._history.append(diagram_view(positions[ply]) | {"move": move_view(moves[ply - 1])})
        if self._flag:
            self._flag.cancel()
        if (seconds := live.seconds_to_flag(now)) is not None:
            self._flag = asyncio.get_running_loop().call_later(seconds, self._changed)
        if not live.engine_to_move:
            self._stall = ""
        due, position = live.engine_to_move and not (self.asleep or self._stall), positions[-1]
        if self._thinking and not (due and self._thinking[0] is position):
            self._thinking[1].cancel()
            self._thinking = None
        if due and not self._thinking:
            seat = live.seats[live.turn]
            self._thinking = position, asyncio.create_task(self._think(position, seat))

    async def _think(self, position: Position, seat: Seat) -> None:
        live, began = self.live, time.monotonic()
        try:
            async with self._opponents.borrow(seat.name, skill=seat.skill or FULL_SKILL) as engine:
                best = await engine.best_move_async(position, self._limit())
        except Exception as error:  # Whatever it is, the page must not show "thinking" for ever.
            self._stall = str(error) or repr(error)  # Until a player tries again, or reloads.
            live.stop_clocks(began)  # The failure costs it no time.
        else:
            live.engine_move(best.move, time.monotonic())
        self._thinking = None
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
