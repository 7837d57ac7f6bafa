"""What the Hub tests share: a stand-in for a search result, and a client for a real process."""

import asyncio
import contextlib
import sys

from dxp_engine.engine import EngineOptions, Info
from dxp_engine.protocols.hub.actions import Send
from dxp_engine.protocols.hub.codec import command_of
from dxp_engine.server.hub import HubSettings
from dxp_engine.server.hub_tcp import TcpTimeouts, hub_server
from dxp_engine.settings.address import Address
from dxp_engine.transport.tcp import hang_up
from dxp_engine.transport.trace import Trace

START = "W" + "b" * 20 + "e" * 10 + "w" * 20
COMMAND = [sys.executable, "-m", "dxp_engine", "hub", "--tt-size", "16"]
PATIENCE = 60


def finding(*moves, rank=1):
    return Info(moves, score=0.25, depth=7, nodes=2_000_000, seconds=0.5, rank=rank)


def sent(actions):
    return [action.line for action in actions if isinstance(action, Send)]


def board(side, size=50, **squares):
    """Write a Hub position: ``board("W", w=[28], B=[1])``."""
    letters = {square: letter for letter, group in squares.items() for square in group}
    return side + "".join(letters.get(square, "e") for square in range(1, size + 1))


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, *lines):
        self.writer.write("".join(f"{line}\n" for line in lines).encode())

    async def until(self, command):
        """Return the lines up to and including the next with this command."""
        lines = []
        while not lines or command_of(lines[-1]) != command:
            line = await asyncio.wait_for(self.reader.readline(), PATIENCE)
            assert line, f"the engine hung up after {lines}"
            lines.append(line.decode("ascii").rstrip("\n"))
        return lines


def server(max_connections, **timeouts):
    settings = HubSettings(EngineOptions(tt_size=16), max_connections=max_connections)
    return hub_server(Address("127.0.0.1", 0), settings, Trace(), TcpTimeouts(**timeouts))


@contextlib.asynccontextmanager
async def connected(address):
    reader, writer = await asyncio.open_connection(address.host, address.port)
    try:
        yield Client(reader, writer)
    finally:
        await hang_up(writer)


@contextlib.asynccontextmanager
async def engine_process(*flags, **keywords):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *flags, stdin=pipe, stdout=pipe, stderr=pipe, **keywords
    )
    try:
        yield process, Client(process.stdout, process.stdin)
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()
