"""``dxp-engine puzzles``: mine shots from games or from self-play."""

import argparse
import itertools
import sys
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.analysis.mining import Miner
from dxp_engine.analysis.puzzles import Puzzle, write_puzzles
from dxp_engine.cli.analysts import add_analyst_arguments, analyst_options
from dxp_engine.cli.games_input import PdnSettings, check_output, games_of_one_variant
from dxp_engine.cli.progress import Progress
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.game import Game, get_variant
from dxp_engine.game.pdn import write_pdn
from dxp_engine.settings import options_of, setting, shared
from dxp_engine.settings.common import SEED, VARIANT
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine puzzles club-games.pdn --out shots.pdn
dxp-engine puzzles --variant english --count 50 --out shots.json
"""

_SELF_PLAY_COUNT = 10
_TT_SIZE = 17


@dataclass(frozen=True, slots=True)
class PuzzleSettings(PdnSettings):
    variant: str | None = shared(
        VARIANT, default=None, help=f"default: that of the first game, or {VARIANT.default}"
    )
    count: int | None = setting(
        None, f"stop at so many (default: all, or {_SELF_PLAY_COUNT})", 1, 100_000
    )
    min_moves: int = setting(2, "fewest moves of the solver in a solution", 2, 10)
    nodes: int = setting(1_000_000, "nodes of the search that confirms each move", 1000, 10**12)
    seed: int = shared(SEED)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="PDN file, or - for stdin (default: self-play)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a puzzle file if it ends in .json, otherwise PDN (default: PDN on stdout)",
    )
    add_options(parser, options_of(PuzzleSettings))
    add_analyst_arguments(parser, _TT_SIZE)


def run(args: argparse.Namespace) -> int:
    settings = PuzzleSettings(**read_flags(args, options_of(PuzzleSettings)))
    check_output(args.out, args.file)
    miner = Miner(settings.nodes, settings.min_moves)
    count = settings.count or (None if args.file else _SELF_PLAY_COUNT)
    puzzles: list[Puzzle] = []
    status = 0
    with AnalystPool(analyst_options(args, _TT_SIZE)) as pool:
        if args.file:
            variant, games = games_of_one_variant(args.file, settings)
            batches = miner.from_games(games, pool)
        else:
            variant = get_variant(settings.variant or VARIANT.default)
            batches = miner.from_self_play(variant, settings.seed, pool)
        try:
            with Progress("puzzles", count) as progress:
                for number, batch in enumerate(batches, 1):
                    puzzles += batch[: count and count - len(puzzles)]
                    progress.update(len(puzzles), f"{number} games")
                    if len(puzzles) == count:
                        break
        except KeyboardInterrupt:
            if not puzzles:
                raise
            status = 130
    if args.out and args.out.suffix.lower() == ".json":
        write_puzzles(args.out, variant, puzzles)
    else:
        write_pdn(args.out or sys.stdout.buffer, map(_as_game, puzzles, itertools.count(1)))
    print(f"puzzles found: {len(puzzles)}", file=sys.stderr)
    return status


def _as_game(puzzle: Puzzle, number: int) -> Game:
    game = Game(puzzle.position)
    game.tags["Event"] = f"Puzzle {number}: {puzzle.position.turn} to play and win"
    for move in puzzle.solution:
        game.play(move)
    return game
