"""``dxp-engine tournament``: a round robin or a gauntlet."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.arena import cross_table
from dxp_engine.arena.event import TIE_BREAKS, Event
from dxp_engine.arena.report import conduct
from dxp_engine.arena.schedule import Schedule
from dxp_engine.arena.tally import Tally
from dxp_engine.cli import event_settings
from dxp_engine.cli.event_run import run_event
from dxp_engine.errors import ConfigError
from dxp_engine.settings import given, options_of, setting
from dxp_engine.settings.flags import add_options

EXAMPLE = "dxp-engine tournament config/tournament.toml --concurrency 2"

_SYSTEMS = {"round-robin": Schedule.round_robin, "gauntlet": Schedule.gauntlet}


@dataclass(frozen=True, slots=True)
class TournamentSettings:
    system: str = setting(
        "round-robin", "in a gauntlet the first engine meets the rest", choices=(*_SYSTEMS,)
    )
    cycles: int = setting(1, "how often two engines meet: 2 is a double round robin", 1, 10**4)
    games: int = setting(2, "games in each meeting", 1, 10**6)


OPTIONS = options_of(TournamentSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, metavar="FILE", help="TOML file of settings; flags override it"
    )
    add_options(parser, OPTIONS)
    event_settings.add_event_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings, values, engines = event_settings.read_event(
        args, "tournament", OPTIONS, ["tie-breaks"]
    )
    own = TournamentSettings(**given(TournamentSettings, values))
    if len(engines) < 2:
        raise ConfigError(f"{args.config}: a tournament needs at least two [[engines]]")
    tie_breaks = values.get("tie_breaks", list(TIE_BREAKS))
    if not isinstance(tie_breaks, list) or not all(name in TIE_BREAKS for name in tie_breaks):
        raise ConfigError(f"{args.config}: tie-breaks is a list from {', '.join(TIE_BREAKS)}")
    event = Event(
        event_settings.make_conditions(settings, values, engines, "Tournament"),
        _SYSTEMS[own.system](len(engines), own.games, own.cycles),
        settings.make_openings(),
        tie_breaks=tuple(tie_breaks),
    )
    return run_event(event, settings, args.replay, _summary)


def _summary(tally: Tally) -> list[str]:
    return [*cross_table.as_text(tally), "", *conduct(tally)]
