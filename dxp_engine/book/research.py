"""Kept research: growing a book from any position, now or in the background."""

import contextlib
import functools
import os
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dxp_engine.book.build import Growth, Standing
from dxp_engine.book.draft import Draft, Topic, topics_of
from dxp_engine.book.opening_book import BookEntry, OpeningBook, check_variant
from dxp_engine.book.roots import Roots, position_roots, repertoire_roots
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.cluster_pool import AnyPool, open_pool
from dxp_engine.engine.pool import search_identity
from dxp_engine.engine.tablebase.small import build_small_tables
from dxp_engine.files.lock import InUseError
from dxp_engine.game import Position, Variant, get_variant
from dxp_engine.game.pdn import GameTree
from dxp_engine.jobs.output import Output
from dxp_engine.settings import Settings, setting

__all__ = ["MOST_POSITIONS", "TT_SIZE", "Effort", "Research", "Standing"]

USUAL_POSITIONS, MOST_POSITIONS = 1000, 10**7
USUAL_NODES, MOST_NODES = 1_000_000, 10**12
TT_SIZE = 20


@dataclass(frozen=True, slots=True)
class Effort(Settings):
    """How much research to do."""

    positions: int | None = setting(
        None,
        f"stop at so many searched positions (default: {USUAL_POSITIONS} more than a "
        "repertoire has, or no limit with minutes)",
        1,
        MOST_POSITIONS,
    )
    nodes: int = setting(
        USUAL_NODES, "nodes of each search; smaller ones are done again", 1, MOST_NODES
    )
    minutes: float | None = setting(None, "stop after so long", 0.001, 10**7)
    renew: bool = setting(False, "search again where an old book did not record its nodes")

    def target(self, roots: Roots) -> int:
        given = len(roots.places) if roots.topics and len(roots.places) > 1 else 0
        return self.positions or (MOST_POSITIONS if self.minutes else given + USUAL_POSITIONS)


class Research:
    """The research in one book file, which is made if it is missing.

    ``options.threads`` positions are searched at once, or else a Dask ``scheduler`` spreads them.
    The methods are safe from any thread.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        variant: Variant | str = "international",
        options: EngineOptions | None = None,
        *,
        scheduler: str | None = None,
    ) -> None:
        self.path, self.variant = Path(path), get_variant(variant)
        self.standing: Standing | None = None  # Of the work that is running, or ran last
        self.unrecorded = 0  # Its positions whose nodes an old book did not record
        self._options = options or EngineOptions(tt_size=TT_SIZE)
        self._scheduler = scheduler
        self._background = ThreadPoolExecutor(1, "research")
        self._lock, self._turn = threading.Lock(), threading.RLock()
        self._asked: dict[Position, Topic] = {}
        self._pool: AnyPool | None = None
        self._closed = False
        self.topics()  # A file that is no such book is refused now.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(
        self,
        start: Position | Iterable[GameTree],
        *,
        positions: int | None = None,
        nodes: int = USUAL_NODES,
        minutes: float | None = None,
        on_step: Callable[[Standing], object] = lambda standing: None,
    ) -> Standing:
        """Research a position, or every position of some games, and return when that is done."""
        return self.grow(self._roots(start), Effort(positions, nodes, minutes), on_step)

    def submit(
        self, position: Position, *, positions: int = USUAL_POSITIONS, nodes: int = USUAL_NODES
    ) -> Future[Standing]:
        """Like ``run``, but in the background, after what was submitted before."""
        check_variant(position, self.variant)
        roots, effort = position_roots(position), Effort(positions, nodes)
        self._note(roots, effort, finished=False)
        return self._background.submit(self.grow, roots, effort)

    def resume(self) -> list[Future[Standing]]:
        """Submit again each topic that was left unfinished."""
        unfinished = [topic for topic in self.topics() if not topic.finished]
        return [self.submit(t.position, positions=t.positions, nodes=t.nodes) for t in unfinished]

    def topics(self) -> list[Topic]:
        """Return the positions that research has been asked to start from."""
        stored = self._stored_topics()
        with self._lock:
            return list(({topic.position: topic for topic in stored} | self._asked).values())

    def entries(self, position: Position) -> list[BookEntry]:
        """Return a position's moves as they were last saved, best first, with no search."""
        check_variant(position, self.variant)
        return OpeningBook(self.variant, self.path).entries(position) if self.path.exists() else []

    def close(self) -> None:
        """Stop all work, and wait until it is saved. Whoever waits for it gets CancelledError."""
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.cancel()
        self._background.shutdown(cancel_futures=True)
        with self._turn, contextlib.suppress(InUseError):
            if set(self._asked.values()) - set(self._stored_topics()):  # Their turn never came.
                with Output(self.path):
                    draft = Draft(self.path, self.variant)
                    self._add_topics(draft)
                    draft.save()

    def grow(
        self,
        roots: Roots,
        effort: Effort,
        on_step: Callable[[Standing], object] = lambda standing: None,
    ) -> Standing:
        """Do the work of ``run``. A journal beside the book is left if it does not finish."""
        with (
            self._turn,
            Output(self.path) as output,
            open_pool(self._options, self._scheduler) as pool,
        ):
            draft = Draft(self.path, self.variant)
            with self._lock:
                if self._closed:
                    raise CancelledError
                self._pool = pool
            build_small_tables(self.variant, self._options)
            pool.load(self.variant)
            fens = [place.position.fen() for place in roots.places]
            journal = output.journal(["build", fens, effort.nodes, search_identity(self._options)])
            self._note(roots, effort, finished=False)
            add_topics = functools.partial(self._add_topics, draft)
            sizes = effort.target(roots), effort.nodes
            growth = Growth(draft, roots, self._options, journal, *sizes, effort.renew, add_topics)
            started = time.monotonic()
            with contextlib.closing(growth.steps(pool)) as steps:
                for self.standing in steps:
                    on_step(self.standing)
                    if effort.minutes and time.monotonic() - started >= 60 * effort.minutes:
                        break
            self._note(roots, effort, finished=True)
            growth.save()
            journal.remove()
            self.standing, self.unrecorded = growth.standing(), growth.unrecorded
            return self.standing

    def _stored_topics(self) -> list[Topic]:
        if not self.path.exists():
            return []
        return topics_of(load_book(self.variant.name, self.path), self.path, self.variant)

    def _add_topics(self, draft: Draft) -> None:
        with self._lock:
            draft.topics |= self._asked

    def _roots(self, start: Position | Iterable[GameTree]) -> Roots:
        if isinstance(start, Position | str):
            return position_roots(check_variant(start, self.variant))
        return repertoire_roots(start, self.variant)

    def _note(self, roots: Roots, effort: Effort, *, finished: bool) -> None:
        # Only one position's research can be resumed from what a topic holds.
        finished = finished or len(roots.places) > 1 or effort.minutes is not None
        with self._lock:
            for position in roots.topics:
                self._asked[position] = Topic(
                    position, effort.target(roots), effort.nodes, finished
                )
