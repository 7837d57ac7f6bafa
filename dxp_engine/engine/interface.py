"""An engine as the rest of the program sees it: positions and limits in, moves out."""

import asyncio
import contextlib
import queue
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator
from dataclasses import dataclass, replace
from typing import Self, TypedDict, Unpack

from dxp_engine.engine.info import Info
from dxp_engine.engine.limit import Limit, is_timed
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.search_handle import Search
from dxp_engine.engine.steering import Moves, after_pass, chosen_moves
from dxp_engine.errors import ConfigError, GameOverError, InvalidPositionError
from dxp_engine.game import Move, Position, Variant
from dxp_engine.game.score import Score
from dxp_engine.jobs.threads import WAKE_SECONDS, on_this_loop

_INFINITE = Limit()


@dataclass(frozen=True, slots=True)
class Request:
    """A search that has been asked for, in a position with a legal move."""

    position: Position
    limit: Limit
    options: EngineOptions
    ponder: bool
    analyze: bool
    report: Callable[[Info], object] | None
    moves: tuple[Move, ...] | None = None  # Those to search, unless it is all

    @property
    def in_game(self) -> bool:
        """Whether it asks for a move to play against time, and not for the truth of a position."""
        studying = self.analyze or self.moves or self.options.multipv > 1
        return is_timed(self.limit) and not studying


class Steering(TypedDict, total=False):
    """Where a search is to look. Moves may be given as text, and an illegal one is refused."""

    only: Moves | None
    exclude: Moves
    threat: bool  # Search as if the side to move had passed. Moves and scores are the opponent's.


