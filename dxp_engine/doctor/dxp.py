"""The checks of a DXP program as Follower. They never send stop code 1, on which some exit."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from dxp_engine.doctor.examination import Check, Examination, Grade
from dxp_engine.doctor.sample_game import sample_game
from dxp_engine.errors import DraughtsError, ProtocolError
from dxp_engine.game import Color, Position
from dxp_engine.protocols.dxp.codec import encode
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.messages import (
    NAMES,
    Acceptance,
    BackAccept,
    BackAnswer,
    BackRequest,
    Chat,
    EndReason,
    GameAccept,
    GameEnd,
    GameRequest,
    Message,
    MoveMessage,
)
from dxp_engine.protocols.dxp.session import Timeouts
from dxp_engine.transport.dxp_endpoint import Endpoint, Route
from dxp_engine.transport.dxp_link import Link
from dxp_engine.transport.trace import Tap

_NAME = "dxp-engine doctor"
_MINUTES, _MOVES = 1, 150  # The shortest clock that DXP allows, spread thinly.
_END = GameEnd(EndReason.NONE, stop=False)
_TIMEOUTS = Timeouts()
_Expected = TypeVar("_Expected", GameAccept, MoveMessage, GameEnd, BackAccept)


class DxpExamination(Examination):
    opening = "connects"

    def __init__(
        self,
        route: Route,
        dialect: Dialect,
        chat: Sequence[str],
        start_timeout: float,
        timeout: float,
    ) -> None:
        self._endpoint = Endpoint(route, start_timeout)
        self._dialect = dialect
        self._chat = chat
        self._start_timeout = start_timeout
        self._timeout = timeout
        self._sample = sample_game(dialect.variant)
        self._start = self._position = Position(variant=dialect.variant)
        self._link: Link | None = None
        self._writer: asyncio.StreamWriter
        self._playing = False
        self._said = ""
        self._departures: list[str] = []

    def _checks(self) -> Sequence[Check]:
        return [
            Check("accepts a game and makes the first move", self._opens),
            Check("answers GAMEEND", self._ends, Grade.WARN),
            Check("plays another game, as second player", self._replies),
            Check("reads a position, and lists the pieces that it captures", self._captures),
            Check("reads a message that comes in two parts", self._joins),
            Check("reads a chat and a move that come together", self._splits),
            Check("ends the game when it has no move", self._concedes),
            Check("answers BACKREQ, and plays on from the right position", self._takes_back),
            Check("frames its messages exactly", self._frames, Grade.WARN),
            Check("refuses another version of DXP", self._refuses, Grade.WARN),
        ]

    async def _open(self) -> None:
        # The endpoint limits the wait only for a program that it launches.
        patience = None if self._endpoint.route.command else self._start_timeout
        try:
            async with asyncio.timeout(patience):
                streams = await self._endpoint.open()
        except TimeoutError:
            address = self._endpoint.route.address
            raise ProtocolError(f"no DXP program at {address} in {patience:g} s") from None
        self._writer, self._said = streams[1], ""
        self._link = Link(streams, Tap(_NAME), _TIMEOUTS, self._departures.append)
        for text in self._chat:
            await self._send(Chat(text))

    async def _drop(self) -> None:
        if self._link:
            with suppress(DraughtsError):
                await self._leave_game()  # Moby Dam would keep it for the next connection.
            await self._link.close()
        self._link, self._playing = None, False
        await self._endpoint.end_process()

    async def _close(self) -> None:
        try:
            await self._drop()
        finally:
            await self._endpoint.close(0)

    def _last_output(self) -> str:
        process = self._endpoint.process
        return self._said or (process.last_output() if process else "")

    async def _opens(self) -> str:
        name = await self._begin(self._start, self._start.turn)
        await self._their_move()
        return name

    async def _ends(self) -> None:
        if not self._playing:
            await self._opens()
        self._playing = False
        await self._send(_END)
        await self._expect(GameEnd)

    async def _replies(self) -> None:
        await self._begin(self._start, self._start.turn.opponent)
        for _ in range(2):
            await self._send(self._our_move())
            await self._their_move()

    async def _captures(self) -> None:
        position = self._sample.game.positions[self._sample.capture]
        await self._begin(position, position.turn)
        await self._their_move()

    async def _joins(self) -> None:
        await self._begin(self._start, self._start.turn.opponent)
        data = encode(self._our_move())
        self._writer.write(data[:5])
        await asyncio.sleep(_TIMEOUTS.pause)
        self._writer.write(data[5:])
        await self._their_move()

    async def _splits(self) -> None:
        await self._begin(self._start, self._start.turn.opponent)
        self._writer.write(encode(Chat("good luck")) + encode(self._our_move()))
        await self._their_move()

    async def _concedes(self) -> None:
        game = self._sample.game
        await self._begin(game.positions[-2], game.position.turn)
        await self._send(self._dialect.move_message(game.moves[-1], 0))
        await self._expect(GameEnd)
        self._playing = False
        await self._send(_END)

    async def _takes_back(self) -> str | None:
        """Go back to our first move and repeat it, which is legal only if it has gone back."""
        await self._begin(self._start, self._start.turn.opponent)
        await self._send(self._our_move())
        await self._their_move()
        await self._send(BackRequest(1, self._start.turn))
        accepted = (await self._expect(BackAccept)).code is BackAnswer.ACCEPTED
        if accepted:
            self._position = self._start
        await self._send(self._our_move())
        await self._their_move()
        return None if accepted else "it declines, as it may"

    async def _frames(self) -> None:
        if self._departures:
            raise ProtocolError("; ".join(sorted(set(self._departures))))

    async def _refuses(self) -> None:
        await self._leave_game()
        await self._send(replace(self._request(self._start, self._start.turn.opponent), version=99))
        code = (await self._expect(GameAccept)).code
        self._playing = code is Acceptance.ACCEPTED
        if code is not Acceptance.WRONG_VERSION:
            raise ProtocolError(f"it answered version 99 with code {code:d}, not 1")

    def _request(self, start: Position, follower: Color) -> GameRequest:
        return self._dialect.request(_NAME, start, follower, _MINUTES, _MOVES)

    async def _begin(self, start: Position, follower: Color) -> str:
        await self._leave_game()
        await self._send(self._request(start, follower))
        answer = await self._expect(GameAccept)
        if answer.code is not Acceptance.ACCEPTED:
            raise ProtocolError(f"it refused a game from {start.fen()} with code {answer.code:d}")
        self._playing, self._position = True, start
        return answer.name

    async def _leave_game(self) -> None:
        """End our game, whether or not the peer answers: that has a check of its own."""
        if self._playing:
            self._playing = False
            await self._send(_END)
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._timeout, _TIMEOUTS.game_end)):
                    while not isinstance(await self._receive(), GameEnd):
                        pass

    def _our_move(self) -> MoveMessage:
        move = min(self._position.legal_moves(), key=str)
        self._position = self._position.play(move)
        return self._dialect.move_message(move, 0)

    async def _their_move(self) -> None:
        message = await self._expect(MoveMessage)
        self._position = self._position.play(self._dialect.find_move(self._position, message))

    async def _send(self, message: Message) -> None:
        assert self._link
        await self._link.send(message)

    async def _receive(self) -> Message:
        assert self._link
        while isinstance(message := await self._link.receive(), Chat):
            self._said = message.text
        if message is None:
            raise ProtocolError("it closed the connection")
        return message

    async def _expect(self, kind: type[_Expected]) -> _Expected:
        try:
            async with asyncio.timeout(self._timeout):
                message = await self._receive()
                # A late answer to our last GAMEEND is no answer to what has been sent since.
                while kind is GameAccept and isinstance(message, GameEnd):
                    message = await self._receive()
        except TimeoutError:
            raise ProtocolError(f"it sent no {NAMES[kind]} in {self._timeout:g} s") from None
        if isinstance(message, kind):
            return message
        if isinstance(message, GameRequest):
            raise ProtocolError("it asks for a game itself; set it to be the Follower")
        raise ProtocolError(f"it sent {NAMES[type(message)]} in place of {NAMES[kind]}")
