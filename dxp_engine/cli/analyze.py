"""``dxp-engine analyze``: annotate games, or stream the best lines of one position."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.analysis.annotate import Review, nodes_to_search, review_games, white_score
from dxp_engine.analysis.report import html_report
from dxp_engine.analysis.verdict import Mark
from dxp_engine.cli.analysts import add_analyst_arguments, analyst_options
from dxp_engine.cli.games_input import add_encoding_argument, check_output, read_games
from dxp_engine.cli.progress import Progress
from dxp_engine.engine import Engine, Info, Limit
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.errors import ConfigError, PdnError
from dxp_engine.files.atomic import write_atomically
from dxp_engine.game import Position
from dxp_engine.game.pdn import GameTree, write_pdn
from dxp_engine.game.score import Score
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options

EXAMPLE = """
dxp-engine analyze games.pdn --move-time 0.5 --out annotated.pdn --html report.html
dxp-engine analyze --fen W:W27,28,32,37,38:B13,16,18,19,23 --json
"""

_JSON_VERSION = 1
_GAME_SECONDS, _POSITION_SECONDS, _POSITION_LINES = 0.5, 5, 3
_OPTIONS = (
    Option(
        "move-time",
        float,
        f"time for each move (default: {_GAME_SECONDS}), or for --fen ({_POSITION_SECONDS})",
        0.001,
        10**6,
        metavar="SECONDS",
    ),
    Option("nodes", int, "limit by nodes, which gives the same result every time", 1, 10**15),
    Option("depth", int, "limit by depth, which does too", 1, 100),
    Option("multipv", int, f"with --fen: how many lines (default: {_POSITION_LINES})", 1, 64),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="PDN file, or - for stdin")
    source.add_argument("--fen", help="analyse this position, not games")
    parser.add_argument(
        "--variant",
        metavar="V",
        help="for --fen (default: international), and games with no GameType tag (default: guess)",
    )
    add_options(parser, _OPTIONS)
    parser.add_argument("--out", type=Path, metavar="FILE", help="annotated PDN (default: stdout)")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report")
    parser.add_argument("--json", action="store_true", help="with --fen: one JSON object a line")
    add_encoding_argument(parser)
    add_analyst_arguments(parser, tt_size=21)


def run(args: argparse.Namespace) -> int:
    limit = Limit(**{k: v for k, v in vars(args).items() if k in ("move_time", "depth", "nodes")})
    if args.fen is None:
        if args.json or hasattr(args, "multipv"):
            raise ConfigError("--json and --multipv go with --fen; games are written as PDN")
        return _analyze_games(args, Limit(_GAME_SECONDS) if limit.is_infinite else limit)
    if args.out or args.html:
        raise ConfigError("--out and --html go with a PDN file, not with --fen")
    return _analyze_position(args, Limit(_POSITION_SECONDS) if limit.is_infinite else limit)


def _analyze_games(args: argparse.Namespace, limit: Limit) -> int:
    options = analyst_options(args)
    check_output(args.out, args.file)
    check_output(args.html, args.file, args.out)
    games = list(read_games(args))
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


def _analyze_position(args: argparse.Namespace, limit: Limit) -> int:
    position = Position(args.fen, args.variant or "international")
    # Threads race, and a depth or a node count promises the same result every time.
    repeatable = {"threads": 1} if limit.move_time is None else {}
    options = analyst_options(args, multipv=_POSITION_LINES, **repeatable)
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
        print(f"best move: {info.move} ({Score(white_score(position, info.score)).text})")
    return 0


def _as_text(position: Position, info: Info) -> str:
    score = Score(white_score(position, info.score)).text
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
            "expected": round(Score(score).expected_result, 3),
            "move": str(info.move),
            "pv": list(map(str, info.pv)),
            "nodes": info.nodes,
            "seconds": round(info.seconds, 3),
        }
    )
