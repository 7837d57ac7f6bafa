"""A child process as a stream of lines, in bounded memory."""

import asyncio
import subprocess
import time
from collections import deque
from contextlib import suppress
from typing import Self, cast

from dxp_engine.protocols.hub.codec import LineDecoder, command_of, encode_lines
from dxp_engine.transport.command import Command
from dxp_engine.transport.fault import Fault, PlayerError
from dxp_engine.transport.trace import Tap
from dxp_engine.transport.watchdog import DETACHED, ProcessGroup

# What a program may write in answer to one request: so much at once, and more as time passes.
FLOOD_BYTES = 1 << 20
FLOOD_BYTES_A_SECOND = 1 << 16
_MAX_UNREAD_LINES = 1 << 14
_MAX_UNSENT_BYTES = 1 << 20
_KEPT_LINES = 500
_TAIL_LINES = 6
_TAIL_WIDTH = 160
_DRAIN_SECONDS = 0.5


class Process(asyncio.SubprocessProtocol):
    """Its stderr only goes into ``last_output``. Whoever launches it must ``close`` it."""

    def __init__(self, command: Command, tap: Tap | None = None) -> None:
        self.command = command
        self._tap = tap or Tap("")
        self.exited = asyncio.Event()
        self._transport: asyncio.SubprocessTransport
        self._group: ProcessGroup | None = None
        self._decoders = {1: LineDecoder(), 2: LineDecoder()}
        self._lines: deque[tuple[str, float]] = deque(maxlen=_MAX_UNREAD_LINES)
        self._tail: deque[str] = deque(maxlen=_TAIL_LINES)
        self._news = asyncio.Event()
        self._drained = asyncio.Event()
        self._flooded = False
        self._asked_at, self._written = time.monotonic(), 0

    @classmethod
    async def launch(cls, command: Command, tap: Tap | None = None) -> Self:
        try:
            _, process = await asyncio.get_running_loop().subprocess_exec(
                lambda: cls(command, tap),
                *command.words,
                stdin=subprocess.PIPE,  # Even if unused: Moby Dam spins at the end of its input.
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=command.folder,
                **DETACHED,
            )
        except OSError as error:
            message = f"cannot run {command} in {command.folder}: {error.strerror or error}"
            raise PlayerError(message, Fault.CRASH) from None
        return process

    def last_output(self) -> str:
        return " | ".join(line[:_TAIL_WIDTH] for line in self._tail)

    def failure(self) -> PlayerError | None:
        """Return why the process is no longer running, if it is not."""
        if self._flooded:
            return PlayerError("it flooded its output", Fault.FLOOD)
        if (status := self._transport.get_returncode()) is None:
            return None
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return PlayerError(f"it {how}", Fault.CRASH)

    def renew_allowance(self) -> None:
        """A new request has been made, so more output is in order."""
        self._asked_at, self._written = time.monotonic(), 0

    def send(self, *lines: str) -> None:
        """Write lines. If the process has gone, ``receive`` says so after its last words."""
        self.renew_allowance()
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if pipe.is_closing():
            return
        if pipe.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            raise PlayerError("it does not read its input", Fault.HANG)
        for line in lines:
            self._tap.sent(line)
        pipe.write(encode_lines(*lines))

    async def receive(self) -> tuple[str, float]:
        """Return the next line and the time at which it came, or raise PlayerError."""
        while not self._lines:
            if (self._flooded or self._drained.is_set()) and (failure := self.failure()):
                raise failure
            self._news.clear()
            await self._news.wait()
        return self._lines.popleft()

    async def read_until(self, command: str, seconds: float) -> list[str]:
        """Wait for a line that starts with this word. Return the latest lines, up to that one."""
        lines: deque[str] = deque(maxlen=_KEPT_LINES)
        try:
            async with asyncio.timeout(seconds):
                while not lines or command_of(lines[-1]) != command:
                    lines.append((await self.receive())[0])
        except TimeoutError:
            raise PlayerError(f"it did not say '{command}' in {seconds:g} s", Fault.HANG) from None
        return list(lines)

    def end_input(self) -> None:
        cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0)).close()

    async def close(self, patience: float = 0.0) -> None:
        """Give the process so many seconds to exit, then end it and its descendants."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self.exited.wait()
        finally:
            self._kill()
            await self._drained.wait()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._group = ProcessGroup(self._transport.get_pid())

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if self._flooded:
            return
        now = time.monotonic()
        self._written += len(data)
        if self._written > FLOOD_BYTES + FLOOD_BYTES_A_SECOND * (now - self._asked_at):
            self._flooded = True
            self._lines.clear()
            self._kill()
        else:
            self._take(fd, self._decoders[fd].feed(data), now)
        self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd in self._decoders and not self._flooded:
            self._take(fd, self._decoders[fd].finish(), time.monotonic())

    def process_exited(self) -> None:
        self.exited.set()
        self._kill()
        # A descendant that has left the process group could hold the pipes open for ever.
        asyncio.get_running_loop().call_later(_DRAIN_SECONDS, self.connection_lost, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport.close()
        self._drained.set()
        self._news.set()

    def _take(self, fd: int, lines: list[str], now: float) -> None:
        self._tail.extend(lines[-_TAIL_LINES:])
        if fd == 1:
            for line in lines:
                self._tap.received(line)
                self._lines.append((line, now))

    def _kill(self) -> None:
        group, self._group = self._group, None
        if group:
            group.kill()
        if "creationflags" in DETACHED and not self.exited.is_set():
            with suppress(OSError):  # Windows may have refused to put it in a job.
                self._transport.kill()
