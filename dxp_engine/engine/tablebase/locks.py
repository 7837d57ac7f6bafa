"""One build at a time in a folder: one that somebody waits for, or else one in the background."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.files.lock import InUseError, lock_file

POLL_SECONDS = 0.2


@contextlib.contextmanager
def sole_build(folder: Path) -> Iterator[None]:
    """Hold the folder, or raise InUseError. A background build gives way."""
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as held:
        for pause in 0.01, 0.05, None:  # has_builder holds the lock for an instant.
            try:
                held.enter_context(lock_file(folder / "build"))
                break
            except InUseError:
                if pause is None:
                    raise InUseError(
                        f"another dxp-engine command is building tables in {folder}; wait for it"
                    ) from None
                time.sleep(pause)
        yield


def has_builder(folder: Path) -> bool:
    """Tell whether anyone is within ``sole_build``."""
    try:
        with lock_file(folder / "build"):
            return False
    except InUseError:
        return True


@contextlib.contextmanager
def background_turn(folder: Path) -> Iterator[None]:
    """Be the one process that builds in the background, or raise InUseError."""
    folder.mkdir(parents=True, exist_ok=True)
    with lock_file(folder / "background"):
        yield
