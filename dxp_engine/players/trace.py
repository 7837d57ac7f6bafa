"""Traces: the traffic of either protocol, both ways and with times, as JSON Lines.

Each run appends a header and then one line an event. Data is text: a Hub line without its line
end, or DXP bytes as they were read or written, decoded as Latin-1 so that no byte is lost.
"""

import itertools
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from dxp_engine.errors import DataFileError
from dxp_engine.version import __version__

FORMAT = "dxp-engine-trace"
VERSION = 1
_MAX_LINE_LENGTH = 1 << 24

_log = logging.getLogger(__name__)


class Kind(StrEnum):
    OPEN = "open"  # The data names the peer.
    IN = "in"
    OUT = "out"
    CLOSE = "close"  # The data gives the cause.


@dataclass(frozen=True, slots=True)
class TraceEvent:
    seconds: float  # Since the start of the run
    connection: str
    kind: Kind
    data: str


class Trace:
    """Appends to a trace file. Without a path it records nothing."""

    def __init__(self, path: Path | None = None, protocol: str = "") -> None:
        # Unbuffered, so that a trace is whole up to the crash that it is meant to explain.
        self._file = path.open("ab", buffering=0) if path else None
        self._start = time.monotonic()
        self._numbers = itertools.count(1)
        self._write(format=FORMAT, version=VERSION, protocol=protocol, engine=__version__)

    def connection(self, peer: str) -> "ConnectionTrace":
        # The process id keeps apart the runs that share a file, as a bot's games do.
        name = f"{os.getpid()}.{next(self._numbers)}"
        self.record(name, Kind.OPEN, peer)
        return ConnectionTrace(self, name)

    def record(self, connection: str, kind: Kind, data: str) -> None:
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


@dataclass(frozen=True, slots=True)
class ConnectionTrace:
    """One connection's share of a trace."""

    trace: Trace
    name: str

    def received(self, data: str) -> None:
        self.trace.record(self.name, Kind.IN, data)

    def sent(self, data: str) -> None:
        self.trace.record(self.name, Kind.OUT, data)

    def closed(self, cause: str = "") -> None:
        self.trace.record(self.name, Kind.CLOSE, cause)


def read_trace(path: Path, protocol: str) -> Iterator[TraceEvent]:
    """Yield the events of a trace of this protocol, or raise DataFileError with the line."""
    seen_header = False
    for number, line in _lines(path):
        try:
            fields = json.loads(line)
            if "format" in fields or not seen_header:
                _check_header(fields, protocol)
                seen_header = True
            else:
                yield _event(fields)
        except KeyError as error:
            raise DataFileError(f"{path}, line {number}: the field {error} is missing") from None
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise DataFileError(f"{path}, line {number}: bad trace line: {error}") from None
    if not seen_header:
        raise DataFileError(f"{path} is empty, not a trace")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open("rb") as start:  # A trace that came by mail may have met a Windows editor.
            encoding = json.detect_encoding(start.read(4))
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_LENGTH), ""), 1):
                if line.strip():
                    yield number, line
    except (OSError, UnicodeError) as error:
        raise DataFileError(f"cannot read trace {path}: {error}") from None


def _check_header(fields: object, protocol: str) -> None:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise ValueError(f"expected a {FORMAT} header")
    if fields["version"] != VERSION:
        raise ValueError(f"format version {fields['version']!r}; this release reads {VERSION}")
    if fields["protocol"] != protocol:
        raise ValueError(f"it records {fields['protocol']!r}, not {protocol!r}")


def _event(fields: dict[str, str]) -> TraceEvent:
    if not isinstance(fields["data"], str):
        raise ValueError("the data is not text")
    return TraceEvent(
        float(fields["seconds"]), str(fields["connection"]), Kind(fields["kind"]), fields["data"]
    )
