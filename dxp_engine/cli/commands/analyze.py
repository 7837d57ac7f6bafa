"""``dxp-engine analyze``: annotate games, or stream the best lines of one position."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.analysis.analysts import Analysts
from dxp_engine.analysis.best_lines import Inquiry, show_lines
from dxp_engine.analysis.coach import findings
from dxp_engine.analysis.coach.file_jobs import report_file
from dxp_engine.analysis.file_annotation import annotate_file
from dxp_engine.cli.analyst_flags import (
    add_analyst_arguments,
    add_scheduler_flag,
    analyst_options,
    chosen_analysts,
    scheduler_of,
)
from dxp_engine.cli.engine_flag import add_engine_flag, chosen_engines
from dxp_engine.cli.fen_flag import chosen_game
from dxp_engine.collection.player import NamedPlayer
from dxp_engine.engine import Limit
from dxp_engine.engine.machine import auto_threads
from dxp_engine.errors import ConfigError
from dxp_engine.game.pdn.games_input import PdnSettings
from dxp_engine.settings import options_of, setting, shared
from dxp_engine.settings.common import VARIANT
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine analyze games.pdn --move-time 0.5 --out annotated.pdn --html report.html
dxp-engine analyze games.pdn --player "de Vries" --html de-vries.html
dxp-engine analyze --fen W:W27,28,32,37,38:B13,16,18,19,23 --json
dxp-engine analyze --moves "32-28 18-23" --exclude 33-29 --infinite --out lines.pdn
dxp-engine analyze games.pdn --out annotated.pdn --engine "hub:./scan hub"
"""

_GAME_SECONDS, _POSITION_SECONDS, _POSITION_LINES = 0.5, 5, 3
_TT_SIZE = 21
_FOR_A_POSITION = ("json", "multipv", "moves", "only", "exclude", "threat", "infinite")


@dataclass(frozen=True, slots=True)
class AnalyzeSettings(PdnSettings):
    variant: str | None = shared(
        VARIANT,
        default=None,
        help=f"for --fen (default: {VARIANT.default}), and games with no GameType tag",
    )
    move_time: float | None = setting(
        None,
        f"time for each move (default: {_GAME_SECONDS}), or for --fen ({_POSITION_SECONDS})",
        0.001,
        10**6,
        metavar="SECONDS",
    )
    nodes: int | None = setting(None, "limit by nodes, for the same result every time", 1, 10**15)
    depth: int | None = setting(None, "limit by depth, which is as repeatable", 1, 100)
    multipv: int | None = setting(None, f"lines for --fen (default: {_POSITION_LINES})", 1, 64)

    def limit(self, default: Limit) -> Limit:
        limit = Limit(move_time=self.move_time, depth=self.depth, nodes=self.nodes)
        return default if limit.is_infinite else limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help="PDN file, or - for stdin")
    source.add_argument("--fen", help="analyse this position, not games")
    add_options(parser, options_of(AnalyzeSettings))
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="annotated PDN (default: stdout), or --fen's lines"
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report")
    parser.add_argument(
        "--player",
        metavar="NAME",
        help=f"make --html this player's report (default limit: {findings.NODES} nodes)",
    )
    add_scheduler_flag(parser)
    group = parser.add_argument_group("one position")
    for flag, purpose in (
        ("--moves", "play these first, from --fen or else from the start"),
        ("--only", "search only these moves"),
        ("--exclude", "search all moves but these"),
    ):
        group.add_argument(flag, action="extend", nargs="+", metavar="MOVE", help=purpose)
    for flag, purpose in (
        ("--threat", "show what the opponent would do if the side to move passed"),
        ("--infinite", "search until Ctrl-C"),
        ("--json", "print one JSON object a line"),
    ):
        group.add_argument(flag, action="store_true", help=purpose)
    add_engine_flag(parser, "the engine; repeat it to compare several on --fen", repeat=True)
    add_analyst_arguments(parser, _TT_SIZE)


def run(args: argparse.Namespace) -> int:
    settings = AnalyzeSettings(**read_flags(args, options_of(AnalyzeSettings)))
    if args.file is not None:
        return _games(args, settings)
    if args.fen is None and args.moves is None:
        raise ConfigError("name a PDN file, or a position with --fen or --moves")
    return _position(args, settings)


def _games(args: argparse.Namespace, settings: AnalyzeSettings) -> int:
    if flags := [name for name in _FOR_A_POSITION if getattr(args, name, None)]:
        raise ConfigError(f"--{flags[0]} goes with --fen, not with a PDN file")
    args.engine, *others = args.engine or [None]
    if others:
        raise ConfigError("several --engine go with --fen; one engine annotates a PDN file")
    if args.player is not None:
        return _report(args, settings)
    options = analyst_options(args, _TT_SIZE)
    analysts = chosen_analysts(args, options, settings.limit(Limit(_GAME_SECONDS)))
    return annotate_file(args.file, settings, analysts, args.out, args.html)


def _report(args: argparse.Namespace, settings: AnalyzeSettings) -> int:
    if args.html is None:
        raise ConfigError("--player needs --html FILE, to write the report to")
    player, options = NamedPlayer(args.player), analyst_options(args, findings.TT_SIZE)
    default = Limit(_GAME_SECONDS) if args.engine else Limit(nodes=findings.NODES)
    analysts = chosen_analysts(args, options, settings.limit(default))
    return report_file(args.file, settings, analysts, player, args.out, args.html)


def _position(args: argparse.Namespace, settings: AnalyzeSettings) -> int:
    if args.html or args.player is not None or scheduler_of(args):
        flag = "--html" if args.html else "--scheduler" if args.player is None else "--player"
        raise ConfigError(f"{flag} goes with a PDN file, not with --fen")
    if args.infinite and (settings.move_time or settings.depth or settings.nodes):
        raise ConfigError("--infinite cannot go with --move-time, --depth or --nodes")
    inquiry = Inquiry(chosen_game(args), args.only, args.exclude or (), args.threat)
    limit = Limit() if args.infinite else settings.limit(Limit(_POSITION_SECONDS))
    args.engine = args.engine or [["self"]]
    threads = auto_threads(len(args.engine))
    if limit.move_time is None and not args.infinite:
        threads = 1  # Threads race, and a depth or a node count promises the same result.
    options = analyst_options(args, _TT_SIZE, multipv=_POSITION_LINES, threads=threads)
    engines = [Analysts(spec, options, limit, None) for spec in chosen_engines(args, options)]
    return show_lines(inquiry, engines, as_json=args.json, out=args.out)
