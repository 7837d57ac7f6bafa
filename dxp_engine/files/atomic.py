"""Writing files so that a crash leaves the old one whole."""

import contextlib
import os
import sys
import time
from collections.abc import Collection
from pathlib import Path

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
