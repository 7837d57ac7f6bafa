"""The checks of a Hub engine, in version 2 or in Scan 2.0's version 1."""

import asyncio
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

from dxp_engine.doctor.examination import Check, Examination, Grade
from dxp_engine.doctor.sample_game import sample_game
from dxp_engine.errors import MoveError, ProtocolError
from dxp_engine.game import Move, Position
from dxp_engine.protocols.hub.client import Version1, Version2
from dxp_engine.protocols.hub.codec import command_of, parse_line
from dxp_engine.protocols.hub.level import Level
from dxp_engine.protocols.hub.notation import format_move, parse_move
from dxp_engine.transport.command import Command
from dxp_engine.transport.process import Process

_KEPT_LINES = 500
_QUICK = Level(move_time=0.05)
_CLOCK_SECONDS = 5.0
_PARAMETER_FIELDS = {
    "bool": (),
    "int": ("min", "max"),
    "real": ("min", "max"),
    "string": (),
    "enum": ("values",),
}
_INFO_NUMBERS = {"depth": int, "nodes": int} | dict.fromkeys(
    ("mean-depth", "time", "nps", "score"), float
)


class HubExamination(Examination):
    opening = "starts: hub, wait, init, ready"

    def __init__(
        self,
        command: Command,
        client: Version2,
        parameters: Mapping[str, str],
        start_timeout: float,
        timeout: float,
    ) -> None:
        self._command = command
        self._client = client
        self._parameters = parameters
        self._start_timeout = start_timeout
        self._timeout = timeout
        self._sample = sample_game(client.numbering.variant)
        self._process: Process | None = None
        self._greeting: list[str] = []
        self._infos: deque[str] = deque(maxlen=_KEPT_LINES)

    def _checks(self) -> Sequence[Check]:
        version_2 = [
            Check("says its name, and declares each parameter in full", self._declares),
            Check("writes well-formed info lines", self._informs),
        ]
        return [
            Check("answers ping", self._pings),
            Check("moves at a fixed time", lambda: self._moves(0, _QUICK)),
            Check("moves at a fixed depth, as second player", lambda: self._moves(1, Level(2))),
            Check("keeps to its clock", self._keeps_time),
            Check("reads a position, and lists the pieces that it captures", self._captures),
            Check("reads the moves of a game", self._follows),
            Check("answers ping in a search, and stop with one move", self._stops),
            Check("moves after ponder-hit", self._ponders),
            Check("stays silent on stop and ponder-hit when idle", self._idles, Grade.WARN),
            Check("carries on after an unknown command", self._shrugs),
            *(() if isinstance(self._client, Version1) else version_2),
            Check("exits on quit", self._quits),
            Check("exits at the end of its input", self._leaves),
        ]

    async def _open(self) -> str:
        began = time.monotonic()
        self._process = await Process.launch(self._command)
        self._send("hub")
        try:
            self._greeting = await self._until("wait")
        except ProtocolError as error:
            if self._command.words[-1] == "hub":
                raise
            raise ProtocolError(f"{error}; many engines need the argument 'hub'") from None
        self._send(*self._client.setup(self._greeting, self._parameters))
        await self._until("ready", self._start_timeout)
        return f"{time.monotonic() - began:.2f} s"

    async def _drop(self) -> None:
        if self._process:
            await self._process.close()
        self._process = None

    def _last_output(self) -> str:
        return self._process.last_output() if self._process else ""

    async def _pings(self) -> None:
        self._send(self._client.new_game, "ping")
        await self._until("pong")

    async def _moves(self, plies: int, level: Level) -> None:
        position = self._ask(plies, level, self._client.think)
        await self._answer(position)

    async def _keeps_time(self) -> None:
        began = time.monotonic()
        await self._moves(self._quiet_ply(), Level(time=_CLOCK_SECONDS, moves=50))
        if (used := time.monotonic() - began) > _CLOCK_SECONDS:
            raise ProtocolError(f"it took {used:.1f} s with {_CLOCK_SECONDS:g} s for 50 moves")

    async def _captures(self) -> None:
        client, position = self._client, self._sample.game.positions[self._sample.capture]
        self._send(*client.position([position], []), *client.level(_QUICK), client.think)
        move, text = await self._answer(position)
        if text.count("x") != len(move.captured) + 1:
            expected = format_move(move, client.numbering)
            raise ProtocolError(f"it wrote {text}, where the Hub GUI needs {expected}")

    async def _follows(self) -> None:
        await self._moves(len(self._sample.game.moves) - 1, _QUICK)

    async def _stops(self) -> None:
        """An engine may answer early, even when it ponders: before pong, then."""
        position = self._ask(self._quiet_ply(), Level(move_time=3600), self._client.think)
        self._send("ping")
        early = self._answers(await self._until("pong"))
        if not early:
            self._send("stop")
            await self._answer(position)
        self._send("ping")
        if len(early) > 1 or self._answers(await self._until("pong")):
            raise ProtocolError("it answered one search twice")

    async def _ponders(self) -> None:
        position = self._ask(self._quiet_ply(), _QUICK, self._client.ponder)
        self._send("ponder-hit")
        await self._answer(position)

    async def _idles(self) -> None:
        self._send("stop", "ponder-hit", "ping")
        if answers := self._answers(await self._until("pong")):
            raise ProtocolError(f"it said {answers[0][:60]!r}, which a bot takes for its next move")

    async def _shrugs(self) -> None:
        self._send("no-such-command")
        await self._moves(0, _QUICK)

    async def _declares(self) -> str:
        said = [parse_line(line) for line in self._greeting if command_of(line) in ("id", "param")]
        for message in (message for message in said if message.command == "param"):
            name, kind = message.require("name"), message.fields.get("type")
            if kind not in _PARAMETER_FIELDS:
                raise ProtocolError(f"{name} has no type among {', '.join(_PARAMETER_FIELDS)}")
            if missing := {"value", *_PARAMETER_FIELDS[kind]} - message.fields.keys():
                raise ProtocolError(f"the parameter {name} has no {' or '.join(sorted(missing))}")
        identity = next((message for message in said if message.command == "id"), None)
        if identity is None:
            raise ProtocolError("it sent no id line before wait")
        return f"{identity.require('name')} {identity.fields.get('version') or ''}".strip()

    async def _informs(self) -> str | None:
        """Judge those of all the searches so far."""
        for line in self._infos:
            for name, value in parse_line(line).fields.items():
                try:
                    _INFO_NUMBERS.get(name, str)(value or "")
                except ValueError:
                    noun = "a whole number" if _INFO_NUMBERS[name] is int else "a number"
                    raise ProtocolError(f"{name} is not {noun} in {line[:80]!r}") from None
        return None if self._infos else "it sent none"

    async def _quits(self) -> None:
        self._send("quit")
        await self._exits()

    async def _leaves(self) -> None:
        await self._drop()
        await self._open()
        assert self._process
        self._process.end_input()
        await self._exits()

    async def _exits(self) -> None:
        assert self._process
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timeout):
                await self._process.exited.wait()
                return
        raise ProtocolError(f"it was still running after {self._timeout:g} s")

    def _quiet_ply(self) -> int:
        """Return a point of the game with a choice of moves, where a book is unlikely to help."""
        positions = self._sample.game.positions
        return max(
            range(len(positions) // 2), key=lambda ply: len(positions[ply].legal_moves()) * ply
        )

    def _ask(self, plies: int, level: Level, go: str) -> Position:
        game, client = self._sample.game, self._client
        lines = client.game(game.start, game.moves[:plies])
        self._send(*lines, *client.level(level), go)
        return game.positions[plies]

    async def _answer(self, position: Position) -> tuple[Move, str]:
        text, reply = self._client.answer((await self._until(self._client.done))[-1])
        move = parse_move(text, position, self._client.numbering)
        try:
            if reply:
                parse_move(reply, position.play(move), self._client.numbering)
        except MoveError as error:
            raise ProtocolError(f"its move to ponder on is wrong: {error}") from None
        return move, text

    def _answers(self, lines: list[str]) -> list[str]:
        return [line for line in lines if command_of(line) == self._client.done]

    def _send(self, *lines: str) -> None:
        assert self._process
        self._process.send(*lines)

    async def _until(self, command: str, seconds: float | None = None) -> list[str]:
        assert self._process
        lines = await self._process.read_until(command, seconds or self._timeout)
        self._infos.extend(line for line in lines if command_of(line) == "info")
        return lines
