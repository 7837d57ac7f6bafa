"""``dxp-engine puzzles``: mine shots from games or from self-play."""

import argparse
import itertools
import sys
from pathlib import Path

from dxp_engine.analysis.mining import Miner
from dxp_engine.analysis.puzzles import Puzzle, write_puzzles
from dxp_engine.cli.analysts import add_analyst_arguments, analyst_options
from dxp_engine.cli.games_input import add_encoding_argument, check_output, games_of_one_variant
from dxp_engine.cli.progress import Progress
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.game import Game, get_variant
from dxp_engine.game.pdn import write_pdn
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options

EXAMPLE = """
dxp-engine puzzles club-games.pdn --out shots.pdn
dxp-engine puzzles --variant english --count 50 --out shots.json
"""

_SELF_PLAY_COUNT = 10
_OPTIONS = (
    Option("count", int, f"stop at so many (default: all, or {_SELF_PLAY_COUNT})", 1, 100_000),
    Option("min-moves", int, "fewest moves of the solver in a solution", 2, 10),
    Option("nodes", int, "nodes of the search that confirms each move", 1000, 10**12),
    Option("seed", int, "the same seed and flags give the same self-play puzzles", 0, 2**53),
)
_DEFAULTS = argparse.Namespace(count=None, min_moves=2, nodes=1_000_000, seed=1)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="PDN file, or - for stdin (default: self-play)"
    )
    parser.add_argument(
        "--variant", metavar="V", help="default: that of the first game, or international"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a puzzle file if it ends in .json, otherwise PDN (default: PDN on stdout)",
    )
    add_options(parser, _OPTIONS, _DEFAULTS)
    add_encoding_argument(parser)
    add_analyst_arguments(parser, tt_size=17)


def run(args: argparse.Namespace) -> int:
    chosen = argparse.Namespace(**vars(_DEFAULTS) | vars(args))
    check_output(args.out, args.file)
    miner = Miner(chosen.nodes, chosen.min_moves)
    count = chosen.count or (None if args.file else _SELF_PLAY_COUNT)
    puzzles: list[Puzzle] = []
    status = 0
    with AnalystPool(analyst_options(args)) as pool:
        if args.file:
            variant, games = games_of_one_variant(args)
            batches = miner.from_games(games, pool)
        else:
            variant = get_variant(args.variant or "international")
            batches = miner.from_self_play(variant, chosen.seed, pool)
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
