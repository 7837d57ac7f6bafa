"""Turning a user's file into text. bytesense chooses the encoding."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from dxp_engine.errors import ConfigError, DataFileError
from dxp_engine.files.archives import refuse_archive

# Western, Cyrillic, Central European and Baltic. Each further one makes short files misread.
CODE_PAGES = ["cp1252", "cp1251", "cp1250", "cp1257"]
_UNICODE = ["utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le"]
_EVIDENCE_BYTES = 1 << 20  # Names are sparse among moves.
_BLOCK = 1 << 16


def open_text(file: IO[Any], given: str | None = None) -> tuple[Iterator[str], str | None]:
    """Return a file's text in pieces, with every line end as a newline, and its encoding.

    ``given`` is the encoding of a file that is not Unicode. A file that is open as text has none.
    """
    try:
        b"\xe9a".decode(given or "utf-8", "replace")
    except (LookupError, ValueError):
        raise ConfigError(f"unknown encoding {given!r}") from None
    if isinstance(file.read(0), str):
        return _with_newlines(iter(lambda: file.read(_BLOCK), "")), None
    from bytesense import from_fp  # Most launches read no text, and must be quick.

    name = getattr(file, "name", "<text>")
    data: Any = file if file.seekable() else io.BytesIO(file.read())
    refuse_archive(data, name)
    start, allowed = data.tell(), [*([given] if given else CODE_PAGES), *_UNICODE]
    found = from_fp(data, cp_isolation=allowed, sample_size=_EVIDENCE_BYTES, use_hints=False)
    if not (encoding := found.encoding or given):
        raise DataFileError(f"{name} is not text, or is damaged; if it is text, give its encoding")
    data.seek(start)
    pieces = codecs.iterdecode(iter(lambda: data.read(_BLOCK), b""), encoding, "replace")
    return _with_newlines(pieces), encoding


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text, or raise DataFileError with its name and its fault."""
    try:
        with path.open("rb") as file:
            data = io.BytesIO(file.read(max_bytes + 1))
    except OSError as error:
        raise DataFileError(f"cannot read {path}: {error.strerror}") from None
    if len(data.getbuffer()) > max_bytes:
        raise DataFileError(f"{path} is too large: the limit is {max_bytes:,} bytes")
    data.name = str(path)
    return "".join(open_text(data)[0]).removeprefix("\ufeff")


def _with_newlines(pieces: Iterator[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(newlines.decode, pieces)
    yield newlines.decode("", final=True)
