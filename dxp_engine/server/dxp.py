"""DXP in its four roles: listening or connecting, as Initiator or as Follower."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from dxp_engine.errors import DraughtsError, ProtocolError
from dxp_engine.players.player import Player
from dxp_engine.protocols.dxp.messages import Acceptance, Chat, GameAccept, GameRequest
from dxp_engine.server.dxp_driver import DxpDriver
from dxp_engine.server.dxp_report import Reporter
from dxp_engine.server.dxp_settings import DxpSettings
from dxp_engine.settings.address import Address
from dxp_engine.transport.dxp_link import Link
from dxp_engine.transport.listener import Places, listen
from dxp_engine.transport.tcp import Streams, connect, peer_address
from dxp_engine.transport.trace import Tap, Trace

MAX_REFUSALS = 512  # Connections past the limit that wait for a place or to hear why not.
PLACE_SECONDS = 0.3  # That wait: in a burst, most places are held by peers that have gone.
_STARTS_AT_ONCE = 2
_HANG_UP_SECONDS = 0.01  # For a hang-up right behind a request to reach us

_log = logging.getLogger(__name__)


@dataclass
class DxpServer:
    """Puts a new Player behind each DXP connection."""

    settings: DxpSettings
    make_player: Callable[[], Player]
    reporter: Reporter
    trace: Trace = field(default_factory=Trace)

    def __post_init__(self) -> None:
        self._callers: set[asyncio.Task[None]] = set()
        self._places = asyncio.Semaphore(self.settings.max_connections)
        self._starting = asyncio.Semaphore(_STARTS_AT_ONCE)

    async def run(self) -> None:
        """Connect and play until that connection ends, or listen until cancelled."""
        if self.settings.connect is not None:
            streams = await connect(self.settings.address, self.settings.connect_timeout)
            await self._play(self._link(streams))
            return
        async with self.listening() as address:
            self.reporter.show(f"listening on {address} as {self._role}; Ctrl-C stops")
            await asyncio.Event().wait()

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[Address]:
        """Serve peers until the block ends, then end their games and wait for that."""
        settings = self.settings
        places = Places(settings.max_connections, b"\0", caller_speaks_first=not settings.initiate)
        server = await listen(settings.address, self._accept, places)
        try:
            yield server.address
        finally:
            server.close()
            await asyncio.sleep(0)  # A task cancelled before its first step would not hang up.
            tasks = set(self._callers)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    @property
    def _role(self) -> str:
        return "Initiator" if self.settings.initiate else "Follower"

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._callers) >= self.settings.max_connections + MAX_REFUSALS:
            writer.transport.abort()
            return
        task = asyncio.create_task(self._serve((reader, writer)))
        self._callers.add(task)
        task.add_done_callback(self._callers.discard)

    async def _serve(self, streams: Streams) -> None:
        link = self._link(streams)
        if not await self._admit(link):
            return
        try:
            await self._play(link)
        except DraughtsError as error:
            _log.error("%s: %s; connection closed", link.peer, error)
        finally:
            self._places.release()

    async def _admit(self, link: Link) -> bool:
        """Take a place for the peer, or else close its connection."""
        try:
            await link.read_ahead(_HANG_UP_SECONDS)
            if link.abandoned:
                self.reporter.show(f"{link.peer} came and went")
                await link.close("the peer hung up at once")
                return False
            async with asyncio.timeout(PLACE_SECONDS):
                return await self._places.acquire()
        except TimeoutError:
            await self._refuse(link)
            return False
        except asyncio.CancelledError:
            await link.close("interrupted")
            raise

    async def _play(self, link: Link) -> None:
        self.reporter.show(f"{link.peer} connected; playing as {self._role}")
        await DxpDriver(
            link, self.make_player(), self.settings, self.reporter, self._starting
        ).run()
        self.reporter.show(f"{link.peer} disconnected")

    async def _refuse(self, link: Link) -> None:
        settings = self.settings
        cause = f"the limit of {settings.max_connections} connections is reached"
        _log.warning("%s: refused: %s (max-connections)", link.peer, cause)
        try:
            with suppress(ProtocolError, TimeoutError):
                async with asyncio.timeout(settings.timeouts.frame):
                    while not settings.initiate and (message := await link.receive()):
                        if isinstance(message, GameRequest):
                            await link.send(GameAccept(settings.name, Acceptance.NO_GAMES))
                            break
            with suppress(ProtocolError):
                await link.send(Chat(f"busy: {cause}"))
        finally:
            await link.close(cause)

    def _link(self, streams: Streams) -> Link:
        settings = self.settings
        variant = "".join(settings.variant.split())
        # All that a replay needs to know, beside the traffic.
        about = (
            f"{peer_address(streams[1])} role={self._role} variant={variant} "
            f"numbering={settings.numbering} games={settings.games_a_connection or 0} "
            f"draw-rules={settings.draw_rules}"
        )
        return Link(streams, Tap(about, self.trace), settings.timeouts)
