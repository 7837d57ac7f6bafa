"""Traces: the traffic of either protocol, both ways and with times, as JSON Lines.

Each run appends a header and then one line an event. Data is text: a Hub line without its line
end, or DXP bytes as they were read or written, decoded as Latin-1 so that no byte is lost.
"""

import itertools
import json
import logging
import os
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Self

from dxp_engine.version import __version__

FORMAT = "dxp-engine-trace"
VERSION = 1

_log = logging.getLogger(__name__)


class TraceKind(StrEnum):
    OPEN = "open"  # The data names the peer.
    IN = "in"
    OUT = "out"
    CLOSE = "close"  # The data gives the cause.


class Trace:
    """Appends to a trace file. Without a path it records nothing."""

    def __init__(self, path: Path | None = None, protocol: str = "") -> None:
        # Unbuffered, so that a trace is whole up to the crash that it is meant to explain.
        self._file = path.open("ab", buffering=0) if path else None
        self._start = time.monotonic()
        self._numbers = itertools.count(1)
        self._write(format=FORMAT, version=VERSION, protocol=protocol, engine=__version__)

    def open(self, peer: str) -> str:
        """Record a new connection, and return its name."""
        # The process id keeps apart the runs that share a file, as a bot's games do.
        name = f"{os.getpid()}.{next(self._numbers)}"
        self.record(name, TraceKind.OPEN, peer)
        return name

    def record(self, connection: str, kind: TraceKind, data: str) -> None:
        seconds = round(time.monotonic() - self._start, 4)
        self._write(seconds=seconds, connection=connection, kind=kind, data=data)

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _write(self, **fields: object) -> None:
        if self._file is None:
            return
        try:
            self._file.write(json.dumps(fields).encode() + b"\n")
        except OSError as error:  # A full disk must not lose the game.
            _log.warning("the trace stops here: cannot write %s: %s", self._file.name, error)
            self.close()


def open_trace(path: Path | None, protocol: str, *others: Path | None) -> Trace:
    """Check the file, which must be none of the others. It has no lock: runs may share it."""
    if path:
        from dxp_engine.jobs.output import check_output  # An engine starts sooner without it.

        check_output(path, *others)
    return Trace(path, protocol)


class Tap:
    """One connection's share of a trace. If it outlasts a game, it can move to another file."""

    def __init__(self, peer: str, trace: Trace | None = None) -> None:
        self._peer = peer
        self.move_to(trace)

    def move_to(self, trace: Trace | None) -> None:
        self._trace = trace or Trace()
        self._name = self._trace.open(self._peer)

    def received(self, data: str) -> None:
        self._trace.record(self._name, TraceKind.IN, data)

    def sent(self, data: str) -> None:
        self._trace.record(self._name, TraceKind.OUT, data)

    def closed(self, cause: str = "") -> None:
        self._trace.record(self._name, TraceKind.CLOSE, cause)
