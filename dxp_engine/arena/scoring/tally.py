"""Running totals of an event under its rulings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dxp_engine.arena.pairing.schedule import Fixture
from dxp_engine.arena.playing.builds import Build
from dxp_engine.arena.playing.game_result import GameResult, Usage
from dxp_engine.arena.scoring.plan import EventPlan
from dxp_engine.arena.scoring.rulings import ANNUL, Ruling, Rulings
from dxp_engine.arena.scoring.scores import Points, Scores, points_of
from dxp_engine.arena.scoring.standings import StandingsRow, standings
from dxp_engine.game import Outcome, Reason, get_variant
from dxp_engine.game.pdn.termination import UNRESOLVED

_LISTED_UNRESOLVED = 1000
_MAX_HISTORY = 400
_STALE_GAMES = 40  # After so many repeats in a row, an event with no end has nothing new to play.
_MAX_FORFEITED = 1_000_000  # A schedule that is longer was never meant to be played out.


class Counted(NamedTuple):
    """A game as it counts. With no record it was never played; with no outcome, unresolved."""

    fixture: Fixture
    record: GameResult | None
    outcome: Outcome | None
    ruling: Ruling | None  # The one that gave the outcome

    @property
    def termination(self) -> str:
        if self.record and not self.ruling:
            return self.record.termination
        return self.outcome.reason.value if self.outcome else UNRESOLVED


class Tally:
    """Add the games that were played, and then ``settle`` those that rulings decide."""

    def __init__(self, plan: EventPlan, rulings: Rulings | None = None) -> None:
        self.plan = plan
        self.rulings = rulings or Rulings()
        self.played = 0  # With the games that were decided without play
        self.scores = Scores(plan.names)
        self.usage = [Usage() for _ in plan.names]
        self.faults: list[Counter[str]] = [Counter() for _ in plan.names]
        self.builds: list[Counter[Build]] = [Counter() for _ in plan.names]
        self.workers: Counter[str] = Counter()
        self.repeats = 0  # Untimed games that went move for move as an earlier one
        self.terminations: Counter[str] = Counter()
        self.unresolved = 0
        self.unresolved_rounds: list[str] = []
        self.verdict: str | None = None  # The SPRT's. Games that end after it do not change it.
        self.withdrawn = {
            seat: self.rulings.withdrawals[name]
            for seat, name in enumerate(plan.names)
            if name in self.rulings.withdrawals
        }
        self.annulled = {seat for seat, ruling in self.withdrawn.items() if ruling.value == ANNUL}
        self._opens = get_variant(plan.variant).first_mover
        self._annulled_games = 0
        self._first_missing = 0
        self._later: set[int] = set()
        self._half_pairs: dict[tuple[int, int, int], tuple[Points | None, bool]] = {}
        self._courses: set[tuple[int, int, str, Points]] = set()
        self._repeats_in_a_row = 0
        self._history: list[tuple[int, float]] = []
        self._stride = 1  # In pairs, between two points of the history
        for swiss in plan.schedule.paired:
            if swiss.bye is not None:
                self.scores.byes[swiss.bye] += 2 * (plan.schedule.size.games or 0)

    @property
    def active(self) -> list[int]:
        return [seat for seat in range(len(self.plan.names)) if seat not in self.withdrawn]

    @property
    def total(self) -> int | None:
        """The games that will count, as far as that can be known."""
        schedule = self.plan.schedule
        if schedule.total is None:
            return None
        unpaired = (schedule.rounds - len(schedule.paired)) * (len(self.active) // 2)
        return schedule.total - self._annulled_games + unpaired * (schedule.size.games or 0)

    @property
    def stale(self) -> bool:
        return self.plan.schedule.total is None and self._repeats_in_a_row >= _STALE_GAMES

    @property
    def cut_short(self) -> bool:
        """Whether the games that are left of the schedule are not to be played."""
        return self.verdict is not None or self.stale

    @property
    def complete(self) -> bool:
        """Whether every game that has been paired is decided."""
        return self.played + self._annulled_games == self.plan.schedule.total

    def has(self, index: int) -> bool:
        return index < self._first_missing or index in self._later

    def missing(self) -> Iterator[Fixture]:
        """Yield the games that are paired and still to be played, round by round."""
        if len(self.active) > 1:
            for fixture in self.plan.schedule.fixtures(self.has):
                if self.cut_short:
                    return
                if not self.withdrawn.keys() & {fixture.first, fixture.second}:
                    yield replace(fixture, replay=self.rulings.replay_of(fixture.round))

    def standings(self) -> list[StandingsRow]:
        return standings(self.scores, self.plan.tie_breaks, self.annulled)

    def llr_history(self) -> list[tuple[int, float]]:
        """Return the SPRT's ratio after so many games, at even steps and at the latest pair."""
        pairs = self.scores[0, 1].pairs
        if not (self.plan.sprt and any(pairs)):
            return []
        earlier = [point for point in self._history if point[0] < 2 * sum(pairs)]
        return [*earlier, (2 * sum(pairs), round(self.plan.sprt.llr(pairs), 3))]

    def add(self, fixture: Fixture, record: GameResult) -> Counted | None:
        """Count a game, unless it is annulled or another takes its place."""
        if record.replay != self.rulings.replay_of(fixture.round):
            return None
        return self._count(fixture, record)

    def settle(self) -> list[Counted]:
        """Count the games that rulings decide without play."""
        schedule = self.plan.schedule
        fixtures = [fixture for fixture in map(schedule.find, self.rulings.results) if fixture]
        if self.withdrawn and schedule.total and schedule.total <= _MAX_FORFEITED:
            gone = self.withdrawn.keys()
            fixtures += (f for f in schedule.fixtures(self.has) if gone & {f.first, f.second})
        counted = (self._count(f, None) for f in fixtures if not self.has(f.index))
        return list(filter(None, counted))

    def _count(self, fixture: Fixture, record: GameResult | None) -> Counted | None:
        self._later.add(fixture.index)
        while self._first_missing in self._later:
            self._later.remove(self._first_missing)
            self._first_missing += 1
        if self.annulled & {fixture.first, fixture.second}:
            self._annulled_games += 1
            return None
        self.played += 1
        game = self._judge(fixture, record)
        self.terminations[game.termination] += 1
        if record:
            self._note_conduct(fixture, record)
        points = points_of(game.outcome, self._opens) if game.outcome else None
        repeat = self._is_repeat(game, points or (0, 0))
        if points:
            self.scores.add(fixture.first, fixture.second, points, repeat=repeat)
        else:
            self.unresolved += 1
            if self.unresolved <= _LISTED_UNRESOLVED:
                self.unresolved_rounds.append(fixture.round)
        self._count_pair(fixture, points if points and any(points) else None, repeat)
        return game

    def _is_repeat(self, game: Counted, points: Points) -> bool:
        """With no clock an engine may play the same game again, and that is no further evidence."""
        if not (digest := game.record and game.record.tags.get("MovesDigest")):
            return False
        course = game.fixture.first, game.fixture.second, digest, points
        repeat = course in self._courses
        self._courses.add(course)
        self.repeats += repeat
        if not self.stale:  # The games that were in progress do not reopen it.
            self._repeats_in_a_row = self._repeats_in_a_row + 1 if repeat else 0
        return repeat

    def _judge(self, fixture: Fixture, record: GameResult | None) -> Counted:
        if ruling := self.rulings.results.get(fixture.round):
            outcome = Outcome.from_result(ruling.value, self.plan.variant)
            if outcome and outcome.reason is Reason.UNKNOWN:
                outcome = Outcome(outcome.winner, Reason.ADJUDICATION)
            return Counted(fixture, record, outcome, ruling)
        if record:
            return Counted(fixture, record, record.outcome(self.plan.variant), None)
        first, second = self.withdrawn.get(fixture.first), self.withdrawn.get(fixture.second)
        winner = None if first and second else self._opens.opponent if first else self._opens
        return Counted(fixture, None, Outcome(winner, Reason.FORFEIT), first or second)

    def _note_conduct(self, fixture: Fixture, record: GameResult) -> None:
        """A fault stays with whoever made it, whatever result an arbiter gives the game."""
        for seat, color in (fixture.first, self._opens), (fixture.second, self._opens.opponent):
            self.usage[seat].add(record.usage(color))
            self.builds[seat][record.build(color)] += 1
        if worker := record.tags.get("Worker"):
            self.workers[worker] += 1
        if record.fault and (outcome := record.outcome(self.plan.variant)):
            loser = fixture.second if outcome.winner is self._opens else fixture.first
            self.faults[loser][record.fault] += 1

    def _count_pair(self, fixture: Fixture, points: Points | None, repeat: bool) -> None:
        first, second = fixture.first, fixture.second
        twin = second, first, fixture.opening
        if twin not in self._half_pairs:
            self._half_pairs[first, second, fixture.opening] = points, repeat
            return
        other, other_repeat = self._half_pairs.pop(twin)
        if points is None or other is None or (repeat and other_repeat):
            return
        self.scores[first, second].pairs[points[0] + other[1]] += 1
        self.scores[second, first].pairs[points[1] + other[0]] += 1
        if sprt := self.plan.sprt:
            pairs = self.scores[0, 1].pairs
            self.verdict = self.verdict or sprt.verdict(pairs)
            if sum(pairs) % self._stride == 0:
                self._history.append((2 * sum(pairs), round(sprt.llr(pairs), 3)))
                if len(self._history) == _MAX_HISTORY:
                    self._history, self._stride = self._history[1::2], 2 * self._stride
