"""Count the compositions in which the playing search gives the winner more than a man.

    python benchmarks/sight.py compositions.pdn --nodes 100000 1000000

The winner is that of the Result tag, or else the side to move. Each composition that is missed is
printed, and is searched again with the next of the --nodes.
"""

import argparse
from pathlib import Path

from dxp_engine import Engine, EngineOptions, GameTree, Limit, read_pdn
from dxp_engine.engine import build_small_tables


def winners_lead(game: GameTree, engine: Engine, nodes: int) -> float:
    position, stated = game.root.position, game.outcome()
    engine.new_game()
    score = engine.best_move(position, Limit(nodes=nodes)).score
    return -score if stated and stated.winner is not position.turn else score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+", help="of wins")
    parser.add_argument("--variant", default="international")
    parser.add_argument("--nodes", type=int, nargs="+", default=[100_000])
    parser.add_argument("--bb-size", type=int, default=0, help="the most pieces in a table")
    args = parser.parse_args()
    left = {
        f"{file.stem} {number}": game
        for file in args.files
        for number, game in enumerate(read_pdn(file, variant=args.variant), 1)
        if game.playable
    }
    total = len(left)
    options = EngineOptions(book=False, bb_size=args.bb_size)
    build_small_tables(args.variant, options)
    with Engine(options) as engine:
        for nodes in args.nodes:
            for name, game in list(left.items()):
                if (lead := winners_lead(game, engine, nodes)) > 1:
                    del left[name]
                else:
                    print(f"  {name}: {lead:+.2f} in {game.root.position.fen()}")
            print(f"{nodes:,} nodes: {total - len(left)} of {total}", flush=True)


if __name__ == "__main__":
    main()
