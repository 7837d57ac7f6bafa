"""The files that the running command was given to read, none of which it may write.

Paths are noted where a user's words become paths, and checked wherever a file is written, so a
command has nothing to remember. A path is an input unless its setting is one of ``OUTPUTS``.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.errors import ConfigError

OUTPUTS = ("out", "proof", "html", "pdn", "save", "trace")
# How the files begin that commands read without their being named. No output is of these kinds.
_STORES = {
    b"SQLite format 3\0": "a collection or another database",
    b"DXPETABL": "an endgame table",
    b"DXPETSUM": "part of an endgame table",
}

_commands: list[set[str]] = []  # Not a context variable: all threads of a command must see it.


@contextlib.contextmanager
def guarding_inputs() -> Iterator[None]:
    """Run a command. A program that uses the library decides for itself what it overwrites."""
    _commands.append(set())
    try:
        yield
    finally:
        _commands.pop()


def note_input(path: str | Path, setting: str = "") -> None:
    """Raise ConfigError if it is an output that would replace a collection or a table."""
    if _commands and setting in OUTPUTS:
        _refuse_store(path)
    elif _commands and os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long name.
        _commands[-1].add(os.path.realpath(path))


def refuse_input(path: Path) -> None:
    """Raise ConfigError if a file about to be written is an input, under any of its names."""
    for other in tuple(_commands[-1]) if _commands else ():
        with contextlib.suppress(OSError):
            if path.samefile(other):
                raise ConfigError(
                    f"{path} is named twice: it is also an input; "
                    "choose another name for the output"
                )


def _refuse_store(path: str | Path) -> None:
    file = Path(re.sub(r"-(wal|shm)$", "", os.path.realpath(path)))  # SQLite's, beside its file
    with contextlib.suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                head = opened.read(16)
            for kind in (kind for magic, kind in _STORES.items() if head.startswith(magic)):
                raise ConfigError(f"{path} holds {kind}; choose another name for the output")
