"""The pair of games in which an engine plays itself with two sets of values."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dxp_engine.arena.pairing.openings import Opening
from dxp_engine.arena.pairing.schedule import Schedule
from dxp_engine.arena.playing.builds import Build, Roster, own_build, worker_name
from dxp_engine.arena.playing.cluster import play_apart
from dxp_engine.arena.playing.conditions import Conditions
from dxp_engine.arena.playing.digests import digest_of
from dxp_engine.arena.playing.entrant import Entrant
from dxp_engine.arena.scoring.scores import points_of
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.budget import Allocation
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.errors import ConfigError
from dxp_engine.game import Color, get_variant
from dxp_engine.training.duel import Side, play_pair
from dxp_engine.training.spsa import Values
from dxp_engine.training.spsa_parameters import SEARCH_NAMES


class PairResult(NamedTuple):
    points: int  # Of the first side, from 0 to 4. An unresolved game favours neither.
    faults: tuple[str, ...] = ()  # A line about each game that one ended
    build: Build = Build()
    worker: str = ""


@dataclass(frozen=True, slots=True)
class Trials:
    """It is small, since it travels to a cluster with every pair. It has one entrant."""

    conditions: Conditions
    names: Collection[str]
    node_rate: int = 0

    def __post_init__(self) -> None:
        engine, limit = self.entrant.engine, self.entrant.limit
        if isinstance(engine, EngineOptions) and "exchange-cost" in self.names:
            if not (limit.control or limit.move_time):
                raise ConfigError("exchange-cost acts only in timed games: give tc or move-time")
            if not engine.keeps_pieces(get_variant(self.conditions.variant)):
                raise ConfigError(
                    "exchange-cost does nothing at a lowered skill, with multipv above 1, "
                    "or in a variant that is played to lose"
                )
        if not self.in_process:
            if self.node_rate:
                raise ConfigError("node-rate is only for the search and clock values of self")
            return
        if others := [name for name in self.names if name not in SEARCH_NAMES]:
            raise ConfigError(f"tune {others[0]} in a run of its own, apart from the search values")
        assert isinstance(engine, EngineOptions)
        if engine != EngineOptions(weights=engine.weights) or self.entrant.ponder:
            raise ConfigError("search values are tuned in the bare search: self takes only weights")
        for name in self.names:
            if name in (*Allocation._fields, "alarming_drop") and not limit.control:
                raise ConfigError(f"{name} shares out a clock, so it needs tc as the limit")

    @property
    def entrant(self) -> Entrant:
        return self.conditions.entrants[0]

    @property
    def in_process(self) -> bool:
        return self.entrant.is_own and any(name in SEARCH_NAMES for name in self.names)

    def play(
        self,
        values: tuple[Values, Values],
        opening: Opening,
        abandoned: Callable[[], bool],
        roster: Roster,
    ) -> PairResult:
        roster.check_worker()
        build = own_build()._replace(digest=digest_of(self.entrant, self.conditions.variant))
        roster.check(0, self.entrant.name, Build("", build.digest))
        if self.in_process:
            first, second = map(self._side, values)
            points = play_pair(first, second, opening, self.conditions.adjudication, abandoned)
            return PairResult(sum(points), (), build, worker_name())
        conditions = replace(self.conditions, entrants=tuple(map(self._entrant, values)))
        fixtures, variant = list(Schedule.match(2).fixtures()), get_variant(conditions.variant)
        own = Roster(mixing=conditions.mix_builds)  # The run judges the build of the whole pair.
        records = play_apart(conditions, fixtures, opening, set(), abandoned, own)
        total = 0
        for fixture, record in zip(fixtures, records, strict=True):
            outcome = record.outcome(variant.name)
            total += points_of(outcome, variant.first_mover)[fixture.first] if outcome else 1
        faults = (record.tags["TerminationDetails"] for record in records if record.fault)
        build = max(record.build(color) for record in records for color in Color)
        return PairResult(total, tuple(faults), build, worker_name())

    def _side(self, values: Values) -> Side:
        assert isinstance(self.entrant.engine, EngineOptions)
        evaluator = load_evaluator(self.conditions.variant, self.entrant.engine.weights)
        whole = {name: int(value) for name, value in values.items()}
        return Side.of(evaluator, self.entrant.limit, whole, self.node_rate)

    def _entrant(self, values: Values) -> Entrant:
        entrant, texts = self.entrant, {name: as_text(value) for name, value in values.items()}
        entrant = replace(entrant, name=" ".join([entrant.name, *map("=".join, texts.items())]))
        if isinstance(entrant.engine, EngineOptions):
            changes: dict[str, Any] = {n.replace("-", "_"): value for n, value in values.items()}
            varies = entrant.varies_book or "book_margin" in changes
            return replace(entrant, engine=replace(entrant.engine, **changes), varies_book=varies)
        return replace(entrant, parameters={**entrant.parameters, **texts})


def as_text(value: float) -> str:
    """Engines do not all read exponents."""
    return f"{value:z.9f}".rstrip("0").rstrip(".")
