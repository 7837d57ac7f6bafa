"""Saving games to PDN files."""

import os
from pathlib import Path
from typing import Protocol


class Writable(Protocol):
    """A Game or a GameTree."""

    def pdn(self) -> str: ...


def append_game(path: str | os.PathLike[str], game: Writable) -> None:
    """Add a game to the end of a file, in one write, and return once it is on disk."""
    data = game.pdn().encode()
    with Path(path).open("ab") as file:
        file.write(b"\n" + data if file.tell() else data)
        file.flush()
        os.fsync(file.fileno())
