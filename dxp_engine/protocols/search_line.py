"""What the protocols need to know of a search."""

from collections.abc import Sequence
from typing import Protocol

from dxp_engine.game import Move
from dxp_engine.game.chances import Chances
from dxp_engine.game.score import Score


class SearchLine(Protocol):
    """A line of play from the search; ``dxp_engine.engine.Info`` is one."""

    @property
    def pv(self) -> Sequence[Move]: ...
    @property
    def known_score(self) -> Score | None: ...
    @property
    def bound(self) -> str: ...
    @property
    def wdl(self) -> Chances | None: ...
    @property
    def depth(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def seconds(self) -> float: ...
    @property
    def rank(self) -> int: ...
