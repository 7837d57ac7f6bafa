"""A Hub engine in a child process, as a Player. After a failure it starts afresh."""

import logging
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from dxp_engine.engine import Info, Limit
from dxp_engine.errors import ConfigError, DraughtsError, MoveError
from dxp_engine.game import Game, Move, Position
from dxp_engine.game.score import Score
from dxp_engine.players.parameters import as_listed
from dxp_engine.players.player import Choice, Player, Terms
from dxp_engine.protocols.hub.client import InfoReport, Version2
from dxp_engine.protocols.hub.codec import command_of
from dxp_engine.protocols.hub.level import Level
from dxp_engine.protocols.hub.notation import parse_move
from dxp_engine.transport.command import Command
from dxp_engine.transport.fault import Fault, PlayerError, fault_of
from dxp_engine.transport.process import Process
from dxp_engine.transport.trace import Tap, Trace

GREETING_SECONDS = 10.0
PONG_SECONDS = 5.0
STOP_SECONDS = 1.0  # For the answer to ``stop``, and for the exit after ``quit``.

_log = logging.getLogger(__name__)


class HubProcess(Player):
    def __init__(
        self,
        command: Command,
        client: Version2,
        parameters: Mapping[str, str] | None = None,
        *,
        ponder: bool = False,
        start_timeout: float = 60.0,
    ) -> None:
        self._command = command
        self._client = client
        self._parameters = parameters or {}
        self._ponder = ponder
        self._start_timeout = start_timeout
        self._process: Process | None = None
        self._output = ""  # Of the last process that was closed.
        self._answers_ping = True
        self._searching = False
        self._expected: str | None = None
        self._pondered: Position | None = None
        self._hurried = False
        self._tap = Tap(str(command))

    def trace_to(self, trace: Trace | None) -> None:
        self._tap.move_to(trace)

    def last_output(self) -> str:
        return self._process.last_output() if self._process else self._output

    async def start(self) -> None:
        if self._process:
            return
        self._process = process = await Process.launch(self._command, self._tap)
        try:
            await self._greet(process)
        except BaseException as error:
            await self._drop()
            if isinstance(error, ConfigError):
                self._output = ""  # Its greeting would only bury the user's mistake.
            if isinstance(error, ConfigError) or not isinstance(error, DraughtsError):
                raise
            raise PlayerError(f"{self._command} did not start: {error}", fault_of(error)) from None

    async def begin_game(self, terms: Terms) -> None:
        if self._process:
            try:
                return await self._new_game()
            except PlayerError as error:
                _log.warning("%s: %s between games; starting it again", self._command, error)
        await self.start()
        return await self._new_game()

    async def play(self, game: Game, limit: Limit) -> Choice:
        return await self._ask(game, limit, self._client.think, None)

    async def search(
        self, game: Game, limit: Limit, report: Callable[[Info], object], *, analyze: bool
    ) -> Choice:
        client, position, started = self._client, game.position, time.monotonic()

        def hear(line: str) -> None:
            if (said := client.report(line)) is None:
                return
            if limit.nodes and not client.counts_nodes and said.nodes >= limit.nodes:
                self.hurry()
            if _is_searched(said, position) and (pv := client.line(said, position)):
                seconds = time.monotonic() - started
                report(Info(pv, Score.reported(said.score), said.depth or 0, said.nodes, seconds))

        return await self._ask(game, limit, client.analyze if analyze else client.think, hear)

    def hurry(self) -> bool:
        if self._process and self._searching and not self._hurried:
            self._hurried = True
            with suppress(PlayerError):  # The search will time out.
                self._process.send("stop")
        return True

    async def moved(self, game: Game, limit: Limit) -> None:
        if not (self._ponder and self._expected and self._process):
            return
        with suppress(MoveError):  # A bad guess costs the engine only its pondering.
            reply = parse_move(self._expected, game.position, self._client.numbering)
            position = game.position.play(reply)
            if position.legal_moves():
                lines = self._question((*game.positions, position), (*game.moves, reply), limit)
                self._process.send(*lines, self._client.ponder)
                self._searching, self._pondered = True, position

    async def end_game(self, game: Game) -> None:
        self._pondered = None
        await self._stop()

    async def close(self) -> None:
        if self._process:
            with suppress(PlayerError):
                self._process.send(*["stop"] * self._searching, "quit")
        await self._drop(STOP_SECONDS)

    async def _ask(
        self, game: Game, limit: Limit, go: str, hear: Callable[[str], None] | None
    ) -> Choice:
        pondered, self._pondered = self._pondered, None
        try:
            if self._process and pondered == game.position:
                lines = ["ponder-hit"]
            else:
                await self._stop()
                await self.start()
                lines = [*self._question(game.positions, game.moves, limit), go]
            assert self._process
            self._searching, self._hurried = True, False
            asked = time.monotonic()  # The engine may well run, and answer, before we do again.
            self._process.send(*lines)
            return await self._answer(self._process, game.position, asked, hear)
        except DraughtsError:
            await self._drop()
            raise

    async def _greet(self, process: Process) -> None:
        process.send("hub")
        try:
            greeting = await self._expect("wait", min(GREETING_SECONDS, self._start_timeout))
        except PlayerError as error:
            if self._command.words[-1] == "hub":
                raise
            hint = "many engines need the argument 'hub' to speak Hub"
            raise PlayerError(f"{error}; {hint}", error.fault) from None
        self.program = self._client.program(greeting)
        parameters = as_listed(self._parameters, self._client.declared(greeting) or ())
        process.send(*self._client.setup(greeting, parameters))
        await self._expect("ready", self._start_timeout)
        if self._answers_ping:
            await self._try_ping(process)

    async def _try_ping(self, process: Process) -> None:
        """An engine that was written for a client that never pings may not know the word."""
        process.send("ping")
        try:
            await self._expect("pong", PONG_SECONDS)
        except PlayerError as error:
            if error.fault is not Fault.HANG:
                raise
            self._answers_ping = False
            _log.warning("%s does not answer ping, so new-game is on its clock", self._command)

    async def _new_game(self) -> None:
        """Wait until the hash table is cleared, so that this is not done on the clock."""
        assert self._process
        try:
            if self._answers_ping:
                self._process.send(self._client.new_game, "ping")
                await self._expect("pong", self._start_timeout)
            elif failure := self._process.failure():
                raise failure
            else:
                self._process.send(self._client.new_game)
        except PlayerError:
            await self._drop()
            raise

    def _question(
        self, positions: Sequence[Position], moves: Sequence[Move], limit: Limit
    ) -> list[str]:
        return self._client.position(positions, moves) + self._client.level(_level(limit))

    async def _answer(
        self, process: Process, position: Position, asked: float, hear: Callable[[str], None] | None
    ) -> Choice:
        client = self._client
        infos: deque[str] = deque(maxlen=8)  # Reading them all would be work on every move.
        while True:
            line, arrived = await process.receive()
            if (command := command_of(line)) == client.done:
                break
            if command == "info":
                infos.append(line)
                if hear:
                    hear(line)
        self._searching = False
        text, self._expected = client.answer(line)
        try:
            move = parse_move(text, position, client.numbering)
        except MoveError as error:
            raise PlayerError(str(error), Fault.ILLEGAL_MOVE) from None
        report = client.report_on(move, position, infos)
        seconds = max(arrived - asked, 0.0)
        if report and _is_searched(report, position):
            return Choice(move, report.score, report.depth, seconds)
        return Choice(move, seconds=seconds)

    async def _expect(self, command: str, seconds: float) -> list[str]:
        assert self._process
        return await self._process.read_until(command, seconds)

    async def _stop(self) -> None:
        """End a search whose move is not wanted, or else the process."""
        if self._process and self._searching:
            try:
                self._process.send("stop")
                await self._expect(self._client.done, STOP_SECONDS)
            except PlayerError:
                await self._drop()
            self._searching = False

    async def _drop(self, patience: float = 0.0) -> None:
        process, self._process = self._process, None
        self._searching, self._pondered = False, None
        if process:
            await process.close(patience)
            self._output = process.last_output()


def _is_searched(report: InfoReport, position: Position) -> bool:
    """Engines answer a forced move at once, some of them with the score of a single ply."""
    return report.depth is None or report.depth > 1 or len(position.legal_moves()) > 1


def _level(limit: Limit) -> Level:
    if limit.clock is None:
        return Level(limit.depth, limit.nodes, limit.move_time)
    # Hub adds the increment before the move, and our clock has done so already.
    available = max(limit.clock, 0.001)
    increment = min(limit.increment, available)
    clock = available - increment
    return Level(
        limit.depth, limit.nodes, limit.move_time, limit.moves_to_go, clock, increment or None
    )
