"""Who plays in an event, and under what conditions."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace

from dxp_engine.arena.playing.adjudication import Adjudication
from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.arena.playing.entrant import Entrant
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions, build_small_tables
from dxp_engine.errors import ConfigError, DraughtsError
from dxp_engine.game import Variant
from dxp_engine.players.spec import named_apart
from dxp_engine.settings import setting, shared

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Conditions:
    """What a referee needs. It is small, since it travels to a cluster with every game."""

    name: str
    variant: str
    entrants: tuple[Entrant, ...]
    adjudication: Adjudication = field(default_factory=Adjudication)
    worker: str = ""  # The machine of a cluster that plays, with its build
    margin: float = setting(0.1, "how far an engine may overstep", 0, 3600, metavar="SECONDS")
    move_timeout: float = setting(
        600.0, "the wait for a move by nodes or depth", 0.01, 1e6, metavar="SECONDS"
    )
    draw_rules: str = shared(next(o for o in ENGINE_OPTIONS if o.field == "draw_rules"))
    mix_builds: bool = setting(False, "go on although an engine or a worker is another build")
    trace: bool = setting(False, "keep each game's traffic in DIR/traces, not only after a fault")

    def build_tables(self) -> None:
        """Build the small endgame tables that our own engines lack, so that all games have them."""
        for entrant in self.entrants:
            if isinstance(entrant.engine, EngineOptions):
                options = replace(entrant.engine, draw_rules=self.draw_rules)
                build_small_tables(self.variant, options)


def line_up(entrants: list[Entrant], variant: Variant) -> tuple[Entrant, ...]:
    """Check that the entrants can play, and number those that share a name."""
    shared = Counter(entrant.fixed_address for entrant in entrants if entrant.fixed_address)
    for address, count in shared.items():
        if count > 1:
            raise ConfigError(f"{count} engines have the address {address}; each needs its own")
    named = tuple(named_apart(entrants))
    for entrant in named:
        _check(entrant, variant)
    return named


def _check(entrant: Entrant, variant: Variant) -> None:
    try:
        if entrant.limit == EngineLimit():
            raise ConfigError("no limit is given: set one of tc, move-time, nodes and depth")
        entrant.check(variant)
    except DraughtsError as error:
        raise ConfigError(f"{entrant.name}: {error}") from None
    control = entrant.limit.control
    if entrant.protocol == "dxp" and control and control.seconds % 60:
        _log.warning(
            "%s: its clock is sent as %g minutes; fractions are outside DXP, and some programs "
            "round them down to 0",
            entrant.name,
            control.seconds / 60,
        )
