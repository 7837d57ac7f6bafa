"""The engine's flags, for the commands that play."""

import argparse

from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.errors import ConfigError
from dxp_engine.settings.flags import add_config_argument, add_options, read_settings


def add_engine_arguments(parser: argparse.ArgumentParser) -> None:
    """Add ``--config`` and the flags of the ``[engine]`` table."""
    group = parser.add_argument_group("engine")
    add_config_argument(group)
    add_options(group, ENGINE_OPTIONS)
    # lidraughts-bot passes every option as --key=value, which argparse refuses for a switch.
    for option in (option for option in ENGINE_OPTIONS if option.kind is bool):
        for value in True, False:
            group.add_argument(
                f"--{option.name}={value}",
                f"--{option.name}={value}".lower(),
                action="store_const",
                const=value,
                dest=option.field,
                default=argparse.SUPPRESS,
                help=argparse.SUPPRESS,
            )


def engine_options(args: argparse.Namespace) -> EngineOptions:
    return EngineOptions(**read_settings(args, "engine", ENGINE_OPTIONS))


def check_data_files(options: EngineOptions) -> None:
    """Refuse a missing file at the start of a server, which loads it only for a client."""
    for kind, path in ("weights", options.weights), ("book", options.book_file):
        if path and not path.exists():
            raise ConfigError(f"there is no {kind} file {path}")
