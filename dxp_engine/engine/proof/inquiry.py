"""Questions for the proof search, and the sharing of one limit and some threads among them."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

from dxp_engine import _core
from dxp_engine.engine.info import Info
from dxp_engine.engine.limit import Limit
from dxp_engine.engine.options import FULL_SKILL, EngineOptions
from dxp_engine.engine.pool import Analyst
from dxp_engine.engine.tablebase.reader import search_tables
from dxp_engine.engine.tablebase.small import build_small_tables
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.errors import ConfigError
from dxp_engine.game import Color, DrawRules, Move, Position, Variant
from dxp_engine.game.position import to_core

USUAL_SECONDS = 10
USUAL_MEMORY = 512  # MiB
LEAST_MEMORY, MOST_MEMORY = 1, 1 << 18

_WAKE_SECONDS = 0.02
_NODES_A_SECOND = 3_000_000  # Roughly. It only turns a share of the time into an opinion's nodes.
_LEAST_SLICE, _LONGEST_SLICE = 2_000, 500_000
_LINE_LIMIT = Limit(nodes=10_000)
_CLEAR_LEAD, _LARGE_LEAD = 0.6, 2  # In men
_FORTRESS_PIECES = 12  # With more, the attacker nearly always has too many positions.


class _Method(Enum):
    GUIDED = auto()
    BLIND = auto()
    FORTRESS = auto()


@dataclass(slots=True, eq=False)
class WinQuestion:
    """Can the attacker force a win from this position? ``wins`` is None until that is proved.

    ``score`` is the attacker's by the playing search. With ``weight`` it only shares out the work.
    """

    position: Position
    attacker: Color
    score: float = 0.0
    weight: float = 1.0
    wins: bool | None = None
    efforts: list["_Effort"] = field(default_factory=list)


@dataclass(slots=True)
class _Effort:
    question: WinQuestion
    method: _Method
    nodes: int = 0  # Given out so far
    threads: int = 0  # At work on it now
    exhausted: bool = False

    @property
    def is_open(self) -> bool:
        taken = self.threads and self.method is _Method.FORTRESS
        return self.question.wins is None and not self.exhausted and not taken

    @property
    def next_slice(self) -> int:
        if self.method is _Method.FORTRESS:  # It starts afresh each time.
            return max(3 * self.nodes, 4 * _LEAST_SLICE)
        return min(max(self.nodes // 2, _LEAST_SLICE), _LONGEST_SLICE)

    @property
    def due(self) -> float:
        """The effort for which this is least goes next."""
        ahead = self.question.score >= _CLEAR_LEAD
        if self.method is _Method.GUIDED:
            share = 1.0 if ahead else 0.4
        elif self.method is _Method.BLIND:
            share = 0.05 if self.question.score >= _LARGE_LEAD else 0.25 if ahead else 0.4
        else:
            small = len(self.question.position.pieces()) <= _FORTRESS_PIECES
            share = 0.6 if small and not ahead else 0.03
        return (self.nodes + self.next_slice) / (share * self.question.weight)


class ProofInquiry:
    """One table of proofs and one limit, for any number of questions in one variant.

    ``report`` is called now and then on the caller's thread, with the share of the limit used.
    """

    def __init__(
        self,
        variant: Variant,
        limit: Limit,
        options: EngineOptions,
        memory: int = USUAL_MEMORY,
        report: Callable[[float], object] = lambda used: None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        if not isinstance(limit, Limit) or limit.clock is not None:
            raise ConfigError(f"expected a Limit of move_time, nodes or depth, not {limit!r}")
        if not LEAST_MEMORY <= memory <= MOST_MEMORY:
            raise ConfigError(f"memory must be {LEAST_MEMORY} to {MOST_MEMORY} MiB, not {memory}")
        options = replace(options, skill=FULL_SKILL)
        build_small_tables(variant, options)
        tablebase = search_tables(variant.name, options)
        tablebase.await_checks()
        tables, self._database = tablebase.core_tables, tablebase.database
        evaluator = load_evaluator(variant.name, options.weights)
        horizon = min(limit.depth or 0, _LONGEST_SLICE)
        try:
            self._prover = _core.Prover(
                evaluator, memory << 20, options.thread_count, tables, horizon
            )
        except MemoryError:
            raise ConfigError(f"not enough memory for a proof search of {memory} MiB") from None
        self._analyst = Analyst(options)
        self._options, self._report, self._now = options, report, now
        self._most_nodes, self._most_seconds = limit.nodes, limit.move_time
        if limit.nodes is None and limit.move_time is None:
            self._most_seconds = USUAL_SECONDS
        self._lock = threading.Lock()
        self._started = now()
        self.nodes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._analyst.close()

    @property
    def seconds(self) -> float:
        return self._now() - self._started

    @property
    def used(self) -> float:
        """The share of the limit that is spent."""
        by_nodes = self.nodes / self._most_nodes if self._most_nodes else 0.0
        if self._most_seconds is None:
            return by_nodes
        return max(by_nodes, self.seconds / self._most_seconds if self._most_seconds else 1.0)

    @property
    def database(self) -> str | None:
        """The name of another program's database, once a proof has taken a result from it."""
        return self._database.name if self._database and self._prover.used_database else None

    def under_rules(self, position: Position) -> Position:
        """Return the position as the engine's settings read the draw counts."""
        rules = self._options.draw_rules
        return position if rules == DrawRules.STANDARD else position.with_draw_rules(rules)

    def known(self, position: Position, attacker: Color) -> _core.ProofFinding:
        """Return what the rules, the tables and the searches so far say, with no more search."""
        return self._prover.known(to_core(position), attacker is Color.WHITE)

    def glance(self, position: Position, attacker: Color) -> bool | None:
        """Like ``known``, but with what is known of each move too."""
        return self._prover.search(to_core(position), attacker is Color.WHITE, 1).wins

    def ask(self, position: Position, attacker: Color, weight: float = 1.0) -> WinQuestion:
        question = WinQuestion(position, attacker, 0.0, weight, self.known(position, attacker).wins)
        question.efforts = [_Effort(question, method) for method in _Method]
        return question

    def opinion(self, position: Position, share: float) -> Info:
        """Return the playing search's best line, for about this share of the limit."""
        return self._counted(self._analyst.lines(position, self._opinion_limit(share)))[0]

    def opinions(self, position: Position, share: float) -> dict[Move, Info]:
        """Like ``opinion``, for each move."""
        lines = self._counted(self._analyst.survey(position, self._opinion_limit(share)))
        return {line.move: line for line in lines}

    def expected_line(self, position: Position) -> Sequence[Move]:
        """Return a short search's line. It only illustrates a result, and is outside the limit."""
        return self._analyst.glance(position, _LINE_LIMIT)[0].pv

    def settle(
        self,
        questions: Iterable[WinQuestion],
        until: float = 1.0,
        enough: Callable[[], bool] = lambda: False,
    ) -> None:
        """Search until all are answered or hopeless, ``enough``, or ``used`` reaches ``until``."""
        efforts = [effort for question in questions for effort in question.efforts]
        ended = threading.Event()

        def work(thread: int) -> None:
            while True:
                with self._lock:
                    if ended.is_set() or enough() or not (task := self._next(efforts, until)):
                        break
                self._carry_out(*task, thread)
            if enough() or all(effort.question.wins is not None for effort in efforts):
                self._prover.stop()

        try:
            with ThreadPoolExecutor(self._options.thread_count, "proof") as executor:
                try:
                    threads = [executor.submit(work, n) for n in range(self._options.thread_count)]
                    while not any(thread.done() and thread.exception() for thread in threads):
                        if not wait(threads, _WAKE_SECONDS, FIRST_EXCEPTION).not_done:
                            break
                        self._report(min(self.used, 1.0))
                        if self._most_seconds and self.seconds >= until * self._most_seconds:
                            break
                finally:
                    ended.set()
                    self._prover.stop()
        finally:
            self._prover.resume()
        for thread in threads:
            thread.result()

    def proof(self, position: Position, attacker: Color) -> _core.ProofStep:
        """Return the whole of a win that is proved, or raise ConfigError if it was crowded out."""
        nodes = 20 * self.nodes + 10**7
        try:
            return self._prover.proof(to_core(position), attacker is Color.WHITE, nodes)
        except OverflowError:
            raise ConfigError("the proof does not fit in the memory; give it more") from None

    def _next(self, efforts: list[_Effort], until: float) -> tuple[_Effort, int] | None:
        effort = min((e for e in efforts if e.is_open), key=lambda e: e.due, default=None)
        if effort is None or self.used >= until:
            return None
        nodes = effort.next_slice
        if self._most_nodes:
            nodes = max(min(nodes, int(until * self._most_nodes) - self.nodes), 1)
        effort.nodes, effort.threads = effort.nodes + nodes, effort.threads + 1
        return effort, nodes

    def _carry_out(self, effort: _Effort, nodes: int, thread: int) -> None:
        question = effort.question
        board, white = to_core(question.position), question.attacker is Color.WHITE
        if effort.method is _Method.FORTRESS:
            found = self._prover.fortify(board, white, nodes, thread)
        else:
            guided = effort.method is _Method.GUIDED
            found = self._prover.search(board, white, nodes, thread, guided)
        with self._lock:
            self.nodes += found.nodes
            effort.threads -= 1
            effort.exhausted |= found.exhausted
            if found.wins is not None:
                question.wins = found.wins

    def _opinion_limit(self, share: float) -> Limit:
        seconds = None if self._most_seconds is None else share * self._most_seconds
        by_time = None if self._most_seconds is None else self._most_seconds * _NODES_A_SECOND
        nodes = min(bound for bound in (self._most_nodes, by_time) if bound is not None)
        return Limit(move_time=seconds and 4 * seconds, nodes=max(int(share * nodes), 1))

    def _counted(self, lines: list[Info]) -> list[Info]:
        self.nodes += lines[0].nodes
        self._report(min(self.used, 1.0))
        return lines
