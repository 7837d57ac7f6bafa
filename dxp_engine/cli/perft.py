"""``dxp-engine perft``: count the lines of play, to check a move generator."""

import argparse

from dxp_engine.errors import ConfigError
from dxp_engine.game import VARIANTS, Position

EXAMPLE = """
dxp-engine perft 8
dxp-engine perft 6 --variant english --fen B:W6,7,14,15:B2 --divide
"""

# The core cannot be interrupted, so a deep count is cut into calls of at most this depth.
_DEPTH_PER_CALL = 7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("depth", type=int, metavar="DEPTH", help="length of the lines, in plies")
    parser.add_argument(
        "--variant",
        default="international",
        metavar="V",
        help=f"{', '.join(VARIANTS)} (default: %(default)s)",
    )
    parser.add_argument("--fen", help="position to count from (default: the start)")
    parser.add_argument("--divide", action="store_true", help="also print the count of each move")


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.depth <= 64:
        raise ConfigError(f"DEPTH must be from 0 to 64, not {args.depth}")
    position = Position(args.fen, args.variant)
    if not args.divide or args.depth == 0:
        print(_count(position, args.depth))
        return 0
    total = 0
    for move in sorted(position.legal_moves(), key=lambda m: (m.origin, m.target, str(m))):
        nodes = _count(position.play(move), args.depth - 1)
        print(move, nodes, flush=True)
        total += nodes
    print(total)
    return 0


def _count(position: Position, depth: int) -> int:
    if depth <= _DEPTH_PER_CALL:
        return position.perft(depth)
    return sum(_count(position.play(move), depth - 1) for move in position.legal_moves())
