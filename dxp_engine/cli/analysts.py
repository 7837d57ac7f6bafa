"""The engine flags of the commands that analyse rather than play."""

import argparse
from dataclasses import replace

from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.engine.pool import core_count
from dxp_engine.settings.flags import add_config_argument, add_options, read_settings

_FOR_PLAY = ("skill", "lag-margin", "multipv", "book")
_MAX_THREADS = 64


def add_analyst_arguments(parser: argparse.ArgumentParser, tt_size: int) -> None:
    """Add ``--config`` and the engine's flags, with all cores and ``tt_size`` as defaults."""
    group = parser.add_argument_group("engine")
    add_config_argument(group)
    defaults = EngineOptions(tt_size=tt_size, threads=min(core_count(), _MAX_THREADS))
    add_options(group, [o for o in ENGINE_OPTIONS if not o.name.startswith(_FOR_PLAY)], defaults)
    parser.set_defaults(engine_defaults=defaults)


def analyst_options(args: argparse.Namespace, **defaults: int) -> EngineOptions:
    chosen = defaults | read_settings(args, "engine", ENGINE_OPTIONS)
    options: EngineOptions = replace(args.engine_defaults, **chosen)
    return replace(options, skill=EngineOptions().skill, book=False)
