"""A build in a child process of the lowest priority.

A thread would not do: while it waited for the processor, it could be holding the GIL.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Self

from dxp_engine.errors import DataFileError, DraughtsError

_PACKAGE_HOME = Path(__file__).parents[3]
_LOWEST_PRIORITY = 19
# The priority drops before the imports, and the package is this one whatever the folder holds.
_PROGRAM = f"""
import os, sys
if hasattr(os, "nice"):
    os.nice({_LOWEST_PRIORITY})
if sys.argv[1] not in sys.path:
    sys.path.insert(0, sys.argv[1])
from {__name__} import _serve
_serve(*sys.argv[2:])
"""


class BackgroundBuild:
    """Builds tables, the smallest first, until the ``with`` block or this process ends."""

    def __init__(self, variant: str, pieces: int, directory: Path, draw_rules: str) -> None:
        if not sys.executable or getattr(sys, "frozen", False):
            raise DataFileError("there is no Python program to build them in the background")
        # A group of its own, since Ctrl-C is for the parent to act on.
        flags, group = 0, None
        if sys.platform == "win32":
            flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
        else:
            group = 0
        arguments = map(str, (_PACKAGE_HOME, variant, pieces, directory, draw_rules))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            creationflags=flags,
            process_group=group,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._process:
            self._process.kill()

    def has_finished(self) -> bool:
        """Raise DataFileError if it has failed."""
        status = self._process.poll()
        if status:
            assert self._process.stderr
            said = self._process.stderr.read().decode(errors="replace").strip()
            raise DataFileError(said.rpartition("\n")[2] or f"the build ended with status {status}")
        return status == 0


def _serve(variant: str, pieces: str, directory: str, draw_rules: str) -> None:
    from dxp_engine.engine.tablebase.build import TableBuild

    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        for size in range(2, int(pieces) + 1):
            # One thread: at any priority, more would take caches and power from the searches.
            TableBuild(variant, size, Path(directory), 1, draw_rules).run()
    except (DraughtsError, OSError) as error:
        sys.exit(str(error))


def _end_with_parent() -> None:
    os.read(0, 1)  # Nothing is ever sent, and the pipe closes however the parent ends.
    os._exit(1)