class AnyEngine(ABC):
    """Ours or another program. It searches positions of any variant, one at a time.

    A new search waits for those before it, but stops an analysis stream, a ponder search or a
    search with no limit. Use one engine for each game that is to run side by side.
    """

    def __init__(
        self, name: str, options: EngineOptions, lacks: frozenset[str] = frozenset()
    ) -> None:
        self.name = name
        self.options = options  # May be replaced between searches.
        self.lacks = lacks  # What it refuses, of analysis, depth, nodes, infinite and skill
        self._game = 0  # Counts new_game() calls.
        self._stream: Search | None = None

    @abstractmethod
    def load(self, variant: Variant | str = "international") -> None:
        """Get ready now, before a clock is running, so that a mistake in the settings shows."""

    @abstractmethod
    def close(self) -> None:
        """Stop every search, wait for it, and free what the engine holds."""

    @abstractmethod
    def evaluate(self, position: Position) -> Score:
        """Return the static evaluation in men, for the side to move: no search and no tables."""

    @abstractmethod
    def _begin(self, request: Request) -> Search:
        """Stop the earlier searches that give way, and begin this one after the others."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await asyncio.to_thread(self.close)

    def new_game(self) -> None:
        """Make the next search start from an empty hash table."""
        self._game += 1

    def best_move(self, position: Position, limit: Limit, **steering: Unpack[Steering]) -> Info:
        """Search and return the best line.

        A book move is answered at once. So is a forced move, unless a depth or a node count is
        asked for without a clock; see ``Info.scored``.
        """
        return self._start(position, limit, **steering).lines()[0]

    async def best_move_async(
        self, position: Position, limit: Limit, **steering: Unpack[Steering]
    ) -> Info:
        """Like ``best_move``. Cancelling it stops the search."""
        return await self._start(position, limit, **steering).wait()

    def analyze(
        self,
        position: Position,
        limit: Limit = _INFINITE,
        *,
        lines: int | None = None,
        **steering: Unpack[Steering],
    ) -> Generator[Info, None, None]:
        """Yield each line of each depth, ending with the final best line.

        ``lines`` takes the place of the ``multipv`` option, and ``Info.rank`` tells them apart.
        Closing the generator, or dropping it as ``break`` does, stops the search.
        """
        infos: queue.SimpleQueue[Info | None] = queue.SimpleQueue()
        search = self._start_stream(position, limit, lines, infos.put, steering)
        given: list[Info] = []
        try:
            while True:
                with contextlib.suppress(queue.Empty):
                    if (info := infos.get(timeout=WAKE_SECONDS)) is None:
                        break
                    given.append(info)
                    yield info
            yield from _news(search.lines(), given)
        finally:
            search.stop()

    async def analyze_async(
        self,
        position: Position,
        limit: Limit = _INFINITE,
        *,
        lines: int | None = None,
        **steering: Unpack[Steering],
    ) -> AsyncGenerator[Info, None]:
        """Like ``analyze``. Cancelling its consumer stops the search."""
        infos: asyncio.Queue[Info | None] = asyncio.Queue()
        search = self._start_stream(
            position, limit, lines, on_this_loop(infos.put_nowait), steering
        )
        given: list[Info] = []
        try:
            while (info := await infos.get()) is not None:
                given.append(info)
                yield info
            for info in _news(await search.lines_async(), given):
                yield info
        finally:
            search.stop()

    def start(
        self,
        position: Position,
        limit: Limit,
        *,
        ponder: bool = False,
        analyze: bool = False,
        lines: int | None = None,
        on_info: Callable[[Info], object] | None = None,
        **steering: Unpack[Steering],
    ) -> Search:
        """Begin a search and return at once, or in a millisecond or so if the clock is nearly out.

        With ``ponder`` no time limit applies until ``Search.ponder_hit``; the search may still
        end before that. With ``analyze`` even a forced move is searched. ``on_info`` needs a
        running event loop, and is called on it before ``Search.wait`` returns.
        Raise GameOverError if there is no legal move; a draw by rule is searched all the same.
        """
        report = on_info and on_this_loop(on_info)
        return self._start(
            position, limit, lines, ponder=ponder, analyze=analyze, report=report, **steering
        )

    def _start_stream(
        self,
        position: Position,
        limit: Limit,
        lines: int | None,
        put: Callable[[Info | None], object],
        steering: Steering,
    ) -> Search:
        self._stream = search = self._start(
            position, limit, lines, analyze=True, report=put, **steering
        )
        search.when_done(lambda: put(None))
        return search

    def _start(
        self,
        position: Position,
        limit: Limit,
        lines: int | None = None,
        *,
        ponder: bool = False,
        analyze: bool = False,
        report: Callable[[Info], object] | None = None,
        only: Moves | None = None,
        exclude: Moves = (),
        threat: bool = False,
    ) -> Search:
        check_position(position)
        if not isinstance(limit, Limit):
            raise ConfigError(f"expected a Limit, such as Limit(move_time=1), not {limit!r}")
        if not position.legal_moves():
            raise GameOverError(f"no legal move in {position.fen()}: the game is over")
        if threat:
            position = after_pass(position)
        moves = chosen_moves(position, only, exclude)
        options = self.options if lines is None else _with_lines(self.options, lines)
        return self._begin(Request(position, limit, options, ponder, analyze, report, moves))

    def _gives_way(self, search: Search) -> bool:
        return search.open_ended or search is self._stream


def check_position(position: object) -> None:
    if not isinstance(position, Position):
        raise InvalidPositionError(f"expected a Position, not {type(position).__name__}")


def _with_lines(options: EngineOptions, lines: int) -> EngineOptions:
    try:
        return replace(options, multipv=lines)
    except ConfigError as error:
        raise ConfigError(str(error).replace("multipv", "lines")) from None


def _news(final: list[Info], given: list[Info]) -> list[Info]:
    """Return the final lines that a stream has yet to give, so that it ends with the best."""
    best, *others = final
    known = {info.rank: replace(info, nodes=0, seconds=0) for info in given}
    news = [info for info in others if known.get(info.rank) != replace(info, nodes=0, seconds=0)]
    ended = not news and given and replace(given[-1], seconds=best.seconds) == best
    return [] if ended else [*news, best]
