"""Going on when another engine fails a search, and giving up when it fails them all."""

from collections.abc import Callable

from dxp_engine.errors import ProtocolError

_MOST_IN_A_ROW = 10


class Faults:
    """Counts the positions that were passed over, and reports each to ``warn``."""

    def __init__(self, warn: Callable[[str], object] = lambda text: None) -> None:
        self.count = 0
        self._warn = warn
        self._in_a_row = 0

    def passed(self) -> None:
        self._in_a_row = 0

    def failed(self, what: str, error: ProtocolError) -> None:
        self.count += 1
        self._in_a_row += 1
        if self._in_a_row >= _MOST_IN_A_ROW:
            raise ProtocolError(f"the engine failed {self._in_a_row} times in a row: {error}")
        self._warn(f"warning: {what} is not analysed: {error}")
