"""``dxp-engine analyze``: annotate games, or stream the best lines of one position."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.analysis.annotate import Review, nodes_to_search, review_games, white_score
from dxp_engine.analysis.report import html_report
from dxp_engine.analysis.verdict import Mark
from dxp_engine.cli.analysts import add_analyst_arguments, analyst_options
from dxp_engine.cli.games_input import PdnSettings, check_output, read_games
from dxp_engine.cli.progress import Progress
from dxp_engine.engine import Engine, Info, Limit
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.errors import ConfigError, PdnError
from dxp_engine.files.atomic import write_atomically
from dxp_engine.game import Position
from dxp_engine.game.pdn import GameTree, write_pdn
from dxp_engine.settings import options_of, setting, shared
from dxp_engine.settings.common import VARIANT
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine analyze games.pdn --move-time 0.5 --out annotated.pdn --html report.html
dxp-engine analyze --fen W:W27,28,32,37,38:B13,16,18,19,23 --json
"""

_JSON_VERSION = 1
_GAME_SECONDS, _POSITION_SECONDS, _POSITION_LINES = 0.5, 5, 3
_TT_SIZE = 21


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

    def limit(self, seconds: float) -> Limit:
        """Return the limit that is set, or else so many seconds."""
        limit = Limit(move_time=self.move_time, depth=self.depth, nodes=self.nodes)
        return Limit(seconds) if limit.is_infinite else limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="PDN file, or - for stdin")
    source.add_argument("--fen", help="analyse this position, not games")
    add_options(parser, options_of(AnalyzeSettings))
    parser.add_argument("--out", type=Path, metavar="FILE", help="annotated PDN (default: stdout)")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report")
    parser.add_argument("--json", action="store_true", help="with --fen: one JSON object a line")
    add_analyst_arguments(parser, _TT_SIZE)


def run(args: argparse.Namespace) -> int:
    settings = AnalyzeSettings(**read_flags(args, options_of(AnalyzeSettings)))
    if args.fen is None:
        if args.json or settings.multipv:
            raise ConfigError("--json and --multipv go with --fen; games are written as PDN")
        return _analyze_games(args, settings)
    if args.out or args.html:
        raise ConfigError("--out and --html go with a PDN file, not with --fen")
    return _analyze_position(args, settings)


def _analyze_games(args: argparse.Namespace, settings: AnalyzeSettings) -> int:
    options, limit = analyst_options(args, _TT_SIZE), settings.limit(_GAME_SECONDS)
    check_output(args.out, args.file)
    check_output(args.html, args.file, args.out)
    games = list(read_games(args.file, settings))
    if not any(game.playable for game in games):
        raise PdnError(f"{args.file} holds no game that can be analysed")
    total = sum(len(nodes_to_search(game)) for game in games)
    reviews: list[Review] = []

    with AnalystPool(options) as pool, Progress("moves", total) as progress:

        def finished() -> Iterator[GameTree]:
            try:
                for review in review_games(games, pool, limit, progress.update):
                    reviews.append(review)
                    if not args.out and sys.stdout.isatty():
                        progress.close()  # The game takes the bar's line; it comes back below.
                    yield review.game
                    sys.stdout.flush()
            except KeyboardInterrupt:
                if not reviews:
                    raise

        write_pdn(args.out or sys.stdout.buffer, finished())
    if args.html:
        write_atomically(args.html, html_report(reviews).encode(errors="replace"))
    marks = Counter(verdict.mark for review in reviews for verdict in review.verdicts.values())
    counts = ", ".join(f"{marks[mark]} {mark.symbol}" for mark in Mark)
    print(f"analysed {len(reviews)} of {len(games)} games: {counts}", file=sys.stderr)
    return 0 if len(reviews) == len(games) else 130


def _analyze_position(args: argparse.Namespace, settings: AnalyzeSettings) -> int:
    position = Position(args.fen, settings.variant or VARIANT.default)
    limit = settings.limit(_POSITION_SECONDS)
    # Threads race, and a depth or a node count promises the same result every time.
    repeatable = {"threads": 1} if limit.move_time is None else {}
    options = analyst_options(args, _TT_SIZE, multipv=_POSITION_LINES, **repeatable)
    if outcome := position.outcome():
        result = {"result": outcome.result(position.variant), "reason": outcome.reason}
        print(json.dumps({"version": _JSON_VERSION} | result) if args.json else outcome)
        return 0
    with Engine(options) as engine:
        engine.load(position.variant)
        if not args.json:
            print(f"{position}\n\n{position.turn} to move. Scores are in men, from White's side.")
            print("depth rank   score    time  line")
        shown = set()
        for info in engine.analyze(position, limit):
            if args.json:
                print(_as_json(position, info), flush=True)
            elif (row := (info.depth, info.rank, info.pv)) not in shown:
                shown.add(row)  # The stream ends with the best line, often one already given.
                print(_as_text(position, info), flush=True)
    if not args.json:
        print(f"best move: {info.move} ({white_score(position, info.score).text})")
    return 0


def _as_text(position: Position, info: Info) -> str:
    score = white_score(position, info.score).text
    moves = " ".join(map(str, info.pv))
    return f"{info.depth:5} {info.rank:4} {score:>7} {info.seconds:7.2f}  {moves}"


def _as_json(position: Position, info: Info) -> str:
    score = white_score(position, info.score)
    return json.dumps(
        {
            "version": _JSON_VERSION,
            "depth": info.depth,
            "rank": info.rank,
            "score": score,
            "expected": round(score.expected_result, 3),
            "move": str(info.move),
            "pv": list(map(str, info.pv)),
            "nodes": info.nodes,
            "seconds": round(info.seconds, 3),
        }
    )
