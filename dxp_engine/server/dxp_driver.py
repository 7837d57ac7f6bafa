"""One DXP connection, played by one Player: it carries out what the session asks for."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from dataclasses import replace

from dxp_engine.engine import Limit
from dxp_engine.engine.limit import clock_limit
from dxp_engine.errors import DraughtsError, ProtocolError
from dxp_engine.game import Outcome, Reason
from dxp_engine.game.score import Score
from dxp_engine.players.player import Choice, Claim, Player, Terms
from dxp_engine.protocols.dxp.events import Ended, Event, Moved, Notice, Send, Started, TakenBack
from dxp_engine.protocols.dxp.messages import Chat, EndReason, GameEnd, GameRequest, Message
from dxp_engine.protocols.dxp.session import Session, State
from dxp_engine.server.dxp_report import Reporter, describe_score
from dxp_engine.server.dxp_settings import DxpSettings
from dxp_engine.transport.dxp_link import Link

NO_CLOCK_SECONDS = 0.05  # pydraughts rounds a clock of under a minute down to 000.
# DXP has no increment, so the last moves of a long ending pay for their handling from a reserve.
_RESERVE_SECONDS_A_MOVE = 0.01
_RESERVE_MOVES = 100
_RESERVE_SHARE = 0.4
_HOPELESS_MEN = -4.0
_HOPELESS_MOVES = 3

_log = logging.getLogger(__name__)


class DxpDriver:
    """Owns the link and the player, and closes both when ``run`` ends.

    ``starting`` is shared by a server's drivers, so that few hash tables are made at a time.
    """

    def __init__(
        self,
        link: Link,
        player: Player,
        settings: DxpSettings,
        reporter: Reporter,
        starting: asyncio.Semaphore,
    ) -> None:
        self._link = link
        self._player = player
        self._settings = settings
        self._reporter = reporter
        self._starting = starting
        self._session = Session(
            settings.name,
            settings.dialect,
            time.monotonic(),
            initiator=settings.initiate,
            games=settings.games_a_connection,
            timeouts=replace(settings.timeouts, idle=settings.idle_timeout),
        )
        self._reading: asyncio.Task[Message | None] | None = None
        self._thinking: asyncio.Task[Choice | Claim] | None = None
        self._choice: Choice | None = None
        self._hopeless_moves = 0

    async def run(self) -> None:
        """Play until the connection ends. However it ends, the game so far is saved."""
        cause = "internal error"
        farewell: Message | None = None
        try:
            while self._session.state is not State.CLOSED:
                await self._carry_out(await self._next_events())
            cause = ""
        except DraughtsError as error:
            cause, farewell = str(error), Chat(f"error: {error}")
            raise
        except asyncio.CancelledError:
            cause = "interrupted"
            farewell = GameEnd(EndReason.NONE, stop=True) if self._session.playing else None
            raise
        finally:
            closing = asyncio.ensure_future(self._close(cause, farewell))
            try:
                await asyncio.shield(closing)
            finally:
                await closing  # Even if the server is stopped just now.

    async def _next_events(self) -> list[Event]:
        session, settings = self._session, self._settings
        self._reading = self._reading or asyncio.create_task(self._link.receive())
        if session.initiator and session.state is State.IDLE:
            await self._start_player()
            color = settings.color_in_game(session.games_begun)
            return session.request_game(
                settings.start, color, settings.minutes, settings.moves, time.monotonic()
            )
        if session.state is State.OUR_TURN:
            self._thinking = self._thinking or asyncio.create_task(self._think())

        wait = session.deadline - time.monotonic()
        await asyncio.wait(
            filter(None, (self._reading, self._thinking)),
            timeout=max(wait, 0) if wait < math.inf else None,
            return_when=asyncio.FIRST_COMPLETED,
        )
        now = time.monotonic()
        # The peer comes first: no move of ours may follow its GAMEEND or BACKREQ.
        if self._reading.done():
            reading, self._reading = self._reading, None
            if (message := reading.result()) is not None:
                if isinstance(message, GameRequest) and session.state is State.IDLE:
                    await self._start_player()
                    now = time.monotonic()
                return session.receive(message, now)
            session.hung_up()
            return []
        if self._thinking and self._thinking.done():
            thinking, self._thinking = self._thinking, None
            return self._take_turn(thinking.result(), now)
        return session.expire(now)

    async def _start_player(self) -> None:
        """Nothing may load on the game's clock, nor for a peer that has gone."""
        async with self._starting:
            if self._link.abandoned:
                raise ProtocolError("the peer closed the connection before the game began")
            await self._player.start()

    async def _think(self) -> Choice | Claim:
        timed = self._session.timed
        reply: Choice | Claim
        if timed.is_due_to_end():
            reply = Claim(timed.by_rule(), "stopped")
        else:
            reply = await self._player.play(timed.game, self._limit())
        await self._link.ready()  # Waiting here, the move can still be cancelled.
        return reply

    def _take_turn(self, reply: Choice | Claim, now: float) -> list[Event]:
        if isinstance(reply, Choice) and self._gives_up(reply):
            reply = Claim(Outcome(self._session.timed.color.opponent, Reason.RESIGNATION))
        if isinstance(reply, Claim):
            return self._session.end_game(reply.outcome, reply.remark, now)
        self._choice = reply
        events = self._session.play(reply.move, now, reply.commands(self._session.timed.color))
        if self._settings.chat_score and (text := describe_score(reply)):
            events.append(Send(Chat(text)))
        return events

    def _gives_up(self, choice: Choice) -> bool:
        if not self._settings.resign or choice.score is None:
            return False
        score = Score(choice.score)
        hopeless = score <= _HOPELESS_MEN and not score.unconfirmed  # A draw count may save it.
        self._hopeless_moves = self._hopeless_moves + 1 if hopeless else 0
        lost = score < 0 and score.proven
        return lost or self._hopeless_moves >= _HOPELESS_MOVES

    def _limit(self) -> Limit:
        timed = self._session.timed
        if self._settings.move_time is not None:
            return Limit(move_time=self._settings.move_time)
        if timed.control is None:
            return Limit(move_time=NO_CLOCK_SECONDS)
        moves = min(timed.moves_to_go or _RESERVE_MOVES, _RESERVE_MOVES)
        reserve = min(moves * _RESERVE_SECONDS_A_MOVE, _RESERVE_SHARE * timed.control.seconds)
        limit = clock_limit(timed.clocks[timed.color], time.monotonic(), reserve)
        return replace(limit, moves_to_go=timed.moves_to_go or None)  # The game stops there.

    async def _carry_out(self, events: list[Event]) -> None:
        if self._session.playing:  # Before the peer hears of a move
            self._reporter.keep(self._session.timed)
        for event in events:
            match event:
                case Send(message):
                    await self._link.send(message)
                case Started(timed):
                    self._hopeless_moves = 0
                    self._reporter.started(timed, self._link.peer)
                    terms = Terms(timed.game.start, timed.color, timed.control, timed.move_limit)
                    await self._player.begin_game(terms)
                case Moved():
                    timed = self._session.timed
                    ours = event.color is timed.color
                    self._reporter.moved(timed, event, self._choice if ours else None)
                    if ours:
                        await self._player.moved(timed.game, self._limit())
                case TakenBack(kept):
                    await self._stop_thinking()
                    self._hopeless_moves = 0
                    self._reporter.say(self._session.timed, f"taken back to ply {kept}")
                case Ended(timed):
                    try:
                        await self._stop_thinking()
                    finally:
                        await self._reporter.ended(timed)
                    await self._player.end_game(timed.game)
                case Chat(text):
                    self._reporter.show(f"{self._link.peer} says: {text}")
                case Notice(text):
                    _log.warning("%s: %s", self._link.peer, text)

    async def _stop_thinking(self) -> None:
        thinking, self._thinking = self._thinking, None
        await _cancel(thinking)

    async def _close(self, cause: str, farewell: Message | None) -> None:
        try:
            await _cancel(self._reading)
            with suppress(DraughtsError):  # The first fault is the one to report.
                await self._carry_out(self._session.close(cause))
            if farewell:
                with suppress(DraughtsError):
                    await self._link.send(farewell)
        finally:
            await self._link.close(cause)
            await self._player.close()


async def _cancel(task: asyncio.Task[object] | None) -> None:
    """Cancel a task, wait for it, and discard whatever it had produced."""
    if task:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
