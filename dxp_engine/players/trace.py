"""Reading a trace."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.errors import DataFileError
from dxp_engine.transport.trace import FORMAT, VERSION, Kind

_MAX_LINE_LENGTH = 1 << 24


@dataclass(frozen=True, slots=True)
class TraceEvent:
    seconds: float  # Since the start of the run
    connection: str
    kind: Kind
    data: str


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
