"""The Hub driver: carries out a session's actions with a real engine, over any link."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from dxp_engine.engine import ENGINE_OPTIONS, Engine, EngineOptions, Info, Limit, Search
from dxp_engine.errors import DataFileError, DraughtsError, ProtocolError
from dxp_engine.game import Variant
from dxp_engine.protocols.hub import replies
from dxp_engine.protocols.hub.actions import (
    Action,
    Configure,
    Load,
    Mode,
    NewGame,
    Pause,
    PonderHit,
    Send,
    StartSearch,
    StopSearch,
)
from dxp_engine.protocols.hub.codec import LineDecoder, encode_lines
from dxp_engine.protocols.hub.level import Level
from dxp_engine.protocols.hub.session import NUMBERING, HubSession, State
from dxp_engine.settings import Option, Settings, setting, shared
from dxp_engine.settings.common import TRACE, VARIANT
from dxp_engine.transport.tcp import describe
from dxp_engine.transport.trace import Tap

# A line from the client, the end of its input, a limit that it has passed, a finding of the
# search, or the search's result
_Event = str | None | ProtocolError | Info | asyncio.Task[Info]


@dataclass(frozen=True, slots=True)
class HubSettings(Settings):
    """Those of ``dxp-engine hub``. A client starts from them, until it sends ``set-param``."""

    engine: EngineOptions = field(default_factory=EngineOptions)
    variant: str = shared(VARIANT, help="the rules, until the client sets others")
    numbering: str = shared(NUMBERING)
    listen: str | None = setting(None, "serve on TCP, not on stdin and stdout", metavar="HOST:PORT")
    max_connections: int = setting(8, "TCP clients at once", 1, 1000)
    idle_timeout: float = setting(
        3600, "how long a TCP client may go with no command or search", 0.1, 1e9, metavar="SECONDS"
    )
    trace: Path | None = shared(TRACE)
    parameters: tuple[Option, ...] = ENGINE_OPTIONS  # Those that the client may change

    def session(self) -> HubSession:
        values = {option: getattr(self.engine, option.field) for option in self.parameters}
        return HubSession(values, self.variant, self.numbering)


class HubLink(Protocol):
    """The bytes to and from one client.

    A broken link raises OSError, and a client that passes a limit of the link ProtocolError.
    """

    async def read(self) -> bytes:
        """Return the next bytes, or none at the end of input."""

    async def write(self, data: bytes) -> None: ...

    async def pause(self, seconds: float) -> None:
        """Give the client at least this long to read what has been written."""


def limit_for(level: Level, elapsed: float = 0.0) -> Limit:
    """Translate a Hub level. A depth or node count of zero means as little as possible."""
    return Limit(
        move_time=level.move_time,
        depth=None if level.depth is None else max(level.depth, 1),
        nodes=None if level.nodes is None else max(level.nodes, 1),
        clock=None if level.available is None else level.available - elapsed,
        increment=max(level.inc or 0.0, 0.0),
        moves_to_go=level.moves or None,
    )


class HubDriver:
    """Serves one client, with an engine of its own.

    ``idle_timeout`` is the seconds that it may go with neither a command nor a search.
    """

    def __init__(
        self,
        link: HubLink,
        settings: HubSettings,
        trace: Tap,
        idle_timeout: float | None = None,
    ) -> None:
        self._link = link
        self._idle_timeout = idle_timeout
        self._last_active = time.monotonic()
        self._trace = trace
        self._session = settings.session()
        self._engine = Engine(settings.engine, wait_for_tables=False)
        self._search: Search | None = None
        self._load_error: DraughtsError | None = None
        # It stays short: a line is put only when the last has been dealt with, and a search
        # has a limited number of depths.
        self._events: asyncio.Queue[_Event] = asyncio.Queue()
        self._result: asyncio.Task[Info] | None = None
        self._wants_line = asyncio.Event()
        self._line_arrived = 0.0
        self._ending = "quit"
        self._input_ending = "end of input"

    async def run(self) -> str:
        """Serve until ``quit``, the end of input or a broken link, and return which it was.

        Raise ProtocolError if the client passes a limit.
        """
        reader = asyncio.create_task(self._read_lines())
        try:
            while self._session.state is not State.CLOSED:
                event = await self._next_event()
                await self._perform(self._take(event))
                if not isinstance(event, str) or self._session.understands(event):
                    self._last_active = time.monotonic()
                if self._events.empty() and self._session.state is not State.STOPPING:
                    self._wants_line.set()
        except OSError as error:
            self._ending = f"cannot write: {describe(error)}"
        except ProtocolError as error:
            self._ending = str(error)
            raise
        except asyncio.CancelledError:
            self._ending = "interrupted"
            raise
        finally:
            self._trace.closed(self._ending)
            self._engine.close()
            tasks = [task for task in (reader, self._result) if task]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return self._ending

    async def _next_event(self) -> _Event:
        if self._idle_timeout is None or self._session.state is not State.IDLE:
            return await self._events.get()
        try:
            async with asyncio.timeout(self._last_active + self._idle_timeout - time.monotonic()):
                return await self._events.get()
        except TimeoutError:
            return ProtocolError(f"no command for {self._idle_timeout:g} s (idle-timeout)")

    async def _read_lines(self) -> None:
        decoder = LineDecoder()
        try:
            while data := await self._link.read():
                await self._put_lines(decoder.feed(data))
        except OSError as error:  # A client that has vanished has ended its input.
            self._input_ending = f"cannot read: {describe(error)}"
        except ProtocolError as error:
            self._events.put_nowait(error)
            return
        await self._put_lines(decoder.finish())
        self._events.put_nowait(None)

    async def _put_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._line_arrived = time.monotonic()
            self._wants_line.clear()
            self._events.put_nowait(line)
            await self._wants_line.wait()

    def _take(self, event: _Event) -> list[Action]:
        if event is None:
            self._ending = self._input_ending
            return self._session.receive("quit")
        if isinstance(event, ProtocolError):
            raise event
        if isinstance(event, str):
            self._trace.received(event)  # Only now, so that a replay meets the same order.
            return self._session.receive(event)
        if isinstance(event, Info):
            return self._session.report(event)
        if error := event.exception():
            return self._session.fail(error)
        return self._session.finish(event.result())

    async def _perform(self, actions: Iterable[Action]) -> None:
        for action in actions:
            match action:
                case Send(line):
                    self._trace.sent(line)
                    await self._link.write(encode_lines(line))
                case Pause(seconds):
                    await self._link.pause(seconds)
                case Configure(name, value):
                    change: dict[str, Any] = {name: value}
                    self._engine.options = replace(self._engine.options, **change)
                case Load(variant):
                    await self._load(variant)
                case NewGame():
                    self._engine.new_game()
                case StartSearch() if self._load_error:
                    await self._perform(self._session.fail(self._load_error))
                case StartSearch():
                    self._start(action)
                case StopSearch() if self._search:
                    self._search.stop()
                case PonderHit() if self._search:
                    self._search.ponder_hit()

    async def _load(self, variant: Variant) -> None:
        self._load_error = None
        try:
            await asyncio.to_thread(self._engine.load, variant)
        except DraughtsError as error:
            # Most clients show no error, so other weights or another book would go unnoticed.
            options, usual = self._engine.options, EngineOptions().tt_size
            if isinstance(error, DataFileError) or options.tt_size == usual:
                self._load_error = error
                await self._perform([replies.error(error)])
                return
            await self._perform([replies.error(f"{error}; using tt-size {usual}")])
            self._engine.options = replace(options, tt_size=usual)
            await self._load(variant)

    def _start(self, request: StartSearch) -> None:
        self._search = self._engine.start(
            request.position,
            limit_for(request.level, time.monotonic() - self._line_arrived),
            ponder=request.mode is Mode.PONDER,
            analyze=request.mode is Mode.ANALYZE,
            on_info=self._events.put_nowait if self._session.wants_reports else None,
            only=request.moves,
        )
        self._result = asyncio.create_task(self._search.wait())
        self._result.add_done_callback(self._events.put_nowait)
