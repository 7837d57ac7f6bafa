"""DXP messages over a stream: framing, pacing, tracing, and limits on what a peer sends."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.dxp.codec import ENCODING, Decoder, encode
from dxp_engine.protocols.dxp.messages import Chat, GameRequest, Message
from dxp_engine.protocols.dxp.session import Timeouts
from dxp_engine.transport.tcp import Streams, describe, hang_up, peer_address, tune
from dxp_engine.transport.trace import Tap

MAX_UNANSWERED_BYTES = 65536  # Of chat, padding and ignored messages between two of ours.
MAX_BACKLOG = 32  # Messages, other than chat, that a peer may send without reading an answer.
_READ_BYTES = 4096

_log = logging.getLogger(__name__)


class Link:
    """One task may receive while another sends. Every failure is a ProtocolError."""

    def __init__(
        self,
        streams: Streams,
        trace: Tap,
        timeouts: Timeouts,
        warn: Callable[[str], object] | None = None,
    ) -> None:
        """``warn`` hears of harmless departures from DXP, which are otherwise logged."""
        self._reader, self._writer = streams
        self.peer = peer = peer_address(self._writer)
        self._trace = trace
        self._timeouts = timeouts
        self._decoder = Decoder(warn or (lambda text: _log.warning("%s: %s", peer, text)))
        self._inbox: deque[Message] = deque()
        self._fault: ProtocolError | None = None
        self._frame_deadline: float | None = None
        self._unanswered_bytes = 0
        self._last_sent = 0.0
        self._heard = asyncio.Event()  # The peer has spoken since our last message.
        self._heard.set()
        tune(self._writer)
        # With no buffer of our own, a peer that does not read stalls a send, which then times out.
        self._writer.transport.set_write_buffer_limits(0)

    @property
    def abandoned(self) -> bool:
        """Whether the peer has hung up, leaving at most a request that nobody waits on."""
        reader = self._reader
        if self._fault or self._decoder.partial or not (reader.at_eof() or reader.exception()):
            return False
        return all(isinstance(message, GameRequest) for message in self._inbox)

    async def read_ahead(self, seconds: float) -> None:
        """Take in what comes at once, so that a hang-up right behind a request is seen."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                try:
                    while len(self._inbox) < 2 and (data := await self._read()):
                        self._take(data)
                except ProtocolError as fault:
                    self._fault = fault

    async def receive(self) -> Message | None:
        """Return the next message, or None once the peer has closed the connection."""
        while not self._inbox:
            if self._fault:
                raise self._fault
            data = await self._read()
            if not data:
                if partial := self._decoder.partial:
                    raise ProtocolError(f"the peer closed the connection inside {partial[:20]!a}")
                return None
            try:
                self._take(data)
            except ProtocolError as fault:
                self._fault = fault  # The good messages before it still count.
        return self._inbox.popleft()

    async def ready(self) -> None:
        """Wait until a message would not share one read with our last."""
        wait = self._last_sent + self._timeouts.pause - time.monotonic()
        if wait > 0 and not self._heard.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._heard.wait()

    async def send(self, message: Message) -> None:
        """Send a message. If the peer has gone, ``receive`` says so after its last words."""
        data = encode(message)
        await self.ready()
        self._heard.clear()
        self._last_sent, self._unanswered_bytes = time.monotonic(), 0
        if self._writer.is_closing():
            return
        self._trace.sent(data.decode(ENCODING))
        self._writer.write(data)
        try:
            async with asyncio.timeout(self._timeouts.write):
                await self._writer.drain()
        except TimeoutError:
            self._writer.transport.abort()
            raise ProtocolError(
                f"the peer does not read: a message has waited {self._timeouts.write:g} s"
            ) from None
        except OSError as error:
            _log.debug("%s: cannot write: %s", self.peer, describe(error))

    async def close(self, cause: str = "") -> None:
        self._trace.closed(cause)
        await hang_up(self._writer)

    async def _read(self) -> bytes:
        limit = asyncio.timeout_at(self._frame_deadline)
        try:
            async with limit:
                return await self._reader.read(_READ_BYTES)
        except ConnectionError:
            return b""  # A reset is how a peer with unread input hangs up.
        except OSError as error:
            if not limit.expired():
                raise ProtocolError(f"the connection failed: {describe(error)}") from None
        raise ProtocolError(
            f"message too slow: {self._decoder.partial[:20]!a} has had no NUL "
            f"for {self._timeouts.frame:g} s"
        )

    def _take(self, data: bytes) -> None:
        self._trace.received(data.decode(ENCODING))
        self._unanswered_bytes += len(data)
        if self._unanswered_bytes > MAX_UNANSWERED_BYTES:
            raise ProtocolError(f"flood: over {MAX_UNANSWERED_BYTES} bytes that need no answer")
        backlog = 0
        for message in self._decoder.feed(data):
            self._frame_deadline = None
            if not isinstance(message, Chat):
                self._heard.set()
                if (backlog := backlog + 1) > MAX_BACKLOG:
                    self._inbox.clear()
                    raise ProtocolError(
                        f"the peer does not read: over {MAX_BACKLOG} messages came at once"
                    )
            self._inbox.append(message)
        if self._decoder.partial and self._frame_deadline is None:
            self._frame_deadline = asyncio.get_running_loop().time() + self._timeouts.frame
