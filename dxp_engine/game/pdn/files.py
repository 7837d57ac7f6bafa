"""Saving games to PDN files, in UTF-8."""

import codecs
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, Protocol

from dxp_engine.errors import PdnError
from dxp_engine.storage import replace_file


class Writable(Protocol):
    """A Game or a GameTree."""

    def pdn(self) -> str: ...


def append_game(path: str | os.PathLike[str], game: Writable) -> None:
    """Add a game to the end of a file, in one write, and return once it is on disk."""
    data = game.pdn().encode()
    path = Path(path)
    regular = path.is_file() or not path.exists()  # Not a pipe or a terminal.
    with path.open("a+b" if regular else "ab") as file:
        if regular and file.seek(0, os.SEEK_END):
            _refuse_utf16(file, path)
            data = b"\n" + data
        file.write(data)
        file.flush()
        if regular:
            os.fsync(file.fileno())


def prepare_to_append(path: Path) -> None:
    """Make the file and its folder, so that what would stop ``append_game`` shows before play."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_file():
        with path.open("a+b") as file:
            _refuse_utf16(file, path)
    else:
        path.open("ab").close()


def _refuse_utf16(file: IO[bytes], path: Path) -> None:
    file.seek(0)
    if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise PdnError(f"cannot add to {path}: it is UTF-16; run pdn convert on it first")


def write_pdn(target: str | os.PathLike[str] | IO[Any], games: Iterable[Writable]) -> None:
    """Write games as they come. A file named by path is replaced only once all are on disk."""
    if not isinstance(target, str | os.PathLike):
        for index, game in enumerate(games):
            text = "\n" * bool(index) + game.pdn()
            target.write(text if hasattr(target, "encoding") else text.encode(errors="replace"))
        return
    path = Path(target)
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            write_pdn(file, games)
        return
    path = path.resolve()
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        file = temporary.open("wb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    try:
        with file:
            write_pdn(file, games)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        replace_file(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
