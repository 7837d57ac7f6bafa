"""Hub on TCP: the same lines, with an engine for each connection."""

import asyncio
import contextlib
import logging
import math
import socket
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path

from dxp_engine.engine.machine import affordable_tt_size, auto_threads
from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.hub import replies
from dxp_engine.protocols.hub.codec import encode_lines
from dxp_engine.server.hub import HubDriver, HubSettings
from dxp_engine.settings.address import Address
from dxp_engine.settings.option import AUTO
from dxp_engine.transport.listener import Places, listen
from dxp_engine.transport.tcp import hang_up, peer_address, tune
from dxp_engine.transport.trace import Tap, Trace

_CHUNK_BYTES = 1 << 16
_LONGEST_KEEPALIVE_SECONDS = 7200

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TcpTimeouts:
    """Seconds. Hub itself has no timeouts, and on stdio there are none."""

    line: float = 60.0  # From the first byte of a line to its end: enough to type it.
    write: float = 10.0


@contextlib.asynccontextmanager
async def hub_server(
    address: Address, settings: HubSettings, trace: Trace, timeouts: TcpTimeouts
) -> AsyncIterator[Address]:
    """Serve for as long as the block lasts, and give the address that is in use."""
    settings = _for_the_network(settings)
    clients: set[asyncio.Task[None]] = set()
    max_connections, idle = settings.max_connections, settings.idle_timeout
    places = asyncio.Semaphore(max_connections)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = peer_address(writer)
        try:
            if places.locked():
                _log.warning("%s refused: max-connections is %d", peer, max_connections)
                refusal = replies.error(f"busy: max-connections is {max_connections}")
                writer.write(encode_lines(refusal.line))
                return
            async with places:
                link = _Socket(reader, writer, timeouts)
                _probe_after(writer, idle)
                _log.info("%s connected", peer)
                driver = HubDriver(link, settings, Tap(peer, trace), idle)
                _log.info("%s left: %s", peer, await driver.run())
        except ProtocolError as error:
            _log.error("%s: %s; connection closed", peer, error)
            writer.write(encode_lines(replies.error(error).line))
        finally:
            await hang_up(writer)

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients.add(task := asyncio.create_task(serve(reader, writer)))
        task.add_done_callback(clients.discard)

    server = await listen(address, accept, Places(max_connections, b"\r\n"))
    try:
        yield server.address
    finally:
        server.close()
        for client in clients:
            client.cancel()
        await asyncio.gather(*clients, return_exceptions=True)


def _for_the_network(settings: HubSettings) -> HubSettings:
    """A client has no business naming files on this machine, or taking all of its memory."""
    shares = {"threads": auto_threads(1), "tt-size": affordable_tt_size(settings.max_connections)}
    parameters = []
    for option in settings.parameters:
        if share := shares.get(option.name):
            given = getattr(settings.engine, option.field)
            most = max(share, option.default, 0 if given == AUTO else given)
            parameters.append(replace(option, maximum=min(most, option.maximum)))
        elif option.kind is not Path and not option.name.startswith("egdb-"):
            parameters.append(option)
    return replace(settings, parameters=tuple(parameters))


class _Socket:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, timeouts: TcpTimeouts
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._timeouts = timeouts
        self._inside_line = False
        self._line_deadline: float | None = None
        tune(writer)
        # With no buffer of our own, a client that does not read stalls a write, which times out.
        writer.transport.set_write_buffer_limits(0)

    async def read(self) -> bytes:
        # Counted from now, so that our work on earlier lines is not held against the client.
        if self._inside_line and self._line_deadline is None:
            self._line_deadline = asyncio.get_running_loop().time() + self._timeouts.line
        cause = f"line too slow: it has had no end for {self._timeouts.line:g} s"
        async with _within(asyncio.timeout_at(self._line_deadline), cause):
            data = await self._reader.read(_CHUNK_BYTES)
        if b"\n" in data or b"\r" in data:
            self._line_deadline = None
        self._inside_line = not data.endswith((b"\n", b"\r"))
        return data

    async def write(self, data: bytes) -> None:
        self._writer.write(data)
        cause = f"the client does not read: a line has waited {self._timeouts.write:g} s"
        async with _within(asyncio.timeout(self._timeouts.write), cause):
            await self._writer.drain()

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


@contextlib.asynccontextmanager
async def _within(limit: asyncio.Timeout, cause: str) -> AsyncIterator[None]:
    try:
        async with limit:
            yield
    except TimeoutError:
        if limit.expired():
            raise ProtocolError(cause) from None
        raise  # The socket's own: the client's machine has gone.


def _probe_after(writer: asyncio.StreamWriter, seconds: float) -> None:
    """Have TCP ask whether a silent client is still there: an analysis has no other end."""
    option = getattr(socket, "TCP_KEEPIDLE", None) or getattr(socket, "TCP_KEEPALIVE", None)
    if option:
        delay = min(math.ceil(seconds), _LONGEST_KEEPALIVE_SECONDS)
        with contextlib.suppress(OSError):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, option, delay)
