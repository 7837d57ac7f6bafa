"""An engine's traffic, held in memory until the end of a game shows whether it is wanted."""

import json
import time
from collections import deque

from dxp_engine.transport.trace import FORMAT, VERSION, Trace, TraceKind
from dxp_engine.version import __version__

_MAX_CHARACTERS = 4 << 20  # Past this the oldest events go: a fault is explained by the newest.
_OVERHEAD = 64


class TrafficLog(Trace):
    def __init__(self, protocol: str) -> None:
        super().__init__()
        self._protocol = protocol
        self._began = time.monotonic()
        self._events: deque[tuple[float, str, TraceKind, str]] = deque()
        self._size = 0

    def record(self, connection: str, kind: TraceKind, data: str) -> None:
        self._events.append((time.monotonic(), connection, kind, data))
        self._size += len(data) + _OVERHEAD
        while self._size > _MAX_CHARACTERS:
            self._size -= len(self._events.popleft()[3]) + _OVERHEAD

    def clear(self) -> None:
        self._events.clear()
        self._began, self._size = time.monotonic(), 0

    def text(self) -> str:
        """Return it as a trace file, or nothing if there was no traffic."""
        if not self._events:
            return ""
        header = {"format": FORMAT, "version": VERSION, "protocol": self._protocol}
        events = (
            {"seconds": round(at - self._began, 4), "connection": name, "kind": kind, "data": data}
            for at, name, kind, data in self._events
        )
        return "".join(
            f"{json.dumps(line)}\n" for line in (header | {"engine": __version__}, *events)
        )
