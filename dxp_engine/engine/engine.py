"""The engine as the rest of the program sees it: positions and limits in, moves out."""

import asyncio
import atexit
import contextlib
import functools
import queue
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from dataclasses import replace
from typing import Self, TypeVar

from dxp_engine import _core
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.info import Info
from dxp_engine.engine.limit import Limit
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.search import WAKE_SECONDS, Means, Search
from dxp_engine.engine.tablebase.reader import search_tables
from dxp_engine.engine.tablebase.small import small_tables
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.errors import ConfigError, GameOverError, InvalidPositionError
from dxp_engine.game import DrawRules, Position, Variant, get_variant
from dxp_engine.game.score import Score

_INFINITE = Limit()
_THREAD_NAME = "search"
_T = TypeVar("_T")


class Engine:
    """Searches positions of any variant, one at a time, with one hash table.

    A new search waits for those before it, but stops an analysis stream, a ponder search or a
    search with no limit. Use one Engine for each game that is to run side by side.

    The small endgame tables are built in the background if they are missing. A search of a
    position within them waits for them, unless ``wait_for_tables`` is false, as in a server.
    """

    def __init__(
        self, options: EngineOptions | None = None, *, wait_for_tables: bool = True
    ) -> None:
        self._wait_for_tables = wait_for_tables
        self.options = options or EngineOptions()  # May be replaced between searches.
        self._searcher: _core.Searcher | None = None
        self._tables: _core.Tables | None = None
        self._small_pieces = 0  # The size of the small tables when the searcher was made
        self._built_for: object = None
        self._game = 0  # Counts new_game() calls.
        self._hashed_game: int | None = None  # The game whose searches are in the hash table.
        self._searches: list[Search] = []
        self._stream: Search | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def load(self, variant: Variant | str = "international") -> None:
        """Read the data files and make or clear the hash table now, before a clock is running."""
        _stop_and_join(self._searches)
        self._provide_tables(get_variant(variant), self.options)
        # A search that had to wait for each new page of the hash table could overrun a short clock.
        self._searcher_for(get_variant(variant), self.options, self._game).touch_table()
        if self.options.book:
            load_book(get_variant(variant).name, self.options.book_file)

    def new_game(self) -> None:
        """Make the next search start from an empty hash table."""
        self._game += 1

    def close(self) -> None:
        """Stop every search, wait for it, and free the hash table."""
        _stop_and_join(self._searches)
        self._searcher = self._tables = None

    def best_move(self, position: Position, limit: Limit) -> Info:
        """Search and return the best line.

        A book move is answered at once. So is a forced move, unless a depth or a node count is
        asked for without a clock; see ``Info.scored``.
        """
        return self._start(position, limit).lines()[0]

    async def best_move_async(self, position: Position, limit: Limit) -> Info:
        """Like ``best_move``. Cancelling it stops the search."""
        return await self._start(position, limit).wait()

    def evaluate(self, position: Position) -> Score:
        """Return the static evaluation in men, for the side to move: no search and no tables."""
        _check_position(position)
        evaluator = load_evaluator(position.variant.name, self.options.weights)
        return Score(evaluator.evaluate(position._board) / 100)

    def analyze(
        self, position: Position, limit: Limit = _INFINITE, *, lines: int | None = None
    ) -> Generator[Info, None, None]:
        """Yield each line of each depth, ending with the final best line.

        ``lines`` takes the place of the ``multipv`` option, and ``Info.rank`` tells them apart.
        Closing the generator, or dropping it as ``break`` does, stops the search.
        """
        infos: queue.SimpleQueue[Info | None] = queue.SimpleQueue()
        search = self._start_stream(position, limit, lines, infos.put)
        last = None
        try:
            while True:
                with contextlib.suppress(queue.Empty):
                    if (info := infos.get(timeout=WAKE_SECONDS)) is None:
                        break
                    yield (last := info)
            if _is_news(best := search.lines()[0], last):
                yield best
        finally:
            search.stop()

    async def analyze_async(
        self, position: Position, limit: Limit = _INFINITE, *, lines: int | None = None
    ) -> AsyncGenerator[Info, None]:
        """Like ``analyze``. Cancelling its consumer stops the search."""
        infos: asyncio.Queue[Info | None] = asyncio.Queue()
        search = self._start_stream(position, limit, lines, on_this_loop(infos.put_nowait))
        last = None
        try:
            while (info := await infos.get()) is not None:
                yield (last := info)
            if _is_news(best := await search.wait(), last):
                yield best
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
    ) -> Search:
        """Begin a search and return at once, or in a millisecond or so if the clock is nearly out.

        With ``ponder`` no time limit applies until ``Search.ponder_hit``; the search may still
        end before that. With ``analyze`` even a forced move is searched. ``on_info`` needs a
        running event loop, and is called on it before ``Search.wait`` returns.
        Raise GameOverError if there is no legal move; a draw by rule is searched all the same.
        """
        report = on_info and on_this_loop(on_info)
        return self._start(position, limit, lines, ponder=ponder, analyze=analyze, report=report)

    def _start_stream(
        self,
        position: Position,
        limit: Limit,
        lines: int | None,
        put: Callable[[Info | None], object],
    ) -> Search:
        self._stream = search = self._start(position, limit, lines, analyze=True, report=put)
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
    ) -> Search:
        _check_position(position)
        if not isinstance(limit, Limit):
            raise ConfigError(f"expected a Limit, such as Limit(move_time=1), not {limit!r}")
        if not position.legal_moves():
            raise GameOverError(f"no legal move in {position.fen()}: the game is over")
        options, game = self.options, self._game
        if options.draw_rules != DrawRules.STANDARD:  # Otherwise the position's own reading holds.
            position = position.with_draw_rules(options.draw_rules)
        if lines is not None:
            options = _with_lines(options, lines)
        search = Search(position, limit, options, ponder=ponder, analyze=analyze, report=report)
        with self._lock:
            previous = self._searches[-1:]
            earlier = [other for other in self._searches if not other.done]
            self._searches = [*earlier, search]
        unwanted = [other for other in earlier if other.open_ended or other is self._stream]
        for other in unwanted:
            other.stop()

        def acquire() -> Means:
            if earlier:
                earlier.pop().join()
            if search.needs_thread or not loaded:  # Otherwise there is no time for new tables.
                self._await_tables(position, options, search)
                self._provide_tables(position.variant, options)
            searcher = self._searcher_for(position.variant, options, game)
            last = previous.pop().searched if previous and self._hashed_game == game else None
            self._hashed_game = game
            return Means(searcher, self._tables, last)

        # A callback on a search's own thread could not wait for that search to end.
        free = unwanted == earlier and threading.current_thread().name != _THREAD_NAME
        loaded = self._is_built_for(position.variant, options) and self._hashed_game == game
        if free and loaded and not search.needs_thread:
            search.run(acquire)
            return search
        _unfinished.add(search)
        search.when_done(functools.partial(_unfinished.discard, search))
        threading.Thread(target=search.run, args=[acquire], name=_THREAD_NAME, daemon=True).start()
        return search

    def _await_tables(self, position: Position, options: EngineOptions, search: Search) -> None:
        if self._wait_for_tables and (small := small_tables(position.variant, options)):
            pieces = len(position.pieces())
            if pieces <= small.pieces and not search.is_pressed():
                small.build_now(pieces, search.is_pressed)

    def _provide_tables(self, variant: Variant, options: EngineOptions) -> None:
        """See that the small tables get built, and drop a searcher that lacks new ones."""
        if small := small_tables(variant, options):
            small.build_in_background()
            if (ready := small.ready) != self._small_pieces:
                self._small_pieces, self._built_for = ready, None

    def _is_built_for(self, variant: Variant, options: EngineOptions) -> bool:
        return self._searcher is not None and self._built_for == _build_of(variant, options)

    def _searcher_for(self, variant: Variant, options: EngineOptions, game: int) -> _core.Searcher:
        if self._searcher is None or not self._is_built_for(variant, options):
            evaluator = load_evaluator(variant.name, options.weights)
            coming = small.pieces if (small := small_tables(variant, options)) else 0
            tables = search_tables(variant.name, options.bb_dir, options.bb_size, coming)
            self._searcher = None  # Free the old hash table before asking for the new one.
            try:
                self._searcher = _core.Searcher(
                    evaluator, options.table_bytes, options.threads, tables=tables
                )
            except MemoryError:
                raise ConfigError(
                    f"not enough memory for tt-size {options.tt_size} "
                    f"({options.table_bytes >> 20} MiB)"
                ) from None
            self._tables = tables
            self._built_for, self._hashed_game = _build_of(variant, options), None
        elif self._hashed_game not in (None, game):
            self._searcher.clear()
            self._hashed_game = None
        return self._searcher


