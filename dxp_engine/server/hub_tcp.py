"""Hub on TCP: the same lines, with an engine for each connection."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path

from dxp_engine.players.trace import Trace
from dxp_engine.players.transport import Address, hang_up, listen, peer_address, tune
from dxp_engine.protocols.hub import replies
from dxp_engine.server.hub import HubDriver, HubSettings

_CHUNK_BYTES = 1 << 16

_log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def hub_server(
    address: Address, settings: HubSettings, trace: Trace, max_connections: int
) -> AsyncIterator[Address]:
    """Serve for as long as the block lasts, and give the address that is in use."""
    # A client on the network has no business naming files on this machine.
    parameters = tuple(option for option in settings.parameters if option.kind is not Path)
    settings = replace(settings, parameters=parameters)
    clients: set[asyncio.Task[None]] = set()
    places = asyncio.Semaphore(max_connections)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = peer_address(writer)
        try:
            if places.locked():
                _log.warning("%s refused: max-connections is %d", peer, max_connections)
                refusal = replies.error(f"busy: max-connections is {max_connections}")
                writer.write(f"{refusal.line}\n".encode())
                return
            async with places:
                tune(writer)
                _log.info("%s connected", peer)
                await HubDriver(_Socket(reader, writer), settings, trace.connection(peer)).run()
                _log.info("%s left", peer)
        finally:
            await hang_up(writer)

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients.add(task := asyncio.create_task(serve(reader, writer)))
        task.add_done_callback(clients.discard)

    server, bound = await listen(address, accept)
    try:
        yield bound
    finally:
        server.close()
        for client in clients:
            client.cancel()
        await asyncio.gather(*clients, return_exceptions=True)


@dataclass(frozen=True, slots=True)
class _Socket:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def read(self) -> bytes:
        return await self.reader.read(_CHUNK_BYTES)

    async def write(self, data: bytes) -> None:
        self.writer.write(data)
        await self.writer.drain()

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
