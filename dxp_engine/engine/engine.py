"""Our own engine: its hash table, its data, and the threads of its searches."""

import atexit
import functools
import math
import threading
import time
from dataclasses import replace

from dxp_engine import _core
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.interface import AnyEngine, Request, check_position
from dxp_engine.engine.lag import LagMeter
from dxp_engine.engine.limit import Limit
from dxp_engine.engine.machine import auto_tt_size, wanted_entries
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.search import CoreSearch, Means
from dxp_engine.engine.search_handle import Search
from dxp_engine.engine.tablebase.database import EndgameDatabase
from dxp_engine.engine.tablebase.reader import Tablebase, search_tables
from dxp_engine.engine.tablebase.small import small_tables
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.errors import ConfigError
from dxp_engine.game import DrawRules, Position, Variant, get_variant
from dxp_engine.game.position import to_core
from dxp_engine.game.score import Score

_THREAD_NAME = "search"
_WAITING_SHARE = 0.3  # Of a time for the move, while a database opens


class Engine(AnyEngine):
    """Our own engine, which searches with one hash table.

    The small endgame tables are built in the background if they are missing. A search of a
    position within them waits for them, unless ``wait_for_tables`` is false, as in a server.
    """

    def __init__(
        self, options: EngineOptions | None = None, *, wait_for_tables: bool = True
    ) -> None:
        super().__init__("dxp-engine", options or EngineOptions())
        self._wait_for_tables = wait_for_tables
        self._searcher: _core.Searcher | None = None
        self._tablebase: Tablebase | None = None
        self._small_pieces = 0  # The size of the small tables when the searcher was made
        self._built_for: object = None
        self._auto_table = (-1, 0.0, 0)  # For tt-size auto: the game, the entries asked, the size
        self._hashed_game: int | None = None  # The game whose searches are in the hash table.
        self._searches: list[CoreSearch] = []
        self._lag = LagMeter()
        self._lock = threading.Lock()

    def load(self, variant: Variant | str = "international") -> None:
        """Read the data files and make or clear the hash table now, before a clock is running."""
        _stop_and_join(self._searches)
        self._provide_tables(get_variant(variant), self.options)
        # A search that had to wait for each new page of the hash table could overrun a short clock.
        self._searcher_for(
            get_variant(variant), self._sized(self.options), self._game
        ).touch_table()
        if self._tablebase and (database := self._tablebase.database):
            (database.wait if self._wait_for_tables else database.wait_briefly)()
        if self.options.book:
            load_book(get_variant(variant).name, self.options.book_file)

    def close(self) -> None:
        """Stop every search, wait for it, and free the hash table."""
        _stop_and_join(self._searches)
        self._searcher = self._tablebase = None

    def evaluate(self, position: Position) -> Score:
        check_position(position)
        evaluator = load_evaluator(position.variant.name, self.options.weights)
        return Score(evaluator.evaluate(to_core(position)) / 100)

    def _begin(self, request: Request) -> Search:
        position, game = request.position, self._game
        options = self._sized(request.options, request.limit)
        if options.draw_rules != DrawRules.STANDARD:  # Otherwise the position's own reading holds.
            position = position.with_draw_rules(options.draw_rules)
        search = CoreSearch(replace(request, position=position), self._lag)
        with self._lock:
            previous = self._searches[-1:]
            earlier = [other for other in self._searches if not other.done]
            self._searches = [*earlier, search]
        unwanted = [other for other in earlier if self._gives_way(other)]
        for other in unwanted:
            other.stop()

        def acquire() -> Means:
            if earlier:
                earlier.pop().join()
            if search.needs_thread or not loaded:  # Otherwise there is no time for new tables.
                counted = replace(options, draw_rules=position.draw_rules)
                self._await_tables(position, counted, search)
                self._provide_tables(position.variant, counted)
            searcher = self._searcher_for(position.variant, options, game)
            last = previous.pop().searched if previous and self._hashed_game == game else None
            self._hashed_game = game
            assert self._tablebase
            patient = self._wait_for_tables and request.limit.clock is None
            if database := self._tablebase.database:
                _await_database(database, search, request.limit, patient=patient)
            if patient and len(position.pieces()) <= self._tablebase.pieces:
                self._tablebase.await_checks()
            return Means(searcher, self._tablebase.core_tables, last)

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

    def _sized(self, options: EngineOptions, limit: Limit | None = None) -> EngineOptions:
        """Give ``tt-size=auto`` a number. Growth empties the table, so the need must double."""
        if options.tt_size != "auto":
            return options
        entries = wanted_entries(limit, options.thread_count) if limit else 0
        game, asked, size = self._auto_table
        if game != self._game or entries > 2 * asked:
            least = size if game == self._game else 0
            size = max(auto_tt_size(entries, options.sharers), least)
            self._auto_table = self._game, entries, size
        return replace(options, tt_size=size)

    def _await_tables(self, position: Position, options: EngineOptions, search: CoreSearch) -> None:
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
            tablebase = search_tables(variant.name, options, coming)
            self._searcher = None  # Free the old hash table before asking for the new one.
            try:
                self._searcher = _core.Searcher(
                    evaluator,
                    options.table_bytes,
                    options.thread_count,
                    tables=tablebase.core_tables,
                )
            except MemoryError:
                raise ConfigError(
                    f"not enough memory for tt-size {options.tt_size} "
                    f"({options.table_bytes >> 20} MiB)"
                ) from None
            self._tablebase = tablebase
            self._built_for, self._hashed_game = _build_of(variant, options), None
        elif self._hashed_game not in (None, game):
            self._searcher.clear()
            self._hashed_game = None
        return self._searcher


def _await_database(
    database: EndgameDatabase, search: CoreSearch, limit: Limit, *, patient: bool
) -> None:
    """A server, or a search on a clock, does not wait while a large set is verified."""
    until = time.monotonic() + (limit.move_time or math.inf) * _WAITING_SHARE
    wait = database.wait if patient else database.wait_briefly
    wait(lambda: search.is_pressed() or time.monotonic() > until)


def _build_of(variant: Variant, options: EngineOptions) -> object:
    """Return all that a Searcher depends on."""
    data = (options.weights, options.bb_dir, options.bb_size, options.draw_rules)
    database = (options.egdb_library, options.egdb_dir, options.egdb_cache, options.egdb_pieces)
    return (variant.name, *data, *database, options.tt_size, options.thread_count)


_unfinished: set[CoreSearch] = set()


def _stop_and_join(searches: list[CoreSearch]) -> None:
    for search in searches:
        search.stop()
    for search in searches:
        search.join()


@atexit.register
def _end_forgotten_searches() -> None:
    """Keep a search from calling back into an interpreter that is shutting down."""
    _stop_and_join(list(_unfinished))
