"""Writing files so that a crash leaves the old one whole, and the envelope of binary files."""

import contextlib
import os
import struct
import sys
import time
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.errors import DataFileError

# Magic word, format version, variant, payload length, CRC-32 of the payload.
_HEADER = struct.Struct("<8sI16sQI")
# Windows cannot replace a file while a watcher or a virus scanner has either one open.
_REPLACE_WAITS = (0.01, 0.03, 0.1, 0.3, 0.6) if sys.platform == "win32" else ()


def replace_file(source: Path, target: Path) -> None:
    """Rename a file over another, outlasting a brief reader."""
    for seconds in _REPLACE_WAITS:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
    try:
        source.replace(target)
    except OSError as error:  # It would name the temporary file.
        raise OSError(error.errno, error.strerror, str(target)) from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, once the new content is on disk."""
    try:
        _write_and_rename(path, data)
    except FileNotFoundError:  # A process that cannot see this one took the file for a leftover.
        _write_and_rename(path, data)


def remove_leftovers(folder: Path, names: Collection[str]) -> None:
    """Delete what killed processes had written of these files. A running writer keeps its own."""
    for temporary in folder.glob("*.tmp"):
        name, _, process = temporary.stem.rpartition(".")
        if name in names and process.isdecimal() and not _is_running(int(process)):
            with contextlib.suppress(OSError):
                temporary.unlink()


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # There os.kill would end it, and an open file is safe anyway.
        return False
    try:
        os.kill(process, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True


def _write_and_rename(path: Path, data: bytes) -> None:
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace_file(temporary, path)
    except OSError as error:  # It would name the temporary file, or none.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class BinaryFormat:
    """One kind of binary file: a 40-byte header, then the payload."""

    name: str
    magic: bytes
    version: int

    def write(self, path: Path, variant: str, payload: bytes) -> None:
        header = _HEADER.pack(
            self.magic, self.version, variant.encode(), len(payload), zlib.crc32(payload)
        )
        write_atomically(path, header + payload)

    def read(self, path: Path, variant: str) -> memoryview:
        """Return the payload, or raise DataFileError with the file's name and its fault."""
        try:
            data = path.read_bytes()
        except OSError as error:
            raise DataFileError(f"cannot read {self.name} file {path}: {error.strerror}") from error
        return self.unwrap(memoryview(data), path, variant)

    def unwrap(self, data: memoryview, path: Path, variant: str) -> memoryview:
        """Check the bytes of a whole file, read or mapped from ``path``, and return the payload."""
        if len(data) < _HEADER.size or data[:8] != self.magic:
            raise DataFileError(f"{path} is not a dxp-engine {self.name} file")
        _, version, stored_name, length, checksum = _HEADER.unpack_from(data)
        stored = stored_name.rstrip(b"\0").decode("ascii", "replace")
        payload = data[_HEADER.size :]
        if version != self.version:
            fault = f"has format version {version}; this release reads version {self.version}"
        elif stored != variant:
            fault = f"is for {stored!r}, not {variant!r}"
        elif len(payload) != length:
            fault = f"is damaged: it holds {len(payload)} bytes of data, not {length}"
        elif zlib.crc32(payload) != checksum:
            fault = "is damaged: its checksum is wrong"
        else:
            return payload
        raise DataFileError(f"{self.name} file {path} {fault}")
