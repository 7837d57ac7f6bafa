"""Hub on standard input and output."""

import asyncio
import contextlib
import os
import sys
import threading
import time

from dxp_engine.server.hub import HubDriver, HubSettings
from dxp_engine.transport.trace import Tap, Trace

_STDIN, _STDOUT = 0, 1
_CHUNK_BYTES = 1 << 16
_MAX_WAIT_FOR_READER_SECONDS = 0.25


async def serve_stdio(settings: HubSettings, trace: Trace) -> None:
    await HubDriver(_StandardStreams(), settings, Tap("stdio", trace)).run()


class _StandardStreams:
    """Reads on a thread, because Windows cannot select on a pipe or a console."""

    def __init__(self) -> None:
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue()
        self._wanted = threading.Semaphore(1)  # Reads one chunk ahead.
        self._client_reads = True
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._pump, args=[loop], name="stdin", daemon=True).start()

    async def read(self) -> bytes:
        self._wanted.release()
        return await self._chunks.get()

    async def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(_STDOUT, data) :]

    async def pause(self, seconds: float) -> None:
        start = time.perf_counter()
        # The loop's timers can fire a whole tick early on Windows.
        while (left := start + seconds - time.perf_counter()) > 0:
            await asyncio.sleep(left)
        # On a busy machine the client may not have run yet, and a gap alone is a race.
        while self._client_reads and _unread_output():
            await asyncio.sleep(0.002)
            self._client_reads = time.perf_counter() < start + _MAX_WAIT_FOR_READER_SECONDS

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        data = b"-"
        while data:
            self._wanted.acquire()
            try:
                # Not sys.stdin: a thread that holds its lock makes the interpreter abort at exit.
                data = os.read(_STDIN, _CHUNK_BYTES)
            except OSError:
                data = b""
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._chunks.put_nowait, data)


def _unread_output() -> bool:
    """Return whether the output pipe still holds bytes, where the system can tell."""
    if sys.platform != "linux":
        return False
    import fcntl
    import stat
    import termios

    try:
        is_pipe = stat.S_ISFIFO(os.fstat(_STDOUT).st_mode)
        return is_pipe and any(fcntl.ioctl(_STDOUT, termios.FIONREAD, bytes(4)))
    except OSError:
        return False
