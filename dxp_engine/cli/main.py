"""The ``dxp-engine`` program: pick a command, run it, and turn its errors into one line.

A command is a module ``cli/commands/<name>.py`` with ``EXAMPLE``, ``add_arguments(parser)`` and
``run(args)``. Only the one being run is imported, so that an engine starts quickly.
"""

import argparse
import importlib
import io
import os
import sys
import textwrap
from collections.abc import Sequence

from dxp_engine.cli.named_files import note_named_files
from dxp_engine.cli.parser import Parser
from dxp_engine.errors import DraughtsError
from dxp_engine.files.inputs import guarding_inputs
from dxp_engine.jobs.interruption import interrupted_status, stops_as_ctrl_c
from dxp_engine.version import __version__

COMMANDS = {
    "analyze": "annotate games, or show the best lines of a position",
    "bench": "print a reproducible node count and the search speed",
    "book": "build, import or show an opening book",
    "checkerboard": "serve the DLL that plays in the CheckerBoard GUI",
    "demo": "watch the engine play itself over a DXP connection",
    "doctor": "report on this installation, or check a Hub or DXP engine",
    "dxp": "play over DXP, listening or connecting, as Initiator or Follower",
    "event": "direct a match or tournament: status, rulings, pause and export",
    "games": "keep a collection of games, and search it by position or player",
    "hub": "play as a Hub engine, on stdin and stdout or on TCP",
    "match": "play a match between two Hub or DXP engines, or this one",
    "pdn": "check or convert a PDN file of games",
    "perft": "count the lines of play to a depth",
    "play": "play in the terminal, or relay moves at a tournament",
    "puzzles": "mine shots with one winning solution from games or self-play",
    "rating": "rate the players of PDN files, with a cross-table",
    "solve": "prove the result of a position, or check compositions",
    "suite": "test an engine on a file of problems",
    "tablebase": "build, probe or verify endgame tables",
    "tournament": "play a round robin, a gauntlet or a Swiss of engines",
    "train": "learn evaluation weights from self-play",
    "tune": "tune an engine's numeric parameters by SPSA",
    "web": "serve a board for play, analysis and puzzles in the browser",
}

_PROGRAM = "dxp-engine"
_FIND_THE_VARIANT = ("games",)  # Of a FEN. The other commands assume one.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        # A player's name must not end the program on a console with a narrow encoding.
        if isinstance(stream, io.TextIOWrapper) and (
            stream.errors == "strict" or stream.encoding != "utf-8"
        ):
            stream.reconfigure(errors="backslashreplace")
    with stops_as_ctrl_c():
        try:
            status = _run(arguments)
            sys.stdout.flush()
        except KeyboardInterrupt:
            return interrupted_status()
        except BrokenPipeError:
            # The reader has seen enough, as `head` does. Python would flush once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except (DraughtsError, OSError) as error:
            print(f"{_PROGRAM}: error: {_describe(error)}", file=sys.stderr)
            return 1
    return status


def _run(arguments: Sequence[str]) -> int:
    if not arguments or (name := arguments[0]) not in COMMANDS:
        return _without_a_command(arguments)
    command, summary = importlib.import_module(f"dxp_engine.cli.commands.{name}"), COMMANDS[name]
    example = textwrap.dedent(command.EXAMPLE).strip("\n")
    parser = Parser(
        prog=f"{_PROGRAM} {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n{textwrap.indent(example, '  ')}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    args = parser.parse_args(arguments[1:])
    if getattr(args, "fen", None) and name not in _FIND_THE_VARIANT:
        from dxp_engine.cli.fen_flag import question_variant  # An engine starts without it.

        question_variant(args.fen, args, name)
    with guarding_inputs():
        note_named_files(args)
        status: int = command.run(args)
    return status


def _without_a_command(arguments: Sequence[str]) -> int:
    parser = Parser(
        prog=_PROGRAM,
        description="A draughts engine for sixteen variants that speaks DXP and Hub.",
        epilog=f"Run '{_PROGRAM} COMMAND --help' for a command's options and an example.",
    )
    parser.add_argument("--version", action="version", version=f"{_PROGRAM} {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__
