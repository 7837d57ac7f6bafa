"""Another program's endgame database, which answers where our own tables cannot."""

import functools
import logging
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.tablebase.catalog import MAX_PIECES
from dxp_engine.errors import DataFileError
from dxp_engine.game import Variant, get_variant

_BRIEF_SECONDS = 3.0  # A set that has been verified is usually open by then.
_POLL_SECONDS = 0.02
_log = logging.getLogger(__name__)
_finding = threading.Lock()


class EndgameDatabase:
    """The database that the options name. It is verified and opened in the background.

    Once ``wait`` has returned, it has either ``pieces`` and a ``name``, or a ``problem``. The name
    holds no path, since it goes into games and pages that others read.
    """

    def __init__(self, variant: Variant | str, options: EngineOptions) -> None:
        self.pieces = 0
        self.name = ""
        self.problem: str | None = None
        self._variant = get_variant(variant).name
        self._lock = threading.Lock()
        self._waiting: list[_core.Tables] = []
        self._opened: tuple[int, bytes, object] | None = None
        self._settled = threading.Event()
        self._started = time.monotonic()
        threading.Thread(target=self._open, args=[options], name="database", daemon=True).start()

    @property
    def is_settled(self) -> bool:
        return self._settled.is_set()

    def wait(self, give_up: Callable[[], bool] = lambda: False) -> None:
        while not (self.is_settled or give_up()):
            self._settled.wait(_POLL_SECONDS)

    def wait_briefly(self, give_up: Callable[[], bool] = lambda: False) -> None:
        """Wait as long as opening takes, but not as long as verifying a large set does."""
        self.wait(lambda: give_up() or time.monotonic() > self._started + _BRIEF_SECONDS)

    def serve(self, tables: _core.Tables) -> None:
        """Let these tables ask it, now or as soon as it is open."""
        if tables.variant != self._variant:
            raise DataFileError(f"this database is for {self._variant}, not {tables.variant}")
        with self._lock:
            if self._opened:
                tables.use_database(*self._opened)
            elif not self.is_settled:
                self._waiting.append(tables)

    def _open(self, options: EngineOptions) -> None:
        # Most launches have no database, and must be quick.
        from dxp_engine.engine.tablebase.database_check import verified_contents
        from dxp_engine.engine.tablebase.driver import Driver, DriverError

        try:
            library, folder = database_paths(options)
            contents = verified_contents(library, folder, [self._variant], most_pieces(options))
            handle = Driver(str(library), str(folder)).open(
                contents.pieces, options.egdb_cache, _core.SILENT_CALLBACK
            )
            sides = bytes(map(contents.kind.most_a_side, range(contents.pieces + 1)))
            with self._lock:
                self._opened = handle.address, sides, handle
                for tables in self._waiting:
                    tables.use_database(*self._opened)
            self.pieces, self.name = contents.pieces, str(contents)
        except (DataFileError, DriverError, OSError) as error:
            self.problem = str(error)
            _log.warning("%s. Only our own endgame tables are used", error)
        finally:
            with self._lock:
                self._waiting.clear()
                self._settled.set()


def names_database(options: EngineOptions) -> bool:
    return bool(options.egdb_library or options.egdb_dir)


def database_paths(options: EngineOptions) -> tuple[Path, Path]:
    """Return the driver and the folder, or raise DataFileError."""
    if not options.egdb_library:
        raise DataFileError(
            f"the database in {options.egdb_dir} needs its driver: set egdb-library to the "
            "egdb64.dll that CheckerBoard's engines use"
        )
    if not options.egdb_dir:
        raise DataFileError("egdb-library needs egdb-dir, the folder of the database")
    return options.egdb_library.absolute(), options.egdb_dir.absolute()


def most_pieces(options: EngineOptions) -> int:
    """The largest ``bb_size`` stands for whatever is there."""
    sized = options.bb_size < MAX_PIECES
    return min(options.egdb_pieces, options.bb_size) if sized else options.egdb_pieces


def verify_database(options: EngineOptions, variant: str | None, *, afresh: bool) -> str:
    """Return the name of a sound database without opening it here, or raise DataFileError."""
    from dxp_engine.engine.tablebase.database_check import DATABASE_VARIANTS, verified_contents

    library, folder = database_paths(options)
    variants = [variant] if variant else DATABASE_VARIANTS
    contents = verified_contents(library, folder, variants, most_pieces(options), afresh=afresh)
    return f"{contents} in {folder}"


_open_databases: weakref.WeakValueDictionary[object, EndgameDatabase] = (
    weakref.WeakValueDictionary()
)


def shared_database(variant: str, options: EngineOptions) -> EndgameDatabase | None:
    """Open a database once for all engines of a process, and again if its files have changed."""
    if not names_database(options) or most_pieces(options) < 2:
        return None
    from dxp_engine.engine.tablebase.database_check import files_stamp

    try:
        stamp = files_stamp(*database_paths(options))
    except DataFileError as error:
        stamp = str(error)
    wanted = EngineOptions(
        egdb_library=options.egdb_library and options.egdb_library.absolute(),
        egdb_dir=options.egdb_dir and options.egdb_dir.absolute(),
        egdb_cache=options.egdb_cache,
        egdb_pieces=most_pieces(options),
    )
    with _finding:
        return _find(variant, wanted, stamp)


@functools.lru_cache(maxsize=1)  # Each may hold gigabytes, so only the last is kept unused.
def _find(variant: str, options: EngineOptions, stamp: str) -> EndgameDatabase:
    key = variant, options, stamp
    database = _open_databases.get(key) or EndgameDatabase(variant, options)
    _open_databases[key] = database
    return database
