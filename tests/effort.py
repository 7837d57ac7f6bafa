"""``DXP_TEST_EFFORT=N`` gives random tests N times the cases."""

import os
import sys
import threading
from pathlib import Path

EFFORT = int(os.environ.get("DXP_TEST_EFFORT", "1"))
DROPS = 30 * EFFORT


class Holdings:
    """The descriptors and threads that this process has now, to compare with later."""

    def __init__(self):
        self._descriptors, self._threads = _descriptors(), _threads()

    def are_back(self):
        return _descriptors() <= self._descriptors and _threads() <= self._threads


def _descriptors():
    # Windows lists none, and its count of handles takes in every lock and thread.
    return 0 if sys.platform == "win32" else len(list(Path("/dev/fd").iterdir()))


def _threads():
    # The loop's own pool keeps its threads, and has a fixed greatest size.
    return sum(not thread.name.startswith("asyncio_") for thread in threading.enumerate())
