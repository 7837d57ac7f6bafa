"""A hand-driven DXP peer, a scripted player, and a server to point them at."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from dxp_engine.engine import EngineOptions
from dxp_engine.game.pdn import read_pdn
from dxp_engine.players.builtin import EnginePlayer
from dxp_engine.players.player import Choice, Player
from dxp_engine.protocols.dxp.session import Timeouts
from dxp_engine.server.dxp import DxpServer
from dxp_engine.server.dxp_report import Reporter
from dxp_engine.server.dxp_settings import DxpSettings
from dxp_engine.transport.trace import Trace

PATIENCE = 60  # Only a hang waits this long.
QUICK = Timeouts(pause=0, linger=0.05, game_end=PATIENCE)
MOCK = "Mock".ljust(32)
ACCEPT = f"A{MOCK}0"
ACCEPTED = f"A{'Ours':32}0"


def board(**pieces):
    """Return the 50 squares of a GAMEREQ: ``board(w=[28], Z=[5])``."""
    letters = {square: letter for letter, squares in pieces.items() for square in squares}
    return "".join(letters.get(square, "e") for square in range(1, 51))


def request(follower="Z", clock="005", moves="000", start="A"):
    return f"R01{MOCK}{follower}{clock}{moves}{start}"


def small_engine(ponder=False):
    return EnginePlayer(EngineOptions(tt_size=16), ponder=ponder)


class FirstMove(Player):
    """Plays the lowest legal move, while ``may_move`` is set, and keeps a record of its calls."""

    def __init__(self, score=0.0):
        self.score = score
        self.limits = []
        self.calls = []
        self.may_move = asyncio.Event()
        self.may_move.set()

    async def begin_game(self, terms):
        self.calls.append("begin")

    async def play(self, game, limit):
        self.limits.append(limit)
        try:
            await self.may_move.wait()
        except asyncio.CancelledError:
            self.calls.append("cancelled")
            raise
        moves = game.position.legal_moves()
        return Choice(min(moves, key=lambda move: (move.origin, move.target)), self.score, 1)

    async def moved(self, game, limit):
        pass

    async def end_game(self, game):
        self.calls.append("end")

    async def close(self):
        self.calls.append("close")


class Peer:
    """The other end of a connection, in raw text."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, *messages):
        """Send the messages in one write."""
        self.writer.write("".join(f"{message}\0" for message in messages).encode("latin-1"))

    async def read(self):
        """Return the next message, with the seconds of a MOVE zeroed: they depend on the load."""
        async with asyncio.timeout(PATIENCE):
            text = (await self.reader.readuntil(b"\0"))[:-1].decode("ascii")
        return f"M0000{text[5:]}" if text.startswith("M") else text

    async def ask(self, *messages):
        self.send(*messages)
        return await self.read()

    async def rest(self):
        """Return the messages that come before the engine hangs up."""
        messages = []
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                messages.append(await self.read())
        return messages


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        await asyncio.sleep(0.005)


@dataclass
class Rig:
    """Starts engines, and closes every mock connection when the test ends."""

    pdn: object

    def __post_init__(self):
        self.lines, self.peers = [], []

    def engine(self, player=FirstMove, trace=None, timeouts=None, **settings):
        timeouts = replace(QUICK, **timeouts or {})
        settings = DxpSettings(**{"name": "Ours", "pdn": self.pdn, **settings}, timeouts=timeouts)
        reporter = Reporter(settings.name, settings.pdn, self.lines.append)
        make_player = (lambda: player) if isinstance(player, Player) else player
        return DxpServer(settings, make_player, reporter, trace or Trace())

    def listening(self, player=FirstMove, **settings):
        return self.engine(player, listen="127.0.0.1:0", **settings).listening()

    async def call(self, address):
        self.peers.append(Peer(*await asyncio.open_connection(address.host, address.port)))
        return self.peers[-1]

    @asynccontextmanager
    async def peer(self, player=FirstMove, **settings):
        """Yield a mock that has connected to a listening engine."""
        async with self.listening(player, **settings) as address:
            yield await self.call(address)

    @asynccontextmanager
    async def listening_peer(self, player=FirstMove, **settings):
        """Yield a mock to which an engine has connected, and the task that runs the engine."""
        arrivals = asyncio.Queue()
        server = await asyncio.start_server(
            lambda *streams: arrivals.put_nowait(Peer(*streams)), "127.0.0.1", 0
        )
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        task = asyncio.create_task(self.engine(player, connect=address, **settings).run())
        try:
            self.peers.append(await asyncio.wait_for(arrivals.get(), PATIENCE))
            yield self.peers[-1], task
        finally:
            server.close()
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    @property
    def saved(self):
        return self.pdn.read_text(encoding="utf-8") if self.pdn.exists() else ""

    @property
    def saved_moves(self):
        return [str(move) for move in next(read_pdn(self.pdn)).moves()]

    @property
    def games_saved(self):
        return self.saved.count("[Result ")
