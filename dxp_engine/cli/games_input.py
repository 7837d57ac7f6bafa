"""The PDN file that a command works on, and the files that it is to write."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.errors import ConfigError, PdnError
from dxp_engine.game import Variant, get_variant
from dxp_engine.game.pdn import GameTree, read_pdn


def add_encoding_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="for PDN text that is not Unicode (default: cp1252)"
    )


def read_games(args: argparse.Namespace) -> Iterator[GameTree]:
    """Yield the games of ``args.file``, and say on stderr where one cannot be followed."""
    source = sys.stdin.buffer if args.file == "-" else args.file
    for game in read_pdn(source, variant=args.variant, encoding=args.encoding):
        for problem in game.errors:
            print(f"warning: {problem}", file=sys.stderr)
        yield game


def games_of_one_variant(args: argparse.Namespace) -> tuple[Variant, Iterator[GameTree]]:
    """Return ``args.variant``, or else that of the first game, and the games that are of it."""
    games = (game for game in read_games(args) if game.playable)
    first = next(games, None)
    if first is None:
        raise PdnError(f"{args.file} holds no game that can be replayed")
    variant = get_variant(args.variant or first.variant)

    def matching() -> Iterator[GameTree]:
        others = 0
        for game in itertools.chain([first], games):
            if game.variant == variant:
                yield game
            else:
                others += 1
        if others:
            print(f"warning: games passed over as not {variant}: {others}", file=sys.stderr)

    return variant, matching()


def check_output(path: Path | None, *others: str | Path | None) -> None:
    """Refuse, before hours of work, a file that cannot be written or has another use."""
    if path is None:
        return
    if path.is_dir():
        raise ConfigError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise ConfigError(f"cannot write {path}: there is no folder {path.parent}")
    if any(other and Path(other).resolve() == path.resolve() for other in others):
        raise ConfigError(f"{path} is named twice; choose another name for the output")
