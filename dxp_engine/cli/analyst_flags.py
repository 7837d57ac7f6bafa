"""The engine flags of the commands that analyse rather than play."""

import argparse
from dataclasses import replace
from typing import Any

from dxp_engine.analysis.analysts import Analysts
from dxp_engine.cli.engine_flag import chosen_engine
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions, Limit
from dxp_engine.engine.machine import MAX_THREADS
from dxp_engine.jobs.cores import core_count
from dxp_engine.settings import Option
from dxp_engine.settings.common import SCHEDULER
from dxp_engine.settings.flags import add_config_argument, add_options, read_settings

_FOR_PLAY = ("skill", "lag-margin", "multipv", "book", "exchange-cost")


def add_analyst_arguments(parser: argparse.ArgumentParser, tt_size: int) -> None:
    """Add ``--config`` and the engine's flags, with all cores and ``tt_size`` as defaults."""
    group = parser.add_argument_group("engine")
    add_config_argument(group)
    add_options(group, _options(tt_size))


def analyst_options(args: argparse.Namespace, tt_size: int, **defaults: Any) -> EngineOptions:
    values = {option.field: option.default for option in _options(tt_size)} | defaults
    options = EngineOptions(**values | read_settings(args, "engine", ENGINE_OPTIONS))
    return replace(options, skill=EngineOptions().skill, book=False)


def chosen_analysts(args: argparse.Namespace, options: EngineOptions, limit: Limit) -> Analysts:
    return Analysts(chosen_engine(args, options), options, limit, args.engine, scheduler_of(args))


def add_scheduler_flag(parser: argparse.ArgumentParser) -> None:
    add_options(parser, [replace(SCHEDULER, help="search on the Dask cluster at this address")])


def scheduler_of(args: argparse.Namespace) -> str | None:
    return getattr(args, SCHEDULER.field, None)


def _options(tt_size: int) -> list[Option]:
    defaults = {"tt-size": tt_size, "threads": min(core_count(), MAX_THREADS)}
    return [
        replace(option, default=defaults.get(option.name, option.default))
        for option in ENGINE_OPTIONS
        if not option.name.startswith(_FOR_PLAY)
    ]
