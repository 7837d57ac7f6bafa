"""``dxp-engine play``: a game in the terminal, for a player or a tournament operator."""

import argparse
import contextlib
import functools
import os
import queue
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.cli.engine_settings import add_engine_arguments, engine_options
from dxp_engine.cli.games_input import check_output
from dxp_engine.engine import Engine, Limit
from dxp_engine.engine.search import WAKE_SECONDS
from dxp_engine.errors import ConfigError
from dxp_engine.game import Color, Game, Position, get_variant
from dxp_engine.game.clock import TimeControl
from dxp_engine.play.session import Manner, Session
from dxp_engine.play.table import ScoreSheet, Table
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options

EXAMPLE = """
dxp-engine play --variant english --skill 5
dxp-engine play --engine-color white --tc 75/1200 --operator-time 3 --save round1.pdn
"""

_CLOCK_GAMES = Path("dxp-engine-play.pdn")
_LONGEST_LINE = 4096
_OPTIONS = (
    Option("move-time", float, "the engine's time for a move", 0, 10**6, metavar="SECONDS"),
    Option(
        "operator-time", float, "with --tc: lost in relaying each move", 0, 600, metavar="SECONDS"
    ),
    Option("ponder", bool, "think in the opponent's time (default: only with --tc)"),
)
_DEFAULTS = argparse.Namespace(move_time=1.0)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    colors = [color.value for color in Color]
    parser.add_argument("--variant", metavar="V", help="the rules (default: international)")
    parser.add_argument("--fen", help="start from this position")
    side = parser.add_mutually_exclusive_group()
    side.add_argument("--color", choices=colors, help="your side (default: the side to move)")
    side.add_argument("--engine-color", choices=colors, help="or the engine's side")
    parser.add_argument(
        "--tc", metavar="[MOVES/]SECONDS[+INC]", help="put the engine on a clock, such as 75/1200"
    )
    add_options(parser, _OPTIONS, _DEFAULTS)
    parser.add_argument(
        "--save",
        type=Path,
        metavar="FILE",
        help=f"save every move here, and resume its unfinished game (with --tc: {_CLOCK_GAMES})",
    )
    parser.add_argument("--new", action="store_true", help="leave that game and start another")
    add_engine_arguments(parser)


def run(args: argparse.Namespace) -> int:
    path = args.save or (_CLOCK_GAMES if args.tc else None)
    check_output(path)
    sheet = ScoreSheet(path) if path else None
    table = _resumed_table(args, sheet) or _new_table(args)
    if hasattr(args, "operator_time"):
        if not table.clock:
            raise ConfigError("--operator-time needs a clock: add --tc")
        table.operator_time = args.operator_time
    manner = Manner(
        Limit(move_time=getattr(args, "move_time", _DEFAULTS.move_time)),
        ponder=getattr(args, "ponder", bool(table.clock)),
        colored=_has_colors(),
    )
    events: queue.Queue[str | None] = queue.Queue()
    with Engine(engine_options(args)) as engine:
        engine.load(table.game.variant)
        print(f"{table.game.variant}: the engine plays {table.side}. Type help for the commands.")
        if path:
            print(f"Every move is saved in {path}.")
        say, wake = functools.partial(print, flush=True), functools.partial(events.put, None)
        session = Session(table, engine, manner, sheet=sheet, say=say, wake=wake)
        try:
            session.begin()
            if sys.stdin.isatty():
                _converse(session, events)
            else:
                _follow_script(session)
        finally:
            session.close()
    return 0


def _new_table(args: argparse.Namespace) -> Table:
    start = Position(args.fen, args.variant or "international")
    control = TimeControl.parse(args.tc) if args.tc else None
    return Table(Game(start), _engine_side(args) or start.turn.opponent, control)


def _resumed_table(args: argparse.Namespace, sheet: ScoreSheet | None) -> Table | None:
    table = sheet.resume() if sheet and not args.new else None
    if sheet is None or table is None:
        return None
    game, control = table.game, table.control
    if (
        (args.variant and get_variant(args.variant) != game.variant)
        or (args.fen and Position(args.fen, game.variant) != game.start)
        or (args.tc and TimeControl.parse(args.tc) != control)
        or _engine_side(args) not in (None, table.side)
    ):
        if not game.moves:
            return None
        raise ConfigError(
            f"{sheet.path} holds an unfinished game with other settings; resume it with "
            f"'--save {sheet.path}' alone, or add --new to start another"
        )
    check = " Check the clock: it stood still meanwhile." if control else ""
    print(f"Resuming the game in {sheet.path} after {len(game.moves)} plies.{check}")
    return table


def _engine_side(args: argparse.Namespace) -> Color | None:
    if args.color:
        return Color(args.color).opponent
    return Color(args.engine_color) if args.engine_color else None


def _has_colors() -> bool:
    # The old Windows console prints escape codes as they are; Windows Terminal names itself.
    understood = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
    unicode = sys.stdout.encoding.lower().startswith("utf")
    return sys.stdout.isatty() and understood and unicode and not os.environ.get("NO_COLOR")


def _follow_script(session: Session) -> None:
    """Take piped lines in turn with the engine, as someone would who waits for each reply."""
    lines = _typed_lines()
    while not session.closed:
        if session.thinker.thinking:
            session.reply()
        else:
            session.handle(next(lines, "quit"))


def _converse(session: Session, events: "queue.Queue[str | None]") -> None:
    """Take lines even while the engine thinks. None in the queue is the engine's wake-up."""

    def read() -> None:
        for line in _typed_lines():
            events.put(line)
        print()  # The end of input leaves the cursor after the prompt.
        events.put("quit")

    threading.Thread(target=read, name="keyboard", daemon=True).start()
    print(session.prompt, end="", flush=True)
    while not session.closed:
        try:
            line = events.get(timeout=WAKE_SECONDS)
        except queue.Empty:
            continue
        if line is not None:
            session.handle(line)
        elif session.thinker.ready:
            session.reply()
        else:
            continue
        print("" if session.closed else session.prompt, end="", flush=True)


def _typed_lines() -> Iterator[str]:
    """Read unbuffered: a thread that waits inside ``sys.stdin`` would abort Python's exit."""
    with contextlib.suppress(OSError):  # The terminal has gone.
        keyboard = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
        while line := keyboard.readline(_LONGEST_LINE):
            yield line.decode("utf-8-sig", "replace")
