"""The small tables, which the engine builds for itself in the usual folder."""

import atexit
import contextlib
import functools
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.options import FULL_SKILL, EngineOptions
from dxp_engine.engine.tablebase.background import BackgroundBuild
from dxp_engine.engine.tablebase.catalog import (
    Entry,
    bundled_folder,
    list_entries,
    small_pieces,
    variant_folder,
)
from dxp_engine.engine.tablebase.database import names_database, shared_database
from dxp_engine.engine.tablebase.files import attach_tables
from dxp_engine.engine.tablebase.locks import POLL_SECONDS, background_turn, has_builder, sole_build
from dxp_engine.engine.tablebase.reader import Tablebase, chosen_tablebase
from dxp_engine.errors import DraughtsError
from dxp_engine.files.lock import InUseError
from dxp_engine.game import DrawRules, Position, Variant, get_variant

SWITCH = "DXP_ENGINE_BB_AUTO"

_log = logging.getLogger(__name__)
_finding = threading.Lock()


class _GivenUpError(Exception):
    """The caller will wait no longer."""


class SmallTables:
    """One folder's small tables, as all engines of this process see them.

    ``ready`` is the size up to which their files are there and sound. It only grows.
    """

    def __init__(self, variant: str, folder: Path, pieces: int, draw_rules: str) -> None:
        self.pieces = pieces
        self.ready = 1
        self._variant = variant
        self._folder = folder
        self._draw_rules = draw_rules
        self._missing = list_entries(_core.Tables(variant), pieces, [draw_rules])
        self._read: set[tuple[Path, int, int]] = set()  # Each file, by its size and time
        self._looking = threading.Lock()
        self._lock = threading.Lock()
        self._failed = self._announced = False
        self._overseer: threading.Thread | None = None
        self._closing = threading.Event()
        self._lacks(pieces)

    def build_in_background(self) -> None:
        """Have the missing tables built at the lowest priority, and return at once."""
        with self._lock:
            if self.ready < self.pieces and not self._overseer:
                self._overseer = threading.Thread(target=self._oversee, name="tables", daemon=True)
                self._overseer.start()
                atexit.register(self.close)

    def build_now(self, pieces: int, give_up: Callable[[], bool] = lambda: False) -> None:
        """Return when the tables of this size are there, cannot be made, or ``give_up`` says so."""
        if self.ready >= pieces:
            return
        with contextlib.suppress(_GivenUpError), self._noting_failure(), _status_line() as show:

            def report(text: str) -> None:
                if give_up():
                    raise _GivenUpError
                show(text)

            while self._lacks(pieces):
                try:
                    with sole_build(self._folder):
                        self._build(pieces, report)
                except InUseError:
                    report(f"waiting for the {self._variant} endgame tables")
                    time.sleep(POLL_SECONDS)

    def close(self) -> None:
        """End the background build. Its finished files are kept for the next one."""
        self._closing.set()
        if self._overseer:
            self._overseer.join()

    def _build(self, pieces: int, report: Callable[[str], None]) -> None:
        from dxp_engine.engine.tablebase.build import TableBuild  # Most launches never need it.

        if self._lacks(pieces):
            self._announce()
            title = f"{self._variant} endgame tables of {pieces} pieces"
            build = TableBuild(self._variant, pieces, self._folder.parent, None, self._draw_rules)
            build.run(lambda share, _: report(f"{title}: {share:.0%}"))
            self._read.clear()  # A mended file may look as the damaged one did.

    def _oversee(self) -> None:
        with self._noting_failure():
            while self._lacks(self.pieces):
                with contextlib.suppress(InUseError), background_turn(self._folder):
                    self._run_builder()
                if self._closing.wait(POLL_SECONDS):
                    return

    def _run_builder(self) -> None:
        # Whoever waits for tables builds them itself: on a busy machine, this one would take hours.
        if not self._lacks(self.pieces) or has_builder(self._folder):
            return
        self._announce()
        root = self._folder.parent
        with BackgroundBuild(self._variant, self.pieces, root, self._draw_rules) as builder:
            while not self._closing.wait(POLL_SECONDS) and not has_builder(self._folder):
                if not self._lacks(self.pieces) or builder.has_finished():
                    break
        self._lacks(self.pieces)

    def _lacks(self, pieces: int) -> bool:
        """Look at the folder, and tell whether there is work to do for this size."""
        with self._looking:
            for folder in self._folder, bundled_folder(self._variant):
                if unread := [entry for entry in self._missing if self._is_new(folder, entry)]:
                    sound = attach_tables(_core.Tables(self._variant), folder, unread).sound
                    self._missing = [entry for entry in self._missing if entry not in sound]
            self.ready = min((e.material.pieces - 1 for e in self._missing), default=self.pieces)
        return self.ready < pieces and not self._failed

    def _is_new(self, folder: Path, entry: Entry) -> bool:
        path = folder / entry.name
        try:
            status = path.stat()
        except OSError:
            return False
        known = len(self._read)
        self._read.add((path, status.st_size, status.st_mtime_ns))
        return len(self._read) > known

    def _announce(self) -> None:
        with self._lock:
            said, self._announced = self._announced, True
        if not said:
            _log.warning(
                "Building the %s endgame tables of up to %d pieces, once, in %s "
                "(--no-bb-auto turns this off)",
                *(self._variant, self.pieces, self._folder),
            )

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, DraughtsError) as error:
            with self._lock:
                said, self._failed = self._failed, True
            if not said:
                _log.warning(
                    "Cannot build endgame tables in %s: %s. Play goes on without them; "
                    "DXP_ENGINE_TABLES can name another folder",
                    *(self._folder, getattr(error, "strerror", None) or error),
                )


