"""Running totals of an event, in memory that does not grow with its games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from dxp_engine.arena.event import Event
from dxp_engine.arena.record import Record, Usage
from dxp_engine.arena.schedule import Fixture
from dxp_engine.game import get_variant

_LISTED_UNRESOLVED = 1000


@dataclass(slots=True)
class HeadToHead:
    """One entrant against another. Both lists are indexed by the points that it made."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)

    @property
    def points(self) -> int:
        return self.games[1] + 2 * self.games[2]


class Tally:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.played = 0
        self.scores: defaultdict[tuple[int, int], HeadToHead] = defaultdict(HeadToHead)
        self.usage = [Usage() for _ in event.names]
        self.faults: list[Counter[str]] = [Counter() for _ in event.names]
        self.terminations: Counter[str] = Counter()
        self.unresolved = 0
        self.unresolved_rounds: list[str] = []
        self.verdict: str | None = None  # The SPRT's. Games that end after it do not change it.
        self._first_missing = 0
        self._later: set[int] = set()
        self._half_pairs: dict[tuple[int, int, int], int | None] = {}

    @property
    def finished(self) -> bool:
        return self.verdict is not None or self.played == self.event.schedule.total

    def has(self, index: int) -> bool:
        return index < self._first_missing or index in self._later

    def add(self, fixture: Fixture, record: Record) -> None:
        self.played += 1
        self._later.add(fixture.index)
        while self._first_missing in self._later:
            self._later.remove(self._first_missing)
            self._first_missing += 1

        variant = get_variant(self.event.conditions.variant)
        first, second, opens = fixture.first, fixture.second, variant.first_mover
        self.usage[first].add(record.usage(opens))
        self.usage[second].add(record.usage(opens.opponent))
        self.terminations[record.tags.get("Termination", "unknown")] += 1
        points = None
        if outcome := record.outcome(variant.name):
            points = 1 if outcome.winner is None else 2 * (outcome.winner is opens)
            self.scores[first, second].games[points] += 1
            self.scores[second, first].games[2 - points] += 1
            if record.fault:
                self.faults[second if points else first][record.fault] += 1
        else:
            self.unresolved += 1
            if self.unresolved <= _LISTED_UNRESOLVED:
                self.unresolved_rounds.append(fixture.round)
        self._pair(fixture, points)

    def _pair(self, fixture: Fixture, points: int | None) -> None:
        first, second = fixture.first, fixture.second
        twin = second, first, fixture.opening
        if twin not in self._half_pairs:
            self._half_pairs[first, second, fixture.opening] = points
            return
        conceded = self._half_pairs.pop(twin)
        if points is None or conceded is None:
            return
        total = points + 2 - conceded
        self.scores[first, second].pairs[total] += 1
        self.scores[second, first].pairs[4 - total] += 1
        if self.event.sprt and not self.verdict:
            self.verdict = self.event.sprt.verdict(self.scores[0, 1].pairs)
