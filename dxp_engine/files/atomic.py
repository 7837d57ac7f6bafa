"""Writing files so that a crash leaves the old one whole."""

import contextlib
import os
import sys
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

# Windows cannot replace a file while a watcher or a virus scanner has either one open.
_REPLACE_WAITS = (0.01, 0.03, 0.1, 0.3, 0.6) if sys.platform == "win32" else ()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file, which takes the place of ``path`` once all of it is on disk."""
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        for seconds in _REPLACE_WAITS:
            with contextlib.suppress(PermissionError):
                temporary.replace(path)
                return
            time.sleep(seconds)
        temporary.replace(path)
    except OSError as error:
        if error.filename not in (None, str(temporary)):  # It is about a file being read.
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, once the new content is on disk."""
    # A process that cannot see this one may take the first attempt's file for a leftover.
    with contextlib.suppress(FileNotFoundError):
        with replacing(path) as file:
            file.write(data)
        return
    with replacing(path) as file:
        file.write(data)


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