def small_tables(variant: Variant | str, options: EngineOptions) -> SmallTables | None:
    """Return the tables that an engine with these options provides for itself, if any."""
    if not options.bb_auto or os.environ.get(SWITCH, "").lower() in ("0", "false", "no", "off"):
        return None
    if options.bb_dir or options.bb_size < 2 or options.skill < FULL_SKILL:
        return None
    rules = get_variant(variant)
    pieces = min(small_pieces(rules), options.bb_size)
    reading = options.draw_rules if rules.differs_on_lidraughts else DrawRules.STANDARD
    with _finding:
        return _find(rules.name, variant_folder(None, rules.name), pieces, str(reading))


def build_small_tables(variant: Variant | str, options: EngineOptions | None = None) -> None:
    """Build now whatever an engine with these options would build, so that its results repeat.

    A terminal shows the progress. A folder that cannot be written costs only a notice. For the
    same reason, this waits until a database that the options name has been verified.
    """
    options = options or EngineOptions()
    database = shared_database(get_variant(variant).name, options)
    if tables := small_tables(variant, options):
        tables.build_now(tables.pieces)
    if database:
        database.wait()


def tablebase_for(position: Position, options: EngineOptions) -> Tablebase:
    """Return the tables of up to the position's size, once the small ones among them are built."""
    pieces = min(len(position.pieces()), options.bb_size)
    small = small_tables(position.variant, replace(options, draw_rules=position.draw_rules))
    if small and len(position.pieces()) <= small.pieces:
        small.build_now(pieces)
    if not names_database(options):  # Which would be opened again for each size
        options = replace(options, bb_size=pieces)
    return chosen_tablebase(position.variant.name, options)


_find = functools.cache(SmallTables)


@contextlib.contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that rewrites one line of a terminal, and is silent elsewhere."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown and sys.stderr and sys.stderr.isatty():
            with contextlib.suppress(OSError):
                print(text.ljust(len(shown)), end="\r", file=sys.stderr, flush=True)
            shown = text

    try:
        yield show
    finally:
        show("")