def _check_position(position: object) -> None:
    if not isinstance(position, Position):
        raise InvalidPositionError(f"expected a Position, not {type(position).__name__}")


def _with_lines(options: EngineOptions, lines: int) -> EngineOptions:
    try:
        return replace(options, multipv=lines)
    except ConfigError as error:
        raise ConfigError(str(error).replace("multipv", "lines")) from None


def _build_of(variant: Variant, options: EngineOptions) -> object:
    """Return all that a Searcher depends on."""
    data = (options.weights, options.bb_dir, options.bb_size, options.draw_rules)
    return (variant.name, *data, options.tt_size, options.threads)


_unfinished: set[Search] = set()


def _stop_and_join(searches: list[Search]) -> None:
    for search in searches:
        search.stop()
    for search in searches:
        search.join()


@atexit.register
def _end_forgotten_searches() -> None:
    """Keep a search from calling back into an interpreter that is shutting down."""
    _stop_and_join(list(_unfinished))


def _is_news(best: Info, last: Info | None) -> bool:
    return last is None or (best.pv, best.depth, best.nodes) != (last.pv, last.depth, last.nodes)


def on_this_loop(callback: Callable[[_T], object]) -> Callable[[_T], None]:
    """Wrap a callback so that another thread can call it."""
    loop = asyncio.get_running_loop()

    def forward(info: _T) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed: nobody is listening.
            loop.call_soon_threadsafe(callback, info)

    return forward
