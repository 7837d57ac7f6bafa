"""DXP in its four roles: listening or connecting, as Initiator or as Follower."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from dxp_engine.errors import DraughtsError, ProtocolError
from dxp_engine.players.player import Player
from dxp_engine.protocols.dxp.messages import Acceptance, Chat, GameAccept, GameRequest
from dxp_engine.server.dxp_driver import Driver
from dxp_engine.server.dxp_report import Reporter
from dxp_engine.server.dxp_settings import DxpSettings
from dxp_engine.transport.dxp_link import Link
from dxp_engine.transport.tcp import Address, Streams, connect, listen, peer_address
from dxp_engine.transport.trace import Trace

MAX_REFUSALS = 64  # Connections past the limit that are waiting to hear why. More are just closed.

_log = logging.getLogger(__name__)


@dataclass
class DxpServer:
    """Puts a new Player behind each DXP connection."""

    settings: DxpSettings
    make_player: Callable[[], Player]
    reporter: Reporter
    trace: Trace = field(default_factory=Trace)
    _served: set[asyncio.Task[None]] = field(default_factory=set, init=False)
    _refused: set[asyncio.Task[None]] = field(default_factory=set, init=False)

    async def run(self) -> None:
        """Connect and play until that connection ends, or listen until cancelled."""
        if self.settings.connect is not None:
            await self._play(await connect(self.settings.address, self.settings.connect_timeout))
            return
        async with self.listening() as address:
            self.reporter.show(f"listening on {address} as {self._role}; Ctrl-C stops")
            await asyncio.Event().wait()

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[Address]:
        """Serve peers until the block ends, then end their games and wait for that."""
        server, address = await listen(self.settings.address, self._accept)
        try:
            yield address
        finally:
            server.close()
            await asyncio.sleep(0)  # A task cancelled before its first step would not hang up.
            tasks = self._served | self._refused
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    @property
    def _role(self) -> str:
        return "Initiator" if self.settings.initiate else "Follower"

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._served) < self.settings.max_connections:
            tasks, work = self._served, self._serve
        elif len(self._refused) < MAX_REFUSALS:
            tasks, work = self._refused, self._refuse
        else:
            writer.transport.abort()
            return
        task = asyncio.create_task(work((reader, writer)))
        tasks.add(task)
        task.add_done_callback(tasks.discard)

    async def _serve(self, streams: Streams) -> None:
        peer = peer_address(streams[1])
        try:
            await self._play(streams)
        except DraughtsError as error:
            _log.error("%s: %s; connection closed", peer, error)

    async def _play(self, streams: Streams) -> None:
        link = self._link(streams)
        self.reporter.show(f"{link.peer} connected; playing as {self._role}")
        await Driver(link, self.make_player(), self.settings, self.reporter).run()
        self.reporter.show(f"{link.peer} disconnected")

    async def _refuse(self, streams: Streams) -> None:
        link, settings = self._link(streams), self.settings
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
        # All that a replay needs to know, beside the traffic.
        about = (
            f"{peer_address(streams[1])} role={self._role} variant={settings.dialect.variant} "
            f"numbering={settings.numbering} games={settings.games_a_connection or 0}"
        )
        return Link(streams, self.trace.connection(about), settings.timeouts)
