"""``--engine SPEC [KEY=VALUE ...]``, for the commands that can use another program."""

import argparse
from pathlib import Path

from dxp_engine.engine import EngineOptions
from dxp_engine.players.spec import SPECS, EngineSpec, named_apart, read_spec, spec_values


def add_engine_flag(
    parser: argparse._ActionsContainer, purpose: str, *, repeat: bool = False
) -> None:
    parser.add_argument(
        "--engine",
        action="append" if repeat else "store",
        nargs="+",
        metavar=("SPEC", "KEY=VALUE"),
        help=f"{purpose}: {SPECS}; then its name, folder or parameters",
    )


def chosen_engine(args: argparse.Namespace, own: EngineOptions) -> EngineSpec:
    """Return the engine of the flag, or else our own. ``own`` are the options of ``self``."""
    return read_spec(spec_values(args.engine or ["self"]), Path(), own)


def chosen_engines(args: argparse.Namespace, own: EngineOptions) -> list[EngineSpec]:
    """Return the engines of a repeated flag, numbering those that share a name."""
    return named_apart(read_spec(spec_values(words), Path(), own) for words in args.engine or ())
