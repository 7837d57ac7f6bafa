"""Reading a trace of ours, to replay it in a test."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.transport.trace import FORMAT, VERSION, TraceKind


@dataclass(frozen=True, slots=True)
class TraceEvent:
    seconds: float  # Since the start of the run
    connection: str
    kind: TraceKind
    data: str


def read_trace(path: Path, protocol: str) -> Iterator[TraceEvent]:
    for fields in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if "format" not in fields:
            yield TraceEvent(**fields | {"kind": TraceKind(fields["kind"])})
        else:
            assert (fields["format"], fields["version"]) == (FORMAT, VERSION)
            assert fields["protocol"] == protocol
