"""One search in the compiled core."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from dxp_engine import _core
from dxp_engine.engine.book import book_advice
from dxp_engine.engine.budget import default_allocation, in_time_trouble, plan_budget
from dxp_engine.engine.forced import Searched, answers_at_once, forced_answer
from dxp_engine.engine.info import Info
from dxp_engine.engine.interface import Request
from dxp_engine.engine.lag import LagMeter
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.engine.search_handle import Search
from dxp_engine.engine.tablebase.scores import EFFORT, RootScores
from dxp_engine.game.position import to_core

_MAX_NODES = 2**62
_WAITING_SHARE = 0.1  # Of a clock
# To continue lines of one move, as a share of the search's nodes and at least and at most
_REPLY_SHARE, _LEAST_REPLY_NODES, _MOST_REPLY_NODES = 0.02, 50, 20_000


class Means(NamedTuple):
    """What the engine lends to one search."""

    searcher: _core.Searcher
    tables: _core.Tables | None
    last: Searched | None  # The search before it in this game


class CoreSearch(Search):
    """A search by our own engine."""

    def __init__(self, request: Request, lag: LagMeter) -> None:
        position, limit, options = request.position, request.limit, request.options
        ponder, analyze = request.ponder, request.analyze
        super().__init__(limit, ponder)
        self._position = position
        self._options = options
        self._analyze = analyze
        self._in_game = request.in_game
        self._report = request.report
        self._moves = request.moves
        self._forced = len(position.legal_moves()) == 1
        if len(request.moves or ()) == 1:  # Whoever names one move wants its score.
            self._hurry = False
        else:
            self._hurry = not analyze and (not self._forced or answers_at_once(limit))
        self._lag, self._seen_lag = lag, lag.begin(limit)
        # On a busy machine, waking another thread takes several times as long as such a search.
        self._hurried = in_time_trouble(limit, options.lag_margin, self._seen_lag)
        self._stopped = False
        self._root_scores: RootScores | None = None
        # Held only while this search runs: a late stop must not reach the next search.
        self._searcher: _core.Searcher | None = None
        self._answer_due = threading.Event()
        if not ponder:
            self._answer_due.set()

    @property
    def needs_thread(self) -> bool:
        """Whether ``run`` may take too long for its caller to wait."""
        return not self._hurried or self.open_ended

    @property
    def _exchange_cost(self) -> int:
        acts = self._in_game and self._options.keeps_pieces(self._position.variant)
        return self._options.exchange_cost if acts else 0

    @property
    def searched(self) -> Searched | None:
        """The position and its best line, once there is one."""
        if not self._lines.done() or self._lines.exception():
            return None
        return Searched(self._position, self._lines.result()[0])

    def is_pressed(self) -> bool:
        """Tell whether it should begin, rather than wait any longer for endgame tables."""
        if self._stopped or self._hurried or self._clock_started is None:
            return True
        clock = self._limit.clock
        return clock is not None and time.monotonic() - self._clock_started > clock * _WAITING_SHARE

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._answer_due.set()
            if self._searcher:
                self._searcher.stop()

    def ponder_hit(self) -> None:
        with self._lock:
            if self._clock_started is None:
                self._clock_started = time.monotonic()
                self._answer_due.set()
                if self._searcher:
                    self._searcher.ponder_hit()

    def run(self, acquire: Callable[[], Means]) -> None:
        """Do the search on this thread, once ``acquire`` has given it a searcher."""
        try:
            lines = self._search(acquire())
            if self._clock_started is not None:
                self._lag.end(self._limit, time.monotonic() - self._clock_started)
            self._lines.set_result(lines)
        except Exception as error:
            self._lines.set_exception(error)
        finally:
            self._ended.set()

    def _search(self, means: Means) -> list[Info]:
        searcher = means.searcher
        advice = None
        if self._in_game:
            advice = book_advice(self._position, self._limit, self._options, self._seen_lag)
        spare = min(advice.spare_seconds, threading.TIMEOUT_MAX) if advice else 0
        # A client that ponders expects no move yet, and may leave time for a longer search.
        if advice and spare > 0 and self._answer_due.wait(spare):
            return [replace(advice.answer, position=self._position)]
        with self._lock:
            self._prepare(searcher)
            if advice:
                searcher.favour(advice.answer.move, advice.margin)
            self._searcher = searcher
            if self._stopped:
                searcher.stop()
        if means.tables and self._options.skill == FULL_SKILL:
            self._root_scores = RootScores(means.tables, self._position, EFFORT * self._analyze)
        report = self._report
        try:
            lines = searcher.run(
                report and (lambda line: report(self._info(line, means))), alone=self._hurried
            )
        finally:
            with self._lock:
                self._searcher = None
        if self._hurried:
            self._answer_due.wait()
        else:
            lines = [self._continued(line, searcher, len(lines)) for line in lines]
        return [self._info(line, means) for line in lines]

    def _continued(self, line: _core.Line, searcher: _core.Searcher, lines: int) -> _core.Line:
        """A line stops at its first move if that has only just taken the lead, or enters a table.

        The hash table knows most of the rest, so a very short search brings it out.
        """
        if len(line.moves) > 1 or line.depth < 2:
            return line
        if (after := self._position.play(line.moves[0])).outcome():
            return line
        nodes = max(
            int(min(line.nodes * _REPLY_SHARE, _MOST_REPLY_NODES) / lines), _LEAST_REPLY_NODES
        )
        depth, cost = line.depth - 1, -self._exchange_cost
        searcher.prepare(to_core(after), depth=depth, nodes=nodes, hurry=False, exchange_cost=cost)
        return line._replace(moves=line.moves + searcher.run(alone=True)[0].moves)

    def _info(self, line: _core.Line, means: Means) -> Info:
        info = Info.from_line(line, self._position)
        if self._root_scores and self._root_scores.in_tables:
            return self._root_scores.correct(info)
        if not (self._forced and self._hurry):
            return info
        return forced_answer(self._position, info, means.last)

    def _prepare(self, searcher: _core.Searcher) -> None:
        started = self._clock_started
        elapsed = 0.0 if started is None else time.monotonic() - started
        allocation = default_allocation(self._position.variant)
        margin = self._options.lag_margin
        budget = plan_budget(self._limit, margin, elapsed, allocation, self._seen_lag)
        searcher.prepare(
            to_core(self._position),
            depth=min(self._limit.depth or 0, _core.MAX_DEPTH),
            nodes=min(self._limit.nodes or 0, _MAX_NODES),
            target=budget.target,
            deadline=budget.deadline,
            lines=self._options.multipv,
            pondering=started is None and not self._hurried,
            hurry=self._hurry,
            skill=self._options.skill,
            seed=int.from_bytes(os.urandom(3)),  # Only a lowered skill plays by chance.
            moves=self._moves,
            exchange_cost=self._exchange_cost,
        )
